//! [`Reflect`] for height maps, which files hold as the chunks that differ from an image or from flat ground.

use base64::prelude::{BASE64_STANDARD, Engine as _};
use fanlight_render::{
    d3::HeightMap,
    glam::UVec2,
    internal::{ChunkChange, HeightMapInternal as _},
};

use super::{
    reader::Reader,
    traits::Reflect,
    value::{Opaque, Value},
};
use crate::{assets::Asset, data::reflect};

/// A height map, and the image that it was before any edits.
///
/// Files write it as the image's path alone, or as `Ground(image: .., size: .., chunks: [..])`.
#[derive(Clone)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Ground {
    pub(crate) image: Option<Asset<HeightMap>>,
    pub(crate) map: HeightMap,
}

/// The form of a [`Ground`] in files.
#[derive(Default)]
struct GroundFields {
    image: Option<Asset<HeightMap>>,
    size: UVec2,
    chunks: Chunks,
}

/// The chunks of a map. Until they are written, the value holds the map whole, so that the instances of a prefab share it.
enum Chunks {
    Held(Ground),
    Listed(Vec<ChunkChange>),
}

/// A [`ChunkChange`] with its lists in Base64.
#[derive(Default)]
struct ChunkText {
    place: UVec2,
    heights: String,
    weights: String,
    holes: String,
}

reflect!(GroundFields { image, size, chunks });
reflect!(ChunkText { place, heights, weights, holes });

impl Ground {
    /// Switches to the newest version of the image. The edited chunks stay, unless the image has changed its size.
    pub(crate) fn follow_image(&mut self) {
        let Some(image) = &mut self.image else { return };
        let old = HeightMap::clone(image);
        if image.refresh() {
            let changes =
                if image.size() == old.size() { self.map.changes_since(Some(&old)) } else { Vec::new() };
            self.map = HeightMap::with_changes(Some(image), image.size(), &changes)
                .unwrap_or_else(|_| HeightMap::clone(image));
        }
    }
}

impl Reflect for Ground {
    fn to_value(&self) -> Value {
        if let Some(image) = self.image.as_ref().filter(|image| ***image == self.map) {
            return image.to_value();
        }
        let fields = GroundFields {
            image: self.image.clone(),
            size: self.map.size(),
            chunks: Chunks::Held(self.clone()),
        };
        Value::Variant("Ground".into(), Some(fields.to_value().into()))
    }

    fn from_value(value: &Value, reader: &mut Reader) -> Result<Self, String> {
        if let Value::Text(_) | Value::Opaque(_) = value {
            let image = Asset::<HeightMap>::from_value(value, reader)?;
            return Ok(Self { map: HeightMap::clone(&image), image: Some(image) });
        }

        let GroundFields { image, size, chunks } = GroundFields::from_value(value, reader)?;
        let changes = match chunks {
            Chunks::Held(ground) => return Ok(ground),
            Chunks::Listed(changes) => changes,
        };
        if let Some(image) = image.as_ref().filter(|image| !changes.is_empty() && image.size() != size) {
            return Err(format!(
                "its edits are for an image of {size} samples, but the image has {}",
                image.size()
            ));
        }
        let map =
            HeightMap::with_changes(image.as_deref(), size, &changes).map_err(|error| error.to_string())?;
        Ok(Self { image, map })
    }
}

impl Reflect for HeightMap {
    fn to_value(&self) -> Value {
        Ground { image: None, map: self.clone() }.to_value()
    }

    fn from_value(value: &Value, reader: &mut Reader) -> Result<Self, String> {
        Ground::from_value(value, reader).map(|ground| ground.map)
    }
}

impl Default for Chunks {
    fn default() -> Self {
        Self::Listed(Vec::new())
    }
}

impl Reflect for Chunks {
    fn to_value(&self) -> Value {
        let spelled = |opaque: &Opaque| {
            let Ground { image, map } = opaque.get()?;
            Some(Self::Listed(map.changes_since(image.as_deref())).to_value())
        };
        let text = |ChunkChange { place, heights, weights, holes }: &ChunkChange| {
            let [heights, weights, holes] =
                [heights, weights, holes].map(|bytes| BASE64_STANDARD.encode(bytes));
            ChunkText { place: *place, heights, weights, holes }.to_value()
        };

        match self {
            Self::Held(ground) => Value::Opaque(Opaque::spelled_by(
                ground.clone(),
                ground.map.key() as usize,
                "heights",
                spelled,
            )),
            Self::Listed(changes) => Value::List(changes.iter().map(text).collect()),
        }
    }

    fn from_value(value: &Value, reader: &mut Reader) -> Result<Self, String> {
        if let Value::Opaque(opaque) = value {
            return opaque.get().cloned().map(Self::Held).ok_or_else(|| value.mismatch("a list of chunks"));
        }

        let change = |ChunkText { place, heights, weights, holes }| {
            let bytes = |text| {
                BASE64_STANDARD
                    .decode(text)
                    .map_err(|cause| format!("the chunk at {place} is damaged: {cause}"))
            };
            Ok(ChunkChange {
                place,
                heights: bytes(heights)?,
                weights: bytes(weights)?,
                holes: bytes(holes)?,
            })
        };
        Vec::from_value(value, reader)?
            .into_iter()
            .map(change)
            .collect::<Result<_, String>>()
            .map(Self::Listed)
    }
}
