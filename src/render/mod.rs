//! From particles to pixels, for one view: cull, choose splats or quads, and draw.

mod camera;
mod footprint;
mod frame;
mod renderer;
mod route;
mod schedule;
mod splat_buffer;
mod target;

#[cfg(feature = "headless")]
pub(crate) use camera::look_at;
pub use camera::{Camera, Viewport};
pub use footprint::Projector;
pub use renderer::{Renderer, ViewStats, pipelines_for, resolve_pipelines};
pub use route::{Drawing, Item};
pub use target::{Backdrop, Depth, DepthDirection, Target};
#[cfg(test)]
pub use {
    frame::{Frame, MARKS_BYTES, SPRITE_BYTES},
    splat_buffer::ROW_WORDS,
};
