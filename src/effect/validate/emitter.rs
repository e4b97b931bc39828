//! The rules for an emitter and its parts.

use glam::Vec3;

use super::{
    Checked, EffectError, LARGEST, MAX_COUNT, MAX_ITEMS, MAX_LIFETIME, Problem, SMALLEST, Within,
    count, factor_track, fuzzy, is_one, number, ordered, track, vector,
};
use crate::effect::{
    Area, Attractor, Burst, Collider, Contact, Direction, Emitter, Force, ForceKind, Fuzzy, Grid,
    MAX_TRIANGLES, Parent, Solid, Trigger, Velocity, Vortex,
};

/// A schedule is walked one interval at a time, so none may be shorter than this.
const SHORTEST_INTERVAL: f64 = 0.01;
const LONGEST_WAIT: f64 = 1e7;

pub fn emitter(emitter: &Emitter) -> Checked {
    births(emitter)?;
    fuzzy("lifetime", emitter.lifetime, 0.0..=MAX_LIFETIME)?;
    number("lifetime", emitter.lifetime.max, 0.001..=MAX_LIFETIME)?;
    area(&emitter.area).within("area")?;
    velocity(emitter.velocity, emitter.planar)?;
    signed("inherit_velocity", emitter.inherit_velocity)?;
    vector("gravity", emitter.gravity)?;
    length("drag", emitter.drag)?;
    factor_track("drag_over_life", &emitter.drag_over_life)?;
    factor_track("drag_over_speed", &emitter.drag_over_speed)?;
    positive("speed_range", emitter.speed_range)?;
    emitter.max_speed.map_or(Ok(()), |limit| length("max_speed", limit))?;
    length("radius", emitter.radius)?;
    list("forces", &emitter.forces, force)?;
    list("colliders", &emitter.colliders, collider)?;
    let parameters = emitter.motion.iter().flat_map(|motion| &motion.parameters);
    parameters
        .flat_map(|(name, value)| value.as_slice().iter().map(move |part| (name, *part)))
        .try_for_each(|(name, part)| number(name, part, -1e30..=1e30))
        .within("motion.parameters")
}

fn births(emitter: &Emitter) -> Checked {
    fuzzy("rate", emitter.rate, 0.0..=1e10)?;
    factor_track("rate_over_time", &emitter.rate_over_time)?;
    length("rate_per_distance", emitter.rate_per_distance)?;
    number("delay", emitter.delay, 0.0..=LONGEST_WAIT)?;
    number("prewarm", emitter.prewarm, 0.0..=LONGEST_WAIT)?;
    emitter.capacity.map_or(Ok(()), |most| count("capacity", most.into(), 0..=MAX_COUNT.into()))?;
    list("bursts", &emitter.bursts, |each| burst(each, emitter.duration))?;
    match emitter.duration {
        Some(duration) => number("duration", duration, SHORTEST_INTERVAL..=LONGEST_WAIT)?,
        None if emitter.looping => return refuse("looping", Problem::Needs("duration")),
        None if emitter.rate_over_time.keys.len() > 1 => {
            return refuse("rate_over_time", Problem::Needs("duration"));
        }
        None => {}
    }
    let Some(from) = &emitter.from else {
        return Ok(());
    };
    let own_schedule = [
        ("rate", emitter.rate.max > 0.0),
        ("rate_over_time", !is_one(&emitter.rate_over_time)),
        ("rate_per_distance", emitter.rate_per_distance > 0.0),
        ("bursts", !emitter.bursts.is_empty()),
        ("delay", emitter.delay > 0.0),
        ("duration", emitter.duration.is_some()),
    ];
    match own_schedule.into_iter().find(|(_, given)| *given) {
        Some((key, _)) => refuse(key, Problem::ScheduledSubEmitter),
        None => parent(from).within("from"),
    }
}

fn burst(burst: &Burst, duration: Option<f32>) -> Checked {
    number("time", burst.time, 0.0..=LONGEST_WAIT)?;
    if let Some(duration) = duration.filter(|duration| burst.time >= *duration) {
        return refuse("time", Problem::AfterTheEnd(duration));
    }
    fuzzy_count(burst.count)?;
    match (burst.interval, burst.times) {
        (Some(interval), _) => fuzzy("interval", interval, SHORTEST_INTERVAL..=LONGEST_WAIT),
        (None, Some(2..)) => refuse("times", Problem::Needs("interval")),
        (None, _) => Ok(()),
    }
}

fn parent(parent: &Parent) -> Checked {
    fuzzy_count(parent.count)?;
    match parent.on {
        Trigger::Rate(rate) => length("on.rate", rate),
        Trigger::Distance(distance) => positive("on.distance", distance),
        Trigger::Birth | Trigger::Death | Trigger::Collision => Ok(()),
    }
}

fn fuzzy_count(births: Fuzzy<u32>) -> Checked {
    count("count", births.max.into(), 0..=MAX_COUNT.into())?;
    ordered("count", births.min as f32, births.max as f32)
}

fn area(area: &Area) -> Checked {
    match area {
        Area::Point => Ok(()),
        Area::Line(size) => length("line", *size),
        Area::Disc(radius) => length("disc", *radius),
        Area::Ring { inner, outer } => {
            length("ring.inner", *inner)?;
            length("ring.outer", *outer)?;
            ordered("ring.inner", *inner, *outer)
        }
        Area::Box(size) => each_part("box", *size, length),
        Area::Sphere(radius) => length("sphere", *radius),
        Area::Cone { radius, height } => {
            length("cone.radius", *radius).and(length("cone.height", *height))
        }
        Area::Points(points) => {
            count("points", points.len() as u64, 1..=MAX_TRIANGLES as u64)?;
            points.iter().try_for_each(|point| vector("points", *point))
        }
        Area::Mask { image, size } => {
            each_part("mask.size", size.extend(0.0), length)?;
            sides("mask.image", image, 1, 1..=1)
        }
        Area::Mesh(_) => Ok(()),
    }
}

fn velocity(velocity: Velocity, planar: bool) -> Checked {
    match velocity {
        Velocity::Vector(Fuzzy { min, max }) => (0..3).try_for_each(|axis| {
            fuzzy("velocity", Fuzzy { min: min[axis], max: max[axis] }, -LARGEST..=LARGEST)
        }),
        Velocity::Cone { speed, direction: axis, angle } => {
            fuzzy("velocity.speed", speed, -LARGEST..=LARGEST)?;
            number("velocity.angle", angle, 0.0..=180.0)?;
            match axis {
                Direction::Fixed(axis) if planar && axis.truncate() == glam::Vec2::ZERO => {
                    refuse("velocity.direction", Problem::OutOfPlane)
                }
                Direction::Fixed(axis) => direction("velocity.direction", axis),
                Direction::Normal => Ok(()),
            }
        }
    }
}

pub fn force(force: &Force) -> Checked {
    let least = if matches!(force.kind, ForceKind::Wind(_)) { 0.0 } else { -1000.0 };
    track("over_life", &force.over_life, |key, value| number(key, value, least..=1000.0))?;
    track("over_speed", &force.over_speed, |key, value| number(key, value, least..=1000.0))?;
    match force.kind {
        ForceKind::Wind(wind) => {
            vector("wind.velocity", wind.velocity).and(length("wind.strength", wind.strength))
        }
        ForceKind::Attractor(pull) => attractor(pull).within("attractor"),
        ForceKind::Vortex(swirl) => vortex(swirl).within("vortex"),
        ForceKind::Turbulence(noise) => signed("strength", noise.strength)
            .and(positive("size", noise.size))
            .and(signed("frequency", noise.frequency))
            .and(count("octaves", noise.octaves.into(), 1..=6))
            .within("turbulence"),
        ForceKind::Radial(strength) => signed("radial", strength),
        ForceKind::Tangential(strength) => signed("tangential", strength),
        ForceKind::Forward(strength) => signed("forward", strength),
    }
}

fn attractor(attractor: Attractor) -> Checked {
    vector("position", attractor.position)?;
    number("falloff", attractor.falloff, -2.0..=4.0)?;
    number("inner_radius", attractor.inner_radius, 1e-4..=LARGEST)?;
    if let Some(outer) = attractor.outer_radius {
        positive("outer_radius", outer)?;
        ordered("inner_radius", attractor.inner_radius, outer)?;
    }
    match attractor.shell {
        Some(shell) => positive("shell", shell).and(length("strength", attractor.strength)),
        None => signed("strength", attractor.strength),
    }
}

fn vortex(vortex: Vortex) -> Checked {
    let Vortex { position, axis, strength, pull, falloff, inner_radius, outer_radius } = vortex;
    attractor(Attractor { position, strength, falloff, inner_radius, outer_radius, shell: None })?;
    direction("axis", axis).and(signed("pull", pull))
}

pub fn collider(collider: &Collider) -> Checked {
    contact(collider.contact)?;
    let placed = |center: Vec3, size: Vec3, rotation: Vec3, side: fn(&str, f32) -> Checked| {
        vector("center", center)
            .and(each_part("size", size, side))
            .and(vector("rotation", rotation))
    };
    match &collider.solid {
        Solid::Plane { point, normal } => {
            vector("point", *point).and(direction("normal", *normal)).within("plane")
        }
        Solid::Sphere { center, radius } => {
            vector("center", *center).and(length("radius", *radius)).within("sphere")
        }
        Solid::Box { center, size, rotation } => {
            placed(*center, *size, *rotation, length).within("box")
        }
        Solid::Capsule { start, end, radius } => vector("start", *start)
            .and(vector("end", *end))
            .and(length("radius", *radius))
            .within("capsule"),
        Solid::HeightField { heights, center, size, rotation } => {
            placed(*center, *size, *rotation, positive)
                .and(sides("heights", heights, 2, 1..=1))
                .within("height_field")
        }
        Solid::DistanceField { distances, center, size, rotation } => {
            placed(*center, *size, *rotation, positive)
                .and(sides("distances", distances, 2, 2..=u32::MAX))
                .within("distance_field")
        }
    }
}

pub fn contact(contact: Contact) -> Checked {
    match contact {
        Contact::Bounce { bounce, friction } => {
            number("bounce", bounce, 0.0..=1.0).and(length("friction", friction))
        }
        Contact::Stick | Contact::Die => Ok(()),
    }
}

fn sides(key: &str, grid: &Grid, least: u32, depths: std::ops::RangeInclusive<u32>) -> Checked {
    let sides = grid.sides();
    if sides.x.min(sides.y) >= least && depths.contains(&sides.z) {
        return Ok(());
    }
    refuse(key, Problem::GridSides { sides, least: [least, least, *depths.start()].into() })
}

fn list<T>(key: &str, items: &[T], check: impl Fn(&T) -> Checked) -> Checked {
    count(key, items.len() as u64, 0..=MAX_ITEMS as u64)?;
    items
        .iter()
        .enumerate()
        .try_for_each(|(i, item)| check(item).within(format_args!("{key}[{i}]")))
}

fn direction(key: &str, direction: Vec3) -> Checked {
    vector(key, direction)?;
    direction.try_normalize().map_or(refuse(key, Problem::NoDirection), |_| Ok(()))
}

fn each_part(key: &str, vector: Vec3, check: fn(&str, f32) -> Checked) -> Checked {
    vector.to_array().into_iter().try_for_each(|part| check(key, part))
}

fn length(key: &str, value: f32) -> Checked {
    number(key, value, 0.0..=LARGEST)
}

pub fn positive(key: &str, value: f32) -> Checked {
    number(key, value, SMALLEST..=LARGEST)
}

fn signed(key: &str, value: f32) -> Checked {
    number(key, value, -LARGEST..=LARGEST)
}

fn refuse(key: &str, problem: Problem) -> Checked {
    Err(EffectError::new(key, problem))
}
