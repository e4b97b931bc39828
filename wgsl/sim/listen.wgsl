// Numbers the births that a parent's events give, within each workgroup's share of its slots.

@compute @workgroup_size(LANES)
fn listen(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let work = find_work(group.x);
    let first = step_at(sources[work.span].step).first_event + work.first_id;
    let share = (work.count + LANES - 1) / LANES;
    let own = first + min(vec2u(lane, lane + 1) * share, vec2u(work.count));

    var births = 0u;
    for (var event = own.x; event < own.y; event++) {
        births += events[event].births;
    }
    let sums = sum_lanes(lane, LANES, vec2u(births, 0));
    var before = sums.before.x;
    for (var event = own.x; event < own.y; event++) {
        events[event].before = before;
        before += events[event].births;
    }
    if lane == 0 {
        tallies[work.tally].count = sums.total.x;
    }
}
