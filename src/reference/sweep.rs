//! The twin of `sim/sweep.wgsl`.

use glam::{Vec2, Vec3};

use super::{collider::probe, vector::TINY};
use crate::{
    effect::Keep,
    plan::SolidKind,
    timeline::{EmitterStep, PlacedCollider},
};

const MOST_STEPS: u32 = 256;
const SLIDING_SLACK: f32 = 0.1;

pub struct Hit {
    share: f32,
    pub normal: Vec3,
    pub gap: f32,
}

pub fn skin_at(position: Vec3) -> f32 {
    2.5e-4 + 5e-7 * position.abs().max_element()
}

fn is_marched(collider: &PlacedCollider) -> bool {
    !matches!(collider.plan.kind, SolidKind::Plane | SolidKind::RoundedBox)
}

fn sweep(
    step: &EmitterStep,
    collider: &PlacedCollider,
    start: Vec3,
    path: Vec3,
    skin: f32,
    slack: f32,
) -> Option<Hit> {
    let plan = &collider.plan;
    let backward = plan.kind == SolidKind::RoundedBox && plan.keep == Keep::In;
    let mut share = f32::from(backward);
    for steps in 0..=MOST_STEPS {
        let near = probe(step, collider, start + path * share, step.radius + skin);
        let distance = near.distance + slack;
        let closing = -near.normal.dot(path);
        let newton = share + distance / closing.max(TINY);
        let buried = share == 0.0 && distance < -2.0 * skin;

        let (found, missed, next) = if backward {
            let missed = steps == 0 && distance >= 0.0;
            (!missed && (distance >= -0.01 * skin || share == 0.0), missed, newton.max(0.0))
        } else if is_marched(collider) {
            let stride = (distance * plan.caution).max(plan.least_step) / path.length().max(TINY);
            (
                buried || closing > 0.0 && distance <= 0.0,
                share >= 1.0,
                (share + stride.max(1.0 / MOST_STEPS as f32)).min(1.0),
            )
        } else {
            let missed = closing <= 0.0 || newton > 1.0;
            (
                buried || !missed && (distance <= 0.01 * skin || plan.kind == SolidKind::Plane),
                missed,
                newton,
            )
        };
        if found {
            return Some(Hit {
                share: newton.clamp(0.0, 1.0),
                normal: near.normal,
                gap: near.distance + closing * share,
            });
        } else if missed {
            break;
        }
        share = next;
    }
    None
}

/// With the index of the collider.
pub fn first_hit(
    step: &EmitterStep,
    start: Vec3,
    end: Vec3,
    times: Vec2,
    skin: f32,
    grounds: [Option<usize>; 2],
) -> Option<(usize, Hit)> {
    let hits = step.colliders.iter().enumerate().filter_map(|(index, collider)| {
        let path = end - start + collider.velocity * (times.y - times.x);
        let curved = is_marched(collider) || collider.plan.rounding > 0.0;
        let slack = 0.5 * skin + if curved { SLIDING_SLACK * path.length() } else { 0.0 };
        let slack = if grounds.contains(&Some(index)) { slack } else { 0.0 };
        Some((
            index,
            sweep(step, collider, start + collider.velocity * times.x, path, skin, slack)?,
        ))
    });
    hits.reduce(|first, later| if later.1.share < first.1.share { later } else { first })
}
