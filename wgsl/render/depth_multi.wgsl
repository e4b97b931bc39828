// The host's depth test for two by two pixels under MSAA: the share of each one's samples that pass.

@group(3) @binding(1) var host_depth: texture_multisampled_2d<f32>;

fn unoccluded(frame: Frame, block: vec2i, depth: f32) -> vec4f {
    let samples = textureNumSamples(host_depth);
    let start = block + frame.origin;
    let end = min(start + 1, vec2i(textureDimensions(host_depth)) - 1);
    var passed = vec4f();
    for (var i = 0u; i < samples; i++) {
        let held = vec4f(
            textureLoad(host_depth, start, i).x,
            textureLoad(host_depth, vec2i(end.x, start.y), i).x,
            textureLoad(host_depth, vec2i(start.x, end.y), i).x,
            textureLoad(host_depth, end, i).x,
        );
        passed += depth_passes(frame, held, depth);
    }
    return passed / f32(samples);
}
