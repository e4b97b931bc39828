// The host's captured depth as a collider. It depends on the picture, so it has no twin.

// The camera is nine texels: the rows from the collider's space to homogeneous pixels, those of
// the inverse, and the depth of the near plane.
fn through(texel: u32, point: vec4f) -> vec4f {
    return vec4f(point * rows_at(texel), dot(point, floats_at(texel + 3)));
}

fn unproject(camera: u32, pixel: vec2i, depth: f32) -> vec3f {
    let point = through(camera + 4, vec4f(vec2f(pixel) + 0.5, depth, 1.0));
    return point.xyz / max(point.w, TINY);
}

fn depth_at(collider: Collider, pixel: vec2i) -> f32 {
    let inside = vec2u(clamp(pixel, vec2i(), vec2i(collider.sides.xy) - 1));
    return bulk_float(collider.first + inside.y * collider.sides.x + inside.x);
}

// Along the surface, by one pixel. Of the two neighbours it takes the nearer in depth, which is on
// the same object at an outline.
fn surface_step(camera: u32, collider: Collider, pixel: vec2i, depth: f32, offset: vec2i) -> vec3f {
    let ends = vec2f(depth_at(collider, pixel + offset), depth_at(collider, pixel - offset));
    let usable = vec2(all(pixel + offset < vec2i(collider.sides.xy)), all(pixel - offset >= vec2i()));
    let jumps = select(vec2f(FAR), abs(ends - depth), usable);
    let forward = jumps.x <= jumps.y;
    return unproject(camera, pixel + select(-offset, offset, forward), select(ends.y, ends.x, forward))
        - unproject(camera, pixel, depth);
}

fn near_depth(camera: u32, collider: Collider, place: vec3f) -> Near {
    let clip = through(camera, vec4f(place, 1.0));
    let at = clip.xy / max(clip.w, TINY);
    let in_view = (clip.w > 0.0) & all(at >= vec2f()) & all(at < vec2f(collider.sides.xy));
    let pixel = vec2i(select(vec2f(), at, in_view));
    let depth = depth_at(collider, pixel);
    let nearest = floats_at(camera + 8).x;
    let surface = unproject(camera, pixel, depth);
    let to_camera = unit_or(unproject(camera, pixel, nearest) - surface, vec3f(0.0, 1.0, 0.0));

    let across = surface_step(camera, collider, pixel, depth, vec2i(1, 0));
    let down = surface_step(camera, collider, pixel, depth, vec2i(0, 1));
    let either = unit_or(cross(across, down), to_camera);
    let normal = select(either, -either, dot(either, to_camera) < 0.0);
    let distance = dot(normal, place - surface);
    // Farther behind than its thickness, a particle is passing behind the object.
    let solid = in_view & (depth != 1.0 - nearest) & (distance > -collider.half_size.x);
    return Near(normal, select(FAR, distance, solid), 0.0);
}
