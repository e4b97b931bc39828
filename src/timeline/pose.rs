use std::{ops::Range, sync::Arc};

use glam::{Affine3A, Vec2, Vec3};

use crate::plan::{Bounds, Curves, Hues, SourceBlock, Variant};

/// Everything but the state that it takes to place a layer's particles at one moment.
#[derive(Clone, Debug)]
pub struct Pose {
    pub variant: Variant,
    pub source: SourceBlock,
    /// Slots that may hold a particle.
    pub count: u32,
    pub curves: Arc<Curves>,
    pub speed_curves: Option<Arc<Curves>>,
    /// From the particles' space to the world.
    pub transform: Affine3A,
    /// Of every particle's centre, in their own space, where the CPU can know them.
    pub bounds: Option<Bounds>,
    /// Bounds on the particles' sizes, in the look's unit.
    pub sizes: Range<f32>,
    /// Factors on a size that give its width in world units (x) and in pixels (y).
    pub size_scale: Vec2,
    pub tint: Vec3,
    pub hues: Option<Hues>,
}
