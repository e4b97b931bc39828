//! The comparison passes what it should, and can fail.

use halofx::{
    Builtin, Effect, Halo, Interpolation, Look, Particle, Track,
    headless::{Comparison, Field, Gpu, Playtime, Stage, Tolerance, compare},
};

use crate::support::*;

#[test]
fn every_built_in_effect_agrees() {
    let gpu = Gpu::new().unwrap();
    for builtin in Builtin::ALL {
        let stage = Stage::grid(Effect::from_toml(builtin.text).unwrap(), 3, Some(30_002)).unwrap();
        let comparison =
            compare(&gpu, &stage, Playtime::new(10.0).unwrap(), Tolerance::default(), |_| {})
                .unwrap();
        assert!(comparison.agrees(), "{}: {comparison}", builtin.name);
        let each_check = comparison.particles as f64 / comparison.checks as f64;
        assert_near(each_check, 30_002, if builtin.name == "halo" { 0.0 } else { 25_000.0 });
    }
}

#[test]
fn a_small_fault_in_any_field_is_found_and_named() {
    let mut twins = Twins::new(&ring(counted(100), Look::default()));
    twins.update(1.0);
    let good = twins.particles();
    let found = |particles: &[Particle]| {
        let first =
            Comparison::of(particles, &twins.reference, Tolerance::default()).first.unwrap();
        (first.error.field, first.id, first.tick)
    };
    type Spoil = fn(&mut Particle);
    let faults: [(Field, Spoil); 11] = [
        (Field::Id, |particle| particle.id += 1),
        (Field::Position, |particle| particle.position.y += 0.002),
        (Field::Position, |particle| particle.position.x = f32::NAN),
        (Field::Velocity, |particle| particle.velocity.z += 0.001),
        (Field::Age, |particle| particle.age += 0.0001),
        (Field::Size, |particle| particle.size *= 1.001),
        (Field::Color, |particle| particle.color.y -= 0.0001),
        (Field::Color, |particle| particle.color.w = f32::NAN),
        (Field::Radius, |particle| particle.radius += 0.0005),
        (Field::Angle, |particle| particle.angle += 0.01),
        (Field::Clock, |particle| particle.clock += 0.0001),
    ];
    for (field, spoil) in faults {
        let mut particles = good.clone();
        spoil(&mut particles[42]);
        assert_eq!(found(&particles), (field, 42, 60));
    }
    assert_eq!(found(&good[..99]), (Field::Count, 99, 60));
    assert_eq!(found(&[&good[..], &good[..1]].concat()), (Field::Count, 100, 60));
}

#[test]
fn a_colour_across_an_edge_passes_only_if_the_angle_is_across_it_too() {
    let still = Halo { speed: 0.0, ..counted(1) };
    let angle = Twins::new(&ring(still.clone(), Look::default())).particles()[0].angle;
    let alpha = Track::new(Interpolation::Step, [(0.0, 0.0), ((angle + 0.0005) / 360.0, 1.0)]);
    let mut twins = Twins::new(&ring(still, Look { alpha, ..Look::default() }));
    let mut particles = twins.particles();
    particles[0].color.w = 1.0;
    assert!(!Comparison::of(&particles, &twins.reference, Tolerance::default()).agrees());
    particles[0].angle += 0.001;
    let comparison = Comparison::of(&particles, &twins.reference, Tolerance::default());
    assert!(comparison.agrees() && comparison.borderline == 1, "{comparison}");
}

#[test]
fn the_first_tick_that_differs_is_found_between_checks() {
    // A negative drift uses up the tolerance as the particles travel, so it fails part way through.
    let tolerance = Tolerance { drift: -1e-5, ..Tolerance::default() };
    let effect = ring(counted(100_000), Look::default());
    let stage = Stage::new(effect.clone()).unwrap();
    let comparison =
        compare(&Gpu::new().unwrap(), &stage, Playtime::new(10.0).unwrap(), tolerance, |_| {})
            .unwrap();
    let tick = comparison.first.unwrap().tick;
    assert!(comparison.checks < 30 && (2..600).contains(&tick), "{comparison}");

    let mut twins = Twins::new(&effect);
    for (tick, agrees) in [(tick - 1, true), (tick, false)] {
        twins.seek(tick as f64 / 60.0);
        assert_eq!(
            Comparison::of(&twins.particles(), &twins.reference, tolerance).agrees(),
            agrees
        );
    }
}

#[test]
fn a_fault_in_any_field_of_an_emitter_is_found() {
    use halofx::{
        Particle,
        headless::{Comparison, Field},
    };
    let mut twins = Twins::new(&emitter(
        "rate = 100\nvelocity = { speed = 3, angle = 90 }\n[layer.look]\nspin = 90",
    ));
    twins.update(1.5);
    let particles = twins.particles();
    type Fault = fn(&mut Vec<Particle>);
    let faults: [(Field, Fault); 9] = [
        (Field::Count, |all| _ = all.remove(7)),
        (Field::Count, |all| all.insert(7, all[7])),
        (Field::Position, |all| all[7].position.x += 0.002),
        (Field::Position, |all| all[7].position.x = f32::NAN),
        (Field::Velocity, |all| all[7].velocity.z += 0.002),
        (Field::Age, |all| all[7].age += 1e-4),
        (Field::Size, |all| all[7].size *= 1.001),
        (Field::Color, |all| all[7].color.w -= 0.001),
        (Field::Rotation, |all| all[7].rotation += 0.1),
    ];
    for (field, fault) in faults {
        let mut faulty = particles.clone();
        fault(&mut faulty);
        let first = Comparison::of(&faulty, &twins.reference, Tolerance::default()).first;
        assert_eq!(
            first.map(|first| (first.id, first.error.field)),
            Some((particles[7].id, field))
        );
    }
}
