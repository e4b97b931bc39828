// The host's depth test for two by two pixels, where a pixel has one sample.

@group(3) @binding(1) var host_depth: texture_2d<f32>;
@group(3) @binding(2) var nearest: sampler;

fn unoccluded(frame: Frame, block: vec2i, depth: f32) -> vec4f {
    let middle = vec2f(block + frame.origin + 1) * frame.depth_texel;
    return depth_passes(frame, textureGather(0, host_depth, nearest, middle).wzxy, depth);
}
