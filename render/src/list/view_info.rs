use glam::UVec2;

use crate::Camera;

/// Everything that differs from one view to the next, for `draw` to read.
///
/// `C` is the kind of camera that the view's scene is seen through.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ViewInfo<C = Camera> {
    /// Which view this is, from 0.
    pub index: usize,
    /// The player it belongs to, from 0.
    pub player: Option<usize>,
    /// The pane's size in physical pixels.
    pub size: UVec2,
    /// Its camera, already blended between ticks.
    pub camera: C,
    /// How far this frame is from the tick before last (0) to the last tick (1).
    pub fraction: f32,
    /// When false, [`DrawList::visible_rect`](crate::DrawList::visible_rect) is unbounded.
    pub cull: bool,
}

impl<C> ViewInfo<C> {
    /// The first view, with no player, showing the last tick exactly.
    pub const fn new(size: UVec2, camera: C) -> Self {
        Self { index: 0, player: None, size, camera, fraction: 1.0, cull: true }
    }

    /// The same view through another camera.
    pub fn with_camera<D>(&self, camera: D) -> ViewInfo<D> {
        let Self { index, player, size, fraction, cull, .. } = *self;
        ViewInfo { index, player, size, camera, fraction, cull }
    }
}

impl Default for ViewInfo {
    fn default() -> Self {
        Self::new(UVec2::ZERO, Camera::default())
    }
}
