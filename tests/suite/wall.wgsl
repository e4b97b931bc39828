// A wall half way along the depth range, over the left half of the viewport.

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(select(0.0, -9.0, index == 2), select(-9.0, 9.0, index == 1), 0.5, 1.0);
}
