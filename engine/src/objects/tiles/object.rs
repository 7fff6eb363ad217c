use std::f32::consts::PI;

use fanlight_render::{
    Path, Rect, Transform,
    glam::{Affine2, Vec2},
};

use super::{properties::CustomProperties, tile::Tile};
use crate::{objects::d2::label::Label, spatial::collision::Collider};

/// A line collides as a box this thick.
const LINE_WIDTH: f32 = 1.0 / 64.0;

/// What an object of a map is, from its own origin.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum MapShape {
    /// Only its origin.
    Point,
    /// A rectangle.
    Rect(Rect),
    /// The ellipse that fills a rectangle.
    Ellipse(Rect),
    /// A rectangle whose shorter sides are half circles.
    Capsule(Rect),
    /// A loop, convex or not.
    Polygon(Vec<Vec2>),
    /// An open line.
    Polyline(Vec<Vec2>),
    /// A tile, stretched over a rectangle.
    Tile(Tile, Rect),
    /// Text, with the point that its anchor is on.
    Text(Box<Label>, Vec2),
}

/// Something that a designer has put on an object layer, or a collision shape of a tile.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MapObject {
    /// Tells it from the map's other objects.
    pub id: u32,
    /// What it is called.
    pub name: String,
    /// Its class: its own, or else its template's or its tile's.
    pub class: String,
    /// Where it is in its layer, or from its tile's top left.
    pub transform: Transform,
    /// What it is.
    pub shape: MapShape,
    /// Applies to the shape before the transform does. On an isometric map, it lays the shape on the ground.
    pub projection: Affine2,
    /// Its own, over its template's, over its tile's.
    pub properties: CustomProperties,
    /// Whether it is shown.
    pub is_visible: bool,
    /// From 0 to 1.
    pub opacity: f32,
}

impl MapObject {
    /// One with no name or class, at the origin.
    pub fn new(shape: MapShape) -> Self {
        let (name, class, transform, projection, properties) = Default::default();
        Self { id: 0, name, class, transform, shape, projection, properties, is_visible: true, opacity: 1.0 }
    }

    /// About how much memory it takes.
    #[cfg(feature = "tiled")]
    pub(crate) fn bytes(&self) -> usize {
        let shape = match &self.shape {
            MapShape::Polygon(points) | MapShape::Polyline(points) => size_of_val(&points[..]),
            MapShape::Text(label, _) => label.text().len(),
            _ => 0,
        };
        size_of::<Self>() + self.name.len() + self.class.len() + shape + self.properties.bytes()
    }

    /// Its edge, projected but not transformed. Points and text have none.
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

    /// Convex pieces that make up its shape, projected but not transformed. Points, tiles and text have none.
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

/// A capsule's radius, and the segment between the middles of its ends.
fn spine(rect: Rect) -> (f32, Rect) {
    let radius = rect.size().min_element() * 0.5;
    (radius, rect.inflated(-radius))
}
