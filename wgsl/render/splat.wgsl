// Adds a small sprite's light to the splat buffer. Integer sums do not depend on order.

// 1 where the sprite's hue has a plane of its own, 3 for red, green and blue, 0 for no splats.
override CHANNELS: u32;

@group(3) @binding(0) var<storage, read_write> splats: array<atomic<u32>>;

fn add_light(index: u32, steps: f32) {
    let amount = bitcast<u32>(i32(min(steps, 2147483520.0))) << 1;
    if amount > 0 {
        let before = atomicAdd(&splats[index], amount);
        if before + amount < before {
            atomicOr(&splats[index], SPLAT_OVERFLOWED);
        }
    }
}

fn splat(sprite: Sprite, plane: u32, id: u32) {
    let light = sprite.color.rgb * (sprite.color.a * SPLAT_STEPS);
    // Each particle rounds at its own threshold, so that light under one step still counts.
    let dither = uniform_from(id * 0x9e3779b9u);
    let start = max(vec2i(floor(sprite.center - sprite.radius)), frame.splat_start);
    let end = min(vec2i(ceil(sprite.center + sprite.radius)), frame.splat_end);
    for (var y = start.y; y < end.y; y++) {
        for (var x = start.x; x < end.x; x++) {
            let pixel = vec2i(x, y);
            let low = vec2f(pixel) - sprite.center;
            let weight = covered_area(low, low + 1.0, sprite.radius) * unoccluded(pixel, sprite.depth);
            let index = splat_index(pixel);
            if CHANNELS == 1 {
                add_light(index + plane, max(light.r, max(light.g, light.b)) * weight + dither);
            } else {
                add_light(index, light.r * weight + dither);
                add_light(index + 1, light.g * weight + dither);
                add_light(index + 2, light.b * weight + dither);
            }
        }
    }
}
