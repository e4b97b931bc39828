//! `halofx render`.

use std::path::{Path, PathBuf};

use halofx::{
    Target,
    headless::{Canvas, Gpu, Player},
    wgpu::{Features, Limits, TextureFormat},
};

use crate::{
    arguments::{Picturing, Staging, Timing},
    failure::{Failure, Outcome},
    output,
};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    staging: Staging,
    /// The PNG to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    timing: Timing,
    #[command(flatten)]
    picturing: Picturing,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let (stage, playtime) = (arguments.staging.stage()?, arguments.timing.playtime()?);
    check_output(&arguments.output)?;
    let gpu = Gpu::with(Limits::default(), Features::FLOAT32_BLENDABLE)?;
    let mut player = Player::new(&gpu, &stage)?;
    player.run(playtime, output::progress("simulating"))?;

    let (width, height) = arguments.picturing.size;
    let mut canvas = Canvas::new(
        &gpu,
        &player.scene,
        Target::new(finest_format(&gpu, width * height)),
        width,
        height,
    )?;
    canvas.background = stage.effect().preview.background;
    canvas.view.drawing = arguments.picturing.drawing();
    let picture = canvas.render(&gpu, &player.scene, &stage.camera(canvas.viewport()))?;
    output::write_file(&arguments.output, &picture.to_png()?)?;
    output::line(format_args!("wrote {}", arguments.output.display()))
}

/// Floats, so that faint particles add up before they are rounded to 8 bits. Half floats lose a
/// few percent where hundreds of quads overlap, so they serve only where full ones cannot.
fn finest_format(gpu: &Gpu, pixels: u32) -> TextureFormat {
    let fits = pixels <= 4096 * 4096;
    if fits && gpu.device.features().contains(Features::FLOAT32_BLENDABLE) {
        TextureFormat::Rgba32Float
    } else {
        TextureFormat::Rgba16Float
    }
}

/// Refuses at once what would otherwise fail after the work.
fn check_output(path: &Path) -> Outcome {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    let problem =
        if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png")) {
            "halofx writes PNG; end the name in .png"
        } else if folder.is_some_and(|folder| !folder.is_dir()) {
            "its folder does not exist; create it, or choose another"
        } else if path.is_dir() {
            "this is a folder; name a file"
        } else {
            return Ok(());
        };
    Err(Failure::Input(format!("-o {}: {problem}", path.display())))
}
