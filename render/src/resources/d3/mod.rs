//! TODO

pub(crate) mod environment;
pub(crate) mod geometry;
pub(crate) mod light;
pub(crate) mod material;
pub(crate) mod mesh;
pub(crate) mod pose;
pub(crate) mod primitives;
