//! Records that kernels and their twins share. Each field is explained in the WGSL file named.

use bytemuck::{Pod, Zeroable};
use glam::{IVec3, UVec2, UVec3, Vec3, Vec4};

#[derive(Clone, Copy, Debug)]
pub enum SourceBlock {
    Halo(HaloBlock),
    Emitter(EmitterBlock),
}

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
    pub track: UVec2,
    pub padding: [u32; 8],
}

/// `Source` in `sim/emitter.wgsl`.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct EmitterBlock {
    pub stream: UVec3,
    pub now: u32,
    pub gravity: Vec3,
    pub drag: f32,
    pub min_tint: Vec3,
    pub ahead: f32,
    pub tint_range: Vec3,
    pub per_speed: f32,
    pub min_lifetime: u32,
    pub lifetime_range: u32,
    pub min_size: f32,
    pub size_range: f32,
    pub min_rotation: f32,
    pub rotation_range: f32,
    pub min_spin: f32,
    pub spin_range: f32,
    pub life_track: UVec2,
    pub speed_track: UVec2,
    pub step: u32,
    pub padding: [u32; 3],
}

/// `Account` in `sim/step.wgsl`.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Account {
    pub live: u32,
    pub expiring: u32,
    pub low: IVec3,
    pub high: IVec3,
    pub offered: u32,
    pub dropped: u32,
    pub first_id: u32,
    pub births: u32,
    pub tick: [u32; 2],
    pub run: u32,
    pub padding: u32,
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
    pub rotation: f32,
    pub color: Vec4,
    pub polar: Vec3,
    pub id: u32,
    pub age: f32,
    pub age_units: u32,
    pub alive: u32,
    pub padding: u32,
}
