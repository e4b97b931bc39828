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
    whole_from(&Value::deserialize(deserializer)?).map_err(D::Error::custom)
}

pub fn some_whole<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<u32>, D::Error> {
    whole(deserializer).map(Some)
}

fn whole_from<T: TryFrom<i128>>(value: &Value) -> Result<T, String> {
    let number = match *value {
        Value::Integer(number) => number.into(),
        Value::Float(number) if number.fract() == 0.0 => number as i128,
        _ => return Err(format!("expected a whole number, not {}", describe(value))),
    };
    T::try_from(number).map_err(|_| match number {
        ..0 => format!("{number} is too low; use a number from 0 up"),
        _ => format!("{number} is too large; use a smaller number"),
    })
}

pub fn vector<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec3, D::Error> {
    Vec3::from_value(&Value::deserialize(deserializer)?).map_err(D::Error::custom)
}

#[derive(Default, Deserialize)]
pub struct Vector(#[serde(deserialize_with = "vector")] pub Vec3);

fn triple(value: &Value) -> Option<Vec3> {
    match value.as_array()?.as_slice() {
        [x, y, z] => Some(Vec3::new(number(x)?, number(y)?, number(z)?)),
        _ => None,
    }
}

pub fn number(value: &Value) -> Option<f32> {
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

/// What a track or a fuzzy value can hold.
pub trait Key: Sized {
    fn from_value(value: &Value) -> Result<Self, String>;
}

impl Key for f32 {
    fn from_value(value: &Value) -> Result<Self, String> {
        number(value).ok_or_else(|| format!("expected a number, not {}", describe(value)))
    }
}

impl Key for u32 {
    fn from_value(value: &Value) -> Result<Self, String> {
        whole_from(value)
    }
}

impl Key for Vec3 {
    fn from_value(value: &Value) -> Result<Self, String> {
        triple(value).ok_or_else(|| "expected three numbers, as in [0, 1.5, 0]".into())
    }
}

impl Key for Color {
    fn from_value(value: &Value) -> Result<Self, String> {
        let Some(text) = value.as_str() else {
            return triple(value).map(Self).ok_or_else(|| {
                format!("expected \"#rrggbb\" or linear [r, g, b], not {}", describe(value))
            });
        };
        hex_color(text).ok_or_else(|| match text.len() {
            _ if hex_color(&format!("#{text}")).is_some() => {
                format!("{text:?} lacks its #; write \"#{text}\"")
            }
            5 | 9 if text.starts_with('#') => {
                format!("{text:?} is too long; write \"#rrggbb\", and put opacity in `alpha`")
            }
            _ => format!("{text:?} is not a colour; write \"#rrggbb\" or linear [r, g, b]"),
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

/// A table, a list or any other value. Read this way, a mistake inside keeps its own place.
pub enum Spelling<Table, Item> {
    Table(Table),
    List(Vec<Item>),
    Other(Value),
}

impl<'de, Table: Deserialize<'de>, Item: Deserialize<'de>> Deserialize<'de>
    for Spelling<Table, Item>
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(SpellingVisitor(std::marker::PhantomData))
    }
}

struct SpellingVisitor<Table, Item>(std::marker::PhantomData<(Table, Item)>);

impl<'de, Table: Deserialize<'de>, Item: Deserialize<'de>> Visitor<'de>
    for SpellingVisitor<Table, Item>
{
    type Value = Spelling<Table, Item>;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("a value, a list or a table")
    }

    fn visit_map<A: MapAccess<'de>>(self, table: A) -> Result<Self::Value, A::Error> {
        Table::deserialize(MapAccessDeserializer::new(table)).map(Spelling::Table)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Self::Value, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(list)).map(Spelling::List)
    }

    fn visit_i64<E>(self, number: i64) -> Result<Self::Value, E> {
        Ok(Spelling::Other(number.into()))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Self::Value, E> {
        Ok(Spelling::Other(number.into()))
    }

    fn visit_str<E>(self, text: &str) -> Result<Self::Value, E> {
        Ok(Spelling::Other(text.into()))
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct FuzzyTable {
    min: Option<Value>,
    max: Option<Value>,
    mean: Option<Value>,
    spread: Option<Value>,
}

/// What a fuzzy value can hold.
pub trait Spreads: Key + Copy {
    fn around(self, spread: &Value) -> Result<Fuzzy<Self>, String>;
}

impl Spreads for f32 {
    fn around(self, spread: &Value) -> Result<Fuzzy, String> {
        Ok(Fuzzy::around(self, Self::from_value(spread)?))
    }
}

impl Spreads for u32 {
    fn around(self, spread: &Value) -> Result<Fuzzy<Self>, String> {
        let spread = Self::from_value(spread)?;
        let min =
            self.checked_sub(spread).ok_or("a count cannot be negative; narrow its spread")?;
        Ok(Fuzzy { min, max: self.saturating_add(spread) })
    }
}

impl Spreads for Vec3 {
    fn around(self, spread: &Value) -> Result<Fuzzy<Self>, String> {
        let spread =
            number(spread).map_or_else(|| Self::from_value(spread), |all| Ok(Self::splat(all)));
        Ok(Fuzzy::around(self, spread?))
    }
}

impl Spreads for Color {
    fn around(self, spread: &Value) -> Result<Fuzzy<Self>, String> {
        let spread = number(spread)
            .map_or_else(|| Self::from_value(spread), |all| Ok(Self(Vec3::splat(all))))?;
        Ok(Fuzzy { min: Self(self.0 - spread.0), max: Self(self.0 + spread.0) })
    }
}

/// From the values of `min`, `max`, `mean` and `spread`. `None` if they are not one pair.
pub fn fuzzy_from<T: Spreads>(keys: [Option<Value>; 4]) -> Result<Option<Fuzzy<T>>, String> {
    Ok(Some(match keys {
        [Some(min), Some(max), None, None] => {
            Fuzzy { min: T::from_value(&min)?, max: T::from_value(&max)? }
        }
        [None, None, Some(mean), spread] => {
            T::from_value(&mean)?.around(&spread.unwrap_or(0.into()))?
        }
        _ => return Ok(None),
    }))
}

impl<'de, T: Spreads> Deserialize<'de> for Fuzzy<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        const RANGES: &str = "a range is written { min, max } or { mean, spread }";
        let constant = |value| {
            T::from_value(&value).map(Self::from).map_err(|cause| format!("{cause}; {RANGES}"))
        };
        let fuzzy = match Spelling::<FuzzyTable, Value>::deserialize(deserializer)? {
            Spelling::List(parts) => constant(parts.into()),
            Spelling::Other(value) => constant(value),
            Spelling::Table(FuzzyTable { min, max, mean, spread }) => {
                fuzzy_from([min, max, mean, spread]).and_then(|fuzzy| fuzzy.ok_or(RANGES.into()))
            }
        };
        fuzzy.map_err(D::Error::custom)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound = "T: Key")]
struct TrackTable<T> {
    keys: Vec<Placed<TrackItem<T>>>,
    #[serde(default)]
    interpolation: Interpolation,
}

/// The reader gives a newtype's errors its place, which it does not for a list's bare items.
#[derive(Deserialize)]
pub struct Placed<T>(pub T);

/// One of a track's keys, or one channel of a constant linear colour.
enum TrackItem<T> {
    Key(f32, T),
    Channel(Value),
}

impl<'de, T: Key> Deserialize<'de> for TrackItem<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let item = Value::deserialize(deserializer)?;
        let read = || match item.as_array().map(Vec::as_slice) {
            Some([position, value]) => {
                Ok(Self::Key(f32::from_value(position)?, T::from_value(value)?))
            }
            Some(_) => Err(format!("expected [position, value], not {}", describe(&item))),
            None => Ok(Self::Channel(item.clone())),
        };
        read().map_err(D::Error::custom)
    }
}

impl<'de, T: Key> Deserialize<'de> for Track<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let track =
            match Spelling::<TrackTable<T>, Placed<TrackItem<T>>>::deserialize(deserializer)? {
                Spelling::Table(table) => track_of(table.keys, table.interpolation),
                Spelling::List(items) => track_of(items, Interpolation::Linear),
                Spelling::Other(constant) => T::from_value(&constant).map(Self::from),
            };
        track.map_err(D::Error::custom)
    }
}

fn track_of<T: Key>(
    items: Vec<Placed<TrackItem<T>>>,
    interpolation: Interpolation,
) -> Result<Track<T>, String> {
    const KEYS: &str = "keys are written [[position, value], ...]";
    let (mut keys, mut channels) = (Vec::new(), Vec::new());
    for Placed(item) in items {
        match item {
            TrackItem::Key(position, value) => keys.push((position, value)),
            TrackItem::Channel(channel) => channels.push(channel),
        }
    }
    match channels.first() {
        None => Ok(Track { keys, interpolation }),
        Some(_) if keys.is_empty() => T::from_value(&Value::Array(channels))
            .map(Track::from)
            .map_err(|cause| format!("{cause}; {KEYS}")),
        Some(stray) => Err(format!("{} is not a key; {KEYS}", describe(stray))),
    }
}
