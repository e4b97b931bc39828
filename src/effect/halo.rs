/// A ring of particles in the layer's XZ plane.
///
/// Every 1/60 s a particle turns by `(id % tiers + 1) * speed / (radius * tiers)` degrees, and
/// its radius wanders in and out.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "files", derive(serde::Deserialize), serde(default, deny_unknown_fields))]
pub struct Halo {
    /// Particles in the ring. When it is edited, particles fade in or out.
    #[cfg_attr(feature = "files", serde(deserialize_with = "super::file::whole"))]
    pub count: u32,
    /// The smallest radius at birth. May be 0, or equal to `max_radius`.
    pub min_radius: f32,
    /// The largest radius at birth.
    pub max_radius: f32,
    /// How particles spread between the radii, and through the thickness. Structural.
    pub distribution: Distribution,
    /// Full height out of the plane.
    pub thickness: f32,
    /// The direction of travel, seen from +Y.
    pub clockwise: bool,
    /// Degrees a tick, for the fastest tier at radius 1.
    pub speed: f32,
    /// How many different speeds there are at one radius.
    #[cfg_attr(feature = "files", serde(deserialize_with = "super::file::whole"))]
    pub tiers: u32,
    /// The wander: a radius changes by up to half of this each tick, with a period of
    /// `2 * pingpong * min_radius * max_radius` seconds. It never strays by more than nine tenths
    /// of the birth radius.
    pub pingpong: f32,
    /// Degrees a second by which the look's tracks turn, anticlockwise seen from +Y.
    pub gradient_speed: f32,
}

impl Default for Halo {
    fn default() -> Self {
        Self {
            count: 10_000,
            min_radius: 5.0,
            max_radius: 12.0,
            distribution: Distribution::Peaked,
            thickness: 0.0,
            clockwise: true,
            speed: 2.0,
            tiers: 10,
            pingpong: 0.02,
            gradient_speed: 0.0,
        }
    }
}

/// How particles spread across a band from `min` to `max`, whose middle is `mid`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "files", derive(serde::Deserialize), serde(rename_all = "snake_case"))]
pub enum Distribution {
    /// U(U(min, mid), U(mid, max)): densest in the middle, thinning to nothing at both edges.
    #[default]
    Peaked,
    /// A normal distribution with the edges at three deviations, cut off there.
    Normal,
    /// U(min, max).
    Uniform,
}
