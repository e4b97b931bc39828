// The state of one of an emitter's particles: 32 bytes, and 16 for each feature that stores more.

const FREE: u32 = 0;
const FLYING: u32 = 1;
const STUCK: u32 = 2;
// It died during the last tick. Its slot is free, but a view of that tick still shows it.
const ENDED: u32 = 3;

struct Mote {
    position: vec3f,
    id: u32,
    velocity: vec3f,
    status: u32,
    // In age units on the instance's clock, modulo 2^30.
    birth: u32,
    tint: vec3f,
    turned: u32,
    // Turns a second, in the last tick.
    spin: f32,
    travelled: f32,
    previous: vec3f,
    // In ticks from the start of the last: when it ended, or until when its way is clear.
    until: f32,
}

@group(0) @binding(0) var<storage, read_write> state: array<vec4u>;

// Where a slot's state starts, and where that of each stored feature does.
fn places_of(slot: u32) -> vec4u {
    let tinted = 2 + u32(has(TINTED));
    let metered = tinted + u32(has(METERED));
    return slot * (metered + u32(has(COLLIDES))) + vec4u(0, 2, tinted, metered);
}

fn load_mote(slot: u32) -> Mote {
    let at = places_of(slot);
    let first = read_state(at.x);
    let second = read_state(at.x + 1);
    var mote: Mote;
    mote.position = bitcast<vec3f>(first.xyz);
    mote.id = first.w;
    mote.velocity = bitcast<vec3f>(second.xyz);
    mote.status = second.w & 3;
    mote.birth = second.w >> 2;
    mote.tint = vec3f(1.0);
    if has(TINTED) {
        mote.tint = bitcast<vec3f>(read_state(at.y).xyz);
    }
    if has(METERED) {
        let meters = read_state(at.z);
        mote.turned = meters.x;
        mote.spin = bitcast<f32>(meters.y);
        mote.travelled = bitcast<f32>(meters.z);
    }
    if has(COLLIDES) {
        let path = bitcast<vec4f>(read_state(at.w));
        mote.previous = path.xyz;
        mote.until = path.w;
    }
    return mote;
}

// All that a tick changes.
fn store_motion(slot: u32, mote: Mote) {
    let at = places_of(slot);
    state[at.x] = vec4u(bitcast<vec3u>(mote.position), mote.id);
    state[at.x + 1] = vec4u(bitcast<vec3u>(mote.velocity), (mote.birth << 2) | mote.status);
    if has(METERED) {
        state[at.z] = vec4u(mote.turned, bitcast<u32>(mote.spin), bitcast<u32>(mote.travelled), 0);
    }
    if has(COLLIDES) {
        state[at.w] = bitcast<vec4u>(vec4f(mote.previous, mote.until));
    }
}

fn store_mote(slot: u32, mote: Mote) {
    store_motion(slot, mote);
    if has(TINTED) {
        state[places_of(slot).y] = vec4u(bitcast<vec3u>(mote.tint), 0);
    }
}
