// One workgroup for each instance: numbers its free slots and its parent's births across
// workgroups, and decides how many births have room.

// A lane's share of some tallies: the first, and the one after the last.
fn share_of(lane: u32, first: u32, count: u32) -> vec2u {
    return first + min(vec2u(lane, lane + 1) * ((count + LANES - 1) / LANES), vec2u(count));
}

fn sum_of(share: vec2u) -> u32 {
    var sum = 0u;
    for (var tally = share.x; tally < share.y; tally++) {
        sum += tallies[tally].count;
    }
    return sum;
}

fn number(share: vec2u, first: u32) {
    var before = first;
    for (var tally = share.x; tally < share.y; tally++) {
        tallies[tally].before = before;
        before += tallies[tally].count;
    }
}

fn settle_account(step: Step, free: u32, heard: u32) {
    let account = &accounts[step.account];
    let kept = step.restart == 0;
    let offered = step.offered + heard;
    let staying = atomicLoad(&(*account).live) - atomicLoad(&(*account).expiring);
    let births = min(offered, min(free, step.limit - min(staying, step.limit)));
    let first_id = select(step.first_id, select(0u, (*account).offered, kept), has(CHILD));
    let dropped = select(0u, (*account).dropped, kept);

    (*account).offered = first_id + offered;
    (*account).dropped = dropped + min(offered - births, ~dropped);
    (*account).first_id = first_id;
    (*account).births = births;
    (*account).tick = step.stamp.xy;
    (*account).run = step.stamp.z;
    atomicStore(&(*account).live, 0u);
    atomicStore(&(*account).expiring, 0u);
    for (var axis = 0; axis < 3; axis++) {
        atomicStore(&(*account).low[axis], 0x7fffffffi);
        atomicStore(&(*account).high[axis], -0x7fffffffi);
    }
}

@compute @workgroup_size(LANES)
fn allot(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let work = find_work(group.x);
    let step = step_at(sources[work.span].step);
    let groups = vec2u(spans[work.span].tallies, groups_of(step.events));
    let slots = share_of(lane, work.tally, groups.x);
    let heard = share_of(lane, step.first_event_tally, groups.y);

    let sums = sum_lanes(lane, min(max(groups.x, groups.y), LANES), vec2u(sum_of(slots), sum_of(heard)));
    number(slots, sums.before.x);
    number(heard, sums.before.y);
    if lane == 0 {
        settle_account(step, sums.total.x, sums.total.y);
    }
}
