//! Carries a layer's parameters to their edited values with no jump.
//!
//! `lead` closes on the target and `shown` closes on `lead`. So an edit starts gently, an edit made
//! on every frame is followed smoothly, and both land exactly on the transition's last tick.

use std::sync::Arc;

use crate::plan::{Curves, Ease};

/// A cross-fade holds the keys of both sides, so dragging a key adds pieces on every frame. Past
/// this many, the fade restarts from the previous target, which by then it trails closely.
const MOST_PIECES: usize = 1024;

#[derive(Clone, Debug)]
pub struct Easing<Knobs> {
    pub shown: Knobs,
    pub lead: Knobs,
    target: Knobs,
    curves: Arc<Curves>,
    ticks_left: u32,
    fading: Option<CrossFade>,
}

#[derive(Clone, Debug)]
struct CrossFade {
    from: Arc<Curves>,
    share: f64,
}

impl<Knobs: Ease> Easing<Knobs> {
    pub fn new(knobs: Knobs, curves: &Arc<Curves>) -> Self {
        Self {
            target: knobs,
            curves: curves.clone(),
            shown: knobs,
            lead: knobs,
            ticks_left: 0,
            fading: None,
        }
    }

    pub fn is_settled(&self) -> bool {
        self.ticks_left == 0
    }

    pub fn retarget(&mut self, knobs: Knobs, curves: &Arc<Curves>, ticks: u32) {
        let recolored = !Arc::ptr_eq(curves, &self.curves);
        if recolored {
            let shown = Some(self.curves()).filter(|shown| shown.pieces.len() <= MOST_PIECES);
            self.fading =
                Some(CrossFade { from: shown.unwrap_or(self.curves.clone()), share: 0.0 });
        }
        if recolored || knobs != self.target {
            self.ticks_left = ticks.max(1);
        }
        (self.target, self.curves) = (knobs, curves.clone());
    }

    /// Moves on by up to one tick.
    pub fn advanced(&self, tick_share: f64) -> Self {
        let mut next = self.clone();
        if self.is_settled() {
            return next;
        }
        let rate = (2.0 / f64::from(self.ticks_left)).min(1.0);
        let lead = self.lead.toward(&self.target, rate);
        next.lead = self.lead.toward(&lead, tick_share);
        next.shown = self.shown.toward(&lead, rate * tick_share);
        if let Some(fade) = &mut next.fading {
            fade.share += (1.0 - fade.share) * rate * tick_share;
        }
        if tick_share >= 1.0 {
            next.ticks_left -= 1;
            next.fading = next.fading.filter(|_| next.ticks_left > 0);
        }
        next
    }

    pub fn curves(&self) -> Arc<Curves> {
        match &self.fading {
            Some(fade) => Arc::new(fade.from.toward(&self.curves, fade.share as f32)),
            None => self.curves.clone(),
        }
    }
}
