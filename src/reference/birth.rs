//! The twin of `sim/birth.wgsl`.

use glam::{Affine3A, UVec4, Vec3, Vec4Swizzles};

use super::{
    EmitterState,
    area::{Area, Place, in_cone, place_in},
    emitter::{LAUNCH, PLACE, TICK, UNIT_SECONDS},
    event::Event,
    mote::{Mote, Status},
    random::{random, uniform_from},
    vector::{flatten, turn_to, unit_or},
};
use crate::{
    effect::{Direction, Emitter, Fill, Velocity},
    timeline::{EmitterStep, EmitterTimeline},
};

const FINE_BITS: u32 = 22;
/// In age units: a few times the rounding of an event's time.
const AGE_NUDGE: f32 = 0.02;

#[derive(Default)]
struct Cradle {
    age: u32,
    remainder: f32,
    position: Vec3,
    velocity: Vec3,
    axis: Vec3,
    tint: Vec3,
    place: Option<Affine3A>,
}

fn from_volleys(step: &EmitterStep, rank: u32) -> Cradle {
    let volley = step.volleys[step.volleys.partition_point(|volley| volley.first_rank <= rank) - 1];
    let fine = volley.age - (rank - volley.first_rank) * volley.spacing;
    let remainder = (fine % (1 << FINE_BITS)) as f32 / (1 << FINE_BITS) as f32;
    Cradle {
        age: fine >> FINE_BITS,
        remainder,
        tint: Vec3::ONE,
        place: volley.place,
        ..Cradle::default()
    }
}

fn from_events<'a>(
    step: &'a EmitterStep,
    event: &'a Event,
    nudge: f32,
) -> impl Iterator<Item = Cradle> {
    (0..event.births).map(move |within| {
        let ordinal = (within / event.each) as f32;
        let age = (event.age + nudge - ordinal * event.spacing).clamp(0.0, 255.99);
        Cradle {
            age: age as u32,
            remainder: age.fract(),
            position: step.from_parent.transform_point3(event.position + ordinal * event.stride),
            velocity: step.from_parent.transform_vector3(event.velocity),
            axis: step.from_parent.transform_vector3(event.axis),
            tint: event.color,
            place: None,
        }
    })
}

fn launch_velocity(emitter: &Emitter, area: &Area, place: &Place, bits: UVec4) -> Vec3 {
    let shares = Vec3::from(bits.xyz().to_array().map(uniform_from));
    match emitter.velocity {
        Velocity::Vector(range) => range.min + (range.max - range.min) * shares,
        Velocity::Cone { speed, direction, angle } => {
            let axis = match direction {
                Direction::Fixed(axis) => emitter.launch_axis(axis),
                Direction::Normal => place.normal,
            };
            (speed.min + (speed.max - speed.min) * shares.x)
                * turn_to(axis, in_cone(angle / 360.0, area.planar, bits.yz()))
        }
    }
}

fn newborn(timeline: &EmitterTimeline, cradle: Cradle, id: u32) -> Mote {
    let (step, emitter) = (&timeline.step, &timeline.plan.emitter);
    let area = Area {
        plan: &timeline.plan.area,
        shell: emitter.fill == Fill::Shell,
        planar: step.flat != Vec3::ZERO,
    };
    let place = place_in(&area, random(step.source.stream, id, PLACE));
    let own = launch_velocity(emitter, &area, &place, random(step.source.stream, id, LAUNCH));
    let [start, end] = step.birthplaces;
    let (position, own, carried) = if let Some(from) = &emitter.from {
        let axis = match from.align {
            true => unit_or(end.matrix3.transpose() * flatten(cradle.axis, step.flat), Vec3::Y),
            false => Vec3::Y,
        };
        let position = cradle.position + end.transform_point3(turn_to(axis, place.position));
        (position, end.transform_vector3(turn_to(axis, own)), cradle.velocity)
    } else {
        let before_end = (cradle.age as f32 + cradle.remainder) / 256.0;
        let change = Affine3A {
            matrix3: end.matrix3 - start.matrix3,
            translation: end.translation - start.translation,
        };
        let frame = cradle.place.unwrap_or(Affine3A {
            matrix3: end.matrix3 - change.matrix3 * before_end,
            translation: end.translation - change.translation * before_end,
        });
        (
            frame.transform_point3(place.position),
            frame.transform_vector3(own),
            change.transform_point3(place.position) / TICK,
        )
    };
    let velocity = flatten(own + emitter.inherit_velocity * carried, step.flat);
    Mote {
        position: position + velocity * (cradle.remainder * UNIT_SECONDS),
        id,
        velocity,
        status: Status::Flying,
        birth: step.source.now.wrapping_sub(cradle.age),
        tint: if emitter.from.as_ref().is_some_and(|from| from.inherit_color) {
            cradle.tint
        } else {
            Vec3::ONE
        },
        ..Mote::default()
    }
}

pub fn birth(timeline: &EmitterTimeline, state: &mut EmitterState, first_id: u32, births: u32) {
    let (step, motes) = (&timeline.step, &mut state.motes);
    let nudge = AGE_NUDGE * state.nudge.element_sum();
    let scheduled = (0..step.offered).map(|rank| from_volleys(step, rank));
    let cradles =
        scheduled.chain(state.events.iter().flat_map(|event| from_events(step, event, nudge)));
    let mut slot = 0;
    for (cradle, rank) in cradles.zip(0..births) {
        let mote = newborn(timeline, cradle, first_id.wrapping_add(rank));
        slot += motes[slot..].iter().take_while(|mote| mote.is_live()).count();
        match motes.get_mut(slot) {
            Some(free) => *free = mote,
            None => motes.push(mote),
        }
    }
}
