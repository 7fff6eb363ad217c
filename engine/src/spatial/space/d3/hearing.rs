//! Where listeners are in 3D.

use fanlight_render::{
    d3::Camera3d,
    glam::{Affine3A, Vec3},
};

use super::Space3d;
use crate::spatial::space::Hearing;

impl Hearing for Space3d {
    const EARSHOT: [f32; 2] = [4.0, 60.0];

    fn ear_of_camera(camera: &Camera3d) -> [Vec3; 2] {
        [camera.position, camera.right()]
    }

    fn ear_of_node(node: &Affine3A) -> [Vec3; 2] {
        [node.translation, node.x_axis.normalize_or_zero()].map(Vec3::from)
    }
}
