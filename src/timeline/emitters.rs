//! An instance's emitters, which tick together so that parents' events reach their children.

use std::sync::atomic::{AtomicU32, Ordering};

use glam::{Affine3A, Vec3};

use super::{
    EmitterTimeline, Time, Volley, World,
    census::Census,
    emission::{Births, Emission, Terms, units},
    emitter::Surroundings,
    path::Path,
    playback::stream_of,
};
use crate::plan::{EmitterPlan, Plan, Room, largest_scale};

const TICK: i64 = Time::units_of_tick(1);
/// A volley's times are in these.
const FINE_PER_TICK: f64 = (1 << 30) as f64;

/// How much of its schedule an instance plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Plays {
    AsWritten,
    /// One loop, and what has no end gets one.
    Once,
    /// Only the host's bursts.
    Nothing,
}

#[derive(Clone, Debug)]
pub struct Emitters {
    /// Each after its parent.
    pub layers: Vec<EmitterTimeline>,
    /// For each layer. Only those of roots are used.
    roots: Vec<Root>,
    /// The last tick that has run, and the last that is to.
    tick: i64,
    due: i64,
    pub(super) plays: Plays,
    pub(super) amount: f32,
    /// Whether schedules begin anew in the next tick.
    starting: bool,
    /// The host's bursts: each one's layer, count, and the instance's transform at the call.
    requests: Vec<(usize, u32, Affine3A)>,
    recount: Option<Recount>,
    /// A tick whose births are known, and which waits for the recount that they called for.
    waiting: Option<[Affine3A; 2]>,
    births: Vec<Births>,
}

#[derive(Clone, Debug)]
struct Root {
    seed: u64,
    emission: Emission,
    census: Census,
    volleys: Vec<Volley>,
    offered: u32,
}

#[derive(Clone, Copy, Debug, Default)]
struct Recount {
    clear: bool,
    restart: bool,
    shift: Vec3,
}

impl Emitters {
    /// At the start of their prewarm, with the room that `room` gives each layer.
    pub(super) fn new(
        plan: &Plan,
        seed: u64,
        plays: Plays,
        amount: f32,
        room: impl Fn(usize) -> Room,
    ) -> Self {
        static RUNS: AtomicU32 = AtomicU32::new(1);
        let run = RUNS.fetch_add(1, Ordering::Relaxed);
        let plans = plan.emitters.iter().filter_map(|&layer| plan.layers[layer].emitter());
        // What plays once is to be seen from its start.
        let prewarm = |own: &EmitterPlan| {
            if plays == Plays::AsWritten { units(own.lineage.prewarm) } else { 0 }
        };
        let roots = plans.clone().map(|own| {
            let seed = seed ^ (own.layer as u64).wrapping_mul(0xd134_2543_de82_ef95);
            let emission = Emission::begin(own, seed, -prewarm(own));
            Root { seed, emission, census: Census::default(), volleys: Vec::new(), offered: 0 }
        });
        let longest = plans.clone().map(|own| prewarm(own)).max().unwrap_or(0);
        Self {
            roots: roots.collect(),
            layers: plans
                .map(|own| {
                    EmitterTimeline::new(own, stream_of(seed, own.layer), room(own.layer), run)
                })
                .collect(),
            tick: (-longest).div_euclid(TICK) - 1,
            due: 0,
            plays,
            amount,
            starting: false,
            requests: Vec::new(),
            recount: Some(Recount { clear: true, restart: true, shift: Vec3::ZERO }),
            waiting: None,
            births: Vec::new(),
        }
    }

    /// As new, with the same room and the same orders.
    pub(super) fn restart(&mut self, plan: &Plan, seed: u64) {
        let room = |layer: usize| self.layers[plan.ranks[layer]].room;
        let fresh = Self::new(plan, seed, self.plays, self.amount, room);
        *self = Self { requests: std::mem::take(&mut self.requests), ..fresh };
    }

    pub fn tick(&self) -> i64 {
        self.tick
    }

    pub(super) fn run_to(&mut self, tick: i64) {
        self.due = tick;
    }

    /// Returns whether anything was stopped.
    pub(super) fn start(&mut self) -> bool {
        let stopped = self.schedule_is_over();
        if stopped {
            (self.plays, self.starting) =
                (if self.plays == Plays::Once { Plays::Once } else { Plays::AsWritten }, true);
        }
        stopped
    }

    pub(super) fn stop(&mut self) {
        (self.plays, self.starting) = (Plays::Nothing, false);
    }

    pub(super) fn clear(&mut self) {
        self.requests.clear();
        self.recount.get_or_insert_default().clear = true;
    }

    pub(super) fn shift(&mut self, by: Vec3) {
        self.recount.get_or_insert_default().shift += by;
        self.requests.iter_mut().for_each(|(.., place)| place.translation += glam::Vec3A::from(by));
    }

    /// Returns false if no root emitter fits `layer`.
    pub(super) fn request(&mut self, count: u32, layer: Option<usize>, place: Affine3A) -> bool {
        let before = self.requests.len();
        let fits = |own: &EmitterTimeline| {
            own.plan.lineage.parent.is_none() && layer.is_none_or(|layer| layer == own.plan.layer)
        };
        let roots = self.layers.iter().enumerate().filter(|(_, own)| fits(own));
        self.requests.extend(roots.map(|(rank, _)| (rank, count, place)));
        self.requests.len() > before
    }

    /// Whether no root has a birth still to come.
    pub fn is_over(&self) -> bool {
        self.requests.is_empty() && self.schedule_is_over()
    }

    /// Whether, too, every particle is surely dead.
    pub fn is_spent(&self) -> bool {
        self.layers.iter().all(|layer| !layer.active) && self.is_over()
    }

    pub fn last_birth(&self) -> Option<i64> {
        self.roots.iter().filter_map(|root| root.census.last_birth).max()
    }

    fn schedule_is_over(&self) -> bool {
        let is_over =
            |(layer, root): (&EmitterTimeline, &Root)| root.emission.is_over(self.terms(layer));
        self.plays == Plays::Nothing
            || !self.starting && self.layers.iter().zip(&self.roots).all(is_over)
    }

    fn terms<'a>(&self, layer: &'a EmitterTimeline) -> Terms<'a> {
        Terms { plan: &layer.plan, amount: self.amount, once: self.plays == Plays::Once }
    }

    /// Readies the next step of each layer that is `stepping`, until they have caught up with the
    /// clock. `make_room` is asked before a layer grows, with its index and its new room.
    pub(super) fn next_step(
        &mut self,
        plan: &Plan,
        path: &mut Path,
        world: &World,
        mut make_room: impl FnMut(&[(usize, Room)]) -> bool,
    ) -> bool {
        let mut held = Vec::new();
        while !self.layers.is_empty() {
            if let Some(recount) = self.recount.take() {
                self.ready_recount(recount, &held);
                return true;
            } else if let Some(transforms) = self.waiting.take() {
                if self
                    .ready_tick(plan, Surroundings { tick: self.tick + 1, transforms, path, world })
                {
                    return true;
                }
            } else if self.tick >= self.due {
                break;
            } else if let Some(tick) = self.skip_target(plan, path) {
                self.skip_to(tick, path);
            } else {
                let transforms = path.move_to(self.tick + 1);
                let births = self.give_births(plan, path, transforms);
                if births {
                    held = self.grow(plan, &mut make_room);
                }
                self.waiting = Some(transforms);
            }
        }
        self.layers.iter_mut().for_each(|layer| layer.stepping = false);
        false
    }

    /// `held` has each layer's slots before it grew, if any did.
    fn ready_recount(&mut self, Recount { clear, restart, shift }: Recount, held: &[u32]) {
        for (rank, (layer, root)) in self.layers.iter_mut().zip(&mut self.roots).enumerate() {
            let valid = if clear { 0 } else { held.get(rank).copied().unwrap_or(layer.room.slots) };
            layer.recount(self.tick, valid, shift, restart);
            layer.step.first_id = (root.census.total as u32)
                .wrapping_sub(if self.waiting.is_some() { root.offered } else { 0 });
            if clear {
                layer.active = false;
                root.census.clear();
            }
        }
    }

    /// Returns whether any layer has work in it.
    fn ready_tick(&mut self, plan: &Plan, around: Surroundings) -> bool {
        self.tick = around.tick;
        let lag = self.lag();
        for rank in 0..self.layers.len() {
            let lineage = &self.layers[rank].plan.lineage;
            let root = &mut self.roots[plan.ranks[lineage.root]];
            let active = root
                .census
                .last_birth
                .is_some_and(|last| self.tick - last <= (lineage.horizon + lag) as i64);
            let parent = lineage.parent.map(|parent| &self.layers[plan.ranks[parent]]);
            let parent =
                parent.filter(|parent| parent.stepping).map(|parent| parent.plan.emitter.space);
            let layer = &mut self.layers[rank];
            if layer.plan.lineage.parent.is_none() {
                std::mem::swap(&mut layer.step.volleys, &mut root.volleys);
                layer.step.first_id = (root.census.total as u32).wrapping_sub(root.offered);
                layer.step.offered = root.offered;
            }
            layer.ease(1);
            (layer.active, layer.stepping) = (active, active);
            if active {
                layer.tick(around, parent);
            }
        }
        self.layers.iter().any(|layer| layer.stepping)
    }

    fn lag(&self) -> u64 {
        self.layers.iter().map(EmitterTimeline::lag).sum()
    }

    /// The tick before the first whose births can still matter, if that is worth going straight to.
    fn skip_target(&self, plan: &Plan, path: &Path) -> Option<i64> {
        let goal = if plan.forgets { self.due } else { self.due.min(0) };
        let mut target = goal - plan.horizon as i64 - 1;
        if !self.requests.is_empty() || self.starting {
            target = target.min(path.frame.start.ticks() as i64 - 1);
        }
        (target > self.tick && target > self.tick + self.lag() as i64).then_some(target)
    }

    fn skip_to(&mut self, tick: i64, path: &mut Path) {
        let transforms = path.move_to(tick);
        for rank in 0..self.layers.len() {
            let mut skipped = 0u64;
            self.emit(rank, tick, transforms, |births| {
                skipped = skipped.wrapping_add(births.count)
            });
            self.roots[rank].census.total += skipped % (1 << 32);
            self.layers[rank].ease((tick - self.tick) as u64);
        }
        self.tick = tick;
        self.recount.get_or_insert_default().clear = true;
    }

    fn emit(
        &mut self,
        rank: usize,
        tick: i64,
        transforms: [Affine3A; 2],
        mut give: impl FnMut(Births),
    ) {
        let layer = &self.layers[rank];
        if self.plays == Plays::Nothing || layer.plan.lineage.parent.is_some() {
            return;
        }
        let mut distance = 0.0;
        if layer.plan.emitter.rate_per_distance > 0.0 {
            let [start, end] =
                transforms.map(|transform| (transform * layer.placing()).translation);
            distance = start.distance(end) / largest_scale(transforms[1]).max(1e-9);
        }
        let terms = self.terms(layer);
        self.roots[rank].emission.run(terms, tick * TICK, distance.into(), &mut give);
    }

    /// Works out each root's volleys for the next tick, and returns whether there are any.
    fn give_births(&mut self, plan: &Plan, path: &Path, transforms: [Affine3A; 2]) -> bool {
        let tick = self.tick + 1;
        // The host's calls land when the frame starts, or as soon after as has not yet run.
        let called = Some(path.frame.start.units().max(self.tick * TICK))
            .filter(|time| *time <= tick * TICK);
        if let Some(time) = called.filter(|_| self.starting) {
            for (layer, root) in self.layers.iter().zip(&mut self.roots) {
                root.emission = Emission::begin(&layer.plan, root.seed, time);
            }
            self.starting = false;
        }
        let (mut births, mut any) = (std::mem::take(&mut self.births), false);
        for rank in 0..self.layers.len() {
            births.clear();
            self.emit(rank, tick, transforms, |given| births.push(given));
            if let Some(time) = called {
                let own = self.requests.iter().filter(|(layer, ..)| *layer == rank);
                births.extend(own.map(|&(_, count, place)| Births {
                    place: Some(place),
                    ..Births::at(time, count.into())
                }));
            }
            let kept = plan.longest_window + self.lag();
            let root = &mut self.roots[rank];
            root.offered = list_volleys(&mut births, tick, &mut root.volleys);
            if root.offered > 0 {
                root.census.note(tick, root.offered.into(), kept);
                any = true;
            }
        }
        self.births = births;
        if called.is_some() {
            self.requests.clear();
        }
        any
    }

    /// Makes room for the births so far. Returns each layer's slots before, if any has grown.
    fn grow(
        &mut self,
        plan: &Plan,
        make_room: &mut impl FnMut(&[(usize, Room)]) -> bool,
    ) -> Vec<u32> {
        let lag = self.lag();
        let needed = |layer: &EmitterTimeline| {
            let census = &self.roots[plan.ranks[layer.plan.lineage.root]].census;
            layer.plan.lineage.slots(|window| census.within(self.tick + 1, window + lag) as f64)
        };
        if self.layers.iter().all(|layer| needed(layer) <= layer.room.slots) {
            return Vec::new();
        }
        let slots = |layer: &EmitterTimeline| match needed(layer) {
            fits if fits <= layer.room.slots => layer.room.slots,
            more => more.max(layer.plan.lineage.ample(layer.room.slots)),
        };
        let rooms = self.layers.iter().map(|layer| {
            let parent = layer.plan.lineage.parent.map(|parent| &self.layers[plan.ranks[parent]]);
            (layer.plan.layer, Room { slots: slots(layer), parent_slots: parent.map_or(0, slots) })
        });
        let rooms: Vec<_> = rooms.collect();
        if !make_room(&rooms) {
            return Vec::new();
        }
        self.recount = Some(Recount::default());
        let layers = self.layers.iter_mut().zip(rooms);
        layers.map(|(layer, (_, room))| std::mem::replace(&mut layer.room, room).slots).collect()
    }
}

/// Puts a tick's births in order of time, and returns how many there are.
fn list_volleys(births: &mut [Births], tick: i64, volleys: &mut Vec<Volley>) -> u32 {
    let fine = |units: f64| units * FINE_PER_TICK / TICK as f64;
    let age = |births: &Births| fine((tick * TICK - births.first) as f64 - births.fraction);
    births.sort_by(|a, b| age(b).total_cmp(&age(a)));
    volleys.clear();
    births.iter().filter(|births| births.count > 0).fold(0u32, |first_rank, births| {
        let age = age(births).round().min(FINE_PER_TICK - 1.0) as u32;
        // Rounded down, so that the last birth is not after the end of the tick.
        let spacing =
            (fine(births.spacing) as u64).min(u64::from(age) / (births.count - 1).max(1)) as u32;
        volleys.push(Volley { first_rank, age, spacing, place: births.place });
        first_rank.saturating_add(births.count.try_into().unwrap_or(u32::MAX))
    })
}
