//! How many particles an effect usually has, and scaling it to another number.

use super::{
    Curves,
    capacity::{ancestry, top_speed},
};
use crate::effect::{Effect, Emitter, Fuzzy, Source, Trigger};

impl Effect {
    /// Live particles of one instance: exact for halos, and for emitters the mean at full flow.
    /// An invalid effect has none.
    pub fn particles(&self) -> u64 {
        self.populations().iter().sum::<f64>().round() as u64
    }

    /// Scales counts, rates and stated capacities, so that [`Self::particles`] is `total`.
    /// Sub-emitters follow their parents. If all layers are empty, the halos share equally.
    pub fn scale_particles(&mut self, total: u32) {
        let mut shares = self.populations();
        if shares.iter().all(|share| *share == 0.0) {
            shares = self.layers.iter().map(|layer| layer.emitter().map_or(1.0, |_| 0.0)).collect();
        }
        let whole: f64 = shares.iter().sum();
        let scaled =
            |particles: f64| if whole > 0.0 { particles * f64::from(total) / whole } else { 0.0 };
        let (mut weight, mut given) = (0.0, 0);
        for (layer, share) in self.layers.iter_mut().zip(shares) {
            match &mut layer.source {
                Source::Emitter(emitter) => scale(emitter, scaled(1.0)),
                Source::Halo(halo) => {
                    weight += share;
                    halo.count = (scaled(weight) + 1e-6) as u32 - given;
                    given += halo.count;
                }
            }
        }
    }

    fn populations(&self) -> Vec<f64> {
        let valid = self.check_parameters().is_ok();
        (0..self.layers.len())
            .map(|layer| if valid { self.population(layer) } else { 0.0 })
            .collect()
    }

    fn population(&self, layer: usize) -> f64 {
        let own = match &self.layers[layer].source {
            Source::Halo(halo) => return halo.count.into(),
            Source::Emitter(own) => own,
        };
        let chain = ancestry(self, layer).unwrap_or_default();
        let (mut factor, mut span) = (1.0, f64::from(own.lifetime.mean()));
        for pair in chain.windows(2) {
            let (Some(from), parent) = (&pair[0].1.from, pair[1].1) else { continue };
            let life = f64::from(parent.lifetime.mean());
            // A trail spreads its births over its parent's life.
            let trail = |rate: f64| (rate * life.min(span), life.max(span));
            let events;
            (events, span) = match from.on {
                Trigger::Rate(rate) => trail(rate.into()),
                Trigger::Distance(step) => trail(top_speed(parent) / 2.0 / f64::from(step)),
                _ => (1.0, span),
            };
            factor *= events * mean(from.count);
        }
        let offered = chain.last().map_or(0.0, |(_, root)| factor * mean_births(root, span));
        own.capacity.map_or(offered, |most| offered.min(most.into()))
    }
}

/// A root's births within `span` seconds.
fn mean_births(root: &Emitter, span: f64) -> f64 {
    let duration = root.duration.map_or(f64::INFINITY, f64::from);
    let within_a_loop = span.min(duration);
    let factor = Curves::of_factor(&root.rate_over_time)
        .map_or(1.0, |curves| curves.mean_factor_over(0.0..1.0));
    let bursts = root.bursts.iter().map(|burst| {
        let repeats = burst
            .interval
            .map_or(1.0, |interval| (within_a_loop / f64::from(interval.mean())).max(1.0));
        mean(burst.count) * repeats.min(burst.times.map_or(f64::INFINITY, f64::from))
    });
    let loops = if root.looping { span / within_a_loop } else { 1.0 };
    loops * (f64::from(root.rate.mean() * factor) * within_a_loop + bursts.sum::<f64>())
}

fn mean(count: Fuzzy<u32>) -> f64 {
    f64::from(count.min).midpoint(count.max.into())
}

fn scale(emitter: &mut Emitter, factor: f64) {
    for rate in [&mut emitter.rate.min, &mut emitter.rate.max, &mut emitter.rate_per_distance] {
        *rate = (f64::from(*rate) * factor) as f32;
    }
    let bursts =
        emitter.bursts.iter_mut().flat_map(|burst| [&mut burst.count.min, &mut burst.count.max]);
    for count in bursts.chain(&mut emitter.capacity) {
        *count = (f64::from(*count) * factor).round() as u32;
    }
}
