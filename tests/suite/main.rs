//! Tests of the public API and the tool. Those that need an adapter fail without one.

mod areas;
mod births;
mod comparison;
mod contacts;
mod control;
mod edits;
mod emitter_files;
mod emitter_looks;
mod files;
mod flight;
mod generated;
mod generated_emitters;
mod golden;
mod instances;
mod light;
mod motion;
mod occlusion;
mod own_motion;
mod sub_emitters;
mod support;
mod time;
mod tool;
mod tracks;
mod views;
mod world;
