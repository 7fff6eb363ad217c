//! Scenes as data: scene files, prefabs, instances, clones and hot reloading.
//!
//! A *document* is the list of nodes that one file holds. Text is read into a document, and a live scene is captured as
//! one. A document is written as text, or compiled into a *template*, in which every included prefab has been expanded.
//! A template is built into a scene.
//!
//! The files import one way, in this order:
//!
//! 1. `limits`, `part`, `changes`, `template`, `document`, `compile` and `ids` define the data.
//! 2. `fields`, `read`, `import` and `write` convert between documents and files.
//! 3. `sleep`, `amendments`, `lost`, `build`, `instance` and `capture` convert between documents and scenes.
//! 4. `save`, `load`, `recover` and `reload` are the operations that a scene offers.
//! 5. `saved` is the form of an instance in a saved game.
//!
//! This folder may use `reflect`, `base`, `platform`, `assets`, `spatial` and `scene`, but not `animation`.

mod amendments;
mod build;
mod capture;
mod changes;
mod compile;
mod document;
mod fields;
mod ids;
#[cfg(feature = "gltf")]
mod import;
mod instance;
mod limits;
mod load;
mod lost;
mod part;
mod read;
mod recover;
mod reload;
mod save;
#[cfg(feature = "saves")]
mod saved;
mod sleep;
mod template;
mod write;

#[cfg(feature = "gltf")]
pub(crate) use self::import::Import;
pub(crate) use self::{amendments::Amendments, sleep::SavedSleep};
pub use self::{document::Prefab, instance::Instance, save::SaveError};
#[cfg(feature = "saves")]
pub(crate) use self::{ids::FileIds, lost::LostTargets, reload::Reloads, save::LoadedComments};
