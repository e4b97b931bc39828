// Writes particles out in world space, from the function that drawing uses, for the host to read.

@group(2) @binding(0) var<storage, read_write> inspected: array<Particle>;

fn in_world(local: Particle, span: Span) -> Particle {
    var placed = local;
    placed.position = (span.transform * vec4f(local.position, 1.0)).xyz;
    placed.size *= span.size_scale.x + span.size_scale.y;
    placed.velocity = (span.transform * vec4f(local.velocity, 0.0)).xyz;
    placed.color *= span.tint;
    return placed;
}

@compute @workgroup_size(LANES)
fn inspect(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let work = find_work(group.x);
    let source = sources[work.span];
    let span = spans[work.span];
    for (var i = lane; i < work.count; i += LANES) {
        let local = particle(source, work.first_slot + i, work.first_id + i);
        inspected[work.first_id + i - span.base] = in_world(local, span);
    }
}
