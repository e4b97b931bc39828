// A look's tracks, merged into cubic pieces so that one search finds colour, alpha and size.

struct Piece {
    start: f32,
    inverse_length: f32,
    // Coefficients of the size factor and of RGBA, from the constant term up.
    size: vec4f,
    color: array<vec4f, 4>,
}

struct Appearance {
    color: vec4f,
    size: f32,
}

@group(1) @binding(3) var<storage> pieces: array<Piece>;

fn find_piece(first: u32, count: u32, position: f32) -> u32 {
    var index = first;
    for (var candidates = count; candidates > 1; candidates -= candidates >> 1) {
        let middle = index + (candidates >> 1);
        index = select(index, middle, pieces[middle].start <= position);
    }
    return index;
}

fn appearance(first: u32, count: u32, position: f32) -> Appearance {
    let piece = pieces[find_piece(first, count, position)];
    let t = (position - piece.start) * piece.inverse_length;
    let color = piece.color[0] + t * (piece.color[1] + t * (piece.color[2] + t * piece.color[3]));
    let size = piece.size.x + t * (piece.size.y + t * (piece.size.z + t * piece.size.w));
    return Appearance(max(color, vec4f()), max(size, 0.0));
}
