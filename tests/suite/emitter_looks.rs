//! What an emitter's particles look like, in their state and on screen.

use halofx::{
    Drawing, Spawn,
    glam::{DVec3, Vec2, Vec3},
};

use crate::support::*;

#[test]
fn fuzzy_values_are_uniform_and_independent() {
    let look = "size = { mean = 2, spread = 1 }\ntint = { min = [1, 0, 0], max = [0, 0, 2] }\nrotation = { min = 0, max = 90 }\nspin = { min = 0, max = 600 }";
    let effect = emitter(&format!(
        "bursts = [{{ count = 4000 }}]\nlifetime = {{ min = 1, max = 3 }}\n[layer.look]\nalpha = [[0, 0], [1, 1]]\n{look}"
    ));
    let history = Host::new().history(&effect, 0.1);
    let shares = history[0].iter().zip(&history[6]).map(|(born, later)| {
        assert_near(born.color.x + born.color.z / 2.0, 1.0, 1e-5);
        [
            (0.1 / later.color.w - 1.0) / 2.0,
            (born.size - 1.0) / 2.0,
            born.color.x,
            born.rotation / 90.0,
            (later.rotation - born.rotation) / 60.0,
        ]
    });
    for (a, b) in (0..5).flat_map(|a| (0..5).map(move |b| (a, b))) {
        assert!(
            is_uniform(shares.clone().filter(|each| a == b || each[b] < 0.5).map(|each| each[a])),
            "{a} given {b}"
        );
    }
}

#[test]
fn looks_follow_tracks_over_life_and_speed() {
    let look = "size = 2\nsize_over_life = [[0, 1], [1, 3]]\nsize_over_speed = [[0, 1], [1, 0]]\ncolor = [[0, [1, 1, 0]], [1, [1, 0, 0]]]
        color_over_speed = [[0, [0, 1, 1]], [1, [4, 1, 1]]]\nalpha = 0.5\nalpha_over_speed = [[0, 0], [1, 1]]
        spin = 100\nspin_over_life = [[0, 0], [1, 2]]\nspin_over_speed = [[0, 0], [1, 4]]";
    let effect = emitter(&format!(
        "rate = 100\nlifetime = 2\ngravity = [5, 0, 0]\nspeed_range = 20\n[layer.look]\n{look}"
    ));
    for particle in Host::new().after(&effect, 2.5) {
        let (age, life, speed) =
            (particle.age as f32, particle.age as f32 / 2.0, particle.age as f32 / 4.0);
        assert_near(particle.size, 2.0 * (1.0 + 2.0 * life) * (1.0 - speed), 1e-3);
        assert_close(particle.color.truncate(), [4.0 * speed, 1.0 - life, 0.0], 1e-3);
        assert_near(particle.color.w, 0.5 * speed, 1e-3);
        // The integral of 100 t².
        assert_near(turn(100.0 * age.powi(3) / 3.0, particle.rotation), 0.0, 2.0);
    }
}

#[test]
fn a_turned_square_covers_its_true_area_in_each_pixel() {
    let mut host = Host::new();
    for (width, degrees, drawing) in [
        (20.0, 30.0, Drawing::Quads),
        (3.0, 200.0, Drawing::Quads),
        (3.0, 200.0, Drawing::Splats),
        (0.7, 45.0, Drawing::Splats),
        (9.0, 90.0, Drawing::Quads),
    ] {
        let effect = emitter(&format!(
            "bursts = [{{ count = 1 }}]\n[layer.look]\nshape = 'square'\nsize = {width}\nrotation = {degrees}"
        ));
        let centre = Vec2::new(0.3, 0.1);
        let picture = host.portrait(
            &effect,
            Spawn::at(Vec3::new(centre.x, 0.0, -centre.y)),
            &mut host.canvas(hdr(), 32, drawing),
            32.0,
        );
        assert_near(picture.total_light().x / f64::from(width * width), 1.0, 0.003);
        let back = Vec2::from_angle(-f32::to_radians(degrees));
        for (x, y) in (0..32).flat_map(|x| (0..32).map(move |y| (x, y))) {
            let sample = |i: u32| {
                Vec2::new(x as f32 - 16.0, 15.0 - y as f32)
                    + (Vec2::new((i % 32) as f32, (i / 32) as f32) + 0.5) / 32.0
            };
            let inside = (0..1024)
                .filter(|&i| back.rotate(sample(i) - centre).abs().max_element() < width / 2.0)
                .count();
            assert_near(picture.pixel(x, y).unwrap().x, inside as f64 / 1024.0, 0.03);
        }
    }
}

#[test]
fn every_way_of_drawing_gives_each_channel_its_light() {
    let mut host = Host::new();
    // One hue, two, three in a chain, and more than the splat buffer has.
    for color in [
        "[1, 0.5, 0.1]",
        "[[0, [1, 0, 0]], [1, [0, 0.5, 2]]]",
        "[[0, [1, 0.9, 0.5]], [0.5, [1, 0.4, 0.1]], [1, [0.3, 0.1, 0.6]]]",
        "[[0, [1, 0, 0]], [0.3, [0, 1, 0]], [0.6, [0, 0, 30]], [1, [1, 1, 0]]]",
    ] {
        let effect = emitter(&format!(
            "rate = 900\nprewarm = 1\nlifetime = {{ min = 0.2, max = 1 }}\nvelocity = {{ speed = 25, angle = 180 }}\narea = {{ disc = 9 }}
             [layer.look]\nshape = 'square'\nsize = {{ min = 0.3, max = 6 }}\ncolor = {color}\nalpha = [[0, 0.5], [1, 0]]"
        ));
        let (loaded, instance) =
            host.start(&effect, Spawn::default().tinted(halofx::Color::linear(1.0, 0.5, 2.0)));
        let light = |particle: &halofx::Particle| {
            (particle.color.truncate() * particle.color.w * particle.size.powi(2)).as_dvec3()
        };
        let wanted: DVec3 = host.particles(instance).iter().map(light).sum();
        let pictures =
            BOTH_WAYS.map(|drawing| host.render(&mut host.canvas(hdr(), 96, drawing), 96.0));
        for picture in &pictures {
            assert!(
                (picture.total_light() / wanted).abs_diff_eq(DVec3::ONE, 0.01),
                "{color}: {} and {wanted}",
                picture.total_light()
            );
        }
        let pixels = pictures[0].pixels().iter().zip(pictures[1].pixels());
        pixels.for_each(|(quads, splats)| {
            assert_close(*splats, *quads, 0.002 + 0.02 * quads.length())
        });
        host.scene.unload(loaded).unwrap();
    }
}

#[test]
fn a_pixel_of_several_hues_fills_up_and_never_wraps() {
    let mut host = Host::new();
    for (count, wanted) in
        [(8000, [8000.0, 2000.0]), (30_000, [8184.0, 7500.0]), (300_000, [8184.0; 2])]
    {
        let point = |color| {
            format!(
                "bursts = [{{ count = {count} }}]\n[layer.look]\nshape = 'point'\ncolor = {color}"
            )
        };
        let effect = emitter(&[point("[1, 0, 0]"), layer("b"), point("[0, 0, 0.25]")].concat());
        let light = host
            .portrait(&effect, Spawn::default(), &mut host.canvas(hdr(), 9, Drawing::Splats), 9.0)
            .total_light();
        assert!(
            (light / DVec3::new(wanted[0], 1.0, wanted[1]))
                .abs_diff_eq(DVec3::new(1.0, 0.0, 1.0), 0.002),
            "{light}"
        );
    }
}

#[test]
fn particles_are_drawn_wherever_they_have_got_to() {
    // The view plans with bounds that the CPU works out, and must never cut a particle off.
    let keys = "rate = 300\nlifetime = { min = 1, max = 2 }\narea = { sphere = 1 }\nvelocity = { min = [2, -1, -9], max = [6, 1, 3] }\ngravity = [-5, 0, 2]\ndrag = 0.3\n[layer.look]\nshape = 'point'";
    let mut twins = Twins::new(&emitter(keys));
    let mut canvas = twins.host.canvas(hdr(), 128, Drawing::Splats);
    for frame in 0..90 {
        match frame {
            25..35 => twins.set_transform(at(0.0, 0.0, frame as f32 - 24.0)),
            50 => twins.edit(|effect| emitter_of(effect).gravity = Vec3::new(9.0, 0.0, -9.0)),
            75 => twins.control(halofx::Control::Teleport(at(900.0, 0.0, 0.0))),
            _ => {}
        }
        twins.update(0.11);
        let in_view =
            twins.particles().iter().filter(|particle| particle.position.x < 64.0).count();
        assert_near(twins.host.render(&mut canvas, 128.0).total_light().x, in_view as f64, 0.1);
        assert!(in_view > 0);
    }
    twins.update(6.0);
    twins.host.render(&mut canvas, 128.0);
    assert_eq!(canvas.view.stats().dispatches, 0);
}

#[test]
fn a_particle_is_drawn_at_the_top_of_its_arc_and_after_gravity_turns() {
    let keys = "bursts = [{ count = 1 }]\nlifetime = 2\nvelocity = [20, 0, 0]\ngravity = [-20, 0, 0]\n[layer.look]\nshape = 'point'";
    let mut twins = Twins::new(&emitter(keys));
    let mut canvas = twins.host.canvas(hdr(), 64, Drawing::Splats);
    for gravity in [Vec3::X * -20.0, Vec3::Z * 40.0] {
        twins.edit(|effect| emitter_of(effect).gravity = gravity);
        twins.update(0.9);
        assert_near(twins.host.render(&mut canvas, 64.0).total_light().x, 1.0, 1e-3);
    }
}
