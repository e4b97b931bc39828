//! An effect made ready to run. Both simulators read it.

mod blocks;
mod curves;
mod knobs;
mod particle;

use std::sync::Arc;

pub use blocks::{HaloBlock, Piece, RawParticle};
pub use curves::{Curves, Hue};
use glam::{Affine3A, Vec2};
pub use knobs::Knobs;
pub use particle::Particle;

use crate::effect::{
    Blend, Distribution, Effect, EffectError, Layer, Problem, Shape, SizeUnit, Source,
};

/// Slots are handed out in whole pages, so that a workgroup's loads stay aligned.
pub const PAGE_SLOTS: u32 = 64;
/// The state of one halo particle.
pub const SLOT_BYTES: u64 = 4;

/// A validated effect.
#[derive(Debug)]
pub struct Plan {
    pub effect: Effect,
    pub layers: Vec<LayerPlan>,
}

#[derive(Clone, Debug)]
pub struct LayerPlan {
    pub variant: Variant,
    pub count: u32,
    pub tiers: u32,
    pub knobs: Knobs,
    pub curves: Arc<Curves>,
}

/// What a layer's pipelines are specialised for, and so what no live edit can change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variant {
    pub distribution: Distribution,
    pub shape: Shape,
    pub size_unit: SizeUnit,
    pub blend: Blend,
}

impl Plan {
    pub fn new(effect: Effect) -> Result<Self, EffectError> {
        effect.validate()?;
        Ok(Self { layers: effect.layers.iter().map(LayerPlan::new).collect(), effect })
    }

    /// The plan after a live edit.
    pub fn edited(&self, edit: impl FnOnce(&mut Effect)) -> Result<Self, EffectError> {
        let mut effect = self.effect.clone();
        edit(&mut effect);
        let mut next = Self::new(effect)?;
        if let Some(key) = self.structural_change(&next) {
            return Err(EffectError::new(key, Problem::Structural));
        }
        // Instances that share tracks share their upload, and tracks left alone do not ease.
        for (new, old) in next.layers.iter_mut().zip(&self.layers) {
            if new.curves == old.curves {
                new.curves = old.curves.clone();
            }
        }
        Ok(next)
    }

    fn structural_change(&self, next: &Self) -> Option<String> {
        let first_changed = |changes: &[(&'static str, bool)]| {
            changes.iter().find(|(_, changed)| *changed).map(|(key, _)| *key)
        };
        let top = first_changed(&[
            ("seed", self.effect.seed != next.effect.seed),
            ("order", self.effect.order != next.effect.order),
            ("layer", self.layers.len() != next.layers.len()),
        ]);
        top.map(String::from).or_else(|| {
            self.layers.iter().zip(&next.layers).enumerate().find_map(|(index, (old, new))| {
                let (old, new) = (old.variant, new.variant);
                let key = first_changed(&[
                    ("halo.distribution", old.distribution != new.distribution),
                    ("look.shape", old.shape != new.shape),
                    ("look.size_unit", old.size_unit != new.size_unit),
                    ("look.blend", old.blend != new.blend),
                ])?;
                Some(format!("layer[{index}].{key}"))
            })
        })
    }
}

impl LayerPlan {
    pub fn new(layer: &Layer) -> Self {
        let Source::Halo(halo) = &layer.source;
        let look = &layer.look;
        Self {
            variant: Variant {
                distribution: halo.distribution,
                shape: look.shape,
                size_unit: look.size_unit,
                blend: look.blend,
            },
            count: halo.count,
            tiers: halo.tiers,
            knobs: Knobs::new(layer, halo),
            curves: Arc::new(Curves::new(look)),
        }
    }
}

impl Variant {
    /// Factors on a particle's size that give its width in world units (x) and in pixels (y).
    pub fn size_scale(self, transform: Affine3A) -> Vec2 {
        match self.size_unit {
            SizeUnit::World => Vec2::new(largest_scale(transform), 0.0),
            SizeUnit::Pixels => Vec2::Y,
        }
    }
}

pub fn largest_scale(transform: Affine3A) -> f32 {
    let axes = transform.matrix3;
    axes.x_axis.length().max(axes.y_axis.length()).max(axes.z_axis.length())
}

impl Effect {
    /// Bytes of simulation state that one instance takes on the GPU.
    pub fn gpu_bytes(&self) -> u64 {
        self.layers.iter().map(Layer::gpu_bytes).sum()
    }
}

impl Layer {
    /// Bytes of simulation state that one instance of the layer takes on the GPU.
    pub fn gpu_bytes(&self) -> u64 {
        u64::from(self.capacity()).next_multiple_of(PAGE_SLOTS.into()) * SLOT_BYTES
    }
}
