//! A user's WGSL in the simulation, and a host's WGSL reading its particles.

use halofx::{
    Effect, Export, Motion, Problem, Reference, Spawn,
    glam::{Vec3, Vec4},
    wgpu,
};

use crate::support::*;

/// Its helpers have names that the library also uses.
const SPRING: &str = "
struct Parameters { stiffness: f32, center: vec3f }
struct Step { size: f32 }
const TICK = 2.0;
fn random(step: Step) -> f32 { return step.size * TICK; }

fn motion(particle: Moving, own: Parameters) -> Moving {
    var after = particle;
    let middle = particle.position + particle.velocity * particle.dt / random(Step(1.0));
    after.acceleration = own.stiffness * (own.center - middle);
    return after;
}";

fn moved_by(motion: Motion) -> Effect {
    let mut effect = emitter("bursts = [{ count = 600 }]\nlifetime = 9");
    emitter_of(&mut effect).motion = Some(motion);
    effect
}

fn spring(stiffness: f32, twins_share: f32) -> Effect {
    moved_by(Motion::new(SPRING).with("stiffness", stiffness).with("center", Vec3::Y).with_twin(
        move |mut particle, own| {
            let middle = particle.position + particle.velocity * particle.dt / 2.0;
            particle.acceleration = twins_share
                * own["stiffness"].number()
                * (own["center"].vector().truncate() - middle);
            particle
        },
    ))
}

#[test]
fn a_spring_of_ones_own_swings_as_it_should_in_each_instance() {
    let mut host = Host::new();
    assert_twins_agree(&host.gpu, &spring(4.0, 1.0), 1.0);
    let (loaded, slow) = host.start(&spring(4.0, 1.0), Spawn::default());
    let quick = host.scene.spawn(loaded, Spawn::default()).unwrap();
    host.scene.edit(quick, |effect| *effect = spring(9.0, 1.0)).unwrap();
    host.update(1.0);
    for (instance, rate) in [(slow, 2f32), (quick, 3.0)] {
        assert_close(host.particles(instance)[0].position, Vec3::Y * (1.0 - rate.cos()), 0.001);
    }
}

#[test]
fn a_wrong_twin_is_caught_and_a_missing_one_is_named() {
    use halofx::headless::{Field, Gpu, Playtime, Stage, compare};
    let stage = Stage::new(spring(4.0, 1.01)).unwrap();
    let comparison = compare(
        &Gpu::new().unwrap(),
        &stage,
        Playtime::new(1.0).unwrap(),
        Default::default(),
        |_| {},
    )
    .unwrap();
    assert_eq!(
        comparison.first.map(|first| (first.tick, first.error.field)),
        Some((1, Field::Velocity))
    );
    let lone = moved_by(Motion::new("fn motion(p: Moving) -> Moving { return p; }"));
    assert_eq!(Reference::new(&lone, Spawn::default()).unwrap_err().problem, Problem::NoTwin);
}

#[test]
fn a_motion_sees_each_field_and_what_it_loses_is_removed() {
    let code = "fn motion(p: Moving) -> Moving {
        var after = p;
        after.position = vec3f(p.random.w, p.age + p.life, p.time) / f32(p.id % 6);
        return after;
    }";
    let mut host = Host::new();
    let (_, instance) = host.start(&moved_by(Motion::new(code)), Spawn::default());
    host.update(91.0 / 60.0);
    let particles = host.particles(instance);
    let seen = particles.iter().map(|particle| particle.position * (particle.id % 6) as f32);
    seen.clone()
        .for_each(|seen| assert_close(seen.with_x(0.0), [0.0, 1.5 + 1.5 / 9.0, 91.0 / 60.0], 1e-4));
    assert!(is_uniform(seen.map(|seen| seen.x)) && host.report(instance).live() == 500);
}

#[test]
fn mistakes_in_a_motion_point_at_their_line() {
    let plain = |body: &str| {
        Motion::new(format!("\nfn motion(p: Moving) -> Moving {{\n{body}\nreturn p;\n}}"))
    };
    for (motion, words) in [
        (
            plain("let a = speed;"),
            "line 3, column 9: no definition in scope for identifier: `speed`",
        ),
        (plain("var a = p;\na.age = 1u;"), "line 4"),
        (plain("let a = sqrt(p.id);"), "line 3"),
        (
            Motion::new("fn motion(p: vec3f) -> vec3f { return p; }"),
            "define `fn motion(particle: Moving)",
        ),
        (Motion::new(SPRING).with("stiffness", 1.0), "give \"center\" a list of 3 numbers"),
        (Motion::new(SPRING).with("stifness", 1.0), "no member \"stifness\""),
    ] {
        let error = moved_by(motion).validate().unwrap_err().to_string();
        assert!(error.starts_with("layer[0].emitter.motion") && error.contains(words), "{error}");
    }
}

#[test]
fn a_hosts_kernel_reads_the_particles_through_the_accessor() {
    let mut host = Host::new();
    let effect = emitter(
        "rate = 900\nlifetime = { min = 0.2, max = 1 }\nvelocity = { speed = 2, angle = 40 }\nspace = 'local'",
    );
    let (_, instance) = host.start(&effect, Spawn::at(Vec3::X * 3.0));
    host.update(2.0);

    let device = &host.gpu.device;
    let source = wgpu::ShaderSource::Wgsl([Export::WGSL, include_str!("sum.wgsl")].concat().into());
    let module = device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    let kernel = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: None,
        module: &module,
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    });
    let [sum, readable] = [
        wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC,
        wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
    ]
    .map(|usage| {
        device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: 16,
            usage,
            mapped_at_creation: false,
        })
    });
    let mut export = Export::new(device).unwrap();
    let frame = |encoder: &mut wgpu::CommandEncoder| {
        let slots = host.scene.export(encoder, &mut export, (instance, 0), 0..u32::MAX)?;
        let entries =
            [(0, wgpu::BindingResource::Buffer(export.binding())), (1, sum.as_entire_binding())];
        let entries = entries.map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource });
        let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &kernel.get_bind_group_layout(0),
            entries: &entries,
        });
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&kernel);
        pass.set_bind_group(0, &group, &[]);
        pass.dispatch_workgroups(1, 1, 1);
        drop(pass);
        encoder.copy_buffer_to_buffer(&sum, 0, &readable, 0, 16);
        encoder.map_buffer_on_submit(&readable, wgpu::MapMode::Read, .., Result::unwrap);
        Ok::<_, halofx::SceneError>(slots)
    };
    let slots = host.gpu.submit(frame).unwrap();
    let found: Vec4 = bytemuck::pod_read_unaligned(&readable.get_mapped_range(..).unwrap());

    let mut reference = Reference::new(&effect, Spawn::at(Vec3::X * 3.0)).unwrap();
    reference.update(2.0);
    let wanted: Vec4 = reference
        .particles()
        .map(|particle| (particle.position * particle.age as f32).extend(1.0))
        .sum();
    assert!(
        found.abs_diff_eq(wanted, 0.01) && wanted.w > 500.0 && slots as f32 > wanted.w,
        "{found} and {wanted}"
    );
}
