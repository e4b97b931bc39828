//! The twin of `sim/collider.wgsl`.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::vector::{flatten, unit_or};
use crate::{
    effect::Grid,
    plan::{ColliderPlan, SolidKind},
    timeline::{EmitterStep, FAR, PlacedCollider},
};

#[derive(Clone, Copy)]
pub struct Near {
    pub normal: Vec3,
    pub distance: f32,
    pub clearance: f32,
}

fn near_box(half_size: Vec3, place: Vec3) -> Near {
    let beyond = place.abs() - half_size;
    let (outside, nearest) = (beyond.max(Vec3::ZERO), beyond.max_element());
    let face = [1, 0, 2].into_iter().find(|&axis| beyond[axis] == nearest).unwrap_or(2);
    let normal = unit_or(outside, Vec3::AXES[face]);
    Near {
        normal: Vec3::select(place.cmplt(Vec3::ZERO), -normal, normal),
        distance: outside.length() + nearest.min(0.0),
        clearance: 0.0,
    }
}

fn bilinear(grid: &Grid, first: u32, part: Vec2) -> Vec3 {
    let column =
        |at: u32| Vec2::from([at, at + grid.sides().x].map(|at| grid.values()[at as usize]));
    let (start, rise) = (column(first), column(first + 1) - column(first));
    let along = start + rise * part.x;
    Vec3::new(
        rise.x + (rise.y - rise.x) * part.y,
        along.y - along.x,
        along.x + (along.y - along.x) * part.y,
    )
}

fn walled(collider: &ColliderPlan, wall: Near, inside: Near) -> Near {
    let walled = wall.distance > inside.distance
        && (wall.distance > 0.0 || inside.distance < -collider.least_step);
    let clearance = wall.distance.max(collider.side() * inside.distance * collider.caution);
    Near { clearance, ..if walled { wall } else { inside } }
}

fn near_heights(collider: &ColliderPlan, grid: &Grid, place: Vec3) -> Near {
    let cells = (grid.sides().xy() - 1).as_vec2();
    let per_unit = 0.5 * cells / collider.half_size.xz();
    let at = (place.xz() * per_unit + 0.5 * cells).clamp(Vec2::ZERO, cells);
    let cell = at.min(cells - 1.0).as_uvec2();
    let ground = collider.half_size.y
        * bilinear(grid, cell.y * grid.sides().x + cell.x, at - cell.as_vec2());
    let normal = Vec3::new(-ground.x * per_unit.x, 1.0, -ground.y * per_unit.y).normalize();
    let above = Near { normal, distance: (place.y - ground.z) * normal.y, clearance: 0.0 };
    walled(collider, near_box(collider.half_size.with_y(FAR), place), above)
}

fn near_distances(collider: &ColliderPlan, grid: &Grid, place: Vec3) -> Near {
    let (sides, cells) = (grid.sides(), (grid.sides() - 1).as_vec3());
    let per_unit = 0.5 * cells / collider.half_size;
    let at = (place * per_unit + 0.5 * cells).clamp(Vec3::ZERO, cells);
    let cell = at.min(cells - 1.0).as_uvec3();
    let (part, first) = (at - cell.as_vec3(), (cell.z * sides.y + cell.y) * sides.x + cell.x);
    let front = bilinear(grid, first, part.xy());
    let rise = bilinear(grid, first + sides.x * sides.y, part.xy()) - front;
    let inside = front + rise * part.z;
    let normal = unit_or(inside.with_z(rise.z) * per_unit, Vec3::Y);
    walled(
        collider,
        near_box(collider.half_size, place),
        Near { normal, distance: inside.z, clearance: 0.0 },
    )
}

pub fn probe(step: &EmitterStep, collider: &PlacedCollider, position: Vec3, radius: f32) -> Near {
    let (plan, place) = (&collider.plan, collider.to_own.transform_point3(position));
    let own = match (plan.kind, &plan.grid) {
        (SolidKind::Plane, _) => Near { normal: Vec3::Y, distance: place.y, clearance: 0.0 },
        (SolidKind::RoundedBox, _) => near_box(plan.half_size, place),
        (SolidKind::Heights, Some(grid)) => near_heights(plan, grid, place),
        (SolidKind::Distances, Some(grid)) => near_distances(plan, grid, place),
        _ => Near { normal: Vec3::Y, distance: FAR, clearance: 0.0 },
    };
    let gradient = flatten(collider.to_own.matrix3.transpose() * own.normal, step.flat);
    let scale = plan.side() / gradient.length().max(super::vector::TINY);
    let distance = if gradient.length() > 1e-9 {
        (own.distance - plan.rounding) * scale - radius
    } else {
        FAR
    };
    Near { normal: gradient * scale, distance, clearance: own.clearance * collider.scale - radius }
}
