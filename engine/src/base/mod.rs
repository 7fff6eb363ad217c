//! The small pieces that every layer uses: errors, warnings, random numbers, values stored by type, the rules of
//! snapshots, and the worker threads. This is the lowest layer, and uses no other part of the engine.

pub(crate) mod capture;
pub(crate) mod error;
pub(crate) mod random;
pub(crate) mod recent_effects;
pub(crate) mod resources;
pub(crate) mod services;
pub(crate) mod workers;

pub(crate) use fanlight_render::internal::warning;
