use std::ops::{Add, Sub};

/// Simulation steps in a second.
pub const TICKS_PER_SECOND: u32 = 60;
/// Makes a frame a whole number of units at 24, 25, 30, 50, 90, 120, 144 and 240 frames a second,
/// yet is coarse enough to round away the error of an `f32` frame time.
const UNITS_PER_TICK: u64 = 117_600;
const UNITS_PER_SECOND: f64 = (UNITS_PER_TICK * TICKS_PER_SECOND as u64) as f64;

/// The latest time that a seek may ask for: 100 days. Every tick up to it is replayed.
pub const MAX_SEEK_SECONDS: f64 = 100.0 * 86_400.0;

/// A time that is negative, NaN or beyond [`MAX_SEEK_SECONDS`].
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("cannot go to {0} s; use a time from 0 to {MAX_SEEK_SECONDS} s")]
pub struct TimeOutOfRange(pub f64);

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

    pub fn of_seek(seconds: f64) -> Result<Self, TimeOutOfRange> {
        let allowed = (0.0..=MAX_SEEK_SECONDS).contains(&seconds);
        if allowed { Ok(Self::nearest_tick(seconds)) } else { Err(TimeOutOfRange(seconds)) }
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
