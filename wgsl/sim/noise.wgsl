// Curl noise: the curl of a potential made of one bump at each corner of a simplex lattice, so
// that its divergence is exactly zero.

// Makes the root mean square 1.
const CURL_SCALE: f32 = 17.8;

fn signed_vector(bits: u32) -> vec3f {
    return (vec3f(vec3i(vec3u(bits, bits >> 10, bits >> 20) & vec3u(1023))) - 511.5) / 512.0;
}

fn corner_curl(cell: vec3f, place: vec3f, turn: vec2f, flat: vec3f, octave: u32) -> vec3f {
    let offset = place - cell + (cell.x + cell.y + cell.z) / 6.0;
    let bits = pcg4d(vec4u(bitcast<vec3u>(vec3i(cell)) & vec3u(255), octave));
    let slope = turn.x * signed_vector(bits.x) + turn.y * signed_vector(bits.y);
    let potential = select(signed_vector(bits.z), flat, any(flat != vec3f()));
    let weight = max(0.5 - dot(offset, offset), 0.0);
    return cross(weight * weight * (weight * slope - 6.0 * dot(slope, offset) * offset), potential);
}

// `turn` is the cosine and sine of its phase. With a `flat` normal, it stays in that plane.
fn curl_noise(place: vec3f, turn: vec2f, flat: vec3f, octave: u32) -> vec3f {
    let skewed = place + (place.x + place.y + place.z) / 3.0;
    let cell = floor(skewed);
    let part = skewed - cell;
    let leads = select(vec3f(), vec3f(1.0), vec3(part.x >= part.y, part.y >= part.z, part.z > part.x));
    let trails = 1.0 - leads.zxy;
    return CURL_SCALE * (corner_curl(cell, place, turn, flat, octave)
        + corner_curl(cell + min(leads, trails), place, turn, flat, octave)
        + corner_curl(cell + max(leads, trails), place, turn, flat, octave)
        + corner_curl(cell + 1.0, place, turn, flat, octave));
}
