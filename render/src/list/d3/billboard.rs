//! 2D drawing in a 3D scene: billboards and ribbons.

use glam::{Affine2, Vec2, Vec3};

use super::{
    DrawList3d,
    batch::{Sheet, TransparentContent, TransparentDraw},
};
use crate::{
    list::d2::{BlendMode, DrawList, ViewInfo},
    math::{color::Color, d3::least_stretch},
    resources::mesh::{Fill, Vertex},
};

/// One point along the middle of a [ribbon](DrawList3d::ribbon).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RibbonPoint3d {
    /// The point's position in the current space.
    pub position: Vec3,
    /// The ribbon's width at the point, in the current space.
    pub width: f32,
    /// The ribbon's color at the point.
    pub color: Color,
}

impl RibbonPoint3d {
    /// Creates a point from its position, and the ribbon's width and color there.
    pub const fn new(position: Vec3, width: f32, color: Color) -> Self {
        Self { position, width, color }
    }
}

/// # Billboards
impl DrawList3d {
    /// Draws 2D content, such as a sprite, a label or a health bar, on a plane through `position` that faces the view.
    ///
    /// The `draw` callback gets a 2D list whose origin is at `position`, with x to the right and y down the pane, in
    /// the units of the current 3D space. Within the billboard, later calls always paint over earlier ones.
    ///
    /// A billboard is unlit and casts no shadow. Nearer surfaces hide it, and it is sorted by depth among the blended
    /// meshes. `draw` is not called if `position` is outside the camera's near and far planes, or if the list is for a
    /// shadow map.
    pub fn billboard(&mut self, position: Vec3, draw: impl FnOnce(&mut DrawList)) {
        self.soft_billboard(position, 0.0, draw);
    }

    /// Draws a [billboard](Self::billboard) that fades out where an opaque surface is less than `softness` behind it, so
    /// that smoke shows no hard edge. The distance is in the units of the current space.
    ///
    /// A view with any soft billboard draws its opaque meshes a second time, to find their depths.
    pub fn soft_billboard(&mut self, position: Vec3, softness: f32, draw: impl FnOnce(&mut DrawList)) {
        let position = self.to_world(position);
        let ViewInfo { camera, size, .. } = &self.view;
        let depth = camera.depth_of(position);
        let opacity = self.fade.map_or(1.0, |fade| fade.opacity);
        let is_seen =
            !self.is_for_shadows() && opacity > 0.0 && (camera.lens.near..=camera.lens.far).contains(&depth);
        if !is_seen {
            self.accepts(depth.is_finite());
            return;
        }

        let stretch = least_stretch(&self.to_world);
        let scale = Vec2::splat(stretch / camera.units_per_pixel(depth, *size));
        let to_pixels =
            Affine2::from_scale_angle_translation(scale, 0.0, camera.project(position, depth, *size));
        let start = self.billboard_list.len();
        self.billboard_list.begin_billboard(to_pixels);
        draw(&mut self.billboard_list);

        if start < self.billboard_list.len() {
            let sheet = Sheet { position, softness: (softness * stretch).max(0.0), opacity };
            let content =
                TransparentContent::Billboard { sheet, instances: start..self.billboard_list.len() };
            self.transparent_draws.push(TransparentDraw { z: self.z, depth, content });
        }
    }

    /// Draws an unlit band through `points` that turns to face the view, such as a trail or a beam.
    ///
    /// A texture is stretched along the band. Each segment is a billboard at the depth of its nearest corner, so segments
    /// should be short. A segment that crosses the camera's near plane is left out.
    pub fn ribbon(
        &mut self,
        points: impl IntoIterator<Item = RibbonPoint3d>,
        fill: impl Into<Fill>,
        blend: BlendMode,
    ) {
        if self.is_for_shadows() {
            return;
        }

        let stretch = least_stretch(&self.to_world);
        let in_world =
            |it: RibbonPoint3d| RibbonPoint3d::new(self.to_world(it.position), it.width * stretch, it.color);
        let mut spine = Vec::from_iter(points.into_iter().map(in_world));
        spine.dedup_by_key(|point| point.position);

        let fill = fill.into();
        let camera = self.view.camera;
        let size = self.view.size;
        let last = spine.len().saturating_sub(1);

        // Returns the two corners at a point, each with its position in the world.
        let corners = |index: usize| {
            let RibbonPoint3d { position, width, color } = spine[index];
            let along = spine[last.min(index + 1)].position - spine[index.saturating_sub(1)].position;
            let sight =
                if camera.lens.is_perspective() { position - camera.position } else { camera.forward() };
            let side = sight.cross(along).normalize_or(camera.right()) * width.abs() * 0.5;
            [(position - side, 0.0), (position + side, 1.0)].map(|(corner, across)| {
                let position = camera.project(corner, camera.depth_of(corner), size);
                (corner, Vertex { position, uv: Vec2::new(index as f32 / last as f32, across), color })
            })
        };

        self.scoped(|list| {
            list.world_space();
            for index in 0..last {
                let [[a, b], [c, d]] = [index, index + 1].map(corners);
                let nearer = |one: Vec3, other: Vec3| {
                    if camera.depth_of(one - other + camera.position) < 0.0 { one } else { other }
                };
                list.billboard([b.0, c.0, d.0].into_iter().fold(a.0, nearer), |sheet| {
                    sheet.screen_space();
                    sheet.set_blend(blend);
                    sheet.triangles(&[a.1, b.1, c.1, d.1], &[[0, 2, 1], [1, 2, 3]], &[], &fill);
                });
            }
        });
    }
}
