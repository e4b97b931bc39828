//! Fills the table of `common/table.wgsl`.

use std::{collections::HashMap, sync::Arc};

use glam::{Affine3A, Mat4, UVec2, Vec3, Vec4};

use crate::plan::{Curves, Modulation};

pub const ROW_TEXELS: u32 = 1024;

pub type Texel = [u32; 4];

#[derive(Debug, Default)]
pub struct Table {
    pub texels: Vec<Texel>,
    /// Where each track starts, by address. Holding it keeps the address unique.
    tracks: HashMap<usize, (u32, Arc<Curves>)>,
}

impl Table {
    pub fn clear(&mut self) {
        self.texels.clear();
        self.tracks.clear();
    }

    /// Adds texels, and returns the index of the first.
    pub fn push(&mut self, texels: impl IntoIterator<Item = Texel>) -> u32 {
        let first = self.texels.len() as u32;
        self.texels.extend(texels);
        first
    }

    /// Adds a track unless it is there, and returns its first texel and its number of pieces.
    pub fn track(&mut self, curves: Option<&Arc<Curves>>) -> UVec2 {
        let Some(curves) = curves else {
            return UVec2::ZERO;
        };
        let (first, _) = self.tracks.entry(Arc::as_ptr(curves).addr()).or_insert_with(|| {
            let first = self.texels.len() as u32;
            self.texels.extend_from_slice(bytemuck::cast_slice(&curves.pieces));
            (first, curves.clone())
        });
        UVec2::new(*first, curves.pieces.len() as u32)
    }

    pub fn modulation(&mut self, tracks: &Modulation) -> Texel {
        let [life, speed] =
            [&tracks.over_life, &tracks.over_speed].map(|track| self.track(track.as_ref()));
        [life.x, life.y, speed.x, speed.y]
    }
}

pub fn floats(values: impl Into<Vec4>) -> Texel {
    bytemuck::cast(values.into())
}

pub fn vector_and(vector: Vec3, word: u32) -> Texel {
    let [x, y, z] = vector.to_array().map(f32::to_bits);
    [x, y, z, word]
}

pub fn matrix_rows(matrix: Mat4) -> [Texel; 4] {
    bytemuck::cast(matrix.transpose())
}

pub fn rows(transform: Affine3A) -> [Texel; 3] {
    let [x, y, z, _] = matrix_rows(transform.into());
    [x, y, z]
}
