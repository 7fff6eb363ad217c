//! Keeps a collider in rapier for each fixture.

use std::mem;

use rustc_hash::FxHashMap;

use super::{
    bodies::Bodies,
    dimension::{self, Fixture, Matrix, Scene, Space, Vector, WorldCollider, rapier},
    lineage::within,
    surfaces::Surface,
    world::World,
};
use crate::{
    scene::{Handle, NodeId},
    spatial::{
        collision::{Placed, is_in_reach},
        space::Coordinates,
    },
};

/// Everything that a collider is built from. The collider is rebuilt when any of it changes.
#[derive(PartialEq)]
struct FixtureSource {
    fixture: Fixture,
    body: Option<rapier::RigidBodyHandle>,
    owner: NodeId,
    /// The matrix from the fixture's node to its body's pose, or to the world if it has no body.
    placement: Matrix,
    /// The number of world units in a meter, on which the collider's density depends.
    meter: f32,
}

#[derive(Default)]
pub(super) struct Fixtures {
    mirrors: FxHashMap<Handle<Fixture>, (FixtureSource, rapier::ColliderHandle)>,
    moved: Vec<rapier::ColliderHandle>,
    /// The number of world units in a meter in the last step.
    meter: f32,
}

impl Fixtures {
    /// Returns the colliders that are new or changed in this step, which the broad phase has not indexed yet.
    pub(super) fn moved(&self) -> &[rapier::ColliderHandle] {
        &self.moved
    }

    /// Updates the colliders of the fixtures that may have changed, and of all fixtures in `subtrees`.
    pub(super) fn read(
        &mut self,
        scene: &mut Scene,
        world: &mut World,
        bodies: &Bodies,
        subtrees: &[NodeId],
    ) {
        let mut changed = scene.take_changed::<Fixture>();
        let nodes =
            subtrees.iter().filter_map(|&top| scene.node(top)).flat_map(|top| top.descendants().chain([top]));
        changed.extend(nodes.flat_map(|node| node.handles::<Fixture>()));
        if mem::replace(&mut self.meter, world.meter()) != world.meter() && !self.mirrors.is_empty() {
            changed.extend(scene.iter::<Fixture>().map(|(object, _)| object));
        }

        self.moved.clear();
        for object in changed {
            let new = source(scene, bodies, object, world.meter());
            let old = self.mirrors.get(&object);
            let is_at_rest = new.as_ref().is_some_and(|new| {
                new.body.is_none_or(|body| {
                    world.rapier.bodies[body].is_fixed() || world.rapier.bodies[body].is_sleeping()
                })
            });
            if new.as_ref() != old.map(|(old, _)| old) {
                self.replace(world, object, new);
            } else if is_at_rest {
                scene.sleep(object);
            }
        }
    }

    /// Makes a fixture's collider match `new`, or removes the collider if that is `None`.
    fn replace(&mut self, world: &mut World, object: Handle<Fixture>, new: Option<FixtureSource>) {
        let mut old = self.mirrors.remove(&object);

        // A collider that is changed in place keeps its contacts, so no touch ends and begins again.
        let is_alike = |old: &FixtureSource| {
            new.as_ref()
                .is_some_and(|new| (new.body, new.fixture.is_sensor) == (old.body, old.fixture.is_sensor))
        };
        if let Some((_, handle)) = old.take_if(|(old, _)| !is_alike(old)) {
            world.remove_collider(handle);
        }

        let Some(new) = new else { return };
        let (collider, surface) = build(&new, object);
        let handle = match old {
            None => world.insert_collider(collider, new.body, surface),
            Some((_, handle)) => {
                // Seams may change both where the collider was and, below, where it is now.
                world.surfaces.note_change(&world.rapier, handle);
                world.surfaces.insert(handle, surface);
                let simulated = &mut world.rapier.colliders[handle];
                simulated.copy_from(&collider);
                simulated.set_position_wrt_parent(*collider.position());
                handle
            }
        };

        world.surfaces.note_change(&world.rapier, handle);
        self.moved.push(handle);
        self.mirrors.insert(object, (new, handle));
    }
}

/// Returns what to build a fixture's collider from, or `None` if the fixture is not to be simulated.
fn source(scene: &Scene, bodies: &Bodies, object: Handle<Fixture>, meter: f32) -> Option<FixtureSource> {
    let fixture = scene.get(object).filter(|_| scene.is_in_play(object))?.clone();
    let node = scene.node(object)?;
    let body = bodies.at_or_above(node);
    let placement = body.map_or_else(|| node.world_matrix(), |body| within(node, body.node, body.residual));

    let bounds = fixture.collider.clone().transformed(placement).bounds();
    is_in_reach([bounds.min, bounds.max].into_iter().flat_map(|end| end.to_array())).then(|| FixtureSource {
        fixture,
        body: body.map(|body| body.handle),
        owner: body.map_or(node.id(), |body| body.node),
        placement,
        meter,
    })
}

fn build(source: &FixtureSource, object: Handle<Fixture>) -> (rapier::Collider, Surface) {
    let FixtureSource { fixture, placement, owner, meter, .. } = source;
    let (pose, shape) = WorldCollider::new(fixture.collider.clone(), placement).to_parry();
    let up = pose.rotation.inverse() * Space::offset(placement, dimension::UP).normalize_or(dimension::UP);
    let surface = Surface::new(object, *owner, fixture.is_one_way.then_some(up));

    let [layers, mask] =
        [fixture.collider.layers, fixture.collider.mask].map(|it| rapier::Group::from_bits_retain(it.into()));
    let amount = |value: f32| if value.is_finite() { value.max(0.0) } else { 0.0 };

    // A sensor is tested against everything, unless both are fixed. Two solid fixtures are tested only if one can push
    // the other.
    let collision_types = match fixture.is_sensor {
        true => rapier::ActiveCollisionTypes::all() - rapier::ActiveCollisionTypes::FIXED_FIXED,
        false => rapier::ActiveCollisionTypes::default(),
    };

    let collider = rapier::ColliderBuilder::new(shape)
        .position(pose)
        .sensor(fixture.is_sensor)
        .density(if fixture.is_sensor {
            0.0
        } else {
            amount(fixture.density) / meter.powi(Vector::AXES.len() as i32)
        })
        .friction(amount(fixture.friction))
        .friction_combine_rule(rapier::CoefficientCombineRule::Min)
        .restitution(amount(fixture.bounce))
        .restitution_combine_rule(rapier::CoefficientCombineRule::Max)
        .collision_groups(rapier::InteractionGroups::new(layers, mask, rapier::InteractionTestMode::And))
        .active_collision_types(collision_types)
        .active_events(rapier::ActiveEvents::COLLISION_EVENTS)
        .active_hooks(surface.hooks());
    (collider.build(), surface)
}
