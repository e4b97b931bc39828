//! Finding effects: `list`, `new`, and the EFFECT of every other command.

use std::path::Path;

use halofx::{Builtin, Effect};
use serde_json::{Value, json};

use crate::{
    arguments::Format,
    failure::{Failure, Outcome},
    output,
};

/// A file wins over a built-in effect of the same name.
pub fn open(effect: &Path) -> Outcome<Effect> {
    match effect.to_str().and_then(Builtin::named) {
        Some(builtin) if !effect.is_file() => Ok(Effect::from_toml(builtin.text)?),
        None if matches!(effect.try_exists(), Ok(false)) => Err(Failure::Input(format!(
            "{effect:?} is neither a file nor a built-in effect; {}",
            choices()
        ))),
        _ => Ok(Effect::open(effect)?),
    }
}

pub fn list(format: Format) -> Outcome {
    if format.json {
        let entry =
            |builtin: &Builtin| json!({ "name": builtin.name, "summary": builtin.summary() });
        return output::line(Value::from_iter(Builtin::ALL.iter().map(entry)));
    }
    Builtin::ALL.iter().try_for_each(|builtin| {
        output::line(format_args!("{:<14}{}", builtin.name, builtin.summary()))
    })
}

pub fn print(name: &str) -> Outcome {
    let unknown = || Failure::Input(format!("{name:?} is not a built-in effect; {}", choices()));
    output::line(Builtin::named(name).ok_or_else(unknown)?.text.trim_end())
}

fn choices() -> String {
    let names: Vec<_> = Builtin::ALL.iter().map(|builtin| builtin.name).collect();
    format!("the built-in effects are: {}", names.join(", "))
}
