// Tracks, merged into cubic pieces so that one search finds colour, alpha and size. A track is
// named by its first texel and its number of pieces.

// A piece is six texels: its start and the inverse of its length; the size factor's coefficients;
// and those of RGBA, from the constant term up.
const PIECE_TEXELS: u32 = 6;

struct Appearance {
    color: vec4f,
    size: f32,
}

fn find_piece(track: vec2u, position: f32) -> u32 {
    var piece = track.x;
    var candidates = track.y;
    loop {
        let middle = piece + (candidates >> 1) * PIECE_TEXELS;
        piece = select(piece, middle, floats_at(middle).x <= position);
        continuing {
            candidates -= candidates >> 1;
            break if candidates <= 1;
        }
    }
    return piece;
}

fn share_of_piece(piece: u32, position: f32) -> f32 {
    let span = floats_at(piece);
    return (position - span.x) * span.y;
}

fn factor_in(piece: u32, t: f32) -> f32 {
    let factor = floats_at(piece + 1);
    return factor.x + t * (factor.y + t * (factor.z + t * factor.w));
}

fn appearance(track: vec2u, position: f32) -> Appearance {
    let piece = find_piece(track, position);
    let t = share_of_piece(piece, position);
    let color = floats_at(piece + 2) + t * (floats_at(piece + 3) + t * (floats_at(piece + 4) + t * floats_at(piece + 5)));
    return Appearance(max(color, vec4f()), max(factor_in(piece, t), 0.0));
}

// A track of no pieces is 1.
fn factor(track: vec2u, position: f32) -> f32 {
    let piece = find_piece(track, position);
    return select(1.0, factor_in(piece, share_of_piece(piece, position)), track.y > 0);
}
