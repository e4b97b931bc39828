// The host's depth test, for a depth buffer with one sample a pixel.

@group(3) @binding(1) var host_depth: texture_2d<f32>;

fn unoccluded(frame: Frame, pixel: vec2i, depth: f32) -> f32 {
    let held = textureLoad(host_depth, pixel + frame.origin, 0).x;
    return select(0.0, 1.0, (held - depth) * frame.depth_sign >= 0.0);
}
