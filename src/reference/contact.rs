//! The twin of `sim/contact.wgsl`.

use glam::{Vec2, Vec3};

use super::{
    coast::{Body, Push, coast},
    collider::probe,
    emitter::TICK,
    mote::Status,
    sweep::{first_hit, skin_at},
    vector::{TINY, unit_or},
};
use crate::{effect::Contact, timeline::EmitterStep};

const MOST_LEGS: u32 = 8;
const GRIP: f32 = 0.01;

#[derive(Clone, Copy, Default)]
pub struct Strike {
    pub position: Vec3,
    pub before_end: f32,
}

#[derive(Clone, Copy, Default)]
pub struct Journey {
    pub body: Body,
    pub status: Status,
    pub unflown: f32,
    pub clear: f32,
    pub strikes: u32,
    pub first: Strike,
    pub last: Strike,
    pub normal: Vec3,
    pub rebound: Vec3,
}

#[derive(Clone, Copy, Default)]
struct Ground {
    colliders: [Option<usize>; 2],
    normal: Vec3,
}

fn time_to_touch(gap: f32, rate: f32, acceleration: f32) -> f32 {
    let height = gap.max(0.0);
    let root = (rate * rate - 2.0 * acceleration * height).max(0.0).sqrt();
    if rate < 0.0 {
        2.0 * height / (root - rate).max(TINY)
    } else if acceleration < 0.0 && gap > -1e-4 {
        (rate + root) / (-acceleration).max(TINY)
    } else {
        0.0
    }
}

fn slowed(velocity: Vec3, loss: f32) -> Vec3 {
    velocity * (1.0 - loss / velocity.length().max(TINY)).max(0.0)
}

/// Takes and returns a velocity and an acceleration.
fn slide(
    (mut velocity, wanted): (Vec3, Vec3),
    normal: Vec3,
    ground: Ground,
    friction: f32,
    dt: f32,
) -> (Vec3, Vec3) {
    let mut acceleration = wanted + normal * (-normal.dot(wanted)).max(0.0);
    let edge = normal.cross(ground.normal);
    if edge.length_squared() > 1e-4
        && acceleration.dot(ground.normal) < 0.0
        && velocity.dot(ground.normal) < wanted.length() * TICK
    {
        let line = edge.normalize();
        (velocity, acceleration) = (line * line.dot(velocity), line * line.dot(acceleration));
    }
    let grip = friction * (wanted - acceleration).length();
    let drift = velocity + acceleration * dt;
    if drift.length() < grip * dt {
        (Vec3::ZERO, Vec3::ZERO)
    } else {
        (velocity, acceleration - unit_or(drift, Vec3::ZERO) * grip)
    }
}

fn settle(
    step: &EmitterStep,
    arrived: Journey,
    push: Push,
    ground: Ground,
    carried: f32,
    after: f32,
) -> Journey {
    let mut journey = arrived;
    let radius = step.radius + skin_at(arrived.body.position);
    for (index, collider) in step.colliders.iter().enumerate() {
        let body = journey.body;
        let near =
            probe(step, collider, body.position + collider.velocity * (carried + after), radius);
        let relative = body.velocity - collider.velocity;
        let closing = (-near.normal.dot(relative)).max(0.0);
        if journey.status == Status::Stuck {
            if collider.plan.contact == Contact::Stick && near.distance.abs() < GRIP {
                journey.body = Body {
                    position: arrived.body.position + collider.velocity * carried,
                    velocity: collider.velocity,
                };
            }
        } else if near.distance < 0.0 {
            let lift = -near.distance * near.normal;
            let mut along = relative + near.normal * closing;
            if ground.colliders.contains(&Some(index)) {
                let speed = (relative.length_squared()
                    + 2.0 * push.acceleration.dot(lift).min(0.0))
                .max(0.0)
                .sqrt();
                along = speed * unit_or(along, Vec3::ZERO);
            }
            journey.body =
                Body { position: body.position + lift, velocity: collider.velocity + along };
        } else if closing * TICK > near.distance + 1e-4 {
            journey.clear = journey.clear.min(near.distance / closing);
        }
    }
    journey
}

pub fn travel(
    step: &EmitterStep,
    start: Body,
    status: Status,
    push: Push,
    dt: f32,
    after: f32,
) -> Journey {
    let skin = skin_at(start.position);
    let velocity = if status == Status::Stuck { Vec3::ZERO } else { start.velocity };
    let mut journey =
        Journey { body: Body { velocity, ..start }, status, clear: TICK, ..Journey::default() };
    let (mut ground, mut leg_push, mut left) = (Ground::default(), push, dt);
    for _ in 0..MOST_LEGS {
        if left <= 0.0 || journey.status != Status::Flying {
            break;
        }
        let body = journey.body;
        let end = coast(body, leg_push, left);
        let times = Vec2::new(left + after, after);
        let Some((index, hit)) =
            first_hit(step, body.position, end.position, times, skin, ground.colliders)
        else {
            journey.body = end;
            break;
        };
        let (collider, normal) = (&step.colliders[index], hit.normal);
        let net = leg_push.acceleration - leg_push.drag * body.velocity;
        let time =
            time_to_touch(hit.gap, normal.dot(body.velocity - collider.velocity), normal.dot(net))
                .min(left);
        let touch = coast(body, leg_push, time);
        let position = touch.position
            - normal
                * (hit.gap + normal.dot(touch.position - body.position - collider.velocity * time));
        left -= time;

        let contact = collider.plan.contact;
        let (bounce, friction) = collider.plan.bounce_and_friction();
        let relative = touch.velocity - collider.velocity;
        let closing = -normal.dot(relative);
        let load = push.acceleration - push.drag * collider.velocity;
        let settling = (-normal.dot(load)).max(0.0) * TICK;
        let gentle = 1.5 * settling + 1e-3 * (1.0 + relative.length());
        let struck = closing > gentle;
        let rebound = if struck && closing * bounce > settling { closing * bounce } else { 0.0 };
        let stopped = closing.max(0.0);
        let mut velocity =
            slowed(relative + normal * stopped, friction * (stopped + rebound)) + normal * rebound;

        match contact {
            Contact::Stick => {
                (journey.status, journey.unflown, velocity) = (Status::Stuck, left, Vec3::ZERO)
            }
            Contact::Die => (journey.status, journey.unflown) = (Status::Ended, left),
            Contact::Bounce { .. } if rebound == 0.0 && closing > -gentle => {
                let acceleration;
                (velocity, acceleration) = slide((velocity, load), normal, ground, friction, left);
                leg_push.acceleration = acceleration + push.drag * collider.velocity;
                ground = Ground { colliders: [Some(index), ground.colliders[0]], normal };
            }
            Contact::Bounce { .. } => (leg_push, ground) = (push, Ground::default()),
        }
        journey.body = Body { position, velocity: collider.velocity + velocity };

        if struck || journey.status != Status::Flying {
            journey.last = Strike { position, before_end: left + after };
            if journey.strikes == 0 {
                (journey.first, journey.normal, journey.rebound) =
                    (journey.last, normal, journey.body.velocity);
            }
            journey.strikes += 1;
        }
    }
    let carried = if status == Status::Stuck { dt } else { journey.unflown };
    if journey.status == Status::Ended {
        journey
    } else {
        settle(step, journey, push, ground, carried, after)
    }
}
