//! Connects [`Rig`] to the generic view code.

use fanlight_render::{
    Camera, Rect,
    glam::{Affine2, UVec2, Vec2},
};

use super::Space2d;
use crate::spatial::{
    camera::{Rig, Scaling},
    space::Aim,
};

impl Aim<Space2d> for Rig {
    fn begin_tick(&mut self, seconds: f32) {
        self.advance(seconds);
    }

    fn is_new(&self) -> bool {
        !self.has_begun
    }

    fn snap(&mut self, camera: &mut Camera, nodes: &[Affine2], begins_blend: bool) {
        self.jump_to(camera, around(nodes), nodes.len() > 1);
        if begins_blend {
            self.hold();
        }
    }

    fn follow(&mut self, camera: &mut Camera, before: &[Affine2], nodes: &[Affine2], dt: f32) {
        let subjects = around(nodes);
        self.pursue(camera, subjects, nodes.len() > 1, subjects.center() - around(before).center(), dt);
    }

    fn frame(&self, camera: Camera, pane: UVec2, fraction: f32) -> Camera {
        self.fit(camera, pane, fraction)
    }

    fn flat_subject(&self, fraction: f32) -> Option<(Vec2, Vec2)> {
        Some(self.subject_and_shake(fraction))
    }

    fn flat_limits(&self) -> Option<Rect> {
        self.limits
    }

    fn flat_scaling(&self) -> Option<Scaling> {
        Some(self.scaling)
    }
}

/// Returns the box around the origins of `nodes`.
fn around(nodes: &[Affine2]) -> Rect {
    Rect::around(nodes.iter().map(|node| node.translation)).unwrap_or_default()
}
