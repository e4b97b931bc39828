//! What a layer's bounds say about it on screen, so that the CPU can plan with no readback.

use std::{f32::consts::FRAC_1_SQRT_2, ops::Range};

use glam::{DMat4, IVec2, Mat4, Vec2, Vec3, Vec4, Vec4Swizzles};

use super::Camera;
use crate::{plan::Outline, timeline::Pose};

/// A camera, ready to place layers.
#[derive(Clone, Copy, Debug)]
pub struct Projector {
    pixel_from_world: DMat4,
    view: Mat4,
    /// The width of one world unit where clip w is 1.
    pixels_per_unit: f32,
    pub size: Vec2,
    /// The least and greatest depth that is drawn.
    pub depth_range: Vec2,
}

/// Whole pixels. The end is exclusive.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rect {
    pub start: IVec2,
    pub end: IVec2,
}

impl Rect {
    pub fn union(self, other: Self) -> Self {
        Self { start: self.start.min(other.start), end: self.end.max(other.end) }
    }
}

#[derive(Clone, Debug)]
pub struct Footprint {
    /// From the layer's space to homogeneous pixels.
    pub transform: Mat4,
    pub size_scale: Vec2,
    /// The pixels that the layer can touch.
    pub rect: Rect,
    /// Bounds on its particles' widths, in pixels.
    pub widths: Range<f32>,
    /// The share of its bounds' picture that is in the viewport, or 0 if they reach behind the eye.
    pub share_in_view: f32,
}

impl Projector {
    /// `distances` are along the camera's axis. `None` for a camera that can show nothing.
    pub fn new(camera: &Camera, distances: &Range<f32>) -> Option<Self> {
        let size = camera.viewport.size.as_vec2();
        let view_scale = camera.view.row(1).xyz().length();
        let projector = Self {
            pixel_from_world: camera.pixel_from_world(),
            view: camera.view,
            pixels_per_unit: camera.projection.row(1).xy().length() * view_scale * size.y / 2.0,
            size,
            depth_range: depth_range(camera.projection, distances),
        };
        let usable = (1.0..=65536.0).contains(&size.min_element()) && size.max_element() <= 65536.0;
        (usable && projector.pixel_from_world.is_finite() && !distances.is_empty())
            .then_some(projector)
    }

    /// How far in front of the camera a point is.
    pub fn distance(&self, point: Vec3) -> f32 {
        -self.view.transform_point3(point).z
    }

    /// `None` if no particle of the layer can be seen.
    pub fn footprint(&self, pose: &Pose) -> Option<Footprint> {
        let transform = (self.pixel_from_world * Mat4::from(pose.transform).as_dmat4()).as_mat4();
        let (size_scale, sizes) = match pose.variant.outline {
            Outline::Point => (Vec2::Y, 1.0..1.0),
            _ => (pose.size_scale * Vec2::new(self.pixels_per_unit, 1.0), pose.sizes.clone()),
        };
        let width = |size: f32, w: f32| size * (size_scale.x / w.max(1e-20) + size_scale.y);
        if !transform.is_finite() || !size_scale.is_finite() {
            return None;
        }
        let Some(bounds) = pose.bounds else {
            let rect = Rect { start: IVec2::ZERO, end: self.size.as_ivec2() };
            let widths = width(sizes.start, f32::MAX)..width(sizes.end, 0.0);
            return Some(Footprint { transform, size_scale, rect, widths, share_in_view: 0.0 });
        };
        let corners = bounds.corners().map(|corner| transform * corner.extend(1.0));
        let reach = sizes.end
            * if pose.variant.outline == Outline::TurnedSquare { FRAC_1_SQRT_2 } else { 0.5 };
        // Homogeneous, like the corners. The extra pixel covers rounding.
        let margin = |corner: Vec4| reach * (size_scale.x + size_scale.y * corner.w) + corner.w;
        let beyond_planes = corners.iter().fold(0b11_1111, |beyond, &corner| {
            let low =
                (corner.xy() + margin(corner)).extend(corner.z - self.depth_range.x * corner.w);
            let high = (self.size * corner.w + margin(corner) - corner.xy())
                .extend(self.depth_range.y * corner.w - corner.z);
            beyond & (low.cmplt(Vec3::ZERO).bitmask() | high.cmplt(Vec3::ZERO).bitmask() << 3)
        });
        if beyond_planes != 0 || !corners.iter().all(|corner| corner.is_finite()) {
            return None;
        }

        let nearest = corners.iter().map(|corner| corner.w).fold(f32::MAX, f32::min);
        let farthest = corners.iter().map(|corner| corner.w).fold(f32::MIN_POSITIVE, f32::max);
        let (mut start, mut end, mut share_in_view) = (Vec2::ZERO, self.size, 0.0);
        if nearest > 0.0 {
            let low =
                corners.iter().map(|&c| (c.xy() - margin(c)) / c.w).fold(Vec2::MAX, Vec2::min);
            let high =
                corners.iter().map(|&c| (c.xy() + margin(c)) / c.w).fold(Vec2::MIN, Vec2::max);
            (start, end) = (low.clamp(start, end), high.clamp(start, end));
            share_in_view = ((end - start) / (high - low)).element_product();
        }
        Some(Footprint {
            transform,
            size_scale,
            rect: Rect { start: start.floor().as_ivec2(), end: end.ceil().as_ivec2() },
            widths: width(sizes.start, farthest)..width(sizes.end, nearest),
            share_in_view,
        })
    }
}

/// The depths of two distances, in order and within 0 to 1.
fn depth_range(projection: Mat4, distances: &Range<f32>) -> Vec2 {
    if *distances == (f32::NEG_INFINITY..f32::INFINITY) {
        return Vec2::new(0.0, 1.0);
    }
    let [near, far] = [distances.start, distances.end].map(|distance| {
        let clip = projection * Vec4::new(0.0, 0.0, -distance.clamp(-1e18, 1e18), 1.0);
        let at_eye = projection.w_axis.z / projection.w_axis.w;
        if clip.w > 0.0 { clip.z / clip.w } else { at_eye }
    });
    // The far end is open, so that ranges which meet draw each particle once.
    let far = if far > near { far.next_down() } else { far.next_up() };
    Vec2::new(near.min(far), near.max(far)).clamp(Vec2::new(0.0, -1.0), Vec2::new(2.0, 1.0))
}
