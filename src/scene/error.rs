use crate::{effect::EffectError, gpu::DeviceError, render::DepthDirection, timeline::SeekError};

/// A call that a scene could not carry out. The scene is as it was, and stays usable.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SceneError {
    /// The effect, an edit of it, or a value given for an instance is not allowed.
    #[error(transparent)]
    Effect(#[from] EffectError),
    /// The device could not do it.
    #[error(transparent)]
    Device(#[from] DeviceError),
    /// The particles would not fit the scene's memory budget.
    #[error(
        "particle state would take {needed} bytes, over the scene's budget of {budget}; \
         give layer {layer:?} fewer particles, or raise Settings::memory_budget"
    )]
    OverBudget {
        /// Bytes for all instances, with this call's.
        needed: u64,
        /// The budget.
        budget: u64,
        /// The name of the layer that asks for most.
        layer: String,
    },
    /// The effect was unloaded, or belongs to another scene.
    #[error("the effect was unloaded, or belongs to another scene; load it in this one")]
    UnknownEffect,
    /// The instance was despawned, or belongs to another scene.
    #[error("the instance was despawned, or belongs to another scene; spawn a new one")]
    UnknownInstance,
    /// The view was made by another scene.
    #[error("the view belongs to another scene; make one with this scene's `view`")]
    UnknownView,
    /// The effect has no layer of this index.
    #[error("the effect has no layer {0}; count its layers from 0")]
    UnknownLayer(usize),
    /// The camera's perspective projection has the opposite depth direction to the view's target.
    #[error(
        "the view's target has {0:?} depth, and the camera's projection the opposite; change the target, or use Camera::with_reversed_depth"
    )]
    DepthDirection(DepthDirection),
    /// A seek's time is not allowed.
    #[error(transparent)]
    Time(#[from] SeekError),
    /// The backdrop cannot be the depth attachment of the view's target.
    #[error(transparent)]
    Backdrop(#[from] BackdropError),
}

/// Why a backdrop's depth texture cannot be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BackdropError {
    /// The view's target has no depth, or another format or sample count.
    #[error(
        "the backdrop's depth texture differs from the view's target in format or sample count; pass the depth attachment of the pass"
    )]
    NotTheTarget,
    /// It is not a depth texture with `TextureUsages::TEXTURE_BINDING`.
    #[error(
        "the backdrop's depth texture cannot be read; give it a depth format and TextureUsages::TEXTURE_BINDING"
    )]
    NotReadable,
    /// The camera's viewport reaches outside it.
    #[error(
        "the camera's viewport reaches outside the backdrop's depth texture; resize both together"
    )]
    SmallerThanViewport,
}
