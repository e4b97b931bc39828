//! However time is cut, the state is the same.

use halofx::{Halo, Look, SceneError, Settings, Spawn};

use crate::support::*;

fn lively() -> halofx::Effect {
    ring(
        Halo { gradient_speed: 40.0, ..counted(1500) },
        Look { alpha: halofx::Track::linear([(0.0, 0.0), (1.0, 1.0)]), ..Look::default() },
    )
}

#[test]
fn state_is_bit_identical_at_any_frame_rate_even_across_an_edit() {
    let run = |fps: u32| {
        let mut twins = Twins::new(&lively());
        (0..fps).for_each(|_| twins.update(1.0 / fps as f32));
        twins.edit(|effect| {
            *halo_of(effect) = Halo { max_radius: 8.0, speed: 5.0, ..counted(2500) }
        });
        (0..fps).for_each(|_| twins.update(1.0 / fps as f32));
        twins.particles()
    };
    let at_sixty = run(60);
    assert_eq!(at_sixty[0].age, 2.0);
    for fps in [1, 24, 144] {
        assert!(run(fps) == at_sixty, "{fps} frames a second");
    }
}

#[test]
fn slow_motion_is_smooth_and_a_pause_is_still() {
    let mut twins = Twins::new(&lively());
    let mut before = twins.particles();
    for dt in [0.0, -1.0, f32::NAN] {
        twins.update(dt);
        assert!(twins.particles() == before);
    }
    for _ in 0..25 {
        twins.update(TICK / 10.0);
        let after = twins.particles();
        for (before, after) in before.iter().zip(&after) {
            let velocity = (after.position - before.position) * 600.0;
            assert!(velocity.distance(before.velocity) < 0.05, "{velocity} for {before:?}");
        }
        before = after;
    }
}

#[test]
fn seeking_either_way_equals_a_fresh_run() {
    let mut fresh = Twins::new(&lively());
    fresh.update(1.0);
    let mut twins = Twins::new(&lively());
    twins.update(3.0);
    let at_three = twins.particles();
    twins.seek(1.0);
    assert!(twins.particles() == fresh.particles());
    twins.seek(3.0);
    assert!(twins.particles() == at_three);

    // After an edit, even a seek forward replays with the new parameters.
    let faster = |effect: &mut halofx::Effect| halo_of(effect).speed = 7.0;
    twins.edit(faster);
    twins.update(1.0);
    twins.seek(5.0);
    let mut effect = lively();
    faster(&mut effect);
    let mut fresh = Twins::new(&effect);
    fresh.update(5.0);
    assert!(twins.particles() == fresh.particles());

    for seconds in [-1.0, f64::NAN, 1e12] {
        assert!(matches!(twins.host.scene.seek(twins.instance, seconds), Err(SceneError::Time(_))));
    }
}

#[test]
fn a_long_frame_is_cut_short_and_reported() {
    let mut host = Host::new();
    host.scene.settings = Settings::default();
    let (_, instance) = host.start(&lively(), Spawn::default());
    let update = host.gpu.submit(|encoder| host.scene.update(encoder, 3600.0)).unwrap();
    assert_eq!(update.dropped, 3599.75);
    assert_eq!(host.scene.time(instance), Ok(0.25));
}

#[test]
fn several_updates_in_one_submit_each_count() {
    let mut twins = Twins::new(&lively());
    let Host { gpu, scene, .. } = &mut twins.host;
    gpu.submit(|encoder| {
        [0.1, 0.5, 0.15].into_iter().try_for_each(|dt| scene.update(encoder, dt).map(drop))
    })
    .unwrap();
    twins.reference.update(0.75);
    assert_eq!(twins.particles()[0].age, 0.75);
}
