use glam::{Affine3A, Quat, Vec3};

use crate::effect::{
    Color, EffectError, MAX_COUNT, Problem,
    validate::{color, count, number, vector},
};

/// How to start an instance.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spawn {
    /// From the effect's space to the world.
    pub transform: Affine3A,
    /// Instances with one seed are identical. Without one, the first instance of a loaded effect
    /// has the effect's seed, and each later one differs.
    pub seed: Option<u64>,
    /// A bit for each group that the instance is in. A view draws only the groups of its subset.
    pub groups: u32,
    /// A factor on every particle's colour.
    pub tint: Color,
    /// A factor on the rates and bursts of every emitter's schedule.
    pub amount: f32,
    /// What it is moving at as it starts, for its first particles to inherit. It does not move it.
    pub velocity: Vec3,
}

impl Default for Spawn {
    fn default() -> Self {
        Self {
            transform: Affine3A::IDENTITY,
            seed: None,
            groups: 1,
            tint: Color::WHITE,
            amount: 1.0,
            velocity: Vec3::ZERO,
        }
    }
}

impl Spawn {
    /// At this place, with everything else at its default.
    pub fn at(position: Vec3) -> Self {
        Self { transform: Affine3A::from_translation(position), ..Self::default() }
    }

    /// Larger by this factor: its sizes, speeds, forces and colliders alike.
    #[must_use]
    pub fn scaled(self, factor: f32) -> Self {
        Self { transform: self.transform * Affine3A::from_scale(Vec3::splat(factor)), ..self }
    }

    /// Turned so that the effect's +Y points this way. A zero direction changes nothing.
    #[must_use]
    pub fn toward(mut self, direction: Vec3) -> Self {
        let up = self.transform.transform_vector3(Vec3::Y).normalize_or(Vec3::Y);
        let turn = Affine3A::from_quat(Quat::from_rotation_arc(up, direction.normalize_or(up)));
        self.transform.matrix3 = turn.matrix3 * self.transform.matrix3;
        self
    }

    /// With this tint.
    #[must_use]
    pub fn tinted(self, tint: Color) -> Self {
        Self { tint, ..self }
    }

    pub(super) fn check(&self) -> Result<(), EffectError> {
        let settings = [
            Control::Teleport(self.transform),
            Control::Tint(self.tint),
            Control::Amount(self.amount),
        ];
        settings.iter().try_for_each(Control::check).and(vector("velocity", self.velocity))
    }
}

pub fn check_offset(offset: Vec3) -> Result<(), EffectError> {
    if offset.is_finite() {
        Ok(())
    } else {
        Err(EffectError::new("new_origin", Problem::NotFinite))
    }
}

/// The seed of the instance that follows `earlier` others, when none was given.
pub fn nth_seed(effect_seed: u64, earlier: u64) -> u64 {
    effect_seed.wrapping_add(earlier.wrapping_mul(0x9e37_79b9_7f4a_7c15))
}

/// An order to a running instance. It lands in the next update.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Control {
    /// Emitters that are stopped, or whose schedule is over, begin it anew from where they now stand.
    Start,
    /// No more births by rate, distance or schedule. Living particles and their sub-emitters go on.
    Stop,
    /// Removes every emitter's particles at once, with no events. Emission goes on.
    Clear,
    /// Stops the instance's clock.
    Pause,
    /// Starts its clock again.
    Resume,
    /// A factor on the time that passes for it, from 0 to 100.
    TimeScale(f32),
    /// Moves it, with no births along the way and no velocity to inherit.
    Teleport(Affine3A),
    /// Replaces [`Spawn::tint`].
    Tint(Color),
    /// Replaces [`Spawn::amount`].
    Amount(f32),
    /// Gives birth to `count` particles, even when stopped.
    Burst {
        /// Births in each layer.
        count: u32,
        /// The index of the one layer that gives them, or `None` for every emitter without a parent.
        layer: Option<usize>,
    },
}

impl Control {
    pub(super) fn check(&self) -> Result<(), EffectError> {
        match *self {
            Self::TimeScale(scale) => number("time_scale", scale, 0.0..=100.0),
            Self::Teleport(to) if !to.is_finite() => {
                Err(EffectError::new("transform", Problem::NotFinite))
            }
            Self::Tint(tint) => color("tint", tint),
            Self::Amount(amount) => number("amount", amount, 0.0..=1e6),
            Self::Burst { count: births, .. } => {
                count("count", births.into(), 0..=MAX_COUNT.into())
            }
            _ => Ok(()),
        }
    }
}
