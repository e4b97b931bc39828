use super::HeadlessError;
use crate::{Reference, plan::Plan, timeline::Time};

/// Work for one submit, in particle ticks: about a tenth of a second on a slow adapter.
const SLICE_WORK: u64 = 1 << 26;
/// In the same unit: one of an emitter's slots for a tick, and recording a tick's dispatches.
const EMITTER_COST: u64 = 4;
const STEP_COST: u64 = 1 << 16;
const LONGEST_SKIP_REPLAY: u64 = (crate::MAX_REPLAY_SECONDS * crate::TICKS_PER_SECOND) as u64;

/// How long to run, and how that time is cut into frames. The cut never changes the result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Playtime {
    pub(super) total: Time,
    frame: Option<Time>,
}

impl Playtime {
    /// Exactly `round(60 * seconds)` ticks, in as few steps as is quick.
    ///
    /// # Errors
    /// The time is not from 0 to [`MAX_SEEK_SECONDS`](crate::MAX_SEEK_SECONDS).
    pub fn new(seconds: f64) -> Result<Self, HeadlessError> {
        Ok(Self { total: Time::of_seek(seconds)?, frame: None })
    }

    /// The same ticks, in frames of `1 / fps` seconds. The last frame may be shorter.
    ///
    /// # Errors
    /// The rate is not from 0.001 to 10,000.
    pub fn at_fps(self, fps: f64) -> Result<Self, HeadlessError> {
        if !(0.001..=10_000.0).contains(&fps) {
            return Err(HeadlessError::FrameRate(fps));
        }
        Ok(Self { frame: Some(Time::from_seconds(fps.recip())), ..self })
    }

    /// Runs a CPU reference for this long, and reports the share done as it goes.
    pub fn run(self, reference: &mut Reference, mut progress: impl FnMut(f64)) {
        for (frame, done) in self.frames(&reference.playback().plan().clone(), 1) {
            reference.advance(frame);
            progress(done);
        }
    }

    pub(super) fn lasting(self, ticks: u64) -> Self {
        Self { total: Time::from_ticks(ticks), ..self }
    }

    /// Each frame's length, and the share of the whole that is done after it.
    pub(super) fn frames(
        self,
        plan: &Plan,
        instances: u64,
    ) -> impl Iterator<Item = (Time, f64)> + use<> {
        // Emitters that forget their past go straight over any long frame.
        let skips = plan.forgets
            && self.total.ticks() > 4 * plan.horizon
            && plan.horizon <= LONGEST_SKIP_REPLAY;
        let work = plan.layers.iter().enumerate().map(|(index, layer)| {
            let slots = u64::from(plan.room(index, 1.0, None).slots) * instances;
            match layer.emitter() {
                Some(_) if skips => 0,
                Some(_) => EMITTER_COST * slots + STEP_COST,
                None => slots.max(64),
            }
        });
        let slice = Time::from_ticks(SLICE_WORK.checked_div(work.sum()).unwrap_or(u64::MAX).max(1));
        let longest = self.frame.map_or(slice, |frame| frame.min(slice));
        let mut left = self.total;
        std::iter::from_fn(move || {
            let frame = Some(left.min(longest)).filter(|frame| *frame > Time::ZERO)?;
            left = left - frame;
            Some((frame, 1.0 - left.seconds() / self.total.seconds()))
        })
    }
}
