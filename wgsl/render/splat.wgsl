// Adds a small sprite's light to the splat buffer. Integer sums do not depend on order.

override SPLATS: u32;
const NO_SPLATS: u32 = 0;
const ONE_HUE: u32 = 1;

@group(3) @binding(0) var<storage, read_write> splats: array<atomic<u32>>;

// Returns what the word held, or 0 if there was nothing to add.
fn add_to_word(index: u32, amount: u32) -> u32 {
    var before = 0u;
    if amount > 0 {
        before = atomicAdd(&splats[index], amount);
    }
    return before;
}

fn add_to_words(indices: vec4u, amounts: vec4u) -> vec4u {
    return vec4u(
        add_to_word(indices.x, amounts.x),
        add_to_word(indices.y, amounts.y),
        add_to_word(indices.z, amounts.z),
        add_to_word(indices.w, amounts.w),
    );
}

fn whole_steps(steps: vec4f) -> vec4u {
    return bitcast<vec4u>(vec4i(min(steps, vec4f(2147483520.0))));
}

fn bits_of(flags: vec4<bool>) -> u32 {
    return dot(vec4u(flags), vec4u(1, 2, 4, 8));
}

// The one that the lowest of four bits stands for.
fn first_of(bits: u32, values: vec4u) -> u32 {
    let first_two = (bits & 3) != 0;
    let pair = select(values.zw, values.xy, first_two);
    return select(pair.y, pair.x, select(bits & 4, bits & 1, first_two) != 0);
}

fn add_one_hue(pixels: vec4u, steps: vec4f) {
    let amounts = whole_steps(steps) << vec4u(1);
    let before = add_to_words(pixels, amounts);
    for (var wrapped = bits_of(before + amounts < before); wrapped != 0; wrapped &= wrapped - 1) {
        atomicOr(&splats[first_of(wrapped, pixels)], SPLAT_OVERFLOWED);
    }
}

// Adds to hues `pair` and `pair + 1`. Each add sees exactly what it carries out, so the totals do not
// depend on order. A carry from the low half also stays in the high one, as 1/65536 of its light.
fn add_pair(pixels: vec4u, pair: u32, low_steps: vec4f, high_steps: vec4f) {
    let half = vec4u(0xffff);
    let up = vec4u(16);
    let low = whole_steps(low_steps);
    let high = whole_steps(high_steps);
    let before = add_to_words(pixels + 1 + pair, (low & half) | (high << up));
    let within = ((before & half) + (low & half)) >> up;
    let low_carries = min(within + (low >> up), vec4u(MOST_CARRIES));
    let high_carries = min(((before >> up) + high + within) >> up, vec4u(MOST_CARRIES));
    let carries = (low_carries | (high_carries << vec4u(10))) << vec4u(10 * pair);

    // A sum that stops at its limit takes a compare and exchange, tried until it holds.
    var held = 0u;
    for (var waiting = bits_of(carries != vec4u()); waiting != 0;) {
        let sum = min(unpack_carries(held) + unpack_carries(first_of(waiting, carries)), vec3u(MOST_CARRIES));
        let wanted = sum.x | (sum.y << 10) | (sum.z << 20);
        let tried = atomicCompareExchangeWeak(&splats[first_of(waiting, pixels)], held, wanted);
        waiting &= waiting - u32(tried.exchanged);
        held = select(tried.old_value, 0u, tried.exchanged);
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

fn splat(frame: Frame, sprite: Sprite, id: u32) {
    let light = sprite.color.rgb * sprite.color.a;
    // Where one add is enough, either the first hue or the third is absent.
    let steps = max(frame.to_hues * light, vec3f()) * PAIRED_STEPS;
    let first_pair = u32((frame.adds == 1) & (frame.planes > 2) & (steps.z > steps.x));
    let first_steps = select(steps.xy, steps.yz, first_pair == 1);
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
        if SPLATS == ONE_HUE {
            add_one_hue(indices, max(light.r, max(light.g, light.b)) * SPLAT_STEPS * weights + dither);
        } else {
            var pair = first_pair;
            var both = first_steps;
            loop {
                add_pair(indices, pair, both.x * weights + dither, both.y * weights + dither);
                continuing {
                    both = vec2f(0.0, steps.z);
                    pair++;
                    break if pair >= frame.adds;
                }
            }
        }
        continuing {
            block = select(vec2i(start.x, block.y + 2), block + vec2i(2, 0), block.x + 2 < end.x);
            break if block.y >= end.y;
        }
    }
}
