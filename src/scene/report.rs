//! What the host learns about its instances, without waiting for the GPU.

use glam::{IVec3, Vec3};

use super::{InstanceId, Scene, SceneError, loaded::Instance};
use crate::{
    plan::{Account, Bounds},
    timeline::Time,
};

/// An instance, as of a recent tick.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// Seconds on the instance's clock at that tick.
    pub time: f64,
    /// One for each layer.
    pub layers: Vec<LayerReport>,
    /// No emitter has a living particle or a birth still to come. Halos do not count, and an
    /// effect of halos alone never finishes.
    pub finished: bool,
}

/// One layer of a [`Report`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct LayerReport {
    /// Particles alive.
    pub live: u32,
    /// Births so far that found no room, up to 2³² - 1.
    pub dropped: u32,
    /// Of the living particles' centres, in world space.
    pub bounds: Option<Bounds>,
}

impl Report {
    /// Particles alive in all layers.
    pub fn live(&self) -> u64 {
        self.layers.iter().map(|layer| u64::from(layer.live)).sum()
    }

    /// Births dropped in all layers.
    pub fn dropped(&self) -> u64 {
        self.layers.iter().map(|layer| u64::from(layer.dropped)).sum()
    }

    /// The bounds of all layers, unless none has a particle.
    pub fn bounds(&self) -> Option<Bounds> {
        self.layers.iter().filter_map(|layer| layer.bounds).reduce(Bounds::union)
    }
}

impl Scene {
    /// The latest report that has come back from the GPU, or `None` if the first has not yet.
    /// One follows each update, as soon as a later submit or poll finds that update done.
    ///
    /// # Errors
    /// The handle is stale.
    pub fn report(&self, instance: InstanceId) -> Result<Option<Report>, SceneError> {
        let instance = self.instance(instance)?;
        Ok(self.ticker.readback.read(|account| report(instance, account)))
    }

    /// Live particles of all instances, by their latest reports.
    pub fn particles(&self) -> u64 {
        let instances = self.effects.values().flat_map(|loaded| loaded.instances.values());
        self.ticker.readback.read(|account| {
            instances.filter_map(|each| report(each, account)).map(|each| each.live()).sum()
        })
    }
}

fn report(instance: &Instance, account_at: &dyn Fn(u32) -> Option<Account>) -> Option<Report> {
    let (playback, emitters) = (&instance.playback, &instance.playback.emitters);
    let mut layers = vec![LayerReport::default(); instance.holdings.len()];
    for halo in &playback.halos {
        let pose = playback.pose(halo.layer);
        let bounds =
            pose.bounds.filter(|_| pose.count > 0).map(|own| own.transformed(pose.transform));
        layers[halo.layer] = LayerReport { live: pose.count, dropped: 0, bounds };
    }
    // An idle layer is known to be empty now, however old its account is.
    let mut tick = None;
    for timeline in &emitters.layers {
        let layer = timeline.plan.layer;
        let account = account_at(instance.holdings[layer].entries.account.start)
            .filter(|account| account.run == timeline.step.run)?;
        layers[layer].dropped = account.dropped;
        if timeline.active {
            let stamp = i64::from(account.tick[0]) | i64::from(account.tick[1]) << 32;
            tick = tick.max(Some(stamp));
            let bounds = Bounds { min: from_ordered(account.low), max: from_ordered(account.high) };
            layers[layer].live = account.live;
            layers[layer].bounds =
                (account.live > 0).then(|| bounds.transformed(playback.pose(layer).transform));
        }
    }
    let empty = emitters.layers.iter().all(|timeline| layers[timeline.plan.layer].live == 0);
    let has_seen_every_birth = tick.is_none() || tick >= emitters.last_birth();
    Some(Report {
        time: tick.map_or(playback.time().seconds(), |tick| Time::seconds_of_tick(tick.max(0))),
        finished: !emitters.layers.is_empty()
            && empty
            && has_seen_every_birth
            && emitters.is_over(),
        layers,
    })
}

/// Undoes `ordered` in `sim/fly.wgsl`.
fn from_ordered(ordered: IVec3) -> Vec3 {
    Vec3::from(
        ordered.to_array().map(|bits| f32::from_bits((bits ^ ((bits >> 31) & i32::MAX)) as u32)),
    )
}
