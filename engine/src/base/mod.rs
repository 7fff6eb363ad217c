//! TODO

pub(crate) mod error;
pub(crate) mod random;
pub(crate) mod resources;
pub(crate) mod services;
pub(crate) mod workers;

pub(crate) use fanlight_render::warning;
