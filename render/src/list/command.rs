//! A list's contents in the form that tests and the audit read.

use glam::{Affine2, Mat2, Vec2};

use super::{BlendMode, Clip, DrawList, Filter, ImageSource, Instance, Kind, Run};
use crate::{Color, Glyph, PixelRect, Rect, Texture};

/// One quad that a list paints.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Command<'a> {
    /// What fills the quad.
    pub primitive: Primitive<'a>,
    /// In pane pixels: top left, top right, bottom left and bottom right before any transform or flip.
    pub corners: [Vec2; 4],
    /// Its color or tint.
    pub color: Color,
    /// Its depth.
    pub z: i16,
    /// How it combines with what is under it.
    pub blend: BlendMode,
    /// Where it may paint.
    pub clip: &'a Clip,
}

/// What fills a [`Command`]'s quad.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Primitive<'a> {
    /// Part of a texture.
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
    Shape {
        /// Width and height.
        size: Vec2,
        /// The radius of the corners.
        radius: f32,
        /// The width of the outline, or `None` for a fill.
        outline: Option<f32>,
    },
    /// Part of a polygon's inside. Its last two corners are the same.
    Triangle,
    /// The anti-aliased rim along one edge of a polygon.
    Edge,
}

impl<'a> Command<'a> {
    pub(super) fn new(list: &'a DrawList, run: &Run, instance: &Instance) -> Self {
        let primitive = match instance.kind() {
            Kind::Solid => Primitive::Triangle,
            Kind::Edge => Primitive::Edge,
            Kind::Shape => {
                let (size, radius, outline) = instance.shape_detail();
                Primitive::Shape { size, radius, outline: (outline > 0.0).then_some(outline) }
            }
            kind @ (Kind::Nearest | Kind::Linear) => match &list.images.sources[instance.image() - 1] {
                ImageSource::Glyph(glyph) => Primitive::Glyph(*glyph),
                ImageSource::Texture(texture) => {
                    let filter = if kind == Kind::Nearest { Filter::Nearest } else { Filter::Linear };
                    Primitive::Sprite { texture, source: instance.source(), filter }
                }
            },
        };
        let (z, blend, clip) = (run.z, run.blend, run.clip(list));
        Self { primitive, corners: instance.corners(), color: instance.color, z, blend, clip }
    }

    /// The box around its geometry in pane pixels, before clipping and anti-aliasing.
    pub fn bounds(&self) -> Rect {
        self.bounds_in(&Affine2::IDENTITY)
    }

    /// The box around its geometry in another space, given the map there from pane pixels.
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
            Primitive::Sprite { .. } | Primitive::Triangle => {
                Rect::from_corners(a, d).union(Rect::from_corners(b, c))
            }
        }
    }
}
