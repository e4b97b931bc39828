// A particle, as a user's `motion` function sees it.

struct Moving {
    position: vec3f,
    velocity: vec3f,
    acceleration: vec3f,
    random: vec4f,
    id: u32,
    age: f32,
    life: f32,
    dt: f32,
    time: f32,
}
