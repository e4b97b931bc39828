use crate::gpu::SplatRead;

/// The choices that differ between a GPU and a software driver. None changes the picture's light.
#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    /// A splat saves about as much over a quad as it costs to clear and add this many words.
    pub words_per_saved_quad: u64,
    pub splat_read: SplatRead,
}

impl Tuning {
    /// An estimate from bytes moved and triangle rates.
    const HARDWARE: Self = Self { words_per_saved_quad: 16, splat_read: SplatRead::Buffer };
    /// Measured on lavapipe, where triangles are set up on one core and a fragment's buffer load
    /// costs more than a copy into a texture.
    const SOFTWARE: Self = Self { words_per_saved_quad: 96, splat_read: SplatRead::Texture };

    pub fn of(adapter: wgpu::DeviceType) -> Self {
        if adapter == wgpu::DeviceType::Cpu { Self::SOFTWARE } else { Self::HARDWARE }
    }
}
