//! Effect files: what they mean, and what is said of their mistakes.

use halofx::{Color, Effect, Fuzzy, Halo, Interpolation, Lens, Look, Track};

use crate::support::*;

fn layer(text: &str) -> Result<Effect, halofx::FileError> {
    Effect::from_toml(&format!("version = 1\n[[layer]]\nname = \"ring\"\n[layer.halo]\n{text}"))
}

#[test]
fn an_empty_halo_has_the_documented_defaults() {
    let Effect { layers, preview, seed, .. } = layer("").unwrap();
    let halo = Halo {
        count: 10_000,
        min_radius: 5.0,
        max_radius: 12.0,
        speed: 2.0,
        tiers: 10,
        pingpong: 0.02,
        ..Halo::default()
    };
    assert_eq!(
        layers,
        ring(halo, Look { size: 0.03.into(), color: Color::WHITE.into(), ..Look::default() })
            .layers
    );
    assert_eq!((seed, preview.lens), (0, Lens::Perspective { fov: 45.0 }));
}

#[test]
fn each_spelling_means_what_code_would_say() {
    let look = |text: &str| layer(&format!("[layer.look]\n{text}")).unwrap().layers.remove(0).look;
    assert_eq!(look("size = { mean = 2, spread = 1 }").size, Fuzzy { min: 1.0, max: 3.0 });
    assert_eq!(look("size = { min = 1, max = 3.0 }").size, Fuzzy { min: 1.0, max: 3.0 });
    assert_eq!(look("color = [1, 0.25, 4]").color, Color::linear(1.0, 0.25, 4.0).into());
    assert_eq!(look("color = '#f80'").color, look("color = '#FF8800'").color);
    assert_near(look("color = '#ff8800'").color.keys[0].1.0.y, 0.2462, 1e-4);
    assert_eq!(
        look("color = [[1, '#000'], [0, [1, 1, 1]]]").color,
        Track::linear([(1.0, Color::BLACK), (0.0, Color::WHITE)])
    );
    assert_eq!(
        look("alpha = { keys = [[0.5, 1]], interpolation = 'step' }").alpha,
        Track::new(Interpolation::Step, [(0.5, 1.0)])
    );
    assert_eq!(layer("count = 1e6\nspeed = 3"), layer("count = 1_000_000\nspeed = 3.0"));
    assert!(
        Effect::from_toml("[preview]\nbloom = 0\ntonemap = false\n[[layer]]\nhalo = {}").is_ok()
    );
}

#[test]
fn a_file_saved_on_windows_is_the_same_file() {
    let text = halofx::Builtin::named("halo").unwrap().text;
    assert_eq!(
        Effect::from_toml(&format!("\u{feff}{}", text.replace('\n', "\r\n"))),
        Ok(Effect::halo())
    );
}

#[test]
fn a_mistake_is_told_with_its_line_key_cause_and_remedy() {
    for (text, line, key, words) in [
        ("cuont = 5", 5, "layer[0].halo.cuont", "unknown key \"cuont\"; did you mean \"count\"?"),
        ("seed = 5", 5, "layer[0].halo.seed", "belongs at the top of the file"),
        ("color = '#fff'", 5, "layer[0].halo.color", "belongs under [layer.look]"),
        ("radius = 5", 5, "layer[0].halo.radius", "_radius\"?"),
        (
            "distribution = 'gaussian'",
            5,
            "layer[0].halo.distribution",
            "the choices, nearest first",
        ),
        (
            "[layer.look]\ncolor = [\n[0, '#fff'],\n[1, 'ff8800']]",
            8,
            "layer[0].look.color[1]",
            "lacks its #",
        ),
        (
            "[layer.look]\nalpha = { keys = [\n[0, 1],\n[1, 2]] }",
            8,
            "layer[0].look.alpha[1]",
            "from 0 to 1",
        ),
        ("[layer.look]\nsize = { mean = 1, spread = 2 }", 6, "layer[0].look.size", "from -1 to 3"),
        ("count = -5", 5, "layer[0].halo.count", "from 0 up"),
        ("count = 2.5", 5, "layer[0].halo.count", "whole number"),
        ("count = 4000000000", 5, "layer[0].halo.count", "to 500000000"),
        ("tiers = 0", 5, "layer[0].halo.tiers", "from 1 to"),
        ("speed = nan", 5, "layer[0].halo.speed", "NaN is out of range"),
        ("speed = '2'", 5, "layer[0].halo.speed", "expected a number"),
        ("speed = 2,5", 5, "layer[0].halo.speed", "decimal point"),
        ("pingpong = -inf", 5, "layer[0].halo.pingpong", "from 0 to"),
        ("max_radius = 3\nmin_radius = 4", 6, "layer[0].halo.min_radius", "above the maximum"),
        ("max_radius = 3", 4, "layer[0].halo.min_radius", "leaves this key at its default"),
        ("distribution = 'normel'", 5, "layer[0].halo.distribution", "did you mean \"normal\"?"),
        ("[layer.look]\ncolour = '#fff'", 6, "layer[0].look.colour", "did you mean \"color\"?"),
        ("[layer.look]\ncolor = 'red'", 6, "layer[0].look.color", "#rrggbb"),
        ("[layer.look]\ncolor = [1, -1, 0]", 6, "layer[0].look.color", "-1.0 is out of range"),
        ("[layer.look]\nalpha = [\n[0, 1],\n[1.5, 1]]", 8, "layer[0].look.alpha[1]", "from 0 to 1"),
        ("[layer.look]\nalpha = []", 6, "layer[0].look.alpha", "0 keys"),
        ("[layer.look]\nalpha = [0, 1]", 6, "layer[0].look.alpha", "[[position, value], ...]"),
        ("[layer.look]\nsize = { min = 2, max = 1 }", 6, "layer[0].look.size", "above the maximum"),
        ("[layer.look]\nsize = { min = 2, spread = 1 }", 6, "layer[0].look.size", "{ min, max }"),
        (
            "[layer.look]\nsize = { mena = 2 }",
            6,
            "layer[0].look.size.mena",
            "did you mean \"mean\"?",
        ),
        ("[[layer]]\nname = 'ring'\nhalo = {}", 6, "layer[1].name", "also named \"ring\""),
        ("[[layer]]\nposition = [1, 2]", 6, "layer[1].position", "three numbers"),
        ("[[layer]]\nname = 'empty'", 5, "layer[1]", "or a [layer.halo]"),
        ("[preview]\nfov = 30\nheight = 4", 7, "preview.height", "keep one"),
        ("[preview]\neye = [0, 0, 0]", 6, "preview.eye", "at the target"),
    ] {
        let error = layer(text).unwrap_err();
        let found = (error.place.map(|place| place.0), error.key.as_deref());
        assert!(
            found == (Some(line), Some(key)) && error.message.contains(words),
            "{text:?} gives {error}"
        );
    }
    for (text, words) in [
        ("version = 2\nnovelty = 1", "reads version 1, not 2"),
        ("", "no layers"),
        ("[layer]", "[[layer]]"),
    ] {
        assert!(Effect::from_toml(text).unwrap_err().message.contains(words), "{text:?}");
    }
}

#[test]
fn scaled_counts_add_up_exactly() {
    for total in [0, 1, 7, 1_000_003] {
        let mut effect = Effect::halo();
        effect.scale_particles(total);
        assert_eq!(effect.particles(), u64::from(total));
        assert_near(effect.needs().unwrap()[0].capacity, f64::from(total) * 0.72, 1.0);
    }
}
