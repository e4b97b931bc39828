//! How much room an emitter needs so that no birth is lost.
//!
//! Every particle descends from a birth of a root emitter. So a layer's particles are bounded by a
//! multiple of its root's births within some window of ticks, which the CPU always knows.

use super::{
    AGE_UNITS_PER_TICK, GROUP_SLOTS, LayerPlan, MAX_REPLAY_SECONDS, PAGE_SLOTS, Plan,
    TICKS_PER_SECOND, emitter::lifetime_units,
};
use crate::effect::{
    Collider, Contact, Effect, EffectError, Emitter, ForceKind, MAX_COUNT, MAX_ITEMS, Parent,
    Problem, Track, Trigger, Velocity, validate::count,
};

/// The most particles in an instance of a layer that has a sub-emitter: their events fit a binding.
pub const MAX_PARENTS: u32 = 1_500_000;
const TICKS: f64 = TICKS_PER_SECOND as f64;
/// A bouncing particle is taken to lose this factor of its speed before it rests.
const SPEED_TO_REST: f64 = 1000.0;

/// A layer's descent, and what follows from it.
#[derive(Clone, Debug)]
pub struct Lineage {
    pub parent: Option<usize>,
    pub root: usize,
    pub generation: usize,
    /// Ticks from a root birth until every slot that it led to here is free.
    pub horizon: u64,
    /// The longest prewarm among the root's descendants, in seconds.
    pub prewarm: f32,
    /// Slots in use at most, if the layer turned no birth away.
    pub expected: u64,
    stated: Option<u32>,
    most: u32,
    live: Demand,
    newborn: Demand,
}

/// At most `factor` particles for each root birth in the last `window` ticks, and at most `most`.
#[derive(Clone, Copy, Debug)]
struct Demand {
    factor: f64,
    window: u64,
    most: f64,
}

impl Demand {
    fn given(self, root_births: &impl Fn(u64) -> f64) -> u64 {
        (self.factor * root_births(self.window)).min(self.most).ceil() as u64
    }
}

impl Lineage {
    /// The slots that the layer needs, given its root's births within any number of ticks.
    pub fn slots(&self, root_births: impl Fn(u64) -> f64) -> u32 {
        let live = self.live.given(&root_births);
        // A slot is free only on the tick after a death, so a full layer needs some to spare.
        let slots = self.stated.map(u64::from).map_or(live, |stated| {
            stated + self.newborn.given(&root_births).min(stated).min(live.saturating_sub(stated))
        });
        slots.clamp(1, self.most.into()) as u32
    }

    /// The longest window that [`Self::slots`] asks about.
    pub fn window(&self) -> u64 {
        self.live.window
    }

    /// `slots` and a quarter more, as far as the layer can use them.
    pub fn ample(&self, slots: u32) -> u32 {
        slots.saturating_add(slots / 4).min(self.slots(|_| f64::MAX)).max(slots)
    }
}

/// One for each layer that is an emitter. An effect that is `edited` may have lost its colliders.
pub fn lineages(effect: &Effect, edited: bool) -> Result<Vec<Option<Lineage>>, EffectError> {
    let chains = (0..effect.layers.len()).map(|index| ancestry(effect, index));
    let chains: Vec<_> = chains.collect::<Result<_, _>>()?;
    let lineage = |chain: &Vec<(usize, &Emitter)>| {
        let (Some(&(index, emitter)), Some(&(root, source))) = (chain.first(), chain.last()) else {
            return Ok(None);
        };
        let refuse =
            |key, problem| Err(EffectError::new(format!("layer[{index}].emitter{key}"), problem));
        let family = chains.iter().filter(|other| other.last().is_some_and(|last| last.0 == root));
        let children =
            family.clone().filter(|other| other.get(1).is_some_and(|up| up.0 == index)).count();
        count(&format!("layer[{index}].emitter"), children as u64, 0..=MAX_ITEMS as u64)?;

        let live = demand(chain, life_ticks(emitter) + 1);
        let lineage = Lineage {
            parent: chain.get(1).map(|parent| parent.0),
            root,
            generation: chain.len() - 1,
            horizon: chain.iter().map(|(_, each)| life_ticks(each) + 1).sum(),
            prewarm: family.map(|other| other[0].1.prewarm).fold(0.0, f32::max),
            expected: live.given(&|window| scheduled_births(source, window)),
            stated: emitter.capacity,
            most: if children > 0 { MAX_PARENTS } else { MAX_COUNT },
            live,
            newborn: demand(chain, 1),
        };
        let offered = lineage.newborn.given(&|window| scheduled_births(source, window));
        let needed = emitter.capacity.map_or(lineage.expected, u64::from);
        let replayed = f64::from(lineage.prewarm).min(lineage.horizon as f64 / TICKS);
        let deaf = emitter.from.as_ref().zip(chain.get(1)).filter(|(from, (_, parent))| {
            from.on == Trigger::Collision && colliders(parent).next().is_none()
        });
        if let Some((from, _)) = deaf.filter(|_| !edited) {
            refuse(".from.on", Problem::NeverCollides(from.layer.clone()))
        } else if needed > lineage.most.into() {
            refuse("", Problem::TooManyParticles { needed, most: lineage.most })
        } else if offered > u32::MAX.into() {
            refuse("", Problem::TooManyParticles { needed: offered, most: u32::MAX })
        } else if replayed > MAX_REPLAY_SECONDS.into() {
            refuse(".prewarm", Problem::LongPrewarm(MAX_REPLAY_SECONDS))
        } else {
            Ok(Some(lineage))
        }
    };
    chains.iter().map(lineage).collect()
}

/// A layer's emitter, then its parent's, and so on to its root. Empty for a halo.
pub fn ancestry(effect: &Effect, index: usize) -> Result<Vec<(usize, &Emitter)>, EffectError> {
    let emitters =
        || effect.layers.iter().enumerate().filter_map(|(i, layer)| Some((i, layer.emitter()?)));
    let name = |index: usize| effect.layers[index].name.clone();
    let mut chain: Vec<_> =
        effect.layers[index].emitter().map(|own| (index, own)).into_iter().collect();
    while let Some((child, from)) =
        chain.last().and_then(|&(i, last)| Some((i, last.from.as_ref()?)))
    {
        let refuse =
            |problem| Err(EffectError::new(format!("layer[{child}].emitter.from.layer"), problem));
        let Some(parent) = emitters().find(|&(i, _)| effect.layers[i].name == from.layer) else {
            let emitters = emitters().filter(|&(i, _)| i != child).map(|(i, _)| name(i)).collect();
            return refuse(Problem::UnknownParent { name: from.layer.clone(), emitters });
        };
        if let Some(start) = chain.iter().position(|&(i, _)| i == parent.0) {
            return refuse(Problem::Cycle(chain[start..].iter().map(|&(i, _)| name(i)).collect()));
        }
        chain.push(parent);
    }
    Ok(chain)
}

fn life_ticks(emitter: &Emitter) -> u64 {
    (lifetime_units(emitter).y as u64).div_ceil(AGE_UNITS_PER_TICK.into())
}

/// A bound on the births that the first of `chain` is offered within `window` ticks.
fn demand(chain: &[(usize, &Emitter)], window: u64) -> Demand {
    let (Some(from), Some(&(_, parent))) = (&chain[0].1.from, chain.get(1)) else {
        return Demand { factor: 1.0, window, most: f64::INFINITY };
    };
    let longest = life_ticks(parent);
    let shortest = match colliders(parent).any(|contact| contact == Contact::Die) {
        true => 0,
        false => lifetime_units(parent).x as u64 / u64::from(AGE_UNITS_PER_TICK),
    };
    let parents_window = window
        + match from.on {
            Trigger::Birth => 0,
            Trigger::Death => longest - shortest + 1,
            _ => longest,
        };
    let parents = demand(&chain[1..], parents_window);
    let admitted = parent.capacity.map_or(f64::INFINITY, |most| {
        f64::from(most) * (parents_window as f64 / shortest.max(1) as f64 + 1.0)
    });
    let each = f64::from(from.count.max) * most_events(from, parent, window.min(longest + 1));
    Demand {
        factor: each * parents.factor,
        window: parents.window,
        most: each * parents.most.min(admitted),
    }
}

/// A bound on one particle's events within `ticks`.
fn most_events(from: &Parent, parent: &Emitter, ticks: u64) -> f64 {
    let seconds = ticks as f64 / TICKS;
    match from.on {
        Trigger::Birth | Trigger::Death => 1.0,
        Trigger::Rate(rate) => (f64::from(rate) * seconds).floor() + 1.0,
        Trigger::Distance(step) => (top_speed(parent) * seconds / f64::from(step)).floor() + 1.0,
        Trigger::Collision => {
            let bounces = colliders(parent).map(|contact| match contact {
                Contact::Bounce { bounce, .. } => {
                    2.0 + SPEED_TO_REST.ln() / f64::from(bounce).ln().abs()
                }
                Contact::Stick | Contact::Die => 0.0,
            });
            bounces.sum::<f64>().clamp(1.0, 2.0 * ticks as f64).ceil()
        }
    }
}

/// What the emitter's particles can strike. The world's colliders are not known, so two stand in.
fn colliders(emitter: &Emitter) -> impl Iterator<Item = Contact> {
    let world = [Contact::default(), Contact::Die].into_iter().filter(|_| emitter.world_mask != 0);
    emitter.colliders.iter().map(|Collider { contact, .. }| *contact).chain(world)
}

/// The speed that the emitter's own velocity and forces can give. Inherited speed is not known.
pub(super) fn top_speed(emitter: &Emitter) -> f64 {
    let launch = match emitter.velocity {
        Velocity::Vector(range) => range.min.abs().max(range.max.abs()).length(),
        Velocity::Cone { speed, .. } => speed.min.abs().max(speed.max.abs()),
    };
    let forces = emitter.forces.iter().map(|force| {
        peak(&force.over_life)
            * peak(&force.over_speed)
            * f64::from(match force.kind {
                ForceKind::Wind(wind) => {
                    wind.velocity.length() * wind.strength.min(1.0 / emitter.lifetime.max)
                }
                ForceKind::Attractor(attractor) => attractor.strength.abs(),
                ForceKind::Vortex(vortex) => vortex.strength.abs() + vortex.pull.abs(),
                ForceKind::Turbulence(turbulence) => turbulence.strength.abs(),
                ForceKind::Radial(push)
                | ForceKind::Tangential(push)
                | ForceKind::Forward(push) => push.abs(),
            })
    });
    // Drag bounds how long an acceleration can build speed up for.
    let least = |track: &Track<f32>| track.keys.iter().map(|key| key.1).fold(f32::MAX, f32::min);
    let drag = emitter.drag * least(&emitter.drag_over_life) * least(&emitter.drag_over_speed);
    let gained = (f64::from(emitter.gravity.length()) + forces.sum::<f64>())
        * f64::from(emitter.lifetime.max.min(drag.recip()));
    let unknown =
        emitter.inherit_velocity != 0.0 || emitter.world_mask != 0 || emitter.motion.is_some();
    let unknown = if unknown { emitter.speed_range } else { 0.0 };
    (f64::from(launch + unknown) + gained).min(emitter.max_speed.map_or(f64::INFINITY, f64::from))
}

fn peak(track: &Track<f32>) -> f64 {
    track.keys.iter().map(|key| key.1.abs()).fold(0.0, f32::max).into()
}

/// A bound on a root's births by rate and by bursts within `window` ticks.
fn scheduled_births(root: &Emitter, window: u64) -> f64 {
    let window = window as f64 / TICKS;
    let duration = root.duration.map_or(f64::INFINITY, f64::from);
    let within_a_loop = window.min(duration);
    let rate = f64::from(root.rate.max) * peak(&root.rate_over_time);
    let bursts = root.bursts.iter().map(|burst| {
        let repeats = burst
            .interval
            .map_or(1.0, |interval| (within_a_loop / f64::from(interval.min)).floor() + 1.0);
        let firings = repeats.min(burst.times.map_or(f64::INFINITY, f64::from));
        let loops = if root.looping { (window / duration).floor() + repeats.min(2.0) } else { 1.0 };
        f64::from(burst.count.max) * firings * loops
    });
    (rate * if root.looping { window } else { within_a_loop }).ceil() + bursts.sum::<f64>()
}

/// The slots that one layer of one instance holds, and its parent's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Room {
    pub slots: u32,
    pub parent_slots: u32,
}

impl Room {
    /// The size of `Tally` in `common/work.wgsl`.
    pub const TALLY_BYTES: u64 = 12 + GROUP_SLOTS as u64 / 8;
    /// The size of `Event` in `sim/step.wgsl`.
    pub const EVENT_BYTES: u64 = 80;

    pub fn gpu_bytes(self, layer: &LayerPlan) -> u64 {
        let state = u64::from(self.slots).next_multiple_of(PAGE_SLOTS.into())
            * layer.variant().source.slot_bytes();
        let tallies = self.slots.div_ceil(GROUP_SLOTS) + self.parent_slots.div_ceil(GROUP_SLOTS);
        let ledger = u64::from(tallies) * Self::TALLY_BYTES
            + u64::from(self.parent_slots) * Self::EVENT_BYTES;
        state + layer.emitter().map_or(0, |_| ledger)
    }
}

/// What one instance of a layer takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LayerNeeds {
    /// The particles that it has room for at first: as stated, or else as worked out.
    pub capacity: u32,
    /// Bytes of simulation state on the GPU.
    pub gpu_bytes: u64,
}

impl Plan {
    /// The room that a layer is given when it is spawned: for its schedule at this amount, or else
    /// for one burst.
    pub fn room(&self, layer: usize, amount: f32, burst: Option<u32>) -> Room {
        let slots = |index: usize| match &self.layers[index] {
            LayerPlan::Halo(halo) => halo.count,
            LayerPlan::Emitter(own) => {
                let root = self.layers[own.lineage.root].emitter().unwrap_or(own);
                let scheduled =
                    |window| scheduled_births(&root.emitter, window) * f64::from(amount);
                own.lineage.slots(|window| burst.map_or_else(|| scheduled(window), f64::from))
            }
        };
        let parent = self.layers[layer].emitter().and_then(|own| own.lineage.parent);
        Room { slots: slots(layer), parent_slots: parent.map_or(0, slots) }
    }
}

impl Effect {
    /// What one instance of each layer takes.
    ///
    /// # Errors
    /// The effect is invalid.
    pub fn needs(&self) -> Result<Vec<LayerNeeds>, EffectError> {
        let plan = Plan::new(self.clone())?;
        let needs = plan.layers.iter().enumerate().map(|(index, layer)| {
            let room = plan.room(index, 1.0, None);
            let stated = layer.emitter().and_then(|own| own.emitter.capacity);
            LayerNeeds { capacity: stated.unwrap_or(room.slots), gpu_bytes: room.gpu_bytes(layer) }
        });
        Ok(needs.collect())
    }
}
