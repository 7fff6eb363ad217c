//! Level of detail: a group chooses which of its children each view draws.

use fanlight_render::ViewInfo;

use crate::{
    scene::{SceneIn, storage::arena::NONE},
    spatial::space::Space,
};

/// Makes each view draw only one of a node's children: the first when it is near, and later ones as it gets
/// further away. Where there is no child for a level, nothing is drawn.
///
/// It changes only drawing. Every child is still updated, and found by queries.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum LevelOfDetail {
    /// Falling scales, in pixels to one of the group's units. A view draws the child for the first of them
    /// that its own scale reaches, or the child after the last. So `[2.0, 0.5]` chooses among three.
    ByScale(Vec<f32>),
    /// Rising distances, in world units from the camera to the group's origin. A view draws the child for
    /// the first of them that it is within, or the child after the last.
    ByDistance(Vec<f32>),
}

impl<S: Space> SceneIn<S> {
    #[inline]
    pub(in crate::scene) fn detail_of(&self, node: u32) -> Option<&LevelOfDetail> {
        self.nodes[node].has_extras.then(|| self.details.get(&node)).flatten()
    }

    /// Whether every group above `node` chooses, for this view, the child that it is under.
    pub(in crate::scene) fn is_chosen(&self, node: u32, view: &ViewInfo<S::Camera>) -> bool {
        let mut child = self.nodes[node].effective.level;
        while child != NONE {
            let group = self.tree.parent(child);
            let (scale, distance) = S::scale_and_distance(view, &self.blended_matrix(group, view.fraction));
            let level = match &self.details[&group] {
                LevelOfDetail::ByScale(scales) => scales.iter().take_while(|&&least| scale < least).count(),
                LevelOfDetail::ByDistance(distances) => {
                    distances.iter().take_while(|&&most| distance > most).count()
                }
            };
            if self.tree.children(group).nth(level) != Some(child) {
                return false;
            }
            child = self.nodes[group].effective.level;
        }
        true
    }
}
