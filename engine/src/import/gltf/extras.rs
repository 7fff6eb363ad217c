//! Imports glTF's `extras`, which hold the custom properties of Blender's objects.

use gltf::json;
use serde_json::{Map, Value};

use super::{Fallible, data::Data};
use crate::objects::{
    Extras,
    tiles::{CustomProperties, CustomProperty},
};

/// An estimate of the memory that a prefab takes for each byte of `extras`.
const BYTES_PER_BYTE: usize = 128;

/// Returns the properties of all `sources`, of which the later win, or `None` if there are none. Extras that are not a JSON
/// object have no names, and are left out.
pub(super) fn read<'a>(
    data: &Data,
    sources: impl IntoIterator<Item = &'a json::Extras>,
) -> Fallible<Option<Extras>> {
    let mut extras = Extras::default();
    for text in sources.into_iter().flatten().map(|raw| raw.get()) {
        data.reserve(text.len(), BYTES_PER_BYTE)?;
        let value =
            serde_json::from_str(text).map_err(|cause| format!("its extras cannot be read: {cause}"))?;
        if let Value::Object(members) = value {
            extras.properties.extend(properties(members));
        }
    }
    Ok((extras != Extras::default()).then_some(extras))
}

fn properties(members: Map<String, Value>) -> CustomProperties {
    let mut properties = CustomProperties::default();
    for (name, value) in members {
        if let Some(value) = property(value) {
            properties.set(name, value);
        }
    }
    properties
}

/// Converts a JSON value, or returns `None` for null.
fn property(value: Value) -> Option<CustomProperty> {
    Some(match value {
        Value::Null => return None,
        Value::Bool(on) => CustomProperty::Bool(on),
        Value::Number(number) => {
            number.as_i64().map(CustomProperty::Int).or(number.as_f64().map(CustomProperty::Float))?
        }
        Value::String(text) => CustomProperty::Text(text),
        Value::Array(items) => CustomProperty::List(items.into_iter().filter_map(property).collect()),
        Value::Object(members) => CustomProperty::Class(String::new(), properties(members)),
    })
}
