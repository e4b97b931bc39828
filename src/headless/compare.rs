use super::{Comparison, Gpu, HeadlessError, ParticleReader, Player, Playtime, Stage, Tolerance};
use crate::Reference;

/// Particles to read back over a whole run. Small effects are checked at every tick.
const CHECK_BUDGET: u64 = 2_000_000;
/// What a readback costs however few particles it holds, in particles.
const READBACK_COST: u64 = 1000;

/// Runs a stage on the GPU and on the CPU, and compares them at the start, at the end, and at evenly
/// spaced ticks between. If a check fails, it replays to find the first tick that does.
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
    twins.check(&mut comparison)?;
    let mut last_agreed = 0;
    while twins.tick < ticks {
        if comparison.agrees() {
            last_agreed = twins.tick;
        }
        twins.run_to(ticks.min(twins.tick + stride), |tick| progress(tick / ticks as f64))?;
        twins.check(&mut comparison)?;
    }

    while let Some(differed) =
        comparison.first.map(|first| first.tick).filter(|tick| *tick > last_agreed + 1)
    {
        let mut probe = Comparison::new(tolerance);
        let mut twins = Twins::new(gpu, stage, playtime)?;
        twins.run_to(last_agreed.midpoint(differed), |_| {})?;
        twins.check(&mut probe)?;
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

    fn check(&mut self, comparison: &mut Comparison) -> Result<(), HeadlessError> {
        for ((&instance, reference), index) in
            self.player.instances.iter().zip(&self.references).zip(0..)
        {
            for layer in reference.layers() {
                let mut found = 0;
                for slice in self.reader.slices(&self.player.scene, instance, layer.index)? {
                    found = comparison.add_particles(index, &layer, found, &slice?);
                }
                comparison.add_count(index, &layer, found);
            }
        }
        comparison.checks += 1;
        Ok(())
    }
}
