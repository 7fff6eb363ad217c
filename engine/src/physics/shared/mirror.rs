//! Builds rapier's collider for one shape, and changes it in place when it can.

use super::{
    dimension::{self, Fixture, Matrix, Space, Vector, WorldCollider, rapier},
    surfaces::Surface,
    world::World,
};
use crate::{
    scene::{Handle, NodeId},
    spatial::{collision::Placed, space::Coordinates},
};

/// Everything that a collider is built from. The collider is rebuilt when any of it changes.
#[derive(Clone, PartialEq)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct FixtureSource {
    pub(super) fixture: Fixture,
    pub(super) body: Option<rapier::RigidBodyHandle>,
    pub(super) owner: NodeId,
    /// The matrix from the fixture's node to its body's pose, or to the world if it has no body.
    pub(super) placement: Matrix,
    /// The number of world units in a meter, on which the collider's density depends.
    pub(super) meter: f32,
}

/// A collider in rapier, with what it was built from.
#[derive(Clone)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Mirror {
    pub(super) source: FixtureSource,
    pub(super) collider: rapier::ColliderHandle,
}

impl FixtureSource {
    /// Returns the box around the fixture, in the space of its body's pose or else of the world.
    pub(super) fn bounds(&self) -> rapier::Aabb {
        let bounds = self.fixture.collider.clone().transformed(self.placement).bounds();
        rapier::Aabb::new(bounds.min, bounds.max)
    }
}

impl Mirror {
    /// Gives rapier a collider for a shape of the fixture `object`, in place of `old`.
    pub(super) fn new(
        world: &mut World,
        object: Handle<Fixture>,
        source: FixtureSource,
        mut old: Option<Self>,
    ) -> Self {
        // A collider that is changed in place keeps its contacts, so no touch ends and begins again.
        let is_alike = |old: &FixtureSource| {
            old.body == source.body && old.fixture.is_sensor == source.fixture.is_sensor
        };
        if let Some(old) = old.take_if(|old| !is_alike(&old.source)) {
            world.remove_collider(old.collider);
        }

        let (collider, surface) = build(&source, object);
        let handle = match old {
            None => world.insert_collider(collider, source.body, surface),
            Some(Self { collider: handle, .. }) => {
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
        Self { source, collider: handle }
    }
}

/// Returns a fixture's collision layers and mask in rapier's form.
pub(super) fn groups(fixture: &Fixture) -> rapier::InteractionGroups {
    let [layers, mask] =
        [fixture.collider.layers, fixture.collider.mask].map(|it| rapier::Group::from_bits_retain(it.into()));
    rapier::InteractionGroups::new(layers, mask, rapier::InteractionTestMode::And)
}

fn build(source: &FixtureSource, object: Handle<Fixture>) -> (rapier::Collider, Surface) {
    let FixtureSource { fixture, placement, owner, meter, .. } = source;
    let (pose, shape) = WorldCollider::new(fixture.collider.clone(), placement).to_parry();
    let up = pose.rotation.inverse() * Space::offset(placement, dimension::UP).normalize_or(dimension::UP);
    let surface = Surface::new(object, *owner, fixture.is_one_way.then_some(up));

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
        .collision_groups(groups(fixture))
        .active_collision_types(collision_types)
        .active_events(rapier::ActiveEvents::COLLISION_EVENTS)
        .active_hooks(surface.hooks());
    (collider.build(), surface)
}
