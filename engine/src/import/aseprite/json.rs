//! Makes a sprite sheet from a JSON export and its images.

use fanlight_render::{
    Image, PixelRect, Rect, Texture,
    glam::{IVec2, UVec2, Vec2},
};

use super::{
    frame_numbers::FrameNumbers,
    json_schema::{
        Area, Count, Export, FrameTag, JsonCel, JsonFrame, Meta, OtherJson, Point, SliceKey, SliceKeys,
    },
    tag::{Tag, add_clips, check_slice_name},
};
use crate::{
    assets::{AssetError, AssetFile},
    objects::sprites::{ClipDirection, Slice, SpriteClip, SpriteFrame, SpriteSheet},
    platform::text_file::TextError,
};

/// The limit on an export's frames, which is as many as an Aseprite file can have.
const MOST_FRAMES: usize = u16::MAX as usize;
/// The limit on the pixels of all rotated frames together, each of which is copied upright.
const MOST_ROTATED_PIXELS: u64 = 1 << 28;
/// How long a frame is shown if the export gives no duration, in milliseconds.
const DEFAULT_DURATION: f32 = 100.0;

/// The frames of all of an export's pages.
#[derive(Default)]
struct Pages {
    /// The frames as the JSON describes them.
    described: Vec<JsonFrame>,
    /// The frames, cut from their textures.
    cut: Vec<SpriteFrame>,
    rotated_pixels: u64,
}

pub(super) fn sheet(file: &AssetFile, text: &str) -> Result<SpriteSheet, AssetError> {
    let mut export = parse(file, text)?;
    let mut pages = Pages::default();
    pages.add(file, &mut export)?;

    // Each page of a multipack for PixiJS is an export of its own, and names the others.
    for path in &export.meta.related_multi_packs {
        let other_file = file.open(path)?;
        let mut other = parse(&other_file, &other_file.text()?)?;
        pages.add(&other_file, &mut other)?;
        export.animations.append(&mut other.animations);
    }
    if pages.cut.is_empty() {
        return Err(file.error("it has 0 frames, and must have from 1 to 65,535"));
    }

    let mut sheet = SpriteSheet::new(pages.cut);
    let seconds = |frame: &JsonFrame| frame.duration.unwrap_or(DEFAULT_DURATION) / 1000.0;
    sheet.timeline = SpriteClip::timed(pages.described.iter().map(seconds).enumerate());

    let names = Vec::from_iter(pages.described.iter().map(|frame| &*frame.filename));
    for (index, &name) in names.iter().enumerate().filter(|(_, name)| !name.is_empty()) {
        sheet.frame_names.entry(name.into()).or_insert(index);
    }

    annotate(&mut sheet, export.meta, &names, file.name()).map_err(|cause| file.error(cause))?;
    for (name, frames) in export.animations {
        let clip = animation(&sheet, &frames)
            .map_err(|cause| file.error(format!("the animation {name:?} {cause}")))?;
        sheet.clips.entry(name).or_insert(clip);
    }
    Ok(sheet)
}

/// Parses an export. If the JSON is of some other kind, the error says which.
fn parse(file: &AssetFile, text: &str) -> Result<Export, AssetError> {
    let export: Export = serde_json::from_str(text)
        .map_err(|error| file.text_error(TextError::of_json(&error, "a whole sprite sheet export")))?;
    if export.frames.is_some() || !export.textures.is_empty() {
        return Ok(export);
    }

    Err(file.error(match serde_json::from_str(text).unwrap_or_default() {
        OtherJson { json_version: Some(_), .. } => "it is an LDtk file, and LDtk's format is not supported",
        OtherJson { tile_width: Some(_), .. } => "it is a Tiled map or tileset, and not a sprite sheet",
        _ => "it is not a sprite sheet export: it has no `frames`",
    }))
}

impl Pages {
    /// Takes the frames out of `export`, and cuts them from their images.
    fn add(&mut self, file: &AssetFile, export: &mut Export) -> Result<(), AssetError> {
        let own = export.frames.take().map(|frames| (export.meta.image.take(), frames));
        let listed = export.textures.drain(..).map(|page| (page.image, page.frames));
        for (path, frames) in own.into_iter().chain(listed) {
            let count = self.cut.len() + frames.0.len();
            if count > MOST_FRAMES {
                return Err(file.error(format!("it has {count} frames, and must have from 1 to 65,535")));
            }

            let texture = image(file, path.as_deref())?;
            for frame in frames.0 {
                let pixels = u64::from(frame.frame.w) * u64::from(frame.frame.h);
                self.rotated_pixels =
                    self.rotated_pixels.saturating_add(if frame.rotated { pixels } else { 0 });
                if self.rotated_pixels > MOST_ROTATED_PIXELS {
                    return Err(file.error("its rotated frames have more than 268 million pixels"));
                }

                let index = self.cut.len();
                self.cut
                    .push(frame.cut(&texture).map_err(|cause| file.error(format!("frame {index} {cause}")))?);
                self.described.push(frame);
            }
        }
        Ok(())
    }
}

/// Adds Aseprite's events, clips and slices, which go by the sprite's own frame numbers.
fn annotate(sheet: &mut SpriteSheet, meta: Meta, names: &[&str], file: &str) -> Result<(), String> {
    let spans = Vec::from_iter(meta.frame_tags.iter().map(|tag| (&*tag.name, [tag.from, tag.to])));
    let numbers = FrameNumbers::from_names(names, &spans)?;

    for JsonCel { frame, data } in meta.layers.into_iter().flat_map(|layer| layer.cels) {
        for index in numbers.indices(frame, frame) {
            sheet.timeline.steps[index].events.extend(data.clone());
        }
    }

    let tags = meta.frame_tags.into_iter().map(FrameTag::parse).collect::<Result<_, _>>()?;
    add_clips(sheet, tags, &numbers, file)?;

    for SliceKeys { name, keys } in meta.slices {
        check_slice_name(&name)?;
        for SliceKey { frame, bounds, center, pivot } in keys {
            let Some(from_frame) = numbers.indices(frame, usize::MAX).next() else { continue };
            sheet.slices.push(Slice {
                name: name.clone(),
                from_frame,
                area: Rect::new(bounds.x as f32, bounds.y as f32, bounds.w as f32, bounds.h as f32),
                center: center.and_then(Area::pixels),
                pivot: pivot.map(|Point { x, y }| Vec2::new(x, y)),
            });
        }
    }
    Ok(())
}

/// Makes a clip from one of TexturePacker's animations, which lists frames by name.
fn animation(sheet: &SpriteSheet, frames: &[String]) -> Result<SpriteClip, String> {
    let index =
        |name| sheet.frame_names.get(name).copied().ok_or_else(|| format!("has the unknown frame {name:?}"));
    let indices = frames.iter().map(index).collect::<Result<Vec<_>, _>>()?;
    Ok(SpriteClip::new(indices, DEFAULT_DURATION / 1000.0))
}

/// Loads an export's image. If the export names no image, or gives an absolute path on the artist's machine, the image
/// is looked for beside the export.
fn image(file: &AssetFile, path: Option<&str>) -> Result<Texture, AssetError> {
    let last = |path: &str| path.rsplit(['/', '\\']).next().unwrap_or_default().to_owned();
    let Some(path) = path else {
        let name = last(file.name());
        return file
            .load_dependency(&format!("{}.png", name.rsplit_once('.').map_or(&*name, |(stem, _)| stem)));
    };

    let is_absolute = path.starts_with(['/', '\\']) || path.get(1..2) == Some(":");
    if is_absolute {
        file.load_dependency(&last(path)).or_else(|_| file.load_dependency(path))
    } else {
        file.load_dependency(path)
    }
}

/// Returns an upright copy of a frame that was packed a quarter turn clockwise. With a texture of its own, the frame
/// needs no special case when it is drawn.
fn upright(texture: &Texture, source: PixelRect) -> SpriteFrame {
    let page = texture.image();
    let size = UVec2::new(source.height, source.width);
    match Image::from_fn(size, |x, y| page.pixel(source.end().x - 1 - y, source.y + x)) {
        Ok(image) => SpriteFrame::new(Texture::new(image), PixelRect::from_size(size)),
        Err(_) => SpriteFrame::new(texture.clone(), PixelRect::default()),
    }
}

impl Area {
    fn pixels(self) -> Option<PixelRect> {
        Some(PixelRect::new(self.x.try_into().ok()?, self.y.try_into().ok()?, self.w, self.h))
    }
}

impl JsonFrame {
    /// Finds the frame in `texture`, and checks that its sizes are consistent.
    fn cut(&self, texture: &Texture) -> Result<SpriteFrame, String> {
        // The size of a rotated frame is given as it is upright.
        let Area { w, h, .. } = self.frame;
        let area = if self.rotated { Area { w: h, h: w, ..self.frame } } else { self.frame };

        let source =
            area.pixels().filter(|&it| it.is_empty() || PixelRect::from_size(texture.size()).encloses(it));
        let source = source.ok_or_else(|| {
            format!("reaches outside the image, which is {}x{}", texture.size().x, texture.size().y)
        })?;

        let mut frame =
            if self.rotated { upright(texture, source) } else { SpriteFrame::new(texture.clone(), source) };
        let source = frame.source;
        frame.size = self.source_size.as_ref().map_or(frame.size, |size| UVec2::new(size.w, size.h));
        if frame.size.min_element() == 0 || frame.size.max_element() > Image::MAX_SIDE {
            return Err("must have sides from 1 to 16,384".into());
        }

        if let Some(kept) = self.sprite_source_size {
            // Inner padding is counted in the frame's area, but not in what was kept.
            let padding = source.size().saturating_sub(UVec2::new(kept.w, kept.h)) / 2;
            frame.source = PixelRect::between(source.origin() + padding, source.end() - padding);
            frame.offset = IVec2::new(kept.x, kept.y);
        }

        let kept =
            frame.source.to_rect().translated(frame.offset.as_vec2() - frame.source.origin().as_vec2());
        if !PixelRect::from_size(frame.size).to_rect().encloses(kept) {
            return Err("is larger than its `sourceSize`".into());
        }
        Ok(frame)
    }
}

impl FrameTag {
    fn parse(self) -> Result<Tag, String> {
        let direction = match &*self.direction {
            "" | "forward" => ClipDirection::Forward,
            "reverse" => ClipDirection::Reverse,
            "pingpong" => ClipDirection::PingPong,
            "pingpong_reverse" => ClipDirection::PingPongReverse,
            other => return Err(format!("the tag {:?} has the unknown direction {other:?}", self.name)),
        };

        let passes = match self.repeat {
            None => 0,
            Some(Count::Number(count)) => count,
            Some(Count::Text(text)) => {
                text.parse().map_err(|_| format!("the tag {:?} repeats {text:?} times", self.name))?
            }
        };
        Ok(Tag { name: self.name, frames: [self.from, self.to], direction, passes })
    }
}
