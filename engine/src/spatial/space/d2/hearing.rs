//! Where listeners are in 2D.

use fanlight_render::{
    Camera,
    glam::{Affine2, Vec2},
};

use super::Space2d;
use crate::spatial::space::Hearing;

impl Hearing for Space2d {
    const EARSHOT: [f32; 2] = [200.0, 1200.0];

    fn ear_of_camera(camera: &Camera) -> [Vec2; 2] {
        [camera.center, Vec2::from_angle(camera.rotation)]
    }

    fn ear_of_node(node: &Affine2) -> [Vec2; 2] {
        [node.translation, Vec2::X]
    }
}
