//! The twin of `sim/event.wgsl`.

use glam::{Vec2, Vec3};

use super::{
    coast::Body,
    contact::Journey,
    emitter::{BROOD, Traits, UNIT_SECONDS, dress, stage_of},
    mote::{Mote, Status},
    random::{random, whole_below},
};
use crate::{effect::Trigger, plan::Features, timeline::EmitterTimeline};

#[derive(Clone, Copy, Debug, Default)]
pub struct Event {
    pub position: Vec3,
    pub age: f32,
    pub stride: Vec3,
    pub spacing: f32,
    pub velocity: Vec3,
    pub births: u32,
    pub axis: Vec3,
    pub each: u32,
    pub color: Vec3,
}

pub struct Trace {
    pub start: Body,
    pub journey: Journey,
    pub born: bool,
    pub ages: Vec2,
    pub before_end: Vec2,
    pub travelled: Vec2,
}

fn events_of(trigger: Trigger, density: f32, trace: &Trace) -> Event {
    let journey = &trace.journey;
    let at = |births, Body { position, velocity }, age| Event {
        births,
        position,
        velocity,
        axis: velocity,
        age,
        ..Event::default()
    };
    match trigger {
        Trigger::Birth => at(trace.born.into(), trace.start, trace.before_end.x),
        Trigger::Death => Event {
            axis: if journey.strikes > 0 { journey.normal } else { journey.body.velocity },
            ..at((journey.status == Status::Ended).into(), journey.body, trace.before_end.y)
        },
        Trigger::Collision => {
            let (first, last, gaps) =
                (journey.first, journey.last, (journey.strikes as f32 - 1.0).max(1.0));
            Event {
                stride: (last.position - first.position) / gaps,
                spacing: (first.before_end - last.before_end) / UNIT_SECONDS / gaps,
                axis: journey.normal,
                ..at(
                    journey.strikes,
                    Body { position: first.position, velocity: journey.rebound },
                    first.before_end / UNIT_SECONDS,
                )
            }
        }
        Trigger::Rate(_) | Trigger::Distance(_) => {
            let marks =
                if matches!(trigger, Trigger::Rate(_)) { trace.ages } else { trace.travelled }
                    * density;
            let each = 1.0 / (marks.y - marks.x).max(1e-6);
            let first = ((marks.x.floor() + 1.0 - marks.x) * each).min(1.0);
            let (path, duration) = (
                journey.body.position - trace.start.position,
                trace.before_end.x - trace.before_end.y,
            );
            let body = Body { position: trace.start.position + path * first, ..journey.body };
            Event {
                stride: path * each,
                spacing: duration * each,
                ..at(
                    (marks.y.floor() - marks.x.floor()) as u32,
                    body,
                    trace.before_end.x - duration * first,
                )
            }
        }
    }
}

/// Adds to a list of events for each sub-emitter.
pub fn announce(
    timeline: &EmitterTimeline,
    mote: &Mote,
    traits: &Traits,
    trace: &Trace,
    broods: &mut [Vec<Event>],
) {
    let (plan, step) = (&timeline.plan, &timeline.step);
    for (((_, from), brood), child) in plan.children.iter().zip(broods).zip(0..) {
        let mut event = events_of(from.on, step.density(from.on), trace);
        if event.births > 0 {
            let bits = random(step.source.stream, mote.id, BROOD + child).x;
            event.each = from.count.min + whole_below(from.count.max - from.count.min + 1, bits);
            event.births = event.births.wrapping_mul(event.each);
            let stage = stage_of(
                &step.source,
                traits,
                trace.ages.x + trace.before_end.x - event.age,
                event.velocity,
            );
            let over_speed =
                plan.features.contains(Features::SPEED_LOOK).then_some(&*plan.speed_curves);
            event.color = dress(&step.curves, over_speed, mote, traits, stage).color.truncate();
            brood.push(event);
        }
    }
}
