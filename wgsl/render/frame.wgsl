// What a view tells its kernels and draws, once for each batch.

struct Frame {
    // The viewport's size, and its corner in the host's attachments.
    size: vec2f,
    origin: vec2i,
    // The part of the viewport that the splat buffer covers. The end is exclusive.
    splat_start: vec2i,
    splat_end: vec2i,
    // The colour of each plane of the splat buffer.
    hues: mat3x3f,
    planes: u32,
    // Particles outside these depths are not drawn.
    depth_range: vec2f,
    // 1 where nearer is smaller, and -1 where depth is reversed.
    depth_sign: f32,
    // Particles up to this many pixels wide are splatted.
    splat_width: f32,
    // Non-zero if `sift` chose the batch's sprites; otherwise every particle is one.
    sifted: u32,
    // 3 where one triangle covers a sprite, and 6 where it takes two.
    corners: u32,
    first_sprite: u32,
    draw_index: u32,
}

@group(2) @binding(0) var<uniform> frame: Frame;

fn clip_from_pixel(pixel: vec2f) -> vec2f {
    return pixel / frame.size * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0);
}

// Where a pixel's planes start in the splat buffer.
fn splat_index(pixel: vec2i) -> u32 {
    let inside = pixel - frame.splat_start;
    return bitcast<u32>(inside.y * (frame.splat_end.x - frame.splat_start.x) + inside.x) * frame.planes;
}

// A splat word counts light in steps of 2^-15 above its lowest bit, so up to 65,536. No sum
// touches the lowest bit, which is left to say that the word has overflowed.
const SPLAT_STEPS: f32 = 32768.0;
const SPLAT_OVERFLOWED: u32 = 1;
