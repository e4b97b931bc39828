//! What an effect is: plain data that mirrors the effect file.

mod area;
#[cfg(feature = "files")]
mod builtin;
mod collider;
mod emitter;
#[cfg(feature = "files")]
mod file;
mod force;
mod grid;
mod halo;
mod look;
mod motion;
mod preview;
mod track;
pub(crate) mod validate;
mod value;

pub use area::{Area, Fill};
#[cfg(feature = "files")]
pub use builtin::Builtin;
pub use collider::{Collider, Contact, Keep, Solid};
pub use emitter::{Burst, Direction, Emitter, Parent, Space, Trigger, Velocity};
#[cfg(feature = "files")]
pub use file::FileError;
pub use force::{Attractor, Force, ForceKind, Turbulence, Vortex, Wind};
pub use grid::{DataError, Grid, MAX_GRID_VALUES, MAX_TRIANGLES, Mesh};
pub use halo::{Distribution, Halo};
pub use look::{Blend, Look, Shape, SizeUnit};
pub use motion::{Motion, Moving, Parameter, Parameters, Twin};
pub use preview::{Lens, Preview};
pub use track::{Interpolation, Track};
pub use validate::{
    EffectError, MAX_COUNT, MAX_ITEMS, MAX_KEYS, MAX_LAYERS, MAX_LIFETIME, Problem,
};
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

    /// The emitter of every layer that has one.
    pub fn emitters_mut(&mut self) -> impl Iterator<Item = &mut Emitter> {
        self.layers.iter_mut().filter_map(Layer::emitter_mut)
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
        if let Source::Halo(halo) = &mut self.source { Some(halo) } else { None }
    }

    /// The layer's emitter, if that is its source.
    pub fn emitter(&self) -> Option<&Emitter> {
        if let Source::Emitter(emitter) = &self.source { Some(emitter) } else { None }
    }

    /// The layer's emitter, if that is its source.
    pub fn emitter_mut(&mut self) -> Option<&mut Emitter> {
        if let Source::Emitter(emitter) = &mut self.source { Some(emitter) } else { None }
    }
}

/// Where a layer's particles come from.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Source {
    /// A ring of particles that orbit for ever.
    Halo(Halo),
    /// Particles that are born, fly and die.
    Emitter(Box<Emitter>),
}

impl From<Halo> for Source {
    fn from(halo: Halo) -> Self {
        Self::Halo(halo)
    }
}

impl From<Emitter> for Source {
    fn from(emitter: Emitter) -> Self {
        Self::Emitter(Box::new(emitter))
    }
}
