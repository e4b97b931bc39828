// Copies the host's depth, so that the next ticks can collide with it.

struct Capture {
    origin: vec2u,
    size: vec2u,
    first: u32,
}

@group(0) @binding(0) var<storage, read_write> bulk: array<f32>;
@group(0) @binding(1) var<storage> capture: Capture;

@compute @workgroup_size(8, 8)
fn capture_depth(@builtin(global_invocation_id) pixel: vec3u) {
    let area = capture;
    if all(pixel.xy < area.size) {
        bulk[area.first + pixel.y * area.size.x + pixel.x] = textureLoad(host_depth, area.origin + pixel.xy, 0).x;
    }
}
