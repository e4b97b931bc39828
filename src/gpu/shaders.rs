//! The shader table. A shader is a list of whole files from `wgsl/`.

use std::sync::Arc;

use crate::plan::{MotionCode, SourceVariant};

macro_rules! wgsl {
    ($($path:literal),+) => {
        concat!($(include_str!(concat!("../../wgsl/", $path, ".wgsl"))),+)
    };
}

/// What every kernel that reads particles starts with.
const COMMON: &str =
    wgsl!("common/particle", "common/work", "common/table", "sim/random", "sim/turn", "sim/track");
const EMITTER: &str = wgsl!("sim/features", "sim/mote", "sim/state_buffer", "sim/emitter");
const COPIED_EMITTER: &str = wgsl!("sim/features", "sim/mote", "sim/state_texture", "sim/emitter");
const STEP: &str = wgsl!("sim/step", "sim/vector");
const FLIGHT: &str = wgsl!(
    "sim/coast",
    "sim/noise",
    "sim/force",
    "sim/collider",
    "sim/depth",
    "sim/sweep",
    "sim/ground",
    "sim/contact",
    "sim/event",
    "sim/fly"
);
const PROJECT: &str = wgsl!("render/frame", "render/sprite", "render/project");

/// What a host's shaders need to read exported particles.
pub const EXPORTED: &str = wgsl!("common/particle", "common/exported");

/// How a kernel reads the host's depth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DepthRead {
    None,
    Single,
    Multisampled,
}

/// How a shader reads a buffer: directly, or from a copy in a texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Read {
    Buffer,
    Texture,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SourceKind {
    Halo,
    Emitter,
}

impl From<SourceVariant> for SourceKind {
    fn from(variant: SourceVariant) -> Self {
        match variant {
            SourceVariant::Halo(_) => Self::Halo,
            SourceVariant::Emitter(_) => Self::Emitter,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Shader {
    Tick,
    Listen,
    Allot,
    Birth,
    Fly(Option<Arc<MotionCode>>, Read),
    Capture(DepthRead),
    Inspect(SourceKind),
    Sift(SourceKind, DepthRead),
    Gather(SourceKind),
    Quads,
    Resolve(Read),
}

impl Shader {
    pub fn text(&self) -> String {
        let source = |kind: &SourceKind| match kind {
            SourceKind::Halo => wgsl!("sim/halo"),
            SourceKind::Emitter => EMITTER,
        };
        match self {
            Self::Tick => [COMMON, wgsl!("sim/halo", "sim/tick")].concat(),
            Self::Listen => [COMMON, EMITTER, STEP, wgsl!("common/scan", "sim/listen")].concat(),
            Self::Allot => [COMMON, EMITTER, STEP, wgsl!("common/scan", "sim/allot")].concat(),
            Self::Birth => [COMMON, EMITTER, STEP, wgsl!("sim/area", "sim/birth")].concat(),
            Self::Fly(motion, read) => {
                let (own, call) = match motion {
                    None => (wgsl!("sim/moving"), wgsl!("sim/motion_none")),
                    Some(code) if code.takes_parameters() => {
                        (&*code.wgsl, wgsl!("sim/motion_with_parameters"))
                    }
                    Some(code) => (&*code.wgsl, wgsl!("sim/motion_plain")),
                };
                let emitter = if *read == Read::Texture { COPIED_EMITTER } else { EMITTER };
                [own, call, COMMON, emitter, STEP, FLIGHT].concat()
            }
            Self::Capture(DepthRead::Multisampled) => {
                wgsl!("sim/capture_multi", "sim/capture").into()
            }
            Self::Capture(_) => wgsl!("sim/capture_single", "sim/capture").into(),
            Self::Inspect(kind) => [COMMON, source(kind), wgsl!("sim/inspect")].concat(),
            Self::Sift(kind, read) => {
                let depth = match read {
                    DepthRead::None => wgsl!("render/depth_none"),
                    DepthRead::Single => wgsl!("render/depth_single"),
                    DepthRead::Multisampled => wgsl!("render/depth_multi"),
                };
                [COMMON, source(kind), PROJECT, depth, wgsl!("render/splat", "render/sift")]
                    .concat()
            }
            Self::Gather(kind) => [COMMON, source(kind), PROJECT, wgsl!("render/gather")].concat(),
            Self::Quads => {
                wgsl!("render/frame", "render/sprite", "render/shade", "render/quads").into()
            }
            Self::Resolve(read) => {
                let splats = match read {
                    Read::Buffer => wgsl!("render/splats_buffer"),
                    Read::Texture => wgsl!("render/splats_texture"),
                };
                [splats, wgsl!("render/frame", "render/shade", "render/resolve")].concat()
            }
        }
    }
}
