//! Imports a map's objects, as their templates and their own attributes describe them.

use fanlight_render::{
    Align, Color, Rect, TextStyle, Transform,
    glam::{Affine2, Vec2},
};

use super::{
    element::{self, Element},
    properties,
};
use crate::{
    assets::AssetError,
    objects::{
        Label,
        tiles::{MapObject, MapShape, Tile, TileKind},
    },
};

/// An object that later attributes can still change.
#[derive(Clone)]
pub(super) struct ObjectDraft {
    /// The object so far. Its shape has no size yet, and its position is not projected.
    object: MapObject,
    size: Vec2,
    /// The object's tile, with the anchor that its tileset gives, if any.
    pub(super) tile: Option<(Tile, Option<Vec2>)>,
}

impl ObjectDraft {
    pub(super) fn new() -> Self {
        Self { object: MapObject::new(MapShape::Rect(Rect::default())), size: Vec2::ZERO, tile: None }
    }

    /// Makes the draft a tile object. If its tile is no longer in the tileset, the object is left as a point.
    pub(super) fn set_tile(&mut self, tile: Option<(Tile, Option<Vec2>)>) {
        self.tile = tile;
        self.object.shape = MapShape::Point;
    }

    /// Applies everything that `element` gives, except its template and its tile.
    pub(super) fn read(&mut self, element: Element) -> Result<(), AssetError> {
        let object = &mut self.object;
        object.id = element.whole("id")?.unwrap_or(0);
        object.name = element.text("name").unwrap_or(&object.name).into();
        if !element.class().is_empty() {
            object.class = element.class().into();
        }

        let rotation = element.number("rotation")?.map_or(object.transform.rotation, f32::to_radians);
        object.transform = Transform::at(element.pair(["x", "y"], Vec2::ZERO)?).with_rotation(rotation);
        object.is_visible = element.flag("visible")?.unwrap_or(object.is_visible);
        object.opacity = element.number("opacity")?.unwrap_or(object.opacity);
        object.properties.extend(properties::of(element)?);
        self.size = element.pair(["width", "height"], self.size)?;

        for child in element.children() {
            object.shape = match child.name() {
                "point" => MapShape::Point,
                "ellipse" => MapShape::Ellipse(Rect::default()),
                "capsule" => MapShape::Capsule(Rect::default()),
                "polygon" => MapShape::Polygon(points(child)?),
                "polyline" => MapShape::Polyline(points(child)?),
                "text" => MapShape::Text(Box::new(label(child)?), Vec2::ZERO),
                _ => continue,
            };
        }
        Ok(())
    }

    /// Sizes the object's shape and projects its position. `kind` is the kind of its tile, which is anchored at
    /// `alignment` unless its tileset says otherwise.
    pub(super) fn finish(self, projection: Affine2, kind: Option<&TileKind>, alignment: Vec2) -> MapObject {
        let Self { mut object, size, tile } = self;
        object.transform.position = projection.transform_point2(object.transform.position);

        if let Some(((tile, own_alignment), kind)) = tile.zip(kind) {
            let size = Vec2::select(size.cmpeq(Vec2::ZERO), kind.source.size().as_vec2(), size);
            object.shape =
                MapShape::Tile(tile, Rect::from_min_size(-own_alignment.unwrap_or(alignment) * size, size));

            // The object inherits its tile's properties and class, and its own take precedence.
            let own = std::mem::replace(&mut object.properties, kind.properties.clone());
            object.properties.extend(own);
            if object.class.is_empty() {
                object.class.clone_from(&kind.class);
            }
            return object;
        }

        match &mut object.shape {
            MapShape::Text(label, position) => {
                let mut style = label.style().clone();
                *position = style.anchor * size;
                style.wrap = style.wrap.map(|_| size.x);
                label.set_style(style);
                return object;
            }
            MapShape::Rect(area) | MapShape::Ellipse(area) | MapShape::Capsule(area) => {
                *area = Rect::from_corners(Vec2::ZERO, size)
            }
            _ => {}
        }
        MapObject { projection: Affine2::from_mat2(projection.matrix2), ..object }
    }
}

pub(super) fn collision_shape(element: Element) -> Result<MapObject, AssetError> {
    let mut draft = ObjectDraft::new();
    draft.read(element)?;
    Ok(draft.finish(Affine2::IDENTITY, None, Vec2::ZERO))
}

fn points(element: Element) -> Result<Vec<Vec2>, AssetError> {
    let point = |text: &str| {
        text.split_once(',').and_then(|(x, y)| Some(Vec2::new(element::number(x)?, element::number(y)?)))
    };
    let points = element.parsed("points", "pairs of numbers, as in 0,0 8,4", |text| {
        text.split_whitespace().map(point).collect()
    });
    Ok(points?.unwrap_or_default())
}

/// Reads the label of a text object. Text that wraps is given an infinite width until the object's width is known.
fn label(text: Element) -> Result<Label, AssetError> {
    let sides = [
        ("left", (0.0, Align::Left)),
        ("center", (0.5, Align::Center)),
        ("right", (1.0, Align::Right)),
        ("justify", (0.0, Align::Justify)),
    ];
    let (x, align) = text.choice("halign", &sides)?.unwrap_or(sides[0].1);
    let y = text.choice("valign", &[("top", 0.0), ("center", 0.5), ("bottom", 1.0)])?.unwrap_or(0.0);

    let style = TextStyle::new(
        text.number("pixelsize")?.unwrap_or(16.0),
        text.color("color")?.unwrap_or(Color::BLACK),
    );
    let mut style = style.with_anchor(Vec2::new(x, y)).with_align(align);
    style.wrap = (text.flag("wrap")? == Some(true)).then_some(f32::INFINITY);
    Ok(Label::new(text.content(), style))
}
