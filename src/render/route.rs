//! Chooses between splats and quads.

use glam::Mat3;

use super::footprint::{Footprint, Rect};
use crate::{
    effect::Blend,
    gpu::{Splats, Tuning},
    plan::Hues,
    sim::Run,
    timeline::Pose,
};

/// Particles up to this many pixels wide are splatted. Past it, a particle's atomic adds cost more
/// than its triangles.
pub const SPLAT_WIDTH: f32 = 4.0;
/// The splat buffer is laid out in tiles: see `splat_pixel` in `render/frame.wgsl`.
const TILE_SIDE: i32 = 4;

/// How a view draws small additive particles. Each way gives the same light.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Drawing {
    /// Splats where there are enough small particles to pay for the splat buffer, else quads.
    #[default]
    Auto,
    /// Quads for every particle.
    Quads,
    /// Splats for every particle that can be one, however few.
    Splats,
}

/// A run of particles that a view may see.
#[derive(Debug)]
pub struct Item {
    /// Equal for all instances of one layer, and higher for layers that draw later.
    pub layer_rank: usize,
    /// The instance's distance from the camera.
    pub distance: f32,
    pub run: Run,
    pub pose: Pose,
    pub footprint: Footprint,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Route {
    Quads,
    /// The kernel decides for each particle.
    Both,
    Splats,
}

/// What the splat buffer holds in one frame.
#[derive(Clone, Copy, Debug)]
pub struct Splatting {
    /// Layers from this rank on may splat.
    first_rank: usize,
    pub rect: Rect,
    pub palette: Palette,
}

impl Splatting {
    /// `None` where quads should draw everything.
    pub fn choose(
        items: &[Item],
        drawing: Drawing,
        tuning: Tuning,
        most_bytes: u64,
    ) -> Option<Self> {
        // The buffer is added last, which only light that nothing later covers can be.
        let ordered = items.iter().filter(|item| item.pose.variant.blend != Blend::Additive);
        let first_rank = ordered.map(|item| item.layer_rank + 1).max().unwrap_or(0);
        let small = items.iter().filter(|item| route(item, first_rank) != Route::Quads);
        let splatting = Self {
            first_rank,
            rect: small.clone().map(|item| item.footprint.rect).reduce(Rect::union)?,
            palette: Palette::new(
                small.clone().try_fold(Hues::default(), |hues, item| hues.union(item.pose.hues?)),
            ),
        };
        let particles: u64 = small.map(|item| u64::from(item.run.count)).sum();
        let wanted = match drawing {
            Drawing::Auto => particles * tuning.words_per_saved_quad >= splatting.words(),
            Drawing::Quads => false,
            Drawing::Splats => true,
        };
        (wanted && (1..=most_bytes).contains(&splatting.bytes())).then_some(splatting)
    }

    pub fn route(&self, item: &Item) -> Route {
        route(item, self.first_rank)
    }

    pub fn bytes(&self) -> u64 {
        self.words() * 4
    }

    fn words(&self) -> u64 {
        let tiles = (self.rect.end - self.rect.start + TILE_SIDE - 1) / TILE_SIDE;
        (tiles.x * TILE_SIDE) as u64 * (tiles.y * TILE_SIDE) as u64 * u64::from(self.palette.planes)
    }
}

fn route(item: &Item, first_rank: usize) -> Route {
    let widths = &item.footprint.widths;
    if item.layer_rank < first_rank || widths.start > SPLAT_WIDTH {
        Route::Quads
    } else if widths.end > SPLAT_WIDTH {
        Route::Both
    } else {
        Route::Splats
    }
}

/// The colours whose light the splat buffer counts.
#[derive(Clone, Copy, Debug, Default)]
pub struct Palette {
    /// The colours, as columns.
    pub basis: Mat3,
    /// The words of a pixel: one for each colour.
    pub planes: u32,
    /// Atomic adds for each pixel of a splat.
    pub adds: u32,
}

impl Palette {
    fn new(hues: Option<Hues>) -> Self {
        let few = hues.and_then(|hues| {
            Some(Self { basis: hues.basis()?, planes: hues.count().max(1) as u32, adds: 1 })
        });
        few.unwrap_or(Self { basis: Mat3::IDENTITY, planes: 3, adds: 2 })
    }

    pub fn splats(self) -> Splats {
        if self.planes > 1 { Splats::Paired } else { Splats::OneHue }
    }
}
