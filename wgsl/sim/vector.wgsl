// Small geometry that the emitter's kernels share.

const TINY: f32 = 1e-12;

fn unit_or(vector: vec3f, otherwise: vec3f) -> vec3f {
    let size = length(vector);
    return select(otherwise, vector / max(size, TINY), size > TINY);
}

// With the part along `normal` taken out. `normal` is a unit vector or zero.
fn flatten(vector: vec3f, normal: vec3f) -> vec3f {
    return vector - normal * dot(normal, vector);
}

// Turns `vector` as the shortest turn from +Y to the unit `axis` does.
fn turn_to(axis: vec3f, vector: vec3f) -> vec3f {
    // Near -Y that turn is unsteady, so half a turn about Z comes first.
    let side = select(1.0, -1.0, axis.y < -0.9);
    let start = vector * vec3f(side, side, 1.0);
    let pivot = cross(vec3f(0.0, side, 0.0), axis);
    let swept = cross(pivot, start);
    return start + swept + cross(pivot, swept) / (1.0 + side * axis.y);
}
