//! The room that an effect takes up, for a camera to frame.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};

use crate::{
    EffectError, Reference, SizeUnit, Spawn,
    plan::{Bounds, HaloPlan, LayerPlan, Plan, TICKS_PER_SECOND},
    timeline::Time,
};

/// Directions towards the camera when the preview has no eye, the most usual first.
const SIDES: [Vec3; 4] = [
    Vec3::new(0.0, 0.7, 1.0),
    Vec3::new(0.0, 1.0, 0.3),
    Vec3::new(0.0, 0.0, 1.0),
    Vec3::new(1.0, 0.7, 1.0),
];
/// A ring seen with at least this ratio of height to width reads as a ring.
const OPEN_ENOUGH: f32 = 0.4;
/// Emitters are tried out on the CPU with about this many particles, for at most this many ticks.
const TRIAL_PARTICLES: u64 = 2000;
const TRIAL_TICKS: u64 = 20 * TICKS_PER_SECOND as u64;

/// The first side from which no halo is nearly edge on, or else the best.
pub fn open_side(plan: &Plan) -> Vec3 {
    if halos(plan).next().is_none() {
        let planar = plan.emitter_plans().all(|own| own.emitter.planar);
        return if planar { Vec3::Z } else { Vec3::new(0.0, 0.25, 1.0) };
    }
    let openness = |side: Vec3| {
        let axes = halos(plan).map(|halo| halo.knobs.placing.rotation * Vec3::Y);
        axes.map(|axis| axis.dot(side.normalize()).abs()).fold(OPEN_ENOUGH, f32::min)
    };
    SIDES
        .into_iter()
        .fold(SIDES[0], |best, side| if openness(side) > openness(best) { side } else { best })
}

/// Points around every layer.
pub fn outline(plan: &Plan) -> Result<Vec<Vec3>, EffectError> {
    let corners = emitter_bounds(plan)?.into_iter().flat_map(Bounds::corners);
    Ok(halos(plan).flat_map(rims).chain(corners).collect())
}

fn halos(plan: &Plan) -> impl Iterator<Item = &HaloPlan> {
    plan.layers
        .iter()
        .filter_map(|layer| if let LayerPlan::Halo(halo) = layer { Some(halo) } else { None })
}

/// Points on a halo's top and bottom rims.
fn rims(halo: &HaloPlan) -> impl Iterator<Item = Vec3> {
    let size = halo.knobs.max_size as f32 * halo.curves.size.end;
    let extent = halo.knobs.extent()
        + if halo.variant.size_unit == SizeUnit::World { size / 2.0 } else { 0.0 };
    (0..64).map(move |index| {
        let round = Vec2::from_angle((index / 2) as f32 / 32.0 * TAU);
        let side = if index % 2 == 0 { 1.0 } else { -1.0 };
        halo.knobs.placing.transform().transform_point3(Vec3::new(round.x, side, round.y) * extent)
    })
}

/// Where a thinned copy's particles go. A user's motion is left out, as it may have no twin.
fn emitter_bounds(plan: &Plan) -> Result<Option<Bounds>, EffectError> {
    let mut trial = plan.effect.clone();
    trial.layers.retain(|layer| layer.emitter().is_some());
    if trial.layers.is_empty() {
        return Ok(None);
    }
    let thinning = (TRIAL_PARTICLES as f32 / trial.particles().max(1) as f32).min(1.0);
    for emitter in trial.emitters_mut() {
        let thinned = |count: u32| count.min(20).max((count as f32 * thinning) as u32);
        let counts = emitter
            .bursts
            .iter_mut()
            .map(|burst| &mut burst.count)
            .chain(emitter.from.as_mut().map(|from| &mut from.count));
        counts.for_each(|count| *count = thinned(count.max).into());
        emitter.rate = emitter.rate.max.min(20.0).max(emitter.rate.max * thinning).into();
        emitter.capacity =
            Some(emitter.capacity.unwrap_or(u32::MAX).min(4 * TRIAL_PARTICLES as u32));
        (emitter.motion, emitter.delay, emitter.prewarm) = (None, 0.0, 0.0);
    }
    let mut reference = Reference::new(&trial, Spawn::default())?;
    let mut points = Vec::new();
    for _ in 0..(2 * plan.horizon).min(TRIAL_TICKS) / 6 + 1 {
        reference.advance(Time::from_ticks(6));
        for particle in reference.particles() {
            let in_world = trial.layers[particle.layer].look.size_unit == SizeUnit::World;
            let reach = if in_world { particle.size / 2.0 } else { 0.0 };
            points.extend([particle.position - reach, particle.position + reach]);
        }
    }
    let roots =
        trial.layers.iter().filter(|layer| layer.emitter().is_some_and(|own| own.from.is_none()));
    let origins = roots.map(|layer| Bounds { min: layer.position, max: layer.position });
    Ok(origins.chain(without_strays(points)).reduce(Bounds::union))
}

/// Bounds that leave out the few points which lie far from the rest, as those that fall for ever do.
fn without_strays(mut points: Vec<Vec3>) -> Option<Bounds> {
    let last = points.len().checked_sub(1)?;
    let [least, low, high, most] = [0, last / 5, last - last / 5, last].map(|rank| {
        Vec3::from([0, 1, 2].map(|axis| {
            points.select_nth_unstable_by(rank, |a, b| a[axis].total_cmp(&b[axis])).1[axis]
        }))
    });
    let room = 1.5 * (high - low).max_element();
    Some(Bounds { min: least.max(low - room), max: most.min(high + room) })
}
