//! Small wgpu plumbing: the shader table, layouts, pipelines, buffers and uploads.

mod arena;
mod buffer;
mod layouts;
mod pipelines;
mod recipes;
mod shaders;
mod table;
mod tuning;
mod upload;

use futures_lite::future::{block_on, poll_once};

pub use arena::{Arena, LastingBuffer};
pub use buffer::{GrowingBuffer, binding_limit, create_buffer};
pub use layouts::{Binding, CachedGroup, Layout, Layouts};
pub use pipelines::Pipelines;
pub use recipes::{Attachments, Draw, Kernel, Pipeline, Planes, Splats};
pub use shaders::{DepthRead, EXPORTED, Read};
#[cfg(test)]
pub use shaders::{Shader, SourceKind};
pub use table::LookupTable;
pub use tuning::Tuning;
pub use upload::{BlockList, Uploader};

/// Something that the device could not do.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DeviceError {
    /// The device's limits are below what halofx needs.
    #[error(
        "the device's {limit} is {found}, and halofx needs {needed}; \
         request wgpu::Limits::default() from an adapter that has compute shaders"
    )]
    Limit {
        /// The field of `wgpu::Limits`.
        limit: &'static str,
        /// What the device has.
        found: u64,
        /// What halofx needs.
        needed: u64,
    },
    /// A buffer could not be made.
    #[error(
        "the device has no room for {bytes} bytes of {what}; use fewer particles or a smaller picture"
    )]
    OutOfMemory {
        /// What the buffer was for.
        what: &'static str,
        /// Its size.
        bytes: u64,
    },
    /// A pipeline was refused, as it is for a target that cannot be blended into.
    #[error("the device refused a pipeline; check the target's formats and sample count: {0}")]
    Pipeline(String),
}

/// The least that every kernel and draw needs. All are at or below `wgpu::Limits::default()`.
pub fn check_limits(limits: &wgpu::Limits) -> Result<(), DeviceError> {
    let needs = [
        (
            "max_compute_workgroups_per_dimension",
            limits.max_compute_workgroups_per_dimension.into(),
            4096,
        ),
        (
            "max_compute_invocations_per_workgroup",
            limits.max_compute_invocations_per_workgroup.into(),
            64,
        ),
        (
            "max_compute_workgroup_storage_size",
            limits.max_compute_workgroup_storage_size.into(),
            8192,
        ),
        (
            "max_storage_buffers_per_shader_stage",
            limits.max_storage_buffers_per_shader_stage.into(),
            7,
        ),
        ("max_storage_buffer_binding_size", limits.max_storage_buffer_binding_size, 1 << 20),
        ("max_uniform_buffer_binding_size", limits.max_uniform_buffer_binding_size, 64 << 10),
        ("max_bind_groups", limits.max_bind_groups.into(), 4),
    ];
    match needs.into_iter().find(|(_, found, needed)| found < needed) {
        Some((limit, found, needed)) => Err(DeviceError::Limit { limit, found, needed }),
        None => Ok(()),
    }
}

/// Runs `create`, and returns the error that it raised instead of leaving it to the host's handler.
/// Native back ends answer at once. A browser answers later, and then the work counts as done.
pub fn catching<T>(
    device: &wgpu::Device,
    filter: wgpu::ErrorFilter,
    create: impl FnOnce() -> T,
) -> Result<T, wgpu::Error> {
    let scope = device.push_error_scope(filter);
    let created = create();
    block_on(poll_once(scope.pop())).flatten().map_or(Ok(created), Err)
}
