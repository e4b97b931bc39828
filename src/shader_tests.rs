//! Holds the WGSL to naga's rules, and to the Rust that feeds it.

use std::mem::offset_of;

use encase::ShaderType;
use naga::{Expression, Literal, Module, TypeInner};

use crate::{
    Distribution,
    gpu::{DepthRead, Read, Shader, SourceKind, Tuning},
    plan::{
        AGE_UNITS_PER_TICK, Account, AreaKind, EmitterBlock, Features, GROUP_SLOTS, HaloBlock,
        Outline, Piece, RawParticle, Room, SolidKind,
    },
    render::{Frame, MARKS_BYTES, ROW_WORDS, SPRITE_BYTES},
    sim::{BATCH_SPANS, Batch, CaptureBlock, ROW_TEXELS, STATE_ROW_TEXELS, Span},
    timeline::ForceCode,
};

fn shaders() -> impl Iterator<Item = Shader> {
    use DepthRead::{Multisampled, Single};
    let of_a_source = [SourceKind::Halo, SourceKind::Emitter].into_iter().flat_map(|kind| {
        let sifts = [DepthRead::None, Single, Multisampled].map(|read| Shader::Sift(kind, read));
        sifts.into_iter().chain([Shader::Inspect(kind), Shader::Gather(kind)])
    });
    of_a_source.chain([
        Shader::Tick,
        Shader::Listen,
        Shader::Allot,
        Shader::Birth,
        Shader::Fly(None, Read::Buffer),
        Shader::Fly(None, Read::Texture),
        Shader::Capture(Single),
        Shader::Capture(Multisampled),
        Shader::Quads,
        Shader::Resolve(Read::Buffer),
        Shader::Resolve(Read::Texture),
    ])
}

fn parse(shader: &Shader) -> Module {
    let text = shader.text();
    naga::front::wgsl::parse_str(&text)
        .unwrap_or_else(|error| panic!("{}", error.emit_to_string(&text)))
}

/// A struct's size, and its members' names and offsets.
fn layout(module: &Module, name: &str) -> (usize, Vec<(String, usize)>) {
    let found = module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some(name));
    let Some(TypeInner::Struct { members, span }) = found.map(|(_, ty)| &ty.inner) else {
        panic!("no struct {name}");
    };
    (
        *span as usize,
        members
            .iter()
            .map(|member| (member.name.clone().unwrap(), member.offset as usize))
            .collect(),
    )
}

fn constant(module: &Module, name: &str) -> u32 {
    let (_, constant) =
        module.constants.iter().find(|(_, each)| each.name.as_deref() == Some(name)).expect(name);
    match module.global_expressions[constant.init] {
        Expression::Literal(Literal::U32(value)) => value,
        ref other => panic!("{name} is {other:?}"),
    }
}

macro_rules! pod_layout {
    ($type:ty: $($field:ident),+) => {
        (size_of::<$type>(), vec![$((stringify!($field).to_owned(), offset_of!($type, $field))),+])
    };
}

/// The fields must be named in the order of their declaration.
macro_rules! block_layout {
    ($type:ident: $($field:ident),+) => {{
        let $type { $($field: _),+ } = $type::default();
        let declared = format!("{:?}", $type::default());
        let places = [$(declared.find(concat!(" ", stringify!($field), ":"))),+];
        assert!(places.is_sorted(), "{declared}");
        let offsets = (0..).map(|index| $type::METADATA.offset(index) as usize);
        ($type::min_size().get() as usize, [$(stringify!($field).to_owned()),+].into_iter().zip(offsets).collect())
    }};
}

#[test]
fn every_shader_is_valid_with_no_optional_capability() {
    use naga::valid::{Capabilities, ValidationFlags, Validator};
    for shader in shaders() {
        // Packing to half floats is core WebGPU, though naga lists it apart.
        let core = Capabilities::default() | Capabilities::SHADER_FLOAT16_IN_FLOAT32;
        if let Err(error) = Validator::new(ValidationFlags::all(), core).validate(&parse(&shader)) {
            panic!("{shader:?}: {}", error.emit_to_string(&shader.text()));
        }
    }
}

#[test]
fn structs_lie_in_wgsl_as_they_do_in_rust() {
    let module = parse(&Shader::Gather(SourceKind::Halo));
    assert_eq!(
        layout(&module, "Source"),
        pod_layout!(HaloBlock: stream, tiers, min_radius, width, thickness, speed, wander_amplitude,
            wander_period, wander_phase, wander_step, clock_spread, gradient_phase, min_size,
            size_range, fade_from, fade_length, fade_rate, born, ticks, ahead, track)
    );
    assert_eq!(
        layout(&module, "Span"),
        pod_layout!(Span: transform, size_scale, base, count, first_slot, first_id, first_group, first_rank,
            tint, first_tally, tallies)
    );
    assert_eq!(
        layout(&module, "Particle"),
        pod_layout!(RawParticle: position, size, velocity, rotation, color, polar, id, age, age_units, alive)
    );
    assert_eq!(layout(&module, "Batch"), block_layout!(Batch: spans, groups));
    assert_eq!(
        layout(&module, "Frame"),
        block_layout!(Frame: size, origin, splat_start, splat_end, hues, to_hues, planes, adds, depth_range,
            depth_texel, depth_sign, splat_width, sifted, corners, first_sprite, draw_index)
    );
    assert_eq!(layout(&module, "PackedSprite").0 as u64, SPRITE_BYTES);
    assert_eq!(layout(&module, "Marks").0 as u64, MARKS_BYTES);
    assert_eq!(layout(&module, "DrawArguments").0, size_of::<wgpu::util::DrawIndirectArgs>());
}

#[test]
fn an_emitters_structs_lie_in_wgsl_as_they_do_in_rust() {
    let module = parse(&Shader::Fly(None, Read::Texture));
    assert_eq!(
        layout(&module, "Source"),
        pod_layout!(EmitterBlock: stream, now, gravity, drag, min_tint, ahead, tint_range, per_speed,
            min_lifetime, lifetime_range, min_size, size_range, min_rotation, rotation_range,
            min_spin, spin_range, life_track, speed_track, step)
    );
    assert_eq!(
        layout(&module, "Account"),
        pod_layout!(Account: live, expiring, low, high, offered, dropped, first_id, births, tick, run)
    );
    assert_eq!(layout(&module, "Tally").0 as u64, Room::TALLY_BYTES);
    assert_eq!(layout(&module, "Event").0 as u64, Room::EVENT_BYTES);
    let capture = parse(&Shader::Capture(DepthRead::Single));
    assert_eq!(layout(&capture, "Capture"), block_layout!(CaptureBlock: origin, size, first));
}

#[test]
fn an_emitters_constants_agree_with_rust() {
    let (fly, birth) = (parse(&Shader::Fly(None, Read::Texture)), parse(&Shader::Birth));
    let features = Features::all().iter_names().map(|(name, feature)| (name, feature.bits()));
    for (name, value) in features.chain([
        ("STATE_ROW_TEXELS", STATE_ROW_TEXELS),
        ("MOST_LANES", Tuning::MOST_LANES),
        ("TICK_UNITS", AGE_UNITS_PER_TICK),
        ("WIND", ForceCode::Wind as u32),
        ("FORWARD", ForceCode::Forward as u32),
        ("ATTRACTOR", ForceCode::Attractor as u32),
        ("VORTEX", ForceCode::Vortex as u32),
        ("TURBULENCE", ForceCode::Turbulence as u32),
        ("PLANE", SolidKind::Plane as u32),
        ("ROUNDED_BOX", SolidKind::RoundedBox as u32),
        ("HEIGHT_FIELD", SolidKind::Heights as u32),
        ("DISTANCE_FIELD", SolidKind::Distances as u32),
        ("DEPTH", SolidKind::Depth as u32),
    ]) {
        assert_eq!(constant(&fly, name), value, "{name}");
    }
    use AreaKind::*;
    for kind in [Line, Ring, Box, Sphere, Cone, Points, Mask] {
        assert_eq!(constant(&birth, &format!("{kind:?}").to_uppercase()), kind as u32);
    }
}

#[test]
fn constants_agree_with_rust() {
    let module = parse(&Shader::Gather(SourceKind::Halo));
    for (name, value) in [
        ("GROUP_SLOTS", GROUP_SLOTS),
        ("BATCH_SPANS", BATCH_SPANS),
        ("ROW_TEXELS", ROW_TEXELS),
        ("PIECE_TEXELS", size_of::<Piece>() as u32 / 16),
        ("PEAKED", Distribution::Peaked as u32),
        ("NORMAL", Distribution::Normal as u32),
        ("DISC", Outline::Disc as u32),
        ("POINT", Outline::Point as u32),
        ("TURNED_SQUARE", Outline::TurnedSquare as u32),
    ] {
        assert_eq!(constant(&module, name), value, "{name}");
    }
    assert_eq!(constant(&parse(&Shader::Resolve(Read::Texture)), "ROW_WORDS"), ROW_WORDS);
}

/// Any one adapter takes only one of the two shapes by itself.
#[cfg(all(feature = "headless", feature = "files"))]
#[test]
fn kernels_shaped_for_a_gpu_and_for_a_software_driver_give_one_picture() {
    use crate::{
        Builtin, Drawing, Effect, Scene, Spawn, Target,
        headless::{Canvas, Gpu, Stage},
    };
    let gpu = Gpu::new().unwrap();
    let mut effects: Vec<_> =
        Builtin::ALL.iter().map(|each| Effect::from_toml(each.text).unwrap()).collect();
    effects.push(Effect { layers: effects[0].layers[2..3].to_vec(), ..effects[0].clone() });
    for effect in effects {
        let stage = Stage::grid(effect, 1, Some(20_000)).unwrap();
        let [hardware, software] = [Tuning::HARDWARE, Tuning::MESA_22].map(|tuning| {
            let mut scene = Scene::tuned(&gpu.device, tuning).unwrap();
            let loaded = scene.load(stage.effect()).unwrap();
            let instance = scene.spawn(loaded, Spawn::default()).unwrap();
            scene.seek(instance, 2.0).unwrap();
            gpu.submit(|encoder| scene.update(encoder, 0.0)).unwrap();
            let target = Target::new(wgpu::TextureFormat::Rgba16Float);
            let mut canvas = Canvas::new(&gpu, &scene, target, 333, 187).unwrap();
            [Drawing::Splats, Drawing::Quads].map(|drawing| {
                canvas.view.drawing = drawing;
                canvas.render(&gpu, &scene, &stage.camera(canvas.viewport())).unwrap()
            })
        });
        assert!(hardware[0].total_light().max_element() > 10.0);
        assert!(hardware == software);
    }
}
