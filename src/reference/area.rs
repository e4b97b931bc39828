//! The twin of `sim/area.wgsl`.

use glam::{BVec3, UVec2, UVec4, Vec2, Vec2Swizzles, Vec3, Vec3Swizzles, Vec4Swizzles};

use super::{
    random::{spare_bits, uniform_from, whole_below},
    turn::{phase_of, turn_direction},
    vector::unit_or,
};
use crate::plan::{AreaKind, AreaPlan};

pub struct Area<'a> {
    pub plan: &'a AreaPlan,
    pub shell: bool,
    pub planar: bool,
}

pub struct Place {
    pub position: Vec3,
    pub normal: Vec3,
}

pub fn in_cone(turns: f32, planar: bool, bits: UVec2) -> Vec3 {
    if planar {
        return turn_direction(phase_of(turns * (2.0 * uniform_from(bits.x) - 1.0)))
            .yx()
            .extend(0.0);
    }
    let half = turn_direction(phase_of(0.5 * turns));
    let down = half.y * half.y * uniform_from(bits.x);
    let up = half.x * half.x + half.y * half.y * (1.0 - uniform_from(bits.x));
    let around = 2.0 * (up * down).sqrt() * turn_direction(bits.y);
    Vec3::new(around.x, up - down, around.y)
}

fn either_side(bits: u32) -> f32 {
    if bits >= 1 << 31 { 1.0 } else { -1.0 }
}

fn around(area: &Area, bits: u32) -> Vec2 {
    if area.planar { Vec2::X * either_side(bits) } else { turn_direction(bits) }
}

fn on_line(area: &Area, bits: UVec4) -> Place {
    Place {
        position: area.plan.size * (uniform_from(bits.x) - 0.5),
        normal: around(area, bits.y).extend(0.0).zxy(),
    }
}

fn in_ring(area: &Area, bits: UVec4) -> Place {
    let (around, [outer, inner, _]) = (turn_direction(bits.y), area.plan.size.to_array());
    let normal = if area.planar { around.extend(0.0) } else { Vec3::new(around.x, 0.0, -around.y) };
    let radius = (inner * inner + (outer * outer - inner * inner) * uniform_from(bits.x)).sqrt();
    Place { position: normal * if area.shell { outer } else { radius }, normal }
}

fn in_box(area: &Area, bits: UVec4) -> Place {
    let size = if area.planar { area.plan.size.with_z(0.0) } else { area.plan.size };
    let inside = size * (Vec3::from(bits.xyz().to_array().map(uniform_from)) - 0.5);
    if !area.shell {
        return Place { position: inside, normal: unit_or(inside, Vec3::Y) };
    }
    let faces = if area.planar { size.yxz() } else { size.yzx() * size.zxy() };
    let pick = uniform_from(bits.w << 1) * (faces.x + faces.y + faces.z);
    let face = BVec3::new(
        pick < faces.x,
        pick >= faces.x && pick < faces.x + faces.y,
        pick >= faces.x + faces.y,
    );
    let normal = Vec3::from(face) * either_side(bits.w);
    Place { position: Vec3::select(face, 0.5 * size * normal, inside), normal }
}

fn outward_share(power: usize, bits: UVec2) -> f32 {
    [bits.x, bits.y, spare_bits(bits)].into_iter().take(power).map(uniform_from).fold(0.0, f32::max)
}

fn in_sphere(area: &Area, bits: UVec4) -> Place {
    let normal = in_cone(0.5, area.planar, bits.xy());
    let share =
        if area.shell { 1.0 } else { outward_share(3 - usize::from(area.planar), bits.zw()) };
    Place { position: normal * (area.plan.size.x * share), normal }
}

fn in_cone_area(area: &Area, bits: UVec4) -> Place {
    let (around, size) = (around(area, bits.y), area.plan.size);
    let across = match (area.shell, area.planar) {
        (true, _) => 1.0,
        (false, true) => uniform_from(bits.x),
        (false, false) => uniform_from(bits.x).sqrt(),
    };
    let end = size * Vec3::new(around.x * across, 1.0, around.y * across);
    let side = Vec3::new(around.x * size.y, -size.x, around.y * size.y);
    let share = outward_share(3 - usize::from(area.planar) - usize::from(area.shell), bits.zw());
    Place { position: end * share, normal: unit_or(if area.shell { side } else { end }, Vec3::Y) }
}

fn bulk<'a>(area: &'a Area) -> &'a [f32] {
    area.plan.bulk.as_deref().unwrap_or_default()
}

fn weighted_item(area: &Area, bits: u32) -> u32 {
    let starts = &bulk(area)[..area.plan.items.element_product() as usize];
    starts.partition_point(|start| start.to_bits() <= bits >> 1) as u32 - 1
}

fn at_point(area: &Area, bits: UVec4) -> Place {
    let position =
        Vec3::from_slice(&bulk(area)[3 * whole_below(area.plan.items.x, bits.x) as usize..]);
    Place { position, normal: unit_or(position, Vec3::Y) }
}

fn in_mask(area: &Area, bits: UVec4) -> Place {
    let (item, items) = (weighted_item(area, bits.x), area.plan.items);
    let pixel = UVec2::new(item % items.x, item / items.x).as_vec2()
        + Vec2::new(uniform_from(bits.y), uniform_from(bits.z));
    let position =
        area.plan.size * ((pixel / items.as_vec2() - 0.5) * Vec2::new(1.0, -1.0)).extend(0.0);
    Place { position, normal: if area.planar { position } else { Vec3::Z } }
}

fn on_mesh(area: &Area, bits: UVec4) -> Place {
    let corners = &bulk(area)[(area.plan.items.x + 9 * weighted_item(area, bits.x)) as usize..];
    let origin = Vec3::from_slice(corners);
    let [a, b] = [3, 6].map(|at| Vec3::from_slice(&corners[at..]) - origin);
    let square = Vec2::new(uniform_from(bits.y), uniform_from(bits.z));
    let folded = if square.x + square.y > 1.0 { 1.0 - square } else { square };
    Place { position: origin + a * folded.x + b * folded.y, normal: a.cross(b) }
}

pub fn place_in(area: &Area, bits: UVec4) -> Place {
    let place = match area.plan.kind {
        AreaKind::Line => on_line(area, bits),
        AreaKind::Ring => in_ring(area, bits),
        AreaKind::Box => in_box(area, bits),
        AreaKind::Sphere => in_sphere(area, bits),
        AreaKind::Cone => in_cone_area(area, bits),
        AreaKind::Points => at_point(area, bits),
        AreaKind::Mask => in_mask(area, bits),
        AreaKind::Mesh => on_mesh(area, bits),
    };
    let kept = Vec3::ONE.with_z(if area.planar { 0.0 } else { 1.0 });
    Place { position: place.position * kept, normal: unit_or(place.normal * kept, Vec3::Y) }
}
