// What every source of particles gives to the kernels that draw or export it.

struct Particle {
    // In the source's own space, or once exported, in the world's.
    position: vec3f,
    // Full width, in the look's unit.
    size: f32,
    velocity: vec3f,
    // Degrees anticlockwise on screen.
    rotation: f32,
    // Linear, with straight alpha.
    color: vec4f,
    // A halo's radius, angle in degrees and wander clock in seconds.
    polar: vec3f,
    id: u32,
    // An emitter's alone: in seconds, and at the last tick in 1/15360 s.
    age: f32,
    age_units: u32,
    // 0 for an empty slot, whose other members mean nothing.
    alive: u32,
}
