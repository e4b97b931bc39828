// What every source of particles gives to the kernels that draw or inspect it.

struct Particle {
    // In the layer's space.
    position: vec3f,
    // Full width, in the look's unit.
    size: f32,
    velocity: vec3f,
    // Linear, with straight alpha.
    color: vec4f,
    // A halo's radius, angle in degrees and wander clock in seconds.
    polar: vec3f,
}
