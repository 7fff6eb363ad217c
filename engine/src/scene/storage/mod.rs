//! TODO

mod access;
pub(super) mod adapter;
pub(super) mod arena;
pub(super) mod extent;
pub(super) mod handle;
pub(super) mod registration;
pub(super) mod slot;
pub(super) mod store;
