//! The description of a view that draw code reads.

use glam::{UVec2, Vec2};

use crate::math::d2::{Mask, Rect, camera::Camera};
#[cfg(feature = "3d")]
use crate::math::d3::Camera3d;

/// The view that a draw list is recorded for: its camera, its player, and the pane of the window that it fills.
///
/// An object is drawn once for each view that sees it. Everything that differs between those views is here, and `draw`
/// reads it with [`DrawList::view`](crate::DrawList::view).
///
/// `C` is the type of camera that the scene is seen through: [`Camera`] in 2D, and `Camera3d` in 3D.
///
/// ```
/// use fanlight_render::{Camera, Color, DrawList, ViewInfo, glam::{Vec2, uvec2}};
///
/// // A marker that only its owner can see.
/// fn draw_marker(list: &mut DrawList, owner: usize) {
///     if list.view().player == Some(owner) {
///         list.circle(Vec2::ZERO, 8.0, Color::YELLOW);
///     }
/// }
///
/// let mut view = ViewInfo::new(uvec2(640, 360), Camera::default());
/// view.player = Some(1);
///
/// let mut list = DrawList::new(view);
/// draw_marker(&mut list, 0);
/// assert!(list.is_empty());
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ViewInfo<C = Camera> {
    /// The view's index among the views, counted from 0.
    pub index: usize,
    /// The index of the player that the view belongs to, counted from 0, or `None` if it has no player.
    pub player: Option<usize>,
    /// The pane's size in physical pixels.
    pub size: UVec2,
    /// The pane's rectangle as fractions of its window, from `(0, 0)` at the top left to `(1, 1)` at the bottom right.
    pub share: Rect,
    /// The part of the pane that the view paints: its cell of a dynamic split, or its polygon. `None` is the whole
    /// pane.
    pub mask: Option<Mask>,
    /// The point where the view's players appear, in pane pixels. It is the pane's center, except in a dynamic split.
    pub subject: Vec2,
    /// The view's camera, already interpolated between the last two ticks.
    pub camera: C,
    /// The frame's interpolation factor, from 0 at the tick before last to 1 at the last tick.
    pub fraction: f32,
    /// The time of the scene in this frame, in seconds. It starts again at 0 every hour, and so stays precise.
    pub time: f32,
    /// Whether culling is on. When it is off, [`DrawList::visible_rect`](crate::DrawList::visible_rect) is unbounded.
    pub cull: bool,
    /// The 3D view's camera, if the list is for the HUD or a billboard of a 3D view. `None` in a 2D view.
    #[cfg(feature = "3d")]
    pub camera_3d: Option<Camera3d>,
}

impl<C> ViewInfo<C> {
    /// Describes a view of `size` physical pixels that fills its window.
    ///
    /// The view has index 0, no player and no mask. Culling is on, and [`fraction`](Self::fraction) is 1, which shows
    /// the last tick exactly.
    pub fn new(size: UVec2, camera: C) -> Self {
        let share = Rect::new(0.0, 0.0, 1.0, 1.0);
        let subject = size.as_vec2() * 0.5;
        Self {
            index: 0,
            player: None,
            size,
            share,
            mask: None,
            subject,
            camera,
            fraction: 1.0,
            time: 0.0,
            cull: true,
            #[cfg(feature = "3d")]
            camera_3d: None,
        }
    }

    /// Returns a copy of the view with another camera, which may be of another type.
    pub(crate) fn with_camera<D>(&self, camera: D) -> ViewInfo<D> {
        let Self { index, player, size, share, subject, fraction, time, cull, .. } = *self;
        ViewInfo {
            index,
            player,
            size,
            share,
            mask: self.mask.clone(),
            subject,
            camera,
            fraction,
            time,
            cull,
            #[cfg(feature = "3d")]
            camera_3d: self.camera_3d,
        }
    }

    /// Returns the bounding box of the region that the view paints, in pane pixels.
    pub fn area(&self) -> Rect {
        self.mask.as_ref().map_or(Rect::from_min_size(Vec2::ZERO, self.size.as_vec2()), Mask::bounds)
    }

    /// Returns whether `point`, in pane pixels, is inside the pane and inside the view's mask, if it has one.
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
