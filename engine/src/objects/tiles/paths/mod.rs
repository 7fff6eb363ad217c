//! Finding a way over a scene's tile maps. `rules` says what blocks a walker, and `terrain` applies the rules to the
//! maps as they are now. `pathfinder` searches for one walker, and `flow_field` for many.

mod flow_field;
mod pathfinder;
mod rules;
mod terrain;

#[cfg(feature = "saves")]
pub(crate) use self::rules::{default_cost, tile_cost};
pub use self::{flow_field::FlowField, pathfinder::Pathfinder};
