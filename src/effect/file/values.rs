//! Values that have more than one spelling.

use glam::Vec3;
use serde::{
    Deserialize, Deserializer,
    de::{
        Error, MapAccess, SeqAccess, Visitor,
        value::{MapAccessDeserializer, SeqAccessDeserializer},
    },
};
use toml::Value;

use crate::effect::{Color, Fuzzy, Interpolation, Track};

/// Reads a whole number, spelled `2` or `2.0`.
pub fn whole<'de, D: Deserializer<'de>, T: TryFrom<i128>>(deserializer: D) -> Result<T, D::Error> {
    let number = match Value::deserialize(deserializer)? {
        Value::Integer(number) => number.into(),
        Value::Float(number) if number.fract() == 0.0 => number as i128,
        other => {
            return Err(D::Error::custom(format!(
                "expected a whole number, not {}",
                describe(&other)
            )));
        }
    };
    T::try_from(number).map_err(|_| match number {
        ..0 => D::Error::custom(format!("{number} is too low; use a number from 0 up")),
        _ => D::Error::custom(format!("{number} is too large; use a smaller number")),
    })
}

pub fn triple(value: &Value) -> Option<Vec3> {
    match value.as_array()?.as_slice() {
        [x, y, z] => Some(Vec3::new(number(x)?, number(y)?, number(z)?)),
        _ => None,
    }
}

fn number(value: &Value) -> Option<f32> {
    value.as_float().or(value.as_integer().map(|whole| whole as f64)).map(|number| number as f32)
}

fn describe(value: &Value) -> String {
    match value {
        Value::String(text) => format!("the text {text:?}"),
        Value::Integer(number) => number.to_string(),
        Value::Float(number) => number.to_string(),
        Value::Boolean(truth) => truth.to_string(),
        Value::Array(list) => format!("a list of {}", list.len()),
        other => format!("a {}", other.type_str()),
    }
}

/// What a track can hold.
pub trait Key: Sized {
    fn from_value(value: &Value) -> Result<Self, String>;
}

impl Key for f32 {
    fn from_value(value: &Value) -> Result<Self, String> {
        number(value).ok_or_else(|| format!("expected a number, not {}", describe(value)))
    }
}

impl Key for Color {
    fn from_value(value: &Value) -> Result<Self, String> {
        value.as_str().and_then(hex_color).or_else(|| triple(value).map(Self)).ok_or_else(|| {
            let found = describe(value);
            format!(
                "expected \"#rrggbb\" or linear [r, g, b], not {found}; opacity goes in `alpha`"
            )
        })
    }
}

fn hex_color(text: &str) -> Option<Color> {
    let digits =
        text.strip_prefix('#')?.chars().map(|digit| digit.to_digit(16).map(|value| value as u8));
    match digits.collect::<Option<Vec<u8>>>()?[..] {
        [r, g, b] => Some(Color::srgb(r * 17, g * 17, b * 17)),
        [r, r0, g, g0, b, b0] => Some(Color::srgb(r * 16 + r0, g * 16 + g0, b * 16 + b0)),
        _ => None,
    }
}

impl<'de> Deserialize<'de> for Color {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_value(&Value::deserialize(deserializer)?).map_err(D::Error::custom)
    }
}

/// A table read as `T`, with a mistake inside it reported at its own key, or any other value.
enum TableOr<T> {
    Table(T),
    Other(Value),
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for TableOr<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(TableOrVisitor(std::marker::PhantomData))
    }
}

struct TableOrVisitor<T>(std::marker::PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for TableOrVisitor<T> {
    type Value = TableOr<T>;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("a value or a table")
    }

    fn visit_map<A: MapAccess<'de>>(self, table: A) -> Result<Self::Value, A::Error> {
        T::deserialize(MapAccessDeserializer::new(table)).map(TableOr::Table)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Self::Value, A::Error> {
        Value::deserialize(SeqAccessDeserializer::new(list)).map(TableOr::Other)
    }

    fn visit_i64<E>(self, number: i64) -> Result<Self::Value, E> {
        Ok(TableOr::Other(number.into()))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Self::Value, E> {
        Ok(TableOr::Other(number.into()))
    }

    fn visit_str<E>(self, text: &str) -> Result<Self::Value, E> {
        Ok(TableOr::Other(text.into()))
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct FuzzyTable {
    min: Option<f32>,
    max: Option<f32>,
    mean: Option<f32>,
    spread: Option<f32>,
}

impl<'de> Deserialize<'de> for Fuzzy {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let fuzzy = match TableOr::<FuzzyTable>::deserialize(deserializer)? {
            TableOr::Other(value) => number(&value).map(Self::from),
            TableOr::Table(table) => match (table.min, table.max, table.mean, table.spread) {
                (Some(min), Some(max), None, None) => Some(Self { min, max }),
                (None, None, Some(mean), spread) => Some(Self::around(mean, spread.unwrap_or(0.0))),
                _ => None,
            },
        };
        fuzzy.ok_or_else(|| D::Error::custom("expected a number, { min, max } or { mean, spread }"))
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TrackTable {
    keys: Vec<Value>,
    #[serde(default)]
    interpolation: Interpolation,
}

impl<'de, T: Key> Deserialize<'de> for Track<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let track = match TableOr::<TrackTable>::deserialize(deserializer)? {
            TableOr::Table(table) => keyed(&table.keys, table.interpolation),
            // A list of numbers is one linear colour, and a list of lists is keys.
            TableOr::Other(Value::Array(keys)) if keys.first().is_none_or(Value::is_array) => {
                keyed(&keys, Interpolation::Linear)
            }
            TableOr::Other(constant) => T::from_value(&constant)
                .map(Self::from)
                .map_err(|message| format!("{message}; keys are written [[position, value], ...]")),
        };
        track.map_err(D::Error::custom)
    }
}

fn keyed<T: Key>(keys: &[Value], interpolation: Interpolation) -> Result<Track<T>, String> {
    let key = |key: &Value| match key.as_array().map(Vec::as_slice) {
        Some([position, value]) => Ok((f32::from_value(position)?, T::from_value(value)?)),
        _ => Err(format!("expected [position, value], not {}", describe(key))),
    };
    let keys = keys
        .iter()
        .enumerate()
        .map(|(index, each)| key(each).map_err(|message| format!("in key [{index}], {message}")));
    Ok(Track { keys: keys.collect::<Result<_, _>>()?, interpolation })
}
