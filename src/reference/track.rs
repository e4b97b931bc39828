//! The twin of `sim/track.wgsl`.

use glam::Vec4;

use crate::plan::Piece;

pub struct Appearance {
    pub color: Vec4,
    pub size: f32,
}

fn find_piece(pieces: &[Piece], position: f32) -> &Piece {
    &pieces[pieces.partition_point(|piece| piece.start <= position) - 1]
}

pub fn appearance(pieces: &[Piece], position: f32) -> Appearance {
    let Piece { start, inverse_length, size, color, .. } = *find_piece(pieces, position);
    let t = (position - start) * inverse_length;
    Appearance {
        color: (color[0] + t * (color[1] + t * (color[2] + t * color[3]))).max(Vec4::ZERO),
        size: (size[0] + t * (size[1] + t * (size[2] + t * size[3]))).max(0.0),
    }
}
