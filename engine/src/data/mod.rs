//! TODO

pub(crate) mod animation;
pub(crate) mod prefab;
pub(crate) mod reflect;

// The macro of the same name, so that `use crate::data::reflect` brings both.
pub(crate) use crate::reflect;
