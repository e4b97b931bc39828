//! The twin of `sim/allot.wgsl` and `sim/listen.wgsl`.

use super::EmitterState;
use crate::{plan::Features, timeline::EmitterTimeline};

/// Returns the id of the tick's first birth, and how many have room.
pub fn allot(timeline: &EmitterTimeline, state: &mut EmitterState) -> (u32, u32) {
    let step = &timeline.step;
    if step.restart {
        (state.offered, state.dropped) = (0, 0);
    }
    if !step.listens {
        state.events.clear();
    }
    let offered =
        state.events.iter().fold(step.offered, |sum, event| sum.wrapping_add(event.births));
    let free =
        timeline.room.slots - state.motes.iter().filter(|mote| mote.is_live()).count() as u32;
    let births = offered.min(free).min(step.limit.saturating_sub(state.staying));
    let first_id = if timeline.plan.features.contains(Features::CHILD) {
        state.offered
    } else {
        step.first_id
    };
    state.offered = first_id.wrapping_add(offered);
    state.dropped = state.dropped.saturating_add(offered - births);
    (first_id, births)
}
