//! The twin of `sim/coast.wgsl`.

use glam::{DVec2, Vec2, Vec3};

#[derive(Clone, Copy, Default)]
pub struct Body {
    pub position: Vec3,
    pub velocity: Vec3,
}

#[derive(Clone, Copy)]
pub struct Push {
    pub acceleration: Vec3,
    pub drag: f32,
}

/// In double precision, and with a shorter series, so that every comparison checks the kernel's.
pub fn gains(drag: f32, dt: f32) -> Vec2 {
    let (x, dt) = (f64::from(drag * dt), f64::from(dt));
    let second = if x < 0.02 {
        0.5 + x * (-1.0 / 6.0 + x * (1.0 / 24.0 - x / 120.0))
    } else {
        (x + (-x).exp_m1()) / (x * x)
    };
    DVec2::new((1.0 - x * second) * dt, second * dt * dt).as_vec2()
}

pub fn coast(body: Body, push: Push, dt: f32) -> Body {
    let gain = gains(push.drag, dt);
    let net = push.acceleration - push.drag * body.velocity;
    Body {
        position: body.position + (body.velocity * dt + net * gain.y),
        velocity: body.velocity + net * gain.x,
    }
}
