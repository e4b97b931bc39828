use std::ops::{Add, Sub};

use crate::plan::{MAX_REPLAY_SECONDS, TICKS_PER_SECOND};

/// Makes a frame a whole number of units at 24, 25, 30, 50, 90, 120, 144 and 240 frames a second,
/// yet is coarse enough to round away the error of an `f32` frame time.
const UNITS_PER_TICK: u64 = 117_600;
const UNITS_PER_SECOND: f64 = (UNITS_PER_TICK * TICKS_PER_SECOND as u64) as f64;

/// The latest time that a seek may ask for: 100 days.
pub const MAX_SEEK_SECONDS: f64 = 100.0 * 86_400.0;

/// A time that an instance cannot go to.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SeekError {
    /// It is negative, NaN or beyond [`MAX_SEEK_SECONDS`].
    #[error("cannot go to {0} s; use a time from 0 to {MAX_SEEK_SECONDS} s")]
    OutOfRange(f64),
    /// The effect's emitters would have to replay more than [`MAX_REPLAY_SECONDS`].
    #[error(
        "going to {0} s would replay over {MAX_REPLAY_SECONDS} s of this effect's ticks; \
         go there in shorter seeks with an update after each, or use `prewarm`"
    )]
    TooLong(f64),
}

/// A time or a duration that adds up without rounding. NaN and negative seconds become zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Time(u64);

impl Time {
    pub const ZERO: Self = Self(0);

    pub fn from_seconds(seconds: f64) -> Self {
        Self((seconds * UNITS_PER_SECOND).round() as u64)
    }

    pub const fn from_ticks(ticks: u64) -> Self {
        Self(ticks.saturating_mul(UNITS_PER_TICK))
    }

    pub fn nearest_tick(seconds: f64) -> Self {
        Self::from_ticks((seconds * f64::from(TICKS_PER_SECOND)).round() as u64)
    }

    pub fn of_seek(seconds: f64) -> Result<Self, SeekError> {
        let allowed = (0.0..=MAX_SEEK_SECONDS).contains(&seconds);
        if allowed { Ok(Self::nearest_tick(seconds)) } else { Err(SeekError::OutOfRange(seconds)) }
    }

    /// When a tick ends, in the clock's units. A prewarm's ticks are negative.
    pub const fn units_of_tick(tick: i64) -> i64 {
        tick * UNITS_PER_TICK as i64
    }

    pub fn seconds_of_tick(tick: i64) -> f64 {
        tick as f64 / f64::from(TICKS_PER_SECOND)
    }

    pub fn units(self) -> i64 {
        self.0 as i64
    }

    pub fn scaled(self, factor: f32) -> Self {
        Self((self.0 as f64 * f64::from(factor)).round() as u64)
    }

    pub fn seconds(self) -> f64 {
        self.0 as f64 / UNITS_PER_SECOND
    }

    /// Whole ticks passed.
    pub fn ticks(self) -> u64 {
        self.0 / UNITS_PER_TICK
    }

    /// How far into the next tick, from 0 to 1.
    pub fn ahead(self) -> f64 {
        (self.0 % UNITS_PER_TICK) as f64 / UNITS_PER_TICK as f64
    }
}

impl Add for Time {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl Sub for Time {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_second_of_f32_frames_is_exactly_sixty_ticks() {
        for fps in [24, 25, 30, 50, 60, 90, 120, 144, 240] {
            let frame = Time::from_seconds((1.0 / fps as f32).into());
            assert_eq!(
                (0..fps).fold(Time::ZERO, |sum, _| sum + frame),
                Time::from_ticks(60),
                "{fps}"
            );
        }
    }
}
