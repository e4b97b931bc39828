//! What a layer's pipelines are specialised for, and so what no live edit can change.

use std::mem::discriminant;

use glam::{Affine3A, Vec2};

use super::largest_scale;
use crate::effect::{Blend, Distribution, Effect, Layer, Look, Shape, SizeUnit, Source};

/// What the kernels and draws that show a layer depend on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variant {
    pub source: SourceVariant,
    pub outline: Outline,
    pub size_unit: SizeUnit,
    pub blend: Blend,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SourceVariant {
    Halo(Distribution),
    /// With only the features in [`Features::SHOWN`].
    Emitter(Features),
}

/// `SHAPE` in `render/sprite.wgsl`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outline {
    Disc,
    Square,
    Point,
    TurnedSquare,
}

bitflags::bitflags! {
    /// The parts of an emitter's kernels that an effect pays for: `FEATURES` in `sim/features.wgsl`.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Features: u32 {
        const TINTED = 1;
        const METERED = 1 << 1;
        const COLLIDES = 1 << 2;
        const SPEED_LOOK = 1 << 3;
        const TURNS = 1 << 4;
        const CHILD = 1 << 5;
        const PARENT = 1 << 6;
        const STEERED = 1 << 7;
        const MODULATED = 1 << 8;
        const PULLED = 1 << 9;
        const STIRRED = 1 << 10;
        const BOXES = 1 << 11;
        const HEIGHTS = 1 << 12;
        const DISTANCES = 1 << 13;
        const DEPTHS = 1 << 14;
    }
}

impl Features {
    /// Each of these adds 16 bytes to a particle's state.
    pub const STORED: Self = Self::TINTED.union(Self::METERED).union(Self::COLLIDES);
    /// Those that `particle` depends on.
    pub const SHOWN: Self = Self::STORED.union(Self::SPEED_LOOK).union(Self::TURNS);
}

impl SourceVariant {
    /// The state of one particle.
    pub fn slot_bytes(self) -> u64 {
        match self {
            Self::Halo(_) => 4,
            Self::Emitter(features) => {
                32 + 16 * u64::from((features & Features::STORED).bits().count_ones())
            }
        }
    }
}

impl Variant {
    pub fn new(source: SourceVariant, look: &Look) -> Self {
        let turns = matches!(source, SourceVariant::Emitter(own) if own.contains(Features::TURNS));
        let outline = match look.shape {
            Shape::Disc => Outline::Disc,
            Shape::Square if turns => Outline::TurnedSquare,
            Shape::Square => Outline::Square,
            Shape::Point => Outline::Point,
        };
        Self { source, outline, size_unit: look.size_unit, blend: look.blend }
    }

    /// Factors on a particle's size that give its width in world units (x) and in pixels (y).
    pub fn size_scale(self, transform: Affine3A) -> Vec2 {
        match self.size_unit {
            SizeUnit::World => Vec2::new(largest_scale(transform), 0.0),
            SizeUnit::Pixels => Vec2::Y,
        }
    }
}

/// The key of the first difference that only a new load can make.
pub fn structural_change(old: &Effect, new: &Effect) -> Option<String> {
    let top = first_changed(&[
        ("seed", old.seed != new.seed),
        ("order", old.order != new.order),
        ("layer", old.layers.len() != new.layers.len()),
    ]);
    top.map(String::from).or_else(|| {
        (0..old.layers.len()).find_map(|index| {
            let parent = |effect: &Effect| {
                let from = effect.layers[index].emitter()?.from.as_ref()?;
                let parent = effect.layers.iter().position(|layer| layer.name == from.layer);
                Some((parent, from.inherit_color))
            };
            let key = layer_change(&old.layers[index], &new.layers[index])
                .or(first_changed(&[("emitter.from", parent(old) != parent(new))]))?;
            Some(format!("layer[{index}].{key}"))
        })
    })
}

fn layer_change(old: &Layer, new: &Layer) -> Option<&'static str> {
    let source = match (&old.source, &new.source) {
        (Source::Halo(old), Source::Halo(new)) => {
            first_changed(&[("halo.distribution", old.distribution != new.distribution)])
        }
        (Source::Emitter(old), Source::Emitter(new)) => {
            let codes = [old, new].map(|emitter| emitter.motion.as_ref().map(|own| &own.code));
            first_changed(&[
                ("emitter.area", discriminant(&old.area) != discriminant(&new.area)),
                ("emitter.space", old.space != new.space),
                ("emitter.motion", codes[0] != codes[1]),
            ])
        }
        (Source::Halo(_), _) => Some("halo"),
        (Source::Emitter(_), _) => Some("emitter"),
    };
    source.or(first_changed(&[
        ("look.shape", old.look.shape != new.look.shape),
        ("look.size_unit", old.look.size_unit != new.look.size_unit),
        ("look.blend", old.look.blend != new.look.blend),
    ]))
}

fn first_changed(changes: &[(&'static str, bool)]) -> Option<&'static str> {
    changes.iter().find(|(_, changed)| *changed).map(|(key, _)| *key)
}
