//! Parses an Aseprite file into layers, frames, cels, tags and slices. Pixels are left compressed.

use std::collections::BTreeMap;

use fanlight_render::{
    Color, PixelRect, Rect,
    glam::{IVec2, UVec2},
};
use rustc_hash::FxHashMap;

use super::{
    reader::ByteReader,
    tag::{Tag, check_slice_name},
};
use crate::objects::sprites::{ClipDirection, Slice};

const FRAME_MAGIC: u16 = 0xf1fa;

const OLD_PALETTE_CHUNK: u16 = 0x0004;
const SIX_BIT_PALETTE_CHUNK: u16 = 0x0011;
const LAYER_CHUNK: u16 = 0x2004;
const CEL_CHUNK: u16 = 0x2005;
const CEL_EXTRA_CHUNK: u16 = 0x2006;
const TAGS_CHUNK: u16 = 0x2018;
const PALETTE_CHUNK: u16 = 0x2019;
const USER_DATA_CHUNK: u16 = 0x2020;
const SLICE_CHUNK: u16 = 0x2022;
const TILESET_CHUNK: u16 = 0x2023;

/// The parsed content of an Aseprite file, which borrows pixel data from the file's bytes.
pub(super) struct Document<'a> {
    pub(super) size: UVec2,
    /// 4 for RGBA, 2 for gray and alpha, and 1 for an index into the palette.
    pub(super) bytes_per_pixel: usize,
    pub(super) transparent_index: u8,
    /// Whether a group is flattened by itself, and then blended as a layer is.
    pub(super) blends_groups: bool,
    /// The layers, from the bottom up. A group comes before its layers.
    pub(super) layers: Vec<Layer>,
    pub(super) frames: Vec<Frame<'a>>,
    pub(super) tilesets: FxHashMap<u32, FileTileset<'a>>,
    pub(super) tags: Vec<Tag>,
    pub(super) slices: Vec<Slice>,
    has_layer_opacity: bool,
    /// Whether a palette chunk of the new kind has been read. Aseprite also writes the old kind, for old readers.
    has_new_palette: bool,
}

pub(super) struct Layer {
    /// Whether the layer itself is visible and is not a reference layer. Its groups are not considered.
    pub(super) is_shown: bool,
    pub(super) is_background: bool,
    pub(super) is_group: bool,
    /// The number of groups that the layer is inside.
    pub(super) depth: u16,
    pub(super) blend: u16,
    pub(super) opacity: u8,
    pub(super) tileset: Option<u32>,
}

#[derive(Default)]
pub(super) struct Frame<'a> {
    pub(super) milliseconds: u16,
    /// The frame's cels, by the index of their layer.
    pub(super) cels: BTreeMap<usize, Cel<'a>>,
    /// The palette entries that change in this frame.
    pub(super) palette: Vec<(u8, Color)>,
}

/// The image of one layer in one frame.
#[derive(Clone, Copy)]
pub(super) struct Cel<'a> {
    pub(super) corner: IVec2,
    pub(super) opacity: u8,
    /// The cel's z-index: the number of layers by which it is moved up in paint order.
    pub(super) z: i16,
    /// The cel's size in pixels, or in tiles for a tilemap cel.
    pub(super) size: UVec2,
    pub(super) encoding: CelEncoding,
    pub(super) data: ByteReader<'a>,
    /// The text of the cel's user data, which linked cels share.
    pub(super) note: &'a [u8],
}

/// How a cel's data is stored.
#[derive(Clone, Copy)]
pub(super) enum CelEncoding {
    Raw,
    Compressed,
    /// Compressed tiles, with the bit masks of a tile's number and of its x, y and diagonal flips.
    Tiles([u32; 4]),
}

pub(super) struct FileTileset<'a> {
    pub(super) count: u32,
    pub(super) tile_size: UVec2,
    /// The compressed pixels of the tiles, one tile below another, or `None` if they are in another file.
    pub(super) pixels: Option<ByteReader<'a>>,
}

/// Whether `bytes` have the magic number of an Aseprite file.
pub(super) fn is_aseprite(bytes: &[u8]) -> bool {
    bytes.get(4..6) == Some(&[0xe0, 0xa5])
}

pub(super) fn parse(bytes: &[u8]) -> Result<Document<'_>, String> {
    let mut file = ByteReader(bytes);
    let mut header = file.take(128)?;

    header.take(6)?; // The file's size and magic number.
    let frames = header.u16()?;
    let size = size(&mut header)?;
    let bytes_per_pixel = match header.u16()? {
        bits @ (8 | 16 | 32) => usize::from(bits / 8),
        bits => return Err(format!("a color depth of {bits} bits is not supported")),
    };
    let flags = header.u32()?;
    let default_milliseconds = header.u16()?;
    header.take(8)?; // Reserved.

    let mut document = Document {
        size,
        bytes_per_pixel,
        transparent_index: header.u8()?,
        blends_groups: flags & 2 != 0,
        layers: Vec::new(),
        frames: Vec::new(),
        tilesets: FxHashMap::default(),
        tags: Vec::new(),
        slices: Vec::new(),
        has_layer_opacity: flags & 1 != 0,
        has_new_palette: false,
    };

    for _ in 0..frames {
        let mut frame = document.frame(file.block()?)?;
        if frame.milliseconds == 0 {
            frame.milliseconds = default_milliseconds;
        }
        document.frames.push(frame);
    }
    Ok(document)
}

impl<'a> Document<'a> {
    fn frame(&mut self, mut block: ByteReader<'a>) -> Result<Frame<'a>, String> {
        if block.u16()? != FRAME_MAGIC {
            return Err(format!("frame {} is damaged", self.frames.len() + 1));
        }

        let old_count = block.u16()?;
        let milliseconds = block.u16()?;
        block.take(2)?; // Reserved.
        let count = block.u32()?;

        let mut frame = Frame { milliseconds, ..Frame::default() };
        let mut last_cel = None;
        for _ in 0..if count == 0 { old_count.into() } else { count } {
            let mut chunk = block.block()?;
            let kind = chunk.u16()?;

            // User data belongs to the chunk before it, but a cel's extra chunk may come between the two.
            let owner =
                last_cel.take_if(|_| kind != CEL_EXTRA_CHUNK).and_then(|layer| frame.cels.get_mut(&layer));
            match (kind, owner) {
                (OLD_PALETTE_CHUNK | SIX_BIT_PALETTE_CHUNK, _) if !self.has_new_palette => {
                    old_palette(chunk, kind == SIX_BIT_PALETTE_CHUNK, &mut frame.palette)?
                }
                (LAYER_CHUNK, _) => self.layers.push(self.layer(chunk)?),
                (CEL_CHUNK, _) => {
                    if let Some((layer, cel)) = self.cel(chunk)? {
                        frame.cels.insert(layer, cel);
                        last_cel = Some(layer);
                    }
                }
                (TAGS_CHUNK, _) => self.tags.extend(tags(chunk)?),
                (PALETTE_CHUNK, _) => {
                    self.has_new_palette = true;
                    palette(chunk, &mut frame.palette)?;
                }
                (USER_DATA_CHUNK, Some(cel)) if chunk.u32()? & 1 != 0 => cel.note = chunk.text()?,
                (SLICE_CHUNK, _) => self.slices.extend(slice(chunk)?),
                (TILESET_CHUNK, _) => self.tilesets.extend([tileset(chunk)?]),
                _ => {}
            }
        }
        Ok(frame)
    }

    fn layer(&self, mut chunk: ByteReader) -> Result<Layer, String> {
        const VISIBLE: u16 = 1;
        const BACKGROUND: u16 = 8;
        const REFERENCE: u16 = 64;

        let flags = chunk.u16()?;
        let kind = chunk.u16()?;
        let depth = chunk.u16()?;
        chunk.take(4)?; // A default size, which the format says to ignore.
        let blend = chunk.u16()?;
        let opacity = chunk.u8()?;
        chunk.take(3)?; // Reserved.
        chunk.text()?; // The layer's name.

        Ok(Layer {
            is_shown: flags & (VISIBLE | REFERENCE) == VISIBLE,
            is_background: flags & BACKGROUND != 0,
            is_group: kind == 1,
            depth,
            blend,
            opacity: if self.has_layer_opacity { opacity } else { u8::MAX },
            tileset: (kind == 2).then(|| chunk.u32()).transpose()?,
        })
    }

    /// Reads a cel and the index of its layer. Returns `None` for a cel that is linked to an empty one.
    fn cel(&self, mut chunk: ByteReader<'a>) -> Result<Option<(usize, Cel<'a>)>, String> {
        let layer = usize::from(chunk.u16()?);
        let corner = IVec2::new(chunk.i16()?.into(), chunk.i16()?.into());
        let opacity = chunk.u8()?;
        let kind = chunk.u16()?;
        let z = chunk.i16()?;
        chunk.take(5)?; // Reserved.

        // A linked cel shares the data of the same layer's cel in an earlier frame.
        if kind == 1 {
            let linked =
                self.frames.get(usize::from(chunk.u16()?)).ok_or("a cel is linked to a later frame")?;
            return Ok(linked.cels.get(&layer).map(|&cel| (layer, Cel { corner, opacity, z, ..cel })));
        }

        let size = size(&mut chunk)?;
        let encoding = match kind {
            0 => CelEncoding::Raw,
            2 => CelEncoding::Compressed,
            3 if chunk.u16()? == 32 => {
                let masks = [chunk.u32()?, chunk.u32()?, chunk.u32()?, chunk.u32()?];
                chunk.take(10)?; // Reserved.
                CelEncoding::Tiles(masks)
            }
            _ => return Err(format!("a cel of type {kind} is not supported")),
        };
        Ok(Some((layer, Cel { corner, opacity, z, size, encoding, data: chunk, note: &[] })))
    }
}

fn size(reader: &mut ByteReader) -> Result<UVec2, String> {
    Ok(UVec2::new(reader.u16()?.into(), reader.u16()?.into()))
}

/// Reads a palette chunk of either old kind into `entries`.
fn old_palette(
    mut chunk: ByteReader,
    has_six_bits: bool,
    entries: &mut Vec<(u8, Color)>,
) -> Result<(), String> {
    let mut index = 0u8;
    for _ in 0..chunk.u16()? {
        let [skipped, count] = chunk.array()?;
        index = index.wrapping_add(skipped);

        // A count of zero stands for 256.
        for _ in 0..=count.wrapping_sub(1) {
            let [r, g, b] = chunk
                .array()?
                .map(|channel| if has_six_bits { channel << 2 | channel >> 4 } else { channel });
            entries.push((index, Color::rgb(r, g, b)));
            index = index.wrapping_add(1);
        }
    }
    Ok(())
}

/// Reads a palette chunk of the new kind into `entries`.
fn palette(mut chunk: ByteReader, entries: &mut Vec<(u8, Color)>) -> Result<(), String> {
    chunk.take(4)?; // The palette's size.
    let first = chunk.u32()?;
    let last = chunk.u32()?;
    chunk.take(8)?; // Reserved.

    // A pixel's index is one byte, so no later entry can be used.
    for index in first..=last.min(u8::MAX.into()) {
        let has_name = chunk.u16()? & 1 != 0;
        let [r, g, b, a] = chunk.array()?;
        if has_name {
            chunk.text()?;
        }
        entries.push((index as u8, Color::rgba(r, g, b, a)));
    }
    Ok(())
}

fn tags(mut chunk: ByteReader) -> Result<Vec<Tag>, String> {
    let count = chunk.u16()?;
    chunk.take(8)?; // Reserved.

    let tag = |_| {
        let frames = [chunk.u16()?, chunk.u16()?].map(usize::from);
        let direction = match chunk.u8()? {
            1 => ClipDirection::Reverse,
            2 => ClipDirection::PingPong,
            3 => ClipDirection::PingPongReverse,
            _ => ClipDirection::Forward,
        };
        let passes = chunk.u16()?.into();
        chunk.take(10)?; // Reserved bytes, and the tag's color.
        Ok(Tag { name: chunk.string()?, frames, direction, passes })
    };
    (0..count).map(tag).collect()
}

/// Reads a slice chunk, as one [`Slice`] for each frame in which the slice changes.
fn slice(mut chunk: ByteReader) -> Result<Vec<Slice>, String> {
    let count = chunk.u32()?;
    let flags = chunk.u32()?;
    chunk.take(4)?; // Reserved.
    let name = chunk.string()?;
    check_slice_name(&name)?;

    let point = |chunk: &mut ByteReader| Ok::<_, String>(IVec2::new(chunk.i32()?, chunk.i32()?));
    let key = |_| {
        let from_frame = chunk.u32()? as usize;
        let corner = point(&mut chunk)?;
        let size = point(&mut chunk)?;
        let mut slice = Slice {
            name: name.clone(),
            from_frame,
            area: Rect::from_min_size(corner.as_vec2(), size.as_vec2()),
            center: None,
            pivot: None,
        };

        if flags & 1 != 0 {
            let [corner, size] =
                [point(&mut chunk)?, point(&mut chunk)?].map(|it| it.max(IVec2::ZERO).as_uvec2());
            slice.center = Some(PixelRect::new(corner.x, corner.y, size.x, size.y));
        }
        if flags & 2 != 0 {
            slice.pivot = Some(point(&mut chunk)?.as_vec2());
        }
        Ok(slice)
    };
    (0..count).map(key).collect()
}

/// Reads a tileset and its id.
fn tileset(mut chunk: ByteReader) -> Result<(u32, FileTileset), String> {
    let id = chunk.u32()?;
    let flags = chunk.u32()?;
    let count = chunk.u32()?;
    let tile_size = size(&mut chunk)?;
    chunk.take(16)?; // The base index, and reserved bytes.
    chunk.text()?; // The tileset's name.
    if flags & 1 != 0 {
        chunk.take(8)?; // A link to an external file.
    }

    let pixels =
        (flags & 2 != 0).then(|| chunk.u32().and_then(|length| chunk.take(length as usize))).transpose()?;
    Ok((id, FileTileset { count, tile_size, pixels }))
}
