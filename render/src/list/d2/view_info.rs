use glam::{UVec2, Vec2};

use crate::math::d2::{Mask, Rect, camera::Camera};

/// Everything that differs from one view to the next, for `draw` to read.
///
/// `C` is the kind of camera that the view's scene is seen through.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ViewInfo<C = Camera> {
    /// Which view this is, from 0.
    pub index: usize,
    /// The player it belongs to, from 0.
    pub player: Option<usize>,
    /// The pane's size in physical pixels.
    pub size: UVec2,
    /// Where the pane is in its window, from `(0, 0)` at the top left to `(1, 1)` at the bottom right.
    pub share: Rect,
    /// The part of the pane that it paints, if not all: its cell of a dynamic split, or its polygon.
    pub mask: Option<Mask>,
    /// Where in the pane its players are. That is the middle, except in a dynamic split.
    pub subject: Vec2,
    /// Its camera, already blended between ticks.
    pub camera: C,
    /// How far this frame is from the tick before last (0) to the last tick (1).
    pub fraction: f32,
    /// When false, [`DrawList::visible_rect`](crate::DrawList::visible_rect) is unbounded.
    pub cull: bool,
    /// In the HUD or a billboard of a 3D view, that view's camera.
    #[cfg(feature = "3d")]
    pub camera_3d: Option<crate::math::d3::Camera3d>,
}

impl<C> ViewInfo<C> {
    /// The first view, with no player, showing the last tick exactly.
    pub fn new(size: UVec2, camera: C) -> Self {
        let (share, subject) = (Rect::new(0.0, 0.0, 1.0, 1.0), size.as_vec2() * 0.5);
        Self {
            index: 0,
            player: None,
            size,
            share,
            mask: None,
            subject,
            camera,
            fraction: 1.0,
            cull: true,
            #[cfg(feature = "3d")]
            camera_3d: None,
        }
    }

    /// The same view through another camera.
    #[doc(hidden)]
    pub fn with_camera<D>(&self, camera: D) -> ViewInfo<D> {
        let Self { index, player, size, share, subject, fraction, cull, .. } = *self;
        ViewInfo {
            index,
            player,
            size,
            share,
            mask: self.mask.clone(),
            subject,
            camera,
            fraction,
            cull,
            #[cfg(feature = "3d")]
            camera_3d: self.camera_3d,
        }
    }

    /// The box around what it paints, in pane pixels.
    pub fn area(&self) -> Rect {
        self.mask.as_ref().map_or(Rect::from_min_size(Vec2::ZERO, self.size.as_vec2()), Mask::bounds)
    }

    /// Whether it paints this point of the pane.
    pub fn shows(&self, point: Vec2) -> bool {
        (point.cmpge(Vec2::ZERO) & point.cmplt(self.size.as_vec2())).all()
            && self.mask.as_ref().is_none_or(|mask| mask.contains(point))
    }
}

impl Default for ViewInfo {
    fn default() -> Self {
        Self::new(UVec2::ZERO, Camera::default())
    }
}
