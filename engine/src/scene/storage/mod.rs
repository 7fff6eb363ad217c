//! Where objects are kept: handles, the slots that handles lead to, and one store for each type of object.
//!
//! This is the scene's lowest folder. It imports from none of the others.

mod access;
pub(super) mod arena;
pub(super) mod colliders;
pub(super) mod handle;
pub(super) mod moved;
pub(super) mod overrides;
pub(super) mod passes;
pub(super) mod registration;
pub(super) mod slot;
pub(super) mod store;
