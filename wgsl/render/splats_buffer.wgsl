// A draw's way to the splat buffer: directly.

@group(0) @binding(0) var<storage> splats: array<u32>;

fn splat_word(index: u32) -> u32 {
    return splats[index];
}
