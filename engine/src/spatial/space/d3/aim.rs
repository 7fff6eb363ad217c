//! Connects [`Rig3d`] to the generic view code.

use fanlight_render::{
    Layers,
    d3::{Aabb, Camera3d, Lens},
    glam::{Affine3A, UVec2, Vec3},
};

use super::Space3d;
use crate::spatial::{camera::Rig3d, space::Aim};

impl Aim<Space3d> for Rig3d {
    fn begin_tick(&mut self, seconds: f32) {
        self.advance(seconds);
    }

    fn is_new(&self) -> bool {
        !self.has_begun
    }

    fn snap(&mut self, camera: &mut Camera3d, nodes: &[Affine3A], begins_blend: bool) {
        self.jump_to(camera, nodes);
        if begins_blend {
            self.hold();
        }
    }

    fn follow(&mut self, camera: &mut Camera3d, _: &[Affine3A], nodes: &[Affine3A], dt: f32) {
        self.pursue(camera, nodes, dt);
    }

    fn frame(&self, camera: Camera3d, pane: UVec2, fraction: f32) -> Camera3d {
        self.fit(camera, pane, fraction)
    }

    fn use_lens(camera: &mut Camera3d, lens: &Lens) {
        camera.lens = *lens;
    }

    fn keep_clear(
        &mut self,
        camera: &mut Camera3d,
        subject: impl Fn() -> Option<Aabb>,
        cast: impl Fn(Vec3, Vec3, Layers) -> Option<f32>,
    ) {
        self.avoid_walls(camera, subject, cast);
    }

    fn hides_subject(&self) -> bool {
        self.hides_subject
    }

    fn subject_opacity(&self) -> f32 {
        self.clearing.subject_opacity
    }

    fn line_of_sight(&self, camera: &Camera3d) -> Option<(Vec3, Layers)> {
        // A camera that follows several nodes backs off by the pane's shape, for which the lens's own stands in.
        let pane = UVec2::new((camera.lens.aspect * 1000.0) as u32, 1000);
        (self.fading != Layers::NONE).then(|| (self.fit(*camera, pane, 1.0).position, self.fading))
    }
}
