//! Shapes finer than a box, and the tests between them. Nothing here simulates anything.

mod collider;
mod solid;

pub(crate) use self::{collider::Shape as ColliderShape, solid::Solid};
pub use self::{
    collider::{Collider, NotAPolygon},
    solid::{Contact, Hit},
};
