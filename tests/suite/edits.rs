//! Parameters changed while an effect runs.

use halofx::{
    Color, Distribution, Effect, Halo, Interpolation, Look, Particle, Problem, Reference,
    SceneError, Shape, Spawn, Track, glam::Vec3,
};

use crate::support::*;

/// Runs tick by tick, and returns the largest change that `measure` finds in one particle in a tick.
fn largest_step(
    twins: &mut Twins,
    ticks: u32,
    measure: impl Fn(&Particle, &Particle) -> f32,
) -> f32 {
    let mut before = twins.particles();
    (0..ticks).fold(0.0, |largest, _| {
        twins.update(TICK);
        let after = twins.particles();
        let largest = before.iter().zip(&after).map(|(a, b)| measure(a, b)).fold(largest, f32::max);
        before = after;
        largest
    })
}

#[test]
fn a_ring_tightens_with_no_jump_and_lands_exactly() {
    let mut twins = Twins::new(&ring(counted(2000), Look::default()));
    // Late enough that a phase worked out from the age would leap.
    twins.update(100.0);
    let before = twins.particles();
    twins.edit(|effect| {
        *halo_of(effect) = Halo {
            min_radius: 6.0,
            max_radius: 7.0,
            speed: 4.0,
            clockwise: false,
            ..counted(2000)
        };
    });
    assert!(twins.particles() == before);
    let moved = |a: &Particle, b: &Particle| a.position.distance(b.position);
    assert!(largest_step(&mut twins, 1, moved) < 0.08);
    assert!(largest_step(&mut twins, 29, moved) < 0.3);

    let landed = twins.particles();
    assert!(landed.iter().all(|particle| (5.7..7.3).contains(&particle.radius)));
    twins.update(TICK);
    for (before, after) in landed.iter().zip(twins.particles()) {
        assert_near(
            turn(before.angle, after.angle),
            (before.id % 10 + 1) as f32 * 0.4 / before.radius,
            1e-4,
        );
    }
}

#[test]
fn colours_cross_fade_between_any_tracks_even_when_interrupted() {
    let stripes = Track::new(
        Interpolation::Step,
        [(0.0, Color::linear(1.0, 0.0, 0.0)), (0.3, Color::linear(0.0, 1.0, 0.0))],
    );
    let mut twins = Twins::new(&ring(
        Halo { speed: 0.0, ..counted(2000) },
        Look { color: stripes, ..Look::default() },
    ));
    let recolored = |a: &Particle, b: &Particle| (a.color - b.color).abs().max_element();

    let before = twins.particles();
    twins.edit(|effect| {
        effect.layers[0].look.color =
            Track::new(Interpolation::Smooth, [(0.1, Color::BLACK), (0.9, Color::WHITE)]);
    });
    assert!(before.iter().zip(twins.particles()).all(|(a, b)| recolored(a, &b) < 1e-6));
    assert!((0.02..0.08).contains(&largest_step(&mut twins, 10, recolored)));

    let before = twins.particles();
    twins.edit(|effect| effect.layers[0].look.color = Color::linear(0.0, 0.0, 1.0).into());
    assert!(before.iter().zip(twins.particles()).all(|(a, b)| recolored(a, &b) < 1e-5));
    assert!(largest_step(&mut twins, 30, recolored) < 0.08);
    assert!(twins.particles().iter().all(|particle| particle.color.truncate() == Vec3::Z));
}

#[test]
fn particles_fade_in_and_out_as_the_count_changes_and_the_rest_carry_on() {
    let effect = ring(counted(1000), Look::default());
    let (mut twins, mut undisturbed) = (Twins::new(&effect), Twins::new(&effect));
    let light =
        |particles: &[Particle]| particles.iter().map(|particle| particle.color.w).sum::<f32>();
    for count in [5000, 300, 301] {
        twins.edit(|effect| halo_of(effect).count = count);
        let mut before = twins.particles();
        let change = (count as f32 - light(&before)).abs();
        for _ in 0..30 {
            twins.update(TICK);
            let after = twins.particles();
            assert!((light(&after) - light(&before)).abs() < 0.1 * change);
            before = after;
        }
        assert_eq!((before.len(), light(&before)), (count as usize, count as f32));
        undisturbed.update(0.5);
        assert!(before[..300] == undisturbed.particles()[..300]);
    }
}

#[test]
fn an_edit_on_every_frame_is_followed_closely() {
    let mut twins = Twins::new(&ring(
        Halo { pingpong: 0.0, min_radius: 12.0, ..counted(200) },
        Look::default(),
    ));
    for frame in 1..=120 {
        let radius = 12.0 - frame as f32 / 20.0;
        twins.edit(|effect| {
            (halo_of(effect).min_radius, halo_of(effect).max_radius) = (radius, radius);
            halo_of(effect).count += 37;
            effect.layers[0].look.alpha = Track::linear([(0.0, 1.0), (frame as f32 / 121.0, 0.0)]);
        });
        twins.update(TICK);
        assert_near(twins.particles()[0].radius, radius, 1.5);
    }
    twins.update(0.5);
    assert!(twins.particles().iter().all(|particle| particle.radius == 6.0));
}

#[test]
fn an_edit_before_the_first_update_lands_whole() {
    let mut host = Host::new();
    let loaded = host.scene.load(&ring(counted(100), Look::default())).unwrap();
    let instance = host.scene.spawn(loaded, Spawn::default()).unwrap();
    let edited = ring(
        Halo { min_radius: 1.0, max_radius: 2.0, ..counted(700) },
        Look { alpha: 0.5.into(), ..Look::default() },
    );
    host.scene.edit(instance, |effect| *effect = edited.clone()).unwrap();
    host.update(TICK);
    let mut reference = Reference::new(&edited, Spawn::default()).unwrap();
    reference.update(TICK);
    assert_eq!(Twins { host, instance, reference }.particles().len(), 700);
}

#[test]
fn with_no_transition_an_edit_lands_on_the_next_tick() {
    let mut twins = Twins::new(&Effect { transition: 0.0, ..ring(counted(10), Look::default()) });
    twins.edit(|effect| effect.layers[0].look.size = 2.0.into());
    assert_eq!(twins.particles()[0].size, 0.03);
    twins.update(TICK);
    assert_eq!(twins.particles()[0].size, 2.0);
}

#[test]
fn a_refused_edit_names_its_key_and_changes_nothing() {
    let effect = ring(counted(10), Look::default());
    let mut twins = Twins::new(&effect);
    let mut refusal = |edit: fn(&mut Effect)| match twins.host.scene.edit(twins.instance, edit) {
        Err(SceneError::Effect(error)) => (error.key, error.problem == Problem::Structural),
        other => panic!("{other:?}"),
    };
    assert_eq!(
        refusal(|effect| halo_of(effect).speed = f32::NAN),
        ("layer[0].halo.speed".into(), false)
    );
    assert_eq!(
        refusal(|effect| effect.layers[0].look.shape = Shape::Point),
        ("layer[0].look.shape".into(), true)
    );
    assert_eq!(
        refusal(|e| halo_of(e).distribution = Distribution::Normal),
        ("layer[0].halo.distribution".into(), true)
    );
    assert_eq!(refusal(|effect| effect.seed = 1), ("seed".into(), true));
    assert_eq!(twins.host.scene.effect(twins.instance), Ok(&effect));
    twins.update(1.0);
    assert_eq!(twins.particles().len(), 10);
}
