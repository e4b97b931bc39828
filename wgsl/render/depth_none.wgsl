// A pass with no depth buffer hides nothing.

fn unoccluded(frame: Frame, pixel: vec2i, depth: f32) -> f32 {
    return 1.0;
}
