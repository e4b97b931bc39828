use super::Read;

/// The choices that differ between a GPU and a software driver. None changes a result.
#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    /// A splat saves about as much over a quad as it costs to clear and add this many words.
    pub words_per_saved_quad: u64,
    /// How a draw reads the splat buffer.
    pub splat_read: Read,
    /// How the kernel that flies an emitter's particles reads them.
    pub state_read: Read,
    /// The lanes of a workgroup, for a kernel whose loops are short.
    pub lanes: u32,
}

impl Tuning {
    /// `MOST_LANES` in `common/work.wgsl`.
    pub const MOST_LANES: u32 = 64;

    /// The height of the texture that state is copied into.
    pub const STATE_COPY_ROWS: u32 = 8192;

    /// Its threshold is an estimate from bytes moved and triangle rates.
    pub const HARDWARE: Self = Self {
        words_per_saved_quad: 16,
        splat_read: Read::Buffer,
        state_read: Read::Buffer,
        lanes: Self::MOST_LANES,
    };
    /// Measured on lavapipe. It sets up triangles on one core, a fragment's buffer load costs more
    /// than a copy into a texture, and each lane fetches a span's parameters for itself.
    const SOFTWARE: Self =
        Self { words_per_saved_quad: 96, splat_read: Read::Texture, lanes: 8, ..Self::HARDWARE };
    /// Debian 12's lavapipe, where a kernel's buffer load costs more than that copy too.
    pub const MESA_22: Self = Self { state_read: Read::Texture, ..Self::SOFTWARE };

    pub fn of(device: &wgpu::Device) -> Self {
        let adapter = device.adapter_info();
        let copy_fits = device.limits().max_texture_dimension_2d >= Self::STATE_COPY_ROWS;
        match adapter.device_type {
            wgpu::DeviceType::Cpu if adapter.driver_info.starts_with("Mesa 22.") && copy_fits => {
                Self::MESA_22
            }
            wgpu::DeviceType::Cpu => Self::SOFTWARE,
            _ => Self::HARDWARE,
        }
    }
}
