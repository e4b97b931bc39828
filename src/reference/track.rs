//! The twin of `sim/track.wgsl`.

use glam::Vec4;

use crate::plan::{Curves, Piece};

pub struct Appearance {
    pub color: Vec4,
    pub size: f32,
}

fn find_piece(track: &Curves, position: f32) -> &Piece {
    &track.pieces[track.pieces.partition_point(|piece| piece.start <= position).saturating_sub(1)]
}

fn share_of_piece(piece: &Piece, position: f32) -> f32 {
    (position - piece.start) * piece.inverse_length
}

fn factor_in(&Piece { size, .. }: &Piece, t: f32) -> f32 {
    size[0] + t * (size[1] + t * (size[2] + t * size[3]))
}

pub fn appearance(track: &Curves, position: f32) -> Appearance {
    let piece = find_piece(track, position);
    let (t, color) = (share_of_piece(piece, position), piece.color);
    Appearance {
        color: (color[0] + t * (color[1] + t * (color[2] + t * color[3]))).max(Vec4::ZERO),
        size: factor_in(piece, t).max(0.0),
    }
}

pub fn factor(track: Option<&Curves>, position: f32) -> f32 {
    track
        .map(|track| find_piece(track, position))
        .map_or(1.0, |piece| factor_in(piece, share_of_piece(piece, position)))
}
