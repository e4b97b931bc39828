// Even places within an area, and the area's normal at each.

override AREA: u32;
const LINE: u32 = 0;
const RING: u32 = 1;
const BOX: u32 = 2;
const SPHERE: u32 = 3;
const CONE: u32 = 4;
const POINTS: u32 = 5;
const MASK: u32 = 6;

struct Area {
    // Full sizes; for a ring or a sphere, the outer and inner radii; for a cone, radius and height.
    size: vec3f,
    shell: bool,
    planar: bool,
    // How many points or triangles there are, or a mask's width and height.
    items: vec2u,
    // Where they start in `bulk`. Masks and meshes start with each item's share of 2^31.
    first: u32,
}

struct Place {
    position: vec3f,
    normal: vec3f,
}

// A direction drawn evenly from those about +Y, within a cone whose side is `turns` from it.
fn in_cone(turns: f32, planar: bool, bits: vec2u) -> vec3f {
    // Both halves come from squares, so that neither pole loses its digits.
    let half = turn_direction(phase_of(0.5 * turns));
    let down = half.y * half.y * uniform_from(bits.x);
    let up = half.x * half.x + half.y * half.y * (1.0 - uniform_from(bits.x));
    let around = 2.0 * sqrt(up * down) * turn_direction(bits.y);
    let fan = turn_direction(phase_of(turns * (2.0 * uniform_from(bits.x) - 1.0)));
    return select(vec3f(around.x, up - down, around.y), vec3f(fan.y, fan.x, 0.0), planar);
}

fn either_side(bits: u32) -> f32 {
    return select(-1.0, 1.0, bits >= 0x80000000u);
}

fn on_line(area: Area, bits: vec4u) -> Place {
    let around = select(turn_direction(bits.y), vec2f(either_side(bits.y), 0.0), area.planar);
    return Place(area.size * (uniform_from(bits.x) - 0.5), vec3f(0.0, around));
}

fn in_ring(area: Area, bits: vec4u) -> Place {
    let around = turn_direction(bits.y);
    let normal = select(vec3f(around.x, 0.0, -around.y), vec3f(around, 0.0), area.planar);
    let squares = area.size.yx * area.size.yx;
    let radius = sqrt(squares.x + (squares.y - squares.x) * uniform_from(bits.x));
    return Place(normal * select(radius, area.size.x, area.shell), normal);
}

fn in_box(area: Area, bits: vec4u) -> Place {
    let size = select(area.size, vec3f(area.size.xy, 0.0), area.planar);
    let inside = size * (vec3f(uniform_from(bits.x), uniform_from(bits.y), uniform_from(bits.z)) - 0.5);
    let faces = select(size.yzx * size.zxy, size.yxz, area.planar);
    let pick = uniform_from(bits.w << 1) * (faces.x + faces.y + faces.z);
    let face = vec3((pick < faces.x), (pick >= faces.x) & (pick < faces.x + faces.y), (pick >= faces.x + faces.y));
    let normal = select(vec3f(), vec3f(either_side(bits.w)), face);
    let outward = unit_or(inside, vec3f(0.0, 1.0, 0.0));
    return Place(select(inside, 0.5 * size * normal, face & vec3(area.shell)), select(outward, normal, area.shell));
}

// Distributed as the distance from the middle of a ball (power 3) or a disc (2): the greatest of
// that many uniform numbers.
fn outward_share(power: u32, bits: vec2u) -> f32 {
    let first = uniform_from(bits.x);
    let second = select(0.0, uniform_from(bits.y), power >= 2);
    return max(max(first, second), select(0.0, uniform_from(spare_bits(bits)), power >= 3));
}

fn in_sphere(area: Area, bits: vec4u) -> Place {
    let normal = in_cone(0.5, area.planar, bits.xy);
    let share = select(outward_share(3 - u32(area.planar), bits.zw), 1.0, area.shell);
    return Place(normal * (area.size.x * share), normal);
}

fn in_cone_area(area: Area, bits: vec4u) -> Place {
    let around = select(turn_direction(bits.y), vec2f(either_side(bits.y), 0.0), area.planar);
    let across = select(sqrt(uniform_from(bits.x)), uniform_from(bits.x), area.planar);
    let end = area.size * vec3f(around.x, 1.0, around.y) * select(vec3f(across, 1.0, across), vec3f(1.0), area.shell);
    let side = vec3f(around.x * area.size.y, -area.size.x, around.y * area.size.y);
    let share = outward_share(3 - u32(area.planar) - u32(area.shell), bits.zw);
    return Place(end * share, unit_or(select(end, side, area.shell), vec3f(0.0, 1.0, 0.0)));
}

fn bulk_vector(index: u32) -> vec3f {
    return vec3f(bulk_float(index), bulk_float(index + 1), bulk_float(index + 2));
}

fn weighted_item(area: Area, bits: u32) -> u32 {
    var item = 0u;
    for (var candidates = area.items.x * area.items.y; candidates > 1; candidates -= candidates >> 1) {
        let middle = item + (candidates >> 1);
        item = select(item, middle, bulk[area.first + middle] <= bits >> 1);
    }
    return item;
}

fn at_point(area: Area, bits: vec4u) -> Place {
    let point = bulk_vector(area.first + 3 * whole_below(area.items.x, bits.x));
    return Place(point, unit_or(point, vec3f(0.0, 1.0, 0.0)));
}

fn in_mask(area: Area, bits: vec4u) -> Place {
    let item = weighted_item(area, bits.x);
    let pixel = vec2f(vec2u(item % area.items.x, item / area.items.x)) + vec2f(uniform_from(bits.y), uniform_from(bits.z));
    let position = area.size * vec3f((pixel / vec2f(area.items) - 0.5) * vec2f(1.0, -1.0), 0.0);
    return Place(position, select(vec3f(0.0, 0.0, 1.0), position, area.planar));
}

fn on_mesh(area: Area, bits: vec4u) -> Place {
    let corners = area.first + area.items.x + 9 * weighted_item(area, bits.x);
    let origin = bulk_vector(corners);
    let a = bulk_vector(corners + 3) - origin;
    let b = bulk_vector(corners + 6) - origin;
    let square = vec2f(uniform_from(bits.y), uniform_from(bits.z));
    let folded = select(square, 1.0 - square, square.x + square.y > 1.0);
    return Place(origin + a * folded.x + b * folded.y, cross(a, b));
}

fn place_in(area: Area, bits: vec4u) -> Place {
    var place: Place;
    if AREA == LINE {
        place = on_line(area, bits);
    } else if AREA == RING {
        place = in_ring(area, bits);
    } else if AREA == BOX {
        place = in_box(area, bits);
    } else if AREA == SPHERE {
        place = in_sphere(area, bits);
    } else if AREA == CONE {
        place = in_cone_area(area, bits);
    } else if AREA == POINTS {
        place = at_point(area, bits);
    } else if AREA == MASK {
        place = in_mask(area, bits);
    } else {
        place = on_mesh(area, bits);
    }
    let kept = vec3f(1.0, 1.0, select(1.0, 0.0, area.planar));
    return Place(place.position * kept, unit_or(place.normal * kept, vec3f(0.0, 1.0, 0.0)));
}
