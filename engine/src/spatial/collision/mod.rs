//! Collision shapes, and the overlap, ray and sweep tests between them. Nothing here simulates anything. It uses only
//! parry and the renderer's types.

mod d2;
#[cfg(feature = "3d")]
mod d3;
mod placed;
#[cfg(any(feature = "physics", feature = "3d"))]
mod reach;

#[cfg(feature = "3d")]
pub use self::d3::collider::{Collider3d, NotASolid};
#[cfg(feature = "physics-3d")]
pub(crate) use self::d3::heights::{block_of_heights, blocks_of_heights_in};
#[cfg(feature = "3d")]
pub(crate) use self::d3::{collider::Shape3d as ColliderShape3d, world_collider::WorldCollider3d};
#[cfg(any(feature = "physics", feature = "physics-3d"))]
pub(crate) use self::reach::is_in_reach;
pub use self::{
    d2::collider::{Collider, NotAPolygon},
    placed::{Contact, Hit},
};
pub(crate) use self::{
    d2::{
        collider::Shape as ColliderShape,
        compound::{Compound, Part, PartShapes},
        world_collider::WorldCollider,
    },
    placed::Placed,
};
