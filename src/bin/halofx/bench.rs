//! `halofx bench`.

use std::time::{Duration, Instant};

use halofx::{
    Camera, DepthDirection, Scene, SceneError, TICKS_PER_SECOND, Target,
    headless::{Canvas, Gpu, Player},
    wgpu::{CommandEncoder, TextureFormat},
};
use serde_json::{Value, json};

use crate::{
    arguments::{Format, Picturing, Staging, count},
    failure::Outcome,
    output,
};

const DT: f32 = 1.0 / TICKS_PER_SECOND as f32;
const WARMING_FRAME: Duration = Duration::from_millis(200);
const SETTLE_FRAMES: u32 = 5;
/// Frames after the timed ones, in which each pass is submitted alone.
const MOST_PASS_FRAMES: u32 = 10;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    staging: Staging,
    /// How many frames to time
    #[arg(long, value_name = "N", allow_negative_numbers = true, default_value_t = 60, value_parser = count(1..=1_000_000))]
    frames: u32,
    /// What a frame does
    #[arg(long, value_enum, default_value_t = Mode::Frame)]
    mode: Mode,
    #[command(flatten)]
    picturing: Picturing,
    #[command(flatten)]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Mode {
    /// Simulate
    Sim,
    /// Simulate, clear colour and depth, and draw with a depth test
    Frame,
}

#[derive(Clone, Copy)]
enum Pass {
    Update,
    ClearDepth,
    Prepare,
    Draw,
}

impl Mode {
    fn name(self) -> &'static str {
        match self {
            Self::Sim => "sim",
            Self::Frame => "frame",
        }
    }

    fn passes(self) -> &'static [Pass] {
        match self {
            Self::Sim => &[Pass::Update],
            Self::Frame => &[Pass::Update, Pass::ClearDepth, Pass::Prepare, Pass::Draw],
        }
    }
}

impl Pass {
    fn name(self) -> &'static str {
        match self {
            Self::Update => "update",
            Self::ClearDepth => "clear_depth",
            Self::Prepare => "prepare",
            Self::Draw => "draw",
        }
    }
}

struct Rig {
    scene: Scene,
    canvas: Canvas,
    camera: Camera,
}

impl Rig {
    fn record(&mut self, encoder: &mut CommandEncoder, pass: Pass) -> Result<(), SceneError> {
        match pass {
            Pass::Update => drop(self.scene.update(encoder, DT)?),
            Pass::ClearDepth => drop(self.canvas.depth_prepass(encoder)),
            Pass::Prepare => self.canvas.prepare(encoder, &self.scene, &self.camera)?,
            Pass::Draw => self.canvas.draw(encoder, &self.scene, &self.camera),
        }
        Ok(())
    }

    /// Milliseconds from the first call until the device is idle.
    fn time(&mut self, gpu: &Gpu, passes: &[Pass]) -> Outcome<f64> {
        let start = Instant::now();
        gpu.submit(|encoder| passes.iter().try_for_each(|&pass| self.record(encoder, pass)))?;
        Ok(milliseconds_since(start))
    }
}

pub fn run(arguments: &Arguments, program_start: Instant) -> Outcome {
    let stage = arguments.staging.stage()?;
    let gpu = Gpu::new()?;
    let scene = Player::new(&gpu, &stage)?.scene;
    let target = Target::new(TextureFormat::Rgba8UnormSrgb)
        .with_depth(TextureFormat::Depth32Float, DepthDirection::Reversed);
    let (width, height) = arguments.picturing.size;
    let mut canvas = Canvas::new(&gpu, &scene, target, width, height)?;
    canvas.view.drawing = arguments.picturing.drawing();
    let mut rig = Rig { camera: stage.camera(canvas.viewport()), scene, canvas };
    rig.time(&gpu, Mode::Frame.passes())?;
    let first_frame_ms = milliseconds_since(program_start);

    let mut warming = Duration::ZERO;
    let steady = stage.steady_after();
    while warming < steady {
        gpu.submit(|encoder| rig.scene.update(encoder, WARMING_FRAME.as_secs_f32()))?;
        warming += WARMING_FRAME;
    }

    let passes = arguments.mode.passes();
    let (timed, pass_frames) =
        (SETTLE_FRAMES + arguments.frames, arguments.frames.min(MOST_PASS_FRAMES));
    let mut progress = output::progress("timing");
    let (mut frames, mut by_pass) = (Vec::new(), vec![Vec::new(); passes.len()]);
    for frame in 0..timed + pass_frames {
        if frame < timed {
            frames.push(rig.time(&gpu, passes)?);
        } else {
            for (samples, &pass) in by_pass.iter_mut().zip(passes) {
                samples.push(rig.time(&gpu, &[pass])?);
            }
        }
        progress(f64::from(frame + 1) / f64::from(timed + pass_frames));
    }
    drop(progress);

    let frames = &mut frames[SETTLE_FRAMES as usize..];
    let stats = rig.canvas.view.stats();
    let report = json!({
        "adapter": gpu.adapter(),
        "particles": rig.scene.particles(),
        "instances": stage.instances(),
        "mode": arguments.mode.name(),
        "median_ms": sort_for_median(frames),
        "min_ms": frames[0],
        "max_ms": frames[frames.len() - 1],
        "first_frame_ms": first_frame_ms,
        "pass_ms": Value::from_iter(passes.iter().zip(&mut by_pass).map(|(pass, samples)| (pass.name(), sort_for_median(samples)))),
        "gpu_bytes": rig.scene.gpu_bytes(),
        "view_gpu_bytes": rig.canvas.view.gpu_bytes(),
        "drawn_as": { "splats": stats.splat_particles, "quads": stats.quad_particles, "mixed": stats.mixed_particles },
    });
    if arguments.format.json { output::line(report) } else { print_fields("", &report) }
}

fn print_fields(prefix: &str, report: &Value) -> Outcome {
    report.as_object().into_iter().flatten().try_for_each(|(name, value)| match value {
        Value::Object(_) => print_fields(&format!("{name}."), value),
        Value::String(text) => {
            output::line(format_args!("{:<22}{text}", format!("{prefix}{name}")))
        }
        number => output::line(format_args!("{:<22}{number}", format!("{prefix}{name}"))),
    })
}

fn milliseconds_since(start: Instant) -> f64 {
    start.elapsed().as_micros() as f64 / 1000.0
}

fn sort_for_median(samples: &mut [f64]) -> f64 {
    samples.sort_by(f64::total_cmp);
    (samples[(samples.len() - 1) / 2].midpoint(samples[samples.len() / 2]) * 1000.0).round()
        / 1000.0
}
