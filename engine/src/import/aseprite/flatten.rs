//! Makes a sprite sheet from an Aseprite document, by blending each frame's layers into one image.

use std::{borrow::Cow, ops::Range};

use fanlight_render::{
    Color, Image, PixelRect, Texture,
    glam::{IVec2, UVec2, Vec2Swizzles},
};
use rustc_hash::FxHashMap;

use super::{
    blend::Mode,
    document::{Cel, CelEncoding, Document, Frame, Layer},
    frame_numbers::FrameNumbers,
    tag::{MOST_BYTES, add_clips},
};
use crate::objects::sprites::{SpriteClip, SpriteFrame, SpriteSheet};

/// The limit on the pixels in all frames together, in one cel, or in one tileset.
const MOST_PIXELS: u64 = 1 << 28;
/// The limit on the pixels that are decompressed or blended for the whole file.
const MOST_WORK: u64 = 1 << 32;
/// The limit on the nesting of groups.
const MOST_DEPTH: u16 = 16;

/// Flattens `document` into a sheet. `file` is the file's name, for warnings.
pub(super) fn sheet(document: Document, file: &str) -> Result<SpriteSheet, String> {
    let UVec2 { x: width, y: height } = document.size;
    let count = document.frames.len() as u64;
    if width.min(height) == 0
        || width.max(height) > Image::MAX_SIDE
        || !(1..=MOST_PIXELS).contains(&(area(document.size) * count))
    {
        return Err(format!(
            "it has {count} frames of {width}x{height} pixels. A side must be from 1 to 16,384, and all the frames \
             together at most 268 million pixels"
        ));
    }

    let depth = document
        .layers
        .iter()
        .map(|layer| layer.depth.saturating_add(layer.is_group.into()))
        .max()
        .unwrap_or(0);
    // A group that is blended as a whole needs a picture of its own.
    if depth > MOST_DEPTH
        || (document.blends_groups && area(document.size) * u64::from(depth + 1) > MOST_PIXELS)
    {
        return Err(
            "its groups are nested more than 16 deep, or need more than 268 million pixels at once".into()
        );
    }

    let mut painter = FramePainter {
        document: &document,
        palette: [Color::BLACK; 256],
        tiles: FxHashMap::default(),
        work: 0,
    };
    let frames = document.frames.iter().map(|frame| painter.frame(frame)).collect::<Result<_, _>>()?;

    let mut sheet = SpriteSheet::new(frames);
    sheet.timeline =
        SpriteClip::timed(document.frames.iter().map(|it| f32::from(it.milliseconds) / 1000.0).enumerate());

    if document.frames.iter().flat_map(|frame| frame.cels.values()).map(|cel| cel.note.len()).sum::<usize>()
        > MOST_BYTES
    {
        return Err("the user data of its cels would take more than 64 MiB".into());
    }
    for (step, frame) in sheet.timeline.steps.iter_mut().zip(&document.frames) {
        let notes = frame.cels.values().map(|cel| cel.note).filter(|note| !note.is_empty());
        step.events = notes.map(|note| String::from_utf8_lossy(note).into_owned()).collect();
    }

    sheet.slices = document.slices;
    let numbers = FrameNumbers::complete(sheet.frames.len());
    add_clips(&mut sheet, document.tags, &numbers, file)?;
    Ok(sheet)
}

fn area(size: UVec2) -> u64 {
    size.as_u64vec2().element_product()
}

struct FramePainter<'a> {
    document: &'a Document<'a>,
    palette: [Color; 256],
    /// The pixels of the tilesets that have been decompressed, by id.
    tiles: FxHashMap<u32, Vec<u8>>,
    /// The number of pixels that have been decompressed or blended so far.
    work: u64,
}

/// A cel or a whole group, to be blended onto the layers below.
enum PaintItem<'a> {
    Cel(&'a Cel<'a>),
    /// The layers of a group.
    Group(Range<usize>),
}

impl<'a> FramePainter<'a> {
    /// Paints one frame, and trims its transparent margins. Frames must come in order, since palette changes add up.
    fn frame(&mut self, frame: &'a Frame) -> Result<SpriteFrame, String> {
        for &(index, color) in &frame.palette {
            self.palette[usize::from(index)] = color;
        }
        let size = self.document.size;
        let canvas = self.flatten(frame, 0..self.document.layers.len())?;

        let painted = (0..).zip(&canvas).filter(|(_, color)| color.a > 0);
        let content = painted
            .map(|(index, _)| PixelRect::new(index % size.x, index / size.x, 1, 1))
            .reduce(PixelRect::union)
            .unwrap_or_default();
        // A transparent texel is left on each side, for a smooth filter to fade to.

        let kept =
            PixelRect::between(content.origin().saturating_sub(UVec2::ONE), (content.end() + 1).min(size));

        let image = Image::from_fn(kept.size(), |x, y| canvas[((kept.y + y) * size.x + kept.x + x) as usize]);
        let texture = Texture::new(image.map_err(|cause| cause.to_string())?);
        Ok(SpriteFrame {
            source: PixelRect::from_size(kept.size()),
            offset: kept.origin().as_ivec2(),
            size,
            texture,
        })
    }

    /// Blends the cels of a range of layers into one canvas of the document's size.
    fn flatten(&mut self, frame: &'a Frame, layers: Range<usize>) -> Result<Vec<Color>, String> {
        let document = self.document;
        self.spend(area(document.size))?;
        self.spend(layers.len() as u64)?;

        // A cel's z-index can move it past other layers, so everything is listed and sorted before it is painted.
        let mut items = Vec::new();
        let mut index = layers.start;
        while index < layers.end {
            // The layers inside this one, if it is a group, are `first..end`.
            let layer = &document.layers[index];
            let first = index + 1;
            let end = first
                + document.layers[first..layers.end].iter().take_while(|it| it.depth > layer.depth).count();

            let is_whole_group = layer.is_group && document.blends_groups;
            if let Some(cel) = frame.cels.get(&index).filter(|_| layer.is_shown) {
                items.push(((index as i64 + i64::from(cel.z), cel.z), layer, PaintItem::Cel(cel)));
            } else if layer.is_shown && is_whole_group {
                items.push(((index as i64, 0), layer, PaintItem::Group(first..end)));
            }

            // The layers of a hidden group are skipped, and so are those of a group that is flattened by itself.
            index = if !layer.is_shown || is_whole_group { end } else { first };
        }
        items.sort_by_key(|(order, ..)| *order);

        let mut canvas = vec![Color::TRANSPARENT; area(document.size) as usize];
        for (_, layer, item) in items {
            let mode = Mode::new(layer.blend)?;
            match item {
                PaintItem::Cel(cel) => self.paint_cel(&mut canvas, layer, cel, mode)?,
                PaintItem::Group(layers) => {
                    let group = canvas.iter_mut().zip(self.flatten(frame, layers)?);
                    group.for_each(|(below, above)| *below = mode.blend(*below, above, layer.opacity));
                }
            }
        }
        Ok(canvas)
    }

    /// Decompresses `cel`, and blends the part of it that is on the canvas.
    fn paint_cel(
        &mut self,
        canvas: &mut [Color],
        layer: &Layer,
        cel: &Cel,
        mode: Mode,
    ) -> Result<(), String> {
        let canvas_size = self.document.size;
        let depth = self.document.bytes_per_pixel;
        let pixels = self.spend(area(cel.size))?;
        let tiles = self.unpack_tiles(layer, cel)?;
        let data = match cel.encoding {
            CelEncoding::Raw => Cow::from({ cel.data }.take(pixels * depth)?.0),
            CelEncoding::Compressed => cel.data.inflate(pixels * depth)?.into(),
            CelEncoding::Tiles(_) => cel.data.inflate(pixels * 4)?.into(),
        };

        let size =
            tiles.map_or(cel.size, |(_, tile_size, _)| cel.size * tile_size).min(UVec2::splat(1 << 20));
        let [start, end] = [cel.corner, cel.corner + size.as_ivec2()]
            .map(|it| it.clamp(IVec2::ZERO, canvas_size.as_ivec2()));
        self.spend(area((end - start).as_uvec2()))?;

        let opacity = Color { a: cel.opacity, ..Color::WHITE }.faded(f32::from(layer.opacity) / 255.0).a;
        for (x, y) in (start.y..end.y).flat_map(|y| (start.x..end.x).map(move |x| (x, y))) {
            let at = (IVec2::new(x, y) - cel.corner).as_uvec2();
            let pixel = match tiles {
                None => data.get((at.y * cel.size.x + at.x) as usize * depth..),
                Some((id, tile_size, masks)) => {
                    let cell = at / tile_size;
                    let tile =
                        u32::from_le_bytes(data.as_chunks().0[(cell.y * cel.size.x + cell.x) as usize]);
                    texel_of_tile(tile, masks, tile_size, at % tile_size)
                        .and_then(|texel| self.tiles[&id].get(texel.checked_mul(depth)?..))
                }
            };

            let below = &mut canvas[y as usize * canvas_size.x as usize + x as usize];
            *below = mode.blend(*below, self.color(pixel.unwrap_or_default(), layer), opacity);
        }
        Ok(())
    }

    /// Decompresses the tileset of a tilemap cel, and returns its id, its tile size and the cel's bit masks. Returns
    /// `None` for any other cel.
    fn unpack_tiles(&mut self, layer: &Layer, cel: &Cel) -> Result<Option<(u32, UVec2, [u32; 4])>, String> {
        let CelEncoding::Tiles(masks) = cel.encoding else { return Ok(None) };
        let found = layer.tileset.and_then(|id| self.document.tilesets.get_key_value(&id));
        let (&id, tileset) = found.ok_or("a tilemap layer has no tileset")?;

        if !self.tiles.contains_key(&id) {
            let packed = tileset.pixels.ok_or("a tileset is in another file, which is not supported")?;
            let pixels = self.spend(area(tileset.tile_size).saturating_mul(tileset.count.into()))?;
            self.tiles.insert(id, packed.inflate(pixels * self.document.bytes_per_pixel)?);
        }
        Ok(Some((id, tileset.tile_size, masks)))
    }

    /// Returns the color of the pixel at the start of `bytes`, or transparent if they are too short to hold one.
    fn color(&self, bytes: &[u8], layer: &Layer) -> Color {
        match bytes.get(..self.document.bytes_per_pixel) {
            Some(&[r, g, b, a]) => Color::rgba(r, g, b, a),
            Some(&[gray, alpha]) => Color::rgba(gray, gray, gray, alpha),
            Some(&[index]) if index != self.document.transparent_index || layer.is_background => {
                self.palette[usize::from(index)]
            }
            _ => Color::TRANSPARENT,
        }
    }

    /// Counts work on this many pixels against the limits, and returns the same number as a `usize`.
    fn spend(&mut self, pixels: u64) -> Result<usize, String> {
        self.work = self.work.saturating_add(pixels);
        if pixels > MOST_PIXELS || self.work > MOST_WORK {
            return Err("a cel has more than 268 million pixels, or all of them more than 4 billion".into());
        }
        Ok(pixels as usize)
    }
}

/// Returns the index of the tileset's pixel that `tile` shows at the point `at` of its cell.
fn texel_of_tile(
    tile: u32,
    [number, flip_x, flip_y, diagonal]: [u32; 4],
    size: UVec2,
    mut at: UVec2,
) -> Option<usize> {
    if tile & flip_x != 0 {
        at.x = size.x - 1 - at.x;
    }
    if tile & flip_y != 0 {
        at.y = size.y - 1 - at.y;
    }

    let at = Some(if tile & diagonal != 0 { at.yx() } else { at }).filter(|at| at.cmplt(size).all())?;
    usize::try_from(u64::from(tile & number) * area(size) + u64::from(at.y * size.x + at.x)).ok()
}
