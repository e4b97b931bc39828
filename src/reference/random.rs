//! The twin of `sim/random.wgsl`.

use glam::{UVec2, UVec3, UVec4};

pub fn pcg4d(input: UVec4) -> UVec4 {
    let stirred =
        stir(input.wrapping_mul(UVec4::splat(1_664_525)).wrapping_add(UVec4::splat(1_013_904_223)));
    stir(stirred ^ (stirred >> 16))
}

fn stir(v: UVec4) -> UVec4 {
    let x = v.x.wrapping_add(v.y.wrapping_mul(v.w));
    let y = v.y.wrapping_add(v.z.wrapping_mul(x));
    let z = v.z.wrapping_add(x.wrapping_mul(y));
    UVec4::new(x, y, z, v.w.wrapping_add(y.wrapping_mul(z)))
}

pub fn random(stream: UVec3, id: u32, purpose: u32) -> UVec4 {
    pcg4d(UVec4::new(id, stream.x, stream.y, stream.z | purpose))
}

pub fn uniform_from(bits: u32) -> f32 {
    ((bits >> 11) as f32 + 0.5) / (1 << 21) as f32
}

pub fn spare_bits(bits: UVec2) -> u32 {
    (bits.x << 21) | ((bits.y << 21) >> 11)
}

pub fn whole_below(end: u32, bits: u32) -> u32 {
    ((u64::from(end) * u64::from(bits)) >> 32) as u32
}

pub fn peaked_from(bits: UVec2) -> f32 {
    let low = 0.5 * uniform_from(bits.x);
    let high = 0.5 + 0.5 * uniform_from(bits.y);
    low + (high - low) * uniform_from(spare_bits(bits))
}

pub fn normal_from(bits: u32) -> f32 {
    let x = (2.0 * uniform_from(bits) - 1.0) * 0.9973;
    let w = -((1.0 - x) * (1.0 + x)).ln();
    0.5 + x
        * (0.208_888_8
            + w * (0.054_621_34 + w * (0.002_910_357 + w * (-0.000_732_239 + w * 0.000_043_15))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pcg4d_gives_the_published_answers() {
        assert_eq!(
            pcg4d(UVec4::ZERO).to_array(),
            [251_852_841, 760_645_481, 850_445_371, 3_542_436_074]
        );
        assert_eq!(
            pcg4d(UVec4::new(1, 2, 3, 4)).to_array(),
            [908_250_390, 4_044_648_920, 3_775_961_919, 45_698_095]
        );
    }

    #[test]
    fn the_extreme_bits_stay_strictly_inside_the_range() {
        for bits in [0, u32::MAX] {
            for value in [uniform_from(bits), normal_from(bits), peaked_from(UVec2::splat(bits))] {
                assert!(value > 0.0 && value < 1.0, "{bits}: {value}");
            }
        }
    }
}
