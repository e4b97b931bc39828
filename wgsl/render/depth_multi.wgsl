// The host's depth test under MSAA: the share of a pixel's samples that pass.

@group(3) @binding(1) var host_depth: texture_multisampled_2d<f32>;

fn unoccluded(frame: Frame, pixel: vec2i, depth: f32) -> f32 {
    let samples = textureNumSamples(host_depth);
    var passed = 0.0;
    for (var i = 0u; i < samples; i++) {
        let held = textureLoad(host_depth, pixel + frame.origin, i).x;
        passed += select(0.0, 1.0, (held - depth) * frame.depth_sign >= 0.0);
    }
    return passed / f32(samples);
}
