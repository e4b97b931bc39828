//! The kernels, both ways of drawing, the CPU reference, and the host's own time for a frame.

use std::time::{Duration, Instant};

use criterion::{
    BenchmarkId, Criterion, SamplingMode, Throughput, criterion_group, criterion_main,
};
use halofx::{
    Camera, DepthDirection, Drawing, Effect, Scene, SceneError, Target,
    headless::{Canvas, Gpu, Player, Stage},
    wgpu::{CommandEncoder, TextureFormat},
};

const DT: f32 = 1.0 / 60.0;
const COUNTS: [u32; 2] = [10_000, 1_000_000];

fn stage(instances: u32, particles: u32) -> Stage {
    let effect = Effect::from_toml(include_str!("scenes/halo.toml")).unwrap();
    Stage::grid(effect, instances, Some(particles)).unwrap()
}

struct Rig {
    scene: Scene,
    canvas: Canvas,
    camera: Camera,
}

impl Rig {
    fn new(gpu: &Gpu, stage: &Stage, drawing: Drawing) -> Self {
        let scene = Player::new(gpu, stage).unwrap().scene;
        let target = Target::new(TextureFormat::Rgba8UnormSrgb)
            .with_depth(TextureFormat::Depth32Float, DepthDirection::Reversed);
        let mut canvas = Canvas::new(gpu, &scene, target, 1280, 720).unwrap();
        canvas.view.drawing = drawing;
        let mut rig = Self { camera: stage.camera(canvas.viewport()), scene, canvas };
        gpu.submit(|encoder| rig.frame(encoder)).unwrap();
        rig
    }

    fn frame(&mut self, encoder: &mut CommandEncoder) -> Result<(), SceneError> {
        self.scene.update(encoder, DT)?;
        self.canvas.record(encoder, &self.scene, &self.camera)
    }
}

fn gpu_work(criterion: &mut Criterion) {
    let gpu = Gpu::new().unwrap();
    eprintln!("{}", gpu.adapter());
    let mut group = criterion.benchmark_group("gpu");
    group.sampling_mode(SamplingMode::Flat);
    for count in COUNTS {
        group.throughput(Throughput::Elements(count.into()));
        let stage = stage(1, count);
        let mut scene = Player::new(&gpu, &stage).unwrap().scene;
        group.bench_function(BenchmarkId::new("tick", count), |bench| {
            bench.iter(|| gpu.submit(|encoder| scene.update(encoder, DT)).unwrap());
        });
        for (name, drawing) in [("splats", Drawing::Splats), ("quads", Drawing::Quads)] {
            let Rig { scene, mut canvas, camera } = Rig::new(&gpu, &stage, drawing);
            group.bench_function(BenchmarkId::new(format!("{name}/prepare"), count), |bench| {
                bench.iter(|| {
                    gpu.submit(|encoder| canvas.prepare(encoder, &scene, &camera)).unwrap()
                });
            });
            group.bench_function(BenchmarkId::new(format!("{name}/draw"), count), |bench| {
                let draw = |encoder: &mut CommandEncoder| {
                    canvas.draw(encoder, &scene, &camera);
                    Ok::<(), SceneError>(())
                };
                bench.iter(|| gpu.submit(draw).unwrap());
            });
        }
    }
}

fn reference(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("reference");
    group.sampling_mode(SamplingMode::Flat);
    for count in COUNTS {
        group.throughput(Throughput::Elements(count.into()));
        let mut reference = stage(1, count).reference(0).unwrap();
        group.bench_function(BenchmarkId::new("tick", count), |bench| {
            bench.iter(|| reference.update(DT))
        });
        group.bench_function(BenchmarkId::new("second", count), |bench| {
            bench.iter(|| reference.update(1.0))
        });
        group.bench_function(BenchmarkId::new("particles", count), |bench| {
            bench.iter(|| reference.particles().map(std::hint::black_box).count());
        });
    }
}

/// The time that the host's thread spends recording a frame, without the wait for the device.
fn host(criterion: &mut Criterion) {
    let gpu = Gpu::new().unwrap();
    let mut group = criterion.benchmark_group("host");
    group.sampling_mode(SamplingMode::Flat);
    let swarm = |particles| {
        Stage::grid(
            Effect::from_toml(include_str!("scenes/swarm.toml")).unwrap(),
            1000,
            Some(particles),
        )
        .unwrap()
    };
    for (name, stage) in [
        ("a halo of 10,000", stage(1, 10_000)),
        ("a halo of 1,000,000", stage(1, 1_000_000)),
        ("1,000 halos", stage(1000, 256_000)),
        ("1,000 emitters", swarm(256_000)),
        ("1,000 empty emitters", swarm(0)),
    ] {
        let mut rig = Rig::new(&gpu, &stage, Drawing::Auto);
        let mut recording = || {
            let timed = gpu.submit(|encoder| {
                let start = Instant::now();
                rig.frame(encoder).map(|()| start.elapsed())
            });
            timed.unwrap()
        };
        group.bench_function(name, |bench| {
            // Criterion plans by the time returned, and would ask for hours of unmeasured waiting.
            bench.iter_custom(|frames| {
                let (start, mut spent, mut sampled) = (Instant::now(), Duration::ZERO, 0);
                while sampled < frames && start.elapsed() < Duration::from_millis(200) {
                    spent += recording();
                    sampled += 1;
                }
                spent.mul_f64(frames as f64 / sampled as f64)
            });
        });
    }
}

/// A tick of 200,000 particles with each kind of feature, on the GPU and on the CPU.
fn emitter_ticks(criterion: &mut Criterion) {
    let gpu = Gpu::new().unwrap();
    let mut group = criterion.benchmark_group("emitter");
    group.sampling_mode(SamplingMode::Flat);
    for (name, keys) in [
        ("ballistic", ""),
        ("attractor", "forces = [{ attractor = {} }]"),
        ("turbulence", "forces = [{ turbulence = {} }]"),
        ("plane", "colliders = [{ plane = {} }]"),
        (
            "three solids",
            "colliders = [{ plane = {} }, { sphere = { center = [0, 3, 0], radius = 1 } }, { box = { center = [2, 0, 0], size = [1, 1, 1] } }]",
        ),
        ("a child at each death", "[[layer]]\nemitter.from = { layer = 'layer0' }"),
    ] {
        let spray = "rate = 1e5\nlifetime = 2\nprewarm = 3\nvelocity = { speed = 9, angle = 30 }\ngravity = [0, -10, 0]";
        let stage = Stage::new(
            Effect::from_toml(&format!("[[layer]]\n[layer.emitter]\n{spray}\n{keys}")).unwrap(),
        )
        .unwrap();
        let (mut scene, mut reference) =
            (Player::new(&gpu, &stage).unwrap().scene, stage.reference(0).unwrap());
        group.bench_function(format!("gpu/{name}"), |bench| {
            bench.iter(|| gpu.submit(|encoder| scene.update(encoder, DT)).unwrap())
        });
        group.bench_function(format!("reference/{name}"), |bench| {
            bench.iter(|| reference.update(DT))
        });
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(500)).measurement_time(Duration::from_secs(2));
    targets = gpu_work, reference, host, emitter_ticks
}
criterion_main!(benches);
