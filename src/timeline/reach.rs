//! Bounds on where a ballistic emitter's particles can be, so that a view can plan with no readback.

use glam::{Affine3A, Vec3};

use super::EmitterStep;
use crate::{
    effect::Velocity,
    plan::{AGE_UNITS_PER_SECOND, Bounds, EmitterPlan, largest_scale},
};

/// Each of two epochs lasts a lifetime, so together they hold every living particle's flight.
#[derive(Clone, Debug, Default)]
pub struct Reach {
    epochs: [Option<Bounds>; 2],
    epoch_start: i64,
    /// The flight that the epochs assume: gravity, drag and the longest lifetime.
    flight: (Vec3, f32, u32),
    /// The birthplace that the current epoch holds last.
    added: Option<Affine3A>,
    unknown_until: Option<i64>,
}

impl Reach {
    pub fn bounds(&self) -> Option<Bounds> {
        let known = self.epochs.into_iter().flatten().reduce(Bounds::union);
        known.filter(|_| self.unknown_until.is_none())
    }

    /// The plan has changed, and the next births may go elsewhere.
    pub fn replan(&mut self) {
        self.added = None;
    }

    pub fn shift(&mut self, by: Vec3) {
        self.epochs =
            self.epochs.map(|epoch| epoch.map(|bounds| bounds.plus(Bounds { min: by, max: by })));
    }

    pub fn note(&mut self, plan: &EmitterPlan, step: &EmitterStep, tick: i64) {
        let source = &step.source;
        let flight = (source.gravity, source.drag, source.min_lifetime + source.lifetime_range);
        let lifetime = i64::from(flight.2 / crate::plan::AGE_UNITS_PER_TICK) + 2;
        let [start, end] = step.birthplaces;
        let changed = std::mem::replace(&mut self.flight, flight) != flight;
        let inherits = plan.emitter.inherit_velocity != 0.0 && start != end;
        if changed && self.epochs != [None; 2] || inherits {
            self.unknown_until = Some(tick + lifetime);
        }
        self.unknown_until = self.unknown_until.filter(|until| tick <= *until);
        if tick - self.epoch_start >= lifetime {
            (self.epochs, self.epoch_start, self.added) = ([None, self.epochs[0]], tick, None);
        }
        let called = step.volleys.iter().filter_map(|volley| volley.place);
        let new_place =
            self.added != Some(end) || start != end || called.clone().any(|place| place != end);
        if step.offered > 0 && (changed || new_place) {
            let flights =
                called.chain([start, end]).map(|birthplace| self.flights_from(plan, birthplace));
            self.epochs[0] = flights.chain(self.epochs[0]).reduce(Bounds::union);
            self.added = Some(end);
        }
    }

    fn flights_from(&self, plan: &EmitterPlan, birthplace: Affine3A) -> Bounds {
        let velocity = match plan.emitter.velocity {
            Velocity::Vector(range) => {
                let flat = if plan.emitter.planar { range.min.with_z(0.0) } else { range.min };
                let own = Bounds { min: range.min, max: range.max }.with(flat);
                own.transformed(Affine3A { translation: Default::default(), ..birthplace })
            }
            Velocity::Cone { speed, .. } => Bounds::about(Vec3::splat(
                speed.min.abs().max(speed.max.abs()) * largest_scale(birthplace),
            )),
        };
        let (gravity, drag, lifetime) = self.flight;
        let seconds = f64::from(lifetime) / f64::from(AGE_UNITS_PER_SECOND);
        let farthest = |velocity: Vec3, gravity: Vec3| {
            Vec3::from_array(
                [0, 1, 2]
                    .map(|i| farthest(velocity[i].into(), gravity[i].into(), drag.into(), seconds)),
            )
        };
        let flight = Bounds {
            min: -farthest(-velocity.min, -gravity),
            max: farthest(velocity.max, gravity),
        };
        let bounds = plan.area.bounds.transformed(birthplace).plus(flight);
        // Room for rounding, and for drawing between ticks.
        bounds.plus(Bounds::about((bounds.max - bounds.min) * 0.01 + bounds.max.abs() * 1e-5))
    }
}

/// The greatest height that a particle thrown up at `speed` reaches within `seconds`.
fn farthest(speed: f64, gravity: f64, drag: f64, seconds: f64) -> f32 {
    let drag = drag.max(1e-6);
    let height = |t: f64| {
        let coasting = -(-drag * t).exp_m1() / drag;
        speed * coasting + gravity * (t - coasting) / drag
    };
    let apex =
        if gravity < 0.0 && speed > 0.0 { (drag * speed / -gravity).ln_1p() / drag } else { 0.0 };
    height(apex.min(seconds)).max(height(seconds)) as f32
}
