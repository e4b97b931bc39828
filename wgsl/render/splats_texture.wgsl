// A draw's way to the splat buffer: through a copy, wrapped into the rows of a texture.

const ROW_WORDS: u32 = 4096;

@group(0) @binding(0) var splats: texture_2d<u32>;

fn splat_word(index: u32) -> u32 {
    return textureLoad(splats, vec2u(index % ROW_WORDS, index / ROW_WORDS), 0).x;
}
