//! The twin of `sim/emitter.wgsl`.

use glam::{Vec2, Vec3, Vec4Swizzles};

use super::{
    mote::{Mote, Status},
    random::{random, spare_bits, uniform_from, whole_below},
    track::{Appearance, appearance},
    turn::{phase_of, turn_fraction},
};
use crate::{
    plan::{Curves, EmitterBlock, Features, RawParticle, SourceVariant},
    timeline::Pose,
};

pub const TICK: f32 = 1.0 / 60.0;
pub const TICK_UNITS: u32 = 256;
pub const UNIT_SECONDS: f32 = TICK / 256.0;

const TRAITS: u32 = 0;
pub const PLACE: u32 = 1;
pub const LAUNCH: u32 = 2;
pub const CUSTOM: u32 = 3;
pub const BROOD: u32 = 4;

pub struct Traits {
    pub lifetime: u32,
    size: f32,
    tint: Vec3,
    rotation: f32,
    pub spin: f32,
}

pub fn traits_of(source: &EmitterBlock, id: u32) -> Traits {
    let bits = random(source.stream, id, TRAITS);
    Traits {
        lifetime: source.min_lifetime + whole_below(source.lifetime_range + 1, bits.x),
        size: source.min_size + source.size_range * uniform_from(bits.y),
        tint: source.min_tint + source.tint_range * uniform_from(bits.z),
        rotation: source.min_rotation + source.rotation_range * uniform_from(bits.w),
        spin: source.min_spin + source.spin_range * uniform_from(spare_bits(bits.zw())),
    }
}

pub fn age_of(source: &EmitterBlock, mote: &Mote) -> u32 {
    source.now.wrapping_sub(mote.birth) & 0x3fff_ffff
}

pub fn stage_of(source: &EmitterBlock, traits: &Traits, age: f32, velocity: Vec3) -> Vec2 {
    Vec2::new(age / traits.lifetime as f32, velocity.length() * source.per_speed)
        .clamp(Vec2::ZERO, Vec2::ONE)
}

pub fn dress(
    over_life: &Curves,
    over_speed: Option<&Curves>,
    mote: &Mote,
    traits: &Traits,
    stage: Vec2,
) -> Appearance {
    let mut look = appearance(over_life, stage.x);
    if let Some(by_speed) = over_speed.map(|track| appearance(track, stage.y)) {
        look = Appearance { color: look.color * by_speed.color, size: look.size * by_speed.size };
    }
    let color = (look.color.xyz() * traits.tint * mote.tint).extend(look.color.w.min(1.0));
    Appearance { color, size: look.size * traits.size }
}

pub fn particle(source: &EmitterBlock, pose: &Pose, mote: &Mote) -> RawParticle {
    let has = |feature| matches!(pose.variant.source, SourceVariant::Emitter(own) if own.contains(feature));
    let traits = traits_of(source, mote.id);
    let age = age_of(source, mote);
    let ended = mote.status == Status::Ended;
    let shown_age = age as f32 + 256.0 * source.ahead;
    let to_live = traits.lifetime.wrapping_sub(age) as i32 as f32 / 256.0;

    let mut stored = if ended { to_live.min(0.0) } else { 0.0 };
    let (mut position, mut velocity) = (mote.position, mote.velocity);
    if has(Features::COLLIDES) {
        stored = if ended { mote.until - 1.0 } else { 0.0 };
        let flown = stored + (age as f32 / 256.0).min(1.0);
        position += (mote.previous - mote.position)
            * ((stored - source.ahead) / flown.max(1e-6)).clamp(0.0, 1.0);
        position += velocity * TICK * source.ahead.min(mote.until - 1.0).max(0.0);
    } else {
        let dt = (source.ahead - stored) * TICK;
        let change =
            (source.gravity - source.drag * velocity) * (dt / (source.drag * TICK).max(1.0));
        position += (velocity + 0.5 * change) * dt;
        velocity += change;
    }

    let turns = if has(Features::METERED) {
        traits.rotation + turn_fraction(mote.turned) + mote.spin * TICK * (source.ahead - stored)
    } else {
        traits.rotation + traits.spin * shown_age * UNIT_SECONDS
    };
    let stage = stage_of(source, &traits, shown_age, velocity);
    let look = dress(&pose.curves, pose.speed_curves.as_deref(), mote, &traits, stage);
    let alive = mote.is_held()
        && shown_age >= 0.0
        && source.ahead < to_live
        && (!ended || source.ahead < stored);
    RawParticle {
        position,
        size: look.size,
        velocity,
        rotation: 360.0 * turn_fraction(phase_of(turns)),
        color: look.color,
        id: mote.id,
        age: shown_age * UNIT_SECONDS,
        age_units: age,
        alive: alive.into(),
        ..RawParticle::default()
    }
}
