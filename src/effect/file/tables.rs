//! The tables whose shape in a file differs from their shape in Rust.

use glam::Vec3;
use serde::Deserialize;

use super::whole;
use crate::effect::{Color, Effect, Halo, Layer, Lens, Look, Preview};

/// A key, and what is wrong with it.
type Mistake = (String, &'static str);

#[derive(Deserialize)]
#[serde(default)]
pub struct Header {
    #[serde(deserialize_with = "whole")]
    pub version: u32,
}

impl Default for Header {
    fn default() -> Self {
        Self { version: super::VERSION }
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct EffectTable {
    #[serde(rename = "version")]
    _version: serde::de::IgnoredAny,
    #[serde(deserialize_with = "whole")]
    seed: u64,
    #[serde(deserialize_with = "whole")]
    order: i32,
    transition: Option<f32>,
    preview: PreviewTable,
    #[serde(deserialize_with = "layers")]
    layer: Vec<LayerTable>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a [preview] table")]
struct PreviewTable {
    eye: Option<Vector>,
    target: Option<Vector>,
    fov: Option<f32>,
    height: Option<f32>,
    background: Option<Color>,
    bloom: f32,
    tonemap: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a [[layer]] table")]
struct LayerTable {
    name: Option<String>,
    position: Vector,
    rotation: Vector,
    halo: Option<Halo>,
    look: Look,
}

#[derive(Default, Deserialize)]
#[serde(try_from = "toml::Value")]
struct Vector(Vec3);

impl TryFrom<toml::Value> for Vector {
    type Error = &'static str;

    fn try_from(value: toml::Value) -> Result<Self, Self::Error> {
        super::values::triple(&value).map(Self).ok_or("expected three numbers, as in [0, 1.5, 0]")
    }
}

/// Reads the list of layers, with a remedy for `[layer]` in place of `[[layer]]`.
fn layers<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Vec<LayerTable>, D::Error> {
    struct Layers;
    impl<'de> serde::de::Visitor<'de> for Layers {
        type Value = Vec<LayerTable>;

        fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
            formatter
                .write_str("a list; start each layer with a [[layer]] line, in double brackets")
        }

        fn visit_seq<A: serde::de::SeqAccess<'de>>(self, list: A) -> Result<Self::Value, A::Error> {
            Vec::deserialize(serde::de::value::SeqAccessDeserializer::new(list))
        }
    }
    deserializer.deserialize_seq(Layers)
}

impl EffectTable {
    pub fn into_effect(self) -> Result<Effect, Mistake> {
        let layers =
            self.layer.into_iter().enumerate().map(|(index, layer)| layer.into_layer(index));
        Ok(Effect {
            seed: self.seed,
            order: self.order,
            transition: self.transition.unwrap_or(Effect::default().transition),
            preview: self.preview.into_preview()?,
            layers: layers.collect::<Result<_, _>>()?,
        })
    }
}

impl PreviewTable {
    fn into_preview(self) -> Result<Preview, Mistake> {
        if self.bloom != 0.0 {
            return Err(("preview.bloom".into(), "halofx has no bloom pass; use 0"));
        }
        if self.tonemap {
            return Err(("preview.tonemap".into(), "halofx has no tone mapping; use false"));
        }
        let default = Preview::default();
        let lens = match (self.fov, self.height) {
            (None, None) => default.lens,
            (Some(fov), None) => Lens::Perspective { fov },
            (None, Some(height)) => Lens::Orthographic { height },
            (Some(_), Some(_)) => {
                let message =
                    "`fov` is for perspective and `height` for an orthographic view; keep one";
                return Err(("preview.height".into(), message));
            }
        };
        Ok(Preview {
            eye: self.eye.map(|eye| eye.0),
            target: self.target.map(|target| target.0),
            lens,
            background: self.background.unwrap_or(default.background),
        })
    }
}

impl LayerTable {
    fn into_layer(self, index: usize) -> Result<Layer, Mistake> {
        let no_source =
            || (format!("layer[{index}]"), "the layer has no source; add a [layer.halo] table");
        Ok(Layer {
            name: self.name.unwrap_or_else(|| format!("layer{index}")),
            position: self.position.0,
            rotation: self.rotation.0,
            source: self.halo.ok_or_else(no_source)?.into(),
            look: self.look,
        })
    }
}
