// A look's tracks, merged into cubic pieces so that one search finds colour, alpha and size.

// A piece is six texels: its start and the inverse of its length; the size factor's coefficients;
// and those of RGBA, from the constant term up.
const PIECE_TEXELS: u32 = 6;
const ROW_PIECES: u32 = 128;

struct Appearance {
    color: vec4f,
    size: f32,
}

@group(1) @binding(3) var pieces: texture_2d<f32>;

fn piece_texel(piece: u32, texel: u32) -> vec4f {
    return textureLoad(pieces, vec2u(piece % ROW_PIECES * PIECE_TEXELS + texel, piece / ROW_PIECES), 0);
}

fn find_piece(first: u32, count: u32, position: f32) -> u32 {
    var piece = first;
    var candidates = count;
    loop {
        let middle = piece + (candidates >> 1);
        piece = select(piece, middle, piece_texel(middle, 0).x <= position);
        continuing {
            candidates -= candidates >> 1;
            break if candidates <= 1;
        }
    }
    return piece;
}

fn appearance(first: u32, count: u32, position: f32) -> Appearance {
    let piece = find_piece(first, count, position);
    let span = piece_texel(piece, 0);
    let t = (position - span.x) * span.y;
    let size = piece_texel(piece, 1);
    let color = piece_texel(piece, 2) + t * (piece_texel(piece, 3) + t * (piece_texel(piece, 4) + t * piece_texel(piece, 5)));
    return Appearance(max(color, vec4f()), max(size.x + t * (size.y + t * (size.z + t * size.w)), 0.0));
}
