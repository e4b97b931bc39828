//! Particle effects for any [`wgpu`] renderer.
//!
//! State lives in storage buffers, compute kernels advance it, and indirect draws show it. The host
//! owns the device, the encoder and the pass.
//!
//! ```no_run
//! # fn host(device: &wgpu::Device, encoder: &mut wgpu::CommandEncoder, pass: &mut wgpu::RenderPass,
//! #     camera: halofx::Camera, dt: f32) -> Result<(), halofx::SceneError> {
//! use halofx::{Effect, Emitter, Layer, Look, Scene, Spawn, Target};
//!
//! let mut scene = Scene::new(device)?;
//! let mut view = scene.view(Target::new(wgpu::TextureFormat::Bgra8UnormSrgb))?;
//! let halo = scene.load(&Effect::halo())?;
//! let ring = scene.spawn(halo, Spawn::default())?;
//!
//! // Each frame:
//! scene.update(encoder, dt)?;
//! scene.prepare(encoder, &mut view, &camera)?;
//! scene.draw(&view, pass);
//!
//! // At any time:
//! scene.edit(ring, |effect| effect.halos_mut().for_each(|halo| halo.speed = 6.0))?;
//!
//! // Fire and forget:
//! let sparks = scene.load(&Effect::new([Layer::new("sparks", Emitter::default(), Look::default())]))?;
//! scene.fire(sparks, Spawn::at(halofx::glam::Vec3::Y), Some(200))?;
//! # Ok(()) }
//! ```
//!
//! [`Effect`] describes what to show, [`Scene`] runs it on the GPU, and [`Reference`] runs the same
//! simulation on the CPU.
//!
//! | Feature | Adds |
//! | --- | --- |
//! | `files` (default) | TOML effect files, pictures and meshes, and the built-in effects |
//! | `headless` | The `headless` module: a device, offscreen pictures, readback and comparisons |
//! | `cli` | The `halofx` tool |

mod effect;
mod gpu;
#[cfg(feature = "headless")]
pub mod headless;
mod plan;
mod reference;
mod render;
mod scene;
#[cfg(test)]
mod shader_tests;
mod sim;
mod timeline;

pub use effect::*;
pub use glam;
pub use gpu::DeviceError;
pub use plan::{Bounds, LayerNeeds, MAX_PARENTS, MAX_REPLAY_SECONDS, Particle, TICKS_PER_SECOND};
pub use reference::Reference;
pub use render::{Backdrop, Camera, Depth, DepthDirection, Drawing, Target, ViewStats, Viewport};
pub use scene::{
    BackdropError, Compiler, EffectId, InstanceId, LayerReport, Report, Scene, SceneError,
    Settings, Subset, Update, View,
};
pub use sim::Export;
pub use timeline::{
    ColliderId, Control, DepthCollider, ForceId, MAX_SEEK_SECONDS, SeekError, Spawn, World,
    WorldError,
};
pub use wgpu;
