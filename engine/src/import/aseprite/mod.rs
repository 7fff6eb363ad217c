//! Sprite sheets from Aseprite's own files, and from the JSON that Aseprite and TexturePacker export beside an image.

mod blend;
mod document;
mod flatten;
mod frame_numbers;
mod json;
mod json_schema;
mod reader;
mod tag;

use crate::{
    assets::{AssetError, AssetFile, Load},
    objects::sprites::SpriteSheet,
};

/// From an `.aseprite` or `.ase` file, or from a JSON export of Aseprite or TexturePacker. It goes by what the file holds.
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
