//! What the tests share.

use halofx::{
    Camera, Control, Drawing, Effect, EffectId, Emitter, Halo, InstanceId, Layer, Look, Particle,
    Reference, Report, Scene, SizeUnit, Spawn, Target, Viewport,
    glam::{Affine3A, Vec3, camera::rh},
    headless::{
        Canvas, Comparison, Gpu, ParticleReader, Picture, Playtime, Stage, Tolerance, compare,
    },
    wgpu::TextureFormat,
};

pub const TICK: f32 = 1.0 / 60.0;
pub const BOTH_WAYS: [Drawing; 2] = [Drawing::Quads, Drawing::Splats];

pub fn hdr() -> Target {
    Target::new(TextureFormat::Rgba16Float)
}

pub fn ring(halo: Halo, look: Look) -> Effect {
    Effect::new([Layer::new("ring", halo, look)])
}

pub fn counted(count: u32) -> Halo {
    Halo { count, ..Halo::default() }
}

/// Particles that all stand at the layer's origin.
pub fn heap(count: u32) -> Halo {
    Halo { count, min_radius: 0.0, max_radius: 1e-6, ..Halo::default() }
}

pub fn pixels_wide(width: f32) -> Look {
    Look { size: width.into(), size_unit: SizeUnit::Pixels, ..Look::default() }
}

/// Looks down from y = 50 at `height` world units, with +X to the right and -Z at the top.
pub fn from_above(viewport: Viewport, height: f32) -> Camera {
    let (right, top) = (height * viewport.aspect() / 2.0, height / 2.0);
    Camera {
        view: rh::view::look_at_mat4(Vec3::Y * 50.0, Vec3::ZERO, Vec3::NEG_Z),
        projection: rh::proj::directx::orthographic(-right, right, -top, top, 0.0, 100.0),
        viewport,
    }
}

/// A scene on a device of its own.
pub struct Host {
    pub gpu: Gpu,
    pub scene: Scene,
    reader: ParticleReader,
}

impl Host {
    pub fn new() -> Self {
        Self::on(Gpu::new().unwrap())
    }

    pub fn on(gpu: Gpu) -> Self {
        let mut scene = Scene::new(&gpu.device).unwrap();
        scene.settings.longest_frame = f32::MAX;
        Self { reader: ParticleReader::new(&gpu).unwrap(), gpu, scene }
    }

    /// Loads and spawns an effect, and brings it to time 0.
    pub fn start(&mut self, effect: &Effect, spawn: Spawn) -> (EffectId, InstanceId) {
        let loaded = self.scene.load(effect).unwrap();
        let instance = self.scene.spawn(loaded, spawn).unwrap();
        self.update(0.0);
        (loaded, instance)
    }

    pub fn update(&mut self, dt: f32) {
        self.gpu.submit(|encoder| self.scene.update(encoder, dt)).unwrap();
    }

    pub fn particles(&mut self, instance: InstanceId) -> Vec<Particle> {
        self.reader.read(&self.scene, instance).unwrap()
    }

    pub fn canvas(&self, target: Target, side: u32, drawing: Drawing) -> Canvas {
        let mut canvas = Canvas::new(&self.gpu, &self.scene, target, side, side).unwrap();
        canvas.view.drawing = drawing;
        canvas
    }

    /// A picture from above, of `height` world units.
    pub fn render(&self, canvas: &mut Canvas, height: f32) -> Picture {
        canvas.render(&self.gpu, &self.scene, &from_above(canvas.viewport(), height)).unwrap()
    }

    /// A picture from above of one effect alone.
    pub fn portrait(
        &mut self,
        effect: &Effect,
        spawn: Spawn,
        canvas: &mut Canvas,
        height: f32,
    ) -> Picture {
        let (loaded, _) = self.start(effect, spawn);
        let picture = self.render(canvas, height);
        self.scene.unload(loaded).unwrap();
        picture
    }
}

/// One instance on the GPU and on the CPU, given the same calls.
pub struct Twins {
    pub host: Host,
    pub instance: InstanceId,
    pub reference: Reference,
}

impl Twins {
    pub fn new(effect: &Effect) -> Self {
        Self::on(Host::new(), effect, Spawn::default())
    }

    pub fn on(mut host: Host, effect: &Effect, spawn: Spawn) -> Self {
        let (_, instance) = host.start(effect, spawn);
        let mut reference = Reference::new(effect, spawn).unwrap();
        reference.update(0.0);
        Self { host, instance, reference }
    }

    pub fn update(&mut self, dt: f32) {
        self.host.update(dt);
        self.reference.update(dt);
    }

    pub fn seek(&mut self, seconds: f64) {
        self.host.scene.seek(self.instance, seconds).unwrap();
        self.reference.seek(seconds).unwrap();
        self.update(0.0);
    }

    pub fn edit(&mut self, edit: impl Fn(&mut Effect)) {
        self.host.scene.edit(self.instance, &edit).unwrap();
        self.reference.edit(edit).unwrap();
    }

    /// The GPU's particles, after checking that the CPU's are the same.
    #[track_caller]
    pub fn particles(&mut self) -> Vec<Particle> {
        let particles = self.host.particles(self.instance);
        let comparison = Comparison::of(&particles, &self.reference, Tolerance::default());
        assert!(comparison.agrees(), "{comparison}");
        particles
    }
}

pub fn halo_of(effect: &mut Effect) -> &mut Halo {
    effect.halos_mut().next().unwrap()
}

/// The mean and the standard deviation.
pub fn moments(particles: &[Particle], value: impl Fn(&Particle) -> f32) -> (f64, f64) {
    let values = particles.iter().map(|particle| f64::from(value(particle)));
    let mean = values.clone().sum::<f64>() / particles.len() as f64;
    (
        mean,
        (values.map(|value| (value - mean).powi(2)).sum::<f64>() / particles.len() as f64).sqrt(),
    )
}

/// The shorter way round from `from` to `to`, in degrees.
pub fn turn(from: impl Into<f64>, to: impl Into<f64>) -> f64 {
    (to.into() - from.into() + 180.0).rem_euclid(360.0) - 180.0
}

/// The largest difference in any channel of any pixel.
pub fn worst_difference(a: &Picture, b: &Picture) -> f32 {
    assert_eq!(a.size(), b.size());
    a.pixels()
        .iter()
        .zip(b.pixels())
        .map(|(a, b)| (*a - *b).abs().max_element())
        .fold(0.0, f32::max)
}

#[track_caller]
pub fn assert_near(found: impl Into<f64>, wanted: impl Into<f64>, within: f64) {
    let (found, wanted) = (found.into(), wanted.into());
    assert!((found - wanted).abs() <= within, "{found} is not within {within} of {wanted}");
}

/// An effect of one emitter layer, named "a", with these keys. More tables and layers may follow.
#[track_caller]
pub fn emitter(keys: &str) -> Effect {
    Effect::from_toml(&emitter_file(keys)).unwrap_or_else(|error| panic!("{error}"))
}

pub fn emitter_file(keys: &str) -> String {
    format!("[[layer]]\nname = 'a'\n[layer.emitter]\n{keys}")
}

/// The lines that start a second emitter layer.
pub fn layer(name: &str) -> String {
    format!("\n[[layer]]\nname = '{name}'\n[layer.emitter]\n")
}

pub fn emitter_of(effect: &mut Effect) -> &mut Emitter {
    effect.emitters_mut().next().unwrap()
}

/// Holds the GPU to the CPU for this long.
#[track_caller]
pub fn assert_twins_agree(gpu: &Gpu, effect: &Effect, seconds: f64) {
    let (stage, playtime) = (Stage::new(effect.clone()).unwrap(), Playtime::new(seconds).unwrap());
    let comparison = compare(gpu, &stage, playtime, Tolerance::default(), |_| {}).unwrap();
    assert!(comparison.agrees(), "{comparison}");
    assert!(comparison.borderline * 50 <= comparison.particles, "{comparison}");
}

impl Host {
    /// The GPU's particles after each tick, of an effect on which the CPU agrees.
    #[track_caller]
    pub fn history(&mut self, effect: &Effect, seconds: f64) -> Vec<Vec<Particle>> {
        assert_twins_agree(&self.gpu, effect, seconds);
        let (loaded, instance) = self.start(effect, Spawn::default());
        let mut history = vec![self.particles(instance)];
        for _ in 0..(seconds * 60.0).round() as u32 {
            self.update(TICK);
            history.push(self.particles(instance));
        }
        assert_eq!(
            self.report(instance).dropped() > 0,
            effect.layers.iter().any(|each| each.emitter().unwrap().capacity.is_some())
        );
        self.scene.unload(loaded).unwrap();
        history
    }

    /// The last of [`Self::history`], with no stop at each tick.
    #[track_caller]
    pub fn after(&mut self, effect: &Effect, seconds: f64) -> Vec<Particle> {
        assert_twins_agree(&self.gpu, effect, seconds);
        let (loaded, instance) = self.start(effect, Spawn::default());
        self.scene.seek(instance, seconds).unwrap();
        self.update(0.0);
        let particles = self.particles(instance);
        self.scene.unload(loaded).unwrap();
        particles
    }

    pub fn report(&self, instance: InstanceId) -> Report {
        self.scene.report(instance).unwrap().expect("every update is waited for")
    }
}

impl Twins {
    pub fn control(&mut self, control: Control) {
        self.host.scene.control(self.instance, control).unwrap();
        self.reference.control(control).unwrap();
    }

    pub fn set_transform(&mut self, transform: Affine3A) {
        self.host.scene.set_transform(self.instance, transform).unwrap();
        self.reference.set_transform(transform).unwrap();
    }

    /// One tick from the GPU's own state, for effects that amplify rounding.
    #[track_caller]
    pub fn shared_tick(&mut self) -> Vec<Particle> {
        self.host.reader.share_state(&self.host.scene, self.instance, &mut self.reference).unwrap();
        self.update(TICK);
        self.particles()
    }
}

pub fn at(x: f32, y: f32, z: f32) -> Affine3A {
    Affine3A::from_translation(Vec3::new(x, y, z))
}

pub fn of_layer(particles: &[Particle], layer: usize) -> Vec<Particle> {
    particles.iter().filter(|particle| particle.layer == layer).copied().collect()
}

#[track_caller]
pub fn assert_close(found: Vec3, wanted: impl Into<Vec3>, within: f32) {
    let wanted = wanted.into();
    assert!(found.distance(wanted) <= within, "{found} is not within {within} of {wanted}");
}

/// Kolmogorov and Smirnov's test that values are uniform from 0 to 1, at a level of 1 in 10,000.
pub fn is_uniform(values: impl IntoIterator<Item = f32>) -> bool {
    let mut values: Vec<f32> = values.into_iter().collect();
    values.sort_by(f32::total_cmp);
    let count = values.len() as f32;
    let gaps =
        values.iter().enumerate().map(|(rank, value)| (value - (rank as f32 + 0.5) / count).abs());
    count >= 500.0 && gaps.fold(0.0, f32::max) * count.sqrt() < 2.23
}
