//! Why a command ended early, and the exit status that says so.

use std::{io, process::ExitCode};

use halofx::{EffectError, FileError, SceneError, headless::HeadlessError};

pub type Outcome<T = ()> = Result<T, Failure>;

#[derive(Debug)]
pub enum Failure {
    /// The reader of standard output has all that it wants.
    PipeClosed,
    /// A comparison found a difference, and has printed it.
    Differs,
    Input(String),
    System(String),
}

impl Failure {
    pub fn exit_code(&self) -> ExitCode {
        ExitCode::from(match self {
            Self::PipeClosed => 0,
            Self::Differs => 1,
            Self::Input(_) => 2,
            Self::System(_) => 3,
        })
    }
}

impl From<HeadlessError> for Failure {
    fn from(error: HeadlessError) -> Self {
        use HeadlessError::{FrameRate, Instances, PictureSize, Scene};
        match error {
            Scene(SceneError::Time(_)) => Self::Input(format!("--time: {error}")),
            FrameRate(_) => Self::Input(format!("--fps: {error}")),
            Instances(..) => Self::Input(format!("--instances: {error}")),
            PictureSize { .. } => Self::Input(format!("--size: {error}")),
            Scene(SceneError::Effect(_) | SceneError::OverBudget { .. }) => {
                Self::Input(error.to_string())
            }
            _ => Self::System(error.to_string()),
        }
    }
}

impl From<SceneError> for Failure {
    fn from(error: SceneError) -> Self {
        HeadlessError::from(error).into()
    }
}

impl From<EffectError> for Failure {
    fn from(error: EffectError) -> Self {
        Self::Input(error.to_string())
    }
}

impl From<FileError> for Failure {
    fn from(error: FileError) -> Self {
        Self::Input(error.to_string())
    }
}

/// Only standard output is written with `?`; files name themselves in their own messages.
impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::PipeClosed,
            _ => Self::System(format!("cannot write to standard output: {error}")),
        }
    }
}
