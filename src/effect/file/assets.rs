//! Pictures and meshes from files.

use std::{error::Error, path::Path};

use glam::{Mat4, UVec3, Vec3};
use gltf::mesh::Mode;
use image::ImageDecoder;

use super::FileError;
use crate::effect::{DataError, Grid, MAX_TRIANGLES, Mesh};

type Loaded<T> = Result<T, Box<dyn Error>>;

/// Far more than any scene has, and few enough to stop at once on a node that contains itself.
const MOST_NODES: usize = 1_000_000;

impl Grid {
    /// A PNG, JPEG or TGA picture, from the top row down. A value is a pixel's grey level times its
    /// alpha, from 0 to 1, as stored.
    ///
    /// # Errors
    /// The file cannot be read, or is too large.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, FileError> {
        read_picture(path.as_ref()).map_err(|cause| {
            FileError::new(format!("cannot use it as a PNG, JPEG or TGA picture: {cause}"))
                .in_file(path.as_ref())
        })
    }
}

fn read_picture(path: &Path) -> Loaded<Grid> {
    let mut decoder = image::ImageReader::open(path)?.with_guessed_format()?.into_decoder()?;
    Grid::length(UVec3::from((decoder.dimensions().into(), 1)))?;
    let orientation = decoder.orientation()?;
    let mut picture = image::DynamicImage::from_decoder(decoder)?;
    picture.apply_orientation(orientation);
    let sides = UVec3::new(picture.width(), picture.height(), 1);
    let grey = picture.into_luma_alpha16();
    let share = |level: u16| f32::from(level) / f32::from(u16::MAX);
    Ok(Grid::new(
        sides,
        grey.pixels().map(|pixel| share(pixel[0]) * share(pixel[1])).collect::<Vec<_>>(),
    )?)
}

impl Mesh {
    /// The triangles of a glTF, GLB or OBJ file, after its nodes' transforms.
    ///
    /// # Errors
    /// The file cannot be read, or has no triangles or too many.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, FileError> {
        let path = path.as_ref();
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        let triangles = match extension.to_str() {
            Some("obj") => read_obj(path),
            Some("gltf" | "glb") => read_gltf(path),
            _ => Err("its name must end in .gltf, .glb or .obj".into()),
        };
        triangles.and_then(|triangles| Ok(Self::new(triangles)?)).map_err(|cause| {
            FileError::new(format!("cannot use it as a mesh: {cause}")).in_file(path)
        })
    }
}

fn read_obj(path: &Path) -> Loaded<Vec<[Vec3; 3]>> {
    let text =
        String::from_utf8_lossy(&std::fs::read(path)?).replace("\\\r\n", " ").replace("\\\n", " ");
    // Materials do not matter here, and exporters write some that the reader refuses.
    let lines = text.trim_start_matches('\u{feff}').split_inclusive('\n');
    let text: String =
        lines.filter(|line| !line.starts_with("usemtl") && !line.starts_with("mtllib")).collect();
    let options =
        tobj::LoadOptions { ignore_points: true, ignore_lines: true, ..Default::default() };
    let (models, _) =
        tobj::load_obj_buf(&mut text.as_bytes(), &options, |_| Ok(Default::default()))?;
    let (mut triangles, mut cutter, mut cut) =
        (Vec::new(), earcut::Earcut::new(), Vec::<u32>::new());
    for tobj::Model { mesh, .. } in models {
        let places: &[Vec3] = bytemuck::cast_slice(&mesh.positions);
        let (mut rest, mut arities) = (&mesh.indices[..], mesh.face_arities.iter());
        while let Some((face, later)) =
            rest.split_at_checked(*arities.next().unwrap_or(&3) as usize)
        {
            let corners: Vec<Vec3> = face.iter().map(|&index| places[index as usize]).collect();
            // A fan would cover the notches of a concave face.
            let edges = corners.iter().zip(corners.iter().cycle().skip(1));
            let normal: Vec3 = edges.map(|(a, b)| (a - corners[0]).cross(b - corners[0])).sum();
            let (x, y) = normal.normalize_or(Vec3::Z).any_orthonormal_pair();
            cutter.earcut(corners.iter().map(|at| [at.dot(x), at.dot(y)]), &[], &mut cut);
            triangles.extend(cut.chunks_exact(3).map(|each| {
                let [a, b, c] = [0, 1, 2].map(|i| corners[each[i] as usize]);
                if (b - a).cross(c - a).dot(normal) < 0.0 { [a, c, b] } else { [a, b, c] }
            }));
            rest = later;
        }
    }
    Ok(triangles)
}

fn read_gltf(path: &Path) -> Loaded<Vec<[Vec3; 3]>> {
    let gltf::Gltf { document, blob } = gltf::Gltf::open(path)?;
    let buffers = gltf::import_buffers(&document, path.parent(), blob)?;
    let scene = document.default_scene().or(document.scenes().next()).ok_or("it has no scene")?;
    let mut waiting: Vec<_> = scene.nodes().map(|node| (node, Mat4::IDENTITY)).collect();
    let (mut triangles, mut visited) = (Vec::new(), 0);
    while let Some((node, outer)) = waiting.pop() {
        let transform = outer * Mat4::from_cols_array_2d(&node.transform().matrix());
        waiting.extend(node.children().map(|child| (child, transform)));
        for primitive in node.mesh().iter().flat_map(gltf::Mesh::primitives) {
            let reader =
                primitive.reader(|buffer| buffers.get(buffer.index()).map(|data| &data[..]));
            let places: Vec<Vec3> = (reader.read_positions().into_iter().flatten())
                .map(|place| transform.transform_point3(place.into()))
                .collect();
            let corners: Option<Vec<Vec3>> = match reader.read_indices() {
                Some(indices) => {
                    indices.into_u32().map(|i| places.get(i as usize).copied()).collect()
                }
                None => Some(places),
            };
            let corners = corners.ok_or("an index points past the vertices")?;
            let mirrored = transform.determinant() < 0.0;
            triangles.extend(corner_indices(primitive.mode(), corners.len()).map(|[a, b, c]| {
                if mirrored { [a, c, b] } else { [a, b, c] }.map(|index| corners[index])
            }));
        }
        visited += 1;
        if triangles.len() > MAX_TRIANGLES {
            return Err(DataError::MeshSize(triangles.len()).into());
        } else if visited + waiting.len() > MOST_NODES {
            return Err("its nodes are too many, or contain themselves".into());
        }
    }
    Ok(triangles)
}

fn corner_indices(mode: Mode, corners: usize) -> impl Iterator<Item = [usize; 3]> {
    (0..corners.saturating_sub(2)).filter_map(move |i| match mode {
        Mode::Triangles if i % 3 == 0 => Some([i, i + 1, i + 2]),
        Mode::TriangleStrip => Some([i, i + 1 + i % 2, i + 2 - i % 2]),
        Mode::TriangleFan => Some([0, i + 1, i + 2]),
        _ => None,
    })
}
