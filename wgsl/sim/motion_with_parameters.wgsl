@group(2) @binding(3) var<storage> own_parameters: array<Parameters>;

fn own_motion(particle: Moving, parameters: u32) -> Moving {
    return motion(particle, own_parameters[parameters]);
}
