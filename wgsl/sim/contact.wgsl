// A tick's flight among colliders: from contact to contact, each met on the true curve, so that
// none adds energy.

// With more contacts than this in a tick, a particle waits out the rest of it.
const MOST_LEGS: u32 = 8;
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

// When a height of `gap`, with this rate and acceleration, first reaches 0.
fn time_to_touch(gap: f32, rate: f32, acceleration: f32, skin: f32) -> f32 {
    // The time grows as the root of the height, so one that is only rounding must count as none.
    let height = select(0.0, gap, gap > TOUCHING * skin);
    let root = sqrt(max(rate * rate - 2.0 * acceleration * height, 0.0));
    let arc = select(0.0, (rate + root) / max(-acceleration, TINY), (acceleration < 0.0) & (gap > -TOUCHING * skin));
    return select(arc, 2.0 * height / max(root - rate, TINY), rate < 0.0);
}

fn slowed(velocity: vec3f, loss: f32) -> vec3f {
    return velocity * max(1.0 - loss / max(length(velocity), TINY), 0.0);
}

// Lifts it out of what it has slid into, carries it if it is stuck, and looks ahead.
fn settle(step: Step, arrived: Journey, push: Push, ground: Ground, skin: f32, carried: f32, after: f32) -> Journey {
    var journey = arrived;
    // Flat colliders get a second turn after a lift, so that a curved one never wins over a floor.
    var turns = step.colliders.y;
    for (var turn = 0u; turn < turns; turn++) {
        let index = turn % step.colliders.y;
        let collider = collider_at(step, index);
        let body = journey.body;
        let near = probe(step, collider, body.position + collider.velocity * (carried + after), step.radius + skin);
        let relative = body.velocity - collider.velocity;
        let closing = max(-dot(near.normal, relative), 0.0);
        // Anything deeper waits for the next tick, which sweeps its way out.
        let shallow = BURIED * skin + 2.0 * SLIDING_SLACK * length(relative) * TICK;
        let gives_way = (turn != index) & is_curved(collider);
        let follows = any(ground.colliders == vec3u(index)) & is_curved(collider);
        let sunk = near.distance < select(0.0, TOUCHING * skin, follows);
        if journey.status == STUCK {
            if (collider.contact == STICK) & (abs(near.distance) < GRIP) {
                journey.body = Body(arrived.body.position + collider.velocity * carried, collider.velocity);
            }
        } else if sunk & ((near.distance > -shallow) | is_absolute(collider)) & !gives_way {
            let lift = max(-near.distance, 0.0) * near.normal;
            let along = relative + near.normal * closing;
            // Following a curve costs no speed, but the height gained does. That is half of what it
            // closes by in a tick, which has less rounding in it than the lift has.
            let speed = sqrt(max(dot(relative, relative) + min(dot(push.acceleration, near.normal), 0.0) * closing * TICK, 0.0));
            let velocity = select(along, min(speed, 1.1 * length(along)) * unit_or(along, vec3f()), follows);
            journey.body = Body(body.position + lift, collider.velocity + velocity);
            turns = select(turns, 2 * step.colliders.y, near.distance < -TOUCHING * skin);
        } else if (near.distance > -shallow) & (closing * TICK > max(near.distance, 0.0) + TOUCHING * skin) {
            journey.clear = min(journey.clear, max(near.distance, 0.0) / closing);
        }
    }
    return journey;
}

// Nothing stands in the way of putting a particle on the right side of a plane or a container.
fn is_absolute(collider: Collider) -> bool {
    return (collider.kind == PLANE) | (collider.side < 0.0);
}

// Flies for `dt`, which ends `after` seconds before the tick does.
fn travel(step: Step, start: Body, status: u32, push: Push, dt: f32, after: f32) -> Journey {
    let skin = skin_at(start.position);
    var journey: Journey;
    journey.body = Body(start.position, select(start.velocity, vec3f(), status == STUCK));
    journey.status = status;
    journey.clear = TICK;
    var ground = no_ground();
    var ignored = vec2u(NO_COLLIDER);
    var lift = vec3f();
    var leg_push = push;
    var left = dt;
    for (var leg = 0u; (leg < MOST_LEGS) & (left > 0.0) & (journey.status == FLYING); leg++) {
        let body = journey.body;
        let end = coast(body, leg_push, left);
        // The way out of a solid is a leg that takes no time, so that it crosses no other.
        let lifting = any(lift != vec3f());
        let goal = select(end.position, body.position + lift, lifting);
        let times = after + vec2f(left, select(0.0, left, lifting));
        let hit = first_hit(step, body.position, goal, times, skin, Leeway(ground.colliders, ignored, lifting));
        if lifting {
            journey.body.position = select(body.position, goal, hit.share == MISS);
            ignored = select(ignored, vec2u(ignored.y, NO_COLLIDER), hit.share == MISS);
            lift = vec3f();
            continue;
        } else if hit.share == MISS {
            journey.body = end;
            break;
        }
        let collider = collider_at(step, hit.collider);
        let normal = hit.normal;
        if hit.buried & (collider.contact == BOUNCE) & !is_absolute(collider) {
            lift = -hit.gap * normal;
            ignored = vec2u(hit.collider, ignored.x);
            continue;
        }
        let net = leg_push.acceleration - leg_push.drag * body.velocity;
        let time = min(time_to_touch(hit.gap, dot(normal, body.velocity - collider.velocity), dot(normal, net), skin), left);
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
            ground = stand_on(ground, hit.collider, normal, collider.friction, velocity, length(load) * TICK);
            let sliding = slide(Slide(velocity, load), ground, left);
            velocity = sliding.velocity;
            leg_push.acceleration = sliding.acceleration + push.drag * collider.velocity;
        } else {
            leg_push = push;
            ground = no_ground();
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
        journey = settle(step, journey, push, ground, skin, carried, after);
    }
    return journey;
}
