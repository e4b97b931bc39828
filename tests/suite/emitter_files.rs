//! Emitters in effect files: what is refused, and the files that they name.

use halofx::{Area, Effect, Scene, SceneError, Spawn, glam::Vec3, headless::Gpu};

use crate::support::*;

#[test]
fn an_impossible_emitter_is_refused_by_name() {
    let cycle = format!("from = {{ layer = 'b' }}{}from = {{ layer = 'a' }}", layer("b"));
    let crowd = format!("rate = 2e6{}from = {{ layer = 'a' }}", layer("b"));
    for (keys, key, words) in [
        ("lifetime = -1", "lifetime", "-1.0 is out of range"),
        ("lifetime = { mean = 1, spread = 2 }", "lifetime", "from -1 to 3"),
        ("rate = 1e9\nlifetime = 100", "", "state a `capacity`"),
        (&crowd, "", "the limit is 1500000"),
        (
            "colliders = [{ plane = { normal = [0, 0, 0] } }]",
            "colliders[0].plane.normal",
            "no direction",
        ),
        ("colliders = [{ plane = {}, bounce = 1.5 }]", "colliders[0].bounce", "from 0 to 1"),
        ("colliders = [{ bounce = 1 }]", "colliders[0]", "one of plane, sphere"),
        (
            "colliders = [{ plane = {}, contact = 'die', bounce = 1 }]",
            "colliders[0]",
            "does not bounce",
        ),
        (
            "colliders = [{ height_field = { heights = [[1, 2]], size = [1, 1, 1] } }]",
            "colliders[0].height_field.heights",
            "at least",
        ),
        (
            "forces = [{ radial = 1 }, { atractor = {} }]",
            "forces[1].atractor",
            "did you mean \"attractor\"?",
        ),
        ("forces = [{ radial = 1 }, { radial = 1, forward = 1 }]", "forces[1]", "one of wind"),
        ("area = { spere = 1 }", "area.spere", "did you mean \"sphere\"?"),
        ("area = 'sphere'", "area", "{ sphere = 1 }"),
        ("area = { mask = { image = [[0, 0]] } }", "area", "no area"),
        ("area = { mesh = 'absent.obj' }", "area", "absent.obj"),
        ("velocity = 5", "velocity", "{ speed, direction, angle }"),
        ("velocity = { min = [1, 1, 1], max = [2, 0, 2] }", "velocity", "above the maximum"),
        ("gravity = -9.81", "gravity", "three numbers"),
        ("looping = true", "looping", "needs `duration`"),
        ("duration = 1\nbursts = [{ time = 1 }]", "bursts[0].time", "never fire"),
        ("from = { layer = 'rocket' }", "from.layer", "\"rocket\""),
        ("from = { layer = 'a', on = 'deth' }", "from.on", "did you mean \"death\"?"),
        ("from = { layer = 'a' }", "from.layer", "cycle: [\"a\"]"),
        ("from = { layer = 'a' }\nrate = 5", "rate", "from its parent"),
        ("rate = 1\nlifetime = 5000\nprewarm = 3600", "prewarm", "over 600 s"),
    ] {
        let error = Effect::from_toml(&emitter_file(keys)).unwrap_err();
        let wanted = ["layer[0].emitter", key].join(".");
        assert!(
            error.key.as_deref() == Some(wanted.trim_end_matches('.'))
                && error.message.contains(words)
                && error.place.is_some(),
            "{keys}: {error}"
        );
    }
    assert!(
        Effect::from_toml(&emitter_file(&cycle))
            .unwrap_err()
            .message
            .contains("cycle: [\"a\", \"b\"]")
    );
}

#[test]
fn more_memory_than_the_budget_is_refused_before_any_is_taken() {
    let mut scene = Scene::new(&Gpu::new().unwrap().device).unwrap();
    let (loaded, before) = (scene.load(&emitter("rate = 1e8")).unwrap(), scene.gpu_bytes());
    assert!(
        matches!(scene.spawn(loaded, Spawn::default()), Err(SceneError::OverBudget { layer, .. }) if layer == "a")
    );
    assert_eq!(scene.gpu_bytes(), before);
}

#[test]
fn pictures_meshes_and_code_are_read_from_beside_the_file() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, bytes: &[u8]| std::fs::write(folder.path().join(name), bytes).unwrap();
    let open = |keys: &str| {
        write("effect.toml", emitter_file(keys).as_bytes());
        Effect::open(folder.path().join("effect.toml"))
            .map(|mut effect| emitter_of(&mut effect).area.clone())
    };
    let area_of = |area: Area| {
        let Area::Mesh(mesh) = area else { panic!("{area:?}") };
        mesh.triangles().iter().map(|[a, b, c]| (b - a).cross(c - a) / 2.0).collect::<Vec<_>>()
    };

    // A concave face, which a fan from its first corner would overfill.
    write("L shape.OBJ", "\u{feff}mtllib absent.mtl\r\nv 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 0 0\nv 2 0 0\nf 1 2 3 4 5 6\nf 5 6 1\n".as_bytes());
    let faces = area_of(open("area = { mesh = 'L shape.OBJ' }").unwrap());
    assert!(faces.iter().all(|face| face.z >= 0.0) && faces.iter().sum::<Vec3>() == Vec3::Z * 4.0);

    // A strip of two triangles, under a node that mirrors and stretches it.
    write("quad.bin", bytemuck::cast_slice(&[Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::X + Vec3::Y]));
    write("quad.gltf", br#"{"asset":{"version":"2.0"},"scenes":[{"nodes":[0]}],"nodes":[{"scale":[-3,1,1],"children":[1]},{"mesh":0}],
        "meshes":[{"primitives":[{"mode":5,"attributes":{"POSITION":0}}]}],"buffers":[{"uri":"quad.bin","byteLength":48}],
        "bufferViews":[{"buffer":0,"byteLength":48}],
        "accessors":[{"bufferView":0,"componentType":5126,"count":4,"type":"VEC3","min":[0,0,0],"max":[1,1,0]}]}"#);
    assert_eq!(area_of(open("area = { mesh = '.\\quad.gltf' }").unwrap()), [Vec3::Z * 1.5; 2]);

    // An uncompressed TGA of 2 by 1 pixels: half-transparent white, and opaque black.
    write(
        "mask.tga",
        &[0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0, 1, 0, 32, 8, 255, 255, 255, 51, 0, 0, 0, 255],
    );
    let Area::Mask { image, size } = open("area = { mask = { image = 'mask.tga' } }").unwrap()
    else {
        panic!()
    };
    assert_eq!((&image.values()[..], size.to_array()), (&[0.2, 0.0][..], [2.0, 1.0]));

    write("own.wgsl", b"\n\nfn motion(p: Moving) -> Moving { return q; }");
    assert!(
        open("motion = { file = 'own.wgsl' }").unwrap_err().message.contains("own.wgsl, line 3")
    );
}
