//! Every bind group layout, and bind groups that follow their resources.

use wgpu::{BindingType, BufferBindingType, ShaderStages};

use super::DepthRead;

/// Each is named for what it binds. The WGSL files give the group numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// One buffer that a kernel writes: a chunk of state, or inspected particles.
    Output,
    /// The batch, its spans, their sources, their table, and the tallies.
    Work,
    /// What an emitter's kernels share: accounts, events, bulk and users' parameters.
    Step,
    /// The bulk, the rectangle to copy, and the host's depth.
    Capture(DepthRead),
    /// The frame and the marks, for a view's kernels.
    ViewKernel,
    /// Gathered sprites and their draw arguments.
    Gathered,
    /// The splat buffer and the host's depth.
    Splats(DepthRead),
    /// The sprites or splats that a draw reads.
    DrawBuffer,
    /// The copy of the splats that a draw reads, or of the state that a kernel does.
    Table,
    /// The frame alone, for a draw.
    ViewDraw,
}

const ALL: [Layout; 13] = [
    Layout::Output,
    Layout::Work,
    Layout::Step,
    Layout::Capture(DepthRead::Single),
    Layout::Capture(DepthRead::Multisampled),
    Layout::ViewKernel,
    Layout::Gathered,
    Layout::Splats(DepthRead::None),
    Layout::Splats(DepthRead::Single),
    Layout::Splats(DepthRead::Multisampled),
    Layout::DrawBuffer,
    Layout::Table,
    Layout::ViewDraw,
];

impl Layout {
    fn create(self, device: &wgpu::Device) -> wgpu::BindGroupLayout {
        let buffer = |ty, has_dynamic_offset| BindingType::Buffer {
            ty,
            has_dynamic_offset,
            min_binding_size: None,
        };
        let block = buffer(BufferBindingType::Storage { read_only: true }, true);
        let array = buffer(BufferBindingType::Uniform, true);
        let read = buffer(BufferBindingType::Storage { read_only: true }, false);
        let write = buffer(BufferBindingType::Storage { read_only: false }, false);
        let nearest = BindingType::Sampler(wgpu::SamplerBindingType::NonFiltering);
        let floats = wgpu::TextureSampleType::Float { filterable: false };
        let texture = |sample_type, multisampled| BindingType::Texture {
            sample_type,
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled,
        };
        let words = texture(wgpu::TextureSampleType::Uint, false);
        let (visibility, types) = match self {
            Self::Output | Self::Splats(DepthRead::None) => (ShaderStages::COMPUTE, vec![write]),
            Self::Work => (ShaderStages::COMPUTE, vec![block, array, array, words, write]),
            Self::Step => (ShaderStages::COMPUTE, vec![write, write, read, read]),
            Self::Capture(depth) => (
                ShaderStages::COMPUTE,
                vec![write, block, texture(floats, depth == DepthRead::Multisampled)],
            ),
            Self::ViewKernel => (ShaderStages::COMPUTE, vec![block, write]),
            Self::Gathered => (ShaderStages::COMPUTE, vec![write, write]),
            Self::Splats(read) => (
                ShaderStages::COMPUTE,
                vec![write, texture(floats, read == DepthRead::Multisampled), nearest],
            ),
            Self::Table => (ShaderStages::FRAGMENT | ShaderStages::COMPUTE, vec![words]),
            Self::DrawBuffer => (ShaderStages::VERTEX_FRAGMENT, vec![read]),
            Self::ViewDraw => (ShaderStages::VERTEX, vec![block]),
        };
        let entry =
            |(ty, binding)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
        device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: Some(&format!("halofx {self:?}")),
            entries: &types.into_iter().zip(0..).map(entry).collect::<Vec<_>>(),
        })
    }
}

#[derive(Debug)]
pub struct Layouts {
    pub device: wgpu::Device,
    nearest: wgpu::Sampler,
    layouts: [wgpu::BindGroupLayout; ALL.len()],
}

#[derive(Clone, Copy, Debug)]
pub enum Binding<'a> {
    Buffer(&'a wgpu::Buffer),
    /// This many bytes, from a dynamic offset.
    Window(&'a wgpu::Buffer, u64),
    Table(&'a wgpu::TextureView),
    /// A sampler that filters nothing.
    Nearest,
    /// The depth aspect of a texture's first layer.
    Depth(&'a wgpu::Texture),
}

impl Layouts {
    pub fn new(device: &wgpu::Device) -> Self {
        let nearest = device.create_sampler(&wgpu::SamplerDescriptor {
            label: Some("halofx nearest"),
            ..Default::default()
        });
        Self { device: device.clone(), nearest, layouts: ALL.map(|layout| layout.create(device)) }
    }

    pub fn get(&self, layout: Layout) -> &wgpu::BindGroupLayout {
        &self.layouts[ALL.iter().position(|each| *each == layout).expect("every layout is listed")]
    }

    pub fn bind(&self, layout: Layout, bindings: &[Binding]) -> wgpu::BindGroup {
        let depth_view = std::cell::OnceCell::new();
        let entry = |(&binding, index)| wgpu::BindGroupEntry {
            binding: index,
            resource: match binding {
                Binding::Buffer(buffer) => buffer.as_entire_binding(),
                Binding::Nearest => wgpu::BindingResource::Sampler(&self.nearest),
                Binding::Table(view) => wgpu::BindingResource::TextureView(view),
                Binding::Window(buffer, size) => {
                    wgpu::BindingResource::Buffer(wgpu::BufferBinding {
                        buffer,
                        offset: 0,
                        size: wgpu::BufferSize::new(size),
                    })
                }
                Binding::Depth(texture) => wgpu::BindingResource::TextureView(
                    depth_view.get_or_init(|| depth_aspect(texture)),
                ),
            },
        };
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some(&format!("halofx {layout:?}")),
            layout: self.get(layout),
            entries: &bindings.iter().zip(0..).map(entry).collect::<Vec<_>>(),
        })
    }
}

fn depth_aspect(texture: &wgpu::Texture) -> wgpu::TextureView {
    texture.create_view(&wgpu::TextureViewDescriptor {
        label: Some("halofx backdrop depth"),
        dimension: Some(wgpu::TextureViewDimension::D2),
        aspect: wgpu::TextureAspect::DepthOnly,
        mip_level_count: Some(1),
        array_layer_count: Some(1),
        ..Default::default()
    })
}

/// A bind group that is made again only when one of its resources has been replaced.
#[derive(Debug, Default)]
pub struct CachedGroup {
    resources: Vec<Resource>,
    group: Option<wgpu::BindGroup>,
}

#[derive(Debug, PartialEq)]
enum Resource {
    Fixed,
    Buffer(wgpu::Buffer),
    Texture(wgpu::Texture),
}

impl CachedGroup {
    pub fn get(
        &mut self,
        layouts: &Layouts,
        layout: Layout,
        bindings: &[Binding],
    ) -> &wgpu::BindGroup {
        let resources = bindings.iter().map(|binding| match *binding {
            Binding::Nearest => Resource::Fixed,
            Binding::Table(view) => Resource::Texture(view.texture().clone()),
            Binding::Buffer(buffer) | Binding::Window(buffer, _) => {
                Resource::Buffer(buffer.clone())
            }
            Binding::Depth(texture) => Resource::Texture(texture.clone()),
        });
        let unchanged = self.resources.len() == bindings.len()
            && resources.clone().zip(&self.resources).all(|(new, old)| new == *old);
        if !unchanged {
            *self = Self { resources: resources.collect(), group: None };
        }
        self.group.get_or_insert_with(|| layouts.bind(layout, bindings))
    }
}
