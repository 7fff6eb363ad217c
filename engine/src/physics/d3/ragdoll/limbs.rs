//! Spawning a ragdoll's bodies, and posing its bones from them.

use std::mem;

use fanlight_render::{
    d3::Transform3d,
    glam::{Affine3A, Quat, Vec3},
};

use super::{Ragdoll, RagdollPart};
use crate::{
    data::reflect,
    objects::{Fixture3d, d3::posed_bone::PosedBone},
    physics::d3::{
        Body, Joint,
        dimension::{hinge_angle, hinge_rotation, rotation_from_x_to, spin_of},
    },
    scene::{Handle, Node3d, NodeId, Scene3d},
    spatial::collision::{Placed, WorldCollider3d},
};

/// The linear drag of a ragdoll's bodies, which ends a slow slide.
const DRAG: f32 = 0.1;
/// The extra substeps of a ragdoll's bodies, without which a hard landing bends joints past their limits.
const EXTRA_SUBSTEPS: u8 = 4;
/// The extra inertia of a ragdoll's bodies, as a share of their size squared. A thin limb would otherwise spin about its
/// length too easily for its joint to hold it.
const EXTRA_INERTIA: f32 = 0.15;
/// The sleep speed of a ragdoll's bodies. A limb that rests against a limit never quite stops trembling.
const SLEEP_SPEED: f32 = 0.15;

/// A bone that a ragdoll poses.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Limb {
    posed: PosedBone,
    /// The node of the bone's body, while it has one.
    pub(super) body: Option<NodeId>,
    /// The bone's transform while it has no body.
    held: Transform3d,
    /// Whether `held` is in world space, as it is for the top of a model that has fallen.
    is_held_in_world: bool,
    /// The blend from the animation, at 0, to the ragdoll's pose, at 1.
    weight: f32,
    /// The weight that is lost in a second, which is zero while the bone is limp.
    recovery_rate: f32,
}

reflect!(Limb { posed, body, held, is_held_in_world, weight, recovery_rate });

impl Limb {
    pub(super) fn bone(&self) -> NodeId {
        self.posed.bone
    }

    pub(super) fn is_limp(&self) -> bool {
        self.recovery_rate == 0.0
    }

    /// Blends the bone from its animated transform toward its body or its held transform.
    fn pose(&mut self, scene: &mut Scene3d) -> Option<()> {
        self.posed.restore(scene);
        self.posed = PosedBone::new(scene, self.bone())?;
        self.weight -= self.recovery_rate * scene.dt();

        let bone = scene.node(self.bone())?;
        let of_body = self.body.and_then(|body| scene.node(body)).map(Node3d::world_matrix);
        let fallen =
            of_body.or(self.is_held_in_world.then(|| self.held.matrix())).map_or(self.held, |world| {
                Transform3d::from_matrix(
                    &(bone.parent().map_or(Affine3A::IDENTITY, Node3d::world_matrix).inverse() * world),
                )
            });

        let own = bone.transform();
        let weight = self.weight.clamp(0.0, 1.0);
        let share = weight * weight * (3.0 - 2.0 * weight);
        let mut blend = own.with_rotation(own.rotation.slerp(fallen.rotation, share).normalize());
        blend.position = own.position.lerp(fallen.position, share);

        if weight > 0.0 {
            self.posed.pose(scene, blend);
        }
        Some(())
    }
}

impl Ragdoll {
    /// Poses every limb, and forgets those that have recovered.
    pub(super) fn pose_bones(&mut self, scene: &mut Scene3d) {
        self.limbs.retain_mut(|limb| limb.pose(scene).is_some() && limb.weight > 0.0);
    }

    pub(super) fn start_recovery(&mut self, scene: &mut Scene3d, seconds: f32) {
        self.remove_bodies(scene);

        for number in 0..self.limbs.len() {
            let Some(bone) = scene.node(self.limbs[number].bone()) else { continue };
            let is_top = self.part(bone.id()).is_some() && self.part_above(bone).is_none();

            let limb = &mut self.limbs[number];
            limb.held =
                if is_top { Transform3d::from_matrix(&bone.world_matrix()) } else { bone.transform() };
            limb.is_held_in_world = is_top;
            limb.weight = 1.0;
            limb.recovery_rate = seconds.max(1e-6).recip().max(f32::MIN_POSITIVE);
        }
    }

    pub(super) fn remove_bodies(&mut self, scene: &mut Scene3d) {
        let bodies = self.limbs.iter_mut().filter_map(|limb| limb.body.take());
        bodies.chain(self.anchors.drain(..)).for_each(|node| _ = scene.destroy(node));

        for (fixture, layers) in self.spared.drain(..) {
            if let Some(Fixture3d { collider, .. }) = scene.get_mut(fixture) {
                collider.mask = collider.mask | layers;
            }
        }
    }

    pub(super) fn push_bodies(&self, scene: &mut Scene3d, velocity: Vec3) {
        for node in self.limbs.iter().filter_map(|limb| limb.body) {
            if let Some(body) = scene.node_mut(node).and_then(|node| node.get_mut::<Body>()) {
                body.velocity += velocity;
            }
        }
    }

    /// Makes the requested bones limp. Every body is made afresh, from the place and the motion that its bone now has.
    pub(super) fn start_bodies(&mut self, scene: &mut Scene3d, own: NodeId) {
        let mut tops = mem::take(&mut self.requests);
        tops.extend(self.limbs.iter().filter(|limb| limb.is_limp()).map(Limb::bone));
        self.remove_bodies(scene);
        scene.propagate();
        self.spare_own_fixtures(scene, own);

        let all = self.bones.iter().copied().chain(self.parts.iter().map(|part| part.bone));
        let mut bones = Vec::from_iter(all.filter_map(|bone| scene.node(bone)));
        bones.sort_unstable_by_key(|bone| bone.order());
        bones.dedup_by_key(|bone| bone.id());

        let earlier = mem::take(&mut self.limbs);
        for bone in bones {
            let old = earlier.iter().find(|limb| limb.bone() == bone.id());
            if tops.iter().any(|&top| bone.is_within(top)) {
                let posed =
                    old.map(|limb| limb.posed).or(PosedBone::new(scene, bone.id())).unwrap_or_default();
                self.limbs.push(Limb { posed, held: bone.transform(), weight: 1.0, ..Limb::default() });
            } else {
                self.limbs.extend(old.cloned());
            }
        }

        for number in 0..self.limbs.len() {
            let limb = &self.limbs[number];
            if let Some(part) = self.part(limb.bone()).filter(|_| limb.is_limp()).cloned() {
                self.limbs[number].body = self.spawn_body(scene, own, &part);
            }
        }
    }

    /// Keeps the character's own fixtures from meeting the parts. They are on the ragdoll's node or its ancestors and,
    /// unlike a deck that the character stands on, they have one of its bones inside them.
    fn spare_own_fixtures(&mut self, scene: &mut Scene3d, own: NodeId) {
        let bones = Vec::from_iter(
            self.parts.iter().filter_map(|part| scene.node(part.bone)).map(Node3d::world_position),
        );
        let is_own = |&fixture: &Handle<Fixture3d>| {
            scene.get(fixture).zip(scene.node(fixture)).is_some_and(|(Fixture3d { collider, .. }, node)| {
                let placed = WorldCollider3d::new(collider.clone(), &node.world_matrix());
                bones.iter().any(|&bone| placed.distance(bone) == 0.0)
            })
        };

        let fixtures =
            scene.node(own).into_iter().flat_map(|node| node.lineage()).flat_map(|node| node.handles());
        for fixture in Vec::from_iter(fixtures.filter(is_own)) {
            if let Some(Fixture3d { collider, .. }) = scene.get_mut(fixture) {
                self.spared.push((fixture, collider.mask & self.layers));
                collider.mask = collider.mask & !self.layers;
            }
        }
    }

    fn part(&self, bone: NodeId) -> Option<&RagdollPart> {
        self.parts.iter().find(|part| part.bone == bone)
    }

    /// Returns the part that a bone hangs from: that of its nearest ancestor, or else the first part. Some skeletons have
    /// the legs beside the spine, under a bone that moves no vertices.
    fn part_above(&self, bone: Node3d) -> Option<&RagdollPart> {
        let ancestor = bone.lineage().skip(1).find_map(|node| self.part(node.id()));
        ancestor.or(self.parts.first().filter(|first| first.bone != bone.id()))
    }

    /// Spawns the body of a part where its bone is, with a joint to the part above. That part's body exists already.
    fn spawn_body(&mut self, scene: &mut Scene3d, own: NodeId, part: &RagdollPart) -> Option<NodeId> {
        let bone = scene.node(part.bone)?;
        let world = bone.world_matrix();
        let before = bone.blended_matrix(0.0);
        let center = part.collider.bounds().center();

        let velocity = (world.transform_point3(center) - before.transform_point3(center)) / scene.dt();
        let turn = bone.world_rotation() * Transform3d::from_matrix(&before).rotation.inverse();
        let mut body = Body::dynamic()
            .with_velocity(velocity)
            .with_spin(spin_of(turn) / scene.dt())
            .with_drag(DRAG, self.spin_drag);
        body.extra_substeps = EXTRA_SUBSTEPS;
        body.extra_inertia =
            EXTRA_INERTIA * part.collider.clone().transformed(world).bounds().size().length_squared();
        body.sleep_speed = SLEEP_SPEED;

        let above = self
            .part_above(bone)
            .and_then(|above| Some((above.bone, above.rest, scene.node(above.bone)?.world_rotation())));
        let rotation = bone.world_rotation();

        // A body hangs under the one above it, so that they move as one until physics takes them.
        let other =
            above.and_then(|(above, ..)| self.body(above).or_else(|| self.spawn_anchor(scene, above)));
        let node = scene.spawn_node_under(other.unwrap_or(own), Vec3::ZERO)?;
        scene.node_mut(node)?.set_visible(false).set_world_matrix(world).ok();

        let collider = part.collider.clone().with_layers(self.layers).with_mask(self.mask);
        scene.attach(node, body);
        scene.attach(node, Fixture3d::new(collider).with_density(part.density).with_friction(0.9));
        if let Some((other, (_, rest, now))) = other.zip(above) {
            scene.attach(
                node,
                joint(part, other, (rest.inverse() * part.rest).inverse() * (now.inverse() * rotation)),
            );
        }
        Some(node)
    }

    /// Spawns a body that follows an animated bone.
    fn spawn_anchor(&mut self, scene: &mut Scene3d, bone: NodeId) -> Option<NodeId> {
        let node = scene.spawn_node_under(bone, Vec3::ZERO)?;
        scene.attach(node, Body::kinematic());
        self.anchors.push(node);
        Some(node)
    }
}

/// Returns the joint of a part whose bone has already made `turn` from its rest, in the bone's own space.
fn joint(part: &RagdollPart, other: NodeId, turn: Quat) -> Joint {
    let mut joint =
        Joint::ball(other).with_cone(part.axis, part.swing).with_limits(part.twist[0], part.twist[1]);
    let frame = rotation_from_x_to(part.axis);
    let moved = frame.inverse() * turn * frame;

    joint.travel = hinge_angle(moved);
    joint.swing = spin_of(moved * hinge_rotation(-joint.travel));
    joint
}
