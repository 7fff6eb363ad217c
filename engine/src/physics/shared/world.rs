//! Rapier's world, with what is known about each of its colliders.

use std::{mem, sync::Mutex};

use super::{
    dimension::{self, Vector, rapier},
    surfaces::{Surface, Surfaces},
};

/// Two colliders have begun or ceased to touch.
pub(super) struct Event {
    pub(super) colliders: [rapier::ColliderHandle; 2],
    pub(super) has_begun: bool,
    pub(super) is_sensor: bool,
    /// For solid ones that have begun: the point, the way from the first to the second, and how fast they were closing.
    pub(super) impact: Option<(Vector, Vector, f32)>,
}

pub(super) struct World {
    pub(super) rapier: rapier::PhysicsWorld,
    pub(super) surfaces: Surfaces,
    /// A fixed body at the origin, for joints that have no other.
    pub(super) ground: rapier::RigidBodyHandle,
    /// Their surfaces are kept until the step has reported what they ceased to touch.
    removed: Vec<rapier::ColliderHandle>,
}

impl Default for World {
    fn default() -> Self {
        let mut rapier = rapier::PhysicsWorld::new();
        rapier.narrow_phase = dimension::narrow_phase();
        let ground = rapier.insert_body(rapier::RigidBodyBuilder::fixed());
        Self { rapier, surfaces: Surfaces::default(), ground, removed: Vec::new() }
    }
}

impl World {
    pub(super) fn configure(&mut self, gravity: Vector, meter: f32, dt: f32) {
        if gravity.is_finite() && mem::replace(&mut self.rapier.gravity, gravity) != gravity {
            self.rapier.wake_up_all(true);
        }
        if meter.is_finite() && meter > 0.0 {
            (self.rapier.integration_parameters.length_unit, self.surfaces.meter) = (meter, meter);
        }
        (self.rapier.integration_parameters.dt, self.surfaces.dt) = (dt, dt);
    }

    pub(super) fn dt(&self) -> f32 {
        self.rapier.integration_parameters.dt
    }

    pub(super) fn meter(&self) -> f32 {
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

    pub(super) fn step(&mut self) -> Vec<Event> {
        let events = CollisionEvents::default();
        dimension::step(&mut self.rapier, &self.surfaces, &events);
        self.surfaces.find_seams(&mut self.rapier);
        events.0.into_inner().expect("no handler has panicked")
    }

    pub(super) fn forget_removed(&mut self) {
        self.removed.drain(..).for_each(|handle| self.surfaces.remove(handle));
    }
}

/// Rapier asks for a handler that is `Sync`, though it calls it on one thread.
#[derive(Default)]
struct CollisionEvents(Mutex<Vec<Event>>);

impl rapier::EventHandler for CollisionEvents {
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
            let (point, normal) =
                (colliders[pair.collider1].position() * contact.local_p1, manifold.data.normal);
            let normal = if pair.collider1 == handles[0] { normal } else { -normal };
            let [first, second] = handles.map(|it| {
                colliders[it].parent().map_or(Vector::ZERO, |body| bodies[body].velocity_at_point(point))
            });
            Some((point, normal, (first - second).dot(normal).max(0.0)))
        };
        let impact = pair.filter(|_| event.started()).and_then(impact);
        let event =
            Event { colliders: handles, has_begun: event.started(), is_sensor: event.sensor(), impact };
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
