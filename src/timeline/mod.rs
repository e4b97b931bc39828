//! Time, as both simulators see it: whole ticks on an integer clock, and the parameters of each.

mod census;
mod clock;
mod control;
mod easing;
mod emission;
mod emitter;
mod emitters;
mod halo;
mod path;
mod playback;
mod pose;
mod reach;
mod step;
mod world;

pub use clock::{MAX_SEEK_SECONDS, SeekError, Time};
pub use control::{Control, Spawn, check_offset, nth_seed};
pub use emitter::EmitterTimeline;
pub use emitters::{Emitters, Plays};
pub use halo::HaloStep;
pub use playback::Playback;
pub use pose::Pose;
pub use step::{EmitterStep, FAR, ForceCode, PlacedCollider, PlacedForce, Volley};
pub use world::{ColliderId, DepthCollider, ForceId, World, WorldError};
