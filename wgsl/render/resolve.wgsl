// Adds the splat buffer to the host's picture.

@group(0) @binding(0) var<storage> splats: array<u32>;

struct Corner {
    @builtin(position) position: vec4f,
    @location(0) pixel: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Corner {
    let far = vec2((0x1au >> index) & 1, (0x34u >> index) & 1) != vec2u();
    let pixel = vec2f(select(frame.splat_start, frame.splat_end, far));
    return Corner(vec4f(clip_from_pixel(pixel), 0.5, 1.0), pixel);
}

fn plane_light(index: u32) -> f32 {
    let word = splats[index];
    // 65,504 is the most that a half-float target holds.
    let light = min(f32(i32(word >> 1)) / SPLAT_STEPS, 65504.0);
    return select(light, 65504.0, (word & SPLAT_OVERFLOWED) != 0);
}

@fragment
fn fragment(corner: Corner) -> @location(0) vec4f {
    let index = splat_index(vec2i(corner.pixel));
    var light = vec3f(plane_light(index), 0.0, 0.0);
    if frame.planes > 1 {
        light.y = plane_light(index + 1);
    }
    if frame.planes > 2 {
        light.z = plane_light(index + 2);
    }
    return shade(min(frame.hues * light, vec3f(65504.0)), 0.0);
}
