//! 2D cameras, and what they see.

use std::convert::Infallible;

use fanlight_render::{
    Camera, ViewInfo,
    glam::{Affine2, UVec2, Vec2},
    internal::stretch,
    internal::with_camera,
};

use super::{Space2d, cull_rect::CullRect};
use crate::spatial::{camera::Rig, space::Cameras};

impl Cameras for Space2d {
    type Camera = Camera;
    type Lens = Infallible;
    type Rig = Rig;
    type Volume = CullRect;

    fn blend_cameras(from: &Camera, to: &Camera, fraction: f32) -> Camera {
        if from.is_valid() { from.lerp(to, fraction) } else { *to }
    }

    fn scale_and_distance(ViewInfo { camera, .. }: &ViewInfo, node: &Affine2) -> (f32, f32) {
        (camera.zoom * stretch(node).1, camera.center.distance(node.translation))
    }

    fn hud_view(view: &ViewInfo) -> ViewInfo {
        with_camera(view, if view.camera.is_valid() { view.camera } else { Camera::default() })
    }

    fn pointed_at(camera: &Camera, pixel: Vec2, pane: UVec2) -> Vec2 {
        camera.screen_to_world(pixel, pane)
    }

    fn volume(view: &ViewInfo) -> Option<CullRect> {
        view.camera.is_valid().then(|| CullRect::new(view))
    }
}
