//! When emitters give birth, and how many of those births find room.

use halofx::{Control, Reference, Spawn, glam::Vec3};

use crate::support::*;

#[test]
fn births_by_rate_are_evenly_spaced_and_exactly_counted() {
    let mut host = Host::new();
    for (rate, seconds, live, last_id) in [
        (1000, 1.0, 1000, 999),
        (1000, 3.0, 2000, 2999),
        (7, 10.0, 14, 69),
        (90_000, 2.5, 180_000, 224_999),
    ] {
        let particles = host.after(&emitter(&format!("rate = {rate}\nlifetime = 2")), seconds);
        assert_eq!((particles.len(), particles[live - 1].id), (live, last_id));
        for particle in particles {
            assert_near(particle.age, seconds - f64::from(particle.id + 1) / f64::from(rate), 1e-4);
        }
    }
}

#[test]
fn bursts_fire_at_their_own_times_within_delay_duration_and_loops() {
    let mut host = Host::new();
    for (keys, times) in [
        ("bursts = [{ time = 0.505, count = 2 }, { time = 0, count = 2 }]", &[0.0, 0.505][..]),
        ("bursts = [{ time = 0.1, count = 2, interval = 0.7 }]", &[0.1, 0.8, 1.5, 2.2, 2.9]),
        ("bursts = [{ count = 2, interval = 0.011, times = 3 }]\ndelay = 1", &[1.0, 1.011, 1.022]),
        ("bursts = [{ count = 2, interval = 0.4 }]\nduration = 1", &[0.0, 0.4, 0.8]),
        (
            "bursts = [{ time = 0.2, count = 2 }]\nduration = 1.25\nlooping = true\ndelay = 0.1",
            &[0.3, 1.55, 2.8],
        ),
    ] {
        let particles = host.after(&emitter(&format!("lifetime = 5\n{keys}")), 3.0);
        assert_eq!(particles.len(), 2 * times.len(), "{keys}");
        for particle in particles {
            assert_near(3.0 - particle.age, times[particle.id as usize / 2], 1e-4);
        }
    }
    let once = host.after(&emitter("rate = 100\ndelay = 0.5\nduration = 0.755\nlifetime = 5"), 3.0);
    assert_eq!(once.len(), 75);
    assert_near(once[0].age, 2.49, 1e-4);
}

#[test]
fn a_rate_follows_its_track() {
    let effect = emitter(
        "rate = 1000\nrate_over_time = [[0, 0], [1, 2]]\nduration = 2\nlooping = true\nlifetime = 9",
    );
    let history = Host::new().history(&effect, 3.0);
    // The integral of 1000 t.
    for (tick, births) in [(30, 125), (60, 500), (120, 2000), (180, 2500)] {
        assert_near(history[tick].len() as f64, births, 1.0);
    }
}

#[test]
fn fuzzy_rates_counts_and_intervals_fill_their_ranges() {
    let times_of = |keys: &str| {
        let mut reference = Reference::new(&emitter(keys), Spawn::default()).unwrap();
        let second = |now: u32| {
            reference.update(1.0);
            reference.particles().map(|particle| f64::from(now) - particle.age).collect::<Vec<_>>()
        };
        (1..=600).flat_map(second).collect::<Vec<_>>()
    };
    let by_rate = times_of("rate = { min = 20, max = 60 }");
    let mut each_second = [0.0; 601];
    by_rate.iter().for_each(|time| each_second[(time - 1e-4) as usize] += 1.0);
    assert!(is_uniform(each_second[..600].iter().map(|births| (births - 19.5) / 41.0)));

    let by_bursts = times_of(
        "bursts = [{ count = { mean = 3, spread = 2 }, interval = { min = 0.2, max = 0.6 } }]",
    );
    let bursts: Vec<_> = by_bursts.chunk_by(|a, b| a == b).collect();
    assert!(is_uniform(bursts.windows(2).map(|pair| (pair[1][0] - pair[0][0] - 0.2) as f32 / 0.4)));
    for count in 1..=5 {
        assert_near(
            bursts.iter().filter(|burst| burst.len() == count).count() as f64 / bursts.len() as f64,
            0.2,
            0.04,
        );
    }
}

#[test]
fn a_fast_emitter_leaves_an_even_line_at_any_frame_rate() {
    for (keys, fps) in [
        ("rate = 1000", 30),
        ("rate = 1000", 240),
        ("rate_per_distance = 10", 25),
        ("rate_per_distance = 10", 144),
    ] {
        let mut twins = Twins::new(&emitter(&format!("{keys}\nlifetime = 5")));
        for frame in 1..=fps {
            twins.set_transform(at(100.0 * frame as f32 / fps as f32, 0.0, 0.0));
            twins.update(1.0 / fps as f32);
        }
        let particles = twins.particles();
        assert!((999..=1000).contains(&particles.len()), "{keys} at {fps}: {}", particles.len());
        for particle in particles {
            let number = (particle.id + 1) as f32;
            assert_close(particle.position, Vec3::X * number * 0.1, 1e-3);
            assert_near(particle.age, 1.0 - number / 1000.0, 1e-4);
        }
    }
}

#[test]
fn particles_that_inherit_a_steady_velocity_stay_on_the_emitter() {
    let velocity = Vec3::new(60.0, -20.0, 5.0);
    for fps in [30, 144] {
        let mut twins = Twins::new(&emitter("rate = 500\nlifetime = 5\ninherit_velocity = 1"));
        for frame in 1..=fps {
            let position = velocity * frame as f32 / fps as f32;
            twins.set_transform(Spawn::at(position).transform);
            twins.update(1.0 / fps as f32);
            twins
                .particles()
                .iter()
                .for_each(|particle| assert_close(particle.position, position, 0.002));
        }
        assert_eq!(twins.particles().len(), 500);
    }
}

#[test]
fn local_particles_go_with_the_instance_and_world_particles_stay() {
    for (space, wanted) in [("local", [7.0, 0.0, -2.0]), ("world", [1.0, 0.0, 0.0])] {
        let mut twins = Twins::new(&emitter(&format!(
            "bursts = [{{ count = 1 }}]\nlifetime = 5\nvelocity = [1, 0, 0]\nspace = '{space}'"
        )));
        twins.set_transform(
            Spawn::at(Vec3::X * 7.0).scaled(2.0).transform
                * halofx::glam::Affine3A::from_rotation_y(90f32.to_radians()),
        );
        twins.update(1.0);
        assert_close(twins.particles()[0].position, wanted, 1e-4);
    }
}

#[test]
fn a_full_layer_holds_exactly_its_capacity_and_reports_the_rest() {
    let effect = emitter("rate = 3000\nlifetime = { min = 0.1, max = 10 }\ncapacity = 1500");
    let mut twins = Twins::new(&effect);
    let mut admitted = std::collections::BTreeSet::new();
    for tick in 1..=720 {
        twins.update(TICK);
        let particles = twins.particles();
        assert!(tick < 40 || particles.len() == 1500, "{} at tick {tick}", particles.len());
        admitted.extend(particles.iter().map(|particle| particle.id));
    }
    let report = twins.host.report(twins.instance);
    assert_eq!((report.live(), report.dropped()), (1500, 36_000 - admitted.len() as u64));
    assert_eq!(twins.reference.dropped(), report.dropped());
    assert!(admitted.len() > 3000 && admitted.last() > Some(&35_000));
    assert_eq!(effect.needs().unwrap()[0].capacity, 1500);
}

#[test]
fn a_layer_grows_for_the_hosts_bursts_and_for_edits_and_loses_nothing() {
    let mut twins = Twins::new(&emitter(&format!(
        "rate = 60\nlifetime = 3\nvelocity = {{ speed = 1, angle = 180 }}{}from = {{ layer = 'a', on = 'birth', count = 2 }}\nlifetime = 3",
        layer("b")
    )));
    for count in [500, 3000, 20_000] {
        twins.control(Control::Burst { count, layer: None });
        twins.update(0.5);
    }
    twins.edit(|effect| emitter_of(effect).rate = 30_000.0.into());
    twins.update(1.0);
    assert_eq!(twins.particles().len(), 3 * (90 + 23_500 + 30_000));
    assert_eq!(twins.host.report(twins.instance).dropped(), 0);
}

#[test]
fn a_layer_in_several_pieces_and_chunks_is_the_same_layer() {
    let limits =
        halofx::wgpu::Limits { max_storage_buffer_binding_size: 1 << 20, ..Default::default() };
    let mut host = Host::on(halofx::headless::Gpu::with(limits, Default::default()).unwrap());
    let effect = emitter(
        "rate = 20_000\nlifetime = { min = 0.1, max = 1.5 }\nvelocity = { speed = 1, angle = 180 }",
    );
    let (loaded, instance) = host.start(&effect, Spawn::default());
    let mut twins =
        Twins { host, instance, reference: Reference::new(&effect, Spawn::default()).unwrap() };
    for amount in [1.0, 2.0, 5.0, 1.0] {
        // A neighbour's slots keep each growth from being in one piece.
        twins.host.scene.spawn(loaded, Spawn { amount: 0.01, ..Spawn::default() }).unwrap();
        twins.control(Control::Amount(amount));
        twins.update(1.6);
        assert_near(twins.particles().len() as f64 / f64::from(amount), 16_000.0, 300.0);
    }
    assert_eq!(twins.host.report(instance).dropped(), 0);
}

#[test]
fn past_the_budget_births_are_dropped_and_counted() {
    let mut host = Host::new();
    host.scene.settings.memory_budget = 100_000;
    let (_, instance) = host.start(&emitter("bursts = [{ count = 1000 }]"), Spawn::default());
    host.scene.control(instance, Control::Burst { count: 50_000, layer: None }).unwrap();
    host.update(TICK);
    let report = host.report(instance);
    assert_eq!((report.live(), report.dropped()), (1000, 50_000));
}

#[test]
fn prewarm_equals_having_run_and_an_hour_costs_one_lifetime() {
    let keys = "rate = 300\nlifetime = { min = 0.5, max = 2 }\nvelocity = { speed = 3, angle = 30 }\ngravity = [0, -2, 0]";
    let mut host = Host::new();
    for seconds in [0.75, 3600.0] {
        let warm = host.after(&emitter(&format!("{keys}\nprewarm = {seconds}")), 0.0);
        assert!(warm.len() > 200 && warm == host.after(&emitter(keys), seconds));
    }
    let chained = emitter(&format!("{keys}{}from = {{ layer = 'a' }}\nprewarm = 3600", layer("b")));
    assert_near(of_layer(&host.after(&chained, 0.0), 1).len() as f64, 300.0, 40.0);
}

#[test]
fn day_thirty_is_as_exact_and_smooth_as_the_first_second() {
    let effect = emitter("rate = 1000\nlifetime = 2\nvelocity = [3, 0, 0]");
    // The second is just before particles' 30-bit birth times wrap, and the third before ids do.
    for start in [30.0 * 86_400.0, 69_904.0, 4_294_966.5] {
        let mut twins = Twins::new(&effect);
        twins.seek(start);
        for frame in 1..=36 {
            twins.update(1.0 / 24.0);
            let particles = twins.particles();
            assert_near(particles.len() as f64, 2000.0, 1.0);
            let now = start + f64::from(frame) / 24.0;
            for particle in particles {
                let number = f64::from(particle.id) + 1.0;
                let number =
                    number + ((now * 1000.0 - number) / 2f64.powi(32)).round() * 2f64.powi(32);
                assert_near(particle.age, now - number / 1000.0, 1e-4);
                assert_near(particle.position.x, 3.0 * particle.age, 1e-3);
            }
        }
    }
}

#[test]
fn five_million_particles_simulate_and_draw_on_default_limits() {
    let mut host = Host::new();
    let before = host.scene.gpu_bytes();
    let keys = "bursts = [{ count = 5_000_000 }]\narea = { disc = 1 }\nvelocity = [6, 0, 0]\n[layer.look]\nshape = 'point'\nalpha = 0.001";
    let (_, instance) = host.start(&emitter(keys), Spawn::default());
    host.update(TICK);
    assert!(host.scene.gpu_bytes() - before < 5_000_000 * 322 / 10);
    let report = host.report(instance);
    assert_eq!(report.live(), 5_000_000);
    assert_close(report.bounds().unwrap().min, [-0.9, 0.0, -1.0], 0.001);
    let picture = host.render(&mut host.canvas(hdr(), 128, halofx::Drawing::Auto), 3.0);
    assert_near(picture.total_light().x, 5000.0, 10.0);
}
