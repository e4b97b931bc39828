//! The twin of `sim/turn.wgsl`.

use std::f64::consts::TAU;

use glam::{DVec2, Vec2};

const UNITS_PER_TURN: f64 = (1u64 << 32) as f64;
pub const RADIANS_PER_UNIT: f32 = (TAU / UNITS_PER_TURN) as f32;

pub fn turn_fraction(phase: u32) -> f32 {
    (phase >> 8) as f32 / (1 << 24) as f32
}

pub fn phase_of(turns: f32) -> u32 {
    (((turns - turns.round_ties_even()) * (1u32 << 31) as f32) as i32 as u32) << 1
}

pub fn half_turns(phase: u32) -> f32 {
    phase as i32 as f32 / (1u32 << 31) as f32
}

/// The true cosine and sine, so that every comparison also checks the kernel's series.
pub fn turn_direction(phase: u32) -> Vec2 {
    DVec2::from_angle(f64::from(phase) / UNITS_PER_TURN * TAU).as_vec2()
}
