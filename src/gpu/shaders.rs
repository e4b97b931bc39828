//! The shader table. A shader is a list of whole files from `wgsl/`.

macro_rules! wgsl {
    ($($path:literal),+) => {
        concat!($(include_str!(concat!("../../wgsl/", $path, ".wgsl"))),+)
    };
}

/// What every kernel that reads particles starts with.
const SOURCE: &str =
    wgsl!("common/particle", "common/work", "sim/random", "sim/turn", "sim/track", "sim/halo");
const PROJECT: &str = wgsl!("render/frame", "render/sprite", "render/project");

/// How a kernel reads the host's depth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DepthRead {
    None,
    Single,
    Multisampled,
}

/// How a draw reads the splat buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SplatRead {
    Buffer,
    Texture,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shader {
    Tick,
    Inspect,
    Sift(DepthRead),
    Gather,
    Quads,
    Resolve(SplatRead),
}

impl Shader {
    pub fn text(self) -> String {
        match self {
            Self::Tick => [SOURCE, wgsl!("sim/tick")].concat(),
            Self::Inspect => [SOURCE, wgsl!("sim/inspect")].concat(),
            Self::Sift(read) => {
                let depth = match read {
                    DepthRead::None => wgsl!("render/depth_none"),
                    DepthRead::Single => wgsl!("render/depth_single"),
                    DepthRead::Multisampled => wgsl!("render/depth_multi"),
                };
                [SOURCE, PROJECT, depth, wgsl!("render/splat", "render/sift")].concat()
            }
            Self::Gather => [SOURCE, PROJECT, wgsl!("render/gather")].concat(),
            Self::Quads => {
                wgsl!("render/frame", "render/sprite", "render/shade", "render/quads").into()
            }
            Self::Resolve(read) => {
                let splats = match read {
                    SplatRead::Buffer => wgsl!("render/splats_buffer"),
                    SplatRead::Texture => wgsl!("render/splats_texture"),
                };
                [splats, wgsl!("render/frame", "render/shade", "render/resolve")].concat()
            }
        }
    }
}
