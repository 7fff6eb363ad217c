//! Tells rapier which contacts to drop: those with the back of a one-way platform, and with the seams of a floor.
//!
//! A box that slides along a row of tiles would catch on the side of the next one. So each face of a fixed collider
//! that lies against another is found once and marked as covered, and a covered face never pushes anything.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::dimension::{self, BoundingVolume, Fixture, Vector, rapier};
use crate::scene::{Handle, NodeId};

/// Faces that are nearer than this many meters lie against each other.
pub(in crate::physics) const GAP: f32 = 0.002;
/// A one-way platform does not catch what rises through it at over this many meters a second.
const RISING: f32 = 0.5;
/// A one-way platform catches what has sunk into it by no more than this many meters, beyond one step's fall.
const SUNK: f32 = 0.02;

/// The engine's record of one collider: its fixture, and which of its contacts to drop.
#[derive(Clone)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(in crate::physics) struct Surface {
    pub(super) fixture: Handle<Fixture>,
    /// The node of the fixture's body, or the fixture's own node if it has no body.
    pub(super) owner: NodeId,
    /// For a one-way platform, the direction that it faces in the collider's own space.
    pub(in crate::physics) up: Option<Vector>,
    /// Each face's normal in world space, and whether the face is covered. Empty if no face is covered.
    faces: SmallVec<[(Vector, bool); 4]>,
}

impl Surface {
    pub(super) fn new(fixture: Handle<Fixture>, owner: NodeId, up: Option<Vector>) -> Self {
        Self { fixture, owner, up, faces: SmallVec::new() }
    }

    /// Returns the callbacks that rapier must make for this collider. Most colliders need none, and so cost nothing.
    pub(super) fn hooks(&self) -> rapier::ActiveHooks {
        let mut hooks = rapier::ActiveHooks::empty();
        let both = rapier::ActiveHooks::FILTER_CONTACT_PAIRS | rapier::ActiveHooks::MODIFY_SOLVER_CONTACTS;
        hooks.set(both, self.up.is_some() || !self.faces.is_empty());
        hooks
    }

    /// Whether a body that moves by `motion` can meet only covered faces, as when it slides along a row of tiles.
    pub(in crate::physics) fn is_skimmed(&self, motion: Vector, gap: f32) -> bool {
        let is_met = |&(normal, is_covered): &(Vector, bool)| !is_covered && motion.dot(normal) < -gap;
        motion != Vector::ZERO && !self.faces.is_empty() && !self.faces.iter().any(is_met)
    }

    /// Whether a push along `normal` would come from a covered face, or from a corner of one.
    fn is_seam(&self, normal: Vector) -> bool {
        let any = |covered: bool, least: f32| {
            self.faces.iter().any(|face| face.1 == covered && face.0.dot(normal) > least)
        };

        // The normal leans toward a covered face, and is not simply the normal of an open face.
        any(true, 0.05) && !any(false, 0.999)
    }
}

/// The [`Surface`] of every collider. Rapier calls it back to filter contacts.
#[derive(Clone, Default)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(in crate::physics) struct Surfaces {
    pub(in crate::physics) meter: f32,
    pub(super) dt: f32,
    all: FxHashMap<rapier::ColliderHandle, Surface>,
    /// The areas where fixed colliders have been added, removed or changed since the last step.
    changed: Vec<rapier::Aabb>,
}

impl Surfaces {
    pub(in crate::physics) fn get(&self, collider: rapier::ColliderHandle) -> &Surface {
        &self.all[&collider]
    }

    pub(super) fn insert(&mut self, collider: rapier::ColliderHandle, surface: Surface) {
        self.all.insert(collider, surface);
    }

    pub(super) fn remove(&mut self, collider: rapier::ColliderHandle) {
        self.all.remove(&collider);
    }

    /// Marks the area around a collider's present place, so that the seams there are found again. A collider with a
    /// body has no seams.
    pub(super) fn note_change(&mut self, world: &rapier::PhysicsWorld, handle: rapier::ColliderHandle) {
        let collider = world.colliders.get(handle).filter(|collider| collider.parent().is_none());
        self.changed.extend(collider.map(|collider| collider.compute_aabb().loosened(GAP * self.meter)));
    }

    /// Finds the covered faces in the areas that have changed. It searches the broad phase, which only a step brings up
    /// to date, so call it after a step.
    pub(super) fn find_seams(&mut self, world: &mut rapier::PhysicsWorld) {
        let queries = world.query_pipeline();
        let near = self.changed.drain(..).flat_map(|area| queries.intersect_aabb_conservative(area));
        let mut near: Vec<_> =
            near.filter(|(_, collider)| is_ground(collider)).map(|(handle, _)| handle).collect();
        near.sort_unstable_by_key(|handle| handle.into_raw_parts());
        near.dedup();

        for handle in near {
            let mut faces = self.faces(world, handle);
            if !faces.iter().any(|&(_, is_covered)| is_covered) {
                faces.clear();
            }
            if let Some(surface) = self.all.get_mut(&handle).filter(|surface| surface.faces != faces) {
                surface.faces = faces;
                world.colliders[handle].set_active_hooks(surface.hooks());
            }
        }
    }

    /// Returns the normal of each flat face of a collider, and whether a neighboring collider covers that face.
    fn faces(
        &self,
        world: &rapier::PhysicsWorld,
        handle: rapier::ColliderHandle,
    ) -> SmallVec<[(Vector, bool); 4]> {
        let collider = &world.colliders[handle];
        let gap = GAP * self.meter;
        let queries = world.query_pipeline();
        let neighbors: SmallVec<[_; 12]> = queries
            .intersect_aabb_conservative(collider.compute_aabb().loosened(gap))
            .filter(|&(other, neighbor)| {
                // A neighbor covers a face only if it stops everything that this collider stops.
                let [own, theirs] = [collider, neighbor].map(rapier::Collider::collision_groups);
                let is_as_solid = || self.get(other).up.is_none() || self.get(handle).up.is_some();
                other != handle && is_ground(neighbor) && own == theirs && is_as_solid()
            })
            .collect();

        // A face is covered if one neighbor contains every probe, each of which is just outside the face.
        let face = |(normal, points): (Vector, [Vector; 5])| {
            let probes = points.map(|point| point + normal * gap);
            let covers = |other: &rapier::Collider| {
                probes.iter().all(|&it| other.shape().contains_point(other.position(), it))
            };
            (normal, neighbors.iter().any(|(_, other)| covers(other)))
        };
        dimension::faces(collider).into_iter().map(face).collect()
    }
}

fn is_ground(collider: &rapier::Collider) -> bool {
    collider.parent().is_none() && !collider.is_sensor()
}

impl rapier::PhysicsHooks for Surfaces {
    /// Drops a pair from continuous collision detection, which calls only this hook and would otherwise stop a fast
    /// body under a platform or at a seam.
    fn filter_contact_pair(&self, pair: &rapier::PairFilterContext) -> Option<rapier::SolverFlags> {
        // A dynamic body's next position differs from its present one only during a sweep, and not while contacts are
        // found. So `motion` tells the two callers apart.
        let passes = |ground: rapier::ColliderHandle, body: Option<rapier::RigidBodyHandle>| {
            body.map(|it| &pair.bodies[it]).filter(|body| body.is_dynamic()).is_some_and(|body| {
                let surface = self.get(ground);
                let ground = &pair.colliders[ground];
                let motion = body.next_position().translation - body.translation();
                let velocity = body.linvel() - velocity_at(pair.bodies, ground.parent(), body.translation());
                let is_rising =
                    |up: Vector| velocity.dot(ground.position().rotation * up) > RISING * self.meter;
                motion != Vector::ZERO
                    && (surface.up.is_some_and(is_rising) || surface.is_skimmed(motion, GAP * self.meter))
            })
        };

        let passes = passes(pair.collider1, pair.rigid_body2) || passes(pair.collider2, pair.rigid_body1);
        (!passes).then_some(rapier::SolverFlags::COMPUTE_RIGID_IMPULSES)
    }

    /// Drops the contacts at a seam, and those with a one-way platform that is not holding the other collider up.
    fn modify_solver_contacts(&self, pair: &mut rapier::ContactModificationContext) {
        let [first, second] = [pair.collider1, pair.collider2].map(|handle| self.get(handle));
        let [one, other] =
            [pair.collider1, pair.collider2].map(|handle| pair.colliders[handle].position().rotation);

        // The direction in which the second collider may be pushed, if either is a one-way platform.
        let allowed = first.up.map(|up| one * up).or(second.up.map(|up| other * -up));

        // These are copied now, because `rigid_mut` borrows the whole pair.
        let bodies = pair.bodies;
        let first_body = pair.rigid_body1;
        let second_body = pair.rigid_body2;
        let Some(contacts) = pair.rigid_mut() else { return };
        let normal = *contacts.normal;
        let was_holding = *contacts.user_data != 0;

        // Use the speed of the point that touches: the end of a toppling plank falls much faster than its middle.
        let closing = |contact: &rapier::SolverContact| {
            let [from, to] = [first_body, second_body].map(|body| velocity_at(bodies, body, contact.anchor1));
            (from - to).dot(normal)
        };
        let is_shallow = |contact: &rapier::SolverContact| {
            -contact.dist < SUNK * self.meter + closing(contact).max(0.0) * self.dt
        };
        let is_leaving = |contact: &rapier::SolverContact| closing(contact) < -RISING * self.meter;

        // A platform takes hold only of what has just landed on it, or else a body that is halfway through would pop
        // up. Once it holds, it goes on holding however deep a load presses, so the answer is kept for the next step.
        let holds = allowed.is_none_or(|direction| {
            let mut points = contacts.solver_contacts.iter();
            normal.dot(direction) > 0.5
                && (was_holding
                    || (points.clone().all(is_shallow) && !points.all(|it| it.dist < 0.0 && is_leaving(it))))
        });
        *contacts.user_data = holds.into();

        if !holds || first.is_seam(normal) || second.is_seam(-normal) {
            contacts.solver_contacts.clear();
        }
    }
}

fn velocity_at(
    bodies: &rapier::RigidBodySet,
    body: Option<rapier::RigidBodyHandle>,
    point: Vector,
) -> Vector {
    body.map_or(Vector::ZERO, |it| bodies[it].velocity_at_point(point))
}
