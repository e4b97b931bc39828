// Chance without state: every random number is a hash of who asks and why.

// Jarzynski and Olano, "Hash Functions for GPU Rendering".
fn pcg4d(input: vec4u) -> vec4u {
    let stirred = stir(input * 1664525u + 1013904223u);
    return stir(stirred ^ (stirred >> vec4u(16)));
}

fn stir(v: vec4u) -> vec4u {
    let x = v.x + v.y * v.w;
    let y = v.y + v.z * x;
    let z = v.z + x * y;
    return vec4u(x, y, z, v.w + y * z);
}

// `stream` names the seed and the layer, and leaves its low byte free for the purpose.
fn random(stream: vec3u, id: u32, purpose: u32) -> vec4u {
    return pcg4d(vec4u(id, stream.x, stream.y, stream.z | purpose));
}

// Uniform between 0 and 1, never either, from the top 21 bits.
fn uniform_from(bits: u32) -> f32 {
    return (f32(i32(bits >> 11)) + 0.5) * 0x1p-21f;
}

// A third number, from the bits that `uniform_from` leaves of two.
fn spare_bits(bits: vec2u) -> u32 {
    return (bits.x << 21) | ((bits.y << 21) >> 11);
}

// A whole number from 0 up to, never reaching, `end`: the high word of their product.
fn whole_below(end: u32, bits: u32) -> u32 {
    let high = vec2u(end, bits) >> vec2u(16);
    let low = vec2u(end, bits) & vec2u(0xffff);
    let first = high.x * low.y + ((low.x * low.y) >> 16);
    return high.x * high.y + (first >> 16) + ((low.x * high.y + (first & 0xffff)) >> 16);
}

// U(U(0, 1/2), U(1/2, 1)).
fn peaked_from(bits: vec2u) -> f32 {
    let low = 0.5 * uniform_from(bits.x);
    let high = 0.5 + 0.5 * uniform_from(bits.y);
    return low + (high - low) * uniform_from(spare_bits(bits));
}

// Normal about 1/2, cut off three deviations away at 0 and 1. A fit to the quantile function,
// good to 0.00003, whose ends stay just inside the range.
fn normal_from(bits: u32) -> f32 {
    let x = (2.0 * uniform_from(bits) - 1.0) * 0.9973;
    let w = -log((1.0 - x) * (1.0 + x));
    return 0.5 + x * (0.2088888 + w * (0.05462134 + w * (0.002910357 + w * (-0.000732239 + w * 0.00004315))));
}
