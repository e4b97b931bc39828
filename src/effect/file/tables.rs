//! The tables whose shape in a file differs from their shape in Rust.

use serde::Deserialize;

use super::{values::Vector, whole};
use crate::effect::{Color, Effect, Emitter, Halo, Layer, Lens, Look, Preview};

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
    spacing: Option<[f32; 2]>,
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
    emitter: Option<Emitter>,
    look: Look,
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
            spacing: self.spacing.map(Into::into),
        })
    }
}

impl LayerTable {
    fn into_layer(self, index: usize) -> Result<Layer, Mistake> {
        let refuse = |message| Err((format!("layer[{index}]"), message));
        let source = match (self.halo, self.emitter) {
            (Some(halo), None) => halo.into(),
            (None, Some(emitter)) => emitter.into(),
            (None, None) => {
                return refuse(
                    "the layer has no source; add a [layer.emitter] or a [layer.halo] table",
                );
            }
            _ => return refuse("a layer has one source; put a [[layer]] line before the second"),
        };
        Ok(Layer {
            name: self.name.unwrap_or_else(|| format!("layer{index}")),
            position: self.position.0,
            rotation: self.rotation.0,
            source,
            look: self.look,
        })
    }
}
