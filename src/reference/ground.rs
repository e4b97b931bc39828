//! The twin of `sim/ground.wgsl`.

use glam::Vec3;

use super::vector::{TINY, flatten, unit_or};

#[derive(Clone, Copy, Default)]
pub struct Ground {
    pub colliders: [Option<usize>; 3],
    normals: [Vec3; 3],
    frictions: Vec3,
}

#[derive(Clone, Copy)]
pub struct Slide {
    pub velocity: Vec3,
    pub acceleration: Vec3,
}

pub fn stand_on(
    ground: Ground,
    collider: usize,
    normal: Vec3,
    friction: f32,
    velocity: Vec3,
    gentle: f32,
) -> Ground {
    let kept = ground.normals.map(|old| {
        let sine = normal.cross(old).length();
        if velocity.dot(old) < gentle * sine && sine > 0.01 { old } else { Vec3::ZERO }
    });
    Ground {
        colliders: [Some(collider), ground.colliders[0], ground.colliders[1]],
        normals: [normal, kept[0], kept[1]],
        frictions: Vec3::new(friction, ground.frictions.x, ground.frictions.y),
    }
}

fn freer(best: Slide, trial: Slide, normals: [Vec3; 3], load: f32) -> Slide {
    let clear = normals.iter().all(|normal| trial.acceleration.dot(*normal) >= -1e-4 * load);
    if clear && trial.acceleration.length_squared() > best.acceleration.length_squared() {
        trial
    } else {
        best
    }
}

fn along_surface(wanted: Slide, normal: Vec3) -> Slide {
    Slide {
        velocity: flatten(wanted.velocity, normal),
        acceleration: flatten(wanted.acceleration, normal),
    }
}

fn along_groove(wanted: Slide, a: Vec3, b: Vec3) -> Slide {
    let edge = a.cross(b);
    let line = if edge.length_squared() > 1e-4 { edge.normalize() } else { Vec3::ZERO };
    Slide {
        velocity: line * line.dot(wanted.velocity),
        acceleration: line * line.dot(wanted.acceleration),
    }
}

pub fn slide(wanted: Slide, ground: Ground, dt: f32) -> Slide {
    let (n, load) = (ground.normals, wanted.acceleration.length());
    let surfaces = n.map(|normal| along_surface(wanted, normal));
    let grooves = [(0, 1), (0, 2), (1, 2)].map(|(a, b)| along_groove(wanted, n[a], n[b]));
    let ways = [wanted].into_iter().chain(surfaces).chain(grooves);
    let way = ways.fold(Slide { acceleration: Vec3::ZERO, ..wanted }, |best, trial| {
        freer(best, trial, n, load)
    });

    let reaction = way.acceleration - wanted.acceleration;
    let shares = Vec3::from(n.map(|normal| reaction.dot(normal).max(0.0)));
    let mut velocity = way.velocity;
    if way.acceleration.length_squared() <= 1e-8 * load * load {
        let mut bearing = [Vec3::ZERO; 3];
        for index in (0..3).filter(|&index| shares[index] > 1e-3 * load) {
            let rest = bearing.into_iter().fold(n[index], flatten);
            bearing[index] = if rest.length() > 0.01 { rest.normalize() } else { Vec3::ZERO };
        }
        velocity = bearing.into_iter().fold(wanted.velocity, flatten);
    }

    let grip = ground.frictions.dot(shares) * reaction.length_squared()
        / shares.length_squared().max(TINY);
    let drift = velocity + way.acceleration * dt;
    match drift.length() < grip * dt {
        true => Slide { velocity: Vec3::ZERO, acceleration: Vec3::ZERO },
        false => {
            Slide { velocity, acceleration: way.acceleration - unit_or(drift, Vec3::ZERO) * grip }
        }
    }
}
