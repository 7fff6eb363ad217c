//! TODO

pub(crate) mod camera;
pub(crate) mod collision;
pub(crate) mod index;
pub(crate) mod space;
