//! When a root emitter gives birth. It is all whole numbers, so no count depends on how time is cut.

use glam::Affine3A;

use super::Time;
use crate::{
    effect::{Burst, Fuzzy},
    plan::{EmitterPlan, TICKS_PER_SECOND},
};

const TICK: i64 = Time::units_of_tick(1);
const SECOND: i64 = TICK * TICKS_PER_SECOND as i64;
/// A rate is held in 2⁻³² births a second, so a birth is this many of those for one time unit.
const BIRTH: u128 = (SECOND as u128) << 32;
const NEVER: i64 = i64::MAX / 2;

/// Evenly spaced births, in time units on the instance's clock.
#[derive(Clone, Copy, Debug)]
pub struct Births {
    pub count: u64,
    pub first: i64,
    /// The first is this much later than `first`.
    pub fraction: f64,
    pub spacing: f64,
    pub place: Option<Affine3A>,
}

impl Births {
    pub fn at(time: i64, count: u64) -> Self {
        Self { count, first: time, fraction: 0.0, spacing: 0.0, place: None }
    }
}

/// What an instance adds to its plan's schedule.
#[derive(Clone, Copy, Debug)]
pub struct Terms<'a> {
    pub plan: &'a EmitterPlan,
    pub amount: f32,
    /// It does not loop, and what has no end gets one.
    pub once: bool,
}

impl Terms<'_> {
    fn duration(&self) -> i64 {
        self.plan.emitter.duration.map_or(NEVER, units)
    }

    /// When rates and endless bursts end, from the start of a loop.
    fn flow_end(&self) -> i64 {
        let emitter = &self.plan.emitter;
        let one_birth =
            if emitter.rate.min > 0.0 { (1.001 / emitter.rate.min).min(1e7) } else { 0.0 };
        emitter
            .duration
            .or(self.once.then_some(emitter.lifetime.max.max(one_birth)))
            .map_or(NEVER, units)
    }

    fn loops(&self) -> bool {
        self.plan.emitter.looping && !self.once
    }
}

#[derive(Clone, Debug)]
pub struct Emission {
    seed: u64,
    /// Every birth up to and including this time has been given.
    clock: i64,
    origin: i64,
    loop_start: i64,
    /// The share of a birth that rate, and distance, have built up.
    owed: u128,
    travelled: f64,
    /// For each burst, how often it has fired in this loop, and when it last did.
    fired: Vec<(u32, i64)>,
}

impl Emission {
    pub fn begin(plan: &EmitterPlan, seed: u64, time: i64) -> Self {
        let origin = time + units(plan.emitter.delay);
        Self {
            seed,
            clock: time - 1,
            origin,
            loop_start: origin,
            owed: 0,
            travelled: 0.0,
            fired: Vec::new(),
        }
    }

    /// Gives the births up to and including `until`, by when the emitter has moved `distance`.
    pub fn run(&mut self, terms: Terms, until: i64, distance: f64, give: &mut impl FnMut(Births)) {
        let speed = distance / (until - self.clock).max(1) as f64;
        self.fired.resize(terms.plan.emitter.bursts.len(), (0, 0));
        loop {
            let end = self.loop_start + terms.duration();
            self.fire_bursts(terms, until, give);
            let flow =
                self.clock.max(self.loop_start)..until.min(self.loop_start + terms.flow_end());
            if !flow.is_empty() {
                self.flow_by_rate(terms, flow.clone(), give);
                self.flow_by_distance(terms, flow, speed, give);
            }
            if until < end || !terms.loops() {
                break;
            }
            self.loop_start = end;
            self.fired.fill((0, 0));
        }
        self.clock = self.clock.max(until);
    }

    /// Whether no birth is still to come.
    pub fn is_over(&self, terms: Terms) -> bool {
        let emitter = &terms.plan.emitter;
        let flows = emitter.rate.max > 0.0 || emitter.rate_per_distance > 0.0;
        if terms.loops() {
            return !flows && emitter.bursts.is_empty();
        }
        let bursts_are_over =
            (0..emitter.bursts.len()).all(|index| self.next_burst(terms, index).is_none());
        bursts_are_over && (!flows || self.clock >= self.loop_start + terms.flow_end())
    }

    fn next_burst(&self, terms: Terms, index: usize) -> Option<i64> {
        let Burst { time, interval, times, .. } = terms.plan.emitter.bursts[index];
        let (fired, last) = self.fired.get(index).copied().unwrap_or_default();
        let (next, end) = match (fired, times) {
            (0, _) => (self.loop_start + units(time), terms.duration()),
            (_, Some(_)) => (
                last + units(self.draw(interval?, last, index, Purpose::Interval)),
                terms.duration(),
            ),
            (_, None) => (
                last + units(self.draw(interval?, last, index, Purpose::Interval)),
                terms.flow_end(),
            ),
        };
        (next < self.loop_start + end && times.is_none_or(|times| fired < times)).then_some(next)
    }

    fn fire_bursts(&mut self, terms: Terms, until: i64, give: &mut impl FnMut(Births)) {
        for (index, burst) in terms.plan.emitter.bursts.iter().enumerate() {
            while let Some(time) = self.next_burst(terms, index).filter(|time| *time <= until) {
                self.fired[index] = (self.fired[index].0.saturating_add(1), time);
                let range = f64::from(burst.count.max - burst.count.min) + 1.0;
                let count = f64::from(burst.count.min)
                    + (range * self.chance(time, index, Purpose::Count)).floor();
                // An edit can put a burst in the past.
                if time > self.clock {
                    give(Births::at(time, (count * f64::from(terms.amount)).round() as u64));
                }
            }
        }
    }

    fn flow_by_rate(
        &mut self,
        terms: Terms,
        flow: std::ops::Range<i64>,
        give: &mut impl FnMut(Births),
    ) {
        let rate = terms.plan.emitter.rate;
        let mut from = flow.start;
        while from < flow.end && rate.max > 0.0 {
            // The rate is steady within a second if it is fuzzy, and within a tick if it has a track.
            let second = from - (from - self.origin).rem_euclid(SECOND);
            let mut to = if rate.min < rate.max { flow.end.min(second + SECOND) } else { flow.end };
            let mut factor = f64::from(terms.amount);
            if let Some(track) = &terms.plan.rate {
                to = to.min((from.div_euclid(TICK) + 1) * TICK);
                let position =
                    |time: i64| ((time - self.loop_start) as f64 / terms.duration() as f64) as f32;
                let start = position(from).min(1f32.next_down());
                factor *= f64::from(
                    track.mean_factor_over(start..position(to).max(start + 1e-7).min(1.0)).max(0.0),
                );
            }
            let fixed =
                f64::from(self.draw(rate, second, 0, Purpose::Rate)) * factor * (1u64 << 32) as f64;
            let (fixed, wanting) = (fixed as u128, BIRTH - self.owed);
            let owed = fixed.saturating_mul((to - from) as u128).saturating_add(self.owed);
            self.owed = owed % BIRTH;
            if owed >= BIRTH {
                let [fraction, spacing] = [wanting, BIRTH].map(|part| part as f64 / fixed as f64);
                give(Births {
                    count: (owed / BIRTH) as u64,
                    first: from,
                    fraction,
                    spacing,
                    place: None,
                });
            }
            from = to;
        }
    }

    fn flow_by_distance(
        &mut self,
        terms: Terms,
        flow: std::ops::Range<i64>,
        speed: f64,
        give: &mut impl FnMut(Births),
    ) {
        let rate = speed * f64::from(terms.plan.emitter.rate_per_distance * terms.amount);
        let wanting = 1.0 - self.travelled;
        let travelled = self.travelled + rate * (flow.end - flow.start) as f64;
        self.travelled = travelled.fract();
        if travelled >= 1.0 {
            give(Births {
                count: travelled as u64,
                first: flow.start,
                fraction: wanting / rate,
                spacing: rate.recip(),
                place: None,
            });
        }
    }

    fn draw(&self, range: Fuzzy, time: i64, index: usize, purpose: Purpose) -> f32 {
        range.min + (range.max - range.min) * self.chance(time, index, purpose) as f32
    }

    /// Uniform from 0 up to 1, by SplitMix64's finaliser.
    fn chance(&self, time: i64, index: usize, purpose: Purpose) -> f64 {
        let mix = |bits: u64| {
            let bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
            let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
            bits ^ (bits >> 31)
        };
        let key = mix(self.seed ^ mix((index * 4 + purpose as usize + 1) as u64));
        (mix(key.wrapping_add(time as u64)) >> 11) as f64 / (1u64 << 53) as f64
    }
}

#[derive(Clone, Copy)]
enum Purpose {
    Rate,
    Count,
    Interval,
}

/// A time that is a whole tick as far as `f32` can tell is exactly that tick.
pub fn units(seconds: f32) -> i64 {
    let ticks = f64::from(seconds) * f64::from(TICKS_PER_SECOND);
    let whole = (ticks - ticks.round()).abs() <= ticks * f64::from(f32::EPSILON);
    (if whole { ticks.round() } else { ticks } * TICK as f64).round() as i64
}
