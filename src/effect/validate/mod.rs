//! The rules that an effect must meet, whether it came from a file or from code.

mod emitter;
mod error;

use std::ops::RangeInclusive;

pub use emitter::{collider, contact, force, positive};
pub use error::{EffectError, Problem, Within};
use glam::Vec3;

use super::{Color, Effect, Fuzzy, Halo, Layer, Lens, Look, Preview, Source, Track};

/// The most particles in one instance of a layer.
pub const MAX_COUNT: u32 = 500_000_000;
/// The most layers in an effect.
pub const MAX_LAYERS: usize = 1024;
/// The most keys in a track.
pub const MAX_KEYS: usize = 256;
/// The most bursts, forces or colliders in a list, and the most sub-emitters of one layer.
pub const MAX_ITEMS: usize = 64;
/// The longest lifetime, in seconds: what a particle's 30-bit time of birth can span.
pub const MAX_LIFETIME: f64 = 60_000.0;

/// Large enough for any scene, and small enough that no product in a kernel overflows.
const LARGEST: f64 = 1e6;
const SMALLEST: f64 = 1e-6;
/// Sprites carry colour as half floats.
const BRIGHTEST: f64 = 60_000.0;

type Checked = Result<(), EffectError>;

impl Effect {
    /// Checks each parameter on its own. The plan checks how they fit together.
    pub(crate) fn check_parameters(&self) -> Result<(), EffectError> {
        number("transition", self.transition, 0.0..=60.0)?;
        preview(&self.preview).within("preview")?;
        if self.layers.is_empty() {
            return Err(EffectError::new("layer", Problem::NoLayers));
        }
        count("layer", self.layers.len() as u64, 1..=MAX_LAYERS as u64)?;
        self.layers.iter().enumerate().try_for_each(|(index, each)| {
            layer(each, &self.layers[..index]).within(format_args!("layer[{index}]"))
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
    let steps = preview.spacing.iter().flat_map(|spacing| spacing.to_array());
    steps.into_iter().try_for_each(|step| number("spacing", step, 0.0..=LARGEST))?;
    color("background", preview.background)
}

fn layer(layer: &Layer, earlier: &[Layer]) -> Checked {
    if earlier.iter().any(|other| other.name == layer.name) {
        return Err(EffectError::new("name", Problem::DuplicateName(layer.name.clone())));
    }
    vector("position", layer.position)?;
    vector("rotation", layer.rotation)?;
    match &layer.source {
        Source::Halo(source) => {
            halo(source).within("halo").and(halo_look(&layer.look).within("look"))?
        }
        Source::Emitter(source) => emitter::emitter(source).within("emitter")?,
    }
    look(&layer.look).within("look")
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

fn halo_look(look: &Look) -> Checked {
    let plain = Look::default();
    let given = [
        ("tint", look.tint != plain.tint),
        ("size_over_speed", look.size_over_speed != plain.size_over_speed),
        ("color_over_speed", look.color_over_speed != plain.color_over_speed),
        ("alpha_over_speed", look.alpha_over_speed != plain.alpha_over_speed),
        ("rotation", look.rotation != plain.rotation),
        ("spin", look.spin != plain.spin),
        ("spin_over_life", look.spin_over_life != plain.spin_over_life),
        ("spin_over_speed", look.spin_over_speed != plain.spin_over_speed),
    ];
    let first = given.into_iter().find(|(_, given)| *given);
    first.map_or(Ok(()), |(key, _)| Err(EffectError::new(key, Problem::EmittersOnly)))
}

fn look(look: &Look) -> Checked {
    let share = |key: &str, value| number(key, value, 0.0..=1.0);
    let signed_factor = |key: &str, value| number(key, value, -1000.0..=1000.0);
    fuzzy("size", look.size, 0.0..=LARGEST)?;
    factor_track("size_over_life", &look.size_over_life)?;
    factor_track("size_over_speed", &look.size_over_speed)?;
    track("color", &look.color, color)?;
    track("color_over_speed", &look.color_over_speed, color)?;
    color("tint", look.tint.min).and(color("tint", look.tint.max))?;
    track("alpha", &look.alpha, share)?;
    track("alpha_over_speed", &look.alpha_over_speed, share)?;
    fuzzy("rotation", look.rotation, -LARGEST..=LARGEST)?;
    fuzzy("spin", look.spin, -LARGEST..=LARGEST)?;
    track("spin_over_life", &look.spin_over_life, signed_factor)?;
    track("spin_over_speed", &look.spin_over_speed, signed_factor)
}

fn fuzzy(key: &str, value: Fuzzy, allowed: RangeInclusive<f64>) -> Checked {
    if *allowed.start() >= 0.0 && value.min < 0.0 && value.min < value.max {
        return Err(EffectError::new(key, Problem::ReachesBelowZero(value)));
    }
    number(key, value.min, allowed.clone())?;
    number(key, value.max, allowed)?;
    ordered(key, value.min, value.max)
}

/// Whether a track of factors changes nothing.
pub fn is_one(track: &Track<f32>) -> bool {
    matches!(track.keys[..], [(_, 1.0)])
}

fn factor_track(key: &str, factors: &Track<f32>) -> Checked {
    track(key, factors, |key, value| number(key, value, 0.0..=1000.0))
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

pub fn color(key: &str, color: Color) -> Checked {
    color.0.to_array().into_iter().try_for_each(|channel| number(key, channel, 0.0..=BRIGHTEST))
}

pub fn vector(key: &str, vector: Vec3) -> Checked {
    vector.to_array().into_iter().try_for_each(|part| number(key, part, -1e9..=1e9))
}

pub fn number(key: &str, value: f32, allowed: RangeInclusive<f64>) -> Checked {
    if (*allowed.start() as f32..=*allowed.end() as f32).contains(&value) {
        return Ok(());
    }
    Err(EffectError::new(key, Problem::OutOfRange { value, allowed }))
}

pub fn count(key: &str, count: u64, allowed: RangeInclusive<u64>) -> Checked {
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
