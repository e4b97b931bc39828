//! Both ways of drawing give the light that the formulas say.

use std::f32::consts::PI;

use halofx::{
    Blend, Camera, Color, Drawing, Effect, Fuzzy, Halo, Layer, Look, Shape, Spawn, Target, Track,
    glam::{Vec2, Vec3},
    wgpu::TextureFormat,
};

use crate::support::*;

fn area(shape: Shape, width: f32) -> f32 {
    match shape {
        Shape::Disc => PI / 4.0 * width * width,
        Shape::Square => width * width,
        _ => 1.0,
    }
}

#[test]
fn total_light_is_count_times_alpha_times_area() {
    let mut host = Host::new();
    for (format, samples) in [
        (TextureFormat::Rgba16Float, 1),
        (TextureFormat::Rgba16Float, 4),
        (TextureFormat::Rgba8UnormSrgb, 1),
    ] {
        for drawing in BOTH_WAYS {
            let mut canvas = host.canvas(Target::new(format).with_samples(samples), 512, drawing);
            for shape in [Shape::Disc, Shape::Square, Shape::Point] {
                for width in [1.0 / 3.0, 0.9, 1.5, 2.5, 3.9, 4.1, 8.0] {
                    // One world unit is 20 pixels.
                    let look = Look {
                        shape,
                        size: (width / 20.0).into(),
                        alpha: 0.15.into(),
                        ..Look::default()
                    };
                    let picture = host.portrait(
                        &ring(counted(600), look),
                        Spawn::default(),
                        &mut canvas,
                        25.6,
                    );
                    let share =
                        picture.total_light().y / f64::from(600.0 * 0.15 * area(shape, width));
                    assert!(
                        (share - 1.0).abs() < 0.03,
                        "{share}: {shape:?} {width} {drawing:?} {format:?} x{samples}"
                    );
                    let splatted =
                        drawing == Drawing::Splats && (width < 4.0 || shape == Shape::Point);
                    assert_eq!(canvas.view.stats().splat_particles, if splatted { 600 } else { 0 });
                }
            }
        }
    }
}

#[test]
fn each_pixel_gets_the_area_that_is_covered_wherever_the_particle_stands() {
    const SIDE: u32 = 32;
    const SAMPLES: u32 = 64;
    let mut host = Host::new();
    for drawing in BOTH_WAYS {
        let mut canvas = host.canvas(hdr(), SIDE, drawing);
        for (shape, width) in [Shape::Disc, Shape::Square]
            .into_iter()
            .flat_map(|s| [0.4, 1.0, 1.9, 3.7, 9.0, 21.0].map(|w| (s, w)))
        {
            for offset in [Vec2::ZERO, Vec2::new(0.5, 0.5), Vec2::new(0.13, -0.71)] {
                let effect = ring(heap(1), Look { shape, ..pixels_wide(width) });
                let picture = host.portrait(
                    &effect,
                    Spawn::at(Vec3::new(offset.x, 0.0, offset.y)),
                    &mut canvas,
                    SIDE as f32,
                );
                let inside = |point: Vec2| match shape {
                    Shape::Disc => point.length() < width / 2.0,
                    _ => point.abs().max_element() < width / 2.0,
                };
                for (index, pixel) in (0..).zip(picture.pixels()) {
                    let corner = Vec2::new((index % SIDE) as f32, (index / SIDE) as f32)
                        - SIDE as f32 / 2.0
                        - offset;
                    let sample = |i: u32| {
                        corner
                            + (Vec2::new((i % SAMPLES) as f32, (i / SAMPLES) as f32) + 0.5)
                                / SAMPLES as f32
                    };
                    let near = corner.length() < width + 2.0;
                    let hits = if near {
                        (0..SAMPLES * SAMPLES).filter(|&i| inside(sample(i))).count()
                    } else {
                        0
                    };
                    let wanted = hits as f32 / (SAMPLES * SAMPLES) as f32;
                    // Above 16 pixels a disc's rim is a ramp, which is up to 0.05 off at 45 degrees.
                    let within = if width > 16.0 { 0.06 } else { 0.02 };
                    assert!(
                        (pixel.x - wanted).abs() < within,
                        "{pixel} for {wanted}: {shape:?} {width} {drawing:?}"
                    );
                }
                // The same total at every offset is the absence of flicker.
                assert_near(picture.total_light().x / f64::from(area(shape, width)), 1.0, 0.004);
            }
        }
    }
}

#[test]
fn light_falls_where_the_particles_are_in_their_own_colours() {
    let red_to_blue =
        Track::linear([(0.0, Color::linear(1.0, 0.0, 0.0)), (1.0, Color::linear(0.0, 0.5, 2.0))]);
    let hue = |red, green, blue| Track::from(Color::linear(red, green, blue));
    let hues = [hue(2.0, 1.0, 0.0), hue(0.0, 0.3, 0.3), hue(0.1, 0.2, 0.9), hue(1.0, 0.0, 1.0)];
    // One, two and three hues have planes of their own. Four, or a gradient, take red, green and blue.
    for colors in [&hues[..1], &hues[..2], &hues[..3], &hues[..], &[red_to_blue]] {
        let layer = |(index, color): (usize, &Track<Color>)| {
            let look = Look {
                shape: Shape::Point,
                color: color.clone(),
                alpha: 0.25.into(),
                ..Look::default()
            };
            Layer::new(index.to_string(), Halo { thickness: 3.0, ..counted(150) }, look)
        };
        let mut twins = Twins::new(&Effect::new(colors.iter().enumerate().map(layer)));
        twins.update(1.01);
        for drawing in BOTH_WAYS {
            let mut canvas = twins.host.canvas(hdr(), 101, drawing);
            // Close enough that some particles are out of the picture or behind the eye.
            let camera =
                Camera::perspective(Vec3::new(1.0, 3.0, 7.0), Vec3::ZERO, 80.0, canvas.viewport());
            let picture = canvas.render(&twins.host.gpu, &twins.host.scene, &camera).unwrap();
            let mut wanted = vec![Vec3::ZERO; 101 * 101];
            for particle in twins.particles() {
                let ndc = (camera.projection * camera.view).project_point3(particle.position);
                if ndc.x.abs() < 1.0 && ndc.y.abs() < 1.0 && (0.0..1.0).contains(&ndc.z) {
                    let [x, y] = [ndc.x + 1.0, 1.0 - ndc.y].map(|part| (part * 50.5) as usize);
                    wanted[y * 101 + x] += particle.color.truncate() * particle.color.w;
                }
            }
            assert!(
                (30..150 * colors.len())
                    .contains(&wanted.iter().filter(|pixel| **pixel != Vec3::ZERO).count())
            );
            assert!(
                picture
                    .pixels()
                    .iter()
                    .zip(wanted)
                    .all(|(found, wanted)| found.abs_diff_eq(wanted, 0.005)),
                "{drawing:?}"
            );
        }
    }
}

#[test]
fn world_sizes_shrink_with_distance_and_pixel_sizes_do_not() {
    let mut host = Host::new();
    let mut canvas = host.canvas(hdr(), 200, Drawing::Auto);
    for (look, widths) in [
        (Look { size: 1.0.into(), ..Look::default() }, [10.0, 2.5]),
        (pixels_wide(3.0), [3.0, 3.0]),
    ] {
        let (loaded, _) = host.start(&ring(heap(1), look), Spawn::default());
        for (distance, width) in [10.0, 40.0].into_iter().zip(widths) {
            let camera =
                Camera::perspective(Vec3::Z * distance, Vec3::ZERO, 90.0, canvas.viewport());
            let light = canvas.render(&host.gpu, &host.scene, &camera).unwrap().total_light().x;
            assert_near(light / f64::from(area(Shape::Disc, width)), 1.0, 0.004);
        }
        host.scene.unload(loaded).unwrap();
    }
}

#[test]
fn a_layer_split_between_splats_and_quads_looks_like_quads_alone() {
    let mut host = Host::new();
    let look = Look { size: Fuzzy { min: 0.2, max: 9.0 }, alpha: 0.02.into(), ..pixels_wide(0.0) };
    host.start(&ring(counted(9000), look), Spawn::default());
    // The whole ring, and then a part, whose unseen particles are sifted out.
    for height in [26.0, 14.0] {
        let mut canvases = BOTH_WAYS.map(|drawing| host.canvas(hdr(), 400, drawing));
        let [quads, mixed] = canvases.each_mut().map(|canvas| host.render(canvas, height));
        assert_eq!(canvases[1].view.stats().mixed_particles, 9000);
        assert!(quads.total_light().x > 500.0);
        assert!(worst_difference(&quads, &mixed) < 0.002);
        assert!(mixed == host.render(&mut canvases[1], height), "two frames of one state differ");
    }
}

#[test]
fn splats_keep_light_too_faint_to_count_alone() {
    let mut host = Host::new();
    let mut canvas = host.canvas(hdr(), 16, Drawing::Splats);
    let look = Look { shape: Shape::Square, alpha: 1e-5.into(), ..pixels_wide(0.5) };
    let picture = host.portrait(&ring(counted(200_000), look), Spawn::default(), &mut canvas, 30.0);
    assert_near(picture.total_light().x, 0.5, 0.015);
}

#[test]
fn splats_saturate_and_never_wrap() {
    let mut host = Host::new();
    let mut canvas = host.canvas(hdr(), 2, Drawing::Splats);
    // Every word of a block, and sums that would wrap to exactly nothing.
    for (count, wanted) in [(128, 32_768.0), (256, 65_504.0), (100_096, 65_504.0)] {
        let red = Color::linear(256.0, 0.0, 0.0);
        // Each of several hues has a smaller range.
        for (color, wanted) in [
            (Track::from(red), wanted),
            (Track::linear([(0.0, red), (1.0, Color::linear(256.0, 1.0, 0.0))]), 8184.0),
        ] {
            let look = Look { shape: Shape::Square, color, ..pixels_wide(2.0) };
            let picture =
                host.portrait(&ring(heap(count), look), Spawn::default(), &mut canvas, 1000.0);
            picture.pixels().iter().for_each(|pixel| assert_near(pixel.x, wanted, 32.0));
        }
    }
}

#[test]
fn a_plain_8_bit_target_shows_one_particle_as_an_srgb_one_does() {
    let mut host = Host::new();
    for (blend, drawing) in [
        (Blend::Additive, Drawing::Splats),
        (Blend::Additive, Drawing::Quads),
        (Blend::Alpha, Drawing::Quads),
    ] {
        let look = Look {
            blend,
            color: Color::srgb(255, 136, 20).into(),
            alpha: 0.4.into(),
            ..pixels_wide(3.3)
        };
        let [srgb, rgba, bgra] =
            [TextureFormat::Rgba8UnormSrgb, TextureFormat::Rgba8Unorm, TextureFormat::Bgra8Unorm]
                .map(|format| {
                    let mut canvas = host.canvas(Target::new(format), 8, drawing);
                    host.portrait(&ring(heap(1), look.clone()), Spawn::default(), &mut canvas, 8.0)
                });
        assert_near(srgb.pixel(4, 4).unwrap().x, 0.4, 0.01);
        assert!(srgb.difference(&rgba).unwrap().worst <= 1 && rgba == bgra);
    }
}

#[test]
fn alpha_covers_and_additive_adds() {
    let mut host = Host::new();
    let mut canvas = host.canvas(hdr(), 8, Drawing::Splats);
    canvas.background = Color::linear(0.0, 0.0, 0.8);
    for (blend, wanted) in
        [(Blend::Alpha, Vec3::new(0.875, 0.0, 0.1)), (Blend::Additive, Vec3::new(1.5, 0.0, 0.8))]
    {
        let look = Look {
            blend,
            color: Color::linear(1.0, 0.0, 0.0).into(),
            alpha: 0.5.into(),
            ..pixels_wide(3.5)
        };
        let picture = host.portrait(&ring(heap(3), look), Spawn::default(), &mut canvas, 8.0);
        assert!(picture.pixel(4, 4).unwrap().abs_diff_eq(wanted, 0.002), "{blend:?}");
        assert!(picture.pixel(0, 0).unwrap().abs_diff_eq(canvas.background.0, 0.001));
    }
}

#[test]
fn an_alpha_particle_hides_as_much_as_it_covers() {
    let mut host = Host::new();
    let mut canvas = host.canvas(hdr(), 8, Drawing::Auto);
    canvas.background = Color::WHITE;
    for width in [0.5, 3.3] {
        let look = Look { blend: Blend::Alpha, color: Color::BLACK.into(), ..pixels_wide(width) };
        let picture = host.portrait(&ring(heap(1), look), Spawn::default(), &mut canvas, 8.0);
        assert_near(64.0 - picture.total_light().x, area(Shape::Disc, width), 0.01);
    }
}
