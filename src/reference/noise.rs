//! The twin of `sim/noise.wgsl`.

use glam::{BVec3, UVec3, Vec2, Vec3, Vec3Swizzles};

use super::random::pcg4d;

const CURL_SCALE: f32 = 17.8;

fn signed_vector(bits: u32) -> Vec3 {
    ((UVec3::new(bits, bits >> 10, bits >> 20) & 1023u32).as_vec3() - 511.5) / 512.0
}

fn corner_curl(cell: Vec3, place: Vec3, turn: Vec2, flat: Vec3, octave: u32) -> Vec3 {
    let offset = place - cell + cell.element_sum() / 6.0;
    let bits = pcg4d((cell.as_ivec3().as_uvec3() & 255u32).extend(octave));
    let slope = turn.x * signed_vector(bits.x) + turn.y * signed_vector(bits.y);
    let potential = if flat == Vec3::ZERO { signed_vector(bits.z) } else { flat };
    let weight = (0.5 - offset.length_squared()).max(0.0);
    (weight * weight * (weight * slope - 6.0 * slope.dot(offset) * offset)).cross(potential)
}

pub fn curl_noise(place: Vec3, turn: Vec2, flat: Vec3, octave: u32) -> Vec3 {
    let skewed = place + place.element_sum() / 3.0;
    let cell = skewed.floor();
    let part = skewed - cell;
    let leads = Vec3::from(BVec3::new(part.x >= part.y, part.y >= part.z, part.z > part.x));
    let trails = 1.0 - leads.zxy();
    let corners = [Vec3::ZERO, leads.min(trails), leads.max(trails), Vec3::ONE];
    CURL_SCALE
        * corners
            .map(|corner| corner_curl(cell + corner, place, turn, flat, octave))
            .iter()
            .sum::<Vec3>()
}
