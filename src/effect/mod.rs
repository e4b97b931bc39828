//! What an effect is: plain data that mirrors the effect file.

#[cfg(feature = "files")]
mod builtin;
#[cfg(feature = "files")]
mod file;
mod halo;
mod look;
mod preview;
mod track;
mod validate;
mod value;

#[cfg(feature = "files")]
pub use builtin::Builtin;
#[cfg(feature = "files")]
pub use file::FileError;
pub use halo::{Distribution, Halo};
pub use look::{Blend, Look, Shape, SizeUnit};
pub use preview::{Lens, Preview};
pub use track::{Interpolation, Track};
pub use validate::{EffectError, MAX_COUNT, MAX_KEYS, MAX_LAYERS, Problem};
pub use value::{Color, Fuzzy};

use glam::Vec3;

/// A list of layers that play together.
#[derive(Clone, Debug, PartialEq)]
pub struct Effect {
    /// Chooses every random number. Structural.
    pub seed: u64,
    /// Effects with a higher order draw later; equal ones draw from far to near. Structural.
    pub order: i32,
    /// Seconds over which a live edit eases in. With 0 it lands whole on the next tick.
    pub transition: f32,
    /// How the tool shows the effect. A scene ignores it.
    pub preview: Preview,
    /// Drawn in this order. Their number is structural.
    pub layers: Vec<Layer>,
}

impl Default for Effect {
    fn default() -> Self {
        Self { seed: 0, order: 0, transition: 0.5, preview: Preview::default(), layers: Vec::new() }
    }
}

impl Effect {
    /// An effect of these layers, with everything else at its default.
    pub fn new(layers: impl IntoIterator<Item = Layer>) -> Self {
        Self { layers: layers.into_iter().collect(), ..Self::default() }
    }

    /// The first layer of this name.
    pub fn layer_mut(&mut self, name: &str) -> Option<&mut Layer> {
        self.layers.iter_mut().find(|layer| layer.name == name)
    }

    /// The halo of every layer that has one.
    pub fn halos_mut(&mut self) -> impl Iterator<Item = &mut Halo> {
        self.layers.iter_mut().filter_map(Layer::halo_mut)
    }

    /// Live particles of one instance, over all layers.
    pub fn particles(&self) -> u64 {
        self.layers.iter().map(|layer| u64::from(layer.capacity())).sum()
    }

    /// Scales the layers' counts so that they add up to exactly `total`, in the same proportions.
    /// If all are 0, the layers share equally.
    pub fn scale_particles(&mut self, total: u32) {
        let all_empty = self.particles() == 0;
        let whole = if all_empty { self.layers.len() as u64 } else { self.particles() };
        let (mut weight, mut given) = (0, 0);
        for halo in self.halos_mut() {
            weight += u128::from(halo.count) + u128::from(all_empty);
            let due = (weight * u128::from(total) / u128::from(whole)) as u32;
            halo.count = due - given;
            given = due;
        }
    }
}

/// One source of particles with one look.
#[derive(Clone, Debug, PartialEq)]
pub struct Layer {
    /// Unique within the effect.
    pub name: String,
    /// The layer's origin, in the instance's space.
    pub position: Vec3,
    /// Degrees about X, Y and Z. The turn about Z applies first, then X, then Y.
    pub rotation: Vec3,
    /// Where the particles come from, and how they move.
    pub source: Source,
    /// How they are drawn.
    pub look: Look,
}

impl Layer {
    /// A layer at the origin.
    pub fn new(name: impl Into<String>, source: impl Into<Source>, look: Look) -> Self {
        Self {
            name: name.into(),
            position: Vec3::ZERO,
            rotation: Vec3::ZERO,
            source: source.into(),
            look,
        }
    }

    /// The layer's halo, if that is its source.
    pub fn halo_mut(&mut self) -> Option<&mut Halo> {
        match &mut self.source {
            Source::Halo(halo) => Some(halo),
        }
    }

    /// The most particles that one instance of the layer holds.
    pub fn capacity(&self) -> u32 {
        match &self.source {
            Source::Halo(halo) => halo.count,
        }
    }
}

/// Where a layer's particles come from.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Source {
    /// A ring of particles that orbit for ever.
    Halo(Halo),
}

impl From<Halo> for Source {
    fn from(halo: Halo) -> Self {
        Self::Halo(halo)
    }
}
