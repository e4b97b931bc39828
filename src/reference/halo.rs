//! The twin of `sim/halo.wgsl`.

use glam::{UVec2, Vec3, Vec4Swizzles};

use super::{
    random::{normal_from, peaked_from, random, uniform_from},
    track::appearance,
    turn::{RADIANS_PER_UNIT, half_turns, turn_direction, turn_fraction},
};
use crate::{
    effect::Distribution,
    plan::{Curves, HaloBlock, RawParticle},
};

const ORBIT: u32 = 0;
const BODY: u32 = 1;
const FASTEST: f32 = 2_147_483_520.0;
const WANDER_FREE: f32 = 0.7;
const WANDER_LIMIT: f32 = 0.9;

struct Orbit {
    birth_angle: u32,
    birth_radius: f32,
    birth_phase: u32,
    birth_wander: f32,
    speed: f32,
}

fn across(distribution: Distribution, bits: UVec2) -> f32 {
    match distribution {
        Distribution::Peaked => peaked_from(bits),
        Distribution::Normal => normal_from(bits.x),
        Distribution::Uniform => uniform_from(bits.x),
    }
}

fn orbit_of(halo: &HaloBlock, distribution: Distribution, id: u32) -> Orbit {
    let bits = random(halo.stream, id, ORBIT);
    let birth_phase = (bits.z >> 16).wrapping_mul(halo.clock_spread);
    Orbit {
        birth_angle: bits.w,
        birth_radius: halo.min_radius + halo.width * across(distribution, bits.xy()),
        birth_phase,
        birth_wander: wander(halo, birth_phase),
        speed: (id % halo.tiers + 1) as f32 * halo.speed,
    }
}

fn wander(halo: &HaloBlock, phase: u32) -> f32 {
    let s = half_turns(phase.wrapping_add(halo.wander_step >> 1).wrapping_add(1 << 31));
    halo.wander_amplitude * s * (1.0 - s.abs())
}

fn excursion(halo: &HaloBlock, orbit: &Orbit, elapsed: u32) -> f32 {
    let wanted = wander(halo, orbit.birth_phase.wrapping_add(elapsed)) - orbit.birth_wander;
    let room = (WANDER_LIMIT - WANDER_FREE) * orbit.birth_radius;
    let free = wanted.abs().min(WANDER_FREE * orbit.birth_radius);
    let excess = wanted.abs() - free;
    (free + room * excess / (room + excess)).copysign(wanted)
}

fn angle_step(orbit: &Orbit, radius: f32) -> f32 {
    (orbit.speed / radius).clamp(-FASTEST, FASTEST)
}

pub fn advance(halo: &HaloBlock, distribution: Distribution, state: &mut u32, id: u32) {
    let orbit = orbit_of(halo, distribution, id);
    let mut turned = if id < halo.born { *state } else { 0 };
    for tick in 0..halo.ticks {
        let elapsed = halo.wander_phase.wrapping_add(tick.wrapping_mul(halo.wander_step));
        let radius = orbit.birth_radius + excursion(halo, &orbit, elapsed);
        turned = turned.wrapping_add_signed(angle_step(&orbit, radius) as i32);
    }
    *state = turned;
}

fn fade(halo: &HaloBlock, id: u32) -> f32 {
    let past = id.wrapping_sub(halo.fade_from) as i32 as f32;
    ((halo.fade_length - past) * halo.fade_rate).clamp(0.0, 1.0)
}

pub fn particle(
    halo: &HaloBlock,
    distribution: Distribution,
    track: &Curves,
    state: u32,
    id: u32,
) -> RawParticle {
    let orbit = orbit_of(halo, distribution, id);
    let body = random(halo.stream, id, BODY);
    let moved = excursion(halo, &orbit, halo.wander_phase);
    let radius = orbit.birth_radius + moved;
    let step = angle_step(&orbit, radius);
    let angle =
        orbit.birth_angle.wrapping_add(state).wrapping_add_signed((step * halo.ahead) as i32);

    let direction = turn_direction(angle);
    let outward = Vec3::new(direction.x, 0.0, -direction.y);
    let onward = Vec3::new(-direction.y, 0.0, -direction.x);
    let height = halo.thickness * (across(distribution, body.xy()) - 0.5);
    let drift = excursion(halo, &orbit, halo.wander_phase.wrapping_add(halo.wander_step)) - moved;
    let look = appearance(track, turn_fraction(angle.wrapping_sub(halo.gradient_phase)));
    let clock =
        turn_fraction(orbit.birth_phase.wrapping_add(halo.wander_phase)) * halo.wander_period;
    RawParticle {
        position: radius * outward + height * Vec3::Y,
        size: (halo.min_size + halo.size_range * uniform_from(body.z)) * look.size,
        velocity: 60.0 * (radius * step * RADIANS_PER_UNIT * onward + drift * outward),
        color: look.color.with_w(look.color.w.min(1.0) * fade(halo, id)),
        polar: Vec3::new(radius, 360.0 * turn_fraction(angle), clock),
        id,
        alive: 1,
        ..RawParticle::default()
    }
}
