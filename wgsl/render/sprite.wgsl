// A particle as one view sees it, and the area of each pixel that it covers.

override SHAPE: u32;
const DISC: u32 = 0;
const POINT: u32 = 2;
const TURNED_SQUARE: u32 = 3;

// A turned square keeps its angle in these bits of its packed radius.
const ANGLE_BITS: u32 = 1023;

struct Sprite {
    // In pixels, from the viewport's top left corner.
    center: vec2f,
    // Half the width in pixels, or 0 if there is nothing to draw.
    radius: f32,
    depth: f32,
    // Linear, with straight alpha.
    color: vec4f,
    // Right angles, anticlockwise.
    turn: f32,
}

struct PackedSprite {
    center: vec2f,
    radius_depth: vec2f,
    color: vec2u,
}

fn pack_sprite(sprite: Sprite) -> PackedSprite {
    let color = vec2u(pack2x16float(sprite.color.rg), pack2x16float(sprite.color.ba));
    var radius = bitcast<u32>(sprite.radius);
    if SHAPE == TURNED_SQUARE && sprite.radius > 0.0 {
        radius = ((radius + 512) & ~ANGLE_BITS) | (u32(sprite.turn * 1024.0 + 0.5) & ANGLE_BITS);
    }
    return PackedSprite(sprite.center, vec2f(bitcast<f32>(radius), sprite.depth), color);
}

fn unpack_sprite(sprite: PackedSprite) -> Sprite {
    let color = vec4f(unpack2x16float(sprite.color.x), unpack2x16float(sprite.color.y));
    let angle = bitcast<u32>(sprite.radius_depth.x) & select(0u, ANGLE_BITS, SHAPE == TURNED_SQUARE);
    let radius = bitcast<f32>(bitcast<u32>(sprite.radius_depth.x) - angle);
    return Sprite(sprite.center, radius, sprite.radius_depth.y, color, f32(angle) / 1024.0);
}

// From the centre to the middle of a side. For any shape but a turned square, the radius along x.
fn half_side(sprite: Sprite) -> vec2f {
    if SHAPE == TURNED_SQUARE {
        let angle = fract(sprite.turn) * 1.5707964;
        return sprite.radius * normalize(vec2f(cos(angle), -sin(angle)));
    }
    return vec2f(sprite.radius, 0.0);
}

// How far it reaches from its centre, along each axis.
fn reach_of(half_side: vec2f) -> f32 {
    return abs(half_side.x) + abs(half_side.y);
}

// By Green's theorem: the integral round the square of x dy, with both held within the box.
fn turned_square_area(low: vec2f, high: vec2f, half_side: vec2f) -> f32 {
    let corner = half_side + vec2f(-half_side.y, half_side.x);
    let x = vec4f(corner.x, -corner.y, -corner.x, corner.y);
    let y = vec4f(corner.y, corner.x, -corner.y, -corner.x);
    let rise = y.yzwx - y;
    let slope = (x.yzwx - x) / select(rise, vec4f(1.0), abs(rise) < vec4f(1e-12));
    let start = clamp(y, vec4f(low.y), vec4f(high.y));
    let end = start.yzwx;
    let a = x + slope * (start - y) - low.x;
    let b = x + slope * (end - y) - low.x;

    let width = vec4f(high.x - low.x);
    let least = min(a, b);
    let most = max(a, b);
    let first = clamp(least, vec4f(), width);
    let last = clamp(most, vec4f(), width);
    let swept = 0.5 * (last - first) * (last + first) + (max(most, width) - max(least, width)) * width;
    let mean = select(swept / max(most - least, vec4f(1e-12)), first, most - least < vec4f(1e-12));
    return max(dot(mean, end - start), 0.0);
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
fn covered_area(low: vec2f, high: vec2f, half_side: vec2f) -> f32 {
    let radius = half_side.x;
    if SHAPE == TURNED_SQUARE {
        return turned_square_area(low, high, half_side);
    } else if SHAPE == DISC {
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
