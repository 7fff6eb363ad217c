//! The one record that sprites, shapes and glyphs all become. `shading/quad.wgsl` reads the same layout.

use bytemuck::{Pod, Zeroable};
use glam::{Affine2, Vec2, Vec2Swizzles, Vec4, Vec4Swizzles};

use crate::{
    math::{
        color::Color,
        d2::{PixelRect, Rect},
    },
    resources::{
        mesh::{Vertex, Wrap},
        texture::Filter,
    },
};

/// Which of the shader's ways of filling a quad an instance uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// The color alone.
    Solid = 0,
    /// The nearest texel of `source`.
    Nearest = 1,
    /// Four texels of `source`, mixed.
    Linear = 2,
    /// A rounded rectangle or its outline.
    Shape = 3,
    /// The anti-aliased rim along one edge of a polygon.
    Edge = 4,
    /// Eight texels of `source`, from the two mipmap levels nearest its size on screen.
    Mipmapped = 5,
    /// A triangle of a mesh. It needs more room than one instance, so a tail always follows.
    Triangle = 6,
    /// The rest of a triangle.
    Tail = 7,
}

impl From<Filter> for Kind {
    #[inline]
    fn from(filter: Filter) -> Self {
        match filter {
            Filter::Nearest => Self::Nearest,
            Filter::Linear => Self::Linear,
            Filter::Mipmapped => Self::Mipmapped,
        }
    }
}

/// Four corners in pane pixels: top left, top right, bottom left and bottom right before any transform.
///
/// All four are kept, and not one corner with two sides, so that neighboring tiles compute the very same
/// numbers for the corners they share. That is what keeps seams shut.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Quad {
    top: Vec4,
    bottom: Vec4,
}

impl Quad {
    #[inline]
    pub(crate) fn new(Rect { min, max }: Rect, to_pixels: &Affine2) -> Self {
        let edges = Vec4::from((min, max));
        let axes = Vec4::from(to_pixels.matrix2.to_cols_array());
        let across = edges.xxzz() * axes.xyxy() + to_pixels.translation.xyxy();
        Self { top: across + edges.yyyy() * axes.zwzw(), bottom: across + edges.wwww() * axes.zwzw() }
    }

    pub(crate) fn from_corners([a, b, c, d]: [Vec2; 4]) -> Self {
        Self { top: (a, b).into(), bottom: (c, d).into() }
    }

    #[inline]
    pub(crate) fn is_finite(&self) -> bool {
        (self.top + self.bottom).is_finite()
    }

    /// With its picture mirrored across the line from its first corner to its last.
    pub(crate) fn transposed(self) -> Self {
        Self {
            top: (self.top.xy(), self.bottom.xy()).into(),
            bottom: (self.top.zw(), self.bottom.zw()).into(),
        }
    }

    /// With its corners on whole pixels, unless it is tilted or so thin that it might vanish.
    pub(crate) fn snapped(self) -> Self {
        let sides = [self.top.zw(), self.bottom.xy()].map(|corner| (corner - self.top.xy()).abs());
        if !sides.iter().all(|side| side.min_element() < 0.01 && side.max_element() > 0.99) {
            return self;
        }
        Self { top: self.top.map(snap), bottom: self.bottom.map(snap) }
    }
}

/// Rounds to a whole number.
///
/// The middle of an odd pane and the edge of an odd sprite lie exactly on half a pixel, where rounding
/// noise would flip a plain `round` from frame to frame. So the turning point is moved off the half.
pub fn snap(pixels: f32) -> f32 {
    (pixels + (0.5 + 1.0 / 61.0)).floor()
}

/// How a triangle reads its image.
#[derive(Clone, Copy)]
pub(crate) struct Reading {
    pub(crate) image: u32,
    pub(crate) source: PixelRect,
    /// That of a sprite with the same filter, or [`Kind::Solid`] with no image.
    pub(crate) kind: Kind,
    pub(crate) wrap: Wrap,
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Instance {
    top: [f32; 4],
    /// A shape is a parallelogram, so its fourth corner holds its size in its own units instead.
    bottom: [f32; 4],
    /// For an image, the source rectangle as four 16-bit numbers. For a shape, the bits of its corner
    /// radius and its outline's width.
    detail: [u32; 2],
    pub(crate) color: Color,
    /// The [`Kind`] in the top three bits. The rest is an index into the list's images, which the renderer
    /// replaces with a place in the atlas as it uploads.
    tag: u32,
}

impl Instance {
    const KIND_SHIFT: u32 = 29;
    const IMAGE_MASK: u32 = (1 << Self::KIND_SHIFT) - 1;

    #[inline]
    pub(crate) fn plain(kind: Kind, quad: Quad, color: Color) -> Self {
        let tag = (kind as u32) << Self::KIND_SHIFT;
        Self { top: quad.top.into(), bottom: quad.bottom.into(), detail: [0; 2], color, tag }
    }

    #[inline]
    pub(crate) fn textured(kind: Kind, quad: Quad, color: Color, image: u32, source: PixelRect) -> Self {
        let detail = [source.x | source.y << 16, source.width | source.height << 16];
        Self { detail, ..Self::plain(kind, quad, color).with_image(image) }
    }

    /// An `outline` of zero fills the shape.
    #[inline]
    pub(crate) fn shape(quad: Quad, color: Color, size: Vec2, radius: f32, outline: f32) -> Self {
        let quad = Quad { bottom: (quad.bottom.xy(), size).into(), ..quad };
        Self { detail: [radius.to_bits(), outline.to_bits()], ..Self::plain(Kind::Shape, quad, color) }
    }

    /// A triangle and its tail. Positions are in pixels, and uvs in texels of the source.
    pub(crate) fn triangle([a, b, c]: [Vertex; 3], reading: Reading) -> [Self; 2] {
        let Reading { image, source, kind, wrap } = reading;
        let corners = Quad::from_corners([a, b, c, c].map(|vertex| vertex.position));
        let uvs = Quad::from_corners([a.uv, b.uv, c.uv, Vec2::new(kind as u32 as f32, wrap as u32 as f32)]);
        let tail =
            Self { detail: bytemuck::cast([b.color, c.color]), ..Self::plain(Kind::Tail, uvs, a.color) };
        [Self::textured(Kind::Triangle, corners, a.color, image, source), tail]
    }

    /// The color of each corner of the triangle whose tail this is.
    pub(crate) fn corner_colors(&self) -> [Color; 3] {
        let [second, third] = bytemuck::cast(self.detail);
        [self.color, second, third]
    }

    #[inline]
    pub(crate) fn kind(&self) -> Kind {
        match self.tag >> Self::KIND_SHIFT {
            0 => Kind::Solid,
            1 => Kind::Nearest,
            2 => Kind::Linear,
            3 => Kind::Shape,
            4 => Kind::Edge,
            5 => Kind::Mipmapped,
            6 => Kind::Triangle,
            _ => Kind::Tail,
        }
    }

    /// A different bit for each [`Kind`].
    #[inline]
    pub(crate) fn kind_bit(&self) -> u32 {
        1 << (self.tag >> Self::KIND_SHIFT)
    }

    /// One more than the index of its image in the list, or zero if it has none.
    #[inline]
    pub(crate) fn image(&self) -> usize {
        (self.tag & Self::IMAGE_MASK) as usize
    }

    #[inline]
    pub(crate) fn with_image(self, image: u32) -> Self {
        Self { tag: self.tag & !Self::IMAGE_MASK | image, ..self }
    }

    /// The bytes of [`with_image`](Self::with_image), in two parts, so that most are copied from where they are.
    #[inline]
    pub(crate) fn bytes_with_image(&self, image: u32) -> (&[u8], [u8; 4]) {
        (
            &bytemuck::bytes_of(self)[..std::mem::offset_of!(Self, tag)],
            self.with_image(image).tag.to_ne_bytes(),
        )
    }

    pub(crate) fn corners(&self) -> [Vec2; 4] {
        let [a, b, c, d]: [Vec2; 4] = bytemuck::cast([self.top, self.bottom]);
        [a, b, c, if self.kind() == Kind::Shape { b + c - a } else { d }]
    }

    pub(crate) fn source(&self) -> PixelRect {
        let [origin, size] = self.detail;
        PixelRect::new(origin & 0xffff, origin >> 16, size & 0xffff, size >> 16)
    }

    /// A shape's size, corner radius and outline width.
    pub(crate) fn shape_detail(&self) -> (Vec2, f32, f32) {
        let [radius, outline] = self.detail.map(f32::from_bits);
        (Vec4::from(self.bottom).zw(), radius, outline)
    }
}

const _: () = assert!(size_of::<Instance>() == 48, "copying instances is much of the cost of a frame");
