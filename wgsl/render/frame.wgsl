// What a view tells its kernels and draws, once for each batch.

// The most that a half float holds.
const BRIGHTEST: f32 = 65504.0;

struct Frame {
    // The viewport's size, and its corner in the host's attachments.
    size: vec2f,
    origin: vec2i,
    // The part of the viewport that the splat buffer covers. The end is exclusive.
    splat_start: vec2i,
    splat_end: vec2i,
    // The colours whose light the splat buffer counts, and the inverse.
    hues: mat3x3f,
    to_hues: mat3x3f,
    // The words of a pixel, and how many of them a splat adds to.
    planes: u32,
    adds: u32,
    // Particles outside these depths are not drawn.
    depth_range: vec2f,
    // One over the size of the host's depth buffer.
    depth_texel: vec2f,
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

// Entry points read it once and pass it on, since not every compiler lifts loads out of loops.
@group(2) @binding(0) var<storage> current_frame: Frame;

fn clip_from_pixel(frame: Frame, pixel: vec2f) -> vec2f {
    return pixel / frame.size * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0);
}

// 1 for each depth `held` by the host that does not hide `depth`.
fn depth_passes(frame: Frame, held: vec4f, depth: f32) -> vec4f {
    return step(vec4f(depth * frame.depth_sign), held * frame.depth_sign);
}

// For the six corners of a rectangle's two triangles: whether each is at the far side in x and y.
fn is_far_corner(corner: u32) -> vec2<bool> {
    return vec2((0x1au >> corner) & 1, (0x34u >> corner) & 1) != vec2u();
}

fn splat_tile_columns(frame: Frame) -> u32 {
    return bitcast<u32>(frame.splat_end.x - frame.splat_start.x + 3) >> 2;
}

// The place of a pixel, counted from the splat buffer's corner. Tiles of four by four pixels keep a
// splat within few cache lines. A pixel's planes lie side by side.
fn splat_pixel(pixel: vec2u, tile_columns: u32) -> u32 {
    return (((pixel.y >> 2) * tile_columns + (pixel.x >> 2)) << 4) | ((pixel.y & 3) << 2) | (pixel.x & 3);
}

// With one hue, a pixel's word counts light in steps of 2^-15 above its lowest bit, so up to 65,536.
// No sum touches the lowest bit, which is left to say that the word has overflowed.
const SPLAT_STEPS: f32 = 32768.0;
const SPLAT_OVERFLOWED: u32 = 1;

// With more, a pixel's second word holds 16 bits each of the first two hues, in steps of 2^-13, and
// its third word those of the second and third. Its first word counts what they carry out, in 10
// bits for each hue, and stops when they are full, at 8,184.
const PAIRED_STEPS: f32 = 8192.0;
const MOST_CARRIES: u32 = 1023;

fn unpack_carries(word: u32) -> vec3u {
    return vec3u(word, word >> 10, word >> 20) & vec3u(MOST_CARRIES);
}
