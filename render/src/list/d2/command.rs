//! A list's contents in the form that tests and the audit read.

use glam::{Affine2, Mat2, Vec2};

use super::{DrawList, clip::Clip, images::ImageSource, instance::Kind, recording::Run, state::BlendMode};
use crate::{
    math::{
        color::Color,
        d2::{PixelRect, Rect},
    },
    resources::{
        shading::Material,
        text::Glyph,
        texture::{Filter, Texture},
    },
};

/// One quad that a list paints.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Command<'a> {
    /// What fills the quad.
    pub primitive: Primitive<'a>,
    /// In pane pixels: top left, top right, bottom left and bottom right before any transform or flip.
    pub corners: [Vec2; 4],
    /// Its color or tint. For a mesh's triangle, that of the most opaque corner.
    pub color: Color,
    /// Its depth.
    pub z: i16,
    /// How it combines with what is under it.
    pub blend: BlendMode,
    /// Where it may paint.
    pub clip: &'a Clip,
    /// The game's own shader, if it has one.
    pub material: Option<&'a Material>,
}

/// What fills a [`Command`]'s quad.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Primitive<'a> {
    /// Part of a texture.
    #[non_exhaustive]
    Sprite {
        /// The texture.
        texture: &'a Texture,
        /// The part shown.
        source: PixelRect,
        /// How it is read.
        filter: Filter,
    },
    /// One letter.
    Glyph(Glyph),
    /// A rectangle, circle, line or capsule. Lengths are in the space it was drawn in.
    #[non_exhaustive]
    Shape {
        /// Width and height.
        size: Vec2,
        /// The radius of the corners.
        radius: f32,
        /// The width of the outline, or `None` for a fill.
        outline: Option<f32>,
    },
    /// Part of the inside of a polygon, or of a mesh of one color. Its last two corners are the same.
    Triangle,
    /// The anti-aliased rim along one edge of that.
    Edge,
    /// A triangle of any other mesh, or of its rim. Its last two corners are the same.
    #[non_exhaustive]
    Mesh {
        /// The texture, and the part of it that is used.
        texture: Option<(&'a Texture, PixelRect)>,
        /// Each corner's point of that part, in texels.
        uvs: [Vec2; 3],
        /// Each corner's color.
        colors: [Color; 3],
    },
}

impl<'a> Command<'a> {
    pub(super) fn new(list: &'a DrawList, run: &Run, index: usize) -> Self {
        let instance = &list.instances[index];
        let (mut color, source) = (instance.color, instance.source());
        let image = instance.image().checked_sub(1).map(|index| &list.images.sources[index]);
        let primitive = match (instance.kind(), image) {
            (Kind::Triangle, _) => {
                let tail = &list.instances[index + 1];
                let ([a, b, c, _], colors) = (tail.corners(), tail.corner_colors());
                color = colors.into_iter().max_by_key(|color| color.a).unwrap_or(color);
                let texture = image.and_then(ImageSource::texture).map(|texture| (texture, source));
                Primitive::Mesh { texture, uvs: [a, b, c], colors }
            }
            (Kind::Edge, _) => Primitive::Edge,
            (Kind::Shape, _) => {
                let (size, radius, outline) = instance.shape_detail();
                Primitive::Shape { size, radius, outline: (outline > 0.0).then_some(outline) }
            }
            (_, None) => Primitive::Triangle,
            (_, Some(ImageSource::Glyph(glyph, _))) => Primitive::Glyph(*glyph),
            (_, Some(ImageSource::Mipmaps(texture))) => {
                Primitive::Sprite { texture, source, filter: Filter::Mipmapped }
            }
            (kind, Some(ImageSource::Texture(texture))) => {
                let filter = if kind == Kind::Nearest { Filter::Nearest } else { Filter::Linear };
                Primitive::Sprite { texture, source, filter }
            }
        };
        let (z, blend, clip, material) = (run.z, run.blend, run.clip(list), run.material(list));
        Self { primitive, corners: instance.corners(), color, z, blend, clip, material }
    }

    /// The box around its geometry in pane pixels, before clipping and anti-aliasing.
    pub fn bounds(&self) -> Rect {
        self.bounds_in(&Affine2::IDENTITY)
    }

    /// The box around its geometry in another space, given the map there from pane pixels.
    #[doc(hidden)]
    pub fn bounds_in(&self, from_pixels: &Affine2) -> Rect {
        let [a, b, c, d] = self.corners.map(|corner| from_pixels.transform_point2(corner));
        // The quad as a rectangle of `size` that is inset by `inset` and then has its corners rounded out.
        let rounded = |size: Vec2, inset: f32, radius: f32| {
            let axes = Mat2::from_cols((b - a) / size.x, (c - a) / size.y);
            let rounding = Vec2::new(axes.row(0).length(), axes.row(1).length()) * radius;
            let core = (size - 2.0 * inset).max(Vec2::ZERO);
            Rect::from_center_size(b.midpoint(c), axes.abs() * core + 2.0 * rounding)
        };
        match self.primitive {
            Primitive::Shape { size, radius, .. } => rounded(size, radius, radius),
            // The cell is the ink rounded out to whole texels, and a border.
            Primitive::Glyph(glyph) => rounded(glyph.size().as_vec2(), (Glyph::BORDER + 1) as f32, 0.0),
            Primitive::Edge => Rect::from_corners(a.midpoint(c), b.midpoint(d)),
            Primitive::Sprite { .. } | Primitive::Triangle | Primitive::Mesh { .. } => {
                Rect::from_corners(a, d).union(Rect::from_corners(b, c))
            }
        }
    }
}
