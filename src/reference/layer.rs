//! What the CPU holds for one layer, in place of the GPU's buffers.

use glam::Vec3;

use super::{allot, birth, emitter, event::Event, fly, halo, inspect::in_world, mote::Mote, tick};
use crate::{
    effect::Distribution,
    plan::{Particle, RawParticle, SourceBlock},
    timeline::{EmitterTimeline, HaloStep, Pose, Time},
};

#[derive(Clone, Debug, Default)]
pub struct HaloState {
    turned: Vec<u32>,
    /// Turn units that the fastest tier has travelled at radius 1.
    pub travel: f64,
}

impl HaloState {
    pub(super) fn step(&mut self, step: &HaloStep, distribution: Distribution) {
        let block = &step.block;
        let earlier = if block.born > 0 { self.travel } else { 0.0 };
        self.travel = earlier
            + f64::from(block.speed.abs()) * f64::from(block.tiers) * f64::from(block.ticks);
        self.turned.resize(step.count as usize, 0);
        tick::tick(step, distribution, &mut self.turned);
    }
}

#[derive(Clone, Debug, Default)]
pub struct EmitterState {
    /// Only as far as the last slot that has been used.
    pub motes: Vec<Mote>,
    /// Those of them that will still live after the next tick's deaths of age.
    pub staying: u32,
    pub offered: u32,
    pub dropped: u32,
    /// The parent's, in the order of its slots.
    pub(super) events: Vec<Event>,
    /// Moves every particle this way by a rounding error before each flight.
    pub nudge: Vec3,
    /// The tick at which it was last given the GPU's state.
    pub shared_at: Option<i64>,
}

impl EmitterState {
    /// Returns the events for each sub-emitter.
    pub(super) fn step(&mut self, timeline: &EmitterTimeline) -> Vec<Vec<Event>> {
        self.motes.truncate(timeline.step.valid as usize);
        let (first_id, births) = allot::allot(timeline, self);
        birth::birth(timeline, self, first_id, births);
        fly::fly(timeline, self)
    }
}

#[derive(Clone, Copy)]
pub enum LayerState<'a> {
    Halo(&'a HaloState, Distribution),
    Emitter(&'a EmitterState),
}

/// One layer of a [`Reference`](super::Reference) at one moment.
pub struct ReferenceLayer<'a> {
    pub index: usize,
    pub pose: Pose,
    pub time: Time,
    /// For how many ticks an emitter's particles can have gathered rounding errors.
    #[cfg_attr(not(feature = "headless"), expect(dead_code, reason = "only comparisons read it"))]
    pub ticks_apart: u64,
    pub state: LayerState<'a>,
}

impl ReferenceLayer<'_> {
    pub fn particles(self) -> impl Iterator<Item = Particle> {
        let slots = self.slots_by_id();
        let in_order = (0..if slots.is_some() { 0 } else { self.pose.count })
            .chain(slots.into_iter().flatten());
        in_order.filter_map(move |slot| self.particle(slot, 0))
    }

    /// An emitter's slots that are in use. A halo's slots are its ids.
    pub fn slots_by_id(&self) -> Option<Vec<u32>> {
        let LayerState::Emitter(state) = self.state else {
            return None;
        };
        let held = state.motes.iter().zip(0..self.pose.count).filter(|(mote, _)| mote.is_held());
        let mut slots: Vec<_> = held.map(|(mote, slot)| (mote.id, slot)).collect();
        slots.sort_unstable();
        Some(slots.into_iter().map(|(_, slot)| slot).collect())
    }

    /// A halo's particle is as it would be `nudge` turn units farther round.
    pub fn particle(&self, slot: u32, nudge: i32) -> Option<Particle> {
        self.placed(match (self.state, &self.pose.source) {
            (LayerState::Halo(state, distribution), SourceBlock::Halo(block)) => {
                let turned = state.turned[slot as usize].wrapping_add_signed(nudge);
                halo::particle(block, distribution, &self.pose.curves, turned, slot)
            }
            (LayerState::Emitter(state), SourceBlock::Emitter(block)) => {
                emitter::particle(block, &self.pose, &state.motes[slot as usize])
            }
            _ => return None,
        })
    }

    /// An emitter's colour and size if its particle were `older` by some age units and `faster` by
    /// a factor, with both its tracks' positions out by a share of `slack`.
    #[cfg(feature = "headless")]
    pub fn look_at_stage(
        &self,
        slot: u32,
        older: i32,
        faster: f32,
        slack: f32,
    ) -> Option<(glam::Vec4, f32)> {
        let (LayerState::Emitter(state), SourceBlock::Emitter(mut block)) =
            (self.state, self.pose.source)
        else {
            return None;
        };
        let mut mote = state.motes[slot as usize];
        mote.birth = mote.birth.wrapping_add_signed(-older);
        block.per_speed *= faster * (1.0 + slack);
        block.ahead += slack * emitter::age_of(&block, &mote) as f32 / 256.0;
        let raw = in_world(emitter::particle(&block, &self.pose, &mote), &self.pose);
        Some((raw.color, raw.size))
    }

    fn placed(&self, local: RawParticle) -> Option<Particle> {
        Particle::new(
            self.index,
            &self.pose.source,
            self.time.seconds(),
            &in_world(local, &self.pose),
        )
    }
}
