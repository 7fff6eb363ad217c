//! Scenes as data: reflection, scene files, prefabs and animation.
//!
//! - `reflect` reads and writes objects' fields by name.
//! - `prefab` uses `reflect` to save, load, clone and reload nodes.
//! - `animation` uses `reflect` to change properties over time, and `prefab` to save tweens.
//!
//! This layer may use `base`, `platform`, `assets`, `spatial` and `scene`.

pub(crate) mod animation;
pub(crate) mod prefab;
pub(crate) mod reflect;

// The macro has the module's name, so `use crate::data::reflect` imports both.
pub(crate) use crate::reflect;
