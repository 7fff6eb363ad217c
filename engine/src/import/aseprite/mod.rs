//! Sprite sheets from Aseprite's own files, and from the JSON that Aseprite and TexturePacker export beside an image.
//!
//! The reader of the binary format is our own, because neither existing crate reads all that Aseprite writes, and a
//! damaged file must be an error and not a panic or a huge allocation:
//!
//! - `asefile` 0.3.8 refuses a file that has a reverse ping-pong tag, and ignores the z-index of cels and the flips of
//!   tiles. It allocates whatever size a cel claims, puts no limit on decompression, and panics if the first layer
//!   claims to be in a group.
//! - `aseprite-loader` 0.4.2 refuses palettes of over 256 colors, and its loader refuses tilemap cels. It misreads the
//!   flag of reference layers, swaps the x and y flips of tiles, and merges palettes that change between frames. It
//!   panics on an unknown blend mode.
//!
//! A binary file goes through `document` and then `flatten`, and a JSON export through `json`. This folder may use
//! `objects::sprites`, `assets`, `platform` and `base`.

mod blend;
mod document;
mod flatten;
mod frame_numbers;
mod json;
mod json_schema;
mod reader;
mod tag;

use fanlight_render::internal::TextureInternal as _;

use crate::{
    assets::{AssetError, AssetFile, Load},
    objects::sprites::SpriteSheet,
};

/// Loads an `.aseprite` or `.ase` file, or a JSON export of Aseprite or TexturePacker. The format is detected from the
/// file's content.
impl Load for SpriteSheet {
    fn has_edits(&self) -> bool {
        self.frames.iter().any(|frame| frame.texture.is_edited())
    }

    fn load(file: &AssetFile) -> Result<Self, AssetError> {
        if document::is_aseprite(file.bytes()) {
            let sheet =
                document::parse(file.bytes()).and_then(|document| flatten::sheet(document, file.name()));
            return sheet.map_err(|cause| file.error(cause));
        }

        match file.text() {
            Ok(text) if text.trim_start().starts_with('{') => json::sheet(file, &text),
            Err(error) if file.bytes().starts_with(b"{") => Err(error),
            _ => Err(file.error("it is neither an Aseprite file nor a JSON export of one")),
        }
    }
}
