// A tick's flight among colliders: from contact to contact, each met on the true curve, so that
// none adds energy.

// With more contacts than this in a tick, a particle waits out the rest of it.
const MOST_LEGS: u32 = 8;
const NO_GROUND: u32 = 0xffffffff;
// A stuck particle follows a moving collider that is this near.
const GRIP: f32 = 0.01;

struct Strike {
    position: vec3f,
    // Seconds to the end of the tick.
    before_end: f32,
}

struct Journey {
    body: Body,
    status: u32,
    // Seconds that it did not fly, having stuck or died.
    unflown: f32,
    // Seconds of the next tick for which it cannot reach a collider.
    clear: f32,
    strikes: u32,
    first: Strike,
    last: Strike,
    // At the first strike, and just after it.
    normal: vec3f,
    rebound: vec3f,
}

// What it slides on: up to two colliders, the later first, and that one's normal.
struct Ground {
    colliders: vec2u,
    normal: vec3f,
}

// When a height of `gap`, with this rate and acceleration, first reaches 0.
fn time_to_touch(gap: f32, rate: f32, acceleration: f32) -> f32 {
    let height = max(gap, 0.0);
    let root = sqrt(max(rate * rate - 2.0 * acceleration * height, 0.0));
    let arc = select(0.0, (rate + root) / max(-acceleration, TINY), (acceleration < 0.0) & (gap > -1e-4));
    return select(arc, 2.0 * height / max(root - rate, TINY), rate < 0.0);
}

fn slowed(velocity: vec3f, loss: f32) -> vec3f {
    return velocity * max(1.0 - loss / max(length(velocity), TINY), 0.0);
}

// The velocity and acceleration, relative to the surface, of a particle that slides for `dt`.
struct Slide {
    velocity: vec3f,
    acceleration: vec3f,
}

fn slide(wanted: Slide, normal: vec3f, ground: Ground, friction: f32, dt: f32) -> Slide {
    let press = max(-dot(normal, wanted.acceleration), 0.0);
    var along = Slide(wanted.velocity, wanted.acceleration + normal * press);
    // Pressed into a groove, it can only follow that.
    let edge = cross(normal, ground.normal);
    let wedged = (dot(edge, edge) > 1e-4)
        & (dot(along.acceleration, ground.normal) < 0.0)
        & (dot(along.velocity, ground.normal) < length(wanted.acceleration) * TICK);
    if wedged {
        let line = normalize(edge);
        along = Slide(line * dot(line, along.velocity), line * dot(line, along.acceleration));
    }
    let grip = friction * length(wanted.acceleration - along.acceleration);
    let drift = along.velocity + along.acceleration * dt;
    let held = length(drift) < grip * dt;
    let rubbed = along.acceleration - unit_or(drift, vec3f()) * grip;
    return Slide(select(along.velocity, vec3f(), held), select(rubbed, vec3f(), held));
}

// Lifts it out of what it has sunk into, carries it if it is stuck, and looks ahead.
fn settle(step: Step, arrived: Journey, push: Push, ground: Ground, carried: f32, after: f32) -> Journey {
    var journey = arrived;
    let radius = step.radius + skin_at(arrived.body.position);
    for (var index = 0u; index < step.colliders.y; index++) {
        let collider = collider_at(step, index);
        let body = journey.body;
        let near = probe(step, collider, body.position + collider.velocity * (carried + after), radius);
        let relative = body.velocity - collider.velocity;
        let closing = max(-dot(near.normal, relative), 0.0);
        if journey.status == STUCK {
            if (collider.contact == STICK) & (abs(near.distance) < GRIP) {
                journey.body = Body(arrived.body.position + collider.velocity * carried, collider.velocity);
            }
        } else if near.distance < 0.0 {
            let lift = -near.distance * near.normal;
            let along = relative + near.normal * closing;
            // Following a curve costs no speed, but the height gained does.
            let speed = sqrt(max(dot(relative, relative) + 2.0 * min(dot(push.acceleration, lift), 0.0), 0.0));
            let sliding = any(ground.colliders == vec2u(index));
            journey.body = Body(body.position + lift, collider.velocity + select(along, speed * unit_or(along, vec3f()), sliding));
        } else if closing * TICK > near.distance + 1e-4 {
            journey.clear = min(journey.clear, near.distance / closing);
        }
    }
    return journey;
}

// Flies for `dt`, which ends `after` seconds before the tick does.
fn travel(step: Step, start: Body, status: u32, push: Push, dt: f32, after: f32) -> Journey {
    let skin = skin_at(start.position);
    var journey: Journey;
    journey.body = Body(start.position, select(start.velocity, vec3f(), status == STUCK));
    journey.status = status;
    journey.clear = TICK;
    var ground: Ground;
    ground.colliders = vec2u(NO_GROUND);
    var leg_push = push;
    var left = dt;
    for (var leg = 0u; (leg < MOST_LEGS) & (left > 0.0) & (journey.status == FLYING); leg++) {
        let body = journey.body;
        let end = coast(body, leg_push, left);
        let hit = first_hit(step, body.position, end.position, vec2f(left + after, after), skin, ground.colliders);
        if hit.share == MISS {
            journey.body = end;
            break;
        }
        let collider = collider_at(step, hit.collider);
        let normal = hit.normal;
        let net = leg_push.acceleration - leg_push.drag * body.velocity;
        let time = min(time_to_touch(hit.gap, dot(normal, body.velocity - collider.velocity), dot(normal, net)), left);
        let touch = coast(body, leg_push, time);
        let position = touch.position - normal * (hit.gap + dot(normal, touch.position - body.position - collider.velocity * time));
        left -= time;

        let relative = touch.velocity - collider.velocity;
        let closing = -dot(normal, relative);
        let load = push.acceleration - push.drag * collider.velocity;
        // What a tick of resting adds, and so what a hop of two ticks takes.
        let settling = max(-dot(normal, load), 0.0) * TICK;
        let gentle = 1.5 * settling + 1e-3 * (1.0 + length(relative));
        let struck = closing > gentle;
        let rebound = select(0.0, closing * collider.bounce, struck & (closing * collider.bounce > settling));
        let stopped = max(closing, 0.0);
        var velocity = slowed(relative + normal * stopped, collider.friction * (stopped + rebound)) + normal * rebound;

        if collider.contact != BOUNCE {
            journey.status = select(ENDED, STUCK, collider.contact == STICK);
            journey.unflown = left;
            velocity = select(velocity, vec3f(), collider.contact == STICK);
        } else if (rebound == 0.0) & (closing > -gentle) {
            let sliding = slide(Slide(velocity, load), normal, ground, collider.friction, left);
            velocity = sliding.velocity;
            leg_push.acceleration = sliding.acceleration + push.drag * collider.velocity;
            ground = Ground(vec2u(hit.collider, ground.colliders.x), normal);
        } else {
            leg_push = push;
            ground = Ground(vec2u(NO_GROUND), 0.0 * normal);
        }
        journey.body = Body(position, collider.velocity + velocity);

        if struck | (collider.contact != BOUNCE) {
            journey.last = Strike(position, left + after);
            if journey.strikes == 0 {
                journey.first = journey.last;
                journey.normal = normal;
                journey.rebound = journey.body.velocity;
            }
            journey.strikes++;
        }
    }
    let carried = select(journey.unflown, dt, status == STUCK);
    if journey.status != ENDED {
        journey = settle(step, journey, push, ground, carried, after);
    }
    return journey;
}
