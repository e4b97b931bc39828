// Forces, as a list of tagged records.

const WIND: u32 = 0;
const FORWARD: u32 = 1;
const ATTRACTOR: u32 = 2;
const VORTEX: u32 = 3;
const TURBULENCE: u32 = 4;

const FORCE_TEXELS: u32 = 4;
// The stiffest spring onto a shell, in radians a second, that a tick can follow.
const STIFFEST: f32 = 20.0;

struct Force {
    position: vec3f,
    strength: f32,
    // The wind's velocity, a vortex's axis, or turbulence's cosine and sine of phase, and octaves.
    vector: vec3f,
    kind: u32,
    // For turbulence, its size.
    inner_radius: f32,
    outer_radius: f32,
    falloff: f32,
    // An attractor's shell, or a vortex's pull.
    extra: f32,
    tracks: vec4u,
}

fn force_at(texel: u32) -> Force {
    let a = floats_at(texel);
    let b = words_at(texel + 1);
    let c = floats_at(texel + 2);
    return Force(a.xyz, a.w, bitcast<vec3f>(b.xyz), b.w, c.x, c.y, c.z, c.w, words_at(texel + 3));
}

fn modulation(tracks: vec4u, stage: vec2f) -> f32 {
    if has(MODULATED) {
        return factor(tracks.xy, stage.x) * factor(tracks.zw, stage.y);
    }
    return 1.0;
}

// An attractor's or a vortex's acceleration.
fn pull(force: Force, place: vec3f, velocity: vec3f) -> vec3f {
    let swirls = force.kind == VORTEX;
    let toward = flatten(force.position - place, select(vec3f(), force.vector, swirls));
    let distance = length(toward);
    let inward = toward / max(distance, TINY);
    let reach = pow(max(distance, force.inner_radius), -force.falloff)
        * saturate(4.0 - 4.0 * distance / force.outer_radius);
    let softened = reach * min(distance / force.inner_radius, 1.0);

    // A critically damped spring, no stronger than the attractor.
    let most = force.strength * reach;
    let stiffness = min(sqrt(max(most, 0.0) / force.inner_radius), STIFFEST);
    let spring = stiffness * (stiffness * (distance - force.extra) - 2.0 * dot(velocity, inward));
    let attraction = select(force.strength * softened, min(max(spring, -most), most), force.extra > 0.0);
    let swirl = softened * (force.strength * cross(inward, force.vector) + force.extra * inward);
    return select(attraction * inward, swirl, swirls);
}

fn stir_up(force: Force, place: vec3f, flat: vec3f) -> vec3f {
    let octaves = select(0u, u32(force.vector.z), force.kind == TURBULENCE);
    var sum = vec3f();
    var scale = 1.0;
    for (var octave = 0u; octave < octaves; octave++) {
        sum += curl_noise((place - force.position) / force.inner_radius * scale, force.vector.xy, flat, octave) / scale;
        scale *= 2.0;
    }
    return force.strength * sum;
}

// Forces are read at the middle of the flight, which keeps an orbit's energy steady.
fn add_forces(step: Step, body: Body, own: Push, stage: vec2f, dt: f32) -> Push {
    let place = body.position + body.velocity * (0.5 * dt);
    var push = own;
    for (var index = 0u; index < step.forces.y; index++) {
        let force = force_at(step.forces.x + index * FORCE_TEXELS);
        let share = modulation(force.tracks, stage);
        let strength = share * force.strength;
        if force.kind == WIND {
            push = Push(push.acceleration + strength * force.vector, push.drag + strength);
        } else if force.kind == FORWARD {
            let to_a_stop = -length(body.velocity) / max(dt, TINY);
            push.acceleration += unit_or(body.velocity, vec3f()) * max(strength, to_a_stop);
        } else if has(PULLED) && force.kind != TURBULENCE {
            push.acceleration += share * pull(force, place, body.velocity);
        } else if has(STIRRED) {
            push.acceleration += share * stir_up(force, place, step.flat);
        }
    }
    return push;
}

fn within_speed(velocity: vec3f, limit: f32) -> vec3f {
    return velocity * min(limit / max(length(velocity), TINY), 1.0);
}

// Weakens the push so that the flight ends within the speed limit.
fn limit_push(body: Body, push: Push, limit: f32, dt: f32) -> Push {
    let end = coast(body, push, dt).velocity;
    let excess = select(vec3f(), end - within_speed(end, limit), length(end) > limit);
    return Push(push.acceleration - excess / max(gains(push.drag, dt).x, TINY), push.drag);
}
