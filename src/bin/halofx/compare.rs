//! `halofx compare`.

use halofx::headless::{self, Comparison, Gpu, Stage, Tolerance};
use serde_json::{Value, json};

use crate::{
    arguments::{Format, Staging, Timing},
    failure::{Failure, Outcome},
    output,
};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    staging: Staging,
    #[command(flatten)]
    timing: Timing,
    /// Multiply the allowed error by this; 0 allows none
    #[arg(long, value_name = "FACTOR", allow_negative_numbers = true, default_value_t = 1.0, value_parser = factor)]
    tolerance: f64,
    #[command(flatten)]
    format: Format,
}

fn factor(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|factor| (0.0..=1000.0).contains(factor))
        .ok_or("use a number from 0 to 1000")
}

pub fn run(arguments: &Arguments) -> Outcome {
    let (stage, playtime) = (arguments.staging.stage()?, arguments.timing.playtime()?);
    let Tolerance { relative, drift } = Tolerance::default();
    let tolerance =
        Tolerance { relative: relative * arguments.tolerance, drift: drift * arguments.tolerance };
    let gpu = Gpu::new()?;
    let comparison =
        headless::compare(&gpu, &stage, playtime, tolerance, output::progress("comparing"))?;
    let printed = if arguments.format.json {
        output::line(report(&comparison, &stage, &gpu))
    } else {
        output::line(format_args!("{}\n{comparison}", gpu.adapter()))
    };
    if comparison.agrees() { printed } else { Err(Failure::Differs) }
}

fn report(comparison: &Comparison, stage: &Stage, gpu: &Gpu) -> Value {
    let fields = (comparison.worst.iter()).map(|worst| {
        (worst.field.to_string(), json!({ "error": worst.error, "allowed": worst.allowed }))
    });
    let first = comparison.first.map(|first| {
        json!({
            "tick": first.tick,
            "instance": first.instance,
            "layer": stage.effect().layers[first.layer].name,
            "id": first.id,
            "field": first.error.field.to_string(),
            "error": first.error.error,
            "allowed": first.error.allowed,
        })
    });
    json!({
        "adapter": gpu.adapter(),
        "agrees": comparison.agrees(),
        "checks": comparison.checks,
        "particles": comparison.particles,
        "borderline": comparison.borderline,
        "worst": Value::from_iter(fields),
        "first": first,
    })
}
