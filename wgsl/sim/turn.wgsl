// Angles and phases are u32 fractions of a turn, which wrap exactly.

const RADIANS_PER_UNIT: f32 = 6.283185307 * 0x1p-32f;

// From 0 up to, never reaching, 1.
fn turn_fraction(phase: u32) -> f32 {
    return f32(i32(phase >> 8)) * 0x1p-24f;
}

fn phase_of(turns: f32) -> u32 {
    return bitcast<u32>(i32((turns - round(turns)) * 0x1p31f)) << 1;
}

// From -1 to 1 half turns.
fn half_turns(phase: u32) -> f32 {
    return f32(bitcast<i32>(phase)) * 0x1p-31f;
}

// (cos, sin), good to 2e-7. WGSL promises its own only to 5e-4.
fn turn_direction(phase: u32) -> vec2f {
    let x = half_turns(phase);
    let across = 0.5 - abs(x);
    let along = min(abs(x), 1.0 - abs(x));
    return vec2f(sin_pi(across), sin_pi(select(along, -along, x < 0.0)));
}

// sin(pi x) for |x| <= 1/2, by its Taylor series.
fn sin_pi(x: f32) -> f32 {
    let s = x * x;
    return x * (3.1415927 + s * (-5.167713 + s * (2.550164 + s * (-0.5992645 + s * (0.08214589 + s * -0.00737043)))));
}
