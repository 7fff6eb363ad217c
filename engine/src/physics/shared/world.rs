//! Rapier's world, with what is known about each of its colliders.

use std::{mem, sync::Mutex};

use super::{
    dimension::{self, Vector, rapier},
    surfaces::{Surface, Surfaces},
};

/// A report that two colliders have begun or ceased to touch.
pub(super) struct ContactEvent {
    pub(super) colliders: [rapier::ColliderHandle; 2],
    pub(super) has_begun: bool,
    pub(super) is_sensor: bool,
    /// For solid colliders that have begun to touch: the contact point, the normal from the first to the second, and
    /// their closing speed.
    pub(super) impact: Option<(Vector, Vector, f32)>,
}

#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(in crate::physics) struct World {
    pub(in crate::physics) rapier: rapier::PhysicsWorld,
    pub(super) surfaces: Surfaces,
    /// A fixed body at the origin, for joints that have no other.
    pub(super) ground: rapier::RigidBodyHandle,
    /// The colliders that have been removed. Their surfaces are kept until the step has reported what they ceased to
    /// touch.
    removed: Vec<rapier::ColliderHandle>,
}

impl Default for World {
    fn default() -> Self {
        let mut rapier = rapier::PhysicsWorld::new();
        dimension::install_dispatcher(&mut rapier.narrow_phase);
        let ground = rapier.insert_body(rapier::RigidBodyBuilder::fixed());
        Self { rapier, surfaces: Surfaces::default(), ground, removed: Vec::new() }
    }
}

impl Clone for World {
    fn clone(&self) -> Self {
        let old = &self.rapier;

        // The pipelines hold only the buffers of a step.
        let rapier = rapier::PhysicsWorld {
            physics_pipeline: Default::default(),
            collision_pipeline: Default::default(),
            islands: old.islands.clone(),
            broad_phase: old.broad_phase.clone(),
            narrow_phase: old.narrow_phase.clone(),
            bodies: old.bodies.clone(),
            colliders: old.colliders.clone(),
            impulse_joints: old.impulse_joints.clone(),
            multibody_joints: old.multibody_joints.clone(),
            soft_bodies: old.soft_bodies.clone(),
            ccd_solver: old.ccd_solver.clone(),
            ..*old
        };
        Self { rapier, surfaces: self.surfaces.clone(), ground: self.ground, removed: self.removed.clone() }
    }
}

impl World {
    /// Applies the scene's settings, ignoring invalid ones. A change of gravity wakes every body.
    pub(super) fn configure(&mut self, gravity: Vector, meter: f32, dt: f32) {
        if gravity.is_finite() && mem::replace(&mut self.rapier.gravity, gravity) != gravity {
            self.rapier.wake_up_all(true);
        }
        if meter.is_finite() && meter > 0.0 {
            self.rapier.integration_parameters.length_unit = meter;
            self.surfaces.meter = meter;
        }
        self.rapier.integration_parameters.dt = dt;
        self.surfaces.dt = dt;
    }

    pub(super) fn dt(&self) -> f32 {
        self.rapier.integration_parameters.dt
    }

    pub(in crate::physics) fn meter(&self) -> f32 {
        self.rapier.integration_parameters.length_unit
    }

    pub(super) fn insert_collider(
        &mut self,
        collider: rapier::Collider,
        body: Option<rapier::RigidBodyHandle>,
        surface: Surface,
    ) -> rapier::ColliderHandle {
        let handle = self.rapier.insert_collider(collider, body);
        self.surfaces.insert(handle, surface);
        handle
    }

    pub(super) fn remove_collider(&mut self, handle: rapier::ColliderHandle) {
        self.surfaces.note_change(&self.rapier, handle);
        self.rapier.remove_collider(handle);
        self.removed.push(handle);
    }

    pub(super) fn step(&mut self) -> Vec<ContactEvent> {
        let events = EventCollector::default();
        dimension::step(&mut self.rapier, &self.surfaces, &events);
        self.surfaces.find_seams(&mut self.rapier);
        events.0.into_inner().expect("no handler has panicked")
    }

    /// Drops the surfaces of removed colliders. Call it after the step's events have been reported.
    pub(super) fn forget_removed(&mut self) {
        self.removed.drain(..).for_each(|handle| self.surfaces.remove(handle));
    }
}

/// Collects a step's events. It has a mutex because rapier asks for a handler that is `Sync`, though rapier calls it on
/// one thread.
#[derive(Default)]
struct EventCollector(Mutex<Vec<ContactEvent>>);

impl rapier::EventHandler for EventCollector {
    fn handle_collision_event(
        &self,
        bodies: &rapier::RigidBodySet,
        colliders: &rapier::ColliderSet,
        event: rapier::CollisionEvent,
        pair: Option<&rapier::ContactPair>,
    ) {
        let handles = [event.collider1(), event.collider2()];
        let impact = |pair: &rapier::ContactPair| {
            let (manifold, contact) = pair.find_deepest_contact()?;
            let point = colliders[pair.collider1].position() * contact.local_p1;
            let normal = manifold.data.normal;

            // The pair and the event may list the colliders in different orders.
            let normal = if pair.collider1 == handles[0] { normal } else { -normal };
            let [first, second] = handles.map(|it| {
                colliders[it].parent().map_or(Vector::ZERO, |body| bodies[body].velocity_at_point(point))
            });
            Some((point, normal, (first - second).dot(normal).max(0.0)))
        };

        let impact = pair.filter(|_| event.started()).and_then(impact);
        let event = ContactEvent {
            colliders: handles,
            has_begun: event.started(),
            is_sensor: event.sensor(),
            impact,
        };
        self.0.lock().expect("no handler has panicked").push(event);
    }

    fn handle_contact_force_event(
        &self,
        _: f32,
        _: &rapier::RigidBodySet,
        _: &rapier::ColliderSet,
        _: &rapier::ContactPair,
        _: f32,
    ) {
    }

    fn handle_soft_body_tear_event(&self, _: &rapier::SoftBodySet, _: &rapier::SoftBodyTearEvent) {}
}
