//! Files that an effect file names. They are read as it is parsed, so that errors have their line.

use std::{
    cell::RefCell,
    path::{Path, PathBuf},
};

use glam::UVec3;
use serde::{Deserialize, Deserializer, de::Error};
use toml::Value;

use super::values::Spelling;
use crate::effect::{Grid, Mesh};

thread_local! {
    /// The folder of the file being parsed. serde has no other way to hand it down.
    static FOLDER: RefCell<PathBuf> = RefCell::default();
}

/// Runs `parse` with paths relative to `folder`.
pub fn relative_to<T>(folder: &Path, parse: impl FnOnce() -> T) -> T {
    let outer = FOLDER.replace(folder.into());
    let parsed = parse();
    FOLDER.set(outer);
    parsed
}

pub fn resolve(path: &str) -> PathBuf {
    FOLDER.with_borrow(|folder| folder.join(path.replace('\\', "/")))
}

/// The path of a picture, or rows of numbers.
pub struct Image(pub Grid);

impl<'de> Deserialize<'de> for Image {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let grid = match Spelling::<Value, Vec<f32>>::deserialize(deserializer)? {
            Spelling::Other(Value::String(path)) => {
                Grid::open(resolve(&path)).map_err(D::Error::custom)
            }
            Spelling::List(rows) if rows.windows(2).all(|pair| pair[0].len() == pair[1].len()) => {
                let sides =
                    UVec3::new(rows.first().map_or(0, Vec::len) as u32, rows.len() as u32, 1);
                Grid::new(sides, rows.concat()).map_err(D::Error::custom)
            }
            _ => {
                Err(D::Error::custom("expected a picture's path, or rows of numbers of one length"))
            }
        };
        grid.map(Self)
    }
}

/// The path of a mesh.
pub struct MeshFile(pub Mesh);

impl<'de> Deserialize<'de> for MeshFile {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Mesh::open(resolve(&String::deserialize(deserializer)?)).map(Self).map_err(D::Error::custom)
    }
}
