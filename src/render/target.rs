use wgpu::{CompareFunction, TextureFormat};

use crate::gpu::{Attachments, DepthRead};

/// The attachments of the pass that a view draws in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    /// Any format that can be blended into. Float and sRGB formats get linear light.
    /// `Rgba8Unorm`, `Bgra8Unorm` and `Rgb10a2Unorm` are taken to hold sRGB values.
    pub color: TextureFormat,
    /// The depth attachment, which particles test and never write.
    pub depth: Option<Depth>,
    /// Samples in a pixel.
    pub samples: u32,
}

/// A pass's depth attachment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Depth {
    /// Its format, with or without stencil.
    pub format: TextureFormat,
    /// Which end is near.
    pub direction: DepthDirection,
}

/// Which end of the depth range is near.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DepthDirection {
    /// 0 is near, and the buffer is cleared to 1.
    Standard,
    /// 1 is near, and the buffer is cleared to 0.
    Reversed,
}

/// What the host has drawn before the particles.
#[derive(Clone, Copy, Debug)]
pub struct Backdrop<'a> {
    /// The depth attachment, made with `TextureUsages::TEXTURE_BINDING`. Its first layer is read.
    pub depth: &'a wgpu::Texture,
}

impl Target {
    /// One sample a pixel, and no depth.
    pub fn new(color: TextureFormat) -> Self {
        Self { color, depth: None, samples: 1 }
    }

    /// With a depth attachment.
    #[must_use]
    pub fn with_depth(self, format: TextureFormat, direction: DepthDirection) -> Self {
        Self { depth: Some(Depth { format, direction }), ..self }
    }

    /// With multisampling.
    #[must_use]
    pub fn with_samples(self, samples: u32) -> Self {
        Self { samples, ..self }
    }

    pub(crate) fn is_reversed(self) -> bool {
        self.depth.is_some_and(|depth| depth.direction == DepthDirection::Reversed)
    }

    pub(crate) fn depth_read(self) -> DepthRead {
        match self.depth {
            None => DepthRead::None,
            Some(_) if self.samples > 1 => DepthRead::Multisampled,
            Some(_) => DepthRead::Single,
        }
    }

    pub(crate) fn attachments(self) -> Attachments {
        use TextureFormat::{Bgra8Unorm, Rgb10a2Unorm, Rgba8Unorm};
        let compare = if self.is_reversed() {
            CompareFunction::GreaterEqual
        } else {
            CompareFunction::LessEqual
        };
        Attachments {
            color: self.color,
            encode_srgb: matches!(self.color, Rgba8Unorm | Bgra8Unorm | Rgb10a2Unorm),
            depth: self.depth.map(|depth| (depth.format, compare)),
            samples: self.samples,
        }
    }
}
