//! Seeded random effects, edits and frame times.

use halofx::{
    Color, Distribution, Drawing, Effect, Fuzzy, Halo, Interpolation, Layer, Look, Spawn, Track,
    glam::Vec3, headless::Gpu,
};
use proptest::{
    prelude::*,
    sample::select,
    test_runner::{Config, RngSeed, TestRunner},
};

use crate::support::*;

/// Spread evenly over powers of ten, and sometimes 0.
fn magnitude(powers: std::ops::Range<f32>) -> impl Strategy<Value = f32> {
    prop_oneof![1 => Just(0.0), 5 => powers.prop_map(|power| 10f32.powf(power))]
}

fn vector(reach: f32) -> impl Strategy<Value = Vec3> {
    prop::array::uniform3(-reach..reach).prop_map(Vec3::from)
}

fn track<T: std::fmt::Debug>(value: impl Strategy<Value = T>) -> impl Strategy<Value = Track<T>> {
    let position = prop_oneof![0f32..=1.0, select(&[0.0, 0.5, 0.500_01, 1.0][..])];
    let interpolation =
        select(&[Interpolation::Linear, Interpolation::Smooth, Interpolation::Step][..]);
    (interpolation, prop::collection::vec((position, value), 1..7))
        .prop_map(|(interpolation, keys)| Track::new(interpolation, keys))
}

prop_compose! {
    fn halo()(
        count in 0..1500u32, min_radius in magnitude(-3.0..4.0), width in magnitude(-3.0..4.0),
        thickness in magnitude(-2.0..2.0), clockwise: bool, speed in magnitude(-2.0..4.0),
        tiers in 1..40u32, pingpong in magnitude(-4.0..1.0), gradient_speed in -500f32..500.0,
    ) -> Halo {
        let max_radius = (min_radius + width).max(1e-3);
        Halo { count, min_radius, max_radius, thickness, clockwise, speed, tiers, pingpong, gradient_speed, ..Halo::default() }
    }
}

prop_compose! {
    fn layer()(
        halo in halo(), position in vector(100.0), rotation in vector(400.0), size in magnitude(-3.0..0.0),
        size_over_life in track(0f32..3.0), alpha in track(0f32..=1.0),
        color in track(vector(8.0).prop_map(|color| Color(color.abs()))),
    ) -> Layer {
        let look = Look { size: Fuzzy::around(size, size / 2.0), size_over_life, alpha, color, ..Look::default() };
        Layer { position, rotation, ..Layer::new("ring", halo, look) }
    }
}

#[test]
fn the_gpu_equals_the_cpu_and_nothing_is_nan() {
    let gpu = Gpu::new().unwrap();
    let host = std::cell::RefCell::new(Some(Host::on(gpu)));
    let distribution =
        select(&[Distribution::Peaked, Distribution::Normal, Distribution::Uniform][..]);
    let frames = prop::collection::vec((0f32..1.5, prop::option::weighted(0.4, layer())), 1..6);
    let config = Config {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Config::default()
    };
    let outcome = TestRunner::new(config).run(
        &(any::<u64>(), distribution, layer(), frames),
        |(seed, distribution, first, frames)| {
            let effect_of = |layer: &Layer| {
                let mut effect = Effect { seed, ..Effect::new([layer.clone()]) };
                halo_of(&mut effect).distribution = distribution;
                effect
            };
            let mut twins = Twins::on(host.take().unwrap(), &effect_of(&first), Spawn::default());
            for (dt, edit) in frames {
                if let Some(layer) = edit {
                    twins.edit(|effect| *effect = effect_of(&layer));
                }
                twins.update(dt);
                prop_assert!(twins.particles().iter().all(|particle| particle.radius > 0.0));
            }
            let [quads, splats] = BOTH_WAYS.map(|drawing: Drawing| {
                twins.host.render(&mut twins.host.canvas(hdr(), 48, drawing), 300.0).total_light()
            });
            // Half floats lose a share of each quad that lands on a bright pixel.
            prop_assert!(
                quads.abs_diff_eq(splats, 0.01 + 0.3 * splats.max_element()),
                "{quads} and {splats}"
            );
            twins.host.scene.despawn(twins.instance).unwrap();
            host.replace(Some(twins.host));
            Ok(())
        },
    );
    outcome.unwrap();
}
