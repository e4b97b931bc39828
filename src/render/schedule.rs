//! Puts a frame's items in drawing order, and into as few batches as that order allows.

use super::{
    frame::Frame,
    route::{Item, Route, SPLAT_WIDTH, Splatting},
};
use crate::{
    effect::Blend,
    plan::{SourceVariant, Variant},
    sim::{Placement, WorkList},
};

/// Sprites up to this many pixels wide are one triangle: less set-up, for a few empty fragments.
const ONE_TRIANGLE_WIDTH: f32 = 2.0;
/// Below this share in view, it pays to sift out the unseen particles before making sprites.
const SIFT_BELOW_SHARE: f32 = 0.75;

/// One batch of the work list, and how it is drawn.
#[derive(Clone, Copy, Debug)]
pub struct Job {
    pub variant: Variant,
    pub route: Route,
    pub particles: u32,
    particles_in_view: f32,
    widest: f32,
    /// Which sprite buffer it writes, and from where.
    pub sprite_buffer: usize,
    pub first_sprite: u32,
}

impl Job {
    pub fn sifts(&self) -> bool {
        // An emitter has empty slots, which only `sift` leaves out.
        matches!(self.variant.source, SourceVariant::Emitter(_))
            || self.route != Route::Quads
            || self.particles_in_view < SIFT_BELOW_SHARE * self.particles as f32
    }

    pub fn has_quads(&self) -> bool {
        self.route != Route::Splats
    }

    /// The view's frame, with this job's own fields.
    pub fn frame(&self, view: Frame, index: usize) -> Frame {
        Frame {
            splat_width: match self.route {
                Route::Quads => 0.0,
                Route::Both => SPLAT_WIDTH,
                Route::Splats => f32::MAX,
            },
            sifted: self.sifts().into(),
            corners: if self.widest <= ONE_TRIANGLE_WIDTH { 3 } else { 6 },
            first_sprite: self.first_sprite,
            draw_index: index as u32,
            ..view
        }
    }
}

#[derive(Debug, Default)]
pub struct Schedule {
    /// One for each batch of the work list.
    pub jobs: Vec<Job>,
    /// How many sprites each sprite buffer must hold.
    pub sprite_counts: Vec<u32>,
    order: Vec<usize>,
}

impl Schedule {
    pub fn build(
        &mut self,
        items: &[Item],
        splatting: Option<&Splatting>,
        most_sprites: u32,
        work: &mut WorkList,
    ) {
        let route = |item: &Item| splatting.map_or(Route::Quads, |splatting| splatting.route(item));
        self.order.clear();
        self.order.extend(0..items.len());
        self.order.sort_unstable_by(|&i, &j| {
            let (a, b) = (&items[i], &items[j]);
            let within_layer = || match a.pose.variant.blend {
                Blend::Additive => (route(a), a.run.chunk).cmp(&(route(b), b.run.chunk)),
                Blend::Alpha => b.distance.total_cmp(&a.distance),
            };
            a.layer_rank.cmp(&b.layer_rank).then_with(within_layer).then(i.cmp(&j))
        });

        work.clear();
        self.jobs.clear();
        for item in self.order.iter().map(|&index| &items[index]) {
            let (route, footprint) = (route(item), &item.footprint);
            // Layers have pools of their own, and so never share a batch.
            if self.jobs.last().is_some_and(|job| job.route != route) {
                work.end_batch();
            }
            let placement = Placement {
                transform: footprint.transform,
                size_scale: footprint.size_scale,
                base: 0,
            };
            let batch = work.push_pose(&item.run, &item.pose, placement);
            self.jobs.resize_with(batch + 1, || Job {
                variant: item.pose.variant,
                route,
                particles: 0,
                particles_in_view: 0.0,
                widest: 0.0,
                sprite_buffer: 0,
                first_sprite: 0,
            });
            let job = &mut self.jobs[batch];
            job.particles += item.run.count;
            job.particles_in_view += item.run.count as f32 * footprint.share_in_view;
            job.widest = job.widest.max(footprint.widths.end);
        }
        self.place_sprites(most_sprites);
    }

    /// Gives each job room for all its particles, since the CPU never learns how many are quads.
    fn place_sprites(&mut self, most_sprites: u32) {
        self.sprite_counts.clear();
        for job in self.jobs.iter_mut().filter(|job| job.has_quads()) {
            if self.sprite_counts.last().is_none_or(|used| used + job.particles > most_sprites) {
                self.sprite_counts.push(0);
            }
            job.sprite_buffer = self.sprite_counts.len() - 1;
            job.first_sprite = self.sprite_counts[job.sprite_buffer];
            self.sprite_counts[job.sprite_buffer] += job.particles;
        }
    }
}
