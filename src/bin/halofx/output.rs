//! Results to standard output or a file, and progress to standard error.

use std::{
    fmt::Display,
    fs,
    io::{self, Write},
    path::Path,
    time::{Duration, Instant},
};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::failure::{Failure, Outcome};

pub fn line(text: impl Display) -> Outcome {
    Ok(writeln!(io::stdout(), "{text}")?)
}

/// Writes beside the file and then renames, so that it appears whole or not at all.
pub fn write_file(path: &Path, bytes: &[u8]) -> Outcome {
    let partial = path.with_file_name(format!(".halofx-{}.partial", std::process::id()));
    fs::write(&partial, bytes).and_then(|()| fs::rename(&partial, path)).map_err(|error| {
        fs::remove_file(&partial).ok();
        Failure::System(format!("{}: cannot write it: {error}", path.display()))
    })
}

/// Returns a function that takes the share done. A bar shows once the work has proved long, if
/// standard error is a terminal, and goes when the function is dropped.
pub fn progress(task: &'static str) -> impl FnMut(f64) {
    const STEPS: f64 = 1000.0;
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent}%, {eta} left")
        .expect("a fixed template");
    let bar = ProgressBar::new(STEPS as u64)
        .with_style(style)
        .with_message(task)
        .with_finish(ProgressFinish::AndClear);
    let start = Instant::now();
    move |done| {
        if start.elapsed() > Duration::from_millis(300) {
            bar.set_position((done * STEPS) as u64);
        }
    }
}

pub fn bytes(count: u64) -> impl Display {
    indicatif::HumanBytes(count)
}
