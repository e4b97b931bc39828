// Advances every particle of a batch.

@compute @workgroup_size(LANES)
fn tick(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let work = find_work(group.x);
    let source = sources[work.span];
    for (var i = lane; i < work.count; i += LANES) {
        advance(source, work.first_slot + i, work.first_id + i);
    }
}
