use encase::ShaderType;
use glam::{IVec2, Mat3, Vec2};

/// `Frame` in `render/frame.wgsl`, which explains the fields.
#[derive(Clone, Copy, Debug, Default, ShaderType)]
pub struct Frame {
    pub size: Vec2,
    pub origin: IVec2,
    pub splat_start: IVec2,
    pub splat_end: IVec2,
    pub hues: Mat3,
    pub to_hues: Mat3,
    pub planes: u32,
    pub adds: u32,
    pub depth_range: Vec2,
    pub depth_texel: Vec2,
    pub depth_sign: f32,
    pub splat_width: f32,
    pub sifted: u32,
    pub corners: u32,
    pub first_sprite: u32,
    pub draw_index: u32,
}

/// The size of `PackedSprite` in `render/sprite.wgsl`.
pub const SPRITE_BYTES: u64 = 24;
/// The size of `Marks` in `render/project.wgsl`.
pub const MARKS_BYTES: u64 = 4 + crate::plan::GROUP_SLOTS as u64 / 8;
pub const DRAW_BYTES: u64 = size_of::<wgpu::util::DrawIndirectArgs>() as u64;
