//! Takes an Aseprite file apart. Pixels are left packed.
//!
//! The `aseprite-loader` crate is not used, because it refuses palettes of over 256 colors and misreads
//! reference layers, flipped tiles and palettes that change between frames.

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

pub(super) struct Document<'a> {
    pub(super) size: UVec2,
    /// 4 for RGBA, 2 for gray and alpha, and 1 for an index into the palette.
    pub(super) bytes_per_pixel: usize,
    pub(super) transparent_index: u8,
    /// Whether a group is flattened by itself, and then blended as a layer is.
    pub(super) blends_groups: bool,
    /// From the bottom up. A group comes before what is in it.
    pub(super) layers: Vec<Layer>,
    pub(super) frames: Vec<Frame<'a>>,
    pub(super) tilesets: FxHashMap<u32, FileTileset<'a>>,
    pub(super) tags: Vec<Tag>,
    pub(super) slices: Vec<Slice>,
    has_layer_opacity: bool,
    /// Palettes of the old kind are written too, for old readers.
    has_new_palette: bool,
}

pub(super) struct Layer {
    /// Leaves its groups out of account.
    pub(super) is_shown: bool,
    pub(super) is_background: bool,
    pub(super) is_group: bool,
    /// How many groups it is in.
    pub(super) depth: u16,
    pub(super) blend: u16,
    pub(super) opacity: u8,
    pub(super) tileset: Option<u32>,
}

#[derive(Default)]
pub(super) struct Frame<'a> {
    pub(super) milliseconds: u16,
    /// By layer.
    pub(super) cels: BTreeMap<usize, Cel<'a>>,
    /// The entries that change in this frame.
    pub(super) palette: Vec<(u8, Color)>,
}

#[derive(Clone, Copy)]
pub(super) struct Cel<'a> {
    pub(super) corner: IVec2,
    pub(super) opacity: u8,
    /// How many layers up it is moved.
    pub(super) z: i16,
    /// In pixels or in tiles.
    pub(super) size: UVec2,
    pub(super) form: Form,
    pub(super) data: ByteReader<'a>,
    /// The text of its user data, which linked cels share.
    pub(super) note: &'a [u8],
}

#[derive(Clone, Copy)]
pub(super) enum Form {
    Raw,
    Packed,
    /// The masks of a tile's number and of its x, y and diagonal flips.
    Tiles([u32; 4]),
}

pub(super) struct FileTileset<'a> {
    pub(super) count: u32,
    pub(super) tile_size: UVec2,
    /// The tiles, one below another. `None` if they are in another file.
    pub(super) pixels: Option<ByteReader<'a>>,
}

pub(super) fn is_aseprite(bytes: &[u8]) -> bool {
    bytes.get(4..6) == Some(&[0xe0, 0xa5])
}

pub(super) fn parse(bytes: &[u8]) -> Result<Document<'_>, String> {
    let mut file = ByteReader(bytes);
    let mut header = file.take(128)?;
    header.take(6)?;
    let (frames, size) = (header.u16()?, size(&mut header)?);
    let bytes_per_pixel = match header.u16()? {
        bits @ (8 | 16 | 32) => usize::from(bits / 8),
        bits => return Err(format!("a color depth of {bits} bits is not supported")),
    };
    let (flags, usual_milliseconds) = (header.u32()?, header.u16()?);
    header.take(8)?;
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
            frame.milliseconds = usual_milliseconds;
        }
        document.frames.push(frame);
    }
    Ok(document)
}

impl<'a> Document<'a> {
    fn frame(&mut self, mut block: ByteReader<'a>) -> Result<Frame<'a>, String> {
        if block.u16()? != 0xf1fa {
            return Err(format!("frame {} is damaged", self.frames.len() + 1));
        }
        let (old_count, milliseconds, _, count) = (block.u16()?, block.u16()?, block.u16()?, block.u32()?);
        let (mut frame, mut last_cel) = (Frame { milliseconds, ..Frame::default() }, None);
        for _ in 0..if count == 0 { old_count.into() } else { count } {
            let mut chunk = block.block()?;
            let kind = chunk.u16()?;
            // User data belongs to what it follows, and a cel may have a second chunk.
            let owner = last_cel.take_if(|_| kind != 0x2006).and_then(|layer| frame.cels.get_mut(&layer));
            match (kind, owner) {
                (0x0004 | 0x0011, _) if !self.has_new_palette => {
                    old_palette(chunk, kind == 0x0011, &mut frame.palette)?
                }
                (0x2004, _) => self.layers.push(self.layer(chunk)?),
                (0x2005, _) => {
                    frame.cels.extend(self.cel(chunk)?.inspect(|(layer, _)| last_cel = Some(*layer)))
                }
                (0x2018, _) => self.tags.extend(tags(chunk)?),
                (0x2019, _) => {
                    self.has_new_palette = true;
                    palette(chunk, &mut frame.palette)?;
                }
                (0x2020, Some(cel)) if chunk.u32()? & 1 != 0 => cel.note = chunk.text()?,
                (0x2022, _) => self.slices.extend(slice(chunk)?),
                (0x2023, _) => self.tilesets.extend([tileset(chunk)?]),
                _ => {}
            }
        }
        Ok(frame)
    }

    fn layer(&self, mut chunk: ByteReader) -> Result<Layer, String> {
        const VISIBLE: u16 = 1;
        const BACKGROUND: u16 = 8;
        const REFERENCE: u16 = 64;
        let (flags, kind, depth, _, blend) =
            (chunk.u16()?, chunk.u16()?, chunk.u16()?, chunk.u32()?, chunk.u16()?);
        let ([opacity, ..], _name) = (chunk.array::<4>()?, chunk.string()?);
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

    /// With its layer. One that is linked to an empty cel is nothing.
    fn cel(&self, mut chunk: ByteReader<'a>) -> Result<Option<(usize, Cel<'a>)>, String> {
        let (layer, corner) =
            (usize::from(chunk.u16()?), IVec2::new(chunk.i16()?.into(), chunk.i16()?.into()));
        let (opacity, kind, z, _) = (chunk.u8()?, chunk.u16()?, chunk.i16()?, chunk.take(5)?);
        if kind == 1 {
            let linked =
                self.frames.get(usize::from(chunk.u16()?)).ok_or("a cel is linked to a later frame")?;
            return Ok(linked.cels.get(&layer).map(|&cel| (layer, Cel { corner, opacity, z, ..cel })));
        }
        let size = size(&mut chunk)?;
        let form = match kind {
            0 => Form::Raw,
            2 => Form::Packed,
            3 if chunk.u16()? == 32 => {
                let masks = [chunk.u32()?, chunk.u32()?, chunk.u32()?, chunk.u32()?];
                chunk.take(10)?;
                Form::Tiles(masks)
            }
            _ => return Err(format!("a cel of type {kind} is not supported")),
        };
        Ok(Some((layer, Cel { corner, opacity, z, size, form, data: chunk, note: &[] })))
    }
}

fn size(reader: &mut ByteReader) -> Result<UVec2, String> {
    Ok(UVec2::new(reader.u16()?.into(), reader.u16()?.into()))
}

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

fn palette(mut chunk: ByteReader, entries: &mut Vec<(u8, Color)>) -> Result<(), String> {
    let (_size, first, last, _) = (chunk.u32()?, chunk.u32()?, chunk.u32()?, chunk.take(8)?);
    // A pixel cannot name any later one.
    for index in first..=last.min(u8::MAX.into()) {
        let (has_name, [r, g, b, a]) = (chunk.u16()? & 1 != 0, chunk.array()?);
        has_name.then(|| chunk.string()).transpose()?;
        entries.push((index as u8, Color::rgba(r, g, b, a)));
    }
    Ok(())
}

fn tags(mut chunk: ByteReader) -> Result<Vec<Tag>, String> {
    let (count, _) = (chunk.u16()?, chunk.take(8)?);
    let tag = |_| {
        let frames = [chunk.u16()?, chunk.u16()?].map(usize::from);
        let direction = match chunk.u8()? {
            1 => ClipDirection::Reverse,
            2 => ClipDirection::PingPong,
            3 => ClipDirection::PingPongReverse,
            _ => ClipDirection::Forward,
        };
        let (passes, _) = (chunk.u16()?.into(), chunk.take(10)?);
        Ok(Tag { name: chunk.string()?, frames, direction, passes })
    };
    (0..count).map(tag).collect()
}

fn slice(mut chunk: ByteReader) -> Result<Vec<Slice>, String> {
    let (count, flags, _, name) = (chunk.u32()?, chunk.u32()?, chunk.u32()?, chunk.string()?);
    check_slice_name(&name)?;
    let point = |chunk: &mut ByteReader| Ok::<_, String>(IVec2::new(chunk.i32()?, chunk.i32()?));
    let key = |_| {
        let (from_frame, corner, size) = (chunk.u32()? as usize, point(&mut chunk)?, point(&mut chunk)?);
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

fn tileset(mut chunk: ByteReader) -> Result<(u32, FileTileset), String> {
    let (id, flags, count, tile_size) = (chunk.u32()?, chunk.u32()?, chunk.u32()?, size(&mut chunk)?);
    let (_, _name) = (chunk.take(16)?, chunk.string()?);
    chunk.take(if flags & 1 != 0 { 8 } else { 0 })?;
    let pixels =
        (flags & 2 != 0).then(|| chunk.u32().and_then(|length| chunk.take(length as usize))).transpose()?;
    Ok((id, FileTileset { count, tile_size, pixels }))
}
