//! Turns what serde and the TOML parser say into a cause and a remedy.

use super::tables::EffectTable;

const UNKNOWN_KEY: &str = "unknown field `";
const UNKNOWN_VALUE: &str = "unknown variant `";
/// Below this Jaro-Winkler likeness, a name is not a misspelling of another.
const ALIKE: f64 = 0.8;

/// Each table, and the lines that open it.
const TABLES: [(&str, &str); 6] = [
    ("at the top of the file", ""),
    ("under [preview]", "[preview]"),
    ("under [[layer]]", "[[layer]]"),
    ("under [layer.halo]", "[[layer]]\n[layer.halo]"),
    ("under [layer.emitter]", "[[layer]]\n[layer.emitter]"),
    ("under [layer.look]", "[[layer]]\n[layer.look]"),
];

/// `before` and `after` are the file's text on each side of the mistake.
pub fn explain(message: &str, before: &str, after: &str) -> String {
    let is_digit = |letter: char| letter.is_ascii_digit();
    if before.ends_with(is_digit)
        && after.strip_prefix(',').is_some_and(|rest| rest.starts_with(is_digit))
    {
        return "a number takes no commas; write 10000, or 2.5 with a decimal point".into();
    }
    unknown_name(message).unwrap_or_else(|| message.replace("expected f32", "expected a number"))
}

/// Rewrites "unknown field `a`, expected one of `b`, `c`".
fn unknown_name(message: &str) -> Option<String> {
    let (kind, rest) = [("key", UNKNOWN_KEY), ("value", UNKNOWN_VALUE)]
        .into_iter()
        .find_map(|(kind, opening)| Some((kind, message.strip_prefix(opening)?)))?;
    let (unknown, expected) = rest.rsplit_once("`, expected")?;
    if let Some(home) = home_of(unknown).filter(|_| kind == "key" && !expected.contains(unknown)) {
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
fn home_of(key: &str) -> Option<&'static str> {
    if key.is_empty() || !key.chars().all(|letter| letter.is_ascii_lowercase() || letter == '_') {
        return None;
    }
    let knows_it = |opening: &str| {
        let refusal = toml::from_str::<EffectTable>(&format!("{opening}\n{key} = 0")).err();
        refusal.is_none_or(|refusal| !refusal.message().starts_with(UNKNOWN_KEY))
    };
    TABLES.into_iter().find(|(_, opening)| knows_it(opening)).map(|(home, _)| home)
}
