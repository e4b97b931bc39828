use glam::{UVec2, Vec3};

use super::{Bounds, Bulk};
use crate::effect::{Area, EffectError, Problem};

/// `AREA` in `sim/area.wgsl`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AreaKind {
    Line,
    Ring,
    Box,
    Sphere,
    Cone,
    Points,
    Mask,
    Mesh,
}

/// `Area` in `sim/area.wgsl`, which explains the fields.
#[derive(Clone, Debug)]
pub struct AreaPlan {
    pub kind: AreaKind,
    pub size: Vec3,
    pub items: UVec2,
    pub bulk: Option<Bulk>,
    /// In the layer's space, planar or not.
    pub bounds: Bounds,
}

impl AreaPlan {
    pub(super) fn new(area: &Area) -> Result<Self, EffectError> {
        let simple = |kind, size, reach: Vec3| Self {
            kind,
            size,
            items: UVec2::ONE,
            bulk: None,
            bounds: Bounds::about(reach),
        };
        let round =
            |kind, inner, outer| simple(kind, Vec3::new(outer, inner, 0.0), Vec3::splat(outer));
        let listed = |kind, items: usize, bulk: Bulk, places: &[Vec3]| Self {
            kind,
            size: Vec3::ZERO,
            items: UVec2::new(items as u32, 1),
            bulk: Some(bulk),
            bounds: places.iter().fold(Bounds::about(Vec3::ZERO), |all, at| all.with(*at)),
        };
        Ok(match area {
            Area::Point => round(AreaKind::Sphere, 0.0, 0.0),
            Area::Sphere(radius) => round(AreaKind::Sphere, 0.0, *radius),
            Area::Disc(radius) => round(AreaKind::Ring, 0.0, *radius),
            Area::Ring { inner, outer } => round(AreaKind::Ring, *inner, *outer),
            Area::Line(length) => simple(AreaKind::Line, Vec3::X * length, Vec3::X * length / 2.0),
            Area::Box(size) => simple(AreaKind::Box, *size, *size / 2.0),
            Area::Cone { radius, height } => {
                let size = Vec3::new(*radius, *height, *radius);
                simple(AreaKind::Cone, size, size)
            }
            Area::Points(points) => {
                listed(AreaKind::Points, points.len(), bytemuck::cast_slice(points).into(), points)
            }
            Area::Mask { image, size } => Self {
                items: image.sides().truncate(),
                bulk: Some(starts(image.values().iter().map(|value| value.max(0.0)))?.collect()),
                ..simple(AreaKind::Mask, size.extend(0.0), size.extend(0.0) / 2.0)
            },
            Area::Mesh(mesh) => {
                let triangles = mesh.triangles();
                let areas = triangles.iter().map(|[a, b, c]| (b - a).cross(c - a).length());
                let corners: &[f32] = bytemuck::cast_slice(triangles);
                let bulk = starts(areas)?.chain(corners.iter().copied()).collect();
                listed(AreaKind::Mesh, triangles.len(), bulk, triangles.as_flattened())
            }
        })
    }
}

/// Where each item's share of 0 to 2³¹ starts, as the bits of a float.
fn starts(
    weights: impl Iterator<Item = f32> + Clone,
) -> Result<impl Iterator<Item = f32>, EffectError> {
    let total: f64 = weights.clone().map(f64::from).sum();
    if !total.is_normal() {
        return Err(EffectError::new("area", Problem::NoArea));
    }
    Ok(weights.scan(0.0, move |before, weight| {
        let start = (*before / total * f64::from(1u32 << 31)).round() as u32;
        *before += f64::from(weight);
        Some(f32::from_bits(start))
    }))
}
