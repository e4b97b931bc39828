// A particle as one view sees it, and the area of each pixel that it covers.

override SHAPE: u32;
const DISC: u32 = 0;
const POINT: u32 = 2;

struct Sprite {
    // In pixels, from the viewport's top left corner.
    center: vec2f,
    // Half the width in pixels, or 0 if there is nothing to draw.
    radius: f32,
    depth: f32,
    // Linear, with straight alpha.
    color: vec4f,
}

struct PackedSprite {
    center: vec2f,
    radius_depth: vec2f,
    color: vec2u,
}

fn pack_sprite(sprite: Sprite) -> PackedSprite {
    let color = vec2u(pack2x16float(sprite.color.rg), pack2x16float(sprite.color.ba));
    return PackedSprite(sprite.center, vec2f(sprite.radius, sprite.depth), color);
}

fn unpack_sprite(sprite: PackedSprite) -> Sprite {
    let color = vec4f(unpack2x16float(sprite.color.x), unpack2x16float(sprite.color.y));
    return Sprite(sprite.center, sprite.radius_depth.x, sprite.radius_depth.y, color);
}

// The area of the unit quarter disc beyond x, by a fit good to 4e-6 that is exact at both ends.
fn cap_area(x: vec2f) -> vec2f {
    let depth = 1.0 - x;
    return depth * sqrt(depth) * (0.7853982 + x * (0.1779556 + x * (-0.0259975 + x * 0.0056613)));
}

// The signed area of the unit disc inside the rectangle from its centre to `corner`.
fn disc_area_to(corner: vec2f) -> f32 {
    let caps = cap_area(abs(corner));
    let rectangle = corner.x * corner.y;
    let clipped = 0.7853982 - caps.x - caps.y;
    return select(select(clipped, -clipped, rectangle < 0.0), rectangle, dot(corner, corner) <= 1.0);
}

// The area of a sprite inside the box from `low` to `high`, which are measured from its centre.
// Neighbouring boxes share their corners' terms, so the areas always add up to the whole shape.
fn covered_area(low: vec2f, high: vec2f, radius: f32) -> f32 {
    if SHAPE == DISC {
        let scale = 1.0 / radius;
        let a = clamp(low * scale, vec2f(-1.0), vec2f(1.0));
        let b = clamp(high * scale, vec2f(-1.0), vec2f(1.0));
        let right = disc_area_to(b) - disc_area_to(vec2f(b.x, a.y));
        let left = disc_area_to(vec2f(a.x, b.y)) - disc_area_to(a);
        return max(right - left, 0.0) * radius * radius;
    }
    let sides = clamp(high, vec2f(-radius), vec2f(radius)) - clamp(low, vec2f(-radius), vec2f(radius));
    return sides.x * sides.y;
}
