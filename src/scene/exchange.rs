//! What passes between a scene and the host's own buffers: its depth in, and particles out.

use std::ops::Range;

use super::{
    Scene, SceneError,
    view::{check_direction, check_readable},
};
use crate::{
    render::{Backdrop, Camera, DepthDirection},
    scene::InstanceId,
    sim::Export,
    timeline::DepthCollider,
};

impl Scene {
    /// Records a copy of the host's depth buffer, which emitters then collide with until the next
    /// call. Call it after the pass that fills the buffer, with that pass's camera.
    ///
    /// # Errors
    /// The collider is invalid, the texture is not a readable depth buffer that holds the camera's
    /// viewport, or there is no memory for the copy. Nothing then collides with depth.
    pub fn collide_with_depth(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        backdrop: Backdrop,
        (camera, direction): (&Camera, DepthDirection),
        collider: DepthCollider,
    ) -> Result<(), SceneError> {
        self.world.depth = None;
        collider.check()?;
        check_readable(backdrop, camera)?;
        check_direction(camera, direction)?;
        let (viewport, pixel_from_world) = (camera.viewport, camera.pixel_from_world());
        if viewport.size.min_element() > 0 && pixel_from_world.is_finite() {
            let (depth, ledger) = (&mut self.ticker.depth, &mut self.ticker.ledger);
            depth.aim(pixel_from_world, (direction == DepthDirection::Reversed).into());
            depth.record(
                self.compiler.pipelines(),
                encoder,
                ledger,
                backdrop.depth,
                (viewport.origin, viewport.size),
            )?;
            self.world.depth = Some(collider);
        }
        Ok(())
    }

    /// Ends collisions with depth, and frees the copy.
    pub fn forget_depth(&mut self) {
        self.world.depth = None;
        self.ticker.depth.release(self.compiler.pipelines().device(), &mut self.ticker.ledger);
    }

    /// Records a kernel that fills `export` with those of `slots` that a layer has, and returns how
    /// many it has in all. `0..u32::MAX` asks for all; a binding holds 1.6 million by default.
    /// The first call for a kind of layer compiles that kernel.
    ///
    /// # Errors
    /// The handle is stale, the effect has no such layer, or the slots do not fit a binding.
    pub fn export(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        export: &mut Export,
        (id, layer): (InstanceId, usize),
        slots: Range<u32>,
    ) -> Result<u32, SceneError> {
        let instance = self.instance(id)?;
        if layer >= instance.holdings.len() {
            return Err(SceneError::UnknownLayer(layer));
        }
        let pose = instance.playback.pose(layer);
        let slots = slots.start..slots.end.min(pose.count);
        let runs = instance.runs(self.pools(id), layer, slots.clone());
        export.record(
            (self.compiler.pipelines(), &self.ticker.ledger),
            encoder,
            runs,
            slots,
            &pose,
        )?;
        Ok(pose.count)
    }
}
