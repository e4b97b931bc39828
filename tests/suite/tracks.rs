//! Tracks, read off particles at known places.

use halofx::{Color, Halo, Interpolation, Look, Particle, Reference, Spawn, Track, glam::Vec3};

use crate::support::*;

/// A still particle with the tracks turned so that it is at `position` along them.
fn particle_at(look: &Look, position: f32) -> Particle {
    let still = Halo { speed: 0.0, ..counted(1) };
    let probe = Reference::new(&ring(still.clone(), Look::default()), Spawn::default()).unwrap();
    let gradient_speed = probe.particles().next().unwrap().angle - 360.0 * position;
    let mut twins = Twins::new(&ring(Halo { gradient_speed, ..still }, look.clone()));
    twins.update(1.0);
    twins.particles()[0]
}

fn colors(keys: &[(f32, [f32; 3])]) -> Look {
    Look {
        color: Track::linear(keys.iter().map(|&(at, color)| (at, Color(color.into())))),
        ..Look::default()
    }
}

// The known answers in this file are those of Godot's Gradient and Curve unit tests.
#[test]
fn gradients_give_the_known_answers() {
    let sorted = colors(&[(0.0, [1.0, 0.0, 0.0]), (0.5, [1.0, 1.0, 0.0]), (1.0, [0.0, 2.0, 0.0])]);
    let unsorted = colors(&[
        (0.2, [1.0, 0.0, 0.0]),
        (0.0, [1.0, 1.0, 0.0]),
        (0.8, [0.0, 1.0, 0.0]),
        (0.4, [0.0, 1.0, 1.0]),
    ]);
    for (look, position, wanted) in [
        (&sorted, 0.25, [1.0, 0.5, 0.0]),
        (&sorted, 0.75, [0.5, 1.5, 0.0]),
        (&unsorted, 0.3, [0.5, 0.5, 0.5]),
    ] {
        let found = particle_at(look, position).color.truncate();
        assert!(found.abs_diff_eq(wanted.into(), 1e-4), "{found} at {position}");
    }
}

#[test]
fn curves_give_the_known_answers() {
    use Interpolation::{Linear, Smooth, Step};
    for (interpolation, answers) in [
        (Linear, [0.4, 0.4, 0.8, 1.0]),
        (Smooth, [0.352, 0.352, 0.896, 1.0]),
        (Step, [0.0, 1.0, 0.0, 1.0]),
    ] {
        let track = Track::new(interpolation, [(0.0, 0.0), (0.25, 1.0), (0.5, 0.0), (0.75, 1.0)]);
        let look = Look {
            alpha: track.clone(),
            size: 1.0.into(),
            size_over_life: track,
            ..Look::default()
        };
        for (position, wanted) in [0.1, 0.4, 0.7, 0.95].into_iter().zip(answers) {
            let particle = particle_at(&look, position);
            assert_near(particle.color.w, wanted, 1e-4);
            assert_near(particle.size, wanted, 1e-4);
        }
    }
}

#[test]
fn separate_keys_hold_between_close_keys_and_past_the_ends() {
    let look = Look {
        alpha: Track::linear([(0.3, 0.2), (0.301, 1.0), (0.302, 0.1), (0.9, 0.6)]),
        color: Track::new(
            Interpolation::Smooth,
            [(0.1, Color::linear(2.0, 0.0, 1.0)), (0.7, Color::BLACK)],
        ),
        ..Look::default()
    };
    let mut twins = Twins::new(&ring(counted(100_000), look));
    twins.update(0.5);
    let mut in_spike = 0;
    for particle in twins.particles() {
        let at = particle.angle / 360.0;
        let ramp = |from: f32, to: f32| ((at - from) / (to - from)).clamp(0.0, 1.0);
        let alpha =
            0.2 + 0.8 * ramp(0.3, 0.301) - 0.9 * ramp(0.301, 0.302) + 0.5 * ramp(0.302, 0.9);
        let t = ramp(0.1, 0.7);
        assert_near(particle.color.w, alpha, 0.0005);
        assert!(
            particle
                .color
                .truncate()
                .abs_diff_eq(Vec3::new(2.0, 0.0, 1.0) * (1.0 - t * t * (3.0 - 2.0 * t)), 1e-5)
        );
        in_spike += u32::from(particle.color.w > 0.9);
    }
    assert!(in_spike > 5);
}

#[test]
fn two_keys_at_one_position_make_an_edge() {
    let alpha = Track::linear([(0.0, 0.2), (0.5, 0.2), (0.5, 0.9), (1.0, 0.9)]);
    for particle in
        Twins::new(&ring(counted(20_000), Look { alpha, ..Look::default() })).particles()
    {
        assert_near(particle.color.w, if particle.angle < 180.0 { 0.2 } else { 0.9 }, 1e-6);
    }
}

#[test]
fn the_most_keys_all_count() {
    let zigzag = (0..halofx::MAX_KEYS).map(|index| (index as f32 / 255.0, (index % 2) as f32));
    for particle in
        Twins::new(&ring(counted(20_000), Look { alpha: Track::linear(zigzag), ..Look::default() }))
            .particles()
    {
        assert_near(
            particle.color.w,
            1.0 - (particle.angle / 360.0 * 255.0 % 2.0 - 1.0).abs(),
            0.001,
        );
    }
}
