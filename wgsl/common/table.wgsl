// A batch's tracks and steps, four words to a texel.

const ROW_TEXELS: u32 = 1024;

@group(1) @binding(3) var table: texture_2d<u32>;

fn words_at(texel: u32) -> vec4u {
    return textureLoad(table, vec2u(texel % ROW_TEXELS, texel / ROW_TEXELS), 0);
}

fn floats_at(texel: u32) -> vec4f {
    return bitcast<vec4f>(words_at(texel));
}

// The rows of an affine transform, to be used as `vec4f(point, 1.0) * rows`.
fn rows_at(texel: u32) -> mat3x4f {
    return mat3x4f(floats_at(texel), floats_at(texel + 1), floats_at(texel + 2));
}
