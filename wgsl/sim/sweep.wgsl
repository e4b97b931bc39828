// The first collider along a straight path.

const MISS: f32 = 2.0;
// A field is searched in at most this many steps.
const MOST_STEPS: u32 = 256;
// A particle that slides on a curved surface may cut into it by this share of its path, before
// that counts as a new contact.
const SLIDING_SLACK: f32 = 0.1;
// In skins. Within the first of a surface a particle touches it, and past the second it is buried.
const TOUCHING: f32 = 0.2;
const BURIED: f32 = 2.0;
// A path that closes on a surface by less than this is parallel to it, but for rounding.
const PARALLEL: f32 = 0.02;

struct Hit {
    // Of the path, or `MISS`.
    share: f32,
    collider: u32,
    normal: vec3f,
    // From the start of the path to the tangent plane at the hit.
    gap: f32,
    buried: bool,
}

// What a search leaves out.
struct Leeway {
    // Colliders that the particle slides on.
    grounds: vec3u,
    // Colliders that it is buried in, with no way out.
    ignored: vec2u,
    // Whether the path is its way out of one, and so may start in others.
    lifting: bool,
}

// How far particles stay from a surface, so that rounding never puts them behind it.
fn skin_at(position: vec3f) -> f32 {
    let size = abs(position);
    return 2.5e-4 + 2e-6 * max(size.x, max(size.y, size.z));
}

fn is_curved(collider: Collider) -> bool {
    return (collider.kind >= HEIGHT_FIELD) | (collider.rounding > 0.0);
}

// Newton's method never overshoots the surface of a convex solid: so it runs forward to an
// obstacle, and backward from beyond a container's wall. A field has to be marched through.
fn sweep(step: Step, collider: Collider, start: vec3f, path: vec3f, skin: f32, slack: f32) -> Hit {
    let marched = collider.kind >= HEIGHT_FIELD;
    let backward = (collider.kind == ROUNDED_BOX) & (collider.side < 0.0);
    let span = max(length(path), TINY);
    var hit: Hit;
    var share = 0.0;
    var steps = 0u;
    loop {
        let near = probe(step, collider, start + path * share, step.radius + skin);
        let distance = near.distance + slack;
        let closing = -dot(near.normal, path);
        let newton = share + distance / max(closing, TINY);
        let buried = (steps == 0) & (distance < -BURIED * skin);
        let touching = distance <= TOUCHING * skin;
        let reaches = (closing > PARALLEL * skin) & (touching | (newton <= 1.0));

        var found = buried | (reaches & touching);
        var missed = !reaches;
        var next = newton;
        if backward {
            missed = (steps == 1) & (distance >= 0.0);
            found = select(!missed & ((distance >= -TOUCHING * skin) | (share == 0.0)), found, steps == 0);
            next = select(max(newton, 0.0), 1.0, steps == 0);
        } else if marched {
            missed = share >= 1.0;
            // In the second half of its steps, it hurries to get to the end.
            let hurry = select(0.0, (1.0 - share) / f32(max(MOST_STEPS - steps, 1)), 2 * steps > MOST_STEPS);
            next = min(share + max(max(near.clearance, collider.least_step * collider.scale) / span, hurry), 1.0);
        } else if collider.kind == PLANE {
            found |= !missed;
        }
        hit = Hit(select(MISS, select(saturate(newton), 0.0, touching & (steps == 0)), found), 0, near.normal, near.distance + closing * share, buried);
        continuing {
            share = next;
            steps++;
            break if found | missed | (steps > MOST_STEPS);
        }
    }
    return hit;
}

// `times` are the seconds from each end of the path to the end of the tick.
fn first_hit(step: Step, start: vec3f, end: vec3f, times: vec2f, skin: f32, leeway: Leeway) -> Hit {
    var first: Hit;
    first.share = MISS;
    for (var index = 0u; index < step.colliders.y; index++) {
        let collider = collider_at(step, index);
        let path = end - start + collider.velocity * (times.y - times.x);
        let sliding = 0.5 * skin + select(0.0, SLIDING_SLACK * length(path), is_curved(collider));
        let slack = select(0.0, sliding, any(leeway.grounds == vec3u(index)));
        let hit = sweep(step, collider, start + collider.velocity * times.x, path, skin, slack);
        // Of two that it meets together, the first in the list wins, not the rounding.
        let margin = min(TOUCHING * skin / max(length(path), TINY), 0.5);
        if (hit.share < first.share - margin) & all(leeway.ignored != vec2u(index)) & !(hit.buried & leeway.lifting) {
            first = hit;
            first.collider = index;
        }
    }
    return first;
}
