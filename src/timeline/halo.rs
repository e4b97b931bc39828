//! What one halo layer of one instance is doing at each tick.

use glam::{Affine3A, UVec3, Vec3};

use super::{Pose, easing::Easing};
use crate::plan::{Bounds, HaloBlock, HaloKnobs, HaloPlan, SourceBlock, TICKS_PER_SECOND};

const UNITS_PER_TURN: f64 = (1u64 << 32) as f64;
/// Birth clocks are this many seconds apart at most.
const CLOCK_RANGE: f64 = 360.0;
/// A step stays far below a driver's watchdog, and below lavapipe's 65,535 iterations a shader.
const MOST_STEP_TICKS: u64 = 2048;
const MOST_STEP_PARTICLE_TICKS: u64 = 1 << 27;

#[derive(Clone, Debug)]
pub struct HaloTimeline {
    /// Its index in the effect.
    pub layer: usize,
    pub plan: HaloPlan,
    stream: UVec3,
    easing: Easing<HaloKnobs>,
    tick: u64,
    due_tick: u64,
    born: u32,
    wander_phase: u32,
    gradient_phase: u32,
    /// Fixed at the start, so that new radii do not reshuffle the particles' clocks.
    clock_spread: u32,
}

/// Births, then some ticks with the same parameters.
#[derive(Clone, Copy, Debug)]
pub struct HaloStep {
    pub block: HaloBlock,
    pub count: u32,
}

impl HaloTimeline {
    pub(super) fn new(plan: &HaloPlan, layer: usize, stream: UVec3) -> Self {
        // Where the clocks span countless periods, any spread is even; this is the golden ratio's.
        let periods = CLOCK_RANGE / plan.knobs.wander_period();
        let clock_spread = if periods < 4096.0 { (periods * 65536.0) as u32 } else { 0x9e37_79b9 };
        Self {
            stream,
            easing: Easing::new(plan.knobs, &plan.curves),
            plan: plan.clone(),
            layer,
            tick: 0,
            due_tick: 0,
            born: 0,
            wander_phase: 0,
            gradient_phase: 0,
            clock_spread,
        }
    }

    pub(super) fn retarget(&mut self, plan: &HaloPlan, ticks: u32) {
        self.easing.retarget(plan.knobs, &plan.curves, ticks);
        self.plan = plan.clone();
    }

    pub(super) fn run_to(&mut self, tick: u64) {
        self.due_tick = tick;
    }

    /// Particles that have state, counting those still fading out.
    pub fn live(&self) -> u32 {
        self.born
    }

    /// The next work for a simulator, until it has caught up with the clock.
    pub fn next_step(&mut self) -> Option<HaloStep> {
        let count = self.wanted();
        let longest =
            (MOST_STEP_PARTICLE_TICKS / u64::from(count.max(1))).clamp(1, MOST_STEP_TICKS);
        let ticks =
            (self.due_tick - self.tick).min(if self.easing.is_settled() { longest } else { 1 })
                as u32;
        if ticks == 0 && count <= self.born {
            return None;
        }
        let block = HaloBlock { ticks, ..self.block(&self.easing) };
        self.tick += u64::from(ticks);
        self.wander_phase = self.wander_phase.wrapping_add(block.wander_step.wrapping_mul(ticks));
        let gradient_step = phase_step(gradient_turns(&self.easing.shown));
        self.gradient_phase = self.gradient_phase.wrapping_add(gradient_step.wrapping_mul(ticks));
        if ticks > 0 {
            self.easing = self.easing.advanced(1.0);
        }
        self.born = self.wanted().min(count);
        Some(HaloStep { block, count })
    }

    /// The layer `ahead` of the way into the next tick, for an instance placed by `transform`.
    pub fn pose(&self, transform: Affine3A, ahead: f64) -> Pose {
        let easing = self.easing.advanced(ahead);
        let (now, knobs) = (&self.easing.shown, &easing.shown);
        let block = HaloBlock {
            ahead: ahead as f32,
            wander_phase: self.wander_phase.wrapping_add(phase_step(wander_turns(now) * ahead)),
            gradient_phase: self
                .gradient_phase
                .wrapping_add(phase_step(gradient_turns(now) * ahead)),
            ..self.block(&easing)
        };
        let (variant, curves) = (self.plan.variant, easing.curves());
        let transform = transform * knobs.placing.transform();
        Pose {
            variant,
            source: SourceBlock::Halo(block),
            count: self.born,
            speed_curves: None,
            transform,
            bounds: Some(Bounds::about(knobs.extent())),
            sizes: block.min_size * curves.size.start
                ..(block.min_size + block.size_range) * curves.size.end,
            size_scale: variant.size_scale(transform),
            tint: Vec3::ONE,
            hues: curves.hues,
            curves,
        }
    }

    fn wanted(&self) -> u32 {
        let Easing { shown, lead, .. } = &self.easing;
        self.plan.count.max(shown.count.max(lead.count).ceil() as u32)
    }

    fn block(&self, easing: &Easing<HaloKnobs>) -> HaloBlock {
        let (knobs, tiers) = (&easing.shown, self.plan.tiers);
        // Ids between the two counts are part way through their fade.
        let (solid, gone) =
            (knobs.count.min(easing.lead.count), knobs.count.max(easing.lead.count));
        HaloBlock {
            stream: self.stream,
            tiers,
            min_radius: knobs.min_radius as f32,
            width: (knobs.max_radius - knobs.min_radius) as f32,
            thickness: knobs.thickness as f32,
            speed: (knobs.speed / f64::from(tiers) / 360.0 * UNITS_PER_TURN) as f32,
            wander_amplitude: knobs.wander_amplitude() as f32,
            wander_period: knobs.wander_period() as f32,
            wander_phase: self.wander_phase,
            wander_step: phase_step(wander_turns(knobs)),
            clock_spread: self.clock_spread,
            gradient_phase: self.gradient_phase,
            min_size: knobs.min_size as f32,
            size_range: (knobs.max_size - knobs.min_size) as f32,
            fade_from: solid as u32,
            fade_length: (gone - solid.floor()) as f32,
            fade_rate: (gone - solid + 1.0).recip() as f32,
            born: self.born,
            ..HaloBlock::default()
        }
    }
}

fn wander_turns(knobs: &HaloKnobs) -> f64 {
    let ticks = knobs.wander_period() * f64::from(TICKS_PER_SECOND);
    if ticks > 0.0 { ticks.recip() } else { 0.0 }
}

fn gradient_turns(knobs: &HaloKnobs) -> f64 {
    knobs.gradient_speed / 360.0 / f64::from(TICKS_PER_SECOND)
}

fn phase_step(turns: f64) -> u32 {
    (turns.fract() * UNITS_PER_TURN).round() as i64 as u32
}
