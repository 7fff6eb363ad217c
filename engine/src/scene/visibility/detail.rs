//! Applying levels of detail: which child of a group a view draws.

use fanlight_render::ViewInfo;

use crate::{
    scene::{SceneIn, nodes::detail::LevelOfDetail, storage::arena::NONE},
    spatial::space::Space,
};

impl<S: Space> SceneIn<S> {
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
