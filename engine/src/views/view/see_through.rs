//! The nodes that a 3D view hides, and those that it fades because they are in the way.

use smallvec::SmallVec;

use super::pane::ViewIn;
use crate::{
    objects::{EmitterIn, FixtureIn, TrailIn},
    scene::{NodeFade, NodeId, NodeRef, ObjectId, SceneIn},
    spatial::space::{Aim, Bounds, Space, Vector},
};

/// The opacity of a node that hides the subject.
const FADED: f32 = 0.25;
/// The change of opacity in a second, as a node starts or stops hiding the subject.
const FADING_SPEED: f32 = 5.0;

/// A view's hidden and faded nodes. They affect only what is shown.
#[derive(Clone)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize), serde(bound = ""))]
pub(super) struct SeeThrough<S: Space> {
    pub(super) hidden: Vec<NodeRef>,
    /// The nodes that hide a subject, or did a moment ago.
    blockers: Vec<NodeFade>,
    /// The camera that a dynamic split gave the view after the last tick, in place of the rig's.
    cell_camera: Option<S::Camera>,
}

impl<S: Space> Default for SeeThrough<S> {
    fn default() -> Self {
        Self { hidden: Vec::new(), blockers: Vec::new(), cell_camera: None }
    }
}

#[cfg(feature = "3d")]
impl ViewIn<crate::spatial::space::Space3d> {
    /// Returns the view with one more [hidden](Self::set_hidden) node.
    #[must_use]
    pub fn hiding(mut self, node: impl Into<NodeRef>) -> Self {
        self.set_hidden(node, true);
        self
    }

    /// Hides a node and its descendants from this view alone, or shows them again. Their shadows and lights stay.
    pub fn set_hidden(&mut self, node: impl Into<NodeRef>, is_hidden: bool) {
        let node = node.into();
        self.see_through.hidden.retain(|&other| other != node);
        self.see_through.hidden.extend(is_hidden.then_some(node));
    }
}

impl<S: Space> ViewIn<S> {
    /// Whether the view fades whatever hides its subject.
    pub(crate) fn fades_blockers(&self) -> bool {
        self.rig.line_of_sight(&self.camera).is_some()
    }

    /// Sets the camera from which the next tick looks for whatever hides the subject.
    pub(crate) fn set_cell_camera(&mut self, camera: S::Camera) {
        self.see_through.cell_camera = Some(camera);
    }

    /// Advances by a tick the fading of whatever hides the followed nodes.
    pub(super) fn fade_blockers(&mut self, scene: &SceneIn<S>, followed: &[NodeId]) {
        let mut blocking = SmallVec::<[NodeId; 8]>::new();
        let camera = self.see_through.cell_camera.take().unwrap_or(self.camera);
        if let Some((eye, layers)) = self.rig.line_of_sight(&camera) {
            for &node in followed {
                let center = body_bounds(scene, node).map(|it| it.ends().0.lerp(it.ends().1, 0.5));
                let Some(subject) = center.or_else(|| Some(scene.node(node)?.world_position())) else {
                    continue;
                };

                // An object whose bounds hold the subject is around it, and an ancestor would take the subject along.
                let hits = scene.query_all().on_layers(layers).cast_ray(subject, eye);
                let others =
                    hits.into_iter().filter(|&(object, hit)| hit.distance > 0.0 && is_solid(scene, object));
                let nodes = others.filter_map(|(object, _)| Some(scene.node(object)?.id()));
                let holds_subject =
                    |other: NodeId| followed.iter().any(|&node| scene.is_within(node, &[other]));
                blocking.extend(
                    nodes.filter(|&other| !scene.is_within(other, followed) && !holds_subject(other)),
                );
            }
        }

        let blockers = &mut self.see_through.blockers;
        for &node in &blocking {
            if blockers.iter().all(|fade| fade.node != node) {
                blockers.push(NodeFade { node, opacity: 1.0 });
            }
        }

        let step = FADING_SPEED * scene.dt();
        blockers.retain_mut(|NodeFade { node, opacity }| {
            *opacity = if blocking.contains(node) { (*opacity - step).max(FADED) } else { *opacity + step };
            *opacity < 1.0
        });
    }

    /// Returns the nodes that the view hides or fades in `scene`.
    pub(crate) fn node_fades(&self, scene: &SceneIn<S>) -> impl Iterator<Item = NodeFade> {
        let subject_opacity = if self.rig.hides_subject() { 0.0 } else { self.rig.subject_opacity() };
        let subjects = self
            .follow
            .iter()
            .filter(move |_| subject_opacity < 1.0)
            .map(move |&node| (node, subject_opacity));
        let hidden = self.see_through.hidden.iter().map(|&node| (node, 0.0));

        let named = subjects
            .chain(hidden)
            .filter_map(|(node, opacity)| Some(NodeFade { node: scene.node(node)?.id(), opacity }));
        named.chain(self.see_through.blockers.iter().copied())
    }
}

/// Returns the box around the solid parts of a node and its descendants.
pub(super) fn body_bounds<S: Space>(scene: &SceneIn<S>, node: NodeId) -> Option<S::Bounds> {
    scene.subtree_bounds(node, |object| is_solid(scene, object))
}

/// Whether an object shows, and is neither a sensor, nor particles, nor a trail.
fn is_solid<S: Space>(scene: &SceneIn<S>, object: ObjectId) -> bool {
    scene.node(object).is_some_and(|node| node.is_visible())
        && !is_sensor(scene, object)
        && scene.downcast::<EmitterIn<S>>(object).is_none()
        && scene.downcast::<TrailIn<S>>(object).is_none()
}

/// Whether an object is a fixture that only senses.
pub(super) fn is_sensor<S: Space>(scene: &SceneIn<S>, object: ObjectId) -> bool {
    scene.downcast(object).and_then(|it| scene.get::<FixtureIn<S>>(it)).is_some_and(|it| it.is_sensor)
}
