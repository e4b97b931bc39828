// What one tick of one instance of an emitter is to do, and the buffers that its kernels share.
// A tick is `listen` (for a sub-emitter), `allot`, `birth` and `fly`.

// The layout in the table is that of `src/sim/pack.rs`.
struct Step {
    account: u32,
    // Slots from here on hold no state yet.
    valid: u32,
    // A tick, in age units, or 0 for a step that only moves and counts particles.
    length: u32,
    // The most that may live.
    limit: u32,
    shift: vec3f,
    max_speed: f32,
    // Each list is its first texel and its length.
    forces: vec2u,
    colliders: vec2u,
    // The normal of a planar emitter's plane, or else zero.
    flat: vec3f,
    radius: f32,
    // A track over life, then one over speed.
    drag_tracks: vec4u,
    spin_tracks: vec4u,
    triggers: vec2u,
    parameters: u32,
    time: f32,
    volleys: vec2u,
    // A root's births in this tick, and the id of the first.
    first_id: u32,
    offered: u32,
    // A sub-emitter has an event for each of its parent's slots.
    first_event: u32,
    events: u32,
    first_event_tally: u32,
    // Non-zero if the account starts anew.
    restart: u32,
    // The tick's number, and which run of which instance this is.
    stamp: vec3u,
    // The texel of the camera that depth was captured with.
    depth_camera: u32,
}

const STEP_TEXELS: u32 = 10;

// What lasts from tick to tick for one instance of a layer, and what the host reads back.
struct Account {
    live: atomic<u32>,
    // Those of them that will die of age in the next tick.
    expiring: atomic<u32>,
    // Their bounds, as `ordered` integers.
    low: array<atomic<i32>, 3>,
    high: array<atomic<i32>, 3>,
    // Births so far, counting those dropped.
    offered: u32,
    dropped: u32,
    // This tick's births that found room.
    first_id: u32,
    births: u32,
    tick: vec2u,
    run: u32,
}

// The events of one parent particle in one tick, evenly spaced in place and time.
struct Event {
    position: vec3f,
    // Age units from the first event to the end of the tick.
    age: f32,
    stride: vec3f,
    spacing: f32,
    velocity: vec3f,
    // Births of all the events, and of each.
    births: u32,
    axis: vec3f,
    each: u32,
    color: vec3f,
    // Births of the earlier slots of its workgroup.
    before: u32,
}

@group(2) @binding(0) var<storage, read_write> accounts: array<Account>;
@group(2) @binding(1) var<storage, read_write> events: array<Event>;
// Points, masks, meshes, fields and captured depth.
@group(2) @binding(2) var<storage> bulk: array<u32>;

fn step_at(texel: u32) -> Step {
    let a = words_at(texel);
    let b = floats_at(texel + 1);
    let c = words_at(texel + 2);
    let d = floats_at(texel + 3);
    let e = words_at(texel + 6);
    let f = words_at(texel + 7);
    let g = words_at(texel + 8);
    let h = words_at(texel + 9);
    return Step(
        a.x, a.y, a.z, a.w,
        b.xyz, b.w,
        c.xy, c.zw,
        d.xyz, d.w,
        words_at(texel + 4),
        words_at(texel + 5),
        e.xy, e.z, bitcast<f32>(e.w),
        f.xy, f.z, f.w,
        g.x, g.y, g.z, g.w,
        h.xyz, h.w,
    );
}

fn bulk_float(index: u32) -> f32 {
    return bitcast<f32>(bulk[index]);
}

fn groups_of(slots: u32) -> u32 {
    return (slots + GROUP_SLOTS - 1) / GROUP_SLOTS;
}
