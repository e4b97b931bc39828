//! Each event gives its births once, at its own time and place.

use std::collections::BTreeMap;

use halofx::{Collider, Contact, Solid, Spawn, glam::Vec3};

use crate::support::*;

fn family(parent: &str, child: &str) -> halofx::Effect {
    emitter(&format!("{parent}{}{child}", layer("b")))
}

#[test]
fn each_birth_and_death_fires_once_where_it_happened() {
    let mut host = Host::new();
    // Some parents die in the tick of their birth, and their slots are used again at once.
    let parent = "rate = 3000\nduration = 1\nlifetime = { min = 0.001, max = 0.5 }\narea = { line = 100 }\nvelocity = [0, 4, 0]";
    for on in ["birth", "death"] {
        let children = host.after(
            &family(
                parent,
                &format!("from = {{ layer = 'a', on = '{on}', count = 3 }}\nlifetime = 9"),
            ),
            2.0,
        );
        assert!(children.iter().map(|child| child.id).eq(0..9000));
        let mut births: Vec<_> =
            children
                .chunks(3)
                .map(|brood| {
                    assert!(
                        brood.iter().all(|child| child.position == brood[0].position
                            && child.age == brood[0].age)
                    );
                    2.0 - brood[0].age - f64::from(brood[0].position.y) / 4.0
                })
                .collect();
        births.sort_by(f64::total_cmp);
        births
            .into_iter()
            .zip(1..)
            .for_each(|(time, number)| assert_near(time, f64::from(number) / 3000.0, 1e-4));
        assert_eq!(children.iter().any(|child| child.position.y > 1.9), on == "death");
    }
}

#[test]
fn there_is_room_when_parents_of_every_age_die_together() {
    let parent = "rate = 100\nduration = 1\nlifetime = 2\nworld_mask = 1";
    let mut host = Host::new();
    let (_, instance) = host.start(
        &family(parent, "from = { layer = 'a', count = 9 }\nlifetime = 0.1"),
        Spawn::default(),
    );
    host.update(1.5);
    let flood = Solid::Plane { point: Vec3::Y, normal: Vec3::Y };
    host.scene.world.add_collider(&Collider { contact: Contact::Die, ..flood.into() }, 1).unwrap();
    host.update(2.0 * TICK);
    assert_eq!((host.report(instance).live(), host.report(instance).dropped()), (900, 0));
}

#[test]
fn rain_splashes_on_the_plane_and_nothing_is_ever_under_it() {
    let mut effect = family(
        "rate = 400\nduration = 0.5\nlifetime = 3\narea = { disc = 5 }\ngravity = [0, -10, 0]\ncolliders = [{ plane = {}, contact = 'die' }]",
        "from = { layer = 'a', on = 'collision', count = 4 }\nlifetime = 9\nvelocity = { speed = 2, angle = 60 }\ngravity = [0, -10, 0]\ncolliders = [{ plane = {}, bounce = 0.3 }]",
    );
    effect.layers[0].position = Vec3::Y * 20.0;
    let mut host = Host::new();
    let last = host.after(&effect, 3.0);
    assert!(last.len() == 800 && last.iter().all(|particle| particle.layer == 1));
    last.iter().for_each(|splash| {
        assert_near(splash.age, 1.0 - f64::from(splash.id / 4 + 1) / 400.0, 2e-4)
    });

    // Between ticks too, whether the next tick has run early or waits for a moving emitter.
    for drift in [0.0, 1e-3] {
        let (loaded, instance) = host.start(&effect, Spawn::default());
        host.update(1.9);
        for frame in 0..200 {
            host.scene.set_transform(instance, at(drift * frame as f32, 0.0, 0.0)).unwrap();
            host.update(1.0 / 217.0);
            for particle in host.particles(instance) {
                assert!(
                    particle.position.y >= 0.0
                        && (particle.layer == 0
                            || particle.position.y < 2.0 * particle.age as f32 + 0.001),
                    "{particle:?}"
                );
            }
        }
        host.scene.unload(loaded).unwrap();
    }
}

#[test]
fn every_bounce_fires_and_resting_does_not() {
    let child = "from = { layer = 'a', on = 'collision' }\nlifetime = 99";
    let mut host = Host::new();
    let ball = "bursts = [{ count = 1 }]\nlifetime = 99\nvelocity = [1, 10, 0]\ngravity = [0, -10, 0]\ncolliders = [{ plane = {}, bounce = 0.5 }]";
    let marks = of_layer(&host.history(&family(ball, child), 7.0)[420], 1);
    // The speed halves from 10 until a hop would be shorter than two ticks.
    assert_eq!(marks.len(), 6);
    for (mark, landing) in marks.iter().zip([2.0, 3.0, 3.5, 3.75, 3.875, 3.9375]) {
        assert_close(mark.position, [landing, 0.0, 0.0], 0.001);
        assert_near(7.0 - mark.age, landing, 0.001);
    }
    // Between two walls, it strikes twice in some ticks.
    let rattle = "bursts = [{ count = 1 }]\nlifetime = 99\nvelocity = [100, 0, 0]\ncolliders = [{ box = { size = [1.0005, 9, 9] }, keep = 'in', bounce = 1 }]";
    let marks = of_layer(&host.history(&family(rattle, child), 1.0)[60], 1);
    assert_eq!(marks.len(), 100);
    marks.iter().for_each(|mark| {
        assert_near(mark.position.x, if mark.id % 2 == 0 { 0.5 } else { -0.5 }, 1e-4)
    });
}

#[test]
fn trails_are_even_in_time_or_in_distance() {
    let parent = "bursts = [{ time = 0.004, count = 1 }]\nlifetime = 2\ngravity = [10, 0, 0]";
    let mut host = Host::new();
    let by_rate = host
        .history(&family(parent, "from = { layer = 'a', on = { rate = 250 } }\nlifetime = 9"), 3.0)
        .pop()
        .unwrap();
    assert_eq!(by_rate.len(), 500);
    for child in by_rate {
        let flown = f64::from(child.id + 1) / 250.0;
        assert_near(child.age, 2.996 - flown, 2e-4);
        assert_near(child.position.x, 5.0 * flown * flown, 0.002);
    }
    let by_distance = host
        .history(
            &family(parent, "from = { layer = 'a', on = { distance = 0.03 } }\nlifetime = 9"),
            3.0,
        )
        .pop()
        .unwrap();
    assert_eq!(by_distance.len(), 666);
    by_distance
        .iter()
        .for_each(|child| assert_near(child.position.x, f64::from(child.id + 1) * 0.03, 1e-4));
}

#[test]
fn children_inherit_velocity_and_colour_and_can_align() {
    let parent = "bursts = [{ count = 1 }]\nvelocity = [4, 0, 0]\n[layer.look]\ncolor = [[0, [1, 1, 1]], [1, [2, 0.5, 0]]]";
    let child = "from = { layer = 'a', inherit_color = true, align = true }\ninherit_velocity = 0.5\nvelocity = [0, 3, 0]\n[layer.look]\ncolor = [1, 0.5, 1]";
    let mut host = Host::new();
    let heir = host.after(&family(parent, child), 1.5)[0];
    assert_close(heir.velocity, [5.0, 0.0, 0.0], 1e-4);
    assert_close(heir.position, [6.5, 0.0, 0.0], 1e-4);
    assert_close(heir.color.truncate(), [2.0, 0.25, 0.0], 1e-5);

    let wall = "bursts = [{ count = 1 }]\nvelocity = [4, 0, 0]\ncolliders = [{ plane = { point = [1, 0, 0], normal = [-1, 0, 1] }, contact = 'stick' }]";
    let spark = of_layer(
        &host.after(
            &family(
                wall,
                "from = { layer = 'a', on = 'collision', align = true }\nvelocity = [0, 1, 0]",
            ),
            0.5,
        ),
        1,
    )[0];
    assert_close(spark.velocity, Vec3::new(-1.0, 0.0, 1.0).normalize(), 1e-5);
}

#[test]
fn generations_follow_in_one_tick_whatever_their_order_and_space() {
    let text = format!(
        "from = {{ layer = 'b', on = 'birth', count = {{ min = 1, max = 3 }} }}\nspace = 'local'{}from = {{ layer = 'c', on = 'birth', count = 30 }}{}bursts = [{{ count = 100 }}]\nspace = 'local'\narea = {{ points = [[1, 0, 0]] }}",
        layer("b"),
        layer("c")
    );
    let particles =
        Twins::on(Host::new(), &emitter(&text), Spawn::at(Vec3::Y).scaled(2.0)).particles();
    particles.iter().for_each(|particle| assert_close(particle.position, [2.0, 1.0, 0.0], 1e-5));
    let mut counts = BTreeMap::new();
    particles.iter().for_each(|particle| *counts.entry(particle.layer).or_insert(0.0) += 1.0);
    assert_eq!((counts[&2], counts[&1]), (100.0, 3000.0));
    assert_near(counts[&0], 6000.0, 200.0);
}
