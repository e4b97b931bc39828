// Adds a small sprite's light to the splat buffer. Integer sums do not depend on order.

// 1 where the sprite's hue has a plane of its own, 3 for red, green and blue, 0 for no splats.
override CHANNELS: u32;

@group(3) @binding(0) var<storage, read_write> splats: array<atomic<u32>>;

// Returns true if the word wrapped.
fn add_to_word(index: u32, amount: u32) -> bool {
    var before = 0u;
    if amount > 0 {
        before = atomicAdd(&splats[index], amount);
    }
    return before + amount < before;
}

fn add_to_words(indices: vec4u, steps: vec4f) {
    let amounts = bitcast<vec4u>(vec4i(min(steps, vec4f(2147483520.0)))) << vec4u(1);
    var wrapped = u32(add_to_word(indices.x, amounts.x))
        | (u32(add_to_word(indices.y, amounts.y)) << 1)
        | (u32(add_to_word(indices.z, amounts.z)) << 2)
        | (u32(add_to_word(indices.w, amounts.w)) << 3);
    for (; wrapped != 0; wrapped &= wrapped - 1) {
        let pair = select(indices.zw, indices.xy, (wrapped & 3) != 0);
        let first = select(wrapped & 4, wrapped & 1, (wrapped & 3) != 0) != 0;
        atomicOr(&splats[select(pair.y, pair.x, first)], SPLAT_OVERFLOWED);
    }
}

// The share of each of two by two pixels that the sprite lights. `end` is exclusive.
fn block_weights(frame: Frame, sprite: Sprite, side: vec2f, start: vec2i, end: vec2i) -> vec4f {
    let a = vec2f(start) - sprite.center;
    let b = vec2f(start + 1) - sprite.center;
    let c = vec2f(min(start + 2, end)) - sprite.center;
    return unoccluded(frame, start, sprite.depth) * vec4f(
        covered_area(a, b, side),
        covered_area(vec2f(b.x, a.y), vec2f(c.x, b.y), side),
        covered_area(vec2f(a.x, b.y), vec2f(b.x, c.y), side),
        covered_area(b, c, side),
    );
}

fn splat(frame: Frame, sprite: Sprite, plane: u32, id: u32) {
    let light = sprite.color.rgb * (sprite.color.a * SPLAT_STEPS);
    // Each particle rounds at its own threshold, so that light under one step still counts.
    let dither = uniform_from(id * 0x9e3779b9u);
    let side = half_side(sprite);
    let start = max(vec2i(floor(sprite.center - reach_of(side))), frame.splat_start);
    let end = min(vec2i(ceil(sprite.center + reach_of(side))), frame.splat_end);
    if any(start >= end) {
        return;
    }
    // Two by two pixels at a time, which is all of a sprite up to one pixel wide.
    let columns = splat_tile_columns(frame);
    var block = start;
    loop {
        let weights = block_weights(frame, sprite, side, block, end);
        let at = bitcast<vec2u>(block - frame.splat_start);
        let indices = frame.planes * vec4u(
            splat_pixel(at, columns),
            splat_pixel(at + vec2u(1, 0), columns),
            splat_pixel(at + vec2u(0, 1), columns),
            splat_pixel(at + 1, columns),
        );
        if CHANNELS == 1 {
            add_to_words(indices + plane, max(light.r, max(light.g, light.b)) * weights + dither);
        } else {
            add_to_words(indices, light.r * weights + dither);
            add_to_words(indices + 1, light.g * weights + dither);
            add_to_words(indices + 2, light.b * weights + dither);
        }
        continuing {
            block = select(vec2i(start.x, block.y + 2), block + vec2i(2, 0), block.x + 2 < end.x);
            break if block.y >= end.y;
        }
    }
}
