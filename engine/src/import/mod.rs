//! TODO

#[cfg(feature = "aseprite")]
mod aseprite;
#[cfg(feature = "gltf")]
pub(crate) mod gltf;
#[cfg(feature = "tiled")]
pub(crate) mod tiled;
