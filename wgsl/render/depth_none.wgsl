// A pass with no depth buffer hides nothing.

fn unoccluded(frame: Frame, block: vec2i, depth: f32) -> vec4f {
    return vec4f(1.0);
}
