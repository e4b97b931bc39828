//! A device of the library's own, for tools and tests: offscreen pictures, readback, and GPU
//! against CPU. Unlike the rest of halofx, it submits work and waits for it.
//!
//! ```
//! use halofx::{Effect, headless::{Gpu, Playtime, Stage, Tolerance, compare}};
//!
//! let gpu = Gpu::new()?;
//! let stage = Stage::new(Effect::halo())?;
//! let comparison = compare(&gpu, &stage, Playtime::new(0.5)?, Tolerance::default(), |_| {})?;
//! assert!(comparison.agrees(), "{comparison}");
//! # Ok::<(), halofx::headless::HeadlessError>(())
//! ```

mod canvas;
mod compare;
mod comparison;
mod emitter_rules;
mod error;
mod framing;
mod gpu;
mod halo_rules;
mod outline;
mod picture;
mod player;
mod playtime;
mod reader;
mod stage;

pub use canvas::Canvas;
pub use compare::compare;
pub use comparison::{Comparison, Difference, Field, FieldError, Tolerance};
pub use error::HeadlessError;
pub use gpu::Gpu;
pub use picture::{Picture, PictureDifference};
pub use player::Player;
pub use playtime::Playtime;
pub use reader::ParticleReader;
pub use stage::{MAX_INSTANCES, Stage};
