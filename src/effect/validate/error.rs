use std::{fmt::Display, ops::RangeInclusive};

use glam::UVec3;

use super::MAX_KEYS;
use crate::effect::Fuzzy;

/// A parameter that an effect cannot have.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{key}: {problem}")]
pub struct EffectError {
    /// Where it is, as in `layer[0].halo.min_radius`.
    pub key: String,
    /// What is wrong with it.
    pub problem: Problem,
}

/// What is wrong with a parameter.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Problem {
    /// A number is outside its range, or is NaN.
    #[error("{value:?} is out of range; use a number from {} to {}", allowed.start(), allowed.end())]
    OutOfRange {
        /// The number given.
        value: f32,
        /// The numbers allowed.
        allowed: RangeInclusive<f64>,
    },
    /// A count, or the length of a list, is outside its range.
    #[error("{count} is out of range; use from {} to {}", allowed.start(), allowed.end())]
    BadCount {
        /// The count given.
        count: u64,
        /// The counts allowed.
        allowed: RangeInclusive<u64>,
    },
    /// A range's ends are the wrong way round.
    #[error("the minimum, {min}, is above the maximum, {max}; lower the one or raise the other")]
    Reversed {
        /// The lower end given.
        min: f32,
        /// The upper end given.
        max: f32,
    },
    /// A fuzzy value reaches below 0.
    #[error("it runs from {} to {}, and cannot be negative; raise it or narrow its spread", .0.min, .0.max)]
    ReachesBelowZero(Fuzzy),
    /// The effect has nothing in it.
    #[error("the effect has no layers; add a [[layer]] with a [layer.emitter] or a [layer.halo]")]
    NoLayers,
    /// A track has too few or too many keys.
    #[error("the track has {0} keys; give it from 1 to {MAX_KEYS}")]
    KeyCount(usize),
    /// Two layers have one name.
    #[error("an earlier layer is also named {0:?}; give each layer its own name")]
    DuplicateName(String),
    /// The camera stands on what it looks at.
    #[error("the eye is at the target, so the camera has no direction; move one of them")]
    EyeAtTarget,
    /// A live edit changed something that only a new load can.
    #[error("this cannot change while the effect runs; load the changed effect and spawn it anew")]
    Structural,
    /// A live edit used a feature that the loaded effect's kernels were compiled without.
    #[error(
        "the effect was loaded without this feature; give it a harmless value before loading, or load the changed effect"
    )]
    NotLoaded,
    /// A key means nothing without another.
    #[error("this needs `{0}`; set that too")]
    Needs(&'static str),
    /// A direction or a normal is zero.
    #[error("a zero vector has no direction; use one such as [0, 1, 0]")]
    NoDirection,
    /// A planar emitter's direction has no part in its plane.
    #[error("a planar emitter's particles stay in the XY plane; give the direction an x or a y")]
    OutOfPlane,
    /// A sub-emitter waits for collisions that cannot happen.
    #[error("layer {0:?} has nothing to collide with; give it `colliders` or a `world_mask`")]
    NeverCollides(String),
    /// A burst comes after emission has ended.
    #[error(
        "it would never fire, as the duration is {0} s; make it earlier, or the duration longer"
    )]
    AfterTheEnd(f32),
    /// A sub-emitter has births of its own.
    #[error(
        "a layer with `from` takes its births from its parent; remove this, or put it in another layer"
    )]
    ScheduledSubEmitter,
    /// A halo's look has a key that only emitters have.
    #[error("only an emitter's particles have this; remove it")]
    EmittersOnly,
    /// A sub-emitter's parent is missing or is not an emitter.
    #[error("no emitter layer is named {name:?}; choose from {emitters:?}")]
    UnknownParent {
        /// The name given.
        name: String,
        /// The effect's other emitters.
        emitters: Vec<String>,
    },
    /// Sub-emitters give birth to each other.
    #[error(
        "these layers come from each other in a cycle: {0:?}; give one a `rate` or `bursts` in place of `from`"
    )]
    Cycle(Vec<String>),
    /// A layer needs more room than one can have.
    #[error(
        "it needs room for {needed} particles, and the limit is {most}; lower the rate, count or lifetime, or state a `capacity`"
    )]
    TooManyParticles {
        /// What the effect works out to.
        needed: u64,
        /// The limit.
        most: u32,
    },
    /// A prewarm would take too many ticks.
    #[error(
        "its particles live so long that this would replay over {0} s; shorten it or their lifetime"
    )]
    LongPrewarm(u32),
    /// A grid has the wrong shape for its use.
    #[error(
        "the grid's sides are {sides}; it needs at least {least}, and a flat one exactly 1 along z"
    )]
    GridSides {
        /// The sides given.
        sides: UVec3,
        /// The least allowed.
        least: UVec3,
    },
    /// A mask or a mesh has nowhere to give birth.
    #[error(
        "it has no area; give a mask a pixel that is light and opaque, or a mesh a triangle that is not flat"
    )]
    NoArea,
    /// A transform or an offset holds NaN or infinity.
    #[error("it holds NaN or infinity; check what it was computed from")]
    NotFinite,
    /// The host asked for births where there is no emitter to give them.
    #[error(
        "there is no emitter without `from` here to give births; check the layer's index, or use `spawn` for halos"
    )]
    NoRootEmitter,
    /// A motion's code is wrong, or does not fit its parameters.
    #[error("{0}")]
    Motion(String),
    /// The CPU reference cannot run a motion.
    #[error(
        "the CPU reference cannot run WGSL; give the motion a Rust twin with Motion::with_twin"
    )]
    NoTwin,
}

impl EffectError {
    pub(crate) fn new(key: impl Into<String>, problem: Problem) -> Self {
        Self { key: key.into(), problem }
    }
}

/// Puts the name of a table before an error's key.
pub trait Within {
    #[must_use]
    fn within(self, table: impl Display) -> Self;
}

impl<T> Within for Result<T, EffectError> {
    fn within(self, table: impl Display) -> Self {
        self.map_err(|error| EffectError::new(format!("{table}.{}", error.key), error.problem))
    }
}
