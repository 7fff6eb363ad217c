//! The features that only 2D has: access to the 2D camera and list, parallax, y-sorting and collider shadows.

use fanlight_render::{
    Camera, DrawList, Rect,
    glam::{Affine2, Vec2},
    internal::DrawListInternal as _,
};

use super::Space2d;
use crate::spatial::{
    collision::{Placed, WorldCollider},
    space::Features2d,
};

impl Features2d for Space2d {
    fn flat(camera: &mut Camera) -> Option<&mut Camera> {
        Some(camera)
    }

    fn flat_list(list: &mut DrawList) -> Option<&mut DrawList> {
        Some(list)
    }

    fn slide(offset: Vec2) -> Affine2 {
        Affine2::from_translation(offset)
    }

    fn bottom(bounds: Rect) -> f32 {
        bounds.max.y
    }

    fn world_y(y: f32, node: &Affine2) -> f32 {
        node.transform_point2(Vec2::new(0.0, y)).y
    }

    fn mark_y_sorted(list: &mut DrawList, start: usize, z: i16, group: u64, y: f32) {
        list.mark_y_sorted(start, z, group, y);
    }

    fn shadowed_area(list: &DrawList) -> Option<Rect> {
        list.shadowed_area()
    }

    fn cast_shadows(list: &mut DrawList, mut near: impl FnMut(Rect, &mut dyn FnMut(&WorldCollider))) {
        list.cast_shadows(|area, layers, walls| {
            let mut add_walls = |shape: &WorldCollider| {
                // A carried light is inside its carrier's collider, which must not block it.
                let holds_light =
                    shape.bounds().contains(area.center()) && shape.distance(area.center()) <= 0.0;
                if !holds_light {
                    walls.extend(shape.walls());
                }
            };

            near(area, &mut |collider| {
                if collider.layers().intersects(layers) {
                    collider.for_each_shape(|bounds| area.overlaps(bounds), &mut add_walls);
                }
            });
        });
    }
}
