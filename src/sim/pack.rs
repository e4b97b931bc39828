//! Writes an emitter's step into the table, as the `..._at` functions in `wgsl/sim/` read it.

use glam::{UVec3, Vec3};

use super::{
    DepthCapture, Entries, Ledger,
    table::{Table, Texel, floats, rows, vector_and},
};
use crate::{
    effect::{Contact, Direction, Fill, Trigger, Velocity},
    gpu::DeviceError,
    plan::{EmitterBlock, EmitterPlan, Features, SolidKind},
    timeline::{EmitterStep, EmitterTimeline, PlacedCollider, PlacedForce},
};

pub struct Packer<'a> {
    pub table: &'a mut Table,
    pub ledger: &'a mut Ledger,
    pub depth: &'a DepthCapture,
    /// Users' `Parameters`, each at a multiple of its own size.
    pub parameters: &'a mut Vec<u8>,
    /// The first collider that had to be left out.
    pub failure: &'a mut Option<DeviceError>,
}

impl Packer<'_> {
    /// `entries` gives those of any layer of the instance.
    pub fn pack<'e>(
        &mut self,
        timeline: &EmitterTimeline,
        entries: impl Fn(usize) -> &'e Entries,
    ) -> Result<EmitterBlock, DeviceError> {
        let (plan, step) = (&*timeline.plan, &timeline.step);
        let own = entries(plan.layer);
        let mut source = step.source;
        if plan.features.contains(Features::PARENT) {
            source.life_track = self.table.track(Some(&step.curves));
            source.speed_track = self.table.track(Some(&plan.speed_curves));
        }
        let [drag, spin] = [&plan.drag, &plan.spin].map(|tracks| self.table.modulation(tracks));
        let forces = self.forces(&step.forces);
        let colliders = self.colliders(&step.colliders);
        let depth_camera = if plan.features.contains(Features::DEPTHS) {
            self.table.push(self.depth.camera())
        } else {
            0
        };
        let triggers = self.table.push(plan.children.iter().flat_map(|(child, from)| {
            let kind = match from.on {
                Trigger::Birth => 0,
                Trigger::Death => 1,
                Trigger::Collision => 2,
                Trigger::Rate(_) => 3,
                Trigger::Distance(_) => 4,
            };
            [
                [
                    kind,
                    entries(*child).events.start,
                    from.count.min,
                    from.count.max - from.count.min,
                ],
                [step.density(from.on).to_bits(), 0, 0, 0],
            ]
        }));
        let mut next_place =
            self.table.push(step.volleys.iter().filter_map(|each| each.place).flat_map(rows));
        let volleys = self.table.push(step.volleys.iter().map(|each| {
            let place = each.place.map_or(u32::MAX, |_| {
                next_place += 3;
                next_place - 3
            });
            [each.first_rank, each.age, each.spacing, place]
        }));
        let events = if step.listens { own.events.len() as u32 } else { 0 };
        let parameters = self.parameters(plan);

        source.step = self.table.push([
            [own.account.start, step.valid, step.length, step.limit],
            floats((step.shift, step.max_speed)),
            [forces, step.forces.len() as u32, colliders.0, colliders.1],
            floats((step.flat, step.radius)),
            drag,
            spin,
            [triggers, plan.children.len() as u32, parameters, step.time.to_bits()],
            [volleys, step.volleys.len() as u32, step.first_id, step.offered],
            [own.events.start, events, own.event_tallies.start, step.restart.into()],
            [step.tick as u32, (step.tick >> 32) as u32, step.run, depth_camera],
        ]);
        if step.may_give_birth() {
            self.launch(plan, step)?;
        }
        Ok(source)
    }

    fn launch(&mut self, plan: &EmitterPlan, step: &EmitterStep) -> Result<(), DeviceError> {
        let (emitter, area) = (&plan.emitter, &plan.area);
        let first = area.bulk.as_ref().map_or(Ok(0), |bulk| self.ledger.place(bulk))?;
        let (kind, least, most, angle, axis) = match emitter.velocity {
            Velocity::Vector(range) => (0, range.min, range.max, 0.0, Vec3::Y),
            Velocity::Cone { speed, direction, angle } => {
                let (kind, axis) = match direction {
                    Direction::Fixed(axis) => (1, emitter.launch_axis(axis)),
                    Direction::Normal => (2, Vec3::Y),
                };
                (kind, Vec3::X * speed.min, Vec3::X * speed.max, angle, axis)
            }
        };
        let [start, end] = step.birthplaces;
        self.table.push([start, end, step.from_parent].into_iter().flat_map(rows));
        self.table.push([
            vector_and(area.size, (emitter.fill == Fill::Shell).into()),
            [
                area.items.x,
                area.items.y,
                first,
                emitter.from.as_ref().is_some_and(|from| from.align).into(),
            ],
            vector_and(least, kind),
            floats((most - least, angle / 360.0)),
            floats((axis, emitter.inherit_velocity)),
        ]);
        Ok(())
    }

    fn forces(&mut self, forces: &[PlacedForce]) -> u32 {
        // Their tracks go first, so that the records lie side by side.
        for force in forces {
            self.table.modulation(&force.tracks);
        }
        let first = self.table.push([]);
        for force in forces {
            let tracks = self.table.modulation(&force.tracks);
            self.table.push([
                floats((force.position, force.strength)),
                vector_and(force.vector, force.kind as u32),
                floats([force.inner_radius, force.outer_radius, force.falloff, force.extra]),
                tracks,
            ]);
        }
        first
    }

    /// Returns the first texel, and how many there are.
    fn colliders(&mut self, colliders: &[PlacedCollider]) -> (u32, u32) {
        let (first, mut count) = (self.table.push([]), 0);
        for collider in colliders {
            match self.values_of(collider) {
                Ok(values) => {
                    self.table.push(
                        rows(collider.to_own).into_iter().chain(collider_texels(collider, values)),
                    );
                    count += 1;
                }
                Err(error) => drop(self.failure.get_or_insert(error)),
            }
        }
        (first, count)
    }

    /// The sides of a collider's grid, and where its values start.
    fn values_of(&mut self, collider: &PlacedCollider) -> Result<(UVec3, u32), DeviceError> {
        Ok(match &collider.plan.grid {
            Some(grid) => (grid.sides(), self.ledger.place(grid.values())?),
            None if collider.plan.kind == SolidKind::Depth => self.depth.values(),
            None => (UVec3::ONE, 0),
        })
    }

    fn parameters(&mut self, plan: &EmitterPlan) -> u32 {
        let Some(own) =
            plan.motion.as_ref().map(|motion| &motion.parameters).filter(|own| !own.is_empty())
        else {
            return 0;
        };
        let index = self.parameters.len().div_ceil(own.len());
        self.parameters.resize(index * own.len(), 0);
        self.parameters.extend(own);
        index as u32
    }
}

fn collider_texels(collider: &PlacedCollider, (sides, first): (UVec3, u32)) -> [Texel; 5] {
    let plan = &collider.plan;
    let (bounce, friction) = plan.bounce_and_friction();
    let contact = match plan.contact {
        Contact::Bounce { .. } => 0,
        Contact::Stick => 1,
        Contact::Die => 2,
    };
    [
        floats((plan.half_size, plan.rounding)),
        floats((collider.velocity, plan.side())),
        floats([bounce, friction, plan.caution, plan.least_step]),
        sides.extend(first).into(),
        [plan.kind as u32, contact, collider.scale.to_bits(), 0],
    ]
}
