//! Tests of the public API and the tool. Those that need an adapter fail without one.

mod comparison;
mod edits;
mod files;
mod generated;
mod golden;
mod instances;
mod light;
mod motion;
mod occlusion;
mod support;
mod time;
mod tool;
mod tracks;
mod views;
