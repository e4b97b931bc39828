// The last step of every way of drawing. The blend state is premultiplied for all of them.

// True for a target that holds sRGB values but does not encode them itself.
override ENCODE_SRGB: bool;

// `light` is added to the target, after `cover` of what was there is taken away.
fn shade(light: vec3f, cover: f32) -> vec4f {
    if ENCODE_SRGB {
        let curved = 1.055 * pow(max(light, vec3f(0.0031308)), vec3f(1.0 / 2.4)) - 0.055;
        return vec4f(select(curved, 12.92 * light, light <= vec3f(0.0031308)), cover);
    }
    return vec4f(light, cover);
}
