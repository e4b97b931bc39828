use super::Effect;

/// An effect file that ships with the library.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Builtin {
    /// What the tool calls it.
    pub name: &'static str,
    /// The whole file, with its comments.
    pub text: &'static str,
}

macro_rules! builtin {
    ($name:literal) => {
        Builtin {
            name: $name,
            text: include_str!(concat!("../../examples/effects/", $name, ".toml")),
        }
    };
}

const HALO: Builtin = builtin!("halo");

impl Builtin {
    /// Every built-in effect.
    pub const ALL: &[Self] = &[HALO, builtin!("firework"), builtin!("sparks"), builtin!("wisps")];

    /// The built-in effect of this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|builtin| builtin.name == name)
    }

    /// One line on what it shows.
    pub fn summary(self) -> &'static str {
        self.text.lines().next().unwrap_or_default().trim_start_matches("# ")
    }
}

impl Effect {
    /// The built-in halo: two rings that turn against each other.
    pub fn halo() -> Self {
        Self::from_toml(HALO.text).expect("a test loads every built-in effect")
    }
}
