use fanlight_render::Color;

use super::xml::{self, Element};
use crate::{AssetError, Properties, Property};

/// The custom properties of `owner`.
pub(super) fn of(owner: Element) -> Result<Properties, AssetError> {
    let mut properties = Properties::default();
    for property in owner.all("properties").flat_map(|list| list.all("property")) {
        properties.set(property.text("name").unwrap_or_default(), value(property)?);
    }
    Ok(properties)
}

fn value(element: Element) -> Result<Property, AssetError> {
    // Text of several lines is the element's content.
    let text = element.text("value").map_or_else(|| element.content(), String::from);
    let (kind, word) = (element.text("type").unwrap_or("string"), text.trim());
    let value = match kind {
        "int" => word.parse().ok().map(Property::Int),
        "float" => word.parse().ok().map(Property::Float),
        "bool" => xml::flag(word).map(Property::Bool),
        "object" => word.parse().ok().map(Property::Object),
        "color" if word.is_empty() => Some(Property::Color(Color::TRANSPARENT)),
        "color" => xml::color(word).map(Property::Color),
        "file" if text.is_empty() || text.contains("://") => Some(Property::File(text.clone())),
        "file" => Some(Property::File(element.file.resolve(&text))),
        "class" => {
            Some(Property::Class(element.text("propertytype").unwrap_or_default().into(), of(element)?))
        }
        "list" => Some(Property::List(element.all("item").map(value).collect::<Result<_, _>>()?)),
        // As in Tiled, a type from a later version keeps its text.
        _ => Some(Property::Text(text.clone())),
    };
    let name = element.text("name").unwrap_or_default();
    value.ok_or_else(|| {
        element.error(format!("the property {name:?} is {text:?}, which is not of the type {kind}"))
    })
}
