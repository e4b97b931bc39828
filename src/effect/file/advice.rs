//! Turns what serde and the TOML parser say into a cause and a remedy.

use super::tables::EffectTable;

const UNKNOWN_KEY: &str = "unknown field `";
const UNKNOWN_VALUE: &str = "unknown variant `";
/// Below this Jaro-Winkler likeness, a name is not a misspelling of another.
const ALIKE: f64 = 0.8;

/// Each table, the source that it belongs to, and a file with `KEY` in it.
const TABLES: [(&str, &str, &str); 10] = [
    ("under [layer.look]", "", "[[layer]]\nlook.KEY = 0"),
    ("under [layer.halo]", "halo", "[[layer]]\nhalo.KEY = 0"),
    ("under [layer.emitter]", "emitter", "[[layer]]\nemitter.KEY = 0"),
    ("under [[layer]]", "", "[[layer]]\nKEY = 0"),
    ("at the top of the file", "", "KEY = 0"),
    ("under [preview]", "", "preview.KEY = 0"),
    ("inside `velocity = { ... }`", "emitter", "[[layer]]\nemitter.velocity.KEY = 0"),
    ("inside `bursts = [{ ... }]`", "emitter", "[[layer]]\nemitter.bursts = [{ KEY = 0 }]"),
    (
        "directly inside `forces = [{ ... }]`",
        "emitter",
        "[[layer]]\nemitter.forces = [{ KEY = 0 }]",
    ),
    (
        "directly inside `colliders = [{ ... }]`",
        "emitter",
        "[[layer]]\nemitter.colliders = [{ KEY = 0 }]",
    ),
];

/// How the keys that end this way are written, the most particular first.
const FORMS: [(&str, &str); 23] = [
    ("area.sphere", "sphere = 1"),
    ("area.box", "box = [1, 1, 1]"),
    ("area.disc", "disc = 1"),
    ("area.line", "line = 1"),
    ("area.ring", "ring = { inner = 1, outer = 2 }"),
    ("area.cone", "cone = { radius = 1, height = 2 }"),
    ("area.mask", "mask = { image = \"text.png\", size = [4, 1] }"),
    (".area", "area = { sphere = 1 }"),
    (".from", "from = { layer = \"rocket\", on = \"death\", count = 10 }"),
    (".on", "on = \"death\"` or `on = { rate = 30 }"),
    (".bursts", "bursts = [{ time = 0, count = 10 }]"),
    (".forces", "forces = [{ radial = 1 }]"),
    (".colliders", "colliders = [{ plane = {} }]"),
    (".motion", "motion = { file = \"mine.wgsl\" }"),
    (".wind", "wind = { velocity = [1, 0, 0] }"),
    (".attractor", "attractor = { position = [0, 0, 0], strength = 1 }"),
    (".vortex", "vortex = { axis = [0, 1, 0], strength = 1 }"),
    (".turbulence", "turbulence = { strength = 1, size = 1 }"),
    (".plane", "plane = { point = [0, 0, 0], normal = [0, 1, 0] }"),
    (".sphere", "sphere = { center = [0, 0, 0], radius = 1 }"),
    (".box", "box = { center = [0, 0, 0], size = [1, 1, 1] }"),
    (".capsule", "capsule = { start = [0, 0, 0], end = [0, 1, 0], radius = 1 }"),
    (".height_field", "height_field = { heights = \"land.png\", size = [10, 1, 10] }"),
];

/// `before` and `after` are the file's text on each side of the mistake.
pub fn explain(message: &str, key: &str, before: &str, after: &str) -> String {
    let is_digit = |letter: char| letter.is_ascii_digit();
    if before.ends_with(is_digit)
        && after.strip_prefix(',').is_some_and(|rest| rest.starts_with(is_digit))
    {
        return "a number takes no commas; write 10000, or 2.5 with a decimal point".into();
    }
    let advice = unknown_name(message, key).or_else(|| wrong_form(message, key));
    advice.unwrap_or_else(|| message.replace("expected f32", "expected a number"))
}

fn wrong_form(message: &str, key: &str) -> Option<String> {
    let name = key.trim_end_matches(|letter: char| matches!(letter, '[' | ']' | '0'..='9'));
    let (_, form) = FORMS.iter().find(|(ending, _)| name.ends_with(ending))?;
    let openings =
        ["invalid type", "invalid length", "expected three numbers", "expected table", "wanted "];
    openings
        .iter()
        .any(|opening| message.starts_with(opening))
        .then(|| format!("this has the wrong form; write it as `{form}`"))
}

/// Rewrites "unknown field `a`, expected one of `b`, `c`".
fn unknown_name(message: &str, place: &str) -> Option<String> {
    let (kind, rest) = [("key", UNKNOWN_KEY), ("value", UNKNOWN_VALUE)]
        .into_iter()
        .find_map(|(kind, opening)| Some((kind, message.strip_prefix(opening)?)))?;
    let (unknown, expected) = rest.rsplit_once("`, expected")?;
    if let Some(home) = home_of(unknown, place).filter(|_| kind == "key") {
        return Some(format!("unknown key {unknown:?} in this table; it belongs {home}"));
    }

    let lowered = unknown.to_lowercase();
    let likeness = |name: &str| match strsim::jaro_winkler(&lowered, name) {
        likeness if name.contains(&lowered) => likeness.max(ALIKE),
        likeness => likeness,
    };
    let mut known: Vec<&str> = expected.split('`').skip(1).step_by(2).collect();
    known.sort_by(|a, b| likeness(b).total_cmp(&likeness(a)));
    Some(match known.first()? {
        nearest if likeness(nearest) >= ALIKE => {
            format!("unknown {kind} {unknown:?}; did you mean {nearest:?}?")
        }
        _ => format!(
            "unknown {kind} {unknown:?}; the choices, nearest first, are {}",
            known.join(", ")
        ),
    })
}

/// The table that knows a key. Asking the reader itself leaves no second list of keys to keep.
fn home_of(key: &str, place: &str) -> Option<&'static str> {
    if key.is_empty() || !key.chars().all(|letter| letter.is_ascii_lowercase() || letter == '_') {
        return None;
    }
    let knows_it = |file: &str| {
        let refusal = toml::from_str::<EffectTable>(&file.replace("KEY", key)).err();
        refusal.is_none_or(|refusal| !refusal.message().starts_with(UNKNOWN_KEY))
    };
    let own_source =
        ["halo", "emitter"].into_iter().find(|source| place.contains(&format!("].{source}")));
    let fits = |source: &str| source.is_empty() || own_source.is_none_or(|own| own == source);
    TABLES
        .into_iter()
        .find(|(_, source, file)| fits(source) && knows_it(file))
        .map(|(home, ..)| home)
}
