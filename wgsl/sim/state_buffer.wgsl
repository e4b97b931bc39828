// A kernel's way to an emitter's state: directly.

fn read_state(index: u32) -> vec4u {
    return state[index];
}
