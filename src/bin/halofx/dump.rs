//! `halofx dump`.

use std::io::{self, Write};

use halofx::{
    Particle,
    headless::{Gpu, ParticleReader, Player, Playtime, Stage},
};

use crate::{
    arguments::{Staging, Timing},
    failure::Outcome,
    output,
};

const COLUMNS: &str = "layer,id,x,y,z,vx,vy,vz,age,size,r,g,b,a,radius,angle,clock";

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    staging: Staging,
    #[command(flatten)]
    timing: Timing,
    /// Where to simulate
    #[arg(long, value_enum, default_value_t = Backend::Gpu)]
    backend: Backend,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Backend {
    /// The kernels, read back as they are drawn
    Gpu,
    /// The reference, which needs no adapter
    Cpu,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let (stage, playtime) = (arguments.staging.stage()?, arguments.timing.playtime()?);
    match arguments.backend {
        Backend::Gpu => from_gpu(&stage, playtime),
        Backend::Cpu => from_cpu(&stage, playtime),
    }
}

fn from_gpu(stage: &Stage, playtime: Playtime) -> Outcome {
    let gpu = Gpu::new()?;
    let mut player = Player::new(&gpu, stage)?;
    player.run(playtime, output::progress("simulating"))?;
    let mut reader = ParticleReader::new(&gpu)?;
    let mut table = Table::start(stage)?;
    for layer in 0..stage.effect().layers.len() {
        for (index, &instance) in player.instances.iter().enumerate() {
            for slice in reader.slices(&player.scene, instance, layer)? {
                table.write(index, slice?)?;
            }
        }
    }
    table.finish()
}

fn from_cpu(stage: &Stage, playtime: Playtime) -> Outcome {
    let mut references = Vec::new();
    let mut progress = output::progress("simulating");
    for index in 0..stage.instances() {
        let mut reference = stage.reference(index)?;
        playtime.run(&mut reference, |done| {
            progress((f64::from(index) + done) / f64::from(stage.instances()))
        });
        references.push(reference);
    }
    drop(progress);
    let mut table = Table::start(stage)?;
    for layer in 0..stage.effect().layers.len() {
        for (index, reference) in references.iter().enumerate() {
            table.write(index, reference.layer_particles(layer))?;
        }
    }
    table.finish()
}

struct Table<'a> {
    stage: &'a Stage,
    csv: csv::Writer<io::StdoutLock<'static>>,
    rows: u64,
    progress: Box<dyn FnMut(f64)>,
}

impl<'a> Table<'a> {
    fn start(stage: &'a Stage) -> Outcome<Self> {
        let mut stdout = io::stdout().lock();
        writeln!(stdout, "{COLUMNS}{}", if stage.instances() > 1 { ",instance" } else { "" })?;
        // A bar would garble rows that go to the same terminal.
        let progress: Box<dyn FnMut(f64)> = if io::IsTerminal::is_terminal(&stdout) {
            Box::new(|_| {})
        } else {
            Box::new(output::progress("writing"))
        };
        let csv = csv::WriterBuilder::new()
            .has_headers(false)
            .buffer_capacity(1 << 16)
            .from_writer(stdout);
        Ok(Self { stage, csv, rows: 0, progress })
    }

    fn write(&mut self, instance: usize, particles: impl IntoIterator<Item = Particle>) -> Outcome {
        let instance = (self.stage.instances() > 1).then_some(instance);
        for particle in particles {
            let Particle {
                layer,
                id,
                position,
                velocity,
                age,
                size,
                color,
                radius,
                angle,
                clock,
                ..
            } = particle;
            let name = as_text(&self.stage.effect().layers[layer].name);
            let motion = (position.to_array(), velocity.to_array());
            let row = (
                name,
                id,
                motion,
                age,
                size,
                color.to_array(),
                radius,
                angle,
                clock,
                instance.as_slice(),
            );
            self.csv.serialize(row).map_err(|error| match error.into_kind() {
                csv::ErrorKind::Io(error) => error,
                other => io::Error::other(format!("{other:?}")),
            })?;
            self.rows += 1;
            if self.rows.is_multiple_of(1 << 14) {
                (self.progress)(self.rows as f64 / self.stage.particles() as f64);
            }
        }
        Ok(())
    }

    fn finish(mut self) -> Outcome {
        Ok(self.csv.flush()?)
    }
}

/// A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
fn as_text(name: &str) -> std::borrow::Cow<'_, str> {
    if name.starts_with(['=', '+', '-', '@', '\t', '\r']) {
        format!("'{name}").into()
    } else {
        name.into()
    }
}
