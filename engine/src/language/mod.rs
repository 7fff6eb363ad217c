//! Translation, with Fluent files. This layer may use `base`, `platform` and `assets`.
//!
//! A `catalog` is one parsed file. A `translator` looks messages up in the catalogs of the chosen language, then in
//! those of the game's default language, and last in `english.ftl`, which has every word that the engine shows.

mod argument;
mod catalog;
mod translator;

pub use self::{argument::Argument, translator::Translator};
pub(crate) use self::{catalog::Catalog, translator::message_id};
