// A host's own kernel. It reads past the last slot, where nothing is alive.

@group(0) @binding(0) var<storage> halofx_slots: array<Particle>;
@group(0) @binding(1) var<storage, read_write> sum: vec4f;

@compute @workgroup_size(1)
fn add_up() {
    for (var slot = 0u; slot < halofx_slot_count() + 5; slot++) {
        let particle = halofx_particle(slot);
        if particle.alive != 0 {
            sum += vec4f(particle.position * particle.age, 1.0);
        }
    }
}
