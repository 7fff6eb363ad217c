//! TODO

pub(crate) mod audit;
pub(crate) mod inspectable;
pub(crate) mod inspector;
pub(crate) mod overlay;
pub(crate) mod stats;
