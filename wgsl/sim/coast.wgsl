// Exact flight under a steady acceleration and drag.

struct Body {
    position: vec3f,
    velocity: vec3f,
}

// The acceleration is `acceleration - drag * velocity`.
struct Push {
    acceleration: vec3f,
    drag: f32,
}

// What drag leaves of the velocity (x) and the distance (y) that a net acceleration gives in `dt`.
fn gains(drag: f32, dt: f32) -> vec2f {
    // (1 - e^-x) / x and (x - 1 + e^-x) / x^2, which lose their digits for a small x.
    let x = drag * dt;
    let series = 0.5 + x * (-1.0 / 6.0 + x * (1.0 / 24.0 + x * (-1.0 / 120.0 + x * (1.0 / 720.0 + x * (-1.0 / 5040.0)))));
    let inverse = 1.0 / max(x, 0.25);
    let first = (1.0 - exp(-x)) * inverse;
    return select(vec2f(first, (1.0 - first) * inverse), vec2f(1.0 - x * series, series), x < 0.25) * vec2f(dt, dt * dt);
}

fn coast(body: Body, push: Push, dt: f32) -> Body {
    let gain = gains(push.drag, dt);
    let net = push.acceleration - push.drag * body.velocity;
    return Body(body.position + (body.velocity * dt + net * gain.y), body.velocity + net * gain.x);
}
