//! The twin of `sim/inspect.wgsl`.

use crate::{plan::RawParticle, timeline::Pose};

pub fn in_world(local: RawParticle, pose: &Pose) -> RawParticle {
    RawParticle {
        position: pose.transform.transform_point3(local.position),
        size: local.size * pose.size_scale.element_sum(),
        velocity: pose.transform.transform_vector3(local.velocity),
        color: local.color * pose.tint.extend(1.0),
        ..local
    }
}
