fn own_motion(particle: Moving, parameters: u32) -> Moving {
    return particle;
}
