//! The `halofx` tool, run as a user runs it.

use std::{
    fs,
    process::{Command, Output, Stdio},
};

use halofx::{Effect, Reference, Spawn, headless::Picture};
use serde_json::Value;
use tempfile::TempDir;

use crate::support::*;

const SMALL: &str =
    "[[layer]]\nname = 'a'\nhalo = { count = 30 }\n[[layer]]\nname = 'b'\nhalo = { count = 20 }";
const NO_ADAPTER: (&str, &str) = ("WGPU_BACKEND", "noop");

/// A folder that holds `small.toml`.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write("small.toml", SMALL);
        folder
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    fn command(&self, line: &str) -> Command {
        // `scripts/bundle` runs these tests away from the folder that they were built in.
        let tool = std::env::var_os("HALOFX").unwrap_or(env!("CARGO_BIN_EXE_halofx").into());
        let mut command = Command::new(tool);
        command.current_dir(&self.0).args(line.split(' '));
        command
    }

    #[track_caller]
    fn run(&self, line: &str) -> String {
        succeeded(self.command(line).output().unwrap())
    }

    fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.run(line)).unwrap()
    }

    fn picture(&self, line: &str) -> Picture {
        self.run(&format!("render {line} -o out.png"));
        Picture::from_png(&fs::read(self.0.path().join("out.png")).unwrap()).unwrap()
    }
}

#[test]
fn every_command_takes_an_emitter() {
    let folder = Folder::new();
    let sparks = "from = { layer = 'a', count = 5 }\ngravity = [0, -9, 0]\ncolliders = [{ plane = { point = [0, -1, 0] } }]";
    folder.write(
        "spray.toml",
        &emitter_file(&format!(
            "rate = 50\nvelocity = {{ speed = 2, angle = 40 }}{}{sparks}",
            layer("b")
        )),
    );
    assert_eq!(folder.json("check spray.toml --json")["particles"], 300);
    assert_eq!(folder.json("compare spray.toml --json --time 3 --fps 25")["agrees"], true);
    assert_eq!(
        folder
            .json("bench spray.toml --json --frames 2 --particles 7200 --instances 4 --size 64x64")
            ["particles"],
        7200
    );
    for options in ["--fps 7", "--backend cpu"] {
        let dump = folder.run(&format!("dump spray.toml --time 3 {options}"));
        let ids = |layer: &str| {
            dump.lines()
                .filter_map(|row| row.strip_prefix(layer)?.split(',').next()?.parse().ok())
                .collect::<Vec<u32>>()
        };
        assert!(ids("a,").into_iter().eq(100..150) && ids("b,").into_iter().eq(250..500));
    }
    // It is framed: lit, and clear of the edges.
    let picture = folder.picture("spray.toml --size 160x90");
    assert!(
        picture.total_light().x > 20.0 && (0..160).all(|x| picture.pixel(x, 0).unwrap().x == 0.0)
    );
}

#[track_caller]
fn succeeded(output: Output) -> String {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn dump_prints_floats_that_round_trip_and_needs_no_adapter_on_the_cpu() {
    let folder = Folder::new();
    let text = succeeded(
        folder
            .command("dump small.toml --backend cpu --time 0.51 --seed 3")
            .envs([NO_ADAPTER])
            .output()
            .unwrap(),
    );
    let mut reference = Reference::new(
        &Effect::from_toml(SMALL).unwrap(),
        Spawn { seed: Some(3), ..Spawn::default() },
    )
    .unwrap();
    reference.update(31.0 / 60.0);
    let mut lines = text.lines();
    assert_eq!(lines.next(), Some("layer,id,x,y,z,vx,vy,vz,age,size,r,g,b,a,radius,angle,clock"));
    assert_eq!(lines.clone().count(), 50);
    for (line, p) in lines.zip(reference.particles()) {
        let (layer, numbers) = line.split_once(',').unwrap();
        let wanted = [
            &[p.id as f32][..],
            &p.position.to_array(),
            &p.velocity.to_array(),
            &[p.age as f32, p.size],
            &p.color.to_array(),
            &[p.radius, p.angle, p.clock],
        ];
        assert_eq!(layer, ["a", "b"][p.layer]);
        assert_eq!(
            numbers.split(',').map(|number| number.parse().unwrap()).collect::<Vec<f32>>(),
            wanted.concat()
        );
    }
    let at_any_rate = folder.run("dump small.toml --time 1.01");
    for fps in ["0.3", "7", "59.94", "1000"] {
        assert_eq!(folder.run(&format!("dump small.toml --time 1.01 --fps {fps}")), at_any_rate);
    }
}

#[test]
fn instances_share_the_particles_and_get_a_column() {
    let folder = Folder::new();
    let ids = |backend: &str| {
        let text = folder
            .run(&format!("dump small.toml --instances 3 --particles 101 --backend {backend}"));
        assert!(text.lines().next().unwrap().ends_with(",clock,instance"));
        let cells = |line: &str| line.split(',').map(String::from).collect::<Vec<_>>();
        text.lines()
            .skip(1)
            .map(cells)
            .map(|cells| [0, 1, 17].map(|column| cells[column].clone()))
            .collect::<Vec<_>>()
    };
    assert_eq!(ids("gpu").len(), 101);
    assert_eq!(ids("gpu"), ids("cpu"));
}

#[test]
fn a_layer_name_stays_text() {
    let folder = Folder::new();
    folder.write("odd.toml", "[[layer]]\nname = \"=1+1, \\\"é\\\"\\n\"\nhalo = { count = 1 }");
    assert!(folder.run("dump odd.toml --backend cpu").contains("\n\"'=1+1, \"\"é\"\"\n\",0,"));
    assert_eq!(folder.json("check odd.toml --json")["layers"][0]["name"], "=1+1, \"é\"\n");
}

#[test]
fn render_follows_the_preview_and_frames_an_effect_without_one() {
    let folder = Folder::new();
    let dot = "[[layer]]\nposition = [2, 1, 0]\nhalo = { count = 1, min_radius = 0, max_radius = 1e-6 }\n\
               look = { shape = 'square', size = 1, color = '#ff8800' }";
    for lens in ["height = 10", "fov = 90"] {
        folder.write(
            "dot.toml",
            &format!("[preview]\neye = [0, 0, 5]\n{lens}\nbackground = '#000040'\n{dot}"),
        );
        let picture = folder.picture("dot.toml --size 200x100");
        let level = |x, y| halofx::Color(picture.pixel(x, y).unwrap()).to_srgb();
        assert_eq!([level(115, 35), level(124, 44)], [[255, 136, 64]; 2]);
        assert_eq!([level(114, 35), level(124, 45)], [[0, 0, 64]; 2]);
    }

    folder.write("far.toml", "[[layer]]\nposition = [900, 0, 0]\nhalo = { count = 999 }\nlook = { shape = 'point', alpha = 0.1 }");
    for options in [
        "--size 300x90",
        "--size 90x300 --draw quads",
        "--size 300x200 --instances 5 --particles 999",
    ] {
        assert_near(folder.picture(&format!("far.toml {options}")).total_light().x, 99.9, 1.5);
    }
}

#[test]
fn a_tilted_ring_is_not_framed_edge_on() {
    let folder = Folder::new();
    folder.write(
        "tilted.toml",
        "[[layer]]\nrotation = [-35, 0, 0]\nhalo = {}\nlook = { shape = 'point' }",
    );
    let picture = folder.picture("tilted.toml --size 100x100");
    assert!(
        picture.pixels().chunks(100).filter(|row| row.iter().any(|pixel| pixel.x > 0.0)).count()
            > 30
    );
}

#[test]
fn compare_exits_by_its_verdict() {
    let folder = Folder::new();
    let report = folder.json("compare small.toml --time 1 --json");
    assert_eq!((&report["agrees"], &report["checks"]), (&Value::from(true), &Value::from(61)));
    let strict = folder.command("compare small.toml --tolerance 0").output().unwrap();
    assert_eq!(strict.status.code(), Some(1));
    assert!(
        String::from_utf8_lossy(&strict.stdout).contains("differ first at tick 0, in particle")
    );
}

#[test]
fn bench_and_check_report_their_fixed_names() {
    let folder = Folder::new();
    for mode in ["sim", "frame"] {
        let report = folder.json(&format!(
            "bench halo --particles 1000 --size 64x64 --frames 3 --mode {mode} --json"
        ));
        let number = |name: &str| report[name].as_f64().unwrap();
        assert!(
            report["adapter"].is_string()
                && number("particles") == 1000.0
                && number("gpu_bytes") >= 4000.0
        );
        assert!(number("min_ms") <= number("median_ms") && number("median_ms") <= number("max_ms"));
        assert!(
            number("first_frame_ms") > 0.0
                && report["pass_ms"]["draw"].is_number() == (mode == "frame")
        );
    }
    let text = succeeded(
        folder
            .command("check small.toml --particles 64e2 --instances 2 --json")
            .envs([NO_ADAPTER])
            .output()
            .unwrap(),
    );
    let wanted = serde_json::json!({ "name": "a", "capacity": 3840, "gpu_bytes": 3840 * 4 });
    assert_eq!(serde_json::from_str::<Value>(&text).unwrap()["layers"][0], wanted);
}

#[test]
fn every_listed_effect_prints_a_file_that_loads() {
    let folder = Folder::new();
    let list = folder.run("list");
    assert!(list.starts_with("halo "));
    for name in list.lines().map(|line| line.split(' ').next().unwrap()) {
        folder.write("new.toml", &folder.run(&format!("new {name}")));
        assert_eq!(
            folder.json("check new.toml --json"),
            folder.json(&format!("check {name} --json"))
        );
    }
}

#[test]
fn bad_input_exits_with_2_before_any_adapter_is_needed() {
    let folder = Folder::new();
    folder.write("typo.toml", "[[layer]]\n[layer.halo]\nsped = 1");
    for (line, words) in [
        (
            "check typo.toml",
            "typo.toml:3:1: layer[0].halo.sped: unknown key \"sped\"; did you mean \"speed\"?",
        ),
        (
            "render missing.toml -o a.png",
            "\"missing.toml\" is neither a file nor a built-in effect",
        ),
        ("new hallo", "\"hallo\" is not a built-in effect"),
        ("render halo -o a.jpg", "end the name in .png"),
        ("render halo -o nowhere/a.png", "folder does not exist"),
        ("render halo -o a.png --size 0x10", "from 1 to 8192"),
        ("dump halo --time -1", "--time"),
        ("dump halo --time nan", "--time"),
        ("dump halo --fps 0", "--fps"),
        ("dump halo --instances 0", "--instances"),
        ("dump halo --instances 100000", "the tool allows 2.00 GiB"),
        ("bench halo --frames 0", "--frames"),
    ] {
        let output = folder.command(line).envs([NO_ADAPTER]).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(2) && message.contains(words) && output.stdout.is_empty(),
            "{line}: {message}"
        );
    }
}

#[test]
fn no_adapter_exits_with_3_and_keeps_the_old_picture() {
    let folder = Folder::new();
    folder.write("a.png", "old");
    for (variable, words) in [
        (NO_ADAPTER, "mesa-vulkan-drivers"),
        (("WGPU_ADAPTER_NAME", "no such card"), "\"no such card\""),
    ] {
        let output = folder.command("render halo -o a.png").envs([variable]).output().unwrap();
        assert!(
            output.status.code() == Some(3)
                && String::from_utf8_lossy(&output.stderr).contains(words),
            "{output:?}"
        );
    }
    assert_eq!(fs::read(folder.0.path().join("a.png")).unwrap(), b"old");
}

#[test]
fn a_closed_pipe_is_quiet() {
    let folder = Folder::new();
    let mut command = folder.command("dump halo --backend cpu --time 0");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}
