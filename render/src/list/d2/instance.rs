//! The GPU instance that sprites, shapes and glyphs all become. `quad.wgsl` reads the same layout.

use std::mem::offset_of;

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

/// The way that the shader fills an instance's quad.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum InstanceKind {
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
    /// The second half of a triangle, which holds its uvs and corner colors.
    Tail = 7,
}

impl From<Filter> for InstanceKind {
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
/// All four are stored, and not one corner with two sides, so that neighboring tiles compute identical numbers for the
/// corners that they share. This prevents seams between tiles.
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

    /// Returns the quad with its image mirrored across the diagonal from its first corner to its last.
    pub(crate) fn transposed(self) -> Self {
        Self {
            top: (self.top.xy(), self.bottom.xy()).into(),
            bottom: (self.top.zw(), self.bottom.zw()).into(),
        }
    }

    /// Returns the quad with its corners on whole pixels, unless it is rotated or so thin that it might vanish.
    pub(crate) fn snapped(self) -> Self {
        let sides = [self.top.zw(), self.bottom.xy()].map(|corner| (corner - self.top.xy()).abs());
        if !sides.iter().all(|side| side.min_element() < 0.01 && side.max_element() > 0.99) {
            return self;
        }
        Self { top: self.top.map(snap), bottom: self.bottom.map(snap) }
    }
}

/// Rounds a coordinate to a whole pixel.
///
/// The center of an odd-sized pane and the edge of an odd-sized sprite lie exactly on half a pixel, where rounding
/// noise would make a plain `round` flicker from frame to frame. So the threshold is moved slightly off the half.
pub fn snap(pixels: f32) -> f32 {
    (pixels + (0.5 + 1.0 / 61.0)).floor()
}

/// How a mesh's triangle samples its image.
#[derive(Clone, Copy)]
pub(crate) struct TriangleSampling {
    pub(crate) image: u32,
    pub(crate) source: PixelRect,
    /// The kind of a sprite with the same filter, or [`InstanceKind::Solid`] if there is no image.
    pub(crate) kind: InstanceKind,
    pub(crate) wrap: Wrap,
}

/// A quad, as the vertex shader reads it.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Instance {
    /// The top left and top right corners, in pane pixels.
    top: [f32; 4],
    /// The bottom left and bottom right corners.
    ///
    /// A shape is a parallelogram and needs no fourth corner, so it stores its size there, in its own units.
    bottom: [f32; 4],
    /// For an image, the source rectangle as four 16-bit numbers. For a shape, the bits of its corner
    /// radius and its outline's width.
    detail: [u32; 2],
    pub(crate) color: Color,
    /// The [`InstanceKind`] in the top three bits, and the number of one of the list's images in the rest.
    ///
    /// The renderer replaces the number with a position in the atlas as it uploads.
    tag: u32,
}

impl Instance {
    const KIND_SHIFT: u32 = 29;
    const IMAGE_MASK: u32 = (1 << Self::KIND_SHIFT) - 1;

    #[inline]
    pub(crate) fn plain(kind: InstanceKind, quad: Quad, color: Color) -> Self {
        let tag = (kind as u32) << Self::KIND_SHIFT;
        Self { top: quad.top.into(), bottom: quad.bottom.into(), detail: [0; 2], color, tag }
    }

    #[inline]
    pub(crate) fn textured(
        kind: InstanceKind,
        quad: Quad,
        color: Color,
        image: u32,
        source: PixelRect,
    ) -> Self {
        let detail = [source.x | source.y << 16, source.width | source.height << 16];
        Self { detail, ..Self::plain(kind, quad, color).with_image(image) }
    }

    /// Creates a rounded rectangle. An `outline` of zero fills the shape.
    #[inline]
    pub(crate) fn shape(quad: Quad, color: Color, size: Vec2, radius: f32, outline: f32) -> Self {
        let quad = Quad { bottom: (quad.bottom.xy(), size).into(), ..quad };
        Self {
            detail: [radius.to_bits(), outline.to_bits()],
            ..Self::plain(InstanceKind::Shape, quad, color)
        }
    }

    /// Creates a triangle and its tail. Positions are in pixels, and uvs are in texels of the source.
    pub(crate) fn triangle([a, b, c]: [Vertex; 3], sampling: TriangleSampling) -> [Self; 2] {
        let TriangleSampling { image, source, kind, wrap } = sampling;
        let corners = Quad::from_corners([a, b, c, c].map(|vertex| vertex.position));

        // The tail's corners hold the uvs, and its spare fourth corner holds the filter and the wrap mode.
        let uvs = Quad::from_corners([a.uv, b.uv, c.uv, Vec2::new(kind as u32 as f32, wrap as u32 as f32)]);
        let tail = Self {
            detail: bytemuck::cast([b.color, c.color]),
            ..Self::plain(InstanceKind::Tail, uvs, a.color)
        };
        [Self::textured(InstanceKind::Triangle, corners, a.color, image, source), tail]
    }

    /// Returns the colors of a triangle's corners. Call this on the triangle's tail.
    pub(crate) fn corner_colors(&self) -> [Color; 3] {
        let [second, third] = bytemuck::cast(self.detail);
        [self.color, second, third]
    }

    #[inline]
    pub(crate) fn kind(&self) -> InstanceKind {
        match self.tag >> Self::KIND_SHIFT {
            0 => InstanceKind::Solid,
            1 => InstanceKind::Nearest,
            2 => InstanceKind::Linear,
            3 => InstanceKind::Shape,
            4 => InstanceKind::Edge,
            5 => InstanceKind::Mipmapped,
            6 => InstanceKind::Triangle,
            _ => InstanceKind::Tail,
        }
    }

    /// Returns a mask with one bit set, which is different for each [`InstanceKind`].
    #[inline]
    pub(crate) fn kind_bit(&self) -> u32 {
        1 << (self.tag >> Self::KIND_SHIFT)
    }

    /// Returns one more than the index of the instance's image in the list, or zero if it has no image.
    #[inline]
    pub(crate) fn image(&self) -> usize {
        (self.tag & Self::IMAGE_MASK) as usize
    }

    #[inline]
    pub(crate) fn with_image(self, image: u32) -> Self {
        Self { tag: self.tag & !Self::IMAGE_MASK | image, ..self }
    }

    #[inline]
    pub(crate) fn quad(&self) -> Quad {
        Quad { top: self.top.into(), bottom: self.bottom.into() }
    }

    #[inline]
    pub(crate) fn with_quad(self, quad: Quad) -> Self {
        Self { top: quad.top.into(), bottom: quad.bottom.into(), ..self }
    }

    /// Returns the bytes of [`with_image`](Self::with_image) in two parts, so that all but the tag are copied in place.
    #[inline]
    pub(crate) fn bytes_with_image(&self, image: u32) -> (&[u8], [u8; 4]) {
        (&bytemuck::bytes_of(self)[..offset_of!(Self, tag)], self.with_image(image).tag.to_ne_bytes())
    }

    pub(crate) fn corners(&self) -> [Vec2; 4] {
        let [a, b, c, d]: [Vec2; 4] = bytemuck::cast([self.top, self.bottom]);
        [a, b, c, if self.kind() == InstanceKind::Shape { b + c - a } else { d }]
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
