//! Where a stage's copies and its camera stand.

use glam::{Mat4, UVec2, Vec2, Vec3, Vec3Swizzles, camera::rh::proj::directx};

use super::outline::{open_side, outline};
use crate::{Camera, Effect, EffectError, Lens, Viewport, plan::Plan, render::look_at};

/// Room around the effect, and between copies.
const MARGIN: f32 = 1.06;

#[derive(Clone, Debug)]
pub struct Framing {
    lens: Lens,
    /// Set where the preview's own eye is kept.
    distance: Option<f32>,
    /// From the world to a space with the target at its origin and +Z towards the camera.
    aim: Mat4,
    /// Points around one copy, in that space.
    outline: Vec<Vec3>,
    cells: UVec2,
    spacing: Vec2,
}

impl Framing {
    pub fn new(effect: &Effect, instances: u32) -> Result<Self, EffectError> {
        let preview = &effect.preview;
        let plan = Plan::new(effect.clone())?;
        let keeps_eye = preview.eye.is_some() && (instances == 1 || preview.spacing.is_some());
        let is_placed = keeps_eye && matches!(preview.lens, Lens::Perspective { .. });
        let mut outline = if is_placed { Vec::new() } else { outline(&plan)? };
        let middle = || {
            (outline.iter().fold(Vec3::MAX, |a, b| a.min(*b))
                + outline.iter().fold(Vec3::MIN, |a, b| a.max(*b)))
                / 2.0
        };
        let target = preview
            .target
            .unwrap_or_else(|| if preview.eye.is_some() { Vec3::ZERO } else { middle() });
        let side = preview.eye.map_or_else(|| open_side(&plan), |eye| eye - target);
        let aim = look_at(Vec3::ZERO, -side) * Mat4::from_translation(-target);
        outline.iter_mut().for_each(|point| *point = aim.transform_point3(*point));

        let spacing =
            outline.iter().fold(Vec2::splat(1e-6), |most, point| most.max(point.xy().abs()))
                * 2.0
                * MARGIN;
        let spacing = preview.spacing.map_or(spacing, |given| given.max(Vec2::splat(1e-6)));
        // As near to the shape of a wide picture as whole columns allow.
        let columns = ((instances as f32 * 1.6 * spacing.y / spacing.x).sqrt().round() as u32)
            .clamp(1, instances);
        Ok(Self {
            lens: preview.lens,
            distance: keeps_eye.then(|| side.length()),
            aim,
            outline,
            cells: UVec2::new(columns, instances.div_ceil(columns)),
            spacing,
        })
    }

    /// A copy's place in the world.
    pub fn cell(&self, instance: u32) -> Vec3 {
        let cell = UVec2::new(instance % self.cells.x, instance / self.cells.x).as_vec2();
        let offset = (cell * self.spacing - self.grid_reach()) * Vec2::new(1.0, -1.0);
        self.aim.transpose().transform_vector3(offset.extend(0.0))
    }

    pub fn camera(&self, viewport: Viewport) -> Camera {
        let shape = Vec2::new(viewport.aspect(), 1.0);
        // The half height of a picture that just holds this point of every copy.
        let half_height =
            |point: &Vec3| ((point.xy().abs() + self.grid_reach()) * MARGIN / shape).max_element();
        let most =
            |measure: &dyn Fn(&Vec3) -> f32| self.outline.iter().map(measure).fold(1e-6, f32::max);
        let (distance, projection) = match self.lens {
            Lens::Perspective { fov } => {
                let slope = (fov.to_radians() / 2.0).tan();
                let distance = self
                    .distance
                    .unwrap_or_else(|| most(&|point| point.z + half_height(point) / slope));
                let near = (distance / 100.0).min(0.1);
                (distance, directx::perspective_infinite_reverse(fov.to_radians(), shape.x, near))
            }
            Lens::Orthographic { height } => {
                let depth = most(&|point| point.length());
                let distance = self.distance.unwrap_or(2.0 * depth);
                let half = shape
                    * if self.cells == UVec2::ONE || self.distance.is_some() {
                        height / 2.0
                    } else {
                        most(&half_height)
                    };
                (
                    distance,
                    directx::orthographic(
                        -half.x,
                        half.x,
                        -half.y,
                        half.y,
                        2.0 * (distance + depth),
                        0.0,
                    ),
                )
            }
        };
        Camera {
            view: Mat4::from_translation(Vec3::NEG_Z * distance) * self.aim,
            projection,
            viewport,
        }
    }

    /// From the grid's middle to the middle of a corner cell.
    fn grid_reach(&self) -> Vec2 {
        (self.cells - 1).as_vec2() * self.spacing / 2.0
    }
}
