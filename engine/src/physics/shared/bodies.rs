//! Keeps rapier's bodies and the scene's in step.

use std::mem;

use rustc_hash::FxHashMap;

use super::{
    Body,
    body::Push,
    dimension::{self, Linear, Matrix, Node, Pose, Scene, Spin, Transform, Vector, rapier},
    lineage::ROUNDING,
    placement,
    world::World,
};
use crate::{
    base::warning,
    physics::kinds::BodyKind,
    scene::{Handle, NodeId},
    spatial::collision::is_in_reach,
};

/// The link between one of the scene's bodies and rapier's copy of it.
#[derive(Clone)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct MirroredBody {
    object: Handle<Body>,
    pub(super) node: NodeId,
    pub(super) handle: rapier::RigidBodyHandle,
    /// The scale, skew and mirroring of the node. A pose cannot hold them, so they go into the body's shapes.
    pub(super) residual: Linear,
    snapshot: NodeSnapshot,
    /// The mass and the moment of inertia that the body has besides those of its fixtures.
    added: [f32; 2],
}

/// A node's placement when the node and its body last agreed.
#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
struct NodeSnapshot {
    local: Transform,
    parent: Option<NodeId>,
    jumps: u8,
    world: Matrix,
}

impl NodeSnapshot {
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
    /// The bodies to remove from rapier once their fixtures have moved out.
    gone: Vec<rapier::RigidBodyHandle>,
}

#[derive(Clone, Default)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Bodies {
    on_node: FxHashMap<NodeId, MirroredBody>,
    node_of_object: FxHashMap<Handle<Body>, NodeId>,
    node_of_handle: FxHashMap<rapier::RigidBodyHandle, NodeId>,
    /// The nodes whose bodies were awake after the last step.
    awake: Vec<NodeId>,
    has_warned: bool,
}

impl Bodies {
    pub(super) fn on(&self, node: NodeId) -> Option<&MirroredBody> {
        self.on_node.get(&node)
    }

    /// Returns the body that `node` is part of: the nearest one on the node or an ancestor.
    pub(super) fn at_or_above(&self, node: Node) -> Option<&MirroredBody> {
        node.lineage().find_map(|node| self.on(node.id()))
    }

    /// Adds new bodies to rapier, and passes on the settings and placements of those that may have changed.
    pub(super) fn read(&mut self, scene: &mut Scene, world: &mut World) -> BodyChanges {
        let mut changes = BodyChanges::default();

        // Removals come first, so that a node whose body has been replaced is free for the new one.
        let mut present = Vec::new();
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

    /// Does the work that needs the fixtures to be in place: removes old bodies, checks masses and applies pushes.
    pub(super) fn prepare(&mut self, scene: &mut Scene, world: &mut World, changes: &BodyChanges) {
        for &handle in &changes.gone {
            world.rapier.remove_body(handle);
        }

        for node in &changes.seen {
            let Some(mirror) = self.on_node.get_mut(node) else { continue };
            mirror.add_mass(world, scene.get(mirror.object).map_or(0.0, |body| body.extra_inertia));

            // Borrowing a body mutably would wake it, so look first.
            let has_pushes = scene.get(mirror.object).is_some_and(|body| !body.pushes.is_empty());
            if let Some(body) = has_pushes.then(|| scene.get_mut(mirror.object)).flatten() {
                // Rapier does this during its step, which is too late for a push in a body's first tick.
                world.rapier.bodies[mirror.handle]
                    .recompute_mass_properties_from_colliders(&world.rapier.colliders);
                body.pushes.drain(..).for_each(|push| mirror.push(world, push));
            }
        }
    }

    /// Moves the nodes that bodies drive, and puts the objects of resting bodies to sleep.
    pub(super) fn write(&mut self, scene: &mut Scene, world: &mut World, seen: &[NodeId]) {
        for handle in world.rapier.quarantine().bodies().to_vec() {
            // Rapier has disabled the body at its last finite state.
            world.rapier.bodies[handle].set_enabled(true);
            self.warn();
        }

        // Visit the bodies that were awake before the step too, since one that has just fallen asleep has also moved.
        let awake = world
            .rapier
            .islands
            .active_bodies()
            .filter_map(|handle| self.node_of_handle.get(&handle).copied());
        let mut nodes = mem::replace(&mut self.awake, awake.collect());
        nodes.extend(self.awake.iter().chain(seen));
        nodes.sort_unstable();
        nodes.dedup();

        // A sleeping body must be held in place while an ancestor moves.
        let below = nodes.iter().filter_map(|&node| scene.node(node)).flat_map(Node::descendants);
        nodes.extend(Vec::from_iter(below.map(Node::id).filter(|node| self.on_node.contains_key(node))));
        nodes.retain(|node| self.on_node.contains_key(node));

        // Parents go first, since a child is placed relative to its parent.
        nodes.sort_by_cached_key(|&node| scene.node(node).map(Node::order));
        nodes.dedup();

        nodes.iter().for_each(|node| self.on_node[node].write(scene, world));
        scene.propagate();
        for node in nodes {
            let Some(mirror) = self.on_node.get_mut(&node) else { continue };
            let Some(node) = scene.node(node) else { continue };
            let now = NodeSnapshot::of(node);
            let body = &world.rapier.bodies[mirror.handle];

            // A body that follows its node has yet to catch up if another body has just moved the node's ancestor.
            let drives_node = scene.get(mirror.object).is_some_and(Body::drives_node);
            let is_behind = !drives_node && now.world != mirror.snapshot.world;
            mirror.snapshot =
                if is_behind { NodeSnapshot { jumps: now.jumps, ..mirror.snapshot } } else { now };
            if (body.is_fixed() || body.is_sleeping()) && !is_behind {
                scene.sleep(mirror.object);
            }
        }
    }

    fn insert(&mut self, scene: &mut Scene, world: &mut World, object: Handle<Body>, id: NodeId) {
        let Some(mut node) = scene.node_mut(id) else { return };

        // A change of parent wakes only a node whose transform has been set, and this node's fixtures must be woken.
        node.set_transform(node.as_ref().transform());
        let (pose, residual) = placement::split(node.as_ref());
        let snapshot = NodeSnapshot::of(node.as_ref());

        let handle = world.rapier.insert_body(rapier::RigidBodyBuilder::dynamic().pose(pose));
        let mut mirror = MirroredBody { object, node: id, handle, residual, snapshot, added: [0.0; 2] };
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
            warning!("a Body is left out of a step, because its place or its motion is not finite");
        }
    }
}

impl MirroredBody {
    /// Brings rapier's body up to date with the scene's body and node. Returns whether its shapes have been rescaled.
    fn follow(&mut self, scene: &Scene, world: &mut World) -> bool {
        let Some(body) = scene.get(self.object) else { return false };
        let Some(node) = scene.node(self.node) else { return false };
        let dt = world.dt();
        let simulated = &mut world.rapier.bodies[self.handle];
        configure(simulated, body);

        // A body that drives its node ignores the motion of ancestors, so only the local transform counts for it.
        let now = NodeSnapshot::of(node);
        let (pose, residual) = placement::split(node);
        let before = mem::replace(&mut self.snapshot, now);
        let was_moved = match body.drives_node() {
            true => (now.local, now.parent) != (before.local, before.parent),
            false => now.world != before.world,
        };
        let jumps =
            now.jumps != before.jumps || (was_moved && (body.drives_node() || body.kind == BodyKind::Fixed));
        if jumps {
            simulated.set_position(pose, true);
        }

        let from = *simulated.position();
        let own_motion =
            (body.velocity.is_finite() && body.spin.is_finite()).then_some((body.velocity, body.spin));
        match (body.kind, body.drives_node(), own_motion) {
            (BodyKind::Dynamic, true, Some((velocity, spin))) => set_velocity(simulated, velocity, spin),
            (BodyKind::Dynamic, false, _) => {
                // Chase the node with a velocity, so that obstacles can hold the body back.
                let center = simulated.local_center_of_mass();
                set_velocity(
                    simulated,
                    (pose * center - from * center) / dt,
                    dimension::spin_of(pose.rotation * from.rotation.inverse()) / dt,
                );
            }
            (BodyKind::Kinematic, true, Some((velocity, spin)))
                if velocity != Vector::ZERO || spin != Spin::default() =>
            {
                let rotation = dimension::turned(from.rotation, spin * dt);
                simulated.set_next_kinematic_position(Pose::from_parts(
                    from.translation + velocity * dt,
                    rotation,
                ));
            }
            (BodyKind::Kinematic, false, _) if was_moved => simulated.set_next_kinematic_position(pose),
            _ => {}
        }

        let is_scaled =
            !residual.abs_diff_eq(self.residual, ROUNDING * self.residual.x_axis.length().max(1.0));
        if is_scaled {
            self.residual = residual;
        }
        is_scaled
    }

    /// Adds the body's `extra_inertia`. Also gives a mass of 1 to a body whose fixtures weigh nothing, which rapier would
    /// leave hanging in the air.
    fn add_mass(&mut self, world: &mut World, extra_inertia: f32) {
        let rapier::PhysicsWorld { bodies, colliders, .. } = &mut world.rapier;
        let mass: f32 =
            bodies[self.handle].colliders().iter().map(|&collider| colliders[collider].mass()).sum();
        let inertia = Some(mass * extra_inertia).filter(|it| it.is_finite()).unwrap_or(0.0).max(0.0);
        let added = [f32::from(mass == 0.0), inertia];

        if mem::replace(&mut self.added, added) != added {
            if inertia > 0.0 {
                let properties = rapier::MassProperties::new(Vector::ZERO, 0.0, Spin::default() + inertia);
                bodies[self.handle].set_additional_mass_properties(properties, true);
            } else {
                bodies[self.handle].set_additional_mass(added[0], true);
            }
            bodies[self.handle].recompute_mass_properties_from_colliders(colliders);
        }
    }

    fn push(&self, world: &mut World, push: Push) {
        let dt = world.dt();
        let body = &mut world.rapier.bodies[self.handle];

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

    /// Copies the result of a step to the scene's body, and to its node if the body drives that.
    fn write(&self, scene: &mut Scene, world: &World) {
        let Some(body) = scene.get(self.object) else { return };
        let simulated = &world.rapier.bodies[self.handle];
        let drives_node = body.drives_node();
        let keeps_its_own = drives_node && body.kind == BodyKind::Kinematic;
        let (velocity, spin) =
            if keeps_its_own { (body.velocity, body.spin) } else { (simulated.linvel(), simulated.angvel()) };
        let state = (velocity, spin, simulated.mass(), simulated.is_sleeping());

        // Borrowing the body mutably, or placing its node, would wake what may be left asleep.
        let has_changed = state != (body.velocity, body.spin, body.mass, body.is_asleep);
        if let Some(body) = has_changed.then(|| scene.get_mut(self.object)).flatten() {
            (body.velocity, body.spin, body.mass, body.is_asleep) = state;
        }

        let Some(node) = scene.node_mut(self.node).filter(|_| drives_node) else { return };
        let is_left_behind = node.as_ref().world_matrix() != self.snapshot.world
            || !node.as_ref().world_position().abs_diff_eq(simulated.translation(), 0.001 * world.meter());
        if has_changed || !simulated.is_sleeping() || is_left_behind {
            placement::place(node, simulated.position(), self.residual);
        }
    }
}

/// Copies a body's settings to rapier's body. Only what differs is changed, since a change wakes the body.
fn configure(simulated: &mut rapier::RigidBody, body: &Body) {
    let kind = match body.kind {
        BodyKind::Dynamic => rapier::RigidBodyType::Dynamic,
        BodyKind::Kinematic => rapier::RigidBodyType::KinematicPositionBased,
        BodyKind::Fixed => rapier::RigidBodyType::Fixed,
    };
    let finite = |value: f32, old: f32| if value.is_finite() { value } else { old };

    simulated.set_body_type(kind, true);
    simulated.set_linear_damping(finite(body.drag, simulated.linear_damping()).max(0.0));
    simulated.set_angular_damping(finite(body.spin_drag, simulated.angular_damping()).max(0.0));
    simulated.set_gravity_scale(
        if body.drives_node() { finite(body.gravity_scale, simulated.gravity_scale()) } else { 0.0 },
        true,
    );
    simulated.lock_rotations(!body.can_turn, true);
    simulated.enable_ccd(body.is_bullet);
    simulated.set_additional_solver_iterations(body.extra_substeps.into());

    // Rapier compares its threshold with half of a body's speed.
    let threshold = body.sleep_speed.max(0.0) / 2.0;
    if simulated.activation().normalized_linear_threshold != threshold {
        simulated.activation_mut().normalized_linear_threshold = threshold;
    }
}

fn set_velocity(body: &mut rapier::RigidBody, velocity: Vector, spin: Spin) {
    if (velocity, spin) != (body.linvel(), body.angvel()) {
        body.set_linvel(velocity, true);
        body.set_angvel(spin, true);
    }
}
