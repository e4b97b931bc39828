use std::io::Cursor;

use glam::{DVec3, UVec2, Vec3};
use half::f16;
use wgpu::TextureFormat;

use super::{Gpu, HeadlessError};
use crate::Color;

/// From the bytes of one texel to its light.
type Decode<'a> = &'a dyn Fn(&[u8]) -> Vec3;

/// Linear light, read back from a texture or a PNG.
#[derive(Clone, PartialEq)]
pub struct Picture {
    size: UVec2,
    pixels: Vec<Vec3>,
}

impl std::fmt::Debug for Picture {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "Picture({}x{}, total light {})", self.size.x, self.size.y, self.total_light())
    }
}

/// How two pictures of one size differ, in 8-bit sRGB levels of the worst channel of a pixel.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PictureDifference {
    /// The largest in any pixel.
    pub worst: u8,
    /// The mean over pixels that are lit in either picture, so that sparse sparks still count.
    pub mean: f64,
    /// Each pixel's difference.
    pub picture: Picture,
}

impl Picture {
    /// Reads the first layer of a texture that has `TextureUsages::COPY_SRC` and one sample.
    /// 8-bit formats are taken to hold sRGB values, as [`Target`](crate::Target) takes them.
    ///
    /// # Errors
    /// The format is not float RGBA, or 8-bit RGBA or BGRA, or the device failed.
    pub fn read(gpu: &Gpu, texture: &wgpu::Texture) -> Result<Self, HeadlessError> {
        let linear = linear_levels();
        let level = |byte: u8| linear[usize::from(byte)];
        let half = |bytes: &[u8]| f16::from_le_bytes([bytes[0], bytes[1]]).to_f32();
        let (texel_bytes, decode): (u32, Decode) = match texture.format().remove_srgb_suffix() {
            TextureFormat::Rgba8Unorm => {
                (4, &|texel| Vec3::new(level(texel[0]), level(texel[1]), level(texel[2])))
            }
            TextureFormat::Bgra8Unorm => {
                (4, &|texel| Vec3::new(level(texel[2]), level(texel[1]), level(texel[0])))
            }
            TextureFormat::Rgba16Float => {
                (8, &|texel| Vec3::new(half(texel), half(&texel[2..]), half(&texel[4..])))
            }
            TextureFormat::Rgba32Float => (16, &|texel| bytemuck::pod_read_unaligned(&texel[..12])),
            other => return Err(HeadlessError::PictureFormat(other)),
        };

        let size = UVec2::new(texture.width(), texture.height());
        let stride = (size.x * texel_bytes).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        // In bands, because the largest textures outgrow the largest buffer.
        let band = ((16 << 20) / stride).min(size.y);
        let buffer = gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("halofx picture readback"),
            size: (stride * band).into(),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let mut pixels = Vec::with_capacity(size.element_product() as usize);
        for y in (0..size.y).step_by(band as usize) {
            let rows = band.min(size.y - y);
            gpu.submit(|encoder| {
                let layout = wgpu::TexelCopyBufferLayout {
                    bytes_per_row: Some(stride),
                    ..Default::default()
                };
                encoder.copy_texture_to_buffer(
                    wgpu::TexelCopyTextureInfo {
                        origin: wgpu::Origin3d { x: 0, y, z: 0 },
                        ..texture.as_image_copy()
                    },
                    wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
                    wgpu::Extent3d { width: size.x, height: rows, depth_or_array_layers: 1 },
                );
                Ok::<(), HeadlessError>(())
            })?;
            gpu.read(buffer.slice(..u64::from(stride * rows)), |bytes| {
                for row in bytes.chunks_exact(stride as usize) {
                    pixels.extend(
                        row.chunks_exact(texel_bytes as usize).take(size.x as usize).map(decode),
                    );
                }
            })?;
        }
        Ok(Self { size, pixels })
    }

    /// Decodes an sRGB PNG, ignoring any alpha.
    ///
    /// # Errors
    /// The bytes are not a PNG.
    pub fn from_png(bytes: &[u8]) -> Result<Self, HeadlessError> {
        let mut decoder = png::Decoder::new(Cursor::new(bytes));
        decoder.set_transformations(png::Transformations::normalize_to_color8());
        let mut reader = decoder.read_info().map_err(png_failed)?;
        let mut levels = vec![0; reader.output_buffer_size().unwrap_or(0)];
        let info = reader.next_frame(&mut levels).map_err(png_failed)?;
        let linear = linear_levels();
        let pixels = levels.chunks_exact(info.color_type.samples()).map(|pixel| {
            let rgb = pixel.first_chunk().copied().unwrap_or([pixel[0]; 3]);
            Vec3::from(rgb.map(|level| linear[usize::from(level)]))
        });
        Ok(Self { size: UVec2::new(info.width, info.height), pixels: pixels.collect() })
    }

    /// Encodes an 8-bit sRGB PNG, clipping at 1, with no dither.
    ///
    /// # Errors
    /// The encoder failed.
    pub fn to_png(&self) -> Result<Vec<u8>, HeadlessError> {
        let levels: Vec<u8> = self.levels().flatten().collect();
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.size.x, self.size.y);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
        encoder.set_compression(png::Compression::Fast);
        let mut writer = encoder.write_header().map_err(png_failed)?;
        writer.write_image_data(&levels).and_then(|()| writer.finish()).map_err(png_failed)?;
        Ok(bytes)
    }

    /// Width and height.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// Row by row from the top left.
    pub fn pixels(&self) -> &[Vec3] {
        &self.pixels
    }

    /// The pixel `x` from the left and `y` from the top, if the picture has one there.
    pub fn pixel(&self, x: u32, y: u32) -> Option<Vec3> {
        (x < self.size.x && y < self.size.y).then(|| self.pixels[(y * self.size.x + x) as usize])
    }

    /// The sum of all pixels.
    pub fn total_light(&self) -> DVec3 {
        self.pixels.iter().map(|pixel| pixel.as_dvec3()).sum()
    }

    /// `None` if the sizes differ.
    pub fn difference(&self, other: &Self) -> Option<PictureDifference> {
        if self.size != other.size {
            return None;
        }
        let (mut worst, mut sum, mut lit) = (0, 0.0, 0u64);
        let pixels = self.levels().zip(other.levels()).map(|(a, b)| {
            let [red, green, blue] = [0, 1, 2].map(|channel| a[channel].abs_diff(b[channel]));
            let most = red.max(green).max(blue);
            worst = worst.max(most);
            sum += f64::from(most);
            lit += u64::from(a != [0; 3] || b != [0; 3]);
            Color::srgb(red, green, blue).0
        });
        let picture = Self { size: self.size, pixels: pixels.collect() };
        Some(PictureDifference { worst, mean: sum / lit.max(1) as f64, picture })
    }

    fn levels(&self) -> impl Iterator<Item = [u8; 3]> {
        self.pixels.iter().map(|&pixel| Color(pixel).to_srgb())
    }
}

fn linear_levels() -> [f32; 256] {
    std::array::from_fn(|level| Color::srgb(level as u8, 0, 0).0.x)
}

fn png_failed(cause: impl ToString) -> HeadlessError {
    HeadlessError::Png(cause.to_string())
}
