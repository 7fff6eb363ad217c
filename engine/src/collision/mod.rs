//! Shapes finer than a box, and the tests between them. Nothing here simulates anything.

mod collider;
#[cfg(feature = "3d")]
mod collider_3d;
mod placed;
#[cfg(any(feature = "physics", feature = "3d"))]
mod reach;
mod solid;
#[cfg(feature = "3d")]
mod solid_3d;

#[cfg(feature = "3d")]
pub use self::collider_3d::{Collider3d, NotASolid};
#[cfg(any(feature = "physics", feature = "3d"))]
pub(crate) use self::reach::is_in_reach;
pub(crate) use self::{collider::Shape as ColliderShape, placed::Placed, solid::Solid};
pub use self::{
    collider::{Collider, NotAPolygon},
    placed::{Contact, Hit},
};
#[cfg(feature = "3d")]
pub(crate) use self::{collider_3d::Shape as ColliderShape3d, solid_3d::Solid3d};
