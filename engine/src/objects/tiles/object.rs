use std::f32::consts::PI;

use fanlight_render::{
    Path, Rect, Transform,
    glam::{Affine2, Vec2},
};

use super::{properties::CustomProperties, tile::Tile};
use crate::{objects::d2::label::Label, spatial::collision::Collider};

/// The thickness of the box that a segment of a polyline collides as, in pixels.
const LINE_WIDTH: f32 = 1.0 / 64.0;

/// The shape of a [`MapObject`], in pixels from the object's own origin.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub enum MapShape {
    /// A single point, at the object's origin.
    Point,
    /// A rectangle.
    Rect(Rect),
    /// The ellipse that fills a rectangle.
    Ellipse(Rect),
    /// A rectangle whose shorter sides are half circles.
    Capsule(Rect),
    /// A closed polygon, convex or not.
    Polygon(Vec<Vec2>),
    /// An open line through these points.
    Polyline(Vec<Vec2>),
    /// A tile, stretched over a rectangle.
    Tile(Tile, Rect),
    /// A text label, with the position of its anchor.
    Text(Box<Label>, Vec2),
}

/// An object that a designer has put on an object layer, or a collision shape of a tile.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct MapObject {
    /// The object's id in the editor, which is unique within its map.
    pub id: u32,
    /// The object's name in the editor, or the empty string.
    pub name: String,
    /// The object's class: its own, or else its template's or its tile's.
    pub class: String,
    /// The object's position in pixels and its rotation, in its layer's space. A collision shape is measured from its
    /// tile's top left.
    pub transform: Transform,
    /// The object's shape, from its own origin.
    pub shape: MapShape,
    /// A matrix that is applied to the shape before [`transform`](Self::transform). On an isometric map, it lays the
    /// shape on the ground. The default is the identity.
    pub projection: Affine2,
    /// The object's custom properties. Its own values override its template's, which override its tile's.
    pub properties: CustomProperties,
    /// Whether the object is shown. The default is `true`.
    pub is_visible: bool,
    /// The object's opacity, from 0 to 1. The default is 1.
    pub opacity: f32,
}

impl MapObject {
    /// Creates an object with this shape at the origin, with no name or class.
    pub fn new(shape: MapShape) -> Self {
        Self {
            id: 0,
            name: String::new(),
            class: String::new(),
            transform: Transform::default(),
            shape,
            projection: Affine2::IDENTITY,
            properties: CustomProperties::default(),
            is_visible: true,
            opacity: 1.0,
        }
    }

    /// Estimates the memory that the object takes, in bytes.
    #[cfg(feature = "tiled")]
    pub(crate) fn bytes(&self) -> usize {
        let shape = match &self.shape {
            MapShape::Polygon(points) | MapShape::Polyline(points) => size_of_val(&points[..]),
            MapShape::Text(label, _) => label.text().len(),
            _ => 0,
        };
        size_of::<Self>() + self.name.len() + self.class.len() + shape + self.properties.bytes()
    }

    /// Returns the outline of the object's shape, with [`projection`](Self::projection) applied but not
    /// [`transform`](Self::transform). Points and text give an empty path.
    pub fn outline(&self) -> Path {
        let path = match &self.shape {
            MapShape::Point | MapShape::Text(..) => Path::new(),
            MapShape::Rect(rect) | MapShape::Tile(_, rect) => Path::through(rect.outline()).close(),
            MapShape::Ellipse(rect) => Path::ellipse(*rect),
            MapShape::Polygon(points) => Path::through(points.iter().copied()).close(),
            MapShape::Polyline(points) => Path::through(points.iter().copied()),
            MapShape::Capsule(rect) => {
                let (radius, Rect { min, max }) = spine(*rect);
                let side = (max - min).normalize_or(Vec2::X).perp() * radius;
                Path::through([min - side, max - side]).arc(max, PI).line_to(min + side).arc(min, PI).close()
            }
        };

        path.transformed(self.projection)
    }

    /// Returns convex colliders that make up the object's shape, with [`projection`](Self::projection) applied but not
    /// [`transform`](Self::transform). Points, tiles and text have none.
    pub fn colliders(&self) -> Vec<Collider> {
        let pieces = match &self.shape {
            MapShape::Point | MapShape::Tile(..) | MapShape::Text(..) => Vec::new(),
            MapShape::Rect(rect) => vec![Collider::rect(*rect)],
            MapShape::Ellipse(rect) => {
                let stretch = Affine2::from_scale_angle_translation(rect.size() * 0.5, 0.0, rect.center());
                vec![Collider::circle(Vec2::ZERO, 1.0).transformed(stretch)]
            }
            MapShape::Capsule(rect) => {
                let (radius, spine) = spine(*rect);
                vec![Collider::capsule(spine.min, spine.max, radius)]
            }
            MapShape::Polygon(points) => Collider::polygon(points),
            MapShape::Polyline(points) => {
                let segment = |ends: &[Vec2]| {
                    let size = Vec2::new(ends[0].distance(ends[1]), LINE_WIDTH);
                    Collider::rotated_rect(
                        Rect::from_center_size(ends[0].midpoint(ends[1]), size),
                        (ends[1] - ends[0]).to_angle(),
                    )
                };
                points.windows(2).map(segment).collect()
            }
        };

        pieces.into_iter().map(|piece| piece.transformed(self.projection)).collect()
    }
}

/// Returns the radius of the capsule that fills `rect`, and the segment between the centers of its ends.
fn spine(rect: Rect) -> (f32, Rect) {
    let radius = rect.size().min_element() * 0.5;
    (radius, rect.inflated(-radius))
}
