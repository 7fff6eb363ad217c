//! A 2D list's contents, decoded into the form that tests and the culling audit read.

use glam::{Affine2, Mat2, Vec2};

use super::{
    DrawList, clip::Clip, images::ImageSource, instance::InstanceKind, recording::Run, state::BlendMode,
};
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

/// A quad or triangle read back from a draw list by [`DrawList::commands`], for tests and tools.
///
/// ```
/// use fanlight_render::{Color, DrawList, Primitive, glam::Vec2};
///
/// let mut list = DrawList::default();
/// list.circle(Vec2::ZERO, 5.0, Color::RED);
///
/// let command = list.commands().next().unwrap();
/// assert_eq!(command.color, Color::RED);
/// assert!(matches!(command.primitive, Primitive::Shape { outline: None, .. }));
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Command<'a> {
    /// The kind of content that fills the quad.
    pub primitive: Primitive<'a>,
    /// The quad's corners in pane pixels.
    ///
    /// The order is top left, top right, bottom left and bottom right, as they were before any transform or flip.
    pub corners: [Vec2; 4],
    /// The quad's color, or a sprite's tint. For a mesh's triangle, the color of the most opaque corner.
    pub color: Color,
    /// The depth that the quad is painted at. A higher z covers a lower one.
    pub z: i16,
    /// How the quad combines with the pixels under it.
    pub blend: BlendMode,
    /// The region of the pane that the quad is limited to.
    pub clip: &'a Clip,
    /// The custom material that paints the quad, or `None` for the built-in shader.
    pub material: Option<&'a Material>,
}

/// The kind of content that fills a [`Command`]'s quad.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Primitive<'a> {
    /// A sprite, which shows part of a texture.
    #[non_exhaustive]
    Sprite {
        /// The texture that the sprite shows.
        texture: &'a Texture,
        /// The part of the texture that is shown, in texels.
        source: PixelRect,
        /// How the texture is sampled.
        filter: Filter,
    },
    /// A glyph of a text.
    Glyph(Glyph),
    /// A rectangle, circle, line or capsule. Lengths are in the units of the space that the shape was drawn in.
    #[non_exhaustive]
    Shape {
        /// The shape's width and height.
        size: Vec2,
        /// The radius of the corners.
        radius: f32,
        /// The width of the outline, or `None` for a fill.
        outline: Option<f32>,
    },
    /// A triangle inside a polygon, or inside a mesh of one color. The quad's last two corners are equal.
    Triangle,
    /// The anti-aliased rim along one edge of a polygon, or of a mesh of one color.
    Edge,
    /// A triangle of any other mesh, or of that mesh's rim. The quad's last two corners are equal.
    #[non_exhaustive]
    Mesh {
        /// The mesh's texture and the source rectangle within it, if the mesh is textured.
        texture: Option<(&'a Texture, PixelRect)>,
        /// Each corner's texture coordinates, in texels from the top left of the source rectangle.
        uvs: [Vec2; 3],
        /// Each corner's color.
        colors: [Color; 3],
    },
}

impl<'a> Command<'a> {
    /// Decodes the instance at `index` of `list`, which belongs to `run`.
    pub(super) fn new(list: &'a DrawList, run: &Run, index: usize) -> Self {
        let instance = &list.instances[index];
        let mut color = instance.color;
        let source = instance.source();
        let image = instance.image().checked_sub(1).map(|index| &list.images.sources[index]);

        let primitive = match (instance.kind(), image) {
            (InstanceKind::Triangle, _) => {
                let tail = &list.instances[index + 1];
                let [a, b, c, _] = tail.corners();
                let colors = tail.corner_colors();
                color = colors.into_iter().max_by_key(|color| color.a).unwrap_or(color);
                let texture = image.and_then(ImageSource::texture).map(|texture| (texture, source));
                Primitive::Mesh { texture, uvs: [a, b, c], colors }
            }
            (InstanceKind::Edge, _) => Primitive::Edge,
            (InstanceKind::Shape, _) => {
                let (size, radius, outline) = instance.shape_detail();
                Primitive::Shape { size, radius, outline: (outline > 0.0).then_some(outline) }
            }
            (_, None) => Primitive::Triangle,
            (_, Some(ImageSource::Glyph(glyph, _))) => Primitive::Glyph(*glyph),
            (_, Some(ImageSource::Mipmaps(texture))) => {
                Primitive::Sprite { texture, source, filter: Filter::Mipmapped }
            }
            (kind, Some(ImageSource::Texture(texture))) => {
                let filter = if kind == InstanceKind::Nearest { Filter::Nearest } else { Filter::Linear };
                Primitive::Sprite { texture, source, filter }
            }
        };

        Self {
            primitive,
            corners: instance.corners(),
            color,
            z: run.z,
            blend: run.blend,
            clip: run.clip(list),
            material: run.material(list),
        }
    }

    /// Returns the bounding box of the command's geometry in pane pixels, before clipping and anti-aliasing.
    pub fn bounds(&self) -> Rect {
        self.bounds_in(&Affine2::IDENTITY)
    }

    /// Returns the bounding box of the command's geometry in the space that `from_pixels` maps pane pixels to.
    pub(crate) fn bounds_in(&self, from_pixels: &Affine2) -> Rect {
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
            // A glyph's quad is its ink rounded out to whole texels, plus a border.
            Primitive::Glyph(glyph) => rounded(glyph.size().as_vec2(), (Glyph::BORDER + 1) as f32, 0.0),
            Primitive::Edge => Rect::from_corners(a.midpoint(c), b.midpoint(d)),
            Primitive::Sprite { .. } | Primitive::Triangle | Primitive::Mesh { .. } => {
                Rect::from_corners(a, d).union(Rect::from_corners(b, c))
            }
        }
    }
}
