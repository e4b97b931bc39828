use crate::{DeviceError, EffectError, SceneError, SeekError};

/// Something that the `headless` module could not do.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum HeadlessError {
    /// No GPU or software driver was found.
    #[error(
        "no graphics adapter was found; install your GPU's driver or a software one \
         (Debian, Ubuntu: apt-get install mesa-vulkan-drivers libvulkan1), \
         and check that WGPU_BACKEND, if set, is vulkan, metal or dx12"
    )]
    NoAdapter,
    /// `WGPU_ADAPTER_NAME` matches no adapter.
    #[error(
        "no adapter's name contains {wanted:?}; unset WGPU_ADAPTER_NAME or choose from {found:?}"
    )]
    NoSuchAdapter {
        /// The name asked for.
        wanted: String,
        /// The adapters that there are.
        found: Vec<String>,
    },
    /// The device could not be opened, was lost, or reported an error.
    #[error("the device failed: {0}")]
    Device(String),
    /// The scene refused a call.
    #[error(transparent)]
    Scene(#[from] SceneError),
    /// A picture's size is 0, or more than the device's textures allow.
    #[error("cannot draw {width}x{height} pixels; use from 1 to {most} on each side")]
    PictureSize {
        /// The width asked for.
        width: u32,
        /// The height asked for.
        height: u32,
        /// The device's limit.
        most: u32,
    },
    /// A texture's format cannot be read into a picture.
    #[error(
        "cannot read a {0:?} texture; use Rgba16Float, Rgba32Float, or an 8-bit RGBA or BGRA format"
    )]
    PictureFormat(wgpu::TextureFormat),
    /// A PNG could not be read or written.
    #[error("PNG: {0}")]
    Png(String),
    /// A frame rate is not allowed.
    #[error("cannot run at {0} frames a second; use from 0.001 to 10000")]
    FrameRate(f64),
    /// A number of instances is not allowed.
    #[error("cannot stage {0} instances of this effect; use from 1 to {1}")]
    Instances(u32, u32),
}

macro_rules! through_scene_error {
    ($($cause:ty),+) => {$(
        impl From<$cause> for HeadlessError {
            fn from(cause: $cause) -> Self {
                Self::Scene(cause.into())
            }
        }
    )+};
}
through_scene_error!(DeviceError, EffectError, SeekError);

pub(super) fn device_failed(cause: impl ToString) -> HeadlessError {
    HeadlessError::Device(cause.to_string())
}
