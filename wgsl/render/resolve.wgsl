// Adds the splat buffer to the host's picture.

// False where the buffer has one plane.
override SEVERAL_PLANES: bool;

struct Corner {
    @builtin(position) position: vec4f,
    // From the corner of the splat buffer.
    @location(0) pixel: vec2f,
    @location(1) @interpolate(flat, either) tile_columns: u32,
    @location(2) @interpolate(flat, either) planes: u32,
    @location(3) @interpolate(flat, either) first_hue: vec3f,
    @location(4) @interpolate(flat, either) second_hue: vec3f,
    @location(5) @interpolate(flat, either) third_hue: vec3f,
}

struct Added {
    @location(0) color: vec4f,
    // Empty where there is no light, which spares the blend. `discard` does not on every driver.
    @builtin(sample_mask) samples: u32,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Corner {
    let frame = current_frame;
    let pixel = select(frame.splat_start, frame.splat_end, is_far_corner(index));
    // Splats were tested one by one as they were added, so the rectangle must always pass.
    let nearest = select(0.0, 1.0, frame.depth_sign < 0.0);
    return Corner(
        vec4f(clip_from_pixel(frame, vec2f(pixel)), nearest, 1.0),
        vec2f(pixel - frame.splat_start),
        splat_tile_columns(frame),
        frame.planes,
        frame.hues[0],
        frame.hues[1],
        frame.hues[2],
    );
}

fn halves(word: u32) -> vec2u {
    return vec2u(word & 0xffff, word >> 16);
}

// The light of each hue in a pixel.
fn light_at(index: u32, planes: u32) -> vec3f {
    let word = splat_word(index);
    if SEVERAL_PLANES {
        let carries = unpack_carries(word);
        let third = select(0u, splat_word(index + planes - 1), planes > 2);
        let steps = (carries << vec3u(16)) + vec3u(halves(splat_word(index + 1)), 0) + vec3u(0, halves(third));
        return vec3f(vec3i(min(steps, vec3u(MOST_CARRIES << 16)))) / PAIRED_STEPS;
    }
    return vec3f(select(f32(i32(word >> 1)) / SPLAT_STEPS, BRIGHTEST, (word & SPLAT_OVERFLOWED) != 0), 0.0, 0.0);
}

@fragment
fn fragment(corner: Corner) -> Added {
    let pixel = bitcast<vec2u>(vec2i(corner.pixel));
    let index = splat_pixel(pixel, corner.tile_columns) * select(1u, corner.planes, SEVERAL_PLANES);
    let each = light_at(index, corner.planes);
    var light = each.x * corner.first_hue;
    if SEVERAL_PLANES {
        light += each.y * corner.second_hue + each.z * corner.third_hue;
    }
    return Added(shade(min(light, vec3f(BRIGHTEST)), 0.0), select(0u, 0xffffffffu, any(light > vec3f())));
}
