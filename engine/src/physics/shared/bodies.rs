//! Keeps rapier's bodies and the scene's in step.

use std::mem;

use rustc_hash::FxHashMap;

use super::{
    body::{Body, Push},
    dimension::{self, Linear, Matrix, Node, Pose, Scene, Spin, Transform, Vector, rapier},
    lineage::{ROUNDING, lineage},
    placement,
    world::World,
};
use crate::{
    physics::kinds::BodyKind,
    scene::{Handle, NodeId},
    spatial::collision::is_in_reach,
};

/// A body falls asleep below about twice this many meters a second. At rapier's own figure, a visible drift stops dead.
const RESTING: f32 = 0.01;

/// A body that rapier has.
pub(super) struct Mirror {
    object: Handle<Body>,
    pub(super) node: NodeId,
    pub(super) handle: rapier::RigidBodyHandle,
    /// The scale, skew and mirroring of its node, which go into its shapes.
    pub(super) rest: Linear,
    placed: PlacedBody,
    /// Whether it has been given a mass for want of any.
    has_ballast: bool,
}

/// How a node was when it and its body last agreed.
#[derive(Clone, Copy, PartialEq)]
struct PlacedBody {
    local: Transform,
    parent: Option<NodeId>,
    jumps: u8,
    world: Matrix,
}

impl PlacedBody {
    fn of(node: Node) -> Self {
        Self {
            local: node.transform(),
            parent: node.parent().map(Node::id),
            jumps: node.jumps(),
            world: node.world_matrix(),
        }
    }
}

#[derive(Default)]
pub(super) struct BodyChanges {
    /// The nodes whose bodies may have changed.
    pub(super) seen: Vec<NodeId>,
    /// The nodes whose fixtures, and those below, may have another body or shape.
    pub(super) subtrees: Vec<NodeId>,
    /// These are removed once their fixtures have moved out.
    gone: Vec<rapier::RigidBodyHandle>,
}

#[derive(Default)]
pub(super) struct Bodies {
    on_node: FxHashMap<NodeId, Mirror>,
    node_of_object: FxHashMap<Handle<Body>, NodeId>,
    node_of_handle: FxHashMap<rapier::RigidBodyHandle, NodeId>,
    /// Those that were awake after the last step.
    awake: Vec<NodeId>,
    has_warned: bool,
}

impl Bodies {
    pub(super) fn on(&self, node: NodeId) -> Option<&Mirror> {
        self.on_node.get(&node)
    }

    /// The one that `node` is part of.
    pub(super) fn at_or_above(&self, node: Node) -> Option<&Mirror> {
        lineage(node).find_map(|node| self.on(node.id()))
    }

    /// Adds bodies, and passes on where their nodes have been put.
    pub(super) fn read(&mut self, scene: &mut Scene, world: &mut World) -> BodyChanges {
        let (mut changes, mut present) = (BodyChanges::default(), Vec::new());
        for object in scene.take_changed::<Body>() {
            let node = scene.node(object).filter(|_| scene.is_in_play(object));
            let is_finite = node.is_some_and(|node| is_in_reach(node.world_matrix().to_cols_array()));
            if node.is_some() && !is_finite {
                self.warn();
            }
            match node.filter(|_| is_finite) {
                Some(node) => present.push((object, node.id())),
                None => self.remove(object, &mut changes),
            }
        }
        for (object, node) in present {
            match self.on_node.get_mut(&node) {
                Some(mirror) if mirror.object != object => continue,
                Some(mirror) => changes.subtrees.extend(mirror.follow(scene, world).then_some(node)),
                None => {
                    self.insert(scene, world, object, node);
                    changes.subtrees.push(node);
                }
            }
            changes.seen.push(node);
        }
        changes
    }

    /// Passes on what needs their fixtures to be in place.
    pub(super) fn prepare(&mut self, scene: &mut Scene, world: &mut World, changes: &BodyChanges) {
        changes.gone.iter().for_each(|&handle| _ = world.rapier.remove_body(handle));
        for node in &changes.seen {
            let Some(mirror) = self.on_node.get_mut(node) else { continue };
            mirror.weigh(world);
            let has_pushes = scene.get(mirror.object).is_some_and(|body| !body.pushes.is_empty());
            if let Some(body) = has_pushes.then(|| scene.get_mut(mirror.object)).flatten() {
                body.pushes.drain(..).for_each(|push| mirror.push(world, push));
            }
        }
    }

    /// Moves the nodes that bodies drive, and lets those that rest sleep.
    pub(super) fn write(&mut self, scene: &mut Scene, world: &mut World, seen: &[NodeId]) {
        for handle in world.rapier.quarantine().bodies().to_vec() {
            // Rapier has stopped it where it last made sense.
            world.rapier.bodies[handle].set_enabled(true);
            self.warn();
        }
        let awake = world
            .rapier
            .islands
            .active_bodies()
            .filter_map(|handle| self.node_of_handle.get(&handle).copied());
        let mut nodes = mem::replace(&mut self.awake, awake.collect());
        nodes.extend(self.awake.iter().chain(seen));
        nodes.sort_unstable();
        nodes.dedup();
        // One that is asleep must be held in place while an ancestor moves.
        let below = nodes.iter().filter_map(|&node| scene.node(node)).flat_map(Node::descendants);
        nodes.extend(Vec::from_iter(below.map(Node::id).filter(|node| self.on_node.contains_key(node))));
        nodes.retain(|node| self.on_node.contains_key(node));
        nodes.sort_by_cached_key(|&node| scene.node(node).map(Node::order));
        nodes.dedup();

        nodes.iter().for_each(|node| self.on_node[node].write(scene, world));
        scene.propagate();
        for node in nodes {
            let (Some(mirror), Some(node)) = (self.on_node.get_mut(&node), scene.node(node)) else {
                continue;
            };
            let (now, body) = (PlacedBody::of(node), &world.rapier.bodies[mirror.handle]);
            // One that its node drives has yet to catch up if a body has just moved its ancestor.
            let drives_node = scene.get(mirror.object).is_some_and(Body::drives_node);
            let is_behind = !drives_node && now.world != mirror.placed.world;
            mirror.placed = if is_behind { PlacedBody { jumps: now.jumps, ..mirror.placed } } else { now };
            if (body.is_fixed() || body.is_sleeping()) && !is_behind {
                scene.sleep(mirror.object);
            }
        }
    }

    fn insert(&mut self, scene: &mut Scene, world: &mut World, object: Handle<Body>, id: NodeId) {
        let Some(mut node) = scene.node_mut(id) else { return };
        // Only what has been placed is woken by a change of parent, and its fixtures must be.
        node.set_transform(node.as_ref().transform());
        let ((pose, rest), placed) = (placement::split(node.as_ref()), PlacedBody::of(node.as_ref()));
        let handle = world.rapier.insert_body(rapier::RigidBodyBuilder::dynamic().pose(pose));
        world.rapier.bodies[handle].activation_mut().normalized_linear_threshold = RESTING;
        let mut mirror = Mirror { object, node: id, handle, rest, placed, has_ballast: false };
        mirror.follow(scene, world);
        self.on_node.insert(id, mirror);
        self.node_of_object.insert(object, id);
        self.node_of_handle.insert(handle, id);
    }

    fn remove(&mut self, object: Handle<Body>, changes: &mut BodyChanges) {
        if let Some(mirror) = self.node_of_object.remove(&object).and_then(|node| self.on_node.remove(&node))
        {
            self.node_of_handle.remove(&mirror.handle);
            changes.gone.push(mirror.handle);
            changes.subtrees.push(mirror.node);
        }
    }

    fn warn(&mut self) {
        if !mem::replace(&mut self.has_warned, true) {
            crate::base::warning!(
                "a Body is left out of a step, because its place or its motion is not finite"
            );
        }
    }
}

impl Mirror {
    /// Makes rapier's body as the scene's is. Says whether its shapes have been scaled.
    fn follow(&mut self, scene: &Scene, world: &mut World) -> bool {
        let (Some(body), Some(node)) = (scene.get(self.object), scene.node(self.node)) else { return false };
        let (dt, theirs) = (world.dt(), &mut world.rapier.bodies[self.handle]);
        configure(theirs, body);

        let (now, (pose, rest)) = (PlacedBody::of(node), placement::split(node));
        let before = mem::replace(&mut self.placed, now);
        let was_moved = match body.drives_node() {
            true => (now.local, now.parent) != (before.local, before.parent),
            false => now.world != before.world,
        };
        let jumps =
            now.jumps != before.jumps || (was_moved && (body.drives_node() || body.kind == BodyKind::Fixed));
        if jumps {
            theirs.set_position(pose, true);
        }
        let (from, own) = (
            *theirs.position(),
            (body.velocity.is_finite() && body.spin.is_finite()).then_some((body.velocity, body.spin)),
        );
        match (body.kind, body.drives_node(), own) {
            (BodyKind::Dynamic, true, Some((velocity, spin))) => set_velocity(theirs, velocity, spin),
            (BodyKind::Dynamic, false, _) => {
                let center = theirs.local_center_of_mass();
                set_velocity(
                    theirs,
                    (pose * center - from * center) / dt,
                    dimension::spin_of(pose.rotation * from.rotation.inverse()) / dt,
                );
            }
            (BodyKind::Kinematic, true, Some((velocity, spin)))
                if velocity != Vector::ZERO || spin != Spin::default() =>
            {
                let rotation = dimension::turned(from.rotation, spin * dt);
                theirs.set_next_kinematic_position(Pose::from_parts(
                    from.translation + velocity * dt,
                    rotation,
                ));
            }
            (BodyKind::Kinematic, false, _) if was_moved => theirs.set_next_kinematic_position(pose),
            _ => {}
        }
        let is_scaled = !rest.abs_diff_eq(self.rest, ROUNDING * self.rest.x_axis.length().max(1.0));
        if is_scaled {
            self.rest = rest;
        }
        is_scaled
    }

    /// Rapier leaves a body with no mass hanging in the air.
    fn weigh(&mut self, world: &mut World) {
        let rapier::PhysicsWorld { bodies, colliders, .. } = &mut world.rapier;
        let is_weightless =
            bodies[self.handle].colliders().iter().all(|&collider| colliders[collider].mass() == 0.0);
        if mem::replace(&mut self.has_ballast, is_weightless) != is_weightless {
            bodies[self.handle].set_additional_mass(is_weightless.into(), true);
            bodies[self.handle].recompute_mass_properties_from_colliders(colliders);
        }
    }

    fn push(&self, world: &mut World, push: Push) {
        let (dt, body) = (world.dt(), &mut world.rapier.bodies[self.handle]);
        // Rapier does this during its step, which is too late for a push in a body's first tick.
        body.recompute_mass_properties_from_colliders(&world.rapier.colliders);
        match push {
            Push::Impulse(impulse, None) if impulse.is_finite() => body.apply_impulse(impulse, true),
            Push::Impulse(impulse, Some(point)) if (impulse + point).is_finite() => {
                body.apply_impulse_at_point(impulse, point, true)
            }
            Push::Force(force) if force.is_finite() => body.apply_impulse(force * dt, true),
            Push::Torque(torque) if torque.is_finite() => body.apply_torque_impulse(torque * dt, true),
            _ => {}
        }
    }

    fn write(&self, scene: &mut Scene, world: &World) {
        let (theirs, Some(body)) = (&world.rapier.bodies[self.handle], scene.get(self.object)) else {
            return;
        };
        let drives_node = body.drives_node();
        let keeps_its_own = drives_node && body.kind == BodyKind::Kinematic;
        let (velocity, spin) =
            if keeps_its_own { (body.velocity, body.spin) } else { (theirs.linvel(), theirs.angvel()) };
        let state = (velocity, spin, theirs.mass(), theirs.is_sleeping());
        // Borrowing it, or placing its node, would wake what may be left asleep.
        let has_changed = state != (body.velocity, body.spin, body.mass, body.is_asleep);
        if let Some(body) = has_changed.then(|| scene.get_mut(self.object)).flatten() {
            (body.velocity, body.spin, body.mass, body.is_asleep) = state;
        }
        let Some(node) = scene.node_mut(self.node).filter(|_| drives_node) else { return };
        let is_left_behind = node.as_ref().world_matrix() != self.placed.world
            || !node.as_ref().world_position().abs_diff_eq(theirs.translation(), 0.001 * world.meter());
        if has_changed || !theirs.is_sleeping() || is_left_behind {
            placement::place(node, theirs.position(), self.rest);
        }
    }
}

/// Sets only what differs, since a change wakes it.
fn configure(theirs: &mut rapier::RigidBody, body: &Body) {
    let kind = match body.kind {
        BodyKind::Dynamic => rapier::RigidBodyType::Dynamic,
        BodyKind::Kinematic => rapier::RigidBodyType::KinematicPositionBased,
        BodyKind::Fixed => rapier::RigidBodyType::Fixed,
    };
    let finite = |value: f32, old: f32| if value.is_finite() { value } else { old };
    theirs.set_body_type(kind, true);
    theirs.set_linear_damping(finite(body.drag, theirs.linear_damping()).max(0.0));
    theirs.set_angular_damping(finite(body.spin_drag, theirs.angular_damping()).max(0.0));
    theirs.set_gravity_scale(
        if body.drives_node() { finite(body.gravity_scale, theirs.gravity_scale()) } else { 0.0 },
        true,
    );
    theirs.lock_rotations(!body.can_turn, true);
    theirs.enable_ccd(body.is_bullet);
}

fn set_velocity(body: &mut rapier::RigidBody, velocity: Vector, spin: Spin) {
    if (velocity, spin) != (body.linvel(), body.angvel()) {
        body.set_linvel(velocity, true);
        body.set_angvel(spin, true);
    }
}
