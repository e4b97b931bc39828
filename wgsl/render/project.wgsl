// From a particle to a sprite, and the marks by which `sift` tells `gather` which ones to keep.

struct Marks {
    count: u32,
    // A bit for each of the workgroup's particles.
    masks: array<u32, MASKS_PER_GROUP>,
}

@group(2) @binding(1) var<storage, read_write> marks: array<Marks>;

fn project(frame: Frame, span: Span, local: Particle) -> Sprite {
    let clip = span.transform * vec4f(local.position, 1.0);
    let scale = 1.0 / max(clip.w, 1e-20);
    let depth = clip.z * scale;
    var center = clip.xy * scale;
    var radius = 0.5 * local.size * (span.size_scale.x * scale + span.size_scale.y);
    if SHAPE == POINT {
        center = floor(center) + 0.5;
        radius = 0.5;
    }
    let reach = radius * select(1.0, 1.4142136, SHAPE == TURNED_SQUARE);
    let on_screen = all(center + reach > vec2f()) & all(center - reach < frame.size);
    let in_depth = (clip.w > 0.0) & (depth >= frame.depth_range.x) & (depth <= frame.depth_range.y);
    let visible = on_screen & in_depth & (local.color.a > 0.0) & (local.alive != 0);
    let color = min(local.color * span.tint, vec4f(BRIGHTEST));
    return Sprite(center, select(0.0, radius, visible), depth, color, local.rotation / 90.0);
}
