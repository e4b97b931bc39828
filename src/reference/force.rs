//! The twin of `sim/force.wgsl`.

use glam::{Vec2, Vec3};

use super::{
    coast::{Body, Push, coast, gains},
    noise::curl_noise,
    track::factor,
    vector::{TINY, flatten, unit_or},
};
use crate::{
    plan::Modulation,
    timeline::{EmitterStep, ForceCode, PlacedForce},
};

const STIFFEST: f32 = 20.0;

pub fn modulation(tracks: &Modulation, stage: Vec2) -> f32 {
    factor(tracks.over_life.as_deref(), stage.x) * factor(tracks.over_speed.as_deref(), stage.y)
}

fn pull(force: &PlacedForce, place: Vec3, velocity: Vec3) -> Vec3 {
    let swirls = force.kind == ForceCode::Vortex;
    let toward = flatten(force.position - place, if swirls { force.vector } else { Vec3::ZERO });
    let distance = toward.length();
    let inward = toward / distance.max(TINY);
    let reach = distance.max(force.inner_radius).powf(-force.falloff)
        * (4.0 - 4.0 * distance / force.outer_radius).clamp(0.0, 1.0);
    let softened = reach * (distance / force.inner_radius).min(1.0);
    if swirls {
        softened * (force.strength * inward.cross(force.vector) + force.extra * inward)
    } else if force.extra > 0.0 {
        let most = force.strength * reach;
        let stiffness = (most / force.inner_radius).sqrt().min(STIFFEST);
        let spring =
            stiffness * (stiffness * (distance - force.extra) - 2.0 * velocity.dot(inward));
        spring.max(-most).min(most) * inward
    } else {
        force.strength * softened * inward
    }
}

fn stir_up(force: &PlacedForce, place: Vec3, flat: Vec3) -> Vec3 {
    let octaves = (0..force.vector.z as u32).map(|octave| {
        let scale = (1 << octave) as f32;
        curl_noise(
            (place - force.position) / force.inner_radius * scale,
            force.vector.truncate(),
            flat,
            octave,
        ) / scale
    });
    force.strength * octaves.sum::<Vec3>()
}

pub fn add_forces(step: &EmitterStep, body: Body, mut push: Push, stage: Vec2, dt: f32) -> Push {
    let place = body.position + body.velocity * (0.5 * dt);
    for force in &step.forces {
        let share = modulation(&force.tracks, stage);
        let strength = share * force.strength;
        push.acceleration += match force.kind {
            ForceCode::Wind => {
                push.drag += strength;
                strength * force.vector
            }
            ForceCode::Forward => {
                unit_or(body.velocity, Vec3::ZERO)
                    * strength.max(-body.velocity.length() / dt.max(TINY))
            }
            ForceCode::Attractor | ForceCode::Vortex => share * pull(force, place, body.velocity),
            ForceCode::Turbulence => share * stir_up(force, place, step.flat),
        };
    }
    push
}

pub fn within_speed(velocity: Vec3, limit: f32) -> Vec3 {
    if velocity.length() > limit {
        velocity * (limit / velocity.length().max(TINY))
    } else {
        velocity
    }
}

pub fn limit_push(body: Body, push: Push, limit: f32, dt: f32) -> Push {
    let end = coast(body, push, dt).velocity;
    let excess = end - within_speed(end, limit);
    Push { acceleration: push.acceleration - excess / gains(push.drag, dt).x.max(TINY), ..push }
}
