use std::collections::BTreeMap;

use super::clip::SpriteClip;
use crate::data::{reflect, reflect::white};
use fanlight_render::{
    Color, DrawList, Image, PixelRect, Rect, SpriteStyle, Texture,
    glam::{BVec2, IVec2, UVec2, Vec2, Vec2Swizzles},
};

/// How long each frame shows in a sheet that gives no times.
const FRAME_SECONDS: f32 = 0.1;

/// One picture of a sheet. Its see-through margins may have been trimmed off, which changes nothing drawn.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SpriteFrame {
    /// The texture that it is in.
    pub texture: Texture,
    /// The part of that which is left after trimming.
    pub source: PixelRect,
    /// Where that part goes in the whole frame.
    pub offset: IVec2,
    /// The size of the whole frame.
    pub size: UVec2,
}

reflect!(SpriteFrame { texture, source, offset, size }, blank: Self::new(white(), PixelRect::new(0, 0, 1, 1)));

impl SpriteFrame {
    /// Part of a texture, untrimmed.
    pub fn new(texture: Texture, source: PixelRect) -> Self {
        Self { texture, source, offset: IVec2::ZERO, size: source.size() }
    }

    /// Draws it as [`DrawList::sprite_with`] would draw the whole frame. The style's `source` is not used.
    pub fn draw(&self, list: &mut DrawList, position: Vec2, style: &SpriteStyle) {
        if self.source.is_empty() {
            return;
        }
        let [whole, offset, kept] =
            [self.size.as_vec2(), self.offset.as_vec2(), self.source.size().as_vec2()]
                .map(|it| upright(it, style));
        let offset = Vec2::select(BVec2::new(style.flip_x, style.flip_y), whole - offset - kept, offset);
        let part = style.with_source(self.source).with_size(kept * style.size.unwrap_or(whole) / whole);
        list.sprite_with(&self.texture, position, &part.with_origin((style.origin * whole - offset) / kept));
    }

    /// The box around the whole frame when it is drawn in `style` at the origin.
    pub fn bounds(&self, style: &SpriteStyle) -> Rect {
        let size = style.size.unwrap_or(upright(self.size.as_vec2(), style));
        style.with_size(size).bounds(&self.texture)
    }

    /// A copy of the pixels of the whole frame that are in `area`, unless that is empty or too large.
    pub fn cut_out(&self, area: Rect) -> Option<Image> {
        let (image, corner) = (self.texture.image(), area.min.as_ivec2().saturating_sub(self.offset));
        let source = self.source.intersection(PixelRect::from_size(image.size()));
        let pixel = |x, y| {
            let at = UVec2::try_from(corner.saturating_add_unsigned(UVec2::new(x, y))).ok();
            let at = at.filter(|at| at.cmplt(source.size()).all());
            at.map_or(Color::TRANSPARENT, |at| image.pixel(source.x + at.x, source.y + at.y))
        };
        Image::from_fn(area.size().as_uvec2(), pixel).ok()
    }
}

fn upright(texels: Vec2, style: &SpriteStyle) -> Vec2 {
    if style.flip_diagonal { texels.yx() } else { texels }
}

/// A marked part of a sheet's frames, such as a hit box, a grip or a panel. Lengths are in texels.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Slice {
    /// What it is called. One that moves is listed again under the same name.
    pub name: String,
    /// The first frame that it is like this in.
    pub from_frame: usize,
    /// Where it is, from the frame's top left.
    pub area: Rect,
    /// The part that stretches in a nine-slice, from the area's top left.
    pub center: Option<PixelRect>,
    /// Its pivot, from the area's top left.
    pub pivot: Option<Vec2>,
}

/// The frames of a sprite, with its clips and slices. Load one from an Aseprite file or from a JSON export of
/// Aseprite or TexturePacker, or cut one from a texture.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SpriteSheet {
    /// Its pictures.
    pub frames: Vec<SpriteFrame>,
    /// The index in [`frames`](Self::frames) of each frame that has a name, as those of a JSON export do.
    pub frame_names: BTreeMap<String, usize>,
    /// Every frame in order, which is what plays until a clip is chosen.
    pub timeline: SpriteClip,
    /// Its animations, by name.
    pub clips: BTreeMap<String, SpriteClip>,
    /// Its marked parts.
    pub slices: Vec<Slice>,
}

impl SpriteSheet {
    /// With no clips. Its timeline shows each frame for a tenth of a second.
    pub fn new(frames: Vec<SpriteFrame>) -> Self {
        let timeline = SpriteClip::new(0..frames.len(), FRAME_SECONDS);
        Self { frames, frame_names: BTreeMap::new(), timeline, clips: BTreeMap::new(), slices: Vec::new() }
    }

    /// Cuts a texture into frames of one size, row by row.
    pub fn from_grid(texture: &Texture, frame_size: UVec2) -> Self {
        let frames = PixelRect::from_size(texture.size()).cells(frame_size, 0);
        Self::new(frames.map(|source| SpriteFrame::new(texture.clone(), source)).collect())
    }

    /// With one more of its [`clips`](Self::clips).
    #[must_use]
    pub fn with_clip(mut self, name: impl Into<String>, clip: SpriteClip) -> Self {
        self.clips.insert(name.into(), clip);
        self
    }

    /// The frame that has this name in the sheet's JSON export, such as `"items/coin.png"`.
    pub fn frame_named(&self, name: &str) -> Option<&SpriteFrame> {
        self.frames.get(*self.frame_names.get(name)?)
    }

    /// The slice called `name` as it is in `frame`, unless it is not in that one.
    pub fn slice(&self, name: &str, frame: usize) -> Option<&Slice> {
        let begun = self.slices.iter().filter(|slice| slice.name == name && slice.from_frame <= frame);
        begun.max_by_key(|slice| slice.from_frame).filter(|slice| slice.area.size().min_element() > 0.0)
    }
}
