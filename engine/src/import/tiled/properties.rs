//! Imports custom properties.

use fanlight_render::Color;

use super::element::{self, Element};
use crate::{
    assets::AssetError,
    objects::tiles::{CustomProperties, CustomProperty},
};

/// Reads the custom properties of `owner`.
pub(super) fn of(owner: Element) -> Result<CustomProperties, AssetError> {
    let mut properties = CustomProperties::default();
    for property in owner.all("properties").flat_map(|list| list.all("property")) {
        properties.set(property.text("name").unwrap_or_default(), value(property)?);
    }
    Ok(properties)
}

fn value(element: Element) -> Result<CustomProperty, AssetError> {
    // Text of several lines is the element's content.
    let text = element.text("value").map_or_else(|| element.content().into_owned(), String::from);
    let kind = element.text("type").unwrap_or("string");
    let word = text.trim();

    let value = match kind {
        "int" => word.parse().ok().map(CustomProperty::Int),
        "float" => word.parse().ok().map(CustomProperty::Float),
        "bool" => element::flag(word).map(CustomProperty::Bool),
        "object" => word.parse().ok().map(CustomProperty::Object),
        "color" if word.is_empty() => Some(CustomProperty::Color(Color::TRANSPARENT)),
        "color" => element::color(word).map(CustomProperty::Color),
        "file" if text.is_empty() || text.contains("://") => Some(CustomProperty::File(text.clone())),
        "file" => Some(CustomProperty::File(element.file.resolve(&text))),
        "class" => {
            Some(CustomProperty::Class(element.text("propertytype").unwrap_or_default().into(), of(element)?))
        }
        "list" => Some(CustomProperty::List(element.all("item").map(value).collect::<Result<_, _>>()?)),
        // As in Tiled, a type from a later version keeps its text.
        _ => Some(CustomProperty::Text(text.clone())),
    };

    let name = element.text("name").unwrap_or_default();
    value.ok_or_else(|| {
        element.error(format!("the property {name:?} is {text:?}, which is not of the type {kind}"))
    })
}
