//! Seeded random emitters, with every feature in any mix.

use halofx::headless::Gpu;
use proptest::{
    prelude::*,
    sample::select,
    test_runner::{Config, RngSeed, TestRunner},
};

use crate::support::*;

/// Each `#` becomes a number from 0.1 to 1, and each `@` a vector with parts from -2 to 2.
fn filled(choices: &'static [&'static str]) -> impl Strategy<Value = String> {
    (select(choices), prop::collection::vec(0f32..1.0, 64)).prop_map(|(template, numbers)| {
        let mut numbers = numbers.into_iter().cycle();
        let mut next =
            |least: f32, range: f32| format!("{:.2}", least + range * numbers.next().unwrap());
        let parts = template.chars().map(|letter| match letter {
            '#' => next(0.1, 0.9),
            '@' => format!("[{}]", [(); 3].map(|()| next(-2.0, 4.0)).join(", ")),
            other => other.into(),
        });
        parts.collect()
    })
}

fn keys() -> impl Strategy<Value = String> {
    let parts = [
        filled(&[
            "area = 'point'",
            "area = { sphere = # }",
            "area = { box = [#, #, #] }\nfill = 'shell'",
            "area = { cone = { radius = #, height = # } }",
        ]),
        filled(&[
            "velocity = { mean = @, spread = 3 }",
            "velocity = { speed = 9, direction = 'normal', angle = 20 }",
            "inherit_velocity = #",
        ]),
        filled(&[
            "",
            "",
            "planar = true",
            "space = 'local'",
            "capacity = 70",
            "max_speed = 4",
            "radius = 0.05",
        ]),
        filled(&[
            "gravity = [0, -10, 0]",
            "gravity = @\ndrag = #",
            "drag = 9\ndrag_over_speed = [[0, 0], [#, 1]]",
        ]),
        filled(&["lifetime = { min = 0, max = 2 }", "lifetime = #"]),
    ];
    let force = filled(&[
        "{ wind = { velocity = @, strength = # } }",
        "{ attractor = { position = @, strength = 9, falloff = 2, inner_radius = # } }",
        "{ attractor = { position = @, strength = 30, shell = # } }",
        "{ vortex = { position = @, axis = @, strength = 5, pull = #, outer_radius = 3 } }",
        "{ turbulence = { strength = 8, size = #, octaves = 2 }, over_life = [[0, 0], [#, 1]] }",
        "{ radial = # }, { tangential = 3 }, { forward = -# }",
    ]);
    let solid = filled(&[
        "plane = { point = [0, -#, 0] }",
        "plane = { point = @, normal = @ }",
        "sphere = { center = @, radius = 1.5 }",
        "sphere = { radius = 3 }, keep = 'in'",
        "box = { center = @, size = [3, #, 2], rotation = [20, 40, 0] }",
        "box = { size = [5, 4, 5] }, keep = 'in'",
        "capsule = { start = @, end = @, radius = # }",
        "height_field = { heights = [[#, #, #, #], [#, #, #, #], [#, #, #, #]], center = [0, -1.5, 0], size = [6, 1, 6] }",
        "distance_field = { sides = [2, 2, 2], distances = [-#, -#, #, #, -#, #, #, #], center = @, size = [2, 2, 2] }",
    ]);
    let contact = filled(&[
        "bounce = #",
        "bounce = #, friction = #",
        "bounce = 0",
        "contact = 'stick'",
        "contact = 'die'",
    ]);
    let collider =
        (solid, contact).prop_map(|(solid, contact)| format!("{{ {solid}, {contact} }}"));
    let look = filled(&[
        "",
        "spin = { mean = 0, spread = 900 }\nrotation = 30",
        "spin = 99\nspin_over_speed = [[0, 0], [#, 2]]\nalpha_over_speed = [[#, 0], [1, 1]]",
    ]);
    (parts, prop::collection::vec(force, 0..3), prop::collection::vec(collider, 1..4), look).prop_map(|(parts, forces, colliders, look)| {
        let (parts, forces, colliders) = (parts.join("\n"), forces.join(", "), colliders.join(", "));
        format!("{parts}\nforces = [{forces}]\ncolliders = [{colliders}]\n[layer.look]\ncolor = [[0, '#f80'], [1, '#08f']]\n{look}")
    })
}

#[test]
fn the_gpu_equals_the_cpu_for_any_mix_of_features() {
    let gpu = Gpu::new().unwrap();
    let births = filled(&[
        "rate = 200",
        "bursts = [{ time = #, count = { min = 20, max = 90 }, interval = # }]\nprewarm = 1",
    ]);
    let trigger =
        filled(&["'birth'", "'death'", "'collision'", "{ rate = 7 }", "{ distance = # }"]);
    // Each case compiles its own kernels, so few run unless PROPTEST_CASES asks for more.
    let cases = std::env::var("PROPTEST_CASES").map_or(8, |cases| cases.parse().unwrap());
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Config::default()
    };
    let outcome = TestRunner::new(config).run(&(births, keys(), trigger, any::<bool>(), keys()), |(births, parent, on, align, child)| {
        let from = format!("from = {{ layer = 'a', on = {on}, count = 2, inherit_color = true, align = {align} }}");
        assert_twins_agree(&gpu, &emitter(&format!("{births}\n{parent}{}{from}\n{child}", layer("b"))), 1.5);
        Ok(())
    });
    outcome.unwrap();
}
