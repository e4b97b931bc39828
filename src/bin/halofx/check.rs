//! `halofx check`.

use halofx::Layer;
use serde_json::{Value, json};

use crate::{
    arguments::{Format, Staging},
    failure::Outcome,
    output,
};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    staging: Staging,
    #[command(flatten)]
    format: Format,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let stage = arguments.staging.stage()?;
    let layers = stage.effect().layers.iter().zip(stage.needs());
    if arguments.format.json {
        let entry = |(layer, (capacity, bytes)): (&Layer, _)| json!({ "name": layer.name, "capacity": capacity, "gpu_bytes": bytes });
        return output::line(json!({
            "layers": Value::from_iter(layers.map(entry)),
            "instances": stage.instances(),
            "particles": stage.particles(),
            "gpu_bytes": stage.gpu_bytes(),
        }));
    }
    output::line(format_args!("{} is valid", arguments.staging.effect.display()))?;
    for (layer, (capacity, bytes)) in layers {
        let (name, bytes) = (&layer.name, output::bytes(bytes));
        let (lead, kind) =
            if layer.emitter().is_some() { ("room for ", "emitter") } else { ("", "halo") };
        output::line(format_args!("  layer {name:?}: {lead}{capacity} {kind} particles, {bytes}"))?;
    }
    let (particles, bytes) = (stage.particles(), output::bytes(stage.gpu_bytes()));
    let copies = if stage.instances() > 1 {
        format!(" of {} instances", stage.instances())
    } else {
        String::new()
    };
    output::line(format_args!("in all: {particles} particles{copies}, {bytes} of GPU state"))
}
