//! Checks a user's WGSL on its own, and makes it safe to put beside the library's.

use std::sync::Arc;

use naga::{
    AddressSpace, Module, Scalar, SourceLocation, TypeInner,
    valid::{Capabilities, ValidationFlags, Validator},
};

use crate::effect::{EffectError, Motion, Problem};

const MOVING: &str = include_str!("../../wgsl/sim/moving.wgsl");
const COPY_FIRST: &str = "; an argument cannot change, so copy it with `var after = particle;`";
const MOST_PARAMETER_BYTES: usize = 256;
const SIGNATURE: &str = "define `fn motion(particle: Moving) -> Moving`, or with your own \
                         `struct Parameters`, `fn motion(particle: Moving, own: Parameters) -> Moving`";

#[derive(Clone, Debug)]
pub struct MotionPlan {
    pub code: Arc<MotionCode>,
    /// One `Parameters`, as WGSL lays it out.
    pub parameters: Vec<u8>,
}

#[derive(PartialEq, Eq, Hash)]
pub struct MotionCode {
    /// Defines `Moving`, `motion`, and `Parameters` if it has members. Its other names are private.
    pub wgsl: String,
    members: Vec<Member>,
    bytes: usize,
}

#[derive(Debug, PartialEq, Eq, Hash)]
struct Member {
    name: String,
    offset: usize,
    length: usize,
}

/// Short, as it goes into pipelines' labels.
impl std::fmt::Debug for MotionCode {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("own motion")
    }
}

impl MotionPlan {
    /// `earlier` must be of the same code.
    pub(super) fn new(motion: &Motion, earlier: Option<&Self>) -> Result<Self, EffectError> {
        let refuse = |key, message| EffectError::new(key, Problem::Motion(message));
        let code = match earlier {
            Some(earlier) => earlier.code.clone(),
            None => Arc::new(MotionCode::new(motion).map_err(|cause| refuse("motion", cause))?),
        };
        let parameters =
            code.lay_out(motion).map_err(|cause| refuse("motion.parameters", cause))?;
        Ok(Self { code, parameters })
    }
}

impl MotionCode {
    pub fn takes_parameters(&self) -> bool {
        self.bytes > 0
    }

    fn new(motion: &Motion) -> Result<Self, String> {
        // The user's code comes first, so that errors carry its line numbers.
        let text = format!("{}\n{MOVING}", motion.code);
        let located = |location: Option<SourceLocation>, cause: String| {
            let file =
                motion.path.as_ref().map_or("its code".into(), |path| path.display().to_string());
            match location.filter(|at| at.offset as usize <= motion.code.len()) {
                Some(at) => {
                    format!("{file}, line {}, column {}: {cause}", at.line_number, at.line_position)
                }
                None => format!("{file}: {cause}"),
            }
        };
        let mut module = naga::front::wgsl::parse_str(&text).map_err(|error| {
            let remedy = if error.message().contains("left-hand side") { COPY_FIRST } else { "" };
            located(error.location(&text), format!("{}{remedy}", error.message()))
        })?;
        let validate = |module: &Module| {
            Validator::new(ValidationFlags::all(), Capabilities::default())
                .validate(module)
                .map_err(|error| {
                    let causes = std::iter::successors(
                        Some(error.as_inner() as &dyn std::error::Error),
                        |e| e.source(),
                    );
                    let narrowest = error.spans().last().map(|(span, _)| span.location(&text));
                    let cause = causes.last().map(ToString::to_string).unwrap_or_default();
                    located(narrowest, format!("check the types of the values here ({cause})"))
                })
        };
        validate(&module)?;
        let (members, bytes) = parameters_of(&module).map_err(|cause| located(None, cause))?;
        make_private(&mut module);
        let wgsl = naga::back::wgsl::write_string(
            &module,
            &validate(&module)?,
            naga::back::wgsl::WriterFlags::empty(),
        );
        Ok(Self { wgsl: wgsl.map_err(|error| located(None, error.to_string()))?, members, bytes })
    }

    fn lay_out(&self, motion: &Motion) -> Result<Vec<u8>, String> {
        let known: Vec<_> = self.members.iter().map(|member| &member.name).collect();
        if let Some(stray) = motion.parameters.keys().find(|name| !known.contains(name)) {
            return Err(format!(
                "the code's `struct Parameters` has no member {stray:?}; it has {known:?}"
            ));
        }
        let mut bytes = vec![0; self.bytes];
        for Member { name, offset, length } in &self.members {
            let value =
                motion.parameters.get(name).filter(|value| value.as_slice().len() == *length);
            let value = value.ok_or_else(|| match length {
                1 => format!("give {name:?} a number"),
                _ => format!("give {name:?} a list of {length} numbers"),
            })?;
            bytes[*offset..][..length * 4].copy_from_slice(bytemuck::cast_slice(value.as_slice()));
        }
        Ok(bytes)
    }
}

/// Checks the module's shape, and returns the members and size of its `Parameters`.
fn parameters_of(module: &Module) -> Result<(Vec<Member>, usize), String> {
    let shared =
        module.global_variables.iter().any(|(_, each)| each.space != AddressSpace::Private);
    if shared || !module.entry_points.is_empty() || !module.overrides.is_empty() {
        return Err(
            "it must be plain functions; remove its bindings, overrides and entry points".into()
        );
    }
    let mut functions = module.functions.iter().map(|(_, function)| function);
    let motion =
        functions.find(|function| function.name.as_deref() == Some("motion")).ok_or(SIGNATURE)?;
    let types = motion
        .result
        .iter()
        .map(|result| result.ty)
        .chain(motion.arguments.iter().map(|each| each.ty));
    let types: Vec<_> =
        types.map(|ty| (module.types[ty].name.as_deref(), &module.types[ty].inner)).collect();
    let (members, bytes) = match types[..] {
        [(Some("Moving"), _), (Some("Moving"), _)] if motion.result.is_some() => {
            return Ok((Vec::new(), 0));
        }
        [
            (Some("Moving"), _),
            (Some("Moving"), _),
            (Some("Parameters"), TypeInner::Struct { members, span }),
        ] if motion.result.is_some() => (members, *span as usize),
        _ => return Err(SIGNATURE.into()),
    };
    if bytes > MOST_PARAMETER_BYTES {
        return Err(format!(
            "its parameters take {bytes} bytes; use at most {MOST_PARAMETER_BYTES}"
        ));
    }
    let members = members.iter().map(|member| {
        let name = member.name.clone().unwrap_or_default();
        let length = match module.types[member.ty].inner {
            TypeInner::Scalar(Scalar::F32) => 1,
            TypeInner::Vector { size, scalar: Scalar::F32 } => size as usize,
            _ => return Err(format!("parameter {name:?} must be an f32, vec2f, vec3f or vec4f")),
        };
        Ok(Member { name, offset: member.offset as usize, length })
    });
    Ok((members.collect::<Result<_, _>>()?, bytes))
}

/// Renames the user's helpers, so that they may have any name that the library also uses.
fn make_private(module: &mut Module) {
    let hide = |name: &mut Option<String>| {
        if let Some(name) = name
            .as_mut()
            .filter(|name| !matches!(name.as_str(), "motion" | "Moving" | "Parameters"))
        {
            name.insert_str(0, "user_");
        }
    };
    module.functions.iter_mut().for_each(|(_, function)| hide(&mut function.name));
    module.constants.iter_mut().for_each(|(_, constant)| hide(&mut constant.name));
    module.global_variables.iter_mut().for_each(|(_, variable)| hide(&mut variable.name));
    let structs =
        module.types.iter().filter(|(_, ty)| matches!(ty.inner, TypeInner::Struct { .. }));
    for (handle, mut ty) in structs.map(|(handle, ty)| (handle, ty.clone())).collect::<Vec<_>>() {
        hide(&mut ty.name);
        if ty != module.types[handle] {
            module.types.replace(handle, ty);
        }
    }
}
