//! State and pictures against saved ones. `HALOFX_UPDATE_GOLDEN=1` saves them anew.

use std::{fs, path::Path};

use halofx::{
    Drawing, Effect,
    headless::{Canvas, Gpu, Picture, Player, Playtime, Stage},
};

use crate::support::*;

fn golden(name: &str, fresh: &[u8]) -> Vec<u8> {
    let path = Path::new("tests/golden").join(name);
    if std::env::var_os("HALOFX_UPDATE_GOLDEN").is_some() {
        fs::write(&path, fresh).unwrap();
    }
    fs::read(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

fn sampler() -> Effect {
    Effect::from_toml(include_str!("../golden/sampler.toml")).unwrap()
}

fn fountain() -> Effect {
    let mut effect = Effect::from_toml(include_str!("../../benches/scenes/fountain.toml")).unwrap();
    effect.scale_particles(5000);
    effect
}

fn picture(effect: Effect, drawing: Drawing, seconds: f64) -> Picture {
    let (gpu, stage) = (Gpu::new().unwrap(), Stage::new(effect).unwrap());
    let mut player = Player::new(&gpu, &stage).unwrap();
    player.run(Playtime::new(seconds).unwrap(), |_| {}).unwrap();
    let mut canvas = Canvas::new(&gpu, &player.scene, hdr(), 240, 135).unwrap();
    (canvas.background, canvas.view.drawing) = (stage.effect().preview.background, drawing);
    canvas.render(&gpu, &player.scene, &stage.camera(canvas.viewport())).unwrap()
}

/// Adapters round half floats differently, which moves a level by one or two.
fn matches(found: &Picture, wanted: &Picture) -> bool {
    found
        .difference(wanted)
        .is_some_and(|difference| difference.worst <= 3 && difference.mean < 0.5)
}

#[test]
fn pictures_are_as_saved() {
    for (name, effect, drawing) in [
        ("halo-splats", Effect::halo(), Drawing::Splats),
        ("fountain-splats", fountain(), Drawing::Splats),
        ("sampler-splats", sampler(), Drawing::Splats),
        ("sampler-quads", sampler(), Drawing::Quads),
    ] {
        let found = picture(effect.clone(), drawing, 2.0);
        let wanted =
            Picture::from_png(&golden(&format!("{name}.png"), &found.to_png().unwrap())).unwrap();
        if !matches(&found, &wanted) {
            let folder = std::env::temp_dir();
            let difference = found.difference(&wanted).unwrap();
            fs::write(folder.join(format!("{name}.png")), found.to_png().unwrap()).unwrap();
            fs::write(
                folder.join(format!("{name}-difference.png")),
                difference.picture.to_png().unwrap(),
            )
            .unwrap();
            panic!(
                "{name} is off by up to {}, {} on average; see {}",
                difference.worst,
                difference.mean,
                folder.display()
            );
        }
        assert!(
            !matches(&picture(effect, drawing, 2.0 + 1.0 / 60.0), &wanted),
            "{name} cannot tell ticks apart"
        );
    }
}

#[test]
fn state_is_as_saved() {
    let mut effect = sampler();
    effect.scale_particles(40);
    let mut twins = Twins::new(&effect);
    twins.update(7.0);
    let rows = twins.particles().into_iter().map(|particle| {
        let halofx::Particle { position, velocity, size, color, radius, angle, clock, .. } =
            particle;
        let values = [
            &position.to_array()[..],
            &velocity.to_array(),
            &color.to_array(),
            &[size, radius, angle, clock],
        ]
        .concat();
        values.iter().map(|value| format!("{value:.4}")).collect::<Vec<_>>().join(" ") + "\n"
    });
    let found: String = rows.collect();
    let wanted = String::from_utf8(golden("sampler-state.txt", found.as_bytes())).unwrap();
    let numbers = |text: &str| {
        text.split_whitespace().map(|word| word.parse().unwrap()).collect::<Vec<f64>>()
    };
    let (found, wanted) = (numbers(&found), numbers(&wanted));
    assert_eq!((found.len(), wanted.len()), (40 * 14, 40 * 14));
    found.into_iter().zip(wanted).for_each(|(found, wanted)| assert_near(found, wanted, 0.0005));
}
