use std::collections::BTreeMap;

use super::clip::SpriteClip;
use crate::data::{reflect, reflect::white};
use fanlight_render::{
    Color, DrawList, Image, PixelRect, Rect, Span, SpriteStyle, Texture,
    glam::{BVec2, IVec2, UVec2, Vec2, Vec2Swizzles},
};

/// How long each frame is shown in a sheet that gives no durations, in seconds.
const FRAME_SECONDS: f32 = 0.1;
/// The height of a frame within a text, in ems.
const INLINE_HEIGHT: f32 = 1.15;

/// An image of a [`SpriteSheet`]. Its transparent margins may have been trimmed off, which does not change how it is
/// drawn.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct SpriteFrame {
    /// The texture that holds the frame.
    pub texture: Texture,
    /// The part of the texture that holds the frame after trimming, in texels.
    pub source: PixelRect,
    /// The position of the trimmed part, in texels from the top left of the untrimmed frame.
    pub offset: IVec2,
    /// The size of the untrimmed frame, in texels.
    pub size: UVec2,
}

reflect!(SpriteFrame { texture, source, offset, size }, blank: Self::new(white(), PixelRect::new(0, 0, 1, 1)));

impl SpriteFrame {
    /// Creates an untrimmed frame from the `source` part of `texture`.
    pub fn new(texture: Texture, source: PixelRect) -> Self {
        Self { texture, source, offset: IVec2::ZERO, size: source.size() }
    }

    /// Draws the frame as [`DrawList::sprite_with`] would draw its untrimmed image. The style's `source` is not used.
    pub fn draw(&self, list: &mut DrawList, position: Vec2, style: &SpriteStyle) {
        if self.source.is_empty() {
            return;
        }

        let whole = transposed_by(style, self.size.as_vec2());
        let kept = transposed_by(style, self.source.size().as_vec2());
        let offset = transposed_by(style, self.offset.as_vec2());
        // A flip moves the trimmed margin to the other side.
        let offset = Vec2::select(BVec2::new(style.flip_x, style.flip_y), whole - offset - kept, offset);

        // The style's size and origin refer to the whole frame, so both are converted to the part that was kept.
        let part = style.with_source(self.source).with_size(kept * style.size.unwrap_or(whole) / whole);
        list.sprite_with(&self.texture, position, &part.with_origin((style.origin * whole - offset) / kept));
    }

    /// Returns the box around the untrimmed frame when it is drawn in `style` at the origin.
    pub fn bounds(&self, style: &SpriteStyle) -> Rect {
        let size = style.size.unwrap_or(transposed_by(style, self.size.as_vec2()));
        style.with_size(size).bounds(&self.texture)
    }

    /// Copies the pixels in `area`, which is in texels from the untrimmed frame's top left. Returns `None` if the area
    /// is empty, or too large for an image.
    pub fn cut_out(&self, area: Rect) -> Option<Image> {
        let image = self.texture.image();
        let corner = area.min.as_ivec2().saturating_sub(self.offset);
        let source = self.source.intersection(PixelRect::from_size(image.size()));

        let pixel = |x, y| {
            let at = UVec2::try_from(corner.saturating_add_unsigned(UVec2::new(x, y))).ok();
            let at = at.filter(|at| at.cmplt(source.size()).all());
            at.map_or(Color::TRANSPARENT, |at| image.pixel(source.x + at.x, source.y + at.y))
        };
        Image::from_fn(area.size().as_uvec2(), pixel).ok()
    }
}

/// A frame becomes a picture in a rich text, about as high as a line.
impl From<SpriteFrame> for Span {
    fn from(frame: SpriteFrame) -> Self {
        let texels = frame.size.as_vec2().max(Vec2::ONE);
        Self::drawing("", texels / texels.y * INLINE_HEIGHT, move |list, area, tint| {
            frame.draw(list, area.center(), &SpriteStyle::new().with_size(area.size()).with_tint(tint));
        })
    }
}

/// Swaps the axes of `texels` if `style` flips diagonally.
fn transposed_by(style: &SpriteStyle, texels: Vec2) -> Vec2 {
    if style.flip_diagonal { texels.yx() } else { texels }
}

/// A marked part of a sheet's frames, such as a hit box, a grip or a panel. Lengths are in texels.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct Slice {
    /// The slice's name. A slice that changes between frames is listed again under the same name.
    pub name: String,
    /// The index of the first frame that this entry applies to.
    pub from_frame: usize,
    /// The slice's rectangle, in texels from the frame's top left.
    pub area: Rect,
    /// The part that stretches in a nine-slice, in texels from the top left of [`area`](Self::area).
    pub center: Option<PixelRect>,
    /// The slice's pivot, in texels from the top left of [`area`](Self::area).
    pub pivot: Option<Vec2>,
}

/// The frames of a sprite, with its clips and slices.
///
/// Load a sheet from an Aseprite file or from a JSON export of Aseprite or TexturePacker, or cut one from a texture.
///
/// ```
/// # use fanlight::prelude::*;
/// # let texture = Texture::blank(uvec2(64, 16))?;
/// let sheet = SpriteSheet::from_grid(&texture, uvec2(16, 16)).with_clip("run", SpriteClip::new(1..4, 0.1));
/// assert_eq!(sheet.frames.len(), 4);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct SpriteSheet {
    /// The sheet's images, which clips refer to by index.
    pub frames: Vec<SpriteFrame>,
    /// The index in [`frames`](Self::frames) of each frame that has a name, as those of a JSON export do.
    pub frame_names: BTreeMap<String, usize>,
    /// A clip of every frame in order, which plays until another clip is chosen.
    pub timeline: SpriteClip,
    /// The sheet's animations, by name.
    pub clips: BTreeMap<String, SpriteClip>,
    /// The marked parts of the frames, such as hit boxes. [`slice`](Self::slice) finds one by name and frame.
    pub slices: Vec<Slice>,
}

impl SpriteSheet {
    /// Creates a sheet with no clips, whose timeline shows each frame for a tenth of a second.
    pub fn new(frames: Vec<SpriteFrame>) -> Self {
        let timeline = SpriteClip::new(0..frames.len(), FRAME_SECONDS);
        Self { frames, frame_names: BTreeMap::new(), timeline, clips: BTreeMap::new(), slices: Vec::new() }
    }

    /// Cuts a texture into frames of `frame_size` texels, row by row.
    pub fn from_grid(texture: &Texture, frame_size: UVec2) -> Self {
        let frames = PixelRect::from_size(texture.size()).cells(frame_size, 0);
        Self::new(frames.map(|source| SpriteFrame::new(texture.clone(), source)).collect())
    }

    /// Returns the sheet with `clip` added to its [`clips`](Self::clips), in place of any clip of the same name.
    #[must_use]
    pub fn with_clip(mut self, name: impl Into<String>, clip: SpriteClip) -> Self {
        self.clips.insert(name.into(), clip);
        self
    }

    /// Returns the frame that has this name in the sheet's JSON export, such as `"items/coin.png"`.
    pub fn frame_named(&self, name: &str) -> Option<&SpriteFrame> {
        self.frames.get(*self.frame_names.get(name)?)
    }

    /// Returns the slice called `name` as it is in the frame at index `frame`, or `None` if that frame does not have
    /// the slice.
    pub fn slice(&self, name: &str, frame: usize) -> Option<&Slice> {
        let begun = self.slices.iter().filter(|slice| slice.name == name && slice.from_frame <= frame);
        begun.max_by_key(|slice| slice.from_frame).filter(|slice| slice.area.size().min_element() > 0.0)
    }
}
