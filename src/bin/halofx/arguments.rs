//! The command line, and the options that several commands share.

use std::{ops::RangeInclusive, path::PathBuf};

use clap::{Args, Parser, ValueEnum};
use halofx::{
    Drawing, Settings,
    headless::{MAX_INSTANCES, Playtime, Stage},
};

use crate::{
    bench, catalog, check, compare, dump,
    failure::{Failure, Outcome},
    output, render,
};

/// GPU particle effects for wgpu, from the command line.
#[derive(Parser)]
#[command(
    name = "halofx",
    version,
    after_help = "Exit status: 0 done, 1 a comparison differs, 2 bad input, 3 the device or the system failed.\n\
                  WGPU_BACKEND and WGPU_ADAPTER_NAME choose the adapter."
)]
pub enum Command {
    /// Draw an effect into a PNG
    Render(render::Arguments),
    /// Print an effect's live particles as CSV
    Dump(dump::Arguments),
    /// Check the GPU against the CPU reference
    Compare(compare::Arguments),
    /// Time an effect's frames
    Bench(bench::Arguments),
    /// Validate an effect and say what memory it needs, without an adapter
    Check(check::Arguments),
    /// List the built-in effects
    List(Format),
    /// Print a built-in effect's file, to start from
    New {
        /// A name from `halofx list`
        name: String,
    },
    /// Print the adapter that the other commands use
    Adapter,
}

#[derive(Args)]
pub struct Staging {
    /// An effect file, or the name of a built-in effect
    pub effect: PathBuf,
    /// Replace the effect's seed
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Scale the layers' counts to N particles in all
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = count(0..=halofx::MAX_COUNT))]
    particles: Option<u32>,
    /// Copies on a grid, each with its own seed; they share --particles
    #[arg(long, value_name = "N", allow_negative_numbers = true, default_value_t = 1, value_parser = count(1..=MAX_INSTANCES))]
    instances: u32,
}

impl Staging {
    pub fn stage(&self) -> Outcome<Stage> {
        let mut effect = catalog::open(&self.effect)?;
        effect.seed = self.seed.unwrap_or(effect.seed);
        let stage = Stage::grid(effect, self.instances, self.particles)?;
        let (needed, budget) = (stage.gpu_bytes(), Settings::default().memory_budget);
        if needed > budget {
            let (file, needed, budget) =
                (self.effect.display(), output::bytes(needed), output::bytes(budget));
            let layers = stage.effect().layers.iter().zip(stage.needs());
            let largest =
                layers.max_by_key(|(_, (_, bytes))| *bytes).map_or("", |(layer, _)| &layer.name);
            return Err(Failure::Input(format!(
                "{file}: its particles need {needed}, and the tool allows {budget}; lower `count`, `rate` or `lifetime` in layer {largest:?}, or --particles or --instances"
            )));
        }
        Ok(stage)
    }
}

#[derive(Args)]
pub struct Timing {
    /// Run round(60 * SECONDS) ticks
    #[arg(long, value_name = "SECONDS", allow_negative_numbers = true, default_value_t = 2.0, value_parser = number)]
    time: f64,
    /// Cut that time into frames at this rate, which does not change the result
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = number)]
    fps: Option<f64>,
}

impl Timing {
    pub fn playtime(&self) -> Outcome<Playtime> {
        let playtime = Playtime::new(self.time)?;
        Ok(self.fps.map_or(Ok(playtime), |fps| playtime.at_fps(fps))?)
    }
}

#[derive(Args)]
pub struct Picturing {
    /// The picture's width and height, up to 8192 each
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = size)]
    pub size: (u32, u32),
    /// How small additive particles are drawn
    #[arg(long, value_enum, default_value_t = Draw::Auto)]
    draw: Draw,
}

#[derive(Clone, Copy, ValueEnum)]
enum Draw {
    /// Splats where they are faster, otherwise quads
    Auto,
    /// Quads only
    Quads,
    /// Splats wherever they are possible
    Splats,
}

impl Picturing {
    pub fn drawing(&self) -> Drawing {
        match self.draw {
            Draw::Auto => Drawing::Auto,
            Draw::Quads => Drawing::Quads,
            Draw::Splats => Drawing::Splats,
        }
    }
}

/// Spelled as in an effect file: `1000000`, `1_000_000` or `1e6`.
fn number(text: &str) -> Result<f64, &'static str> {
    text.replace('_', "")
        .parse()
        .map_err(|_| "write a plain number with no unit or commas, as in 2.5")
}

pub fn count(allowed: RangeInclusive<u32>) -> impl Fn(&str) -> Result<u32, String> + Clone {
    move |text| {
        let whole = number(text).ok().filter(|number| f64::from(*number as u32) == *number);
        let refusal =
            || format!("write a whole number from {} to {}", allowed.start(), allowed.end());
        whole
            .map(|number| number as u32)
            .filter(|count| allowed.contains(count))
            .ok_or_else(refusal)
    }
}

fn size(text: &str) -> Result<(u32, u32), String> {
    let most = halofx::wgpu::Limits::default().max_texture_dimension_2d;
    let side = |text: &str| text.parse().ok().filter(|side| (1..=most).contains(side));
    text.split_once(['x', 'X'])
        .and_then(|(width, height)| side(width).zip(side(height)))
        .ok_or(format!("write a width and a height from 1 to {most}, as in 1280x720"))
}

#[derive(Args, Clone, Copy)]
pub struct Format {
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}
