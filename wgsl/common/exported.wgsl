// A host's way to the particles of a `halofx::Export`. The host declares the buffer:
//
//     @group(G) @binding(B) var<storage> halofx_slots: array<Particle>;

fn halofx_slot_count() -> u32 {
    return arrayLength(&halofx_slots);
}

// Past the last slot, it is not alive.
fn halofx_particle(slot: u32) -> Particle {
    var particle = halofx_slots[min(slot, halofx_slot_count() - 1)];
    particle.alive = select(0u, particle.alive, slot < halofx_slot_count());
    return particle;
}
