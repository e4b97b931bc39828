use glam::Vec3;

#[cfg(feature = "files")]
use super::file::{some_whole, vector, whole};
use super::{Area, Collider, Fill, Force, Fuzzy, Motion, Track};

/// Particles that are born, fly and die.
///
/// The area and the velocity are in the layer's space. Forces and colliders are in the effect's.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "files", derive(serde::Deserialize), serde(default, deny_unknown_fields))]
pub struct Emitter {
    /// Evenly spaced births a second. A fuzzy rate is drawn anew every second.
    pub rate: Fuzzy,
    /// A factor on `rate`, over the `duration`.
    pub rate_over_time: Track<f32>,
    /// Evenly spaced births for each unit that the emitter moves.
    pub rate_per_distance: f32,
    /// Births all at once.
    pub bursts: Vec<Burst>,
    /// Seconds before the first birth.
    pub delay: f32,
    /// Seconds of emission. Without it, for ever.
    pub duration: Option<f32>,
    /// Whether the `duration` starts again when it ends.
    pub looping: bool,
    /// Seconds for which the emitter has already run at time 0.
    pub prewarm: f32,
    /// Makes this a sub-emitter, whose births come from another layer's particles.
    pub from: Option<Parent>,
    /// The most particles that live at once. Without it, there is room for all.
    #[cfg_attr(feature = "files", serde(deserialize_with = "some_whole"))]
    pub capacity: Option<u32>,
    /// Seconds from birth to death.
    pub lifetime: Fuzzy,
    /// Where particles are born. Its kind is structural.
    pub area: Area,
    /// Whether they are born throughout the area or on its boundary.
    pub fill: Fill,
    /// How they set off.
    pub velocity: Velocity,
    /// The share of the emitter's velocity, or the parent particle's, that they add to their own.
    pub inherit_velocity: f32,
    /// Whether they stay behind when the instance moves. Structural.
    pub space: Space,
    /// Keeps areas, velocities, forces and contacts in the layer's XY plane.
    pub planar: bool,
    /// A constant acceleration.
    #[cfg_attr(feature = "files", serde(deserialize_with = "vector"))]
    pub gravity: Vec3,
    /// Speed falls as `exp(-drag * t)`.
    pub drag: f32,
    /// A factor on `drag`.
    pub drag_over_life: Track<f32>,
    /// Another factor on `drag`.
    pub drag_over_speed: Track<f32>,
    /// The speed at position 1 of every track over speed.
    pub speed_range: f32,
    /// A limit on speed.
    pub max_speed: Option<f32>,
    /// Accelerations beside gravity and drag.
    pub forces: Vec<Force>,
    /// What particles hit.
    pub colliders: Vec<Collider>,
    /// How far a particle's centre stays from colliders.
    pub radius: f32,
    /// The [`World`](crate::World)'s forces and colliders act if their mask shares a bit with this.
    #[cfg_attr(feature = "files", serde(deserialize_with = "whole"))]
    pub world_mask: u32,
    /// A WGSL function of your own, which runs before each tick's flight.
    pub motion: Option<Motion>,
}

impl Default for Emitter {
    fn default() -> Self {
        Self {
            rate: 0.0.into(),
            rate_over_time: 1.0.into(),
            rate_per_distance: 0.0,
            bursts: Vec::new(),
            delay: 0.0,
            duration: None,
            looping: false,
            prewarm: 0.0,
            from: None,
            capacity: None,
            lifetime: 1.0.into(),
            area: Area::Point,
            fill: Fill::Volume,
            velocity: Vec3::ZERO.into(),
            inherit_velocity: 0.0,
            space: Space::World,
            planar: false,
            gravity: Vec3::ZERO,
            drag: 0.0,
            drag_over_life: 1.0.into(),
            drag_over_speed: 1.0.into(),
            speed_range: 10.0,
            max_speed: None,
            forces: Vec::new(),
            colliders: Vec::new(),
            radius: 0.0,
            world_mask: 0,
            motion: None,
        }
    }
}

/// Many births at one moment.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "files", derive(serde::Deserialize), serde(default, deny_unknown_fields))]
pub struct Burst {
    /// Seconds after the delay, or after the start of each loop.
    pub time: f32,
    /// Births, drawn anew each time.
    pub count: Fuzzy<u32>,
    /// Seconds until it fires again, drawn anew each time. Without it, it fires once.
    pub interval: Option<Fuzzy>,
    /// How many times it fires in all, given an `interval`. Without it, there is no end.
    #[cfg_attr(feature = "files", serde(deserialize_with = "some_whole"))]
    pub times: Option<u32>,
}

impl Default for Burst {
    fn default() -> Self {
        Self::at(0.0, 10)
    }
}

impl Burst {
    /// One burst of `count` particles.
    pub fn at(time: f32, count: u32) -> Self {
        Self { time, count: count.into(), interval: None, times: None }
    }
}

/// The layer whose particles give birth to a sub-emitter's.
#[derive(Clone, Debug, PartialEq)]
pub struct Parent {
    /// The name of another emitter layer. Structural.
    pub layer: String,
    /// The event that gives birth.
    pub on: Trigger,
    /// Births for each event, drawn once for each parent particle.
    pub count: Fuzzy<u32>,
    /// Multiplies each particle's colour by its parent's at the event. Structural.
    pub inherit_color: bool,
    /// Turns the layer's +Y to the contact's normal, or else to the parent's direction of travel.
    pub align: bool,
}

impl Parent {
    /// `count` births for each event in `layer`.
    pub fn new(layer: impl Into<String>, on: Trigger, count: u32) -> Self {
        Self { layer: layer.into(), on, count: count.into(), inherit_color: false, align: false }
    }
}

/// An event in a parent particle's life.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "files", derive(serde::Deserialize), serde(rename_all = "snake_case"))]
pub enum Trigger {
    /// It is born.
    Birth,
    /// It dies, of age or on a collider.
    Death,
    /// It strikes a collider. Resting and sliding are not events.
    Collision,
    /// This many times a second along its way.
    Rate(f32),
    /// Each time that it has travelled this far.
    Distance(f32),
}

/// How a particle sets off.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Velocity {
    /// Each component is drawn on its own.
    Vector(Fuzzy<Vec3>),
    /// A speed, in a direction drawn evenly from a cone.
    Cone {
        /// In units a second.
        speed: Fuzzy,
        /// The cone's axis.
        direction: Direction,
        /// Degrees from the axis to the cone's side. 180 is every direction.
        angle: f32,
    },
}

/// The same for every particle.
impl From<Vec3> for Velocity {
    fn from(velocity: Vec3) -> Self {
        Self::Vector(velocity.into())
    }
}

/// The axis of a cone of velocities.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Direction {
    /// This way, in the layer's space.
    Fixed(Vec3),
    /// The area's normal at the place of birth.
    Normal,
}

/// What an emitter's particles move in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "files", derive(serde::Deserialize), serde(rename_all = "snake_case"))]
pub enum Space {
    /// They stay behind when the instance moves, and gravity does not turn with it.
    #[default]
    World,
    /// They and their gravity move, turn and scale with the instance.
    Local,
}
