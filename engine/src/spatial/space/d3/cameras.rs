//! 3D cameras, and what they see.

use fanlight_render::{
    ViewInfo,
    d3::{Aabb, Camera3d, Lens},
    glam::{Affine3A, UVec2, Vec2},
    internal::{Camera3dInternal as _, Frustum, ViewInfo3dInternal as _, least_stretch},
};

use super::Space3d;
use crate::spatial::{
    camera::Rig3d,
    space::{Cameras, Volume},
};

impl Cameras for Space3d {
    type Camera = Camera3d;
    type Lens = Lens;
    type Rig = Rig3d;
    type Volume = Frustum;

    fn blend_cameras(from: &Camera3d, to: &Camera3d, fraction: f32) -> Camera3d {
        if from.is_valid() { from.lerp(to, fraction) } else { *to }
    }

    fn scale_and_distance(ViewInfo { camera, size, .. }: &ViewInfo<Camera3d>, node: &Affine3A) -> (f32, f32) {
        let distance = camera.position.distance(node.translation.into());
        (least_stretch(node) / camera.units_per_pixel(distance, *size), distance)
    }

    fn hud_view(view: &ViewInfo<Camera3d>) -> ViewInfo {
        view.flattened()
    }

    fn pointed_at(camera: &Camera3d, pixel: Vec2, pane: UVec2) -> Vec2 {
        camera.picture_point(pixel, pane)
    }

    fn volume(view: &ViewInfo<Camera3d>) -> Option<Frustum> {
        view.camera.is_valid().then(|| Frustum::new(&view.camera, view.size))
    }
}

impl Volume<Aabb> for Frustum {
    #[inline]
    fn padded(&self, pixels: f32) -> Self {
        self.padded(pixels)
    }

    #[inline]
    fn touches(&self, bounds: Aabb) -> bool {
        self.touches(bounds)
    }

    fn units_per_pixel(&self, bounds: Aabb) -> f32 {
        self.units_per_pixel(bounds)
    }
}
