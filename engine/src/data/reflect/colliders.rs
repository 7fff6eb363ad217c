//! [`Reflect`] for 2D colliders and their shapes.

use fanlight_render::glam::Vec2;

use super::{reader::Reader, traits::Reflect, value::Value};
use crate::{
    data::reflect,
    spatial::collision::{Collider, ColliderShape},
};

/// The form of a 2D collider's shape in files.
enum ShapeInFile {
    Circle(f32),
    /// A capsule along the x axis, with `length` between the centers of its ends.
    Capsule {
        length: f32,
        radius: f32,
    },
    Box(f32, f32),
    Convex(Vec<Vec2>),
}

reflect!(enum ShapeInFile { Circle(radius), Capsule { length, radius }, Box(width, height), Convex(points) });
reflect!(Collider { shape, offset: placement.translation, axes: placement.matrix2, layers, mask }, blank: Self::circle(Vec2::ZERO, 50.0));

impl Reflect for ColliderShape {
    fn to_value(&self) -> Value {
        match *self {
            Self::Circle { radius } => ShapeInFile::Circle(radius),
            Self::Capsule { half_length, radius } => {
                ShapeInFile::Capsule { length: 2.0 * half_length, radius }
            }
            Self::Box { half_size } => ShapeInFile::Box(2.0 * half_size.x, 2.0 * half_size.y),
            Self::Polygon(ref points) => ShapeInFile::Convex(points.to_vec()),
            // Only a tile map makes compounds, and it saves its tiles instead. The inspector is shown the outline.
            Self::Compound(ref compound) => ShapeInFile::Convex(compound.bounds().outline().into()),
        }
        .to_value()
    }

    fn from_value(value: &Value, reader: &mut Reader) -> Result<Self, String> {
        Ok(match ShapeInFile::from_value(value, reader)? {
            ShapeInFile::Circle(radius) | ShapeInFile::Capsule { length: 0.0, radius } => {
                Self::Circle { radius: radius.abs() }
            }
            ShapeInFile::Capsule { length, radius } => {
                Self::Capsule { half_length: length.abs() / 2.0, radius: radius.abs() }
            }
            ShapeInFile::Box(width, height) => Self::Box { half_size: Vec2::new(width, height).abs() / 2.0 },
            ShapeInFile::Convex(points) => {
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
