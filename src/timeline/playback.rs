use std::sync::Arc;

use glam::{Affine3A, UVec3, Vec3};

use super::{
    Control, Emitters, Plays, Pose, SeekError, Spawn, Time, World, halo::HaloTimeline, path::Path,
};
use crate::{
    effect::{EffectError, Problem, Space},
    plan::{LayerPlan, MAX_REPLAY_SECONDS, Plan, Room, TICKS_PER_SECOND},
};

/// One instance's passage through time. Calls are noted, and land in the next [`Self::advance`].
#[derive(Clone, Debug)]
pub struct Playback {
    pub halos: Vec<HaloTimeline>,
    pub emitters: Emitters,
    plan: Arc<Plan>,
    seed: u64,
    time: Time,
    pending_seek: Option<Time>,
    /// Whether an input has changed since tick 0, so that a replay would differ from this run.
    edited: bool,
    path: Path,
    tint: Vec3,
    time_scale: f32,
    paused: bool,
}

impl Playback {
    /// With `burst`, it plays nothing but that many births in each root emitter.
    pub fn new(
        plan: Arc<Plan>,
        seed: u64,
        spawn: &Spawn,
        plays: Plays,
        burst: Option<u32>,
    ) -> Result<Self, EffectError> {
        spawn.check()?;
        Control::Burst { count: burst.unwrap_or(0), layer: None }.check()?;
        if plays == Plays::Once && plan.emitters.is_empty() {
            return Err(EffectError::new("layer", Problem::NoRootEmitter));
        }
        let plays = burst.map_or(plays, |_| Plays::Nothing);
        let room = |layer| plan.room(layer, spawn.amount, burst);
        let mut emitters = Emitters::new(&plan, seed, plays, spawn.amount, room);
        if let Some(count) = burst {
            emitters.request(count, None, spawn.transform);
        }
        Ok(Self {
            halos: start_halos(&plan, seed),
            emitters,
            plan,
            seed,
            time: Time::ZERO,
            pending_seek: Some(Time::ZERO),
            edited: false,
            path: Path::new(spawn.transform, spawn.velocity),
            tint: spawn.tint.0,
            time_scale: 1.0,
            paused: false,
        })
    }

    pub fn plan(&self) -> &Arc<Plan> {
        &self.plan
    }

    pub fn time(&self) -> Time {
        self.time
    }

    pub fn transform(&self) -> Affine3A {
        self.path.transform
    }

    /// The slots that a layer holds, or for a halo, is about to.
    pub fn room(&self, layer: usize) -> Room {
        match &self.plan.layers[layer] {
            LayerPlan::Halo(halo) => Room { slots: halo.count, parent_slots: 0 },
            LayerPlan::Emitter(_) => self.emitters.layers[self.plan.ranks[layer]].room,
        }
    }

    pub fn edit(&mut self, plan: Arc<Plan>) {
        let ticks = Time::nearest_tick(plan.effect.transition.into()).ticks() as u32;
        for (layer, &rank) in plan.layers.iter().zip(&plan.ranks) {
            match layer {
                LayerPlan::Halo(halo) => self.halos[rank].retarget(halo, ticks),
                LayerPlan::Emitter(emitter) => self.emitters.layers[rank].retarget(emitter, ticks),
            }
        }
        self.plan = plan;
        self.edited = true;
    }

    pub fn set_transform(&mut self, transform: Affine3A) -> Result<(), EffectError> {
        Control::Teleport(transform).check()?;
        self.edited |= transform != self.path.transform && !self.plan.emitters.is_empty();
        self.path.transform = transform;
        Ok(())
    }

    pub fn control(&mut self, control: Control) -> Result<(), EffectError> {
        control.check()?;
        match control {
            Control::Pause | Control::Resume => self.paused = control == Control::Pause,
            Control::TimeScale(scale) => self.time_scale = scale,
            Control::Tint(tint) => self.tint = tint.0,
            Control::Start if self.emitters.start() => self.path.jump_next(),
            Control::Start => {}
            Control::Stop => self.emitters.stop(),
            Control::Clear => self.emitters.clear(),
            Control::Teleport(to) => self.path.teleport(to),
            Control::Amount(amount) => self.emitters.amount = amount,
            Control::Burst { count, layer }
                if self.emitters.request(count, layer, self.path.transform) => {}
            Control::Burst { .. } => return Err(EffectError::new("layer", Problem::NoRootEmitter)),
        }
        let only_shown = matches!(
            control,
            Control::Pause | Control::Resume | Control::TimeScale(_) | Control::Tint(_)
        );
        self.edited |= !only_shown && !self.plan.emitters.is_empty();
        Ok(())
    }

    pub fn shift(&mut self, by: Vec3) {
        self.path.shift(by);
        self.emitters.shift(by);
    }

    pub fn seek(&mut self, seconds: f64) -> Result<(), SeekError> {
        let time = Time::of_seek(seconds)?;
        let from = if self.restarts_for(time) { 0 } else { self.time.ticks() };
        let replayed =
            (time.ticks() - from).min(if self.plan.forgets { self.plan.horizon } else { u64::MAX });
        if replayed > u64::from(MAX_REPLAY_SECONDS * TICKS_PER_SECOND) {
            return Err(SeekError::TooLong(seconds));
        }
        self.pending_seek = Some(time);
        Ok(())
    }

    fn restarts_for(&self, time: Time) -> bool {
        let emitters_are_past =
            !self.plan.emitters.is_empty() && (time.ticks() as i64) < self.emitters.tick();
        self.edited || time.ticks() < self.time.ticks() || emitters_are_past
    }

    /// Moves the clock. The halos' `next_step` and [`Self::next_emitter_step`] then yield the work
    /// to catch up.
    pub fn advance(&mut self, elapsed: Time, world: &World) {
        if let Some(time) = self.pending_seek.take() {
            if self.restarts_for(time) {
                self.halos = start_halos(&self.plan, self.seed);
                self.emitters.restart(&self.plan, self.seed);
                self.path.jump_next();
                self.edited = false;
            }
            self.time = time;
        }
        let start = self.time;
        self.time = start + elapsed.scaled(if self.paused { 0.0 } else { self.time_scale });
        self.path.begin_frame(start..self.time, world.dropped_share);
        self.halos.iter_mut().for_each(|halo| halo.run_to(self.time.ticks()));
        let early = self.time.ahead() > 0.0 && self.can_run_early(world);
        self.emitters.run_to(self.time.ticks() as i64 + i64::from(early));
    }

    /// Whether the tick that the clock is part way through can run now, so that its births and
    /// contacts show on time. It can if nothing that it depends on is moving.
    fn can_run_early(&self, world: &World) -> bool {
        self.plan.emitter_plans().all(|plan| {
            let emitter = &plan.emitter;
            let meant_to_move = emitter.from.is_none()
                && (emitter.inherit_velocity != 0.0 || emitter.rate_per_distance > 0.0);
            let feels_movement = emitter.space == Space::World || emitter.world_mask != 0;
            !(meant_to_move
                || feels_movement && self.path.is_moving()
                || world.is_moving(emitter.world_mask))
        })
    }

    /// Readies a step in each emitter that is `stepping`, and returns false once there are no more.
    /// `make_room` may refuse the larger rooms that the layers listed ask for.
    pub fn next_emitter_step(
        &mut self,
        world: &World,
        make_room: impl FnMut(&[(usize, Room)]) -> bool,
    ) -> bool {
        self.emitters.next_step(&self.plan, &mut self.path, world, make_room)
    }

    /// Whether a layer is an emitter with no particles.
    pub fn is_idle(&self, layer: usize) -> bool {
        self.plan.layers[layer].emitter().is_some()
            && !self.emitters.layers[self.plan.ranks[layer]].active
    }

    /// Where a layer stands in the world.
    pub fn origin_of(&self, layer: usize) -> Vec3 {
        self.path.transform.transform_point3(self.plan.effect.layers[layer].position)
    }

    pub fn pose(&self, layer: usize) -> Pose {
        let (rank, transform) = (self.plan.ranks[layer], self.path.transform);
        let pose = match self.plan.layers[layer] {
            LayerPlan::Halo(_) => self.halos[rank].pose(transform, self.time.ahead()),
            LayerPlan::Emitter(_) => {
                let ahead =
                    (self.time.ticks() as i64 - self.emitters.tick()) as f64 + self.time.ahead();
                self.emitters.layers[rank].pose(transform, ahead)
            }
        };
        Pose { tint: self.tint, hues: pose.hues.and_then(|hues| hues.tinted(self.tint)), ..pose }
    }
}

/// Names the seed and the layer, and leaves its low byte free for a purpose.
pub(super) fn stream_of(seed: u64, layer: usize) -> UVec3 {
    UVec3::new(seed as u32, (seed >> 32) as u32, (layer as u32) << 8)
}

fn start_halos(plan: &Plan, seed: u64) -> Vec<HaloTimeline> {
    let halos = plan.layers.iter().enumerate().filter_map(|(index, layer)| match layer {
        LayerPlan::Halo(halo) => Some(HaloTimeline::new(halo, index, stream_of(seed, index))),
        LayerPlan::Emitter(_) => None,
    });
    halos.collect()
}
