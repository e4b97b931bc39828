//! Where a stage's copies and its camera stand.

use std::f32::consts::TAU;

use glam::{Mat4, UVec2, Vec2, Vec3, Vec3Swizzles, camera::rh::proj::directx};

use crate::{Camera, Effect, Lens, SizeUnit, Viewport, plan::LayerPlan, render::look_at};

/// Directions towards the camera when the preview has no eye, the most usual first.
const SIDES: [Vec3; 4] = [
    Vec3::new(0.0, 0.7, 1.0),
    Vec3::new(0.0, 1.0, 0.3),
    Vec3::new(0.0, 0.0, 1.0),
    Vec3::new(1.0, 0.7, 1.0),
];
/// A ring seen with at least this ratio of height to width reads as a ring.
const OPEN_ENOUGH: f32 = 0.4;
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
    pub fn new(effect: &Effect, instances: u32) -> Self {
        let preview = &effect.preview;
        let mut outline = outline(effect);
        let middle = || {
            (outline.iter().fold(Vec3::MAX, |a, b| a.min(*b))
                + outline.iter().fold(Vec3::MIN, |a, b| a.max(*b)))
                / 2.0
        };
        let target = preview
            .target
            .unwrap_or_else(|| if preview.eye.is_some() { Vec3::ZERO } else { middle() });
        let side = preview.eye.map_or_else(|| open_side(effect), |eye| eye - target);
        let aim = look_at(Vec3::ZERO, -side) * Mat4::from_translation(-target);
        outline.iter_mut().for_each(|point| *point = aim.transform_point3(*point));

        let spacing =
            outline.iter().fold(Vec2::splat(1e-6), |most, point| most.max(point.xy().abs()))
                * 2.0
                * MARGIN;
        // As near to the shape of a wide picture as whole columns allow.
        let columns = ((instances as f32 * 1.6 * spacing.y / spacing.x).sqrt().round() as u32)
            .clamp(1, instances);
        Self {
            lens: preview.lens,
            distance: preview.eye.filter(|_| instances == 1).map(|_| side.length()),
            aim,
            outline,
            cells: UVec2::new(columns, instances.div_ceil(columns)),
            spacing,
        }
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
                    * if self.cells == UVec2::ONE { height / 2.0 } else { most(&half_height) };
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

/// The first side from which no layer is nearly edge on, or else the best.
fn open_side(effect: &Effect) -> Vec3 {
    let axes: Vec<Vec3> =
        effect.layers.iter().map(|layer| LayerPlan::new(layer).knobs.rotation * Vec3::Y).collect();
    let openness = |side: Vec3| {
        axes.iter().map(|axis| axis.dot(side.normalize()).abs()).fold(OPEN_ENOUGH, f32::min)
    };
    SIDES
        .into_iter()
        .fold(SIDES[0], |best, side| if openness(side) > openness(best) { side } else { best })
}

/// Points on the top and bottom rims of every layer.
fn outline(effect: &Effect) -> Vec<Vec3> {
    let rims = effect.layers.iter().map(LayerPlan::new).flat_map(|layer| {
        let size = layer.knobs.max_size as f32 * layer.curves.size.end;
        let extent = layer.knobs.extent()
            + if layer.variant.size_unit == SizeUnit::World { size / 2.0 } else { 0.0 };
        (0..64).map(move |index| {
            let round = Vec2::from_angle((index / 2) as f32 / 32.0 * TAU);
            let side = if index % 2 == 0 { 1.0 } else { -1.0 };
            layer.knobs.transform().transform_point3(Vec3::new(round.x, side, round.y) * extent)
        })
    });
    rims.collect()
}
