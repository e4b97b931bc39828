// Colliders, as a list of tagged records, and the distance to each.

const PLANE: u32 = 0;
const ROUNDED_BOX: u32 = 1;
const HEIGHT_FIELD: u32 = 2;
const DISTANCE_FIELD: u32 = 3;
const DEPTH: u32 = 4;

const BOUNCE: u32 = 0;
const STICK: u32 = 1;

const COLLIDER_TEXELS: u32 = 8;
const FAR: f32 = 1e18;

struct Collider {
    // From the particles' space to its own, where it stands at the end of the tick.
    to_own: mat3x4f,
    // A height field has the height of the value 1 in y. Captured depth has its thickness in x.
    half_size: vec3f,
    rounding: f32,
    velocity: vec3f,
    // 1 keeps particles out, and -1 in.
    side: f32,
    bounce: f32,
    friction: f32,
    // A ray may step this share of a field's distance, and at least this far, in its own units.
    caution: f32,
    least_step: f32,
    sides: vec3u,
    // Where its values start in `bulk`.
    first: u32,
    kind: u32,
    contact: u32,
    // The least that one of its own units spans.
    scale: f32,
}

// The tangent plane that is nearest to a point.
struct Near {
    normal: vec3f,
    distance: f32,
    // How far a ray can surely go.
    clearance: f32,
}

fn collider_at(step: Step, index: u32) -> Collider {
    let texel = step.colliders.x + index * COLLIDER_TEXELS;
    let a = floats_at(texel + 3);
    let b = floats_at(texel + 4);
    let c = floats_at(texel + 5);
    let d = words_at(texel + 6);
    let e = words_at(texel + 7);
    return Collider(rows_at(texel), a.xyz, a.w, b.xyz, b.w, c.x, c.y, c.z, c.w, d.xyz, d.w, e.x, e.y, bitcast<f32>(e.z));
}

fn near_box(half_size: vec3f, place: vec3f) -> Near {
    let beyond = abs(place) - half_size;
    let outside = max(beyond, vec3f());
    let nearest = max(beyond.x, max(beyond.y, beyond.z));
    let face = select(select(vec3f(0.0, 0.0, 1.0), vec3f(1.0, 0.0, 0.0), beyond.x == nearest), vec3f(0.0, 1.0, 0.0), beyond.y == nearest);
    let normal = unit_or(outside, face);
    let distance = length(outside) + min(nearest, 0.0);
    return Near(select(normal, -normal, place < vec3f()), distance, distance);
}

// Within one cell of a grid's layer: the slopes along the row and across rows, and the value.
fn bilinear(collider: Collider, first: u32, part: vec2f) -> vec3f {
    let start = vec2f(bulk_float(first), bulk_float(first + collider.sides.x));
    let rise = vec2f(bulk_float(first + 1), bulk_float(first + collider.sides.x + 1)) - start;
    let along = start + rise * part.x;
    return vec3f(rise.x + (rise.y - rise.x) * part.y, along.y - along.x, along.x + (along.y - along.x) * part.y);
}

// Nothing of a field is solid beyond the `wall` of its box.
fn walled(collider: Collider, wall: Near, normal: vec3f, distance: f32) -> Near {
    let at_wall = (wall.distance > distance) & ((wall.distance > 0.0) | (distance < -collider.least_step));
    return Near(
        select(normal, wall.normal, at_wall),
        select(distance, wall.distance, at_wall),
        max(wall.distance, collider.side * distance * collider.caution),
    );
}

fn near_heights(collider: Collider, place: vec3f) -> Near {
    let cells = vec2f(collider.sides.xy - 1);
    let per_unit = 0.5 * cells / collider.half_size.xz;
    let at = clamp(place.xz * per_unit + 0.5 * cells, vec2f(), cells);
    let cell = vec2u(min(at, cells - 1.0));
    let ground = collider.half_size.y * bilinear(collider, collider.first + cell.y * collider.sides.x + cell.x, at - vec2f(cell));
    let normal = normalize(vec3f(-ground.x * per_unit.x, 1.0, -ground.y * per_unit.y));
    // It is a column, with walls at its edges.
    let wall = near_box(vec3f(collider.half_size.x, FAR, collider.half_size.z), place);
    return walled(collider, wall, normal, (place.y - ground.z) * normal.y);
}

fn near_distances(collider: Collider, place: vec3f) -> Near {
    let cells = vec3f(collider.sides - 1);
    let per_unit = 0.5 * cells / collider.half_size;
    let at = clamp(place * per_unit + 0.5 * cells, vec3f(), cells);
    let cell = vec3u(min(at, cells - 1.0));
    let part = at - vec3f(cell);
    let first = collider.first + (cell.z * collider.sides.y + cell.y) * collider.sides.x + cell.x;
    let front = bilinear(collider, first, part.xy);
    let rise = bilinear(collider, first + collider.sides.x * collider.sides.y, part.xy) - front;
    let inside = front + rise * part.z;
    let normal = unit_or(vec3f(inside.xy, rise.z) * per_unit, vec3f(0.0, 1.0, 0.0));
    return walled(collider, near_box(collider.half_size, place), normal, inside.z);
}

// The distance that is left once a particle of `radius` has been fitted in.
fn probe(step: Step, collider: Collider, position: vec3f, radius: f32) -> Near {
    let place = vec4f(position, 1.0) * collider.to_own;
    var own = Near(vec3f(0.0, 1.0, 0.0), place.y, 0.0);
    if has(BOXES) && collider.kind == ROUNDED_BOX {
        own = near_box(collider.half_size, place);
    } else if has(HEIGHTS) && collider.kind == HEIGHT_FIELD {
        own = near_heights(collider, place);
    } else if has(DISTANCES) && collider.kind == DISTANCE_FIELD {
        own = near_distances(collider, place);
    } else if has(DEPTHS) && collider.kind == DEPTH {
        own = near_depth(step.depth_camera, collider, place);
    }
    // Dividing by the gradient's length undoes the collider's scale, and its tilt out of the plane.
    let gradient = flatten((collider.to_own * own.normal).xyz, step.flat);
    let steepness = length(gradient);
    let scale = collider.side / max(steepness, TINY);
    let distance = select(FAR, (own.distance - collider.rounding) * scale - radius, steepness > 1e-9);
    return Near(gradient * scale, distance, own.clearance * collider.scale - radius);
}
