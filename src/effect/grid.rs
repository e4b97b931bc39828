use std::{fmt, sync::Arc};

use glam::{UVec3, Vec3};

/// The most values in a [`Grid`].
pub const MAX_GRID_VALUES: u64 = 1 << 24;
/// The most triangles in a [`Mesh`].
pub const MAX_TRIANGLES: usize = 1_000_000;

/// Values that cannot make a grid or a mesh.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum DataError {
    /// The number of values is not the product of the sides.
    #[error("a grid of {}x{}x{} cannot hold {found} values; give one for each place", .sides.x, .sides.y, .sides.z)]
    WrongLength {
        /// The sides given.
        sides: UVec3,
        /// How many values there were.
        found: usize,
    },
    /// The grid is empty or too large.
    #[error("the grid has {0} values; use from 1 to {MAX_GRID_VALUES}")]
    GridSize(u64),
    /// The mesh is empty or too large.
    #[error("the mesh has {0} triangles; use from 1 to {MAX_TRIANGLES}")]
    MeshSize(usize),
    /// A value or a corner is NaN or infinite.
    #[error("item {0} holds NaN or infinity; use finite numbers")]
    NotFinite(usize),
}

/// Numbers on a regular grid, with x running fastest and z slowest. Clones share them.
#[derive(Clone)]
pub struct Grid {
    sides: UVec3,
    values: Arc<[f32]>,
    steepest: Vec3,
}

impl Grid {
    /// A grid with this many values along each axis. A picture or a height field has 1 along z.
    ///
    /// # Errors
    /// The values are too few, too many or not finite.
    pub fn new(sides: UVec3, values: impl Into<Arc<[f32]>>) -> Result<Self, DataError> {
        let values: Arc<[f32]> = values.into();
        if Self::length(sides)? != values.len() {
            return Err(DataError::WrongLength { sides, found: values.len() });
        }
        if let Some(index) = values.iter().position(|value| !value.is_finite()) {
            return Err(DataError::NotFinite(index));
        }
        let steepest = |stride: u32, side: u32| {
            let stride = stride as usize;
            let lines = values.chunks(stride * side as usize);
            let steps = lines.flat_map(|line| line.iter().zip(&line[stride..]));
            steps.fold(0.0, |most, (a, b)| (b - a).abs().max(most))
        };
        let steepest = Vec3::new(
            steepest(1, sides.x),
            steepest(sides.x, sides.y),
            steepest(sides.x * sides.y, sides.z),
        );
        Ok(Self { sides, values, steepest })
    }

    /// A grid of `value` at each place, which runs from -0.5 to 0.5 along each axis.
    ///
    /// # Errors
    /// As [`Self::new`].
    pub fn from_fn(sides: UVec3, value: impl Fn(Vec3) -> f32) -> Result<Self, DataError> {
        let last = sides.as_vec3() - 1.0;
        let values = (0..Self::length(sides)? as u32).map(|i| {
            let index = UVec3::new(i % sides.x, i / sides.x % sides.y, i / sides.x / sides.y);
            value((index.as_vec3() - last / 2.0) / last.max(Vec3::ONE))
        });
        Self::new(sides, values.collect::<Arc<[f32]>>())
    }

    /// How many values lie along each axis.
    pub fn sides(&self) -> UVec3 {
        self.sides
    }

    /// Every value.
    pub fn values(&self) -> &Arc<[f32]> {
        &self.values
    }

    /// The largest step between neighbours along each axis.
    pub(crate) fn steepest(&self) -> Vec3 {
        self.steepest
    }

    pub(crate) fn length(sides: UVec3) -> Result<usize, DataError> {
        let length = (u64::from(sides.x) * u64::from(sides.y)).saturating_mul(sides.z.into());
        let allowed = (1..=MAX_GRID_VALUES).contains(&length);
        if allowed { Ok(length as usize) } else { Err(DataError::GridSize(length)) }
    }
}

impl PartialEq for Grid {
    fn eq(&self, other: &Self) -> bool {
        self.sides == other.sides
            && (Arc::ptr_eq(&self.values, &other.values) || self.values == other.values)
    }
}

impl fmt::Debug for Grid {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Grid({})", self.sides)
    }
}

/// Triangles, whose corners run anticlockwise seen from the front. Clones share them.
#[derive(Clone)]
pub struct Mesh(Arc<[[Vec3; 3]]>);

impl Mesh {
    /// A mesh of these triangles.
    ///
    /// # Errors
    /// There are none or too many, or a corner is not finite.
    pub fn new(triangles: impl Into<Arc<[[Vec3; 3]]>>) -> Result<Self, DataError> {
        let triangles: Arc<[[Vec3; 3]]> = triangles.into();
        if !(1..=MAX_TRIANGLES).contains(&triangles.len()) {
            return Err(DataError::MeshSize(triangles.len()));
        }
        match triangles.iter().position(|corners| !corners.iter().all(|at| at.is_finite())) {
            Some(index) => Err(DataError::NotFinite(index)),
            None => Ok(Self(triangles)),
        }
    }

    /// Every triangle.
    pub fn triangles(&self) -> &[[Vec3; 3]] {
        &self.0
    }
}

impl PartialEq for Mesh {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0 == other.0
    }
}

impl fmt::Debug for Mesh {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Mesh({} triangles)", self.0.len())
    }
}
