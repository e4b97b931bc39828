use std::{collections::BTreeMap, fmt, path::PathBuf, sync::Arc};

use glam::{Vec2, Vec3, Vec4};

/// Motion of your own: a WGSL function that runs on each particle before each tick's flight.
///
/// ```
/// use halofx::Motion;
///
/// let bob = Motion::new(
///     "struct Parameters { lift: f32 }
///      fn motion(before: Moving, own: Parameters) -> Moving {
///          var after = before;
///          after.acceleration.y = own.lift * (1.0 - before.life);
///          return after;
///      }",
/// )
/// .with("lift", 4.0)
/// .with_twin(|mut particle, own| {
///     particle.acceleration.y = own["lift"].number() * (1.0 - particle.life);
///     particle
/// });
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Motion {
    /// WGSL that defines `fn motion`. Structural.
    pub code: String,
    /// Where the code came from, for messages.
    pub path: Option<PathBuf>,
    /// A value for each member of the code's `struct Parameters`.
    pub parameters: Parameters,
    /// The same function in Rust. Without it, the effect has no CPU reference.
    pub twin: Option<Twin>,
}

/// The values of a [`Motion`]'s parameters, by name.
pub type Parameters = BTreeMap<String, Parameter>;

impl Motion {
    /// Motion with no parameters and no twin.
    pub fn new(code: impl Into<String>) -> Self {
        Self { code: code.into(), path: None, parameters: Parameters::new(), twin: None }
    }

    /// With a parameter set.
    #[must_use]
    pub fn with(mut self, name: impl Into<String>, value: impl Into<Parameter>) -> Self {
        self.parameters.insert(name.into(), value.into());
        self
    }

    /// With the same function in Rust.
    #[must_use]
    pub fn with_twin(
        self,
        twin: impl Fn(Moving, &Parameters) -> Moving + Send + Sync + 'static,
    ) -> Self {
        Self { twin: Some(Twin(Arc::new(twin))), ..self }
    }
}

/// A particle, as a [`Motion`] sees it. Only changes to the first three fields take effect.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Moving {
    /// In the emitter's `space`.
    pub position: Vec3,
    /// In the emitter's `space`.
    pub velocity: Vec3,
    /// Added to gravity and the forces for this tick. It starts at zero.
    pub acceleration: Vec3,
    /// Four numbers between 0 and 1, which the particle keeps for life.
    pub random: Vec4,
    /// Its birth number.
    pub id: u32,
    /// In seconds, before this tick.
    pub age: f32,
    /// Age over lifetime.
    pub life: f32,
    /// The seconds that it is about to fly: 1/60, or less in its first and last tick.
    pub dt: f32,
    /// Seconds on the instance's clock at the end of this tick, wrapping every hour.
    pub time: f32,
}

/// The value of an `f32`, `vec2f`, `vec3f` or `vec4f` parameter.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Parameter {
    value: Vec4,
    length: usize,
}

impl Parameter {
    /// From one to four numbers. `None` for any other count.
    pub fn from_slice(numbers: &[f32]) -> Option<Self> {
        let mut value = [0.0; 4];
        value.get_mut(..numbers.len()).filter(|own| !own.is_empty())?.copy_from_slice(numbers);
        Some(Self { value: value.into(), length: numbers.len() })
    }

    /// Its first number.
    pub fn number(self) -> f32 {
        self.value.x
    }

    /// Its numbers, followed by zeros.
    pub fn vector(self) -> Vec4 {
        self.value
    }

    /// Its numbers.
    pub fn as_slice(&self) -> &[f32] {
        &self.value.as_ref()[..self.length]
    }
}

macro_rules! into_parameter {
    ($($type:ty: $length:literal, $widen:expr;)+) => {$(
        impl From<$type> for Parameter {
            fn from(value: $type) -> Self {
                Self { value: $widen(value), length: $length }
            }
        }
    )+};
}
into_parameter! {
    f32: 1, |x| Vec4::ZERO.with_x(x);
    Vec2: 2, |xy| Vec4::from((xy, Vec2::ZERO));
    Vec3: 3, |xyz| Vec4::from((xyz, 0.0));
    Vec4: 4, |xyzw| xyzw;
}

type TwinFunction = dyn Fn(Moving, &Parameters) -> Moving + Send + Sync;

/// A [`Motion`]'s function in Rust. Make one with [`Motion::with_twin`].
#[derive(Clone)]
pub struct Twin(pub(crate) Arc<TwinFunction>);

impl PartialEq for Twin {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for Twin {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("Twin")
    }
}
