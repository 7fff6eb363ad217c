//! Picking in a 3D game: from pixels to rays and objects.

use fanlight_render::{
    Rect, ViewInfo,
    d3::{Camera3d, Ray},
    glam::{UVec2, Vec2, Vec3},
    internal::Camera3dInternal as _,
};

use super::{GameIn, view_frames::to_world};
use crate::{
    platform::target::RenderTarget,
    scene::ObjectId,
    spatial::{collision::Hit, space::Space3d},
    views::view::ViewFrame,
};

/// A 3D game: a scene, the views of it, and the steps that run in each tick.
pub type Game3d = GameIn<Space3d>;

/// The view, the ray and the objects under a pixel of a 3D game. [`Game3d::pick`] returns it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pick3d {
    /// The topmost view at the pixel, as an index into `game.views`.
    pub view: usize,
    /// The ray from the view's camera through the pixel, in world space.
    pub ray: Ray,
    /// The objects along the ray that the view draws, nearest first, each with the ray's first hit on it.
    pub objects: Vec<(ObjectId, Hit<Vec3>)>,
}

/// # From pixels to the world
///
/// These methods answer as of the last tick.
impl Game3d {
    /// Returns what is under `pixel` in a single window of size `window`, or `None` if no view shows its scene there.
    ///
    /// Picking tests the triangles and billboards that the view draws, in their current poses. It ignores the holes in
    /// an alpha mask.
    pub fn pick(&self, pixel: Vec2, window: UVec2) -> Option<Pick3d> {
        self.pick_in(pixel, window.into())
    }

    /// Returns the ray through the mouse pointer, in world space, or `None` if the pointer is over no view. A replay
    /// gives the recorded ray, in a window of any size.
    pub fn mouse_ray(&self) -> Option<Ray> {
        let pointer = self.scene.mouse().pointer?;
        let (view, point) = pointer.under?;
        match pointer.ray {
            Some([origin, direction]) => Some(Ray { origin, direction }),
            // A replay of version 1 was recorded with a pane for each view.
            None if self.splits_dynamically() => Some(self.views.get(view)?.camera.ray_through(point)),
            None => Some(self.frame_of(view, pointer.target)?.info.camera.ray_through(point)),
        }
    }

    /// Returns the camera that view number `view` is drawn with in a single window of size `window`, after its rig is
    /// applied. The camera converts the pixels of the view's rectangle in [`panes`](Self::panes).
    pub fn pane_camera(&self, view: usize, window: UVec2) -> Option<Camera3d> {
        let view_frame = self.frame_of(view, window.into())?;
        let ViewInfo { camera, size, .. } = view_frame.info;

        // A cell of a dynamic split is larger than that rectangle.
        let pane = self.panes(window)[view];
        let corner = pane.origin().as_vec2() - view_frame.pane.origin().as_vec2();
        let part = Rect::from_min_size(corner, pane.size().as_vec2());
        Some(if pane == view_frame.pane { camera } else { camera.cropped(size, part) })
    }

    fn frame_of(&self, view: usize, target: RenderTarget) -> Option<ViewFrame<'_, Space3d>> {
        self.top_view_frames(target).into_iter().find(|view_frame| view_frame.info.index == view)
    }

    pub(crate) fn pick_in(&self, pixel: Vec2, target: RenderTarget) -> Option<Pick3d> {
        let view_frame =
            self.view_frame_at(pixel, target).filter(|view_frame| view_frame.info.camera.is_valid())?;
        let ray = view_frame.info.camera.ray_through(to_world(&view_frame, pixel));
        let pane_pixel = pixel - view_frame.pane.origin().as_vec2();

        let objects = view_frame.scene.map_or_else(Vec::new, |scene| {
            let hidden = Vec::from_iter(
                view_frame.node_fades().filter(|fade| fade.opacity <= 0.0).map(|fade| fade.node),
            );
            let mut objects = scene.pick(&view_frame.info, view_frame.layers, ray, pane_pixel);
            objects.retain(|&(object, _)| !scene.is_within(object, &hidden));
            objects
        });
        Some(Pick3d { view: view_frame.info.index, ray, objects })
    }
}
