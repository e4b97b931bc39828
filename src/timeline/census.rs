use std::collections::VecDeque;

/// A root emitter's recent births, which bound how many of its descendants can be alive.
#[derive(Clone, Debug, Default)]
pub struct Census {
    /// Each tick that had births, and the total before it.
    ticks: VecDeque<(i64, u64)>,
    pub total: u64,
    pub last_birth: Option<i64>,
}

impl Census {
    /// Notes a tick's births, and forgets those more than `kept` ticks old.
    pub fn note(&mut self, tick: i64, births: u64, kept: u64) {
        self.ticks.drain(..self.first_within(tick, kept));
        self.ticks.push_back((tick, self.total));
        self.total += births;
        self.last_birth = Some(tick);
    }

    pub fn clear(&mut self) {
        self.ticks.clear();
        self.last_birth = None;
    }

    /// Births in the `window` ticks up to and including `now`.
    pub fn within(&self, now: i64, window: u64) -> u64 {
        self.ticks.get(self.first_within(now, window)).map_or(0, |(_, before)| self.total - before)
    }

    fn first_within(&self, now: i64, window: u64) -> usize {
        self.ticks.partition_point(|(tick, _)| tick + window as i64 <= now)
    }
}
