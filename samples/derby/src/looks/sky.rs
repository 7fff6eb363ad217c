//! The evening sky, as a picture of light.

use std::f32::consts::{PI, TAU};

use fanlight::{d3::*, prelude::*, render::ImageError};

/// The direction of the sun, which is not of unit length.
pub(crate) const TO_SUN: Vec3 = vec3(-7.0, 4.6, 3.0);
const SIZE: UVec2 = uvec2(512, 256);

pub(super) fn dusk() -> Result<HdrImage, ImageError> {
    HdrImage::from_fn(SIZE, |x, y| {
        let uv = (uvec2(x, y).as_vec2() + 0.5) / SIZE.as_vec2();
        let turn = Quat::from_rotation_y((0.5 - uv.x) * TAU) * Quat::from_rotation_x((0.5 - uv.y) * PI);
        light_from(turn * Vec3::NEG_Z)
    })
}

fn light_from(way: Vec3) -> Vec3 {
    let sunward = way.dot(TO_SUN.normalize()) * 0.5 + 0.5;
    let horizon = vec3(0.5, 0.24, 0.36).lerp(vec3(1.3, 0.52, 0.17), sunward * sunward);
    if way.y < 0.0 {
        return horizon.lerp(vec3(0.04, 0.07, 0.04), (way.y * -8.0).min(1.0));
    }

    let clear = vec3(0.06, 0.11, 0.36).lerp(horizon, (1.0 - way.y).powi(5));
    let cloud = vec3(0.3, 0.2, 0.33).lerp(vec3(1.5, 0.7, 0.42), sunward * sunward);
    let cover = cloud_cover(vec2(way.x, way.z) / (way.y + 0.14)) * (way.y * 9.0).min(1.0);
    clear.lerp(cloud, cover) + vec3(3.0, 1.9, 0.9) * sunward.powi(160)
}

/// Returns how much of the sky the clouds hide at a point of their layer, from 0 to 1.
fn cloud_cover(mut point: Vec2) -> f32 {
    let mut height = 0.0;
    for amplitude in [0.5, 0.3, 0.2, 0.1] {
        height += amplitude * (point.x * 0.9 + 1.6 * (point.y * 1.7).sin()).sin();
        point = vec2(1.5, 1.2).rotate(point) + 3.0;
    }
    (height * 1.3 - 0.1).clamp(0.0, 0.8)
}
