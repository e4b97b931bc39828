// Puts a tick's births into the lowest free slots, in birth order. The work's ids number the births.

// Kinds of velocity.
const VECTOR: u32 = 0;
const ABOUT_NORMAL: u32 = 2;

const ON_THE_WAY: u32 = 0xffffffff;

// Times within a volley are in 2^-30 ticks, of which an age unit has this many bits.
const FINE_BITS: u32 = 22;

// It follows the `Step` in the table.
struct Launch {
    // From the layer's space to the particles', at the start of the tick and at its end.
    start: mat3x4f,
    end: mat3x4f,
    // From the space of the parent's particles.
    from_parent: mat3x4f,
    area: Area,
    align: bool,
    // A cone has its speeds in x.
    min_velocity: vec3f,
    kind: u32,
    velocity_range: vec3f,
    cone_turns: f32,
    direction: vec3f,
    inherit: f32,
}

// When and where a particle starts, before its own place and velocity are added.
struct Cradle {
    // Whole age units to the end of the tick, and the share of one more.
    age: u32,
    remainder: f32,
    position: vec3f,
    velocity: vec3f,
    axis: vec3f,
    tint: vec3f,
    // The texel of the transform that the host asked for it at, or `ON_THE_WAY`.
    place: u32,
}

fn launch_at(texel: u32, step: Step) -> Launch {
    let a = words_at(texel + 9);
    let b = words_at(texel + 10);
    let c = words_at(texel + 11);
    let d = floats_at(texel + 12);
    let e = floats_at(texel + 13);
    return Launch(
        rows_at(texel),
        rows_at(texel + 3),
        rows_at(texel + 6),
        Area(bitcast<vec3f>(a.xyz), a.w != 0, any(step.flat != vec3f()), b.xy, b.z), b.w != 0,
        bitcast<vec3f>(c.xyz), c.w,
        d.xyz, d.w,
        e.xyz, e.w,
    );
}

// The last of some tallies that starts at or before `rank`.
fn find_tally(first: u32, count: u32, rank: u32) -> u32 {
    var tally = first;
    for (var candidates = count; candidates > 1; candidates -= candidates >> 1) {
        let middle = tally + (candidates >> 1);
        tally = select(tally, middle, tallies[middle].before <= rank);
    }
    return tally;
}

fn nth_free_slot(tally: u32, rank: u32) -> u32 {
    var left = rank;
    var slot = 0u;
    var mask: u32;
    loop {
        mask = tallies[tally].free[slot >> 5];
        let passed = (countOneBits(mask) <= left) & (slot < GROUP_SLOTS - 32);
        left -= select(0u, countOneBits(mask), passed);
        slot += select(0u, 32u, passed);
        continuing {
            break if !passed;
        }
    }
    for (var width = 16u; width > 0; width >>= 1) {
        let lower = countOneBits((mask >> (slot & 31)) & ((1u << width) - 1));
        slot += select(0u, width, lower <= left);
        left -= select(0u, lower, lower <= left);
    }
    return slot;
}

// A volley is a texel: the rank of its first birth, that birth's age, the time between births, and
// its place.
fn from_volleys(step: Step, rank: u32) -> Cradle {
    var texel = step.volleys.x;
    for (var candidates = step.volleys.y; candidates > 1; candidates -= candidates >> 1) {
        let middle = texel + (candidates >> 1);
        texel = select(texel, middle, words_at(middle).x <= rank);
    }
    let volley = words_at(texel);
    let fine = volley.y - (rank - volley.x) * volley.z;
    var cradle: Cradle;
    cradle.age = fine >> FINE_BITS;
    cradle.remainder = float_of(fine & ((1u << FINE_BITS) - 1)) * 0x1p-22f;
    cradle.tint = vec3f(1.0);
    cradle.place = volley.w;
    return cradle;
}

fn from_events(step: Step, launch: Launch, rank: u32) -> Cradle {
    let tally = find_tally(step.first_event_tally, groups_of(step.events), rank);
    let skipped = (tally - step.first_event_tally) * GROUP_SLOTS;
    let within = rank - tallies[tally].before;
    var index = step.first_event + skipped;
    for (var candidates = min(step.events - skipped, GROUP_SLOTS); candidates > 1; candidates -= candidates >> 1) {
        let middle = index + (candidates >> 1);
        index = select(index, middle, events[middle].before <= within);
    }
    let event = events[index];
    let ordinal = float_of((within - event.before) / max(event.each, 1));
    let age = clamp(event.age - ordinal * event.spacing, 0.0, 255.99);
    return Cradle(
        u32(age),
        fract(age),
        vec4f(event.position + ordinal * event.stride, 1.0) * launch.from_parent,
        vec4f(event.velocity, 0.0) * launch.from_parent,
        vec4f(event.axis, 0.0) * launch.from_parent,
        event.color,
        ON_THE_WAY,
    );
}

fn launch_velocity(launch: Launch, place: Place, bits: vec4u) -> vec3f {
    let drawn = launch.min_velocity
        + launch.velocity_range * vec3f(uniform_from(bits.x), uniform_from(bits.y), uniform_from(bits.z));
    let axis = select(launch.direction, place.normal, launch.kind == ABOUT_NORMAL);
    let aimed = drawn.x * turn_to(axis, in_cone(launch.cone_turns, launch.area.planar, bits.yz));
    return select(aimed, drawn, launch.kind == VECTOR);
}

fn newborn(source: Source, step: Step, launch: Launch, cradle: Cradle, id: u32) -> Mote {
    var place = place_in(launch.area, random(source.stream, id, PLACE));
    var own = launch_velocity(launch, place, random(source.stream, id, LAUNCH));
    var carried = cradle.velocity;
    var mote: Mote;
    if has(CHILD) {
        let up = vec3f(0.0, 1.0, 0.0);
        let axis = select(up, unit_or((launch.end * flatten(cradle.axis, step.flat)).xyz, up), launch.align);
        mote.position = cradle.position + vec4f(turn_to(axis, place.position), 1.0) * launch.end;
        own = vec4f(turn_to(axis, own), 0.0) * launch.end;
    } else {
        let before_end = (float_of(cradle.age) + cradle.remainder) / 256.0;
        let change = launch.end - launch.start;
        var frame = launch.end - change * before_end;
        if cradle.place != ON_THE_WAY {
            frame = rows_at(cradle.place);
        }
        mote.position = vec4f(place.position, 1.0) * frame;
        own = vec4f(own, 0.0) * frame;
        carried = vec4f(place.position, 1.0) * change / TICK;
    }
    mote.velocity = flatten(own + launch.inherit * carried, step.flat);
    // `fly` covers the whole units.
    mote.position += mote.velocity * (cradle.remainder * UNIT_SECONDS);
    mote.id = id;
    mote.status = FLYING;
    mote.birth = source.now - cradle.age;
    mote.tint = cradle.tint;
    return mote;
}

@compute @workgroup_size(LANES)
fn birth(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let work = find_work(group.x);
    let source = sources[work.span];
    let span = spans[work.span];
    let step = step_at(source.step);
    let end = min(work.first_id + work.count, accounts[step.account].births);
    for (var rank = work.first_id + lane; rank < end; rank += LANES) {
        let tally = find_tally(span.first_tally, span.tallies, rank);
        let within = rank - tallies[tally].before;
        // Otherwise its slot is in another of the instance's runs.
        if within < tallies[tally].count {
            let launch = launch_at(source.step + STEP_TEXELS, step);
            var cradle: Cradle;
            if has(CHILD) {
                cradle = from_events(step, launch, rank);
            } else {
                cradle = from_volleys(step, rank);
            }
            let slot = span.first_slot + (tally - span.first_tally) * GROUP_SLOTS + nth_free_slot(tally, within);
            store_mote(slot, newborn(source, step, launch, cradle, accounts[step.account].first_id + rank));
        }
    }
}
