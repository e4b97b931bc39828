//! The twin of `sim/fly.wgsl`.

use glam::{Vec2, Vec3, Vec4};

use super::{
    EmitterState,
    coast::{Body, Push, coast},
    contact::{Journey, travel},
    emitter::{CUSTOM, TICK, TICK_UNITS, Traits, UNIT_SECONDS, age_of, stage_of, traits_of},
    event::{Event, Trace, announce},
    force::{add_forces, limit_push, modulation, within_speed},
    mote::{Mote, Status},
    random::{random, uniform_from},
    sweep::skin_at,
    threads::share_out,
    turn::phase_of,
    vector::flatten,
};
use crate::{
    effect::Moving,
    plan::Features,
    timeline::{EmitterTimeline, FAR},
};

/// A flight costs about this many of a halo's particle ticks.
const COST: u64 = 8;

fn steer(
    timeline: &EmitterTimeline,
    mote: &Mote,
    traits: &Traits,
    age: f32,
    stage: Vec2,
    dt: f32,
) -> (Body, Push) {
    let (step, source, plan) = (&timeline.step, &timeline.step.source, &timeline.plan);
    let (mut position, mut velocity, mut acceleration) = (mote.position, mote.velocity, Vec3::ZERO);
    if let Some(motion) = &plan.emitter.motion
        && let Some(twin) = &motion.twin
        && dt > 0.0
        && mote.status == Status::Flying
    {
        let random =
            Vec4::from(random(source.stream, mote.id, CUSTOM).to_array().map(uniform_from));
        let (id, life, time) = (mote.id, age / traits.lifetime as f32, step.time);
        let moving = Moving {
            position,
            velocity,
            acceleration,
            random,
            id,
            age: age * UNIT_SECONDS,
            life,
            dt,
            time,
        };
        Moving { position, velocity, acceleration, .. } = twin.0(moving, &motion.parameters);
    }
    let body =
        Body { position, velocity: within_speed(flatten(velocity, step.flat), step.max_speed) };
    let drag = source.drag * modulation(&plan.drag, stage).max(0.0);
    let mut push = add_forces(
        step,
        body,
        Push { acceleration: source.gravity + acceleration, drag },
        stage,
        dt,
    );
    push.acceleration = flatten(push.acceleration, step.flat);
    (body, limit_push(body, push, step.max_speed, dt))
}

fn advance(
    timeline: &EmitterTimeline,
    mote: &mut Mote,
    traits: &Traits,
    nudge: Vec3,
    broods: &mut [Vec<Event>],
) {
    let (step, source) = (&timeline.step, &timeline.step.source);
    let has = |feature| timeline.plan.features.contains(feature);
    let age = age_of(source, mote);
    let begin = age.saturating_sub(step.length);
    let end = age.min(traits.lifetime).max(begin);
    let (dt, after) = ((end - begin) as f32 * UNIT_SECONDS, (age - end) as f32);
    let stage = || stage_of(source, traits, 0.5 * (begin + end) as f32, mote.velocity);

    let (start, push) = match has(Features::STEERED) {
        true => steer(timeline, mote, traits, begin as f32, stage(), dt),
        false => (
            Body { position: mote.position, velocity: mote.velocity },
            Push { acceleration: source.gravity, drag: source.drag },
        ),
    };
    let mut journey = match has(Features::COLLIDES) {
        true => travel(
            step,
            start,
            mote.status,
            push,
            dt,
            after * UNIT_SECONDS,
            skin_at(start.position) * (1.0 + 0.05 * nudge.element_sum()),
        ),
        false => {
            Journey { body: coast(start, push, dt), status: mote.status, ..Journey::default() }
        }
    };
    if has(Features::STEERED)
        && !(journey.body.position.abs() + journey.body.velocity.abs())
            .cmplt(Vec3::splat(FAR))
            .all()
    {
        mote.status = Status::Free;
        return;
    }
    let cut_short =
        if journey.status == Status::Ended { journey.unflown / UNIT_SECONDS } else { 0.0 };
    if age >= traits.lifetime && step.length > 0 {
        journey.status = Status::Ended;
    }

    let travelled = mote.travelled;
    if has(Features::METERED) {
        mote.spin = if journey.status == Status::Stuck {
            0.0
        } else {
            traits.spin * modulation(&timeline.plan.spin, stage())
        };
        mote.turned = mote.turned.wrapping_add(phase_of(mote.spin * dt));
        mote.travelled += start.position.distance(journey.body.position);
    }
    (mote.previous, mote.position, mote.velocity) =
        (start.position, journey.body.position, journey.body.velocity);
    mote.status = journey.status;
    mote.until = if journey.status == Status::Ended {
        1.0 - (after + cut_short) / 256.0
    } else {
        1.0 + journey.clear / TICK
    };
    if has(Features::PARENT) && step.length > 0 {
        let trace = Trace {
            start,
            journey,
            born: age < TICK_UNITS,
            ages: Vec2::new(begin as f32, end as f32 - cut_short),
            before_end: Vec2::new((age - begin) as f32, after + cut_short),
            travelled: Vec2::new(travelled, mote.travelled),
        };
        announce(timeline, mote, traits, &trace, broods);
    }
}

/// Several times what rounding can do to a vector in a tick.
fn rounding_of(vector: Vec3) -> f32 {
    1e-5 + 1e-6 * vector.abs().max_element()
}

/// Returns the events for each sub-emitter.
pub fn fly(timeline: &EmitterTimeline, state: &mut EmitterState) -> Vec<Vec<Event>> {
    let (step, nudge, cost) = (&timeline.step, state.nudge, state.motes.len() as u64 * COST);
    let shares = share_out(&mut state.motes, cost, |_, motes| {
        let (mut broods, mut staying) = (vec![Vec::new(); timeline.plan.children.len()], 0);
        for mote in motes {
            if !mote.is_live() {
                mote.status = Status::Free;
                continue;
            }
            if nudge != Vec3::ZERO {
                mote.position += nudge * rounding_of(mote.position);
                mote.velocity += nudge * rounding_of(mote.velocity);
                mote.travelled *= 1.0 + nudge.element_sum() * 1e-6;
            }
            let traits = traits_of(&step.source, mote.id);
            advance(timeline, mote, &traits, nudge, &mut broods);
            mote.position += step.shift;
            mote.previous += step.shift;
            staying += u32::from(
                mote.is_live() && age_of(&step.source, mote) + TICK_UNITS < traits.lifetime,
            );
        }
        (broods, staying)
    });
    state.staying = shares.iter().map(|(_, staying)| staying).sum();
    let brood =
        |child: usize| shares.iter().flat_map(|(broods, _)| &broods[child]).copied().collect();
    (0..timeline.plan.children.len()).map(brood).collect()
}
