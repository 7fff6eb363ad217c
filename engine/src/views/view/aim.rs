//! Moves a view's camera in each tick, and interpolates it between ticks.

use fanlight_render::glam::{UVec2, Vec2};
use smallvec::SmallVec;

use super::{
    pane::ViewIn,
    see_through::{body_bounds, is_sensor},
};
use crate::{
    scene::{Followed, NodeId, SceneIn},
    spatial::space::{Aim, Outlook, Space},
};

/// The state that a view's camera carries from one tick to the next.
#[derive(Clone)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize), serde(bound = ""))]
pub(super) struct Aiming<S: Space> {
    /// The camera of the previous tick, or `None` after a cut.
    previous: Option<S::Camera>,
    /// The nodes that the camera last followed, and their world matrices at that time.
    nodes: SmallVec<[(NodeId, S::Matrix); 1]>,
    /// The number of cuts so far, by which a dynamic split notices a new one.
    pub(super) cuts: u64,
}

impl<S: Space> Default for Aiming<S> {
    fn default() -> Self {
        Self { previous: None, nodes: SmallVec::new(), cuts: 0 }
    }
}

impl<S: Space> ViewIn<S> {
    /// Cuts to the current camera: frames until the next tick are not interpolated from the previous camera.
    pub fn cut(&mut self) {
        self.aiming.previous = None;
        self.aiming.cuts += 1;
    }

    /// Remembers the camera for interpolation. `seconds` is the tick's length in real time.
    pub(crate) fn begin_tick(&mut self, seconds: f32) {
        self.aiming.previous = Some(self.camera);
        self.fade.advance(seconds);
        self.rig.begin_tick(seconds);
    }

    /// Moves the camera after the followed nodes, by one tick.
    pub(crate) fn aim(&mut self, scene: &SceneIn<S>) {
        self.move_camera(scene, true);
    }

    /// Cuts to a followed node that is new or has teleported since [`aim`](Self::aim). No time passes.
    pub(crate) fn catch_up(&mut self, scene: &SceneIn<S>) {
        self.move_camera(scene, false);
    }

    /// The camera that a pane of this size is drawn with.
    pub(super) fn framed_camera(&self, pane: UVec2, fraction: f32) -> S::Camera {
        self.rig.frame(self.blended_camera(fraction), pane, self.own_fraction(fraction))
    }

    pub(super) fn blended_camera(&self, fraction: f32) -> S::Camera {
        self.aiming
            .previous
            .map_or(self.camera, |previous| S::blend_cameras(&previous, &self.camera, fraction))
    }

    /// Returns the world point that a 2D camera follows, or else its center, and the offset of its shake.
    pub(crate) fn subject(&self, fraction: f32) -> Option<(Vec2, Vec2)> {
        let (followed, shake) = self.rig.flat_subject(self.own_fraction(fraction))?;
        let center = S::flat(&mut self.blended_camera(fraction))?.center;
        Some((if self.aiming.nodes.is_empty() { center } else { followed }, shake))
    }

    /// Returns how a 3D camera looks at its subject.
    pub(super) fn outlook(&self, fraction: f32) -> Option<Outlook> {
        S::outlook(&self.rig, &self.blended_camera(fraction), self.own_fraction(fraction))
    }

    /// The followed nodes, and the distance that a 2D camera moved in this tick.
    pub(crate) fn followed(&self) -> Followed<'_> {
        let center = |mut camera: S::Camera| S::flat(&mut camera).map(|flat| flat.center);
        let step =
            center(self.camera).zip(self.aiming.previous.and_then(center)).map(|(now, before)| now - before);
        Followed { nodes: &self.follow, camera_step: step.unwrap_or_default() }
    }

    fn own_fraction(&self, fraction: f32) -> f32 {
        if self.aiming.previous.is_some() { fraction } else { 1.0 }
    }

    fn move_camera(&mut self, scene: &SceneIn<S>, time_passes: bool) {
        let nodes: SmallVec<[_; 4]> = self.follow.iter().filter_map(|&node| scene.node(node)).collect();
        if let Some(lens) = nodes.first().filter(|_| nodes.len() == 1).and_then(|node| node.get()) {
            S::Rig::use_lens(&mut self.camera, lens);
        }
        let now: SmallVec<[_; 4]> = nodes.iter().map(|node| node.world_matrix()).collect();
        let before = || SmallVec::<[_; 4]>::from_iter(nodes.iter().map(|node| node.blended_matrix(0.0)));
        let (is_new, has_jumped) = match (&nodes[..], &self.aiming.nodes[..]) {
            ([], _) => {
                self.aiming.nodes.clear();
                return self.fade_blockers(scene, &[]);
            }
            _ if self.rig.is_new() => (true, false),
            ([node], [(id, matrix)]) => (node.id() != *id, node.has_jumped() && now[0] != *matrix),
            (_, known) => (known.is_empty(), false),
        };
        if has_jumped || (is_new && nodes.iter().all(|node| node.has_jumped())) {
            self.rig.snap(&mut self.camera, &now, true);
            self.cut();
        } else if is_new {
            // The nodes are still interpolated, so the camera starts from their previous positions.
            self.cut();
            self.rig.snap(self.aiming.previous.insert(self.camera), &before(), true);
            self.rig.snap(&mut self.camera, &now, false);
        } else if time_passes {
            self.rig.follow(&mut self.camera, &before(), &now, scene.dt());
        } else {
            return;
        }
        let ids = SmallVec::<[_; 4]>::from_iter(nodes.iter().map(|node| node.id()));
        let cast = |from, to, layers| {
            let hits = scene.query_all().on_layers(layers).with_colliders().cast_ray(from, to);
            // The camera cannot move in front of a collider that contains the pivot.
            let mut hits = hits.into_iter().filter(|(_, hit)| hit.distance > 0.0);
            let wall = hits.find(|&(object, _)| !scene.is_within(object, &ids) && !is_sensor(scene, object));
            wall.map(|(_, hit)| hit.distance)
        };
        self.rig.keep_clear(&mut self.camera, || body_bounds(scene, ids[0]), cast);
        self.fade_blockers(scene, &ids);
        self.aiming.nodes = ids.into_iter().zip(now).collect();
    }
}
