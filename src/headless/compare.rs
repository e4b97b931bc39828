use glam::Vec3;

use super::{
    Comparison, Gpu, HeadlessError, ParticleReader, Player, Playtime, Stage, Tolerance,
    emitter_rules::Nudged,
};
use crate::{Reference, plan::Bounds, timeline::Time};

/// Particles to read back over a whole run. Small effects are checked at every tick.
const CHECK_BUDGET: u64 = 2_000_000;
/// What a readback costs however few particles it holds, in particles.
const READBACK_COST: u64 = 1000;

/// Runs a stage on the GPU and on the CPU, and compares them at the start, at the end, and at evenly
/// spaced ticks between. If a check fails, it replays to find the first tick that does.
///
/// Contacts, forces and trails amplify rounding. With any of them, each check is of one tick from
/// the GPU's own state.
///
/// # Errors
/// The stage does not fit the device, or the device failed. A difference is not an error.
pub fn compare(
    gpu: &Gpu,
    stage: &Stage,
    playtime: Playtime,
    tolerance: Tolerance,
    mut progress: impl FnMut(f64),
) -> Result<Comparison, HeadlessError> {
    let ticks = playtime.total.ticks();
    let readbacks = u64::from(stage.instances()) * stage.effect().layers.len() as u64;
    let checks = (CHECK_BUDGET / (stage.particles() + readbacks * READBACK_COST)).max(2);
    let stride = ticks.div_ceil(checks).max(1);

    let mut twins = Twins::new(gpu, stage, playtime)?;
    let mut comparison = Comparison::new(tolerance);
    twins.check_at(0, &mut comparison, |_| {})?;
    let mut last_agreed = 0;
    while twins.tick < ticks {
        if comparison.agrees() {
            last_agreed = twins.tick;
        }
        let tick = ticks.min(twins.tick + stride);
        twins.check_at(tick, &mut comparison, |tick| progress(tick / ticks as f64))?;
    }

    while let Some(differed) =
        comparison.first.map(|first| first.tick).filter(|tick| *tick > last_agreed + 1)
    {
        let mut probe = Comparison::new(tolerance);
        let mut twins = Twins::new(gpu, stage, playtime)?;
        twins.check_at(last_agreed.midpoint(differed), &mut probe, |_| {})?;
        match probe.first {
            Some(first) => comparison.first = Some(first),
            None => last_agreed = twins.tick,
        }
    }
    Ok(comparison)
}

struct Twins {
    player: Player,
    references: Vec<Reference>,
    reader: ParticleReader,
    playtime: Playtime,
    tick: u64,
}

impl Twins {
    fn new(gpu: &Gpu, stage: &Stage, playtime: Playtime) -> Result<Self, HeadlessError> {
        Ok(Self {
            player: Player::new(gpu, stage)?,
            references: (0..stage.instances())
                .map(|index| stage.reference(index))
                .collect::<Result<_, _>>()?,
            reader: ParticleReader::new(gpu)?,
            playtime,
            tick: 0,
        })
    }

    /// `progress` gets a tick count, to which the GPU and the CPU each add half.
    fn run_to(&mut self, tick: u64, mut progress: impl FnMut(f64)) -> Result<(), HeadlessError> {
        let (start, ticks) = (self.tick as f64, tick - self.tick);
        let (playtime, copies) = (self.playtime.lasting(ticks), self.references.len() as f64);
        let mut report = |halves: f64| progress(start + ticks as f64 * halves / 2.0);
        self.player.run(playtime, &mut report)?;
        for (reference, before) in self.references.iter_mut().zip(0..) {
            playtime.run(reference, |done| report(1.0 + (f64::from(before) + done) / copies));
        }
        self.tick = tick;
        Ok(())
    }

    fn check_at(
        &mut self,
        tick: u64,
        comparison: &mut Comparison,
        progress: impl FnMut(f64),
    ) -> Result<(), HeadlessError> {
        let mut starts = Vec::new();
        if self.references[0].playback().plan().amplifies_rounding() {
            self.run_to(tick.saturating_sub(1), progress)?;
            for (&instance, reference) in self.player.instances.iter().zip(&mut self.references) {
                self.reader.share_state(&self.player.scene, instance, reference)?;
            }
            if tick > 0 {
                starts = self.references.clone();
            }
            self.run_to(tick, |_| {})?;
        } else {
            self.run_to(tick, progress)?;
        }
        (0..self.references.len())
            .try_for_each(|index| self.check(index, starts.get(index), comparison))?;
        comparison.checks += 1;
        Ok(())
    }

    /// `start` is the reference one tick ago, if it then had the GPU's state.
    fn check(
        &mut self,
        index: usize,
        start: Option<&Reference>,
        comparison: &mut Comparison,
    ) -> Result<(), HeadlessError> {
        let (reference, nudged) = (&self.references[index], std::cell::OnceCell::new());
        for layer in reference.layers() {
            let mut slices = self.reader.slices(
                &self.player.scene,
                self.player.instances[index],
                layer.index,
            )?;
            if reference.effect().layers[layer.index].emitter().is_none() {
                let found = slices.try_fold(0, |found, slice| {
                    slice.map(|slice| comparison.add_halo(index as u32, &layer, found, &slice))
                })?;
                comparison.add_halo_count(index as u32, &layer, found);
                continue;
            }
            let found = slices.next().transpose()?.unwrap_or_default();
            let mut plain = comparison.clone();
            plain.add_emitter(index as u32, &layer, &found, &[]);
            match start.filter(|_| !plain.agrees()) {
                None => *comparison = plain,
                Some(start) => {
                    let others = nudged.get_or_init(|| nudged_ticks(start)).iter();
                    let others: Vec<_> =
                        others.map(|other| Nudged::new(other, layer.index)).collect();
                    comparison.add_emitter(index as u32, &layer, &found, &others);
                }
            }
        }
        Ok(())
    }
}

/// The tick after `start`, with every particle moved by a rounding error in each of 14 directions.
fn nudged_ticks(start: &Reference) -> Vec<Reference> {
    let nudges = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
    let nudges = nudges.chain(Bounds::about(Vec3::splat(0.2)).corners());
    let tick = |nudge| {
        let mut reference = start.clone();
        reference.emitters.iter_mut().for_each(|state| state.nudge = nudge);
        reference.advance(Time::from_ticks(1));
        reference
    };
    nudges.map(tick).collect()
}
