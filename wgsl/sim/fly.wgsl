// Takes every particle through a tick, and counts what is left.

// One lane's count.
struct Census {
    live: u32,
    expiring: u32,
    extent: u32,
    low: vec3f,
    high: vec3f,
}

var<workgroup> free_masks: array<atomic<u32>, MASKS_PER_GROUP>;
// Those that live in the low half, and those that expire in the high half.
var<workgroup> group_lives: atomic<u32>;
var<workgroup> group_extent: atomic<u32>;
var<workgroup> group_bounds: array<atomic<i32>, 6>;

struct Steering {
    body: Body,
    push: Push,
}

fn steer(source: Source, step: Step, mote: Mote, traits: Traits, age: f32, stage: vec2f, dt: f32) -> Steering {
    let bits = random(source.stream, mote.id, CUSTOM);
    let chance = vec4f(uniform_from(bits.x), uniform_from(bits.y), uniform_from(bits.z), uniform_from(bits.w));
    let life = age / float_of(traits.lifetime);
    let own = own_motion(
        Moving(mote.position, mote.velocity, vec3f(), chance, mote.id, age * UNIT_SECONDS, life, dt, step.time),
        step.parameters,
    );
    let moves = (dt > 0.0) & (mote.status == FLYING);
    let velocity = flatten(select(mote.velocity, own.velocity, moves), step.flat);
    let body = Body(
        select(mote.position, own.position, moves),
        select(velocity, within_speed(velocity, step.max_speed), length(velocity) > step.max_speed),
    );
    let drag = source.drag * max(modulation(step.drag_tracks, stage), 0.0);
    var push = add_forces(step, body, Push(source.gravity + select(vec3f(), own.acceleration, moves), drag), stage, dt);
    push.acceleration = flatten(push.acceleration, step.flat);
    return Steering(body, limit_push(body, push, step.max_speed, dt));
}

// `index` numbers the slot within its instance.
fn advance(source: Source, step: Step, before: Mote, index: u32) -> Mote {
    var mote = before;
    let traits = traits_of(source, mote.id);
    let age = age_of(source, mote);
    let begin = age - min(age, step.length);
    let end = max(min(age, traits.lifetime), begin);
    let dt = float_of(end - begin) * UNIT_SECONDS;
    let after = float_of(age - end);
    let stage = stage_of(source, traits, 0.5 * float_of(begin + end), mote.velocity);

    var steering = Steering(Body(mote.position, mote.velocity), Push(source.gravity, source.drag));
    if has(STEERED) {
        steering = steer(source, step, mote, traits, float_of(begin), stage, dt);
    }
    var journey: Journey;
    if has(COLLIDES) {
        journey = travel(step, steering.body, mote.status, steering.push, dt, after * UNIT_SECONDS);
    } else {
        journey.body = coast(steering.body, steering.push, dt);
        journey.status = mote.status;
    }
    let cut_short = select(0.0, journey.unflown / UNIT_SECONDS, journey.status == ENDED);
    // What a user's function has sent to infinity or NaN is of no more use.
    let lost = has(STEERED) && !all(abs(journey.body.position) + abs(journey.body.velocity) < vec3f(FAR));
    journey.status = select(journey.status, ENDED, ((age >= traits.lifetime) & (step.length > 0)) | lost);

    mote.previous = steering.body.position;
    mote.position = journey.body.position;
    mote.velocity = journey.body.velocity;
    mote.status = select(journey.status, FREE, lost);
    mote.until = select(1.0 + journey.clear / TICK, 1.0 - (after + cut_short) / 256.0, journey.status == ENDED);
    if has(METERED) {
        mote.spin = select(traits.spin * modulation(step.spin_tracks, stage), 0.0, mote.status == STUCK);
        mote.turned += phase_of(mote.spin * dt);
        mote.travelled += distance(mote.previous, mote.position);
    }
    if has(PARENT) {
        let trace = Trace(
            steering.body,
            journey,
            age < TICK_UNITS,
            vec2f(float_of(begin), float_of(end) - cut_short),
            vec2f(float_of(age - begin), after + cut_short),
            vec2f(before.travelled, mote.travelled),
        );
        announce(source, step, index, mote, traits, trace, is_live(before) & (step.length > 0) & !lost);
    }
    return mote;
}

fn is_live(mote: Mote) -> bool {
    return (mote.status == FLYING) | (mote.status == STUCK);
}

// An integer that sorts as the float does.
fn ordered(value: f32) -> i32 {
    let bits = bitcast<i32>(value);
    return bits ^ ((bits >> 31) & 0x7fffffff);
}

// Bits for the slots of one mask that lie before `end`.
fn slots_before(mask: u32, end: u32) -> u32 {
    let count = min(end - min(end, mask * 32), 32);
    return select((1u << count) - 1, 0xffffffffu, count == 32);
}

// How many of the work's slots can hold a particle, now that births have filled the lowest.
fn slots_in_use(step: Step, work: Work) -> u32 {
    let tally = &tallies[work.tally];
    let births = accounts[step.account].births;
    let filled = min(births - min(births, (*tally).before), (*tally).count);
    return max((*tally).extent, work.count - (*tally).count + filled);
}

fn report(step: Step, work: Work, lane: u32, census: Census) {
    if census.extent > 0 {
        atomicAdd(&group_lives, census.live | (census.expiring << 16));
        atomicMax(&group_extent, census.extent);
        atomicMin(&group_bounds[0], ordered(census.low.x));
        atomicMin(&group_bounds[1], ordered(census.low.y));
        atomicMin(&group_bounds[2], ordered(census.low.z));
        atomicMin(&group_bounds[3], ~ordered(census.high.x));
        atomicMin(&group_bounds[4], ~ordered(census.high.y));
        atomicMin(&group_bounds[5], ~ordered(census.high.z));
    }
    // The tally is read before the loop, and may be written only when every lane has read it.
    storageBarrier();
    workgroupBarrier();

    let account = &accounts[step.account];
    for (var mask = lane; mask < MASKS_PER_GROUP; mask += LANES) {
        tallies[work.tally].free[mask] = atomicLoad(&free_masks[mask]);
    }
    if lane < 3 {
        atomicMin(&(*account).low[lane], atomicLoad(&group_bounds[lane]));
        atomicMax(&(*account).high[lane], ~atomicLoad(&group_bounds[lane + 3]));
    }
    if lane == 0 {
        let lives = atomicLoad(&group_lives);
        tallies[work.tally].count = work.count - (lives & 0xffff);
        tallies[work.tally].extent = atomicLoad(&group_extent);
        atomicAdd(&(*account).live, lives & 0xffff);
        atomicAdd(&(*account).expiring, lives >> 16);
    }
}

@compute @workgroup_size(LANES)
fn fly(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let work = find_work(group.x);
    let source = sources[work.span];
    let step = step_at(source.step);
    let in_use = select(work.count, slots_in_use(step, work), step.length > 0);
    for (var mask = lane; mask < MASKS_PER_GROUP; mask += LANES) {
        atomicStore(&free_masks[mask], slots_before(mask, work.count) & ~slots_before(mask, in_use));
    }
    if lane < 6 {
        atomicStore(&group_bounds[lane], 0x7fffffffi);
        atomicStore(&group_lives, 0u);
        atomicStore(&group_extent, 0u);
    }
    workgroupBarrier();

    let first_read = work.first_slot - spans[work.span].base;
    var census: Census;
    census.low = vec3f(FAR);
    census.high = vec3f(-FAR);
    for (var i = lane; i < in_use; i += LANES) {
        let index = work.first_id + i;
        var mote = load_mote(first_read + i);
        mote.status = select(FREE, mote.status, (index < step.valid) & is_live(mote));
        let held = mote.status != FREE;
        mote = advance(source, step, mote, index);
        mote.status = select(FREE, mote.status, held);
        mote.position += step.shift;
        mote.previous += step.shift;
        store_motion(work.first_slot + i, mote);

        let lives = is_live(mote);
        let expires = age_of(source, mote) + TICK_UNITS >= traits_of(source, mote.id).lifetime;
        census.live += u32(lives);
        census.expiring += u32(lives & expires);
        census.extent = select(census.extent, i + 1, held);
        census.low = select(census.low, min(census.low, mote.position), lives);
        census.high = select(census.high, max(census.high, mote.position), lives);
        if !lives {
            atomicOr(&free_masks[i >> 5], 1u << (i & 31));
        }
    }
    report(step, work, lane, census);
}
