//! The twin of `sim/sweep.wgsl`.

use glam::{Vec2, Vec3};

use super::{collider::probe, vector::TINY};
use crate::{
    effect::Keep,
    plan::SolidKind,
    timeline::{EmitterStep, PlacedCollider},
};

const MOST_STEPS: u32 = 256;
pub const SLIDING_SLACK: f32 = 0.1;
pub const TOUCHING: f32 = 0.2;
pub const BURIED: f32 = 2.0;
const PARALLEL: f32 = 0.02;

pub struct Hit {
    pub share: f32,
    pub collider: usize,
    pub normal: Vec3,
    pub gap: f32,
    pub buried: bool,
}

pub struct Leeway {
    pub grounds: [Option<usize>; 3],
    pub ignored: [Option<usize>; 2],
    pub lifting: bool,
}

pub fn skin_at(position: Vec3) -> f32 {
    2.5e-4 + 2e-6 * position.abs().max_element()
}

fn is_marched(collider: &PlacedCollider) -> bool {
    !matches!(collider.plan.kind, SolidKind::Plane | SolidKind::RoundedBox)
}

pub fn is_curved(collider: &PlacedCollider) -> bool {
    is_marched(collider) || collider.plan.rounding > 0.0
}

fn sweep(
    step: &EmitterStep,
    index: usize,
    start: Vec3,
    path: Vec3,
    skin: f32,
    slack: f32,
) -> Option<Hit> {
    let (collider, plan) = (&step.colliders[index], &step.colliders[index].plan);
    let backward = plan.kind == SolidKind::RoundedBox && plan.keep == Keep::In;
    let mut share = 0.0;
    for steps in 0..=MOST_STEPS {
        let near = probe(step, collider, start + path * share, step.radius + skin);
        let distance = near.distance + slack;
        let closing = -near.normal.dot(path);
        let newton = share + distance / closing.max(TINY);
        let buried = steps == 0 && distance < -BURIED * skin;
        let touching = distance <= TOUCHING * skin;
        let reaches = closing > PARALLEL * skin && (touching || newton <= 1.0);
        let touches = buried || reaches && (touching || plan.kind == SolidKind::Plane);

        let (found, missed, next) = if backward && steps == 0 {
            (touches, false, 1.0)
        } else if backward {
            let missed = steps == 1 && distance >= 0.0;
            (!missed && (distance >= -TOUCHING * skin || share == 0.0), missed, newton.max(0.0))
        } else if is_marched(collider) {
            let hurry = if 2 * steps > MOST_STEPS {
                (1.0 - share) / (MOST_STEPS - steps).max(1) as f32
            } else {
                0.0
            };
            let stride =
                near.clearance.max(plan.least_step * collider.scale) / path.length().max(TINY);
            (touches, share >= 1.0, (share + stride.max(hurry)).min(1.0))
        } else {
            (touches, !reaches, newton)
        };
        if found {
            let gap = near.distance + closing * share;
            return Some(Hit {
                share: if touching && steps == 0 { 0.0 } else { newton.clamp(0.0, 1.0) },
                collider: index,
                normal: near.normal,
                gap,
                buried,
            });
        } else if missed {
            break;
        }
        share = next;
    }
    None
}

pub fn first_hit(
    step: &EmitterStep,
    start: Vec3,
    end: Vec3,
    times: Vec2,
    skin: f32,
    leeway: &Leeway,
) -> Option<Hit> {
    let colliders = step
        .colliders
        .iter()
        .enumerate()
        .filter(|(index, _)| !leeway.ignored.contains(&Some(*index)));
    let hits = colliders.filter_map(|(index, collider)| {
        let path = end - start + collider.velocity * (times.y - times.x);
        let sliding =
            0.5 * skin + if is_curved(collider) { SLIDING_SLACK * path.length() } else { 0.0 };
        let slack = if leeway.grounds.contains(&Some(index)) { sliding } else { 0.0 };
        sweep(step, index, start + collider.velocity * times.x, path, skin, slack)
            .filter(|hit| !(hit.buried && leeway.lifting))
            .map(|hit| (hit, (TOUCHING * skin / path.length().max(TINY)).min(0.5)))
    });
    hits.reduce(|first, later| if later.0.share < first.0.share - later.1 { later } else { first })
        .map(|(hit, _)| hit)
}
