//! The halo against its definition. `Twins` holds the CPU to whatever the GPU is held to.

use halofx::{
    Distribution, Fuzzy, Halo, Look, Particle, Spawn,
    glam::{Affine3A, Quat, Vec3},
};

use crate::support::*;

fn born(halo: Halo) -> Vec<Particle> {
    Twins::new(&ring(halo, Look::default())).particles()
}

/// The halo's recurrence, taken literally. Returns the radius and angle after `ticks`.
fn literal(halo: &Halo, start: &Particle, ticks: u32) -> (f64, f64) {
    let pingpong = |t: f64, length: f64| length - (t.rem_euclid(2.0 * length) - length).abs();
    let [min, max, speed, p] =
        [halo.min_radius, halo.max_radius, halo.speed, halo.pingpong].map(f64::from);
    let [mut radius, mut angle, mut clock] =
        [start.radius, start.angle, start.clock].map(f64::from);
    for _ in 0..ticks {
        let change =
            f64::from(start.id % halo.tiers + 1) * speed / (radius * f64::from(halo.tiers));
        angle += if halo.clockwise { -change } else { change };
        clock += 1.0 / 60.0;
        radius += pingpong(clock / (min * max), p) - p / 2.0;
    }
    (radius, angle)
}

/// The worst errors in radius and angle over the twins' next ten seconds.
fn errors_against_literal(twins: &mut Twins, halo: &Halo) -> (f64, f64) {
    let before = twins.particles();
    twins.update(10.0);
    before.iter().zip(twins.particles()).fold((0.0, 0.0), |worst, (before, after)| {
        let (radius, angle) = literal(halo, before, 600);
        (
            worst.0.max((radius - f64::from(after.radius)).abs()),
            worst.1.max(turn(angle, after.angle).abs()),
        )
    })
}

#[test]
fn ten_seconds_follow_the_literal_recurrence() {
    for (min_radius, max_radius, clockwise, speed, tiers) in [
        (5.0, 12.0, true, 2.0, 10),
        (5.0, 9.0, false, 1.0, 10),
        (4.0, 4.0, true, 5.0, 1),
        (4.0, 60.0, false, 20.0, 7),
        (200.0, 300.0, true, 2.0, 3),
    ] {
        let halo = Halo { min_radius, max_radius, clockwise, speed, tiers, ..counted(3000) };
        let (radius, angle) =
            errors_against_literal(&mut Twins::new(&ring(halo.clone(), Look::default())), &halo);
        assert!(radius < 0.002 && angle < 0.05, "{halo:?}: off by {radius} and {angle} degrees");
    }
}

#[test]
fn the_literal_recurrence_notices_a_slightly_different_halo() {
    let errors =
        |halo| errors_against_literal(&mut Twins::new(&ring(halo, Look::default())), &counted(100));
    assert!(errors(Halo { speed: 2.002, ..counted(100) }).1 > 0.05);
    assert!(errors(Halo { pingpong: 0.0201, ..counted(100) }).0 > 0.002);
}

#[test]
fn the_third_day_moves_like_the_first_second() {
    let halo = counted(8);
    let mut twins = Twins::new(&ring(halo.clone(), Look::default()));
    let births = twins.particles();
    twins.seek(3.0 * 86_400.0);
    let (radius, angle) = errors_against_literal(&mut twins, &halo);
    assert!(radius < 0.002 && angle < 0.05, "off by {radius} and {angle} degrees");
    for (birth, now) in births.iter().zip(twins.particles()) {
        assert_near(now.radius, birth.radius, 0.3601);
        assert_near(now.age, 3.0 * 86_400.0 + 10.0, 1e-6);
    }
}

#[test]
fn births_have_the_stated_distributions() {
    let particles = born(counted(200_000));
    let (mean, deviation) = moments(&particles, |particle| particle.radius);
    assert_near(mean, 8.5, 0.01);
    assert_near(deviation, 1.304, 0.01);
    assert!(particles.iter().all(
        |particle| (4.9999..=12.0001).contains(&particle.radius) && particle.position.y == 0.0
    ));

    // Chi-squared over radius above or below the middle, by angle, by clock: 511 degrees of freedom.
    let mut cells = [0.0; 512];
    for particle in &particles {
        let (sector, phase) =
            ((particle.angle / 22.5) as usize, (particle.clock / 2.4 * 16.0) as usize);
        cells[usize::from(particle.radius > 8.5) * 256 + sector * 16 + phase] += 1.0;
    }
    let expected = particles.len() as f64 / 512.0;
    assert_near(
        cells.iter().map(|count: &f64| (count - expected).powi(2) / expected).sum::<f64>(),
        511.0,
        130.0,
    );
}

#[test]
fn clocks_start_within_six_minutes_when_the_period_is_longer() {
    let particles = born(Halo { min_radius: 200.0, max_radius: 300.0, ..counted(20_000) });
    assert!(particles.iter().all(|particle| particle.clock <= 360.0));
    assert_near(moments(&particles, |particle| particle.clock).0, 180.0, 3.0);
}

#[test]
fn normal_and_uniform_radii_and_thickness() {
    // Cutting a normal distribution off at three deviations leaves 0.9866 of its deviation.
    for (distribution, deviation, within_a_sixth) in [
        (Distribution::Normal, 0.9866 / 6.0, 0.6845),
        (Distribution::Uniform, 12f64.sqrt().recip(), 1.0 / 3.0),
    ] {
        let particles = born(Halo { distribution, thickness: 2.0, ..counted(200_000) });
        let across_radii = |particle: &Particle| (particle.radius - 8.5) / 7.0;
        let across_thickness = |particle: &Particle| particle.position.y / 2.0;
        for across in [across_radii, across_thickness] {
            let found = moments(&particles, across);
            assert_near(found.0, 0.0, 0.002);
            assert_near(found.1, deviation, 0.002);
            assert_near(
                moments(&particles, |p| f32::from(across(p).abs() < 1.0 / 6.0)).0,
                within_a_sixth,
                0.004,
            );
            assert!(particles.iter().all(|particle| across(particle).abs() <= 0.500_001));
        }
        assert_near(moments(&particles, |p| across_radii(p) * across_thickness(p)).0, 0.0, 0.001);
    }
}

#[test]
fn fuzzy_sizes_are_uniform_and_last() {
    let mut twins = Twins::new(&ring(
        counted(50_000),
        Look { size: Fuzzy::around(2.0, 1.0), ..Look::default() },
    ));
    let before = twins.particles();
    let (mean, deviation) = moments(&before, |particle| particle.size);
    assert_near(mean, 2.0, 0.01);
    assert_near(deviation, 3f64.sqrt().recip(), 0.01);
    twins.update(1.0);
    assert!(
        before
            .iter()
            .zip(twins.particles())
            .all(|(a, b)| a.size == b.size && (1.0..=3.0).contains(&a.size))
    );
}

#[test]
fn position_and_velocity_follow_the_layer_and_the_instance() {
    let mut effect = ring(counted(2000), Look::default());
    effect.layers[0].position = Vec3::new(1.0, 2.0, 3.0);
    effect.layers[0].rotation = Vec3::new(90.0, 90.0, 0.0);
    let transform =
        Affine3A::from_scale_rotation_translation(Vec3::splat(2.0), Quat::IDENTITY, Vec3::X * 10.0);
    let mut twins = Twins::on(Host::new(), &effect, Spawn { transform, ..Spawn::default() });
    let before = twins.particles();
    twins.update(TICK);
    for (before, after) in before.iter().zip(twins.particles()) {
        let (sin, cos) = before.angle.to_radians().sin_cos();
        let [x, z] = [before.radius * cos, -before.radius * sin];
        // A quarter turn about X takes (x, 0, z) to (x, -z, 0), and one about Y then to (0, -z, -x).
        let wanted = (Vec3::new(0.0, -z, -x) + effect.layers[0].position) * 2.0 + Vec3::X * 10.0;
        assert!(before.position.distance(wanted) < 1e-4, "{before:?} is not at {wanted}");
        assert!(
            before.velocity.distance((after.position - before.position) * 60.0) < 0.03,
            "{before:?}"
        );
        assert_near(before.size, 0.06, 1e-7);
    }
}

#[test]
fn clockwise_is_clockwise_seen_from_above() {
    for (clockwise, spin) in [(true, -1.0), (false, 1.0)] {
        let particles = born(Halo { clockwise, ..counted(100) });
        assert!(
            particles
                .iter()
                .all(|particle| particle.position.cross(particle.velocity).y.signum() == spin)
        );
    }
}

#[test]
fn a_radius_never_reaches_zero_or_runs_away() {
    for (min_radius, max_radius, pingpong) in [
        (0.0, 12.0, 0.02),
        (7.0, 7.0, 0.02),
        (5.0, 12.0, 0.0),
        (5.0, 12.0, 1.0),
        (0.01, 500.0, 0.5),
        (1e-6, 1e-6, 1000.0),
        (1e6, 1e6, 1000.0),
        (0.0, 1e-6, 0.0),
    ] {
        let halo = Halo { min_radius, max_radius, pingpong, ..counted(1000) };
        let mut twins = Twins::new(&ring(halo.clone(), Look::default()));
        let births = twins.particles();
        // A GPU that fuses multiplies and adds leaves a trace of the wander at birth.
        let radii = min_radius * 0.99999..=max_radius * 1.00001;
        assert!(births.iter().all(|birth| radii.contains(&birth.radius)), "{halo:?}");
        for _ in 0..12 {
            twins.update(3.7);
            for (birth, now) in births.iter().zip(twins.particles()) {
                assert!(
                    now.radius > 0.0999 * birth.radius && now.radius < 1.9001 * birth.radius,
                    "{halo:?}: {now:?}"
                );
                assert!(
                    now.position.is_finite() && now.velocity.is_finite() && now.clock.is_finite()
                );
                assert!(pingpong > 0.0 || now.radius == birth.radius);
            }
        }
    }
}
