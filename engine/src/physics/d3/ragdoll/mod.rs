//! Ragdolls. `fitting` makes the parts from a skin, and `limbs` simulates them and poses the bones.

mod fitting;
mod limbs;

use std::mem;

use fanlight_render::{
    Layers,
    glam::{Quat, Vec3},
};

use self::limbs::Limb;
use crate::{
    data::reflect,
    objects::Fixture3d,
    scene::{Component, Context3d, Handle, NodeId, NodeRef, Registration, Scene3d},
    spatial::{collision::Collider3d, space::Space3d},
};

/// A component that lets a skinned model, or some of its limbs, fall under physics and blend back to its animation.
///
/// A ragdoll costs nothing until it [goes limp](Self::go_limp). It then spawns a body and a joint for each of its
/// [`parts`](Self::parts), below its node, and poses the bones from them after every physics step.
///
/// ```no_run
/// # use fanlight::{d3::*, prelude::*};
/// # fn setup(game: &mut Game3d) -> GameResult {
/// let knight = game.scene.instantiate(&game.assets.load("knight.glb")?);
/// let mut ragdoll = Ragdoll::new(&game.scene, knight)?;
/// ragdoll.go_limp();
/// ragdoll.push(vec3(0.0, 2.0, -5.0));
/// game.scene.attach(knight, ragdoll);
/// # Ok(()) }
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct Ragdoll {
    /// The bones that have bodies. Any other bone keeps its place on its parent. A change takes effect when the ragdoll
    /// next goes limp.
    pub parts: Vec<RagdollPart>,
    /// The collision layers of the parts. The default is [`Ragdoll::LAYER`].
    ///
    /// While the ragdoll is limp, these layers are out of the mask of a character's own capsule, so that it does not push
    /// the limbs. That is any fixture on the ragdoll's node or its ancestors that has a part's bone inside it.
    pub layers: Layers,
    /// The collision layers that the parts meet. The default is all but [`Ragdoll::LAYER`], since parts that overlap each
    /// other never come to rest.
    pub mask: Layers,
    /// The [`spin_drag`](crate::d3::Body3d::spin_drag) of the parts, which stands for the stiffness of the joints. The
    /// default is 4.
    pub spin_drag: f32,
    /// Every bone of the skin.
    bones: Vec<NodeId>,
    /// The bones that are limp or are blending back, parents first.
    limbs: Vec<Limb>,
    /// The nodes of the bodies that limp limbs hang from, which follow animated bones.
    anchors: Vec<NodeId>,
    /// The character's own fixtures, each with the layers that have been taken out of its mask.
    spared: Vec<(Handle<Fixture3d>, Layers)>,
    /// The bones whose subtrees go limp at the next update.
    requests: Vec<NodeId>,
    /// The length in seconds of a recovery that starts at the next update.
    recovery: Option<f32>,
    /// The velocity that the next update adds to every body.
    push: Vec3,
}

reflect!(Ragdoll { parts, layers, mask, spin_drag, bones, limbs, anchors, spared, requests, recovery, push }, blank: Self::of(Vec::new(), Vec::new()));

/// The body of one of a [`Ragdoll`]'s bones, and the joint to the part above it. The limits count from the bind pose.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct RagdollPart {
    /// The bone's node.
    pub bone: NodeId,
    /// The part's shape, in the bone's space. The ragdoll's layers and mask replace the collider's.
    pub collider: Collider3d,
    /// The part's mass per cubic meter.
    pub density: f32,
    /// The joint's axis, in the bone's space. It is along the bone, except in a knee or an elbow, where it is the hinge.
    pub axis: Vec3,
    /// The furthest that the axis can swing, in radians.
    pub swing: f32,
    /// The lower and the upper limit of the turn about the axis, in radians.
    pub twist: [f32; 2],
    /// The bone's rotation within the model, in the pose that the limits count from.
    pub rest: Quat,
}

reflect!(
    RagdollPart { bone, collider, density, axis, swing, twist, rest },
    blank: Self::new(NodeId::default(), Collider3d::sphere(Vec3::ZERO, 0.1)),
);

impl RagdollPart {
    /// Creates a part that swings and twists a little about its bone's y axis.
    pub fn new(bone: NodeId, collider: Collider3d) -> Self {
        Self {
            bone,
            collider,
            density: 1.0,
            axis: Vec3::Y,
            swing: 0.5,
            twist: [-0.3, 0.3],
            rest: Quat::IDENTITY,
        }
    }
}

/// The error from [`Ragdoll::new`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RagdollError {
    /// The model's node has been destroyed.
    #[error("cannot make a ragdoll: the model's node is gone")]
    Gone,
    /// The model, whose node has this path, has no mesh that bones move.
    #[error(
        "cannot make a ragdoll of `{0}`: it has no skin, which is a mesh with joints and a Deformer that names them"
    )]
    NoSkin(String),
}

impl Ragdoll {
    /// The collision layer that a ragdoll's parts are on by default, which is the last one.
    pub const LAYER: Layers = Layers::only(31);

    /// Makes a ragdoll for the skins on and below a model's node. Attach the ragdoll to that node.
    ///
    /// Each bone that moves enough of the skin gets a capsule around its vertices. Small bones, such as fingers, are part
    /// of their parents. The limits follow from the bones' names, for a model that faces positive z: for example, a bone
    /// called `LowerLeg`, `calf` or `shin` is a knee.
    ///
    /// # Errors
    /// If the node is gone, or the model has no skin.
    pub fn new(scene: &Scene3d, model: impl Into<NodeRef>) -> Result<Self, RagdollError> {
        let model = scene.node(model).ok_or(RagdollError::Gone)?;
        let (bones, parts) = fitting::fit(scene, model);
        if parts.is_empty() { Err(RagdollError::NoSkin(model.path())) } else { Ok(Self::of(bones, parts)) }
    }

    fn of(bones: Vec<NodeId>, parts: Vec<RagdollPart>) -> Self {
        Self {
            parts,
            layers: Self::LAYER,
            mask: !Self::LAYER,
            spin_drag: 4.0,
            bones,
            limbs: Vec::new(),
            anchors: Vec::new(),
            spared: Vec::new(),
            requests: Vec::new(),
            recovery: None,
            push: Vec3::ZERO,
        }
    }

    /// Hands the whole model to physics at the end of this tick. Each part starts with the velocity that its bone has.
    pub fn go_limp(&mut self) {
        self.requests = self.parts.iter().map(|part| part.bone).collect();
        self.recovery = None;
    }

    /// Hands one bone and those below it to physics, such as an arm. The rest of the model goes on with its animation.
    pub fn go_limp_below(&mut self, bone: NodeId) {
        self.requests.push(bone);
        self.recovery = None;
    }

    /// Removes the bodies, and blends every limp bone back to its animation over `seconds`.
    ///
    /// A model that has fallen keeps its place in the world as the blend starts. So move the character's node to the
    /// fallen model first, or the model slides back to the node.
    pub fn recover(&mut self, seconds: f32) {
        self.requests.clear();
        self.recovery = Some(seconds);
    }

    /// Adds a velocity to every part that is limp by the end of this tick, as a blast does.
    pub fn push(&mut self, velocity: Vec3) {
        self.push += velocity;
    }

    /// Whether any part is limp, or is about to be.
    pub fn is_limp(&self) -> bool {
        !self.requests.is_empty() || (self.recovery.is_none() && self.limbs.iter().any(Limb::is_limp))
    }

    /// Returns the node with the [`Body3d`](super::Body) of a bone's part, or `None` unless the part is being simulated.
    pub fn body(&self, bone: NodeId) -> Option<NodeId> {
        self.limbs.iter().find(|limb| limb.bone() == bone)?.body
    }
}

impl Component<Space3d> for Ragdoll {
    fn register(this: &mut Registration<Self>) {
        this.update_after_physics();
    }

    fn tick(&mut self, context: &mut Context3d) {
        self.pose_bones(context);

        if let Some(seconds) = self.recovery.take() {
            self.start_recovery(context, seconds);
        }
        if !self.requests.is_empty() {
            let own = context.this().id();
            self.start_bodies(context, own);
        }

        let push = mem::take(&mut self.push);
        if push != Vec3::ZERO {
            self.push_bodies(context, push);
        }
    }

    fn on_destroy(&mut self, context: &mut Context3d) {
        self.remove_bodies(context);
    }
}
