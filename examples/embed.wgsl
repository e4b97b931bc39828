// The host's own geometry: a banded planet, lit from one side.

const RADIUS: f32 = 3.3;
const SEGMENTS: u32 = 96;
const PI: f32 = 3.14159265;

@group(0) @binding(0) var<uniform> clip_from_world: mat4x4f;

struct Surface {
    @builtin(position) position: vec4f,
    @location(0) normal: vec3f,
}

// One instance is one band of latitude, as a triangle strip.
@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) band: u32) -> Surface {
    let around = 2.0 * PI * f32(index / 2) / f32(SEGMENTS);
    let down = PI * f32(band + index % 2) / f32(SEGMENTS);
    let normal = vec3f(sin(down) * cos(around), cos(down), sin(down) * sin(around));
    return Surface(clip_from_world * vec4f(RADIUS * normal, 1.0), normal);
}

@fragment
fn fragment(surface: Surface) -> @location(0) vec4f {
    let normal = normalize(surface.normal);
    let bands = 0.5 + 0.5 * sin(13.0 * normal.y + 1.5 * sin(31.0 * normal.y));
    let ground = mix(vec3f(0.16, 0.2, 0.34), vec3f(0.3, 0.34, 0.46), bands);
    let sun = max(dot(normal, normalize(vec3f(-0.8, 0.5, 0.4))), 0.0);
    return vec4f(ground * (0.02 + sun * sun), 1.0);
}
