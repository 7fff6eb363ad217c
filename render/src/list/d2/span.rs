//! The pieces that a rich text is made of.

use std::{fmt, sync::Arc};

use glam::Vec2;

use super::{DrawList, sprite::SpriteStyle};
use crate::{
    math::{
        color::Color,
        d2::{PixelRect, Rect},
    },
    resources::{
        text::{Font, PICTURE, TextRun, with_plain_line_breaks},
        texture::Texture,
    },
};

/// The height of an image that is given no other, in ems. It fits within a line of the default height.
const IMAGE_HEIGHT: f32 = 1.15;

type DrawPicture = dyn Fn(&mut DrawList, Rect, Color) + Send + Sync;

/// A piece of a [`RichText`](super::RichText): text with its own color and font, or a picture within the line.
///
/// A string converts to a span, and is always plain text. There is no markup to escape.
///
/// ```
/// use fanlight_render::{Color, Span, Texture, glam::uvec2};
///
/// let name = Span::text("<Ada>").with_color(Color::YELLOW);
/// let coin = Span::image(Texture::blank(uvec2(8, 8))?);
/// # Ok::<(), fanlight_render::ImageError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct Span {
    /// The span's text, or the words that stand for its picture.
    text: String,
    pub(super) color: Option<Color>,
    font: Option<Font>,
    pub(super) picture: Option<InlinePicture>,
}

#[derive(Clone)]
pub(super) struct InlinePicture {
    /// The picture's size in ems.
    pub(super) size: Vec2,
    pub(super) draw: Arc<DrawPicture>,
}

impl Span {
    /// Creates a span of text, in the color and the font of the style that it is drawn with.
    pub fn text(text: impl AsRef<str>) -> Self {
        let text = with_plain_line_breaks(&text.as_ref().replace("\r\n", "\n")).replace('\r', "\n");
        Self { text, color: None, font: None, picture: None }
    }

    /// Creates a picture of the whole of `texture`, about as high as a line.
    pub fn image(texture: Texture) -> Self {
        let whole = PixelRect::from_size(texture.size());
        Self::image_part(texture, whole)
    }

    /// Creates a picture of the `source` texels of `texture`, about as high as a line.
    pub fn image_part(texture: Texture, source: PixelRect) -> Self {
        let texels = source.size().as_vec2().max(Vec2::ONE);
        Self::drawing("", texels / texels.y * IMAGE_HEIGHT, move |list, area, tint| {
            let style = SpriteStyle::new().with_source(source).with_size(area.size()).with_tint(tint);
            list.sprite_with(&texture, area.center(), &style);
        })
    }

    /// Creates a picture of this `size` in ems, which `draw` paints within a rectangle and multiplies by a tint.
    ///
    /// `words` stand for the picture wherever only plain text can be given, as in [`Recording::text`](super::Recording::text).
    pub fn drawing(
        words: impl Into<String>,
        size: Vec2,
        draw: impl Fn(&mut DrawList, Rect, Color) + Send + Sync + 'static,
    ) -> Self {
        let size = if size.is_finite() { size.max(Vec2::ZERO) } else { Vec2::ZERO };
        Self {
            text: words.into(),
            color: None,
            font: None,
            picture: Some(InlinePicture { size, draw: Arc::new(draw) }),
        }
    }

    /// Returns the span with this color for its text, or this tint for its picture.
    #[must_use]
    pub fn with_color(self, color: Color) -> Self {
        Self { color: Some(color), ..self }
    }

    /// Returns the span with this font for its text.
    #[must_use]
    pub fn with_font(self, font: &Font) -> Self {
        Self { font: Some(font.clone()), ..self }
    }

    /// Returns the span with its picture scaled by `factor`. A picture does not move the lines apart, so a large one
    /// needs a larger [`line_height`](crate::TextStyle::line_height). Text is not affected.
    #[must_use]
    pub fn scaled(mut self, factor: f32) -> Self {
        if let Some(picture) = self.picture.as_mut().filter(|_| factor.is_finite()) {
            picture.size *= factor.max(0.0);
        }
        self
    }

    /// Returns the span's text, or the words that stand for its picture.
    pub fn plain(&self) -> &str {
        &self.text
    }

    pub(super) fn run(&self) -> TextRun<'_> {
        let picture_width = self.picture.as_ref().map(|picture| picture.size.x);
        TextRun {
            text: picture_width.map_or(&self.text, |_| PICTURE),
            font: self.font.as_ref(),
            picture_width,
        }
    }
}

impl From<&str> for Span {
    fn from(text: &str) -> Self {
        Self::text(text)
    }
}

impl From<String> for Span {
    fn from(text: String) -> Self {
        Self::text(text)
    }
}

/// A picture is equal only to its clones.
impl PartialEq for InlinePicture {
    fn eq(&self, other: &Self) -> bool {
        self.size == other.size && Arc::ptr_eq(&self.draw, &other.draw)
    }
}

impl fmt::Debug for InlinePicture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("InlinePicture").field("size", &self.size).finish_non_exhaustive()
    }
}

#[cfg(feature = "saves")]
crate::base::saving::saved_as!(
    InlinePicture: () = |_| Err("rich text with a picture or a button's glyph cannot be saved. Make the text in each tick".into()),
    |()| Err("rich text cannot hold a picture".into()),
);
