// The first collider along a straight path.

const MISS: f32 = 2.0;
// A field is searched in at most this many steps.
const MOST_STEPS: u32 = 256;
// A particle that slides on a curved surface may cut into it by this share of its path, before
// that counts as a new contact.
const SLIDING_SLACK: f32 = 0.1;

struct Hit {
    // Of the path, or `MISS`.
    share: f32,
    collider: u32,
    normal: vec3f,
    // From the start of the path to the tangent plane at the hit.
    gap: f32,
}

// How far particles stay from a surface, so that rounding never puts them behind it.
fn skin_at(position: vec3f) -> f32 {
    let size = abs(position);
    return 2.5e-4 + 5e-7 * max(size.x, max(size.y, size.z));
}

// Newton's method never overshoots the surface of a convex solid: so it runs forward to an
// obstacle, and backward from beyond a container's wall. A field has to be marched through.
fn sweep(step: Step, collider: Collider, start: vec3f, path: vec3f, skin: f32, slack: f32) -> Hit {
    let marched = collider.kind >= HEIGHT_FIELD;
    let backward = (collider.kind == ROUNDED_BOX) & (collider.side < 0.0);
    let span = max(length(path), TINY);
    var hit: Hit;
    var share = f32(backward);
    var steps = 0u;
    loop {
        let near = probe(step, collider, start + path * share, step.radius + skin);
        let distance = near.distance + slack;
        let closing = -dot(near.normal, path);
        let newton = share + distance / max(closing, TINY);
        let buried = (share == 0.0) & (distance < -2.0 * skin);

        var found = buried | ((closing > 0.0) & (distance <= 0.01 * skin) & (newton <= 1.0));
        var missed = (closing <= 0.0) | (newton > 1.0);
        var next = newton;
        if backward {
            missed = (steps == 0) & (distance >= 0.0);
            found = !missed & ((distance >= -0.01 * skin) | (share == 0.0));
            next = max(newton, 0.0);
        } else if marched {
            found = buried | ((closing > 0.0) & (distance <= 0.0));
            missed = share >= 1.0;
            let stride = max(distance * collider.caution, collider.least_step) / span;
            next = min(share + max(stride, 1.0 / f32(MOST_STEPS)), 1.0);
        } else if collider.kind == PLANE {
            found |= !missed;
        }
        hit = Hit(select(MISS, saturate(newton), found), 0, near.normal, near.distance + closing * share);
        continuing {
            share = next;
            steps++;
            break if found | missed | (steps > MOST_STEPS);
        }
    }
    return hit;
}

// `times` are the seconds from each end of the path to the end of the tick. The particle is
// sliding on the colliders in `grounds`.
fn first_hit(step: Step, start: vec3f, end: vec3f, times: vec2f, skin: f32, grounds: vec2u) -> Hit {
    var first: Hit;
    first.share = MISS;
    for (var index = 0u; index < step.colliders.y; index++) {
        let collider = collider_at(step, index);
        let path = end - start + collider.velocity * (times.y - times.x);
        let curved = (collider.kind >= HEIGHT_FIELD) | (collider.rounding > 0.0);
        let slack = select(0.0, 0.5 * skin + select(0.0, SLIDING_SLACK * length(path), curved), any(grounds == vec2u(index)));
        let hit = sweep(step, collider, start + collider.velocity * times.x, path, skin, slack);
        if hit.share < first.share {
            first = Hit(hit.share, index, hit.normal, hit.gap);
        }
    }
    return first;
}
