// An emitter as a source of particles. What a particle draws once for life is a hash of its id.

const TICK: f32 = 1.0 / 60.0;
// Ages are whole numbers, so that both simulators agree on every death.
const TICK_UNITS: u32 = 256;
const UNIT_SECONDS: f32 = TICK / 256.0;

// Purposes of random numbers.
const TRAITS: u32 = 0;
const PLACE: u32 = 1;
const LAUNCH: u32 = 2;
const CUSTOM: u32 = 3;
const BROOD: u32 = 4;

struct Source {
    stream: vec3u,
    // The end of the last tick, in age units.
    now: u32,
    gravity: vec3f,
    drag: f32,
    min_tint: vec3f,
    // `particle` looks this share of a tick past `now`, or before it.
    ahead: f32,
    tint_range: vec3f,
    // From speed to a track's position.
    per_speed: f32,
    min_lifetime: u32,
    lifetime_range: u32,
    min_size: f32,
    size_range: f32,
    // In turns, and turns a second.
    min_rotation: f32,
    rotation_range: f32,
    min_spin: f32,
    spin_range: f32,
    life_track: vec2u,
    speed_track: vec2u,
    // The first texel of the `Step` that the kernels of a tick carry out.
    step: u32,
}

struct Traits {
    lifetime: u32,
    size: f32,
    tint: vec3f,
    rotation: f32,
    spin: f32,
}

@group(1) @binding(2) var<uniform> sources: array<Source, BATCH_SPANS>;

fn traits_of(source: Source, id: u32) -> Traits {
    let bits = random(source.stream, id, TRAITS);
    return Traits(
        source.min_lifetime + whole_below(source.lifetime_range + 1, bits.x),
        source.min_size + source.size_range * uniform_from(bits.y),
        source.min_tint + source.tint_range * uniform_from(bits.z),
        source.min_rotation + source.rotation_range * uniform_from(bits.w),
        source.min_spin + source.spin_range * uniform_from(spare_bits(bits.zw)),
    );
}

fn age_of(source: Source, mote: Mote) -> u32 {
    return (source.now - mote.birth) & 0x3fffffffu;
}

fn float_of(units: u32) -> f32 {
    return f32(bitcast<i32>(units));
}

// The positions of tracks over life (x) and over speed (y).
fn stage_of(source: Source, traits: Traits, age: f32, velocity: vec3f) -> vec2f {
    return saturate(vec2f(age / float_of(traits.lifetime), length(velocity) * source.per_speed));
}

fn dress(source: Source, mote: Mote, traits: Traits, stage: vec2f) -> Appearance {
    var look = appearance(source.life_track, stage.x);
    if has(SPEED_LOOK) {
        let by_speed = appearance(source.speed_track, stage.y);
        look = Appearance(look.color * by_speed.color, look.size * by_speed.size);
    }
    return Appearance(vec4f(look.color.rgb * traits.tint * mote.tint, min(look.color.a, 1.0)), look.size * traits.size);
}

// How many of the work's slots can hold a particle.
fn occupied(work: Work) -> u32 {
    return min(work.count, tallies[work.tally].extent);
}

fn particle(source: Source, slot: u32, index: u32) -> Particle {
    let mote = load_mote(slot);
    let traits = traits_of(source, mote.id);
    let age = age_of(source, mote);
    let ended = mote.status == ENDED;
    let shown_age = float_of(age) + 256.0 * source.ahead;
    let to_live = float_of(traits.lifetime - age) / 256.0;

    // Times are in ticks from the end of the last.
    var stored = select(0.0, min(to_live, 0.0), ended);
    var position = mote.position;
    var velocity = mote.velocity;
    if has(COLLIDES) {
        // Both ends of the last tick are clear of every collider, as is the way until `until`.
        stored = select(0.0, mote.until - 1.0, ended);
        let flown = stored + min(float_of(age) / 256.0, 1.0);
        position += (mote.previous - mote.position) * saturate((stored - source.ahead) / max(flown, 1e-6));
        position += velocity * TICK * max(min(source.ahead, mote.until - 1.0), 0.0);
    } else {
        let dt = (source.ahead - stored) * TICK;
        let change = (source.gravity - source.drag * velocity) * (dt / max(source.drag * TICK, 1.0));
        position += (velocity + 0.5 * change) * dt;
        velocity += change;
    }

    var turns = 0.0;
    if has(METERED) {
        turns = traits.rotation + turn_fraction(mote.turned) + mote.spin * TICK * (source.ahead - stored);
    } else if has(TURNS) {
        turns = traits.rotation + traits.spin * shown_age * UNIT_SECONDS;
    }
    let look = dress(source, mote, traits, stage_of(source, traits, shown_age, velocity));
    let alive = (mote.status != FREE) & (shown_age >= 0.0) & (source.ahead < to_live) & (!ended | (source.ahead < stored));
    return Particle(
        position,
        look.size,
        velocity,
        360.0 * turn_fraction(phase_of(turns)),
        look.color,
        vec3f(),
        mote.id,
        shown_age * UNIT_SECONDS,
        age,
        u32(alive),
    );
}
