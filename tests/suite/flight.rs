//! Gravity, drag and forces, against closed forms.

use halofx::{
    Area, Particle,
    glam::{Vec3, Vec3Swizzles},
};

use crate::support::*;

fn one(host: &mut Host, keys: &str, seconds: f64) -> Particle {
    host.after(&emitter(&format!("bursts = [{{ count = 1 }}]\nlifetime = 4\n{keys}")), seconds)[0]
}

/// The acceleration of particles at rest in these places.
fn field(host: &mut Host, keys: &str, places: &[Vec3]) -> Vec<Vec3> {
    let mut effect = emitter(&format!("bursts = [{{ count = {} }}]\n{keys}", places.len() * 20));
    emitter_of(&mut effect).area = Area::Points(places.into());
    let history = host.history(&effect, 1.0 / 60.0);
    let key = |place: Vec3| place.to_array().map(|part| (part + 0.0).to_bits());
    let pushes = history[0]
        .iter()
        .zip(&history[1])
        .map(|(born, moved)| (key(born.position), moved.velocity * 60.0));
    let pushes: std::collections::HashMap<_, _> = pushes.collect();
    places.iter().map(|place| pushes[&key(*place)]).collect()
}

#[test]
fn gravity_drag_and_wind_follow_the_closed_form() {
    let mut host = Host::new();
    for (drag, wind) in
        [(0.0, 0.0), (1e-3, 0.0), (0.8, 0.0), (14.9, 0.0), (40.0, 0.0), (5000.0, 0.0), (0.5, 1.5)]
    {
        let gust = if wind > 0.0 {
            format!("forces = [{{ wind = {{ velocity = [0, 0, 4], strength = {wind} }} }}]")
        } else {
            String::new()
        };
        let effect = emitter(&format!(
            "rate = 33\nlifetime = 4\nvelocity = [5, 12, 0]\ngravity = [0, -9.81, 0]\ndrag = {drag}\n{gust}"
        ));
        let particles = host.after(&effect, 3.1);
        assert_eq!(particles.len(), 102);
        let (start, k) = (halofx::glam::DVec3::new(5.0, 12.0, 0.0), f64::max(drag + wind, 1e-6));
        let terminal = halofx::glam::DVec3::new(0.0, -9.81, 4.0 * wind) / k;
        for Particle { position, velocity, age, .. } in particles {
            assert_close(
                position,
                (terminal * age - (start - terminal) * (-k * age).exp_m1() / k).as_vec3(),
                0.002,
            );
            assert_close(
                velocity,
                (terminal + (start - terminal) * (-k * age).exp()).as_vec3(),
                0.001,
            );
        }
    }
}

#[test]
fn attractors_and_vortices_follow_their_formulas() {
    let mut host = Host::new();
    let places = [0.25, 1.0, 2.0, 3.5, 5.0].map(|distance| Vec3::new(1.0 + distance, 2.0, 0.0));
    let shares = [0.5 / 0.25, 1.0, 0.25, 0.5 / 12.25, 0.0];
    let shape =
        "position = [1, 2, 0], strength = 6, falloff = 2, inner_radius = 0.5, outer_radius = 4";
    for (force, push) in [
        (format!("attractor = {{ {shape} }}"), Vec3::NEG_X * 6.0),
        (format!("vortex = {{ {shape}, axis = [0, 3, 0], pull = 2 }}"), Vec3::new(-2.0, 0.0, -6.0)),
    ] {
        for (found, share) in
            field(&mut host, &format!("forces = [{{ {force} }}]"), &places).into_iter().zip(shares)
        {
            assert_close(found, push * share, 1e-4);
        }
    }
    let place = [Vec3::new(3.0, 4.0, 0.0)];
    assert_close(
        field(&mut host, "forces = [{ radial = 5 }, { tangential = 2 }]", &place)[0],
        [3.0, 4.0, -2.0],
        1e-4,
    );
    assert_close(
        field(
            &mut host,
            "forces = [{ tangential = 5 }]\nplanar = true\ngravity = [0, 0, 9]",
            &place,
        )[0],
        [-4.0, 3.0, 0.0],
        1e-4,
    );
}

#[test]
fn an_orbit_keeps_its_radius() {
    let keys = "bursts = [{ count = 1 }]\nlifetime = 99\narea = { points = [[2, 0, 0]] }\nvelocity = [0, 0, 3]\nforces = [{ attractor = { strength = 18, falloff = 2 } }]";
    Host::new()
        .history(&emitter(keys), 15.0)
        .iter()
        .for_each(|tick| assert_near(tick[0].position.length(), 2.0, 0.003));
}

#[test]
fn particles_settle_on_a_shell() {
    let keys = "bursts = [{ count = 300 }]\nlifetime = 9\narea = { sphere = 6 }\nforces = [{ attractor = { strength = 30, shell = 2 } }]";
    for particle in Host::new().after(&emitter(keys), 6.0) {
        assert_near(particle.position.length(), 2.0, 0.001);
        assert_close(particle.velocity, Vec3::ZERO, 0.001);
    }
}

#[test]
fn forward_acceleration_brakes_and_the_speed_limit_holds() {
    let mut host = Host::new();
    assert_close(
        one(&mut host, "velocity = [3, 4, 0]\nforces = [{ forward = 5 }]", 2.0).position,
        [12.0, 16.0, 0.0],
        0.001,
    );
    let braked = one(&mut host, "velocity = [3, 4, 0]\nforces = [{ forward = -4 }]", 3.0);
    assert_close(braked.position, [1.875, 2.5, 0.0], 0.002);
    assert_close(braked.velocity, Vec3::ZERO, 1e-5);
    // One second to reach the limit, then two at it.
    let limited = one(&mut host, "gravity = [0, -10, 0]\nmax_speed = 10", 3.0);
    assert_close(limited.position, [0.0, -25.0, 0.0], 0.002);
    assert_close(
        one(&mut host, "velocity = [30, 0, 0]\nmax_speed = 2", 1.0).position,
        [2.0, 0.0, 0.0],
        1e-4,
    );
}

#[test]
fn drag_and_forces_follow_tracks_over_life_and_speed() {
    let mut host = Host::new();
    // Drag of t / 2 leaves exp(-t² / 4), and drag of v / 5 leaves 1 / (1 / 10 + t / 5).
    assert_near(
        one(&mut host, "velocity = [10, 0, 0]\ndrag = 2\ndrag_over_life = [[0, 0], [1, 1]]", 2.0)
            .velocity
            .x,
        10.0 / 1f64.exp(),
        0.001,
    );
    assert_near(
        one(&mut host, "velocity = [10, 0, 0]\ndrag = 2\ndrag_over_speed = [[0, 0], [1, 1]]", 2.0)
            .velocity
            .x,
        2.0,
        0.015,
    );
    // Accelerations of 2 - t, and of 4 - v.
    assert_near(
        one(
            &mut host,
            "velocity = [1, 0, 0]\nforces = [{ forward = 2, over_life = [[0, 1], [1, -1]] }]",
            3.0,
        )
        .velocity
        .x,
        2.5,
        0.001,
    );
    let by_speed = "velocity = [1, 0, 0]\nspeed_range = 4\nforces = [{ forward = 4, over_speed = [[0, 1], [1, 0]] }]";
    assert_near(one(&mut host, by_speed, 1.0).velocity.x, 4.0 - 3.0 / 1f64.exp(), 0.015);
}

#[test]
fn turbulence_has_its_strength_and_no_divergence() {
    const STEP: f32 = 0.004;
    let centres = (0..400).map(|i| {
        Vec3::new(0.618_034, 0.414_214, 0.732_051)
            .map(|golden| (golden * i as f32).fract() * 16.0 - 8.0)
    });
    let mut host = Host::new();
    for (planar, axes) in [(false, 3), (true, 2)] {
        let flat = |place: Vec3| if planar { place.xy().extend(0.0) } else { place };
        let places: Vec<_> = centres
            .clone()
            .flat_map(|at| {
                (0..axes).flat_map(move |axis| {
                    [STEP, -STEP].map(|step| flat(at) + Vec3::AXES[axis] * step)
                })
            })
            .collect();
        let pushes = field(
            &mut host,
            &format!(
                "forces = [{{ turbulence = {{ strength = 3, size = 2 }} }}]\nplanar = {planar}"
            ),
            &places,
        );
        let root_mean_square = |values: Vec<f32>| {
            (values.iter().map(|value| value * value).sum::<f32>() / values.len() as f32).sqrt()
        };
        assert_near(root_mean_square(pushes.iter().map(|push| push.length()).collect()), 3.0, 0.3);
        let slope = |around: &[Vec3], axis: usize| {
            (around[2 * axis] - around[2 * axis + 1])[axis] / (2.0 * STEP)
        };
        let divergence = pushes
            .chunks(2 * axes)
            .map(|around| (0..axes).map(|axis| slope(around, axis)).sum())
            .collect();
        let one_term = pushes.chunks(2 * axes).map(|around| slope(around, 0)).collect();
        assert!(root_mean_square(divergence) < 0.003 * root_mean_square(one_term));
    }
    let evolving = |frequency| {
        format!(
            "delay = 2\nforces = [{{ turbulence = {{ frequency = {frequency}, octaves = 3 }} }}]\narea = {{ points = [[0.3, 0.4, 0.2]] }}"
        )
    };
    let [still, turned] = [0.0, 0.25 * 120.0 / 121.0]
        .map(|frequency| one(&mut host, &evolving(frequency), 121.0 / 60.0).velocity);
    assert!(still.length() > 0.002);
    assert_close(turned, -still, 1e-5);
}
