// A kernel's way to an emitter's state: through a copy of the batch's part of it.

const STATE_ROW_TEXELS: u32 = 64;

@group(3) @binding(0) var state_copy: texture_2d<u32>;

fn read_state(index: u32) -> vec4u {
    return textureLoad(state_copy, vec2u(index % STATE_ROW_TEXELS, index / STATE_ROW_TEXELS), 0);
}
