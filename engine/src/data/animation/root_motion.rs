//! Root motion: taking the travel out of a 3D character's clips, so that the game can move the character by it.

#![cfg_attr(
    not(feature = "3d"),
    expect(dead_code, unreachable_pub, reason = "only `d3` exports the settings")
)]

use fanlight_render::glam::{Affine3A, Quat, Vec3};

use super::{
    bound::{BoundClip, BoundClips},
    channel::{Access, ChannelWriter, TransformPart},
    clip::Repeat,
    mix::TransformValue,
};
use crate::{
    data::{reflect, reflect::unknown},
    scene::{NodeId, NodeIn, SceneIn},
    spatial::space::Space,
};

/// The most loops of a clip whose travel is counted in one tick.
const MOST_LOOPS: f64 = 64.0;

/// The settings for an [`Animator`](super::Animator)'s root motion, in 3D.
///
/// The animator keeps the bone over the place where each clip starts, and reports the horizontal travel that it has
/// taken out as [`root_velocity`](super::Animator::root_velocity). The bone still moves up and down.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct RootMotion {
    /// The name of the bone that carries the clips' travel, such as `Root` or `Hips`.
    pub bone: String,
    /// Whether the bone's turning about the vertical axis is taken out too, as
    /// [`root_spin`](super::Animator::root_spin). Off by default, which suits hips that sway.
    pub turns: bool,
}

reflect!(RootMotion { bone, turns });

impl RootMotion {
    /// Creates the settings that take the travel, but not the turning, out of the bone with this name.
    pub fn new(bone: impl Into<String>) -> Self {
        Self { bone: bone.into(), turns: false }
    }

    /// Returns the settings with [`turns`](Self::turns) on.
    #[must_use]
    pub fn with_turning(self) -> Self {
        Self { turns: true, ..self }
    }
}

/// A horizontal offset in the animator's node, and then a turn about y in radians.
#[derive(Clone, Copy, Default)]
pub(super) struct Travel {
    pub(super) offset: Vec3,
    pub(super) turn: f32,
}

impl Travel {
    /// Returns this travel followed by `next`.
    fn then(self, next: Self) -> Self {
        Self {
            offset: self.offset + Quat::from_rotation_y(self.turn) * next.offset,
            turn: self.turn + next.turn,
        }
    }

    fn reversed(self) -> Self {
        Self { offset: Quat::from_rotation_y(-self.turn) * -self.offset, turn: -self.turn }
    }

    fn add(&mut self, other: Self, weight: f32) {
        self.offset += other.offset * weight;
        self.turn += other.turn * weight;
    }
}

/// The root bone of an animator that is bound to a scene, and the sums of one tick.
#[derive(Clone)]
pub(super) struct RootBone {
    node: NodeId,
    /// The channels of the bone's position and, if turning is taken out, of its rotation.
    position: Option<usize>,
    rotation: Option<usize>,
    /// The matrix from the bone's parent to the animator's node.
    parent: Affine3A,
    /// The blend of how far each clip is from its start.
    held: Travel,
    /// The blend of how far each clip has come in this tick.
    step: Travel,
}

impl RootBone {
    /// Finds the bone under the animator's `node`. An error gives the cause.
    pub(super) fn new<S: Space>(
        scene: &SceneIn<S>,
        node: NodeId,
        bound: &BoundClips,
        settings: &RootMotion,
    ) -> Result<Self, String> {
        let top = scene.node(node).ok_or("the node is gone")?;
        let bone = top.named(&settings.bone);
        let bone =
            bone.ok_or_else(|| unknown("bone", &settings.bone, top.descendants().map(NodeIn::name)))?;

        let mut parent = Affine3A::IDENTITY;
        for above in bone.lineage().skip(1).take_while(|above| above.id() != node) {
            parent = matrix(above).ok_or("root motion is for 3D")? * parent;
        }
        matrix(top).ok_or("root motion is for 3D")?;

        let channel = |wanted: TransformPart| {
            let is_it = |access: &Access| matches!(*access, Access::Transform(node, part) if node == bone.id() && part == wanted);
            bound.channels.iter().position(|channel| is_it(&channel.access))
        };
        let position = channel(TransformPart::Position);
        let rotation = channel(TransformPart::Rotation).filter(|_| settings.turns);
        if position.or(rotation).is_none() {
            return Err(format!("no clip moves the bone `{}`", settings.bone));
        }
        Ok(Self {
            node: bone.id(),
            position,
            rotation,
            parent,
            held: Travel::default(),
            step: Travel::default(),
        })
    }

    /// Returns the channel that decides whether a layer's mask includes the bone.
    pub(super) fn channel(&self) -> usize {
        self.position.or(self.rotation).expect("the bone has one of the two")
    }

    /// Adds one layer over the earlier ones. Each of its clips comes with its play times before and after this tick, and
    /// its weight.
    pub(super) fn add_layer<'a>(&mut self, clips: impl Iterator<Item = (BoundClip<'a>, [f64; 2], f32)>) {
        let mut held = Travel::default();
        let mut step = Travel::default();
        let mut total = 0.0;
        for (clip, [before, now], weight) in clips {
            let Some(so_far) = self.travel_at(clip, clip.repeat.place(now, clip.length)) else { continue };
            held.add(so_far, weight);
            step.add(self.travel_between(clip, before, now).unwrap_or_default(), weight);
            total += weight;
        }

        held.add(self.held, 1.0 - total.min(1.0));
        step.add(self.step, 1.0 - total.min(1.0));
        self.held = held;
        self.step = step;
    }

    /// Moves the posed bone back to where its clips start, and returns the travel of this tick.
    pub(super) fn finish<S: Space>(&mut self, scene: &mut SceneIn<S>) -> Travel {
        let held = std::mem::take(&mut self.held);
        let mut writer = ChannelWriter::new(scene);

        let offset = self.parent.inverse().transform_vector3(held.offset);
        if let Some(TransformValue::Vector(position)) =
            writer.read_transform(self.node, TransformPart::Position)
            && offset.is_finite()
        {
            writer.write_transform(
                self.node,
                TransformPart::Position,
                TransformValue::Vector(position - offset),
            );
        }

        if let Some(TransformValue::Rotation(rotation)) =
            writer.read_transform(self.node, TransformPart::Rotation)
        {
            let back = Quat::from_axis_angle(self.up(), -held.turn);
            writer.write_transform(
                self.node,
                TransformPart::Rotation,
                TransformValue::Rotation(back * rotation),
            );
        }
        std::mem::take(&mut self.step)
    }

    /// Returns the vertical axis in the space of the bone's parent.
    fn up(&self) -> Vec3 {
        (self.parent.matrix3.transpose() * Vec3::Y).normalize_or(Vec3::Y)
    }

    /// Returns the travel from a clip's start to `place`, or `None` if the clip does not move the bone.
    fn travel_at(&self, clip: BoundClip, place: f64) -> Option<Travel> {
        let ends = |channel: Option<usize>| {
            Some([clip.sample_channel(channel?, 0.0)?, clip.sample_channel(channel?, place)?])
        };
        let mut travel = None;

        if let Some([TransformValue::Vector(start), TransformValue::Vector(now)]) = ends(self.position) {
            let offset = self.parent.transform_vector3(now - start).with_y(0.0);
            travel = Some(Travel { offset, turn: 0.0 });
        }
        if let Some([TransformValue::Rotation(start), TransformValue::Rotation(now)]) = ends(self.rotation) {
            let turn = now * start.inverse();
            travel.get_or_insert_default().turn =
                2.0 * (turn.xyz().dot(self.up()) * turn.w.signum()).atan2(turn.w.abs());
        }
        travel
    }

    /// Returns the travel between two play times. Each loop goes on from where the last one ended.
    fn travel_between(&self, clip: BoundClip, before: f64, now: f64) -> Option<Travel> {
        let at = |time| self.travel_at(clip, clip.repeat.place(time, clip.length));
        let mut travel = at(before)?.reversed();

        if clip.repeat == Repeat::Loop && clip.length > 0.0 {
            let loops = now.div_euclid(clip.length) - before.div_euclid(clip.length);
            let whole = self.travel_at(clip, clip.length)?;
            for _ in 0..loops.abs().min(MOST_LOOPS) as u32 {
                travel = travel.then(if loops > 0.0 { whole } else { whole.reversed() });
            }
        }

        // A turn is known only within one circle, and a tick turns by less than half of one.
        let Travel { offset, turn } = travel.then(at(now)?);
        Some(Travel { offset, turn: turn.sin().atan2(turn.cos()) })
    }
}

/// Returns the local matrix of a 3D node, without any skew. Returns `None` in 2D.
fn matrix<S: Space>(node: NodeIn<S>) -> Option<Affine3A> {
    let mut transform = node.transform();
    let (position, rotation, scale) = S::transform_parts(&mut transform)?;
    Some(Affine3A::from_scale_rotation_translation(*scale, *rotation, *position))
}

/// Converts an offset from the space of a 3D node to the world.
pub(super) fn offset_in_world<S: Space>(node: NodeIn<S>, offset: Vec3) -> Vec3 {
    node.lineage().filter_map(matrix).fold(offset, |offset, matrix| matrix.transform_vector3(offset))
}
