use glam::{Affine3A, Vec3};

use super::Time;

/// An instance counts as moving for this long after its transform last changed.
const SETTLING: Time = Time::from_ticks(30);

/// Where an instance has been during the last frame.
#[derive(Clone, Debug)]
pub struct Path {
    /// As last set.
    pub transform: Affine3A,
    start: Affine3A,
    end: Affine3A,
    pub frame: std::ops::Range<Time>,
    at_last_tick: Affine3A,
    /// Whether the next frame starts where it ends.
    jumps: bool,
    moving_until: Time,
    /// What it moved at before its first frame.
    first_velocity: Option<Vec3>,
}

impl Path {
    pub fn new(transform: Affine3A, velocity: Vec3) -> Self {
        Self {
            transform,
            start: transform,
            end: transform,
            frame: Time::ZERO..Time::ZERO,
            at_last_tick: transform,
            jumps: true,
            moving_until: Time::ZERO,
            first_velocity: Some(velocity),
        }
    }

    pub fn teleport(&mut self, to: Affine3A) {
        (self.transform, self.end, self.at_last_tick) = (to, to, to);
    }

    pub fn jump_next(&mut self) {
        self.jumps = true;
    }

    pub fn shift(&mut self, by: Vec3) {
        for transform in
            [&mut self.transform, &mut self.start, &mut self.end, &mut self.at_last_tick]
        {
            transform.translation += glam::Vec3A::from(by);
        }
    }

    /// `dropped` is the share of the frame's time that is not simulated. It jumps that share of the way.
    pub fn begin_frame(&mut self, frame: std::ops::Range<Time>, dropped: f32) {
        let moved = self.transform != self.end;
        if moved {
            self.moving_until = frame.end + SETTLING;
        }
        // A move that takes no time has no speed.
        if std::mem::take(&mut self.jumps) || moved && frame.is_empty() {
            self.teleport(self.transform);
        } else if moved && dropped > 0.0 {
            let resumed = between(self.end, self.transform, dropped);
            self.at_last_tick.translation += resumed.translation - self.end.translation;
            self.end = resumed;
        }
        if let Some(velocity) = self.first_velocity.take() {
            let before = |seconds: f64| Affine3A::from_translation(-velocity * seconds as f32);
            self.end =
                before(if moved { (frame.end - frame.start).seconds() } else { 0.0 }) * self.end;
            self.at_last_tick = before(Time::from_ticks(1).seconds()) * self.end;
        }
        (self.start, self.end, self.frame) = (self.end, self.transform, frame);
    }

    pub fn is_moving(&self) -> bool {
        self.frame.end < self.moving_until
    }

    /// How far through the frame a tick ends, from 0 to 1.
    pub fn share_at(&self, tick: i64) -> f32 {
        let passed = Time::units_of_tick(tick) - self.frame.start.units();
        (passed as f64 / (self.frame.end - self.frame.start).units().max(1) as f64).clamp(0.0, 1.0)
            as f32
    }

    /// The transforms at the last tick and at this one.
    pub fn move_to(&mut self, tick: i64) -> [Affine3A; 2] {
        let now = between(self.start, self.end, self.share_at(tick));
        [std::mem::replace(&mut self.at_last_tick, now), now]
    }
}

fn between(start: Affine3A, end: Affine3A, share: f32) -> Affine3A {
    if share >= 1.0 || start == end {
        return end;
    }
    let translation = start.translation + (end.translation - start.translation) * share;
    let blended = start.matrix3 + (end.matrix3 - start.matrix3) * share;
    // A blend of two turns is smaller than either, so each axis gets its length back.
    let axis = |index| {
        let length = glam::FloatExt::lerp(
            start.matrix3.col(index).length(),
            end.matrix3.col(index).length(),
            share,
        );
        blended.col(index).normalize_or_zero() * length
    };
    let matrix3 = if start.matrix3 == end.matrix3 {
        blended
    } else {
        glam::Mat3A::from_cols(axis(0), axis(1), axis(2))
    };
    Affine3A { matrix3, translation }
}
