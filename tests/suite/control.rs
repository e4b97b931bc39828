//! A host's calls on running emitters, and what it hears back.

use halofx::{
    Color, Control, Drawing, Effect, Problem, Reference, SceneError, SeekError, Spawn, glam::Vec3,
};

use crate::support::*;

const SPRAY: &str = "rate = 600\nlifetime = { min = 0.5, max = 1 }\nvelocity = { speed = 3, angle = 180 }\ngravity = [0, -2, 0]";

fn firework() -> Effect {
    emitter(&format!(
        "{SPRAY}\ncolliders = [{{ plane = {{ point = [0, -1, 0] }} }}]{}from = {{ layer = 'a', count = 2 }}\nvelocity = {{ speed = 1, angle = 180 }}",
        layer("b")
    ))
}

#[test]
fn nothing_is_born_where_a_stopped_or_teleported_emitter_was() {
    let mut twins = Twins::new(&emitter(
        "rate = 600\nrate_per_distance = 5\nlifetime = 9\ninherit_velocity = 1",
    ));
    twins.update(0.5);
    twins.control(Control::Stop);
    twins.update(0.5);
    assert_eq!(twins.particles().len(), 300);
    twins.set_transform(at(50.0, 0.0, 0.0));
    twins.control(Control::Start);
    twins.update(0.5);
    twins.control(Control::Teleport(at(-20.0, 0.0, 0.0)));
    twins.update(0.5);
    let particles = twins.particles();
    assert_eq!(particles.len(), 900);
    particles.iter().for_each(|particle| {
        assert_eq!(particle.position, Vec3::X * [0.0, 50.0, -20.0][particle.id as usize / 300])
    });
}

#[test]
fn a_stopped_instance_drains_finishes_and_then_costs_nothing() {
    let mut host = Host::new();
    let (_, instance) = host.start(&firework(), Spawn::default());
    let mut canvas = host.canvas(hdr(), 32, Drawing::Auto);
    host.update(1.0);
    host.scene.control(instance, Control::Stop).unwrap();
    for tick in 61..=200 {
        host.update(TICK);
        let (report, particles) = (host.report(instance), host.particles(instance));
        assert_eq!(
            (report.live(), report.finished),
            (particles.len() as u64, particles.is_empty()),
            "tick {tick}"
        );
        assert_near(report.time, f64::from(tick) / 60.0, 1e-9);
        let places = particles.iter().map(|particle| (particle.position, particle.position));
        let bounds = places.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        assert_eq!(report.bounds().is_some(), bounds.is_some());
        if let Some((found, (min, max))) = report.bounds().zip(bounds) {
            assert_close(found.min, min, 1e-5);
            assert_close(found.max, max, 1e-5);
        }
    }
    host.render(&mut canvas, 10.0);
    assert!(host.report(instance).finished && canvas.view.stats() == Default::default());
    host.scene.control(instance, Control::Start).unwrap();
    assert!(!host.report(instance).finished);
    host.update(0.25);
    assert_eq!(host.report(instance).live(), 150);
}

#[test]
fn a_report_never_waits_and_a_one_shot_is_not_finished_before_it_fires() {
    let mut host = Host::new();
    let loaded = host.scene.load(&emitter("bursts = [{ time = 1, count = 5 }]")).unwrap();
    let instance = host.scene.spawn(loaded, Spawn::default()).unwrap();
    let mut encoder = host.gpu.device.create_command_encoder(&Default::default());
    host.scene.update(&mut encoder, 0.5).unwrap();
    assert_eq!(host.scene.report(instance), Ok(None));
    host.gpu.queue.submit([encoder.finish()]);
    for (dt, live, finished) in [(0.0, 0, false), (0.5, 5, false), (1.0, 0, true)] {
        host.update(dt);
        assert_eq!(
            (host.report(instance).live(), host.report(instance).finished),
            (live, finished)
        );
    }
}

#[test]
fn clearing_fires_no_event_and_emission_goes_on() {
    let mut twins = Twins::new(&emitter(&format!("{SPRAY}{}from = {{ layer = 'a' }}", layer("b"))));
    twins.update(2.0);
    twins.control(Control::Clear);
    twins.update(0.0);
    assert!(twins.particles().is_empty());
    twins.update(0.25);
    assert!(
        twins
            .particles()
            .iter()
            .map(|particle| (particle.layer, particle.id))
            .eq((1200..1350).map(|id| (0, id)))
    );
}

#[test]
fn a_pause_holds_the_picture_and_slow_motion_is_smooth() {
    let mut twins = Twins::new(&emitter("rate = 6000\nlifetime = 0.5\nvelocity = [6, 0, 0]"));
    let mut canvas = twins.host.canvas(hdr(), 64, Drawing::Auto);
    twins.update(1.003);
    let held = twins.host.render(&mut canvas, 8.0);
    for frame in 0..100 {
        twins.control(if frame % 2 == 0 { Control::Pause } else { Control::Resume });
        twins.update(if frame % 2 == 0 { TICK } else { 0.0 });
        assert!(twins.host.render(&mut canvas, 8.0) == held);
    }
    twins.control(Control::TimeScale(0.1));
    for frame in 1..=30 {
        twins.update(TICK);
        let (now, particles) = (1.003 + f64::from(frame) / 600.0, twins.particles());
        // Births and deaths show on time, not a tick's worth at once.
        assert_near(particles.len() as f64, 3000.0, 1.0);
        for particle in particles {
            assert_near(
                particle.position.x,
                6.0 * (now - f64::from(particle.id + 1) / 6000.0),
                1e-4,
            );
        }
    }
}

#[test]
fn state_does_not_depend_on_how_time_is_cut_and_a_seek_replays_it() {
    let mut host = Host::new();
    for effect in [firework(), emitter(SPRAY)] {
        let wanted = host.after(&effect, 3.0);
        for fps in [1, 24, 144] {
            let (loaded, instance) = host.start(&effect, Spawn::default());
            (0..3 * fps).for_each(|_| host.update(1.0 / fps as f32));
            assert!(host.particles(instance) == wanted, "{fps}");
            host.update(1.71);
            host.scene.seek(instance, 3.0).unwrap();
            host.update(0.0);
            assert!(host.particles(instance) == wanted, "{fps}");
            host.scene.unload(loaded).unwrap();
        }
    }
    let (_, instance) = host.start(&firework(), Spawn::default());
    assert_eq!(host.scene.seek(instance, 601.0), Err(SeekError::TooLong(601.0).into()));
}

#[test]
fn an_effect_can_be_loaded_and_fired_in_one_frame_on_a_new_device() {
    let (mut host, effect) = (Host::new(), emitter(SPRAY));
    let spawn = Spawn::at(Vec3::X * 9.0).tinted(Color::linear(2.0, 0.5, 0.0)).scaled(4.0);
    let loaded = host.scene.load(&effect).unwrap();
    let instance = host.scene.fire(loaded, spawn, Some(777)).unwrap();
    let mut twins =
        Twins { host, instance, reference: Reference::fire(&effect, spawn, Some(777)).unwrap() };
    for tick in 1..=3 {
        twins.update(TICK);
        let particles = twins.particles();
        assert_eq!(particles.len(), 777);
        for particle in particles {
            assert_near(particle.position.distance(Vec3::X * 9.0), 0.2 * f64::from(tick), 0.011);
            assert_eq!(particle.color.to_array(), [2.0, 0.5, 0.0, 1.0]);
        }
    }
}

#[test]
fn hundreds_of_bursts_each_land_in_their_place_and_then_go() {
    let mut host = Host::new();
    let loaded = host.scene.load(&emitter("lifetime = 0.5")).unwrap();
    let mut fired = Vec::new();
    for frame in 0..2 {
        for index in 0..100 {
            let (place, count) = (Vec3::new(index as f32, frame as f32, 0.0), 10 + index);
            fired.push((
                host.scene.fire(loaded, Spawn::at(place), Some(count)).unwrap(),
                place,
                count,
            ));
        }
        host.update(TICK);
    }
    for &(instance, place, count) in &fired {
        let particles = host.particles(instance);
        assert!(
            particles.len() == count as usize
                && particles.iter().all(|particle| particle.position == place)
        );
    }
    let mut canvas = host.canvas(hdr(), 32, Drawing::Quads);
    host.render(&mut canvas, 300.0);
    assert_eq!((canvas.view.stats().dispatches, canvas.view.stats().draws), (2, 1));
    host.update(0.6);
    assert!(fired.iter().all(|each| host.scene.time(each.0) == Err(SceneError::UnknownInstance)));
}

#[test]
fn a_burst_is_born_where_it_was_asked_for_at_any_frame_rate() {
    for fps in [20.0, 240.0] {
        let mut twins = Twins::new(&emitter("lifetime = 9\n[layer.look]\nshape = 'point'"));
        for shot in 0..24 {
            twins.set_transform(at(shot as f32 - 12.0, 0.0, 0.0));
            twins.control(Control::Burst { count: 1, layer: Some(0) });
            if shot % 3 == 2 {
                twins.update(1.0 / fps);
            }
        }
        twins.update(TICK);
        assert!(
            twins
                .particles()
                .iter()
                .map(|particle| particle.position.x)
                .eq((-12..12).map(|x| x as f32))
        );
        assert_near(
            twins
                .host
                .render(&mut twins.host.canvas(hdr(), 32, Drawing::Splats), 32.0)
                .total_light()
                .x,
            24.0,
            0.01,
        );
    }
}

#[test]
fn inherited_velocity_is_true_from_the_first_frame_and_through_a_hitch() {
    let mut host = Host::new();
    host.scene.settings.longest_frame = 0.25;
    let loaded = host
        .scene
        .load(&emitter("rate = 200\nbursts = [{ count = 3 }]\nlifetime = 9\ninherit_velocity = 1"))
        .unwrap();
    let velocity = Vec3::X * 10.0;
    let (instance, mut now) =
        (host.scene.spawn(loaded, Spawn { velocity, ..Spawn::default() }).unwrap(), 0.0);
    for dt in [0.04, 0.004, 1.0, 0.04] {
        now += dt;
        host.scene.set_transform(instance, at(10.0 * now, 0.0, 0.0)).unwrap();
        host.update(dt);
    }
    let particles = host.particles(instance);
    assert!(particles.len() > 60);
    particles.iter().for_each(|particle| assert_close(particle.velocity, velocity, 0.01));
}

#[test]
fn a_fired_effect_plays_its_schedule_once() {
    let mut host = Host::new();
    for (keys, births) in [
        ("rate = 100\nprewarm = 5", 100),
        ("rate = 100\nduration = 0.3\nlooping = true", 30),
        ("bursts = [{ count = 4, interval = 0.3 }]", 16),
    ] {
        let loaded = host.scene.load(&emitter(keys)).unwrap();
        let instance =
            host.scene.fire(loaded, Spawn { amount: 2.0, ..Spawn::default() }, None).unwrap();
        let mut last_id = None;
        for _ in 0..30 {
            host.update(0.1);
            if host.scene.time(instance).is_ok() {
                last_id = last_id.max(host.particles(instance).last().map(|particle| particle.id));
            }
        }
        assert_eq!(
            (last_id, host.scene.time(instance).is_ok()),
            (Some(2 * births - 1), false),
            "{keys}"
        );
    }
}

#[test]
fn survivors_are_undisturbed_by_ten_thousand_replacements() {
    let effect = firework();
    let mut host = Host::new();
    let (loaded, survivor) = host.start(&effect, Spawn::default());
    let mut others: std::collections::VecDeque<_> =
        (0..4).map(|_| host.scene.spawn(loaded, Spawn::default()).unwrap()).collect();
    let mut bytes = Vec::new();
    for _ in 0..200 {
        for _ in 0..50 {
            host.scene.despawn(others.pop_front().unwrap()).unwrap();
            others.push_back(host.scene.spawn(loaded, Spawn::default()).unwrap());
        }
        host.update(TICK);
        bytes.push(host.scene.gpu_bytes());
    }
    assert_eq!(bytes[10], bytes[199]);
    assert!(host.particles(survivor) == host.after(&effect, 200.0 / 60.0));
    assert_eq!(host.particles(others[3]).len(), 10);
}

#[test]
fn instances_differ_unless_they_are_given_one_seed() {
    let mut host = Host::new();
    let loaded = host.scene.load(&emitter(SPRAY)).unwrap();
    let instances = [None, None, Some(5), Some(5)]
        .map(|seed| host.scene.spawn(loaded, Spawn { seed, ..Spawn::default() }).unwrap());
    host.update(0.5);
    let [a, b, c, d] = instances.map(|instance| host.particles(instance));
    assert!(a != b && c == d && c.len() == 300);
}

#[test]
fn edits_before_the_first_update_are_what_the_kernels_see() {
    let mut host = Host::new();
    let loaded = host.scene.load(&emitter(SPRAY)).unwrap();
    let instance = host.scene.spawn(loaded, Spawn::default()).unwrap();
    let wanted = emitter(
        "rate = 5000\nlifetime = 3\nvelocity = [1, 2, 3]\ngravity = [4, 5, 6]\ndrag = 0.25\n[layer.look]\nsize = 2",
    );
    host.scene.edit(instance, |effect| *effect = wanted.clone()).unwrap();
    host.update(0.5);
    assert!(host.particles(instance) == host.after(&wanted, 0.5));
}

#[test]
fn live_edits_reach_living_particles_with_no_jump() {
    let mut twins = Twins::new(&emitter(
        "bursts = [{ count = 1 }]\nlifetime = 2\n[layer.look]\nalpha = [[0, 1], [1, 0]]",
    ));
    twins.update(1.0);
    twins.edit(|effect| {
        (emitter_of(effect).gravity, emitter_of(effect).lifetime) = (Vec3::X * 2.0, 8.0.into())
    });
    let mut last = twins.particles()[0];
    for _ in 0..180 {
        twins.update(TICK);
        let next = twins.particles()[0];
        assert_near(next.color.w, last.color.w, 0.04);
        last = next;
    }
    assert_close(last.position, [9.0, 0.0, 0.0], 1e-3);
    assert_near(last.color.w, 0.5, 1e-5);

    for (key, problem, other) in [
        ("layer[0].emitter.forces", Problem::NotLoaded, "forces = [{ radial = 1 }]"),
        ("layer[0].emitter.area", Problem::Structural, "area = { disc = 1 }"),
    ] {
        let error = twins.reference.edit(|effect| *effect = emitter(other)).unwrap_err();
        assert_eq!((error.key.as_str(), error.problem), (key, problem));
    }
}

#[test]
fn shifting_the_origin_moves_everything_and_changes_nothing() {
    let effect = emitter(&format!(
        "{SPRAY}\nforces = [{{ turbulence = {{}} }}, {{ radial = 1 }}]\ninherit_velocity = 1\nrate_per_distance = 9\nworld_mask = 1"
    ));
    let origin = Vec3::new(40.0, -8.0, 16.0);
    let [plain, shifted] = [Vec3::ZERO, origin].map(|origin| {
        let mut twins = Twins::new(&effect);
        let floor = halofx::Solid::Plane { point: Vec3::NEG_Y, normal: Vec3::Y }.into();
        twins.host.scene.world.add_collider(&floor, 1).unwrap();
        twins.reference.world.add_collider(&floor, 1).unwrap();
        twins.update(0.5);
        twins.host.scene.shift_origin(origin).unwrap();
        twins.reference.shift_origin(origin).unwrap();
        twins.shared_tick();
        twins.host.update(0.25);
        twins.host.particles(twins.instance)
    });
    assert_eq!(plain.len(), shifted.len());
    plain
        .iter()
        .zip(&shifted)
        .for_each(|(a, b)| assert_close(b.position + origin, a.position, 0.003));
}
