//! Shapes finer than a box, and the tests between them. Nothing here simulates anything.

mod collider;
#[cfg(feature = "3d")]
mod collider_3d;
mod placed;
mod solid;
#[cfg(feature = "3d")]
mod solid_3d;

#[cfg(feature = "3d")]
pub use self::collider_3d::{Collider3d, NotASolid};
pub(crate) use self::{collider::Shape as ColliderShape, placed::Placed, solid::Solid};
pub use self::{
    collider::{Collider, NotAPolygon},
    placed::{Contact, Hit},
};
#[cfg(feature = "3d")]
pub(crate) use self::{collider_3d::Shape as ColliderShape3d, solid_3d::Solid3d};
