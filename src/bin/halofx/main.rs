//! The `halofx` tool: renders, dumps, compares, times and checks effects.

mod arguments;
mod bench;
mod catalog;
mod check;
mod compare;
mod dump;
mod failure;
mod output;
mod render;

use std::{io::Write, process::ExitCode, time::Instant};

use arguments::Command;
use clap::Parser;
use failure::Failure;

fn main() -> ExitCode {
    let start = Instant::now();
    let outcome = match Command::parse() {
        Command::Render(arguments) => render::run(&arguments),
        Command::Dump(arguments) => dump::run(&arguments),
        Command::Compare(arguments) => compare::run(&arguments),
        Command::Bench(arguments) => bench::run(&arguments, start),
        Command::Check(arguments) => check::run(&arguments),
        Command::List(format) => catalog::list(format),
        Command::New { name } => catalog::print(&name),
        Command::Adapter => halofx::headless::Gpu::new()
            .map_err(Failure::from)
            .and_then(|gpu| output::line(gpu.adapter())),
    };
    let Err(failure) = outcome else {
        return ExitCode::SUCCESS;
    };
    if let Failure::Input(message) | Failure::System(message) = &failure {
        // With standard error closed there is nobody left to tell.
        writeln!(std::io::stderr(), "error: {message}").ok();
    }
    failure.exit_code()
}
