// Splats a batch's small particles, and marks the other visible ones to be drawn as quads.

var<workgroup> group_masks: array<atomic<u32>, MASKS_PER_GROUP>;
var<workgroup> group_count: atomic<u32>;

@compute @workgroup_size(LANES)
fn sift(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    for (var mask = lane; mask < MASKS_PER_GROUP; mask += LANES) {
        atomicStore(&group_masks[mask], 0u);
    }
    if lane == 0 {
        atomicStore(&group_count, 0u);
    }
    workgroupBarrier();

    let frame = current_frame;
    let work = find_work(group.x);
    let source = sources[work.span];
    let span = spans[work.span];
    var count = 0u;
    let slots = occupied(work);
    for (var i = lane; i < slots; i += LANES) {
        let local = particle(source, work.first_slot + i, work.first_id + i);
        let sprite = project(frame, span, local);
        if 2.0 * sprite.radius > frame.splat_width {
            atomicOr(&group_masks[i >> 5], 1u << (i & 31));
            count++;
        } else if SPLATS != NO_SPLATS && sprite.radius > 0.0 {
            splat(frame, sprite, local.id);
        }
    }
    atomicAdd(&group_count, count);
    workgroupBarrier();

    for (var mask = lane; mask < MASKS_PER_GROUP; mask += LANES) {
        marks[group.x].masks[mask] = atomicLoad(&group_masks[mask]);
    }
    if lane == 0 {
        marks[group.x].count = atomicLoad(&group_count);
    }
}
