//! The level-of-detail setting of a node.

use crate::{scene::SceneIn, spatial::space::Space};

/// A rule by which each view draws only one of a node's children: the first when the node is near, and later ones as
/// it gets further away. Where there is no child for a level, nothing is drawn.
///
/// A level of detail changes only drawing. Every child is still updated, and found by queries.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub enum LevelOfDetail {
    /// Scale thresholds in descending order, in pixels to one of the node's units. A view draws the child for the first
    /// threshold that its own scale reaches, or else the child after the last. So `[2.0, 0.5]` chooses among three.
    ByScale(Vec<f32>),
    /// Distance thresholds in ascending order, in world units from the camera to the node's origin. A view draws the
    /// child for the first threshold that it is within, or else the child after the last.
    ByDistance(Vec<f32>),
}

impl<S: Space> SceneIn<S> {
    #[inline]
    pub(in crate::scene) fn detail_of(&self, node: u32) -> Option<&LevelOfDetail> {
        self.nodes[node].has_extras.then(|| self.details.get(&node)).flatten()
    }
}
