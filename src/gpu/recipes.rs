//! Names each pipeline, and says what it is made of.

use std::sync::Arc;

use super::{DepthRead, Layout, Read, Tuning, shaders::Shader};
use crate::{
    effect::{Blend, Distribution},
    plan::{AreaKind, Features, MotionCode, Outline, SourceVariant},
};

/// `SPLATS` in `render/splat.wgsl`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Splats {
    /// It only marks particles for quads.
    None,
    OneHue,
    Paired,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Kernel {
    Tick(Distribution),
    Listen,
    Allot(Features),
    Birth(Features, AreaKind),
    Fly(Features, Option<Arc<MotionCode>>),
    Capture(DepthRead),
    Inspect(SourceVariant),
    Sift(SourceVariant, Outline, Splats, DepthRead),
    Gather(SourceVariant, Outline),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Draw {
    Quads(Outline, Blend),
    Resolve(Read, Planes),
}

/// How many words the splat buffer has for a pixel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Planes {
    One,
    Several,
}

/// What a draw must match in the host's pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Attachments {
    pub color: wgpu::TextureFormat,
    pub encode_srgb: bool,
    pub depth: Option<(wgpu::TextureFormat, wgpu::CompareFunction)>,
    pub samples: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Pipeline {
    Kernel(Kernel),
    Draw(Draw, Attachments),
}

type Constant = (&'static str, f64);

/// A shader, with its layouts by group and its `override` constants.
pub(super) struct Recipe {
    pub shader: Shader,
    pub groups: Vec<Option<Layout>>,
    constants: Vec<Constant>,
}

fn source(variant: SourceVariant) -> Constant {
    match variant {
        SourceVariant::Halo(distribution) => ("DISTRIBUTION", f64::from(distribution as u8)),
        SourceVariant::Emitter(features) => ("FEATURES", features.bits().into()),
    }
}

fn shape(outline: Outline) -> Constant {
    ("SHAPE", f64::from(outline as u8))
}

impl Kernel {
    /// lavapipe ends a shader after 65,535 loop iterations, so a long kernel needs every lane.
    fn lanes(&self, tuning: Tuning) -> Constant {
        let is_long = match self {
            Self::Tick(_) => true,
            Self::Fly(features, _) => {
                features.intersects(Features::STEERED | Features::COLLIDES | Features::PARENT)
            }
            _ => false,
        };
        ("LANES", if is_long { Tuning::MOST_LANES } else { tuning.lanes }.into())
    }

    pub(super) fn recipe(&self, tuning: Tuning) -> Recipe {
        let step = |shader, features| {
            (shader, vec![Layout::Step], vec![source(SourceVariant::Emitter(features))])
        };
        let (shader, own_groups, mut constants) = match *self {
            Self::Tick(spread) => (Shader::Tick, vec![], vec![source(SourceVariant::Halo(spread))]),
            Self::Listen => step(Shader::Listen, Features::CHILD),
            Self::Allot(features) => step(Shader::Allot, features),
            Self::Birth(features, area) => {
                let (shader, groups, mut constants) = step(Shader::Birth, features);
                constants.push(("AREA", f64::from(area as u8)));
                (shader, groups, constants)
            }
            Self::Fly(features, ref motion) => {
                let (shader, mut groups, constants) =
                    step(Shader::Fly(motion.clone(), tuning.state_read), features);
                groups.extend((tuning.state_read == Read::Texture).then_some(Layout::Table));
                (shader, groups, constants)
            }
            Self::Capture(read) => {
                return Recipe {
                    shader: Shader::Capture(read),
                    groups: vec![Some(Layout::Capture(read))],
                    constants: vec![],
                };
            }
            Self::Inspect(of) => {
                (Shader::Inspect(of.into()), vec![Layout::Output], vec![source(of)])
            }
            Self::Sift(of, outline, splats, read) => (
                Shader::Sift(of.into(), read),
                vec![Layout::ViewKernel, Layout::Splats(read)],
                vec![source(of), shape(outline), ("SPLATS", f64::from(splats as u8))],
            ),
            Self::Gather(of, outline) => (
                Shader::Gather(of.into()),
                vec![Layout::ViewKernel, Layout::Gathered],
                vec![source(of), shape(outline)],
            ),
        };
        constants.push(self.lanes(tuning));
        let groups =
            [Layout::Output, Layout::Work].into_iter().chain(own_groups).map(Some).collect();
        Recipe { shader, groups, constants }
    }
}

impl Draw {
    pub(super) fn recipe(self, attachments: Attachments) -> Recipe {
        let encode = ("ENCODE_SRGB", attachments.encode_srgb.into());
        let (shader, constants) = match self {
            Self::Quads(outline, blend) => (
                Shader::Quads,
                vec![encode, shape(outline), ("COVERS", (blend == Blend::Alpha).into())],
            ),
            Self::Resolve(read, planes) => (
                Shader::Resolve(read),
                vec![encode, ("SEVERAL_PLANES", (planes == Planes::Several).into())],
            ),
        };
        let input = if shader == Shader::Resolve(Read::Texture) {
            Layout::Table
        } else {
            Layout::DrawBuffer
        };
        Recipe { shader, groups: vec![Some(input), None, Some(Layout::ViewDraw)], constants }
    }
}

impl Recipe {
    pub fn options(&self) -> wgpu::PipelineCompilationOptions<'_> {
        // Kernels set the little workgroup memory that they read before writing.
        wgpu::PipelineCompilationOptions {
            constants: &self.constants,
            zero_initialize_workgroup_memory: false,
        }
    }
}
