//! The twin of `sim/mote.wgsl`.

use glam::Vec3;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Status {
    #[default]
    Free,
    Flying,
    Stuck,
    Ended,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Mote {
    pub position: Vec3,
    pub id: u32,
    pub velocity: Vec3,
    pub status: Status,
    pub birth: u32,
    pub tint: Vec3,
    pub turned: u32,
    pub spin: f32,
    pub travelled: f32,
    pub previous: Vec3,
    pub until: f32,
}

impl Mote {
    pub fn is_live(&self) -> bool {
        matches!(self.status, Status::Flying | Status::Stuck)
    }

    pub fn is_held(&self) -> bool {
        self.status != Status::Free
    }

    /// From one slot of the GPU's state.
    #[cfg(feature = "headless")]
    pub fn load(slot: &[u8], features: crate::plan::Features) -> Self {
        use crate::plan::Features;
        let mut parts = slot.chunks_exact(16).map(bytemuck::pod_read_unaligned::<[u32; 4]>);
        let mut next = |stored: Features| features.contains(stored).then(|| parts.next()).flatten();
        let [first, second, tint, meters, path] = [
            Features::empty(),
            Features::empty(),
            Features::TINTED,
            Features::METERED,
            Features::COLLIDES,
        ]
        .map(&mut next);
        let vector = |words: [u32; 4]| Vec3::from_slice(&words.map(f32::from_bits));
        let [first, second, meters, path] =
            [first, second, meters, path].map(Option::unwrap_or_default);
        Self {
            position: vector(first),
            id: first[3],
            velocity: vector(second),
            status: [Status::Free, Status::Flying, Status::Stuck, Status::Ended]
                [second[3] as usize & 3],
            birth: second[3] >> 2,
            tint: tint.map_or(Vec3::ONE, vector),
            turned: meters[0],
            spin: f32::from_bits(meters[1]),
            travelled: f32::from_bits(meters[2]),
            previous: vector(path),
            until: f32::from_bits(path[3]),
        }
    }
}
