//! The parts of an emitter whose shape in a file differs from their shape in Rust.

use std::collections::BTreeMap;

use glam::{UVec3, Vec3};
use serde::{Deserialize, Deserializer, de::Error};
use toml::Value;

use super::{
    linked::{self, Image, MeshFile},
    values::{Key, Placed, Spelling, Vector, fuzzy_from, number},
};
use crate::effect::{
    Area, Attractor, Collider, Contact, Direction, Force, ForceKind, Fuzzy, Grid, Keep, Motion,
    Parameter, Parent, Solid, Track, Trigger, Turbulence, Velocity, Vortex, Wind,
};

/// Reads `$type` through its table's `fn read(self) -> Result<$type, impl Display>`.
macro_rules! through_table {
    ($($type:ty: $table:ty),+) => {$(
        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                struct Read($type);
                impl<'de> Deserialize<'de> for Read {
                    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                        <$table>::deserialize(deserializer)?.read().map(Self).map_err(D::Error::custom)
                    }
                }
                Placed::<Read>::deserialize(deserializer).map(|placed| placed.0.0)
            }
        }
    )+};
}
through_table!(
    Area: AreaTable, Velocity: Spelling<VelocityTable, Value>, Parent: ParentTable,
    Force: ForceTable, Collider: ColliderTable, Motion: MotionTable
);

#[derive(Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
enum AreaTable {
    Point,
    Line(f32),
    Disc(f32),
    Ring { inner: f32, outer: f32 },
    Box(Vector),
    Sphere(f32),
    Cone { radius: f32, height: f32 },
    Points(Vec<Vector>),
    Mask { image: Image, size: Option<[f32; 2]> },
    Mesh(MeshFile),
}

impl AreaTable {
    fn read(self) -> Result<Area, String> {
        Ok(match self {
            Self::Point => Area::Point,
            Self::Line(length) => Area::Line(length),
            Self::Disc(radius) => Area::Disc(radius),
            Self::Ring { inner, outer } => Area::Ring { inner, outer },
            Self::Box(size) => Area::Box(size.0),
            Self::Sphere(radius) => Area::Sphere(radius),
            Self::Cone { radius, height } => Area::Cone { radius, height },
            Self::Points(points) => Area::Points(points.iter().map(|point| point.0).collect()),
            Self::Mask { image: Image(image), size } => {
                let sides = image.sides().truncate().as_vec2();
                Area::Mask { size: size.map_or(sides / sides.y, Into::into), image }
            }
            Self::Mesh(MeshFile(mesh)) => Area::Mesh(mesh),
        })
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct VelocityTable {
    min: Option<Value>,
    max: Option<Value>,
    mean: Option<Value>,
    spread: Option<Value>,
    speed: Option<Fuzzy>,
    direction: Option<Value>,
    angle: Option<f32>,
}

impl Spelling<VelocityTable, Value> {
    fn read(self) -> Result<Velocity, String> {
        const SPELLINGS: &str = "write [x, y, z], { min, max } or { mean, spread } of such vectors, \
                                 or { speed, direction, angle }";
        let table = match self {
            Self::Table(table) => table,
            Self::List(parts) => return Vec3::from_value(&parts.into()).map(Velocity::from),
            Self::Other(_) => return Err(SPELLINGS.into()),
        };
        let ends = [table.min, table.max, table.mean, table.spread];
        let Some(speed) = table.speed else {
            let as_vector = table.direction.is_none() && table.angle.is_none();
            return fuzzy_from(ends)?
                .filter(|_| as_vector)
                .map(Velocity::Vector)
                .ok_or(SPELLINGS.into());
        };
        if ends.iter().any(Option::is_some) {
            return Err(SPELLINGS.into());
        }
        let direction = match table.direction {
            None => Direction::Fixed(Vec3::Y),
            Some(name) if name.as_str() == Some("normal") => Direction::Normal,
            Some(axis) => Direction::Fixed(
                Vec3::from_value(&axis).or(Err("`direction` is [x, y, z] or \"normal\""))?,
            ),
        };
        Ok(Velocity::Cone { speed, direction, angle: table.angle.unwrap_or(0.0) })
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ParentTable {
    layer: String,
    on: Option<Trigger>,
    count: Option<Fuzzy<u32>>,
    #[serde(default)]
    inherit_color: bool,
    #[serde(default)]
    align: bool,
}

impl ParentTable {
    fn read(self) -> Result<Parent, String> {
        let Self { layer, on, count, inherit_color, align } = self;
        let (on, count) = (on.unwrap_or(Trigger::Death), count.unwrap_or(1.into()));
        Ok(Parent { layer, on, count, inherit_color, align })
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ForceTable {
    wind: Option<Wind>,
    attractor: Option<Attractor>,
    vortex: Option<Vortex>,
    turbulence: Option<Turbulence>,
    radial: Option<f32>,
    tangential: Option<f32>,
    forward: Option<f32>,
    over_life: Option<Track<f32>>,
    over_speed: Option<Track<f32>>,
}

impl ForceTable {
    fn read(self) -> Result<Force, &'static str> {
        let kinds = [
            self.wind.map(ForceKind::Wind),
            self.attractor.map(ForceKind::Attractor),
            self.vortex.map(ForceKind::Vortex),
            self.turbulence.map(ForceKind::Turbulence),
            self.radial.map(ForceKind::Radial),
            self.tangential.map(ForceKind::Tangential),
            self.forward.map(ForceKind::Forward),
        ];
        Ok(Force {
            kind: only_one(kinds).ok_or(
                "give each force one of wind, attractor, vortex, turbulence, radial, tangential and forward",
            )?,
            over_life: self.over_life.unwrap_or(1.0.into()),
            over_speed: self.over_speed.unwrap_or(1.0.into()),
        })
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ColliderTable {
    plane: Option<PlaneTable>,
    sphere: Option<SphereTable>,
    r#box: Option<BoxTable>,
    capsule: Option<CapsuleTable>,
    height_field: Option<HeightsTable>,
    distance_field: Option<DistancesTable>,
    #[serde(default)]
    keep: Keep,
    contact: Option<ContactName>,
    bounce: Option<f32>,
    friction: Option<f32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum ContactName {
    Bounce,
    Stick,
    Die,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct PlaneTable {
    point: Vector,
    normal: Option<Vector>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SphereTable {
    #[serde(default)]
    center: Vector,
    radius: f32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct BoxTable {
    #[serde(default)]
    center: Vector,
    size: Vector,
    #[serde(default)]
    rotation: Vector,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CapsuleTable {
    start: Vector,
    end: Vector,
    radius: f32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct HeightsTable {
    heights: Image,
    #[serde(default)]
    center: Vector,
    size: Vector,
    #[serde(default)]
    rotation: Vector,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct DistancesTable {
    sides: Vector,
    distances: Vec<f32>,
    #[serde(default)]
    center: Vector,
    size: Vector,
    #[serde(default)]
    rotation: Vector,
}

impl DistancesTable {
    fn read(self) -> Result<Solid, String> {
        let Self { sides: Vector(sides), distances, center, size, rotation } = self;
        let whole: UVec3 = sides.as_uvec3();
        if whole.as_vec3() != sides {
            return Err("`sides` counts the values along each axis; use whole numbers".into());
        }
        let distances = Grid::new(whole, distances).map_err(|error| error.to_string())?;
        Ok(Solid::DistanceField { distances, center: center.0, size: size.0, rotation: rotation.0 })
    }
}

impl ColliderTable {
    fn read(self) -> Result<Collider, String> {
        let solids = [
            self.plane.map(|PlaneTable { point, normal }| Solid::Plane {
                point: point.0,
                normal: normal.map_or(Vec3::Y, |normal| normal.0),
            }),
            self.sphere
                .map(|SphereTable { center, radius }| Solid::Sphere { center: center.0, radius }),
            self.r#box.map(|BoxTable { center, size, rotation }| Solid::Box {
                center: center.0,
                size: size.0,
                rotation: rotation.0,
            }),
            self.capsule.map(|CapsuleTable { start, end, radius }| Solid::Capsule {
                start: start.0,
                end: end.0,
                radius,
            }),
            self.height_field.map(|HeightsTable { heights, center, size, rotation }| {
                Solid::HeightField {
                    heights: heights.0,
                    center: center.0,
                    size: size.0,
                    rotation: rotation.0,
                }
            }),
            self.distance_field.map(DistancesTable::read).transpose()?,
        ];
        let solid = only_one(solids).ok_or(
            "give each collider one of plane, sphere, box, capsule, height_field and distance_field",
        )?;
        let contact = match (self.contact, self.bounce, self.friction) {
            (None | Some(ContactName::Bounce), bounce, friction) => Contact::Bounce {
                bounce: bounce.unwrap_or(Contact::DEFAULT_BOUNCE),
                friction: friction.unwrap_or(0.0),
            },
            (Some(ContactName::Stick), None, None) => Contact::Stick,
            (Some(ContactName::Die), None, None) => Contact::Die,
            _ => return Err(
                "a particle that sticks or dies does not bounce; remove `bounce` and `friction`"
                    .into(),
            ),
        };
        Ok(Collider { solid, keep: self.keep, contact })
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct MotionTable {
    file: Option<String>,
    code: Option<String>,
    #[serde(default)]
    parameters: BTreeMap<String, Value>,
}

impl MotionTable {
    fn read(self) -> Result<Motion, String> {
        let mut motion = match (self.file, self.code) {
            (None, Some(code)) => Motion::new(code),
            (Some(file), None) => {
                let path = linked::resolve(&file);
                let code =
                    super::read_text(&path).map_err(|error| error.in_file(&path).to_string())?;
                Motion { path: Some(path), ..Motion::new(code.trim_start_matches('\u{feff}')) }
            }
            _ => return Err("give either `file`, the path of a WGSL file, or `code`".into()),
        };
        for (name, value) in self.parameters {
            let parts = value.as_array().map_or(std::slice::from_ref(&value), Vec::as_slice);
            let numbers: Option<Vec<f32>> = parts.iter().map(number).collect();
            let parameter = numbers.and_then(|numbers| Parameter::from_slice(&numbers));
            let refusal = || format!("parameter {name:?} must be a number or a list of up to four");
            motion.parameters.insert(name.clone(), parameter.ok_or_else(refusal)?);
        }
        Ok(motion)
    }
}

fn only_one<T, const N: usize>(choices: [Option<T>; N]) -> Option<T> {
    let mut given = choices.into_iter().flatten();
    given.next().filter(|_| given.next().is_none())
}
