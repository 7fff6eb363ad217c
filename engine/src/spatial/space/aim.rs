use std::fmt::Debug;

use fanlight_render::{
    Layers,
    glam::{UVec2, Vec2},
};

use super::Space;

/// What moves a camera after the nodes that it follows, of which there is at least one.
pub trait Aim<S: Space>: Debug + Default + Send + Sync {
    /// Starts a tick of this many seconds of real time.
    fn begin_tick(&mut self, seconds: f32);
    /// Whether it has yet to be given any nodes.
    fn is_new(&self) -> bool;
    /// Puts `camera` where it would come to rest. With `begins_blend`, frames blend from there.
    fn snap(&mut self, camera: &mut S::Camera, nodes: &[S::Matrix], begins_blend: bool);
    /// Moves `camera` on by a tick of `dt` seconds, in which the nodes have come from `before`.
    fn follow(&mut self, camera: &mut S::Camera, before: &[S::Matrix], nodes: &[S::Matrix], dt: f32);
    /// Gives `camera` the lens on the one node that it follows.
    fn use_lens(camera: &mut S::Camera, lens: &S::Lens);
    /// Brings `camera` in front of what would hide its subject. `cast` says how far the way between two points is free
    /// of colliders on some layers.
    fn keep_clear(
        &mut self,
        camera: &mut S::Camera,
        cast: impl Fn(S::Vector, S::Vector, Layers) -> Option<f32>,
    );
    /// The blended `camera` as a pane of this size shows it.
    fn frame(&self, camera: S::Camera, pane: UVec2, fraction: f32) -> S::Camera;
    /// For a flat camera, the middle of what it follows and how far it is shaken.
    fn flat_subject(&self, fraction: f32) -> Option<(Vec2, Vec2)>;
    /// A flat camera, moved so that a pane of this size shows nothing beyond the limits.
    fn flat_confine(&self, camera: fanlight_render::Camera, pane: UVec2) -> fanlight_render::Camera;
}
