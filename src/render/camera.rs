use glam::{DMat4, DVec3, Mat4, UVec2, Vec3, camera::rh};

use super::DepthDirection;

/// Where a view looks from. Any projection with depth from 0 to 1 serves: perspective or
/// orthographic, standard, reversed or infinite.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// From the world to the camera's space, which looks along -Z.
    pub view: Mat4,
    /// From the camera's space to clip space.
    pub projection: Mat4,
    /// The viewport that the host's pass has when it calls `draw`.
    pub viewport: Viewport,
}

impl Camera {
    /// A camera with +Y up, a vertical field of view in degrees, and standard depth from 0.1 to
    /// infinity. Looking straight down, it has -Z at the top of the picture.
    pub fn perspective(eye: Vec3, target: Vec3, fov: f32, viewport: Viewport) -> Self {
        let projection =
            rh::proj::directx::perspective_infinite(fov.to_radians(), viewport.aspect(), 0.1);
        Self { view: look_at(eye, target), projection, viewport }
    }

    /// The same camera with near and far depths swapped, as [`DepthDirection::Reversed`] needs.
    #[must_use]
    pub fn with_reversed_depth(self) -> Self {
        let swap = Mat4::from_translation(Vec3::Z) * Mat4::from_scale(Vec3::new(1.0, 1.0, -1.0));
        Self { projection: swap * self.projection, ..self }
    }

    /// To homogeneous pixels, in double precision, so that a scene far from the origin keeps its detail.
    pub(crate) fn pixel_from_world(&self) -> DMat4 {
        let half = self.viewport.size.as_dvec2() / 2.0;
        let pixel_from_clip = DMat4::from_translation(half.extend(0.0))
            * DMat4::from_scale(DVec3::new(half.x, -half.y, 1.0));
        pixel_from_clip * (self.projection.as_dmat4() * self.view.as_dmat4())
    }

    /// Known for a perspective projection, whose depth is a constant plus this term over distance.
    pub(crate) fn depth_direction(&self) -> Option<DepthDirection> {
        let eye = self.projection.w_axis;
        let direction =
            if eye.z > 0.0 { DepthDirection::Reversed } else { DepthDirection::Standard };
        (eye.w == 0.0 && eye.z.abs() > 0.0).then_some(direction)
    }
}

pub(crate) fn look_at(eye: Vec3, target: Vec3) -> Mat4 {
    let forward = (target - eye).normalize_or(Vec3::NEG_Z);
    let vertical = forward.cross(Vec3::Y).try_normalize().is_none();
    rh::view::look_to_mat4(eye, forward, if vertical { Vec3::Z * forward.y } else { Vec3::Y })
}

/// A rectangle of the target, in pixels from its top left corner.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Viewport {
    /// The rectangle's top left corner.
    pub origin: UVec2,
    /// Its width and height. With either 0, nothing is drawn.
    pub size: UVec2,
}

impl Viewport {
    /// The whole of a target of this size.
    pub fn new(width: u32, height: u32) -> Self {
        Self { origin: UVec2::ZERO, size: UVec2::new(width, height) }
    }

    /// Width over height.
    pub fn aspect(self) -> f32 {
        self.size.x as f32 / self.size.y as f32
    }
}
