//! Reading effect files.

mod advice;
mod assets;
mod emitter;
mod error;
mod linked;
mod tables;
mod values;

use std::{fs::File, io::Read, path::Path};

pub use error::FileError;
pub(super) use values::{some_whole, vector, whole};

use super::Effect;

const VERSION: u32 = 1;
/// Far above any effect, and small enough to refuse a wrong file at once.
const MAX_BYTES: u64 = 16 << 20;

impl Effect {
    /// Reads and validates an effect file, and the files that it names, which are relative to it.
    ///
    /// # Errors
    /// The file cannot be read, or [`Effect::from_toml`] refuses it.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, FileError> {
        let path = path.as_ref();
        let folder = path.parent().unwrap_or(path);
        let parse = |text: String| linked::relative_to(folder, || Self::from_toml(&text));
        read_text(path).and_then(parse).map_err(|error| error.in_file(path))
    }

    /// Reads and validates the text of an effect file. Paths are relative to the working folder.
    ///
    /// # Errors
    /// The first mistake, with its line and key.
    pub fn from_toml(text: &str) -> Result<Self, FileError> {
        // The version comes first, because a newer file's keys would read as mistakes.
        let tables::Header { version } =
            toml::from_str(text).map_err(|e| FileError::from_toml(text, &e))?;
        if version != VERSION {
            let message = format!(
                "this halofx reads version {VERSION}, not {version}; upgrade halofx, or write `version = {VERSION}`"
            );
            return Err(FileError::at_key(text, "version", message));
        }
        let file: tables::EffectTable =
            toml::from_str(text).map_err(|e| FileError::from_toml(text, &e))?;
        let effect =
            file.into_effect().map_err(|(key, message)| FileError::at_key(text, &key, message))?;
        effect.validate().map_err(|error| FileError::at_key(text, &error.key, error.problem))?;
        Ok(effect)
    }
}

fn read_text(path: &Path) -> Result<String, FileError> {
    let mut text = String::new();
    match File::open(path).and_then(|file| file.take(MAX_BYTES).read_to_string(&mut text)) {
        Ok(length) if (length as u64) < MAX_BYTES => Ok(text),
        Ok(_) => Err(FileError::new(
            "an effect file must be under 16 MiB; check that this is the right file",
        )),
        Err(error) if error.kind() == std::io::ErrorKind::InvalidData => {
            Err(FileError::new("this is not UTF-8 text, as TOML must be; save it as UTF-8"))
        }
        Err(error) => Err(FileError::new(format!("cannot read it: {error}"))),
    }
}
