//! Gives Tiled's JSON the shape of TMX, so that one importer reads both.
//!
//! A member that is a string, a number or a boolean is an attribute of the same name. The rest is translated here.
//! Values are borrowed from the text, so a layer's array of tiles is never copied.

use std::{borrow::Cow, collections::BTreeMap};

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::platform::text_file::TextError;

/// The limit on the nesting of groups, and of classes or lists in a property.
const MOST_DEPTH: usize = 64;

/// The element of TMX that a JSON value stands for.
pub(super) struct JsonElement<'a> {
    pub(super) name: &'static str,
    attributes: Vec<(Cow<'a, str>, Cow<'a, str>)>,
    pub(super) children: Vec<Self>,
    pub(super) content: Cow<'a, str>,
    /// The value's part of the file's text.
    pub(super) source: &'a str,
}

impl<'a> JsonElement<'a> {
    fn new(name: &'static str, source: &'a str) -> Self {
        Self { name, attributes: Vec::new(), children: Vec::new(), content: Cow::default(), source }
    }

    pub(super) fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(own, _)| own == name).map(|(_, value)| &**value)
    }

    /// Returns the element with this attribute added, unless `value` is `None`.
    fn with(mut self, attribute: &'static str, value: Option<impl Into<Cow<'a, str>>>) -> Self {
        self.attributes.extend(value.map(|value| (attribute.into(), value.into())));
        self
    }
}

/// A JSON object whose members are yet to be parsed.
struct Object<'a> {
    members: BTreeMap<String, &'a RawValue>,
    source: &'a str,
}

/// The part of the file's text that is wrong, and what it should be.
struct Mismatch<'a> {
    source: &'a str,
    wanted: &'static str,
}

type Translated<'a, T = JsonElement<'a>> = Result<T, Mismatch<'a>>;

/// Translates the root of a map, a tileset or a template. `wanted` is the name of the one that the caller expects.
pub(super) fn parse<'a>(text: &'a str, wanted: &str) -> Result<JsonElement<'a>, TextError> {
    let members =
        serde_json::from_str(text).map_err(|error| TextError::of_json(&error, "whole, well-formed JSON"))?;
    let mut root = Object { members, source: text.trim_start() };
    let refusal = |cause: String| Err(TextError { line: None, cause });

    // Files from before Tiled 1.0 do not say what they are.
    root.members.remove("type");
    let has = |name: &str| root.members.contains_key(name);
    let element = if has("__header__") || has("jsonVersion") || has("layerInstances") {
        return refusal("it is an LDtk file, and LDtk's format is not supported".into());
    } else if has("layers") && has("tilewidth") {
        map(root)
    } else if has("object") {
        template(root)
    } else if has("tilewidth") {
        tileset(root)
    } else if has("maps") || has("patterns") {
        return refusal(format!("it is a Tiled world, and not a {wanted}. Load it as an `Asset<MapWorld>`"));
    } else {
        return refusal(format!("it is JSON, but not a Tiled {wanted}"));
    };

    element.map_err(|Mismatch { source, wanted }| TextError {
        line: Some(line_of(text, source)),
        cause: format!("expected {wanted}, but found {source:.40}"),
    })
}

/// Returns the line, from 1, on which `part` starts. `part` must be a slice of `text`.
pub(super) fn line_of(text: &str, part: &str) -> usize {
    1 + text[..part.as_ptr().addr() - text.as_ptr().addr()].matches('\n').count()
}

fn parsed<'a, T: Deserialize<'a>>(value: &'a RawValue, wanted: &'static str) -> Translated<'a, T> {
    serde_json::from_str(value.get()).map_err(|_| Mismatch { source: value.get(), wanted })
}

/// Returns a string, a number or a boolean as the text of an attribute, or `None` for any other value.
fn scalar(value: &RawValue) -> Option<Cow<'_, str>> {
    let text = value.get();
    match text.as_bytes().first()? {
        b'"' if text.contains('\\') => serde_json::from_str::<String>(text).ok().map(Cow::Owned),
        b'"' => Some(text[1..text.len() - 1].into()),
        b'{' | b'[' | b'n' => None,
        // Rust writes a whole number such as `3.0` or `1e+06` in plain digits.
        b'-' | b'0'..=b'9' if text.contains(['.', 'e', 'E']) => {
            Some(text.parse::<f64>().ok()?.to_string().into())
        }
        _ => Some(text.into()),
    }
}

impl<'a> Object<'a> {
    fn new(value: &'a RawValue) -> Translated<'a, Self> {
        Ok(Self { members: parsed(value, "an object in `{ }`")?, source: value.get() })
    }

    /// Removes and returns a member. A member that is `null` counts as missing.
    fn take(&mut self, name: &str) -> Option<&'a RawValue> {
        self.members.remove(name).filter(|value| value.get() != "null")
    }

    fn take_text(&mut self, name: &str) -> Option<Cow<'a, str>> {
        self.take(name).and_then(scalar)
    }

    fn take_object(&mut self, name: &str) -> Translated<'a, Option<Self>> {
        self.take(name).map(Self::new).transpose()
    }

    /// Translates each object in an array.
    fn take_each(
        &mut self,
        name: &str,
        translate: impl FnMut(Self) -> Translated<'a>,
    ) -> Translated<'a, Vec<JsonElement<'a>>> {
        self.take_objects(name)?.into_iter().map(translate).collect()
    }

    fn take_objects(&mut self, name: &str) -> Translated<'a, Vec<Self>> {
        let items: Vec<_> =
            self.take(name).map_or(Ok(Vec::new()), |list| parsed(list, "an array in `[ ]`"))?;
        items.into_iter().map(Self::new).collect()
    }

    fn take_image(&mut self) -> Option<JsonElement<'a>> {
        let image = JsonElement::new("image", self.source).with("source", Some(self.take_text("image")?));
        Some(image.with("trans", self.take_text("transparentcolor")))
    }

    /// Converts the object to an element with `children`, the object's custom properties, and its remaining members as
    /// attributes.
    fn into_element(mut self, name: &'static str, mut children: Vec<JsonElement<'a>>) -> Translated<'a> {
        let types = self.take_object("propertytypes")?;
        children.extend(self.take("properties").map(|list| properties(list, types, 0)).transpose()?);

        let attributes =
            self.members.into_iter().filter_map(|(name, value)| Some((name.into(), scalar(value)?)));
        Ok(JsonElement { attributes: attributes.collect(), children, ..JsonElement::new(name, self.source) })
    }

    fn check_depth(&self, depth: usize) -> Translated<'a, ()> {
        let mismatch = Mismatch { source: self.source, wanted: "nesting at most 64 deep" };
        if depth > MOST_DEPTH { Err(mismatch) } else { Ok(()) }
    }
}

fn map(mut map: Object) -> Translated {
    let mut children = map.take_each("tilesets", tileset)?;
    children.extend(map.take_each("layers", |object| layer(object, 0))?);
    map.into_element("map", children)
}

fn template(mut template: Object) -> Translated {
    let tileset = template.take_object("tileset")?.map(tileset);
    let object = template.take_object("object")?.map(object);
    let children = tileset.into_iter().chain(object).collect::<Result<_, _>>()?;
    template.into_element("template", children)
}

fn layer(mut layer: Object, depth: usize) -> Translated {
    layer.check_depth(depth)?;
    let (name, children) = match layer.take_text("type").as_deref() {
        Some("tilelayer") => ("layer", vec![tile_data(&mut layer)?]),
        Some("objectgroup") => ("objectgroup", layer.take_each("objects", object)?),
        Some("imagelayer") => ("imagelayer", Vec::from_iter(layer.take_image())),
        Some("group") => ("group", layer.take_each("layers", |inner| self::layer(inner, depth + 1))?),
        _ => return Err(Mismatch { source: layer.source, wanted: "a layer of a known `type`" }),
    };
    layer.into_element(name, children)
}

fn tile_data<'a>(layer: &mut Object<'a>) -> Translated<'a> {
    // An array of numbers is CSV in brackets.
    let cells = |block: &mut Object<'a>| {
        let data = block.take("data");
        let csv = data.and_then(|data| data.get().strip_prefix('[')?.strip_suffix(']'));
        csv.map(Cow::Borrowed).or_else(|| data.and_then(scalar)).unwrap_or_default()
    };
    let children = layer.take_each("chunks", |mut chunk| {
        let content = cells(&mut chunk);
        Ok(JsonElement { content, ..chunk.into_element("chunk", Vec::new())? })
    })?;

    let data = JsonElement { content: cells(layer), children, ..JsonElement::new("data", layer.source) };
    let encoding = layer.take_text("encoding").unwrap_or("csv".into());
    Ok(data.with("encoding", Some(encoding)).with("compression", layer.take_text("compression")))
}

fn object(mut object: Object) -> Translated {
    #[derive(Deserialize)]
    struct Point {
        x: f64,
        y: f64,
    }

    let mut children = Vec::new();
    for shape in ["point", "ellipse", "capsule"] {
        if object.take_text(shape).as_deref() == Some("true") {
            children.push(JsonElement::new(shape, object.source));
        }
    }

    for shape in ["polygon", "polyline"] {
        let Some(list) = object.take(shape) else { continue };
        let points: Vec<Point> = parsed(list, "an array of points")?;
        let points: String = points.iter().map(|Point { x, y }| format!("{x},{y} ")).collect();
        children.push(JsonElement::new(shape, list.get()).with("points", Some(points)));
    }

    if let Some(mut text) = object.take_object("text")? {
        let content = text.take_text("text").unwrap_or_default();
        children.push(JsonElement { content, ..text.into_element("text", Vec::new())? });
    }
    object.into_element("object", children)
}

fn tileset(mut tileset: Object) -> Translated {
    let mut children = Vec::from_iter(tileset.take_image());
    if let Some(offset) = tileset.take_object("tileoffset")? {
        children.push(offset.into_element("tileoffset", Vec::new())?);
    }

    let has_array = tileset.members.get("tiles").is_some_and(|tiles| tiles.get().starts_with('['));
    children.extend(if has_array { tileset.take_each("tiles", tile)? } else { tiles_by_id(&mut tileset)? });
    tileset.into_element("tileset", children)
}

/// Translates the tiles of a tileset from before Tiled 1.2, when tiles, their properties and those properties' types
/// were three objects, each keyed by id.
fn tiles_by_id<'a>(tileset: &mut Object<'a>) -> Translated<'a, Vec<JsonElement<'a>>> {
    let mut tiles = BTreeMap::new();
    for (id, tile) in tileset.take_object("tiles")?.into_iter().flat_map(|tiles| tiles.members) {
        tiles.insert(id, Object::new(tile)?);
    }

    for (list, member) in [("tileproperties", "properties"), ("tilepropertytypes", "propertytypes")] {
        for (id, value) in tileset.take_object(list)?.into_iter().flat_map(|list| list.members) {
            let tile = tiles.entry(id).or_insert(Object { members: BTreeMap::new(), source: value.get() });
            tile.members.insert(member.into(), value);
        }
    }

    tiles.into_iter().map(|(id, object)| Ok(tile(object)?.with("id", Some(id)))).collect()
}

fn tile(mut tile: Object) -> Translated {
    let frames = tile.take_each("animation", |frame| frame.into_element("frame", Vec::new()))?;
    let mut children = vec![JsonElement { children: frames, ..JsonElement::new("animation", tile.source) }];
    children.extend(tile.take_image());
    if let Some(mut group) = tile.take_object("objectgroup")? {
        let shapes = group.take_each("objects", object)?;
        children.push(group.into_element("objectgroup", shapes)?);
    }
    tile.into_element("tile", children)
}

/// Translates an array of properties, or an object of values by name. A class's members have the second form, and so
/// did all properties before Tiled 1.2, with their `types` in a separate object.
fn properties<'a>(list: &'a RawValue, mut types: Option<Object<'a>>, depth: usize) -> Translated<'a> {
    let mut children = Vec::new();
    if list.get().starts_with('[') {
        for item in parsed::<Vec<_>>(list, "an array of properties")? {
            children.push(typed_property("property", Object::new(item)?, depth)?);
        }
    } else {
        let values = Object::new(list)?;
        values.check_depth(depth)?;
        for (name, value) in values.members {
            let kind = types.as_mut().and_then(|types| types.take_text(&name));
            children.push(property("property", value, kind, depth)?.with("name", Some(name)));
        }
    }
    Ok(JsonElement { children, ..JsonElement::new("properties", list.get()) })
}

/// Translates a property, or an item of a list, from an object with its `type` and its `value`.
fn typed_property<'a>(element: &'static str, mut object: Object<'a>, depth: usize) -> Translated<'a> {
    object.check_depth(depth)?;
    let value = object
        .take("value")
        .ok_or(Mismatch { source: object.source, wanted: "a property with a `value`" })?;
    let property = property(element, value, object.take_text("type"), depth)?;
    Ok(property.with("name", object.take_text("name")).with("propertytype", object.take_text("propertytype")))
}

/// Translates a property's value. With no `kind`, the property's type is that of its JSON value.
fn property<'a>(
    element: &'static str,
    value: &'a RawValue,
    kind: Option<Cow<'a, str>>,
    depth: usize,
) -> Translated<'a> {
    let mut property = JsonElement::new(element, value.get()).with("value", scalar(value));
    let own_kind = match value.get().as_bytes()[0] {
        b'{' => {
            property.children.push(properties(value, None, depth + 1)?);
            "class"
        }
        b'[' => {
            for item in parsed::<Vec<_>>(value, "a list")? {
                property.children.push(typed_property("item", Object::new(item)?, depth + 1)?);
            }
            "list"
        }
        b't' | b'f' => "bool",
        b'"' | b'n' => "string",
        _ if value.get().parse::<i64>().is_ok() => "int",
        _ => "float",
    };
    Ok(property.with("type", kind.or(Some(own_kind.into()))))
}
