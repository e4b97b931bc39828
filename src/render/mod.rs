//! From particles to pixels, for one view: cull, choose splats or quads, and draw.

mod camera;
mod footprint;
mod frame;
mod renderer;
mod route;
mod schedule;
mod target;

#[cfg(feature = "headless")]
pub(crate) use camera::look_at;
pub use camera::{Camera, Viewport};
pub use footprint::Projector;
#[cfg(test)]
pub use frame::Frame;
pub use renderer::{Renderer, ViewStats, compile_for};
pub use route::{Drawing, Item};
pub use target::{Backdrop, Depth, DepthDirection, Target};
