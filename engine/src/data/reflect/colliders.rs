//! Colliders' shapes.

use fanlight_render::glam::Vec2;

use super::{Reflect, reader::Reader, value::Value};
use crate::{
    data::reflect,
    spatial::collision::{Collider, ColliderShape},
};

enum Written {
    Circle(f32),
    /// Along the x axis, with `length` between the middles of its ends.
    Capsule {
        length: f32,
        radius: f32,
    },
    Box(f32, f32),
    Convex(Vec<Vec2>),
}

reflect!(enum Written { Circle(radius), Capsule { length, radius }, Box(width, height), Convex(points) });
reflect!(Collider { shape, offset: placement.translation, axes: placement.matrix2, layers, mask }, blank: Self::circle(Vec2::ZERO, 50.0));

impl Reflect for ColliderShape {
    fn to_value(&self) -> Value {
        match *self {
            Self::Circle { radius } => Written::Circle(radius),
            Self::Capsule { half_length, radius } => Written::Capsule { length: 2.0 * half_length, radius },
            Self::Box { half_size } => Written::Box(2.0 * half_size.x, 2.0 * half_size.y),
            Self::Polygon(ref points) => Written::Convex(points.to_vec()),
        }
        .to_value()
    }

    fn from_value(value: &Value, reader: &mut Reader) -> Result<Self, String> {
        Ok(match Written::from_value(value, reader)? {
            Written::Circle(radius) | Written::Capsule { length: 0.0, radius } => {
                Self::Circle { radius: radius.abs() }
            }
            Written::Capsule { length, radius } => {
                Self::Capsule { half_length: length.abs() / 2.0, radius: radius.abs() }
            }
            Written::Box(width, height) => Self::Box { half_size: Vec2::new(width, height).abs() / 2.0 },
            Written::Convex(points) => {
                match Collider::convex(&points).map_err(|error| error.to_string())?.shape {
                    // The hull starts where the list does, so that reading what has been written changes nothing.
                    Self::Polygon(hull) => {
                        let mut hull = hull.to_vec();
                        let first = hull.iter().position(|&corner| corner == points[0]).unwrap_or(0);
                        hull.rotate_left(first);
                        Self::Polygon(hull.into())
                    }
                    other => other,
                }
            }
        })
    }
}
