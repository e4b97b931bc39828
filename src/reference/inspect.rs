//! The twin of `sim/inspect.wgsl`.

use super::halo::particle;
use crate::{plan::RawParticle, timeline::Pose};

fn in_world(local: RawParticle, pose: &Pose) -> RawParticle {
    RawParticle {
        position: pose.transform.transform_point3(local.position),
        size: local.size * pose.variant.size_scale(pose.transform).element_sum(),
        velocity: pose.transform.transform_vector3(local.velocity),
        ..local
    }
}

pub fn inspect(pose: &Pose, state: u32, id: u32) -> RawParticle {
    in_world(particle(pose, state, id), pose)
}
