//! The JSON that Aseprite and TexturePacker export with a sprite sheet.

use std::{collections::BTreeMap, fmt};

use serde::{
    Deserialize, Deserializer,
    de::{IgnoredAny, MapAccess, SeqAccess, Visitor},
};

use super::frame_numbers::split_number;

#[derive(Deserialize)]
pub(super) struct Export {
    pub(super) frames: Option<Frames>,
    #[serde(default)]
    pub(super) meta: Meta,
    /// The pages of a multipack for Phaser.
    #[serde(default)]
    pub(super) textures: Vec<Page>,
    /// The names of the frames of each animation, in an export for PixiJS.
    #[serde(default, deserialize_with = "animations")]
    pub(super) animations: BTreeMap<String, Vec<String>>,
}

/// Reads the `animations` of a PixiJS export. Other tools use the same key for lists of their own, which are ignored.
fn animations<'de, D: Deserializer<'de>>(deserializer: D) -> Result<BTreeMap<String, Vec<String>>, D::Error> {
    Ok(serde_json::from_value(Deserialize::deserialize(deserializer)?).unwrap_or_default())
}

#[derive(Deserialize)]
pub(super) struct Page {
    pub(super) image: Option<String>,
    pub(super) frames: Frames,
}

/// The keys that identify other kinds of JSON that people keep among their art, for a helpful error.
#[derive(Default, Deserialize)]
pub(super) struct OtherJson {
    #[serde(rename = "tilewidth")]
    pub(super) tile_width: Option<IgnoredAny>,
    #[serde(rename = "jsonVersion")]
    pub(super) json_version: Option<IgnoredAny>,
}

/// An export's frames, in the file's order. A hash whose names differ only in a number is sorted by that number.
pub(super) struct Frames(pub(super) Vec<JsonFrame>);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct JsonFrame {
    #[serde(default)]
    pub(super) filename: String,
    pub(super) frame: Area,
    #[serde(default)]
    pub(super) rotated: bool,
    pub(super) sprite_source_size: Option<Area>,
    pub(super) source_size: Option<Size>,
    /// How long the frame is shown, in milliseconds.
    pub(super) duration: Option<f32>,
}

#[derive(Clone, Copy, Deserialize)]
pub(super) struct Area {
    pub(super) x: i32,
    pub(super) y: i32,
    pub(super) w: u32,
    pub(super) h: u32,
}

#[derive(Deserialize)]
pub(super) struct Size {
    pub(super) w: u32,
    pub(super) h: u32,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Meta {
    pub(super) image: Option<String>,
    #[serde(rename = "related_multi_packs")]
    pub(super) related_multi_packs: Vec<String>,
    pub(super) frame_tags: Vec<FrameTag>,
    pub(super) layers: Vec<JsonLayer>,
    pub(super) slices: Vec<SliceKeys>,
}

#[derive(Deserialize)]
pub(super) struct FrameTag {
    pub(super) name: String,
    pub(super) from: usize,
    pub(super) to: usize,
    #[serde(default)]
    pub(super) direction: String,
    pub(super) repeat: Option<Count>,
}

/// A tag's repeat count, which Aseprite writes in quotes.
#[derive(Deserialize)]
#[serde(untagged)]
pub(super) enum Count {
    Number(u32),
    Text(String),
}

#[derive(Deserialize)]
pub(super) struct JsonLayer {
    #[serde(default)]
    pub(super) cels: Vec<JsonCel>,
}

#[derive(Deserialize)]
pub(super) struct JsonCel {
    pub(super) frame: usize,
    pub(super) data: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct SliceKeys {
    pub(super) name: String,
    pub(super) keys: Vec<SliceKey>,
}

#[derive(Deserialize)]
pub(super) struct SliceKey {
    pub(super) frame: usize,
    pub(super) bounds: Area,
    pub(super) center: Option<Area>,
    pub(super) pivot: Option<Point>,
}

#[derive(Deserialize)]
pub(super) struct Point {
    pub(super) x: f32,
    pub(super) y: f32,
}

impl<'de> Deserialize<'de> for Frames {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Frames {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an array or a hash of frames")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut frames: A) -> Result<Self, A::Error> {
        while let Some(frame) = frames.next_element()? {
            self.0.push(frame);
        }
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut frames: A) -> Result<Self, A::Error> {
        while let Some((filename, frame)) = frames.next_entry::<_, JsonFrame>()? {
            self.0.push(JsonFrame { filename, ..frame });
        }

        // A tool that sorts keys puts frame 10 before frame 2.
        let pattern = |frame: &JsonFrame| split_number(&frame.filename).map(|(pattern, _)| pattern);
        if self.0.iter().all(|frame| pattern(frame).is_some_and(|own| Some(own) == pattern(&self.0[0]))) {
            self.0.sort_by_key(|frame| split_number(&frame.filename).map(|(_, number)| number));
        }
        Ok(self)
    }
}
