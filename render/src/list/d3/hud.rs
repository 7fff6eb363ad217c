//! Projection from the 3D world to the pane, so that a HUD can mark things in the scene under it.

use glam::{Vec2, Vec3};

use crate::{
    list::d2::{DrawList, ViewInfo},
    math::{color::Color, d2::camera::Camera, d3::Camera3d},
};

impl ViewInfo<Camera3d> {
    /// Returns the 2D view for this view's HUD and billboards, in which world space is pane pixels.
    pub(crate) fn flattened(&self) -> ViewInfo {
        ViewInfo { camera_3d: Some(self.camera), ..self.with_camera(Camera::at(self.size.as_vec2() * 0.5)) }
    }
}

/// # Over a 3D scene
impl DrawList {
    /// Projects a point of the 3D world to pane pixels, in the HUD or a billboard of a 3D view.
    ///
    /// Returns `None` if the point is behind the camera, or if the view is not 3D.
    pub fn project(&self, point: Vec3) -> Option<Vec2> {
        self.view().camera_3d?.world_to_screen(point, self.view().size)
    }

    /// Draws a line between two points of the 3D world, `width` pixels wide.
    ///
    /// Nothing in the scene hides the line. The call does nothing if the view is not 3D.
    pub fn line_3d(&mut self, from: Vec3, to: Vec3, width: f32, color: Color) {
        let ViewInfo { camera_3d: Some(camera), size, .. } = *self.view() else { return };
        let near = camera.lens.near;
        let depths = [from, to].map(|end| camera.depth_of(end));

        if depths[0].max(depths[1]) > near {
            // An end that is behind the near plane cannot be projected, so it moves to where the line crosses that
            // plane.
            let cut = from.lerp(to, (near - depths[0]) / (depths[1] - depths[0]));
            let [from, to] = [(from, depths[0]), (to, depths[1])]
                .map(|(end, depth)| camera.project(if depth < near { cut } else { end }, depth, size));

            self.scoped(|list| {
                list.screen_space();
                list.line(from, to, width, color);
            });
        }
    }
}
