//! The rules that an effect must meet, whether it came from a file or from code.

use std::ops::RangeInclusive;

use glam::Vec3;

use super::{Color, Effect, Fuzzy, Halo, Layer, Lens, Look, Preview, Source, Track};

/// The most particles in one instance of a layer.
pub const MAX_COUNT: u32 = 500_000_000;
/// The most layers in an effect.
pub const MAX_LAYERS: usize = 1024;
/// The most keys in a track.
pub const MAX_KEYS: usize = 256;

/// Large enough for any scene, and small enough that no product in a kernel overflows.
const LARGEST: f64 = 1e6;
const SMALLEST: f64 = 1e-6;
/// Sprites carry colour as half floats.
const BRIGHTEST: f64 = 60_000.0;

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
    #[error("the effect has no layers; add a [[layer]] with a [layer.halo]")]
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
}

impl EffectError {
    pub(crate) fn new(key: impl Into<String>, problem: Problem) -> Self {
        Self { key: key.into(), problem }
    }

    fn inside(self, table: &str) -> Self {
        Self::new(format!("{table}.{}", self.key), self.problem)
    }
}

type Checked = Result<(), EffectError>;

impl Effect {
    /// Checks every parameter, as loading does. Needs no adapter.
    ///
    /// # Errors
    /// The first parameter that is not allowed.
    pub fn validate(&self) -> Result<(), EffectError> {
        number("transition", self.transition, 0.0..=60.0)?;
        preview(&self.preview).map_err(|error| error.inside("preview"))?;
        if self.layers.is_empty() {
            return Err(EffectError::new("layer", Problem::NoLayers));
        }
        count("layer", self.layers.len() as u64, 1..=MAX_LAYERS as u64)?;
        self.layers.iter().enumerate().try_for_each(|(index, each)| {
            layer(each, &self.layers[..index])
                .map_err(|error| error.inside(&format!("layer[{index}]")))
        })
    }
}

fn preview(preview: &Preview) -> Checked {
    let target = preview.target.unwrap_or_default();
    vector("target", target)?;
    if let Some(eye) = preview.eye {
        vector("eye", eye)?;
        if (eye - target).try_normalize().is_none() {
            return Err(EffectError::new("eye", Problem::EyeAtTarget));
        }
    }
    match preview.lens {
        Lens::Perspective { fov } => number("fov", fov, 0.01..=179.0)?,
        Lens::Orthographic { height } => number("height", height, SMALLEST..=LARGEST)?,
    }
    color("background", preview.background)
}

fn layer(layer: &Layer, earlier: &[Layer]) -> Checked {
    if earlier.iter().any(|other| other.name == layer.name) {
        return Err(EffectError::new("name", Problem::DuplicateName(layer.name.clone())));
    }
    vector("position", layer.position)?;
    vector("rotation", layer.rotation)?;
    match &layer.source {
        Source::Halo(source) => halo(source).map_err(|error| error.inside("halo"))?,
    }
    look(&layer.look).map_err(|error| error.inside("look"))
}

fn halo(halo: &Halo) -> Checked {
    count("count", halo.count.into(), 0..=MAX_COUNT.into())?;
    number("min_radius", halo.min_radius, 0.0..=LARGEST)?;
    number("max_radius", halo.max_radius, SMALLEST..=LARGEST)?;
    ordered("min_radius", halo.min_radius, halo.max_radius)?;
    number("thickness", halo.thickness, 0.0..=LARGEST)?;
    number("speed", halo.speed, -LARGEST..=LARGEST)?;
    count("tiers", halo.tiers.into(), 1..=LARGEST as u64)?;
    number("pingpong", halo.pingpong, 0.0..=1000.0)?;
    number("gradient_speed", halo.gradient_speed, -LARGEST..=LARGEST)
}

fn look(look: &Look) -> Checked {
    if look.size.min < 0.0 && look.size.min < look.size.max {
        return Err(EffectError::new("size", Problem::ReachesBelowZero(look.size)));
    }
    number("size", look.size.min, 0.0..=LARGEST)?;
    number("size", look.size.max, 0.0..=LARGEST)?;
    ordered("size", look.size.min, look.size.max)?;
    track("size_over_life", &look.size_over_life, |key, value| number(key, value, 0.0..=1000.0))?;
    track("color", &look.color, color)?;
    track("alpha", &look.alpha, |key, value| number(key, value, 0.0..=1.0))
}

fn track<T: Copy>(key: &str, track: &Track<T>, check: impl Fn(&str, T) -> Checked) -> Checked {
    if !(1..=MAX_KEYS).contains(&track.keys.len()) {
        return Err(EffectError::new(key, Problem::KeyCount(track.keys.len())));
    }
    track.keys.iter().enumerate().try_for_each(|(index, &(position, value))| {
        let name_the_key = |error: EffectError| match track.keys.len() {
            1 => error,
            _ => EffectError::new(format!("{key}[{index}]"), error.problem),
        };
        number(key, position, 0.0..=1.0).and(check(key, value)).map_err(name_the_key)
    })
}

fn color(key: &str, color: Color) -> Checked {
    color.0.to_array().into_iter().try_for_each(|channel| number(key, channel, 0.0..=BRIGHTEST))
}

fn vector(key: &str, vector: Vec3) -> Checked {
    vector.to_array().into_iter().try_for_each(|part| number(key, part, -1e9..=1e9))
}

fn number(key: &str, value: f32, allowed: RangeInclusive<f64>) -> Checked {
    if (*allowed.start() as f32..=*allowed.end() as f32).contains(&value) {
        return Ok(());
    }
    Err(EffectError::new(key, Problem::OutOfRange { value, allowed }))
}

fn count(key: &str, count: u64, allowed: RangeInclusive<u64>) -> Checked {
    if allowed.contains(&count) {
        return Ok(());
    }
    Err(EffectError::new(key, Problem::BadCount { count, allowed }))
}

fn ordered(key: &str, min: f32, max: f32) -> Checked {
    if min <= max {
        return Ok(());
    }
    Err(EffectError::new(key, Problem::Reversed { min, max }))
}
