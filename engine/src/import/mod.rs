//! Importers for the files of other tools: Aseprite sprite sheets, Tiled maps and glTF models.
//!
//! Each importer is behind the cargo feature of its name, and turns a file into the types in `objects` or into a
//! prefab. This layer may use `base`, `platform`, `assets`, `spatial`, `scene`, `data` and `objects`.

#[cfg(feature = "aseprite")]
mod aseprite;
#[cfg(feature = "gltf")]
pub(crate) mod gltf;
#[cfg(feature = "tiled")]
pub(crate) mod tiled;
