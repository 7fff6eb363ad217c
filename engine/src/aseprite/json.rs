//! The JSON that Aseprite exports with a sprite sheet, whose frames are an array or a hash.

use std::fmt;

use fanlight_render::{
    Image, PixelRect, Rect, Texture,
    glam::{IVec2, UVec2, Vec2},
};
use serde::{
    Deserialize, Deserializer,
    de::{IgnoredAny, MapAccess, SeqAccess, Visitor},
};

use super::tag::{Tag, add_clips, check_slice_name};
use crate::{AssetError, AssetFile, ClipDirection, Slice, SpriteClip, SpriteFrame, SpriteSheet};

/// As many as an Aseprite file can have.
const MOST_FRAMES: usize = u16::MAX as usize;

#[derive(Deserialize)]
struct Export {
    frames: Frames,
    #[serde(default)]
    meta: Meta,
}

/// Enough to tell the other kind of JSON that people have among their art.
#[derive(Deserialize)]
struct TiledMap {
    #[serde(rename = "tilewidth")]
    _tile_width: IgnoredAny,
    #[serde(rename = "layers")]
    _layers: IgnoredAny,
}

/// In the file's order, unless they are a hash whose names differ only in a number.
struct Frames(Vec<Frame>);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Frame {
    frame: Area,
    #[serde(default)]
    rotated: bool,
    sprite_source_size: Option<Area>,
    source_size: Option<Size>,
    /// In milliseconds.
    duration: Option<f32>,
}

#[derive(Clone, Copy, Deserialize)]
struct Area {
    x: i32,
    y: i32,
    w: u32,
    h: u32,
}

#[derive(Deserialize)]
struct Size {
    w: u32,
    h: u32,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Meta {
    image: Option<String>,
    frame_tags: Vec<FrameTag>,
    layers: Vec<Layer>,
    slices: Vec<SliceKeys>,
}

#[derive(Deserialize)]
struct FrameTag {
    name: String,
    from: usize,
    to: usize,
    #[serde(default)]
    direction: String,
    repeat: Option<Count>,
}

/// Aseprite writes it in quotes.
#[derive(Deserialize)]
#[serde(untagged)]
enum Count {
    Number(u32),
    Text(String),
}

#[derive(Deserialize)]
struct Layer {
    #[serde(default)]
    cels: Vec<Cel>,
}

#[derive(Deserialize)]
struct Cel {
    frame: usize,
    data: Option<String>,
}

#[derive(Deserialize)]
struct SliceKeys {
    name: String,
    keys: Vec<SliceKey>,
}

#[derive(Deserialize)]
struct SliceKey {
    frame: usize,
    bounds: Area,
    center: Option<Area>,
    pivot: Option<Point>,
}

#[derive(Deserialize)]
struct Point {
    x: f32,
    y: f32,
}

pub(super) fn sheet(file: &AssetFile, text: &str) -> Result<SpriteSheet, AssetError> {
    let Export { frames: Frames(frames), meta } = serde_json::from_str(text).map_err(|error| {
        if serde_json::from_str::<TiledMap>(text).is_ok() {
            return file
                .error("it is a Tiled map in JSON, and not a sprite. Open it in Tiled and save it as TMX");
        }
        let cause = error.to_string();
        let cause = cause.rsplit_once(" at line ").map_or(&*cause, |(cause, _)| cause);
        file.error(format!("it is not a whole Aseprite export ({cause})")).at_line(error.line())
    })?;
    if !(1..=MOST_FRAMES).contains(&frames.len()) {
        return Err(file.error(format!("it has {} frames, and must have from 1 to 65,535", frames.len())));
    }
    let texture = image(file, meta.image.as_deref())?;
    let cut = |(index, frame): (usize, &Frame)| {
        frame.cut(&texture).map_err(|cause| file.error(format!("frame {index} {cause}")))
    };
    let mut sheet = SpriteSheet::new(frames.iter().enumerate().map(cut).collect::<Result<_, _>>()?);
    sheet.timeline =
        SpriteClip::timed(frames.iter().map(|frame| frame.duration.unwrap_or(100.0) / 1000.0).enumerate());
    for Cel { frame, data } in meta.layers.into_iter().flat_map(|layer| layer.cels) {
        sheet.timeline.steps.get_mut(frame).into_iter().for_each(|step| step.events.extend(data.clone()));
    }
    let tags = meta.frame_tags.into_iter().map(FrameTag::parse).collect::<Result<_, _>>();
    tags.and_then(|tags| add_clips(&mut sheet, tags, file.name())).map_err(|cause| file.error(cause))?;
    for SliceKeys { name, keys } in meta.slices {
        check_slice_name(&name).map_err(|cause| file.error(cause))?;
        sheet.slices.extend(keys.into_iter().map(|SliceKey { frame, bounds, center, pivot }| Slice {
            name: name.clone(),
            from_frame: frame,
            area: Rect::new(bounds.x as f32, bounds.y as f32, bounds.w as f32, bounds.h as f32),
            center: center.and_then(Area::pixels),
            pivot: pivot.map(|Point { x, y }| Vec2::new(x, y)),
        }));
    }
    Ok(sheet)
}

/// An export may name no image, or give a path on the artist's machine. The image is then the one beside it.
fn image(file: &AssetFile, path: Option<&str>) -> Result<Texture, AssetError> {
    let last = |path: &str| path.rsplit(['/', '\\']).next().unwrap_or_default().to_owned();
    let Some(path) = path else {
        let name = last(file.name());
        return file.load(&format!("{}.png", name.rsplit_once('.').map_or(&*name, |(stem, _)| stem)));
    };
    let is_absolute = path.starts_with(['/', '\\']) || path.get(1..2) == Some(":");
    if is_absolute { file.load(&last(path)).or_else(|_| file.load(path)) } else { file.load(path) }
}

impl Area {
    fn pixels(self) -> Option<PixelRect> {
        Some(PixelRect::new(self.x.try_into().ok()?, self.y.try_into().ok()?, self.w, self.h))
    }
}

impl Frame {
    fn cut(&self, texture: &Texture) -> Result<SpriteFrame, String> {
        if self.rotated {
            return Err("is rotated, which is not supported. Pack the sheet without rotation".into());
        }
        let source = self
            .frame
            .pixels()
            .filter(|&it| it.is_empty() || PixelRect::from_size(texture.size()).encloses(it));
        let source = source.ok_or_else(|| {
            format!("reaches outside the image, which is {}x{}", texture.size().x, texture.size().y)
        })?;
        let mut frame = SpriteFrame::new(texture.clone(), source);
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

    fn visit_map<A: MapAccess<'de>>(self, mut frames: A) -> Result<Self, A::Error> {
        let mut named = Vec::<(String, Frame)>::new();
        while let Some(entry) = frames.next_entry()? {
            named.push(entry);
        }
        // A tool that sorts keys puts frame 10 before frame 2.
        let pattern = |name: &str| numbered(name).map(|(before, _, after)| [before, after].concat());
        if named.iter().all(|(name, _)| pattern(name).is_some_and(|own| Some(own) == pattern(&named[0].0))) {
            named.sort_by_key(|(name, _)| numbered(name).map(|(_, number, _)| number));
        }
        Ok(Self(named.into_iter().map(|(_, frame)| frame).collect()))
    }
}

/// The last number in `name`, with what comes before and after it.
fn numbered(name: &str) -> Option<(&str, u64, &str)> {
    let (head, after) = name.split_at(name.rfind(|it: char| it.is_ascii_digit())? + 1);
    let before = head.trim_end_matches(|it: char| it.is_ascii_digit());
    Some((before, head[before.len()..].parse().ok()?, after))
}
