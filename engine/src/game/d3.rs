//! From the pixels of a 3D game to its world.

use fanlight_render::{
    d3::{Camera3d, Ray},
    glam::{UVec2, Vec2, Vec3},
};

use super::{GameIn, view_frames::to_world};
use crate::{
    platform::target::RenderTarget,
    scene::ObjectId,
    spatial::{collision::Hit, space::Space3d},
};

/// A 3D game: a scene, the views of it, and the steps that run in each tick.
pub type Game3d = GameIn<Space3d>;

/// What is under a pixel of a 3D view.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pick3d {
    /// The topmost view there, as an index into `game.views`.
    pub view: usize,
    /// All that appears there.
    pub ray: Ray,
    /// The objects along it that the view draws, nearest first, each with where it is first met.
    pub objects: Vec<(ObjectId, Hit<Vec3>)>,
}

/// # From pixels to the world
///
/// These are as of the last tick.
impl Game3d {
    /// What is under a point of a single window of this size, if a view shows its scene there.
    ///
    /// It tests the triangles and the billboards that the view draws, in their poses, though not the holes in a mask.
    pub fn pick(&self, pixel: Vec2, window: UVec2) -> Option<Pick3d> {
        self.pick_in(pixel, window.into())
    }

    /// All that is under the mouse. A replay has it as it was, in a window of any size.
    pub fn mouse_ray(&self) -> Option<Ray> {
        let pointer = self.scene.mouse().pointer?;
        let (view, point) = pointer.under?;
        Some(self.camera_in(view, pointer.target)?.ray_through(point))
    }

    /// The camera that view number `view` is drawn with in a single window of this size, once its rig has had its say.
    pub fn pane_camera(&self, view: usize, window: UVec2) -> Option<Camera3d> {
        self.camera_in(view, window.into())
    }

    fn camera_in(&self, view: usize, target: RenderTarget) -> Option<Camera3d> {
        self.own_shots(target)
            .into_iter()
            .find(|view_frame| view_frame.info.index == view)
            .map(|view_frame| view_frame.info.camera)
    }

    pub(crate) fn pick_in(&self, pixel: Vec2, target: RenderTarget) -> Option<Pick3d> {
        let view_frame =
            self.shot_at(pixel, target).filter(|view_frame| view_frame.info.camera.is_valid())?;
        let (ray, pixel) = (
            view_frame.info.camera.ray_through(to_world(&view_frame, pixel)),
            pixel - view_frame.pane.origin().as_vec2(),
        );
        let objects = view_frame
            .scene
            .map_or_else(Vec::new, |scene| scene.pick(&view_frame.info, view_frame.layers, ray, pixel));
        Some(Pick3d { view: view_frame.info.index, ray, objects })
    }
}
