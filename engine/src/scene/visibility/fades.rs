//! The objects that one view fades or hides.

use std::iter;

use fanlight_render::glam::Vec3;

use crate::{
    scene::{
        SceneIn,
        storage::{
            handle::{NodeId, NodeRef, ObjectId},
            passes::Visible,
        },
    },
    spatial::space::{Bounds, Space, Vector},
};

/// The opacity that a node and its descendants have in one view.
#[derive(Clone, Copy)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct NodeFade {
    pub(crate) node: NodeId,
    pub(crate) opacity: f32,
}

/// The objects of a view's faded nodes.
#[derive(Default)]
pub(crate) struct FadedObjects {
    /// Each object's slot, with its opacity and the center of its faded node, sorted by slot.
    objects: Vec<(u32, f32, Vec3)>,
}

impl FadedObjects {
    /// Lists the objects of `fades`. An object in several has the least of their opacities.
    pub(crate) fn collect<S: Space>(&mut self, scene: &SceneIn<S>, fades: impl Iterator<Item = NodeFade>) {
        self.objects.clear();
        for NodeFade { node, opacity } in fades {
            let (min, max) = scene.subtree_bounds(node, |_| true).map_or_else(Default::default, Bounds::ends);
            let center = min.lerp(max, 0.5).to_3d();
            self.objects.extend(scene.subtree_objects(node).map(|object| (object.0.index, opacity, center)));
        }

        self.objects.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        self.objects.dedup_by_key(|it| it.0);
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.objects.is_empty()
    }

    /// Returns an object's opacity and the center of its faded node, or `None` if it is not faded.
    pub(crate) fn get(&self, object: &Visible) -> Option<(f32, Vec3)> {
        let (_, opacity, center) =
            self.objects[self.objects.binary_search_by_key(&object.slot, |it| it.0).ok()?];
        Some((opacity, center))
    }
}

impl<S: Space> SceneIn<S> {
    /// Whether `inner` is one of `nodes`, or is inside one of them.
    pub(crate) fn is_within(&self, inner: impl Into<NodeRef>, nodes: &[NodeId]) -> bool {
        self.node(inner).is_some_and(|inner| nodes.iter().any(|&top| inner.is_within(top)))
    }

    /// Returns the world-space box around the objects of a node and its descendants for which `counts` is true. An object
    /// that is only a point, such as a light, is left out.
    pub(crate) fn subtree_bounds(
        &self,
        node: NodeId,
        counts: impl Fn(ObjectId) -> bool,
    ) -> Option<S::Bounds> {
        let boxes = self
            .subtree_objects(node)
            .filter(|&object| counts(object))
            .filter_map(|object| self.world_bounds(object));
        boxes.filter(|bounds| bounds.ends().0 != bounds.ends().1).reduce(Bounds::union)
    }

    fn subtree_objects(&self, node: NodeId) -> impl Iterator<Item = ObjectId> {
        self.node(node)
            .into_iter()
            .flat_map(|root| iter::once(root).chain(root.descendants()))
            .flat_map(|it| it.objects())
    }
}
