//! Inverse kinematics: turning bones toward a target, after animation and before physics.

use fanlight_render::{
    d3::Transform3d,
    glam::{Quat, Vec3},
};

use super::posed_bone::PosedBone;
use crate::{
    data::reflect,
    scene::{Component, Context3d, Node3d, NodeId, NodeRef, Registration, Scene3d},
    spatial::space::Space3d,
};

/// A component that bends a limb so that its node, such as a hand or a foot, reaches a target. It turns the node's
/// parent and grandparent. The limb points straight at a target that is out of reach.
///
/// ```
/// # use fanlight::{d3::*, prelude::*};
/// # let mut test = fanlight::testing::Headless3d::default();
/// # let scene = &mut test.game_mut().scene;
/// # let hand = scene.spawn_node(Vec3::ZERO);
/// let handle = scene.spawn_node(vec3(0.3, 1.0, 0.4));
/// scene.attach(hand, TwoBoneIk::new(handle));
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct TwoBoneIk {
    /// The node whose origin the limb reaches for. While there is no such node, the limb follows its animation.
    pub target: NodeRef,
    /// The node that the elbow or the knee points toward. With no such node, the default, the limb bends the way that
    /// it is bent already.
    pub pole: NodeRef,
    /// The blend from the animated pose, at 0, to the reaching pose, at 1. The default is 1.
    pub weight: f32,
    /// Whether the node also takes the target's rotation, as a foot on a slope does. Off by default.
    pub matches_rotation: bool,
    bones: Vec<PosedBone>,
}

reflect!(TwoBoneIk { target, pole, weight, matches_rotation, bones }, blank: Self::new(NodeRef::default()));

/// A component that turns its node, such as a head or a turret, toward a target.
///
/// ```
/// # use fanlight::{d3::*, prelude::*};
/// # let mut test = fanlight::testing::Headless3d::default();
/// # let scene = &mut test.game_mut().scene;
/// # let [head, friend] = [(); 2].map(|()| scene.spawn_node(Vec3::ZERO));
/// scene.attach(head, LookAt::new(friend).with_most_turn(1.2));
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct LookAt {
    /// The node whose origin is looked at. While there is no such node, the bone follows its animation.
    pub target: NodeRef,
    /// The direction that looks at the target, in the bone's own space. The default is positive z, as a glTF model faces.
    pub forward: Vec3,
    /// The furthest that the bone turns from its animated pose, in radians. The default is half a circle.
    pub most_turn: f32,
    /// The blend from the animated pose, at 0, to the looking pose, at 1. The default is 1.
    pub weight: f32,
    bones: Vec<PosedBone>,
}

reflect!(LookAt { target, forward, most_turn, weight, bones }, blank: Self::new(NodeRef::default()));

impl TwoBoneIk {
    /// Creates a limb that reaches for `target` with its full weight.
    pub fn new(target: impl Into<NodeRef>) -> Self {
        Self {
            target: target.into(),
            pole: NodeRef::default(),
            weight: 1.0,
            matches_rotation: false,
            bones: Vec::new(),
        }
    }

    /// Returns the limb with this [`pole`](Self::pole).
    #[must_use]
    pub fn with_pole(self, pole: impl Into<NodeRef>) -> Self {
        Self { pole: pole.into(), ..self }
    }

    /// Poses the limb. Returns `None` if there is nothing to reach for, or no limb.
    fn reach(&mut self, context: &mut Context3d) -> Option<()> {
        let end = context.this();
        let Some((middle, root)) = end.parent().and_then(|middle| Some((middle, middle.parent()?))) else {
            context.warn_once("a TwoBoneIk does nothing", "its node needs a parent and a grandparent");
            return None;
        };
        let target = context.node(self.target).filter(|_| self.weight > 0.0)?;
        let target_rotation = target.world_rotation();
        let pole = context.node(self.pole).unwrap_or(middle).world_position();

        let [shoulder, elbow, hand] = [root, middle, end].map(Node3d::world_position);
        let fallback = root.world_matrix().transform_vector3(Vec3::Z);
        let [new_elbow, new_hand] = bent([shoulder, elbow, hand], target.world_position(), pole, fallback)?;

        // Each bone is given its whole turn first, since the next one starts from there.
        let nodes = [root, middle, end].map(Node3d::id);
        let own = [root, middle, end].map(Node3d::transform);
        self.bones.extend(nodes.iter().filter_map(|&node| PosedBone::new(context, node)));
        for (number, goal) in [new_elbow, new_hand].into_iter().enumerate() {
            let child = context.node(nodes[number + 1])?.world_position();
            let turn = turn_between(context.node(nodes[number])?, child, goal)?;
            context.node_mut(nodes[number])?.rotate(turn);
        }
        if self.matches_rotation {
            let parent = context.node(nodes[1])?.world_rotation();
            context.node_mut(nodes[2])?.set_rotation(parent.inverse() * target_rotation);
        }

        for (bone, own) in self.bones.iter_mut().zip(own) {
            let rotation = own.rotation.slerp(context.node(bone.bone)?.rotation(), self.weight.min(1.0));
            bone.pose(context, own.with_rotation(rotation.normalize()));
        }
        Some(())
    }
}

/// Returns the places of the elbow and the hand of a limb that reaches for `target`, with its elbow toward `pole`. A limb
/// that is in line with its pole bends toward the direction `fallback`.
fn bent([shoulder, elbow, hand]: [Vec3; 3], target: Vec3, pole: Vec3, fallback: Vec3) -> Option<[Vec3; 2]> {
    let upper = shoulder.distance(elbow);
    let lower = elbow.distance(hand);
    let along = (target - shoulder).try_normalize()?;
    let reach = shoulder.distance(target).max((upper - lower).abs()).min(upper + lower);

    let across =
        |way: Vec3| Some(way.reject_from_normalized(along)).filter(|it| it.length() > 1e-4 * way.length());
    let aside =
        across(pole - shoulder).or(across(fallback)).map_or(along.any_orthonormal_vector(), Vec3::normalize);

    // The law of cosines gives how far along the reach the elbow is.
    let ahead = (reach * reach + upper * upper - lower * lower) / (2.0 * reach);
    let out = (upper * upper - ahead * ahead).max(0.0).sqrt();
    Some([shoulder + along * ahead + aside * out, shoulder + along * reach])
        .filter(|[elbow, _]| elbow.is_finite())
}

/// Returns the rotation, in the space of a bone's parent, that swings the world point `from` into line with `to`.
fn turn_between(bone: Node3d, from: Vec3, to: Vec3) -> Option<Quat> {
    let direction = |point: Vec3| {
        let in_parent = bone.parent().map_or(Some(point), |parent| parent.to_local(point))?;
        (in_parent - bone.position()).try_normalize()
    };
    Some(Quat::from_rotation_arc(direction(from)?, direction(to)?))
}

/// Gives bones their animated transforms back, and forgets them.
fn release(bones: &mut Vec<PosedBone>, scene: &mut Scene3d) {
    bones.drain(..).for_each(|bone| bone.restore(scene));
}

impl Component<Space3d> for TwoBoneIk {
    fn register(this: &mut Registration<Self>) {
        this.update_after_posing();
        this.update_in_hierarchy_order();
    }

    fn tick(&mut self, context: &mut Context3d) {
        release(&mut self.bones, context);
        self.reach(context);
    }

    fn on_destroy(&mut self, context: &mut Context3d) {
        release(&mut self.bones, context);
    }
}

impl LookAt {
    /// Creates a bone that looks at `target` along its positive z axis, with its full weight.
    pub fn new(target: impl Into<NodeRef>) -> Self {
        Self {
            target: target.into(),
            forward: Vec3::Z,
            most_turn: std::f32::consts::PI,
            weight: 1.0,
            bones: Vec::new(),
        }
    }

    /// Returns the component with this [`forward`](Self::forward) direction.
    #[must_use]
    pub fn with_forward(self, forward: Vec3) -> Self {
        Self { forward, ..self }
    }

    /// Returns the component with this [`most_turn`](Self::most_turn), in radians.
    #[must_use]
    pub fn with_most_turn(self, most_turn: f32) -> Self {
        Self { most_turn, ..self }
    }

    /// Returns the bone's looking transform, or `None` if there is nothing to look at.
    fn looking(&self, scene: &Scene3d, bone: NodeId) -> Option<Transform3d> {
        let target = scene.node(self.target).filter(|_| self.weight > 0.0)?.world_position();
        let bone = scene.node(bone)?;

        let whole = turn_between(bone, bone.to_world(self.forward), target)?;
        let allowed = Quat::IDENTITY.rotate_towards(whole, self.most_turn.max(0.0));
        let turn = Quat::IDENTITY.slerp(allowed, self.weight.min(1.0));
        Some(bone.transform().with_rotation((turn * bone.rotation()).normalize()))
    }
}

impl Component<Space3d> for LookAt {
    fn register(this: &mut Registration<Self>) {
        this.update_after_animation();
        this.update_in_hierarchy_order();
    }

    fn tick(&mut self, context: &mut Context3d) {
        release(&mut self.bones, context);

        let node = context.this().id();
        if let Some((transform, mut bone)) = self.looking(context, node).zip(PosedBone::new(context, node)) {
            bone.pose(context, transform);
            self.bones.push(bone);
        }
    }

    fn on_destroy(&mut self, context: &mut Context3d) {
        release(&mut self.bones, context);
    }
}
