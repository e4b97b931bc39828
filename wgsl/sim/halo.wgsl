// The halo as a source of particles. A particle's state is one word: how far it has turned since
// birth. All else is a hash of its id, which is why new radii can move particles already born.

override DISTRIBUTION: u32;
const PEAKED: u32 = 0;
const NORMAL: u32 = 1;

const ORBIT: u32 = 0;
const BODY: u32 = 1;

// Just under half a turn a tick. Faster would only look slower, and would overflow.
const FASTEST: f32 = 2147483520.0;
// The wander is free up to this share of the birth radius, then eases towards the limit.
const WANDER_FREE: f32 = 0.7;
const WANDER_LIMIT: f32 = 0.9;

struct Source {
    stream: vec3u,
    tiers: u32,
    min_radius: f32,
    width: f32,
    thickness: f32,
    // Signed turn units a tick, for tier 1 at radius 1.
    speed: f32,
    wander_amplitude: f32,
    wander_period: f32,
    wander_phase: u32,
    wander_step: u32,
    // The wander phase of 360 / 65536 seconds.
    clock_spread: u32,
    gradient_phase: u32,
    min_size: f32,
    size_range: f32,
    // While the count changes, ids from `fade_from` fade out over `fade_length` ids.
    fade_from: u32,
    fade_length: f32,
    fade_rate: f32,
    // Ids from here on are born in this step.
    born: u32,
    // `advance` runs this many ticks, and `particle` looks this share of a tick ahead.
    ticks: u32,
    ahead: f32,
    // Padded to the size of an emitter's.
    @size(40) track: vec2u,
}

// What a particle keeps for life.
struct Orbit {
    birth_angle: u32,
    birth_radius: f32,
    birth_phase: u32,
    birth_wander: f32,
    speed: f32,
}

@group(0) @binding(0) var<storage, read_write> state: array<u32>;
@group(1) @binding(2) var<uniform> sources: array<Source, BATCH_SPANS>;

// A place across the band, between 0 and 1.
fn across(bits: vec2u) -> f32 {
    if DISTRIBUTION == PEAKED {
        return peaked_from(bits);
    } else if DISTRIBUTION == NORMAL {
        return normal_from(bits.x);
    }
    return uniform_from(bits.x);
}

fn orbit_of(halo: Source, id: u32) -> Orbit {
    let bits = random(halo.stream, id, ORBIT);
    let birth_phase = (bits.z >> 16) * halo.clock_spread;
    return Orbit(
        bits.w,
        halo.min_radius + halo.width * across(bits.xy),
        birth_phase,
        wander(halo, birth_phase),
        f32(i32(id % halo.tiers + 1)) * halo.speed,
    );
}

// The running sum of the ping-pong, which is a pair of parabolas.
fn wander(halo: Source, phase: u32) -> f32 {
    let s = half_turns(phase + (halo.wander_step >> 1) + 0x80000000u);
    return halo.wander_amplitude * s * (1.0 - abs(s));
}

// How far the radius is from the birth radius, `elapsed` after birth.
fn excursion(halo: Source, orbit: Orbit, elapsed: u32) -> f32 {
    let wanted = wander(halo, orbit.birth_phase + elapsed) - orbit.birth_wander;
    let room = (WANDER_LIMIT - WANDER_FREE) * orbit.birth_radius;
    let free = min(abs(wanted), WANDER_FREE * orbit.birth_radius);
    let excess = abs(wanted) - free;
    let allowed = free + room * excess / (room + excess);
    return select(allowed, -allowed, wanted < 0.0);
}

// The polar update: turn units in one tick.
fn angle_step(orbit: Orbit, radius: f32) -> f32 {
    return clamp(orbit.speed / radius, -FASTEST, FASTEST);
}

fn advance(halo: Source, slot: u32, id: u32) {
    let orbit = orbit_of(halo, id);
    var turned = select(0u, state[slot], id < halo.born);
    var tick = 0u;
    loop {
        let radius = orbit.birth_radius + excursion(halo, orbit, halo.wander_phase + tick * halo.wander_step);
        turned += select(0u, bitcast<u32>(i32(angle_step(orbit, radius))), tick < halo.ticks);
        continuing {
            tick++;
            break if tick >= halo.ticks;
        }
    }
    state[slot] = turned;
}

fn fade(halo: Source, id: u32) -> f32 {
    return saturate((halo.fade_length - f32(bitcast<i32>(id - halo.fade_from))) * halo.fade_rate);
}

fn occupied(work: Work) -> u32 {
    return work.count;
}

fn particle(halo: Source, slot: u32, id: u32) -> Particle {
    let orbit = orbit_of(halo, id);
    let body = random(halo.stream, id, BODY);
    let moved = excursion(halo, orbit, halo.wander_phase);
    let radius = orbit.birth_radius + moved;
    let step = angle_step(orbit, radius);
    let angle = orbit.birth_angle + state[slot] + bitcast<u32>(i32(step * halo.ahead));

    let direction = turn_direction(angle);
    let outward = vec3f(direction.x, 0.0, -direction.y);
    let onward = vec3f(-direction.y, 0.0, -direction.x);
    let height = halo.thickness * (across(body.xy) - 0.5);
    let drift = excursion(halo, orbit, halo.wander_phase + halo.wander_step) - moved;
    let look = appearance(halo.track, turn_fraction(angle - halo.gradient_phase));
    let clock = turn_fraction(orbit.birth_phase + halo.wander_phase) * halo.wander_period;
    return Particle(
        radius * outward + vec3f(0.0, height, 0.0),
        (halo.min_size + halo.size_range * uniform_from(body.z)) * look.size,
        60.0 * (radius * step * RADIANS_PER_UNIT * onward + drift * outward),
        0.0,
        vec4f(look.color.rgb, min(look.color.a, 1.0) * fade(halo, id)),
        vec3f(radius, 360.0 * turn_fraction(angle), clock),
        id,
        0.0,
        0,
        1,
    );
}
