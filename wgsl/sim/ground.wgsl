// Sliding on up to three surfaces at once.

const NO_COLLIDER: u32 = 0xffffffff;

// The latest first. An unused place has a zero normal.
struct Ground {
    colliders: vec3u,
    normals: mat3x3f,
    frictions: vec3f,
}

// Relative to the surface.
struct Slide {
    velocity: vec3f,
    acceleration: vec3f,
}

fn no_ground() -> Ground {
    var ground: Ground;
    ground.colliders = vec3u(NO_COLLIDER);
    return ground;
}

// With one more surface, and without those whose groove with it it crosses faster than `gentle`.
fn stand_on(ground: Ground, collider: u32, normal: vec3f, friction: f32, velocity: vec3f, gentle: f32) -> Ground {
    let sines = vec2f(length(cross(normal, ground.normals[0])), length(cross(normal, ground.normals[1])));
    let kept = select(vec2f(), vec2f(1.0), ((velocity * ground.normals).xy < gentle * sines) & (sines > vec2f(0.01)));
    return Ground(
        vec3u(collider, ground.colliders.xy),
        mat3x3f(normal, ground.normals[0] * kept.x, ground.normals[1] * kept.y),
        vec3f(friction, ground.frictions.xy),
    );
}

// `trial` if it goes into no surface and keeps more of the load than `best`.
fn freer(best: Slide, trial: Slide, normals: mat3x3f, load: f32) -> Slide {
    let better = all(trial.acceleration * normals >= vec3f(-1e-4 * load))
        & (dot(trial.acceleration, trial.acceleration) > dot(best.acceleration, best.acceleration));
    return Slide(select(best.velocity, trial.velocity, better), select(best.acceleration, trial.acceleration, better));
}

fn along_surface(wanted: Slide, normal: vec3f) -> Slide {
    return Slide(flatten(wanted.velocity, normal), flatten(wanted.acceleration, normal));
}

fn along_groove(wanted: Slide, a: vec3f, b: vec3f) -> Slide {
    let edge = cross(a, b);
    let line = select(vec3f(), unit_or(edge, vec3f()), dot(edge, edge) > 1e-4);
    return Slide(line * dot(line, wanted.velocity), line * dot(line, wanted.acceleration));
}

// Of flying free, each surface, each groove between two, and standing still, it takes the way that
// keeps most of its load. So the order in which it met them does not matter.
fn slide(wanted: Slide, ground: Ground, dt: f32) -> Slide {
    let n = ground.normals;
    let load = length(wanted.acceleration);
    var way = freer(Slide(wanted.velocity, 0.0 * wanted.velocity), wanted, n, load);
    way = freer(way, along_surface(wanted, n[0]), n, load);
    way = freer(way, along_surface(wanted, n[1]), n, load);
    way = freer(way, along_surface(wanted, n[2]), n, load);
    way = freer(way, along_groove(wanted, n[0], n[1]), n, load);
    way = freer(way, along_groove(wanted, n[0], n[2]), n, load);
    way = freer(way, along_groove(wanted, n[1], n[2]), n, load);

    // Where no load is left to choose a way, the surfaces that bear it still hold its velocity.
    let reaction = way.acceleration - wanted.acceleration;
    let shares = max(reaction * n, vec3f());
    let bearing = select(vec3f(), vec3f(1.0), shares > vec3f(1e-3 * load));
    let first = n[0] * bearing.x;
    let second = unit_or(select(vec3f(), flatten(n[1], first), length(flatten(n[1], first)) > 0.01), vec3f()) * bearing.y;
    let rest = flatten(flatten(n[2], first), second);
    let third = unit_or(select(vec3f(), rest, length(rest) > 0.01), vec3f()) * bearing.z;
    let still = dot(way.acceleration, way.acceleration) <= 1e-8 * load * load;
    let velocity = select(way.velocity, flatten(flatten(flatten(wanted.velocity, first), second), third), still);

    let grip = dot(ground.frictions, shares) * dot(reaction, reaction) / max(dot(shares, shares), TINY);
    let drift = velocity + way.acceleration * dt;
    let held = length(drift) < grip * dt;
    let rubbed = way.acceleration - unit_or(drift, vec3f()) * grip;
    return Slide(select(velocity, vec3f(), held), select(rubbed, vec3f(), held));
}
