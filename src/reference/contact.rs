//! The twin of `sim/contact.wgsl`.

use glam::{Vec2, Vec3};

use super::{
    coast::{Body, Push, coast},
    collider::probe,
    emitter::TICK,
    ground::{Ground, Slide, slide, stand_on},
    mote::Status,
    sweep::{BURIED, Leeway, SLIDING_SLACK, TOUCHING, first_hit, is_curved},
    vector::{TINY, unit_or},
};
use crate::{
    effect::{Contact, Keep},
    plan::SolidKind,
    timeline::{EmitterStep, PlacedCollider},
};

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

fn time_to_touch(gap: f32, rate: f32, acceleration: f32, skin: f32) -> f32 {
    let height = if gap > TOUCHING * skin { gap } else { 0.0 };
    let root = (rate * rate - 2.0 * acceleration * height).max(0.0).sqrt();
    if rate < 0.0 {
        2.0 * height / (root - rate).max(TINY)
    } else if acceleration < 0.0 && gap > -TOUCHING * skin {
        (rate + root) / (-acceleration).max(TINY)
    } else {
        0.0
    }
}

fn slowed(velocity: Vec3, loss: f32) -> Vec3 {
    velocity * (1.0 - loss / velocity.length().max(TINY)).max(0.0)
}

fn settle(
    step: &EmitterStep,
    arrived: Journey,
    push: Push,
    ground: Ground,
    skin: f32,
    carried: f32,
    after: f32,
) -> Journey {
    let (mut journey, mut lifted) = (arrived, false);
    let turns = [false, true]
        .into_iter()
        .flat_map(|second| step.colliders.iter().enumerate().map(move |each| (second, each)));
    for (second, (index, collider)) in turns {
        if second && !lifted {
            break;
        }
        let body = journey.body;
        let near = probe(
            step,
            collider,
            body.position + collider.velocity * (carried + after),
            step.radius + skin,
        );
        let relative = body.velocity - collider.velocity;
        let closing = (-near.normal.dot(relative)).max(0.0);
        let shallow =
            near.distance > -(BURIED * skin + 2.0 * SLIDING_SLACK * relative.length() * TICK);
        let follows = ground.colliders.contains(&Some(index)) && is_curved(collider);
        let sunk = near.distance < if follows { TOUCHING * skin } else { 0.0 };
        if journey.status == Status::Stuck {
            if collider.plan.contact == Contact::Stick && near.distance.abs() < GRIP {
                journey.body = Body {
                    position: arrived.body.position + collider.velocity * carried,
                    velocity: collider.velocity,
                };
            }
        } else if sunk && (shallow || is_absolute(collider)) && !(second && is_curved(collider)) {
            let lift = (-near.distance).max(0.0) * near.normal;
            let mut along = relative + near.normal * closing;
            if follows {
                let speed = (relative.length_squared()
                    + push.acceleration.dot(near.normal).min(0.0) * closing * TICK)
                    .max(0.0)
                    .sqrt();
                along = speed.min(1.1 * along.length()) * unit_or(along, Vec3::ZERO);
            }
            journey.body =
                Body { position: body.position + lift, velocity: collider.velocity + along };
            lifted |= near.distance < -TOUCHING * skin;
        } else if shallow && closing * TICK > near.distance.max(0.0) + TOUCHING * skin {
            journey.clear = journey.clear.min(near.distance.max(0.0) / closing);
        }
    }
    journey
}

fn is_absolute(collider: &PlacedCollider) -> bool {
    collider.plan.kind == SolidKind::Plane || collider.plan.keep == Keep::In
}

/// `skin` is the one at the start, which a comparison may have nudged.
pub fn travel(
    step: &EmitterStep,
    start: Body,
    status: Status,
    push: Push,
    dt: f32,
    after: f32,
    skin: f32,
) -> Journey {
    let velocity = if status == Status::Stuck { Vec3::ZERO } else { start.velocity };
    let mut journey =
        Journey { body: Body { velocity, ..start }, status, clear: TICK, ..Journey::default() };
    let (mut ground, mut ignored, mut lift) = (Ground::default(), [None; 2], None);
    let (mut leg_push, mut left) = (push, dt);
    for _ in 0..MOST_LEGS {
        if left <= 0.0 || journey.status != Status::Flying {
            break;
        }
        let (body, leeway) =
            (journey.body, Leeway { grounds: ground.colliders, ignored, lifting: lift.is_some() });
        if let Some(goal) = lift.take() {
            if first_hit(step, body.position, goal, Vec2::splat(left + after), skin, &leeway)
                .is_none()
            {
                (journey.body.position, ignored) = (goal, [ignored[1], None]);
            }
            continue;
        }
        let end = coast(body, leg_push, left);
        let Some(hit) = first_hit(
            step,
            body.position,
            end.position,
            Vec2::new(left + after, after),
            skin,
            &leeway,
        ) else {
            journey.body = end;
            break;
        };
        let (collider, normal) = (&step.colliders[hit.collider], hit.normal);
        if hit.buried
            && matches!(collider.plan.contact, Contact::Bounce { .. })
            && !is_absolute(collider)
        {
            (lift, ignored) =
                (Some(body.position - hit.gap * normal), [Some(hit.collider), ignored[0]]);
            continue;
        }
        let net = leg_push.acceleration - leg_push.drag * body.velocity;
        let time = time_to_touch(
            hit.gap,
            normal.dot(body.velocity - collider.velocity),
            normal.dot(net),
            skin,
        )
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
                ground = stand_on(
                    ground,
                    hit.collider,
                    normal,
                    friction,
                    velocity,
                    load.length() * TICK,
                );
                let sliding = slide(Slide { velocity, acceleration: load }, ground, left);
                velocity = sliding.velocity;
                leg_push.acceleration = sliding.acceleration + push.drag * collider.velocity;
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
        settle(step, journey, push, ground, skin, carried, after)
    }
}
