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
    let layers = &stage.effect().layers;
    if arguments.format.json {
        let entry = |layer: &Layer| json!({ "name": layer.name, "capacity": layer.capacity(), "gpu_bytes": layer.gpu_bytes() });
        return output::line(json!({
            "layers": Value::from_iter(layers.iter().map(entry)),
            "instances": stage.instances(),
            "particles": stage.particles(),
            "gpu_bytes": stage.gpu_bytes(),
        }));
    }
    output::line(format_args!("{} is valid", arguments.staging.effect.display()))?;
    for layer in layers {
        let (name, count, bytes) =
            (&layer.name, layer.capacity(), output::bytes(layer.gpu_bytes()));
        output::line(format_args!("  layer {name:?}: a halo of {count} particles, {bytes}"))?;
    }
    let (particles, bytes) = (stage.particles(), output::bytes(stage.gpu_bytes()));
    let copies = if stage.instances() > 1 {
        format!(" of {} instances", stage.instances())
    } else {
        String::new()
    };
    output::line(format_args!("in all: {particles} particles{copies}, {bytes} of GPU state"))
}
