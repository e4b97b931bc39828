//! Records that kernels and their twins share. Each field is explained in the WGSL file named.

use bytemuck::{Pod, Zeroable};
use glam::{UVec3, Vec3, Vec4};

/// `Source` in `sim/halo.wgsl`.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct HaloBlock {
    pub stream: UVec3,
    pub tiers: u32,
    pub min_radius: f32,
    pub width: f32,
    pub thickness: f32,
    pub speed: f32,
    pub wander_amplitude: f32,
    pub wander_period: f32,
    pub wander_phase: u32,
    pub wander_step: u32,
    pub clock_spread: u32,
    pub gradient_phase: u32,
    pub min_size: f32,
    pub size_range: f32,
    pub fade_from: u32,
    pub fade_length: f32,
    pub fade_rate: f32,
    pub born: u32,
    pub ticks: u32,
    pub ahead: f32,
    pub first_piece: u32,
    pub pieces: u32,
}

/// The texels of one piece in `sim/track.wgsl`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Piece {
    pub start: f32,
    pub inverse_length: f32,
    pub padding: [u32; 2],
    pub size: [f32; 4],
    pub color: [Vec4; 4],
}

/// `Particle` in `common/particle.wgsl`.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct RawParticle {
    pub position: Vec3,
    pub size: f32,
    pub velocity: Vec3,
    pub padding: u32,
    pub color: Vec4,
    pub polar: Vec3,
    pub end_padding: u32,
}
