//! The twin of `sim/vector.wgsl`.

use glam::Vec3;

pub const TINY: f32 = 1e-12;

pub fn unit_or(vector: Vec3, otherwise: Vec3) -> Vec3 {
    let size = vector.length();
    if size > TINY { vector / size } else { otherwise }
}

pub fn flatten(vector: Vec3, normal: Vec3) -> Vec3 {
    vector - normal * normal.dot(vector)
}

pub fn turn_to(axis: Vec3, vector: Vec3) -> Vec3 {
    let side = if axis.y < -0.9 { -1.0 } else { 1.0 };
    let start = vector * Vec3::new(side, side, 1.0);
    let pivot = (Vec3::Y * side).cross(axis);
    let swept = pivot.cross(start);
    start + swept + pivot.cross(swept) / (1.0 + side * axis.y)
}
