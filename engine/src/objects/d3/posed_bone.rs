//! Changing a bone that animation may also write.

use fanlight_render::d3::Transform3d;

use crate::{
    data::reflect,
    scene::{NodeId, Scene3d},
};

/// A bone's own transform, kept while something else poses the bone.
///
/// Animation rewrites only the parts of a transform that it has tracks for. The other parts would keep the pose of the
/// last tick, so that a partial weight would add up, and a weight of zero would never undo it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct PosedBone {
    pub(crate) bone: NodeId,
    /// The transform that the bone would have with animation alone.
    own: Transform3d,
    /// The transform that the bone was last given.
    posed: Transform3d,
}

reflect!(PosedBone { bone, own, posed });

impl PosedBone {
    /// Notes the present transform of `bone`. Returns `None` if the node is gone.
    pub(crate) fn new(scene: &Scene3d, bone: NodeId) -> Option<Self> {
        let own = scene.node(bone)?.transform();
        Some(Self { bone, own, posed: own })
    }

    /// Gives the bone its own transform back, apart from the parts that have been written since it was posed.
    pub(crate) fn restore(&self, scene: &mut Scene3d) {
        let Some(mut node) = scene.node_mut(self.bone) else { return };
        let now = node.as_ref().transform();

        let mut own = now;
        if now.position == self.posed.position {
            own.position = self.own.position;
        }
        if now.rotation == self.posed.rotation {
            own.rotation = self.own.rotation;
        }
        if own != now {
            node.set_transform(own);
        }
    }

    /// Gives the bone a local transform.
    pub(crate) fn pose(&mut self, scene: &mut Scene3d, transform: Transform3d) {
        if let Some(mut node) = scene.node_mut(self.bone).filter(|_| transform.matrix().is_finite()) {
            node.set_transform(transform);
            self.posed = transform;
        }
    }
}
