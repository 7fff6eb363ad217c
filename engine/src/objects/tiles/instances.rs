//! Sets up the prefab instances that stand for a map's objects.

use fanlight_render::Transform;

use super::{object::MapObject, properties::CustomProperty};
use crate::{
    data::reflect::{Reflect, Value},
    scene::{NodeId, Scene},
};

/// Returns the custom properties of `object` whose names are property paths.
pub(super) fn overrides(object: &MapObject) -> impl Iterator<Item = (&str, &CustomProperty)> {
    object.properties.iter().filter(|(name, _)| name.contains(['.', ':']))
}

/// Gives a new instance the position, rotation, name, class, visibility and overrides of `object`.
pub(super) fn fit_instance(
    scene: &mut Scene,
    node: NodeId,
    object: &MapObject,
) -> Result<(), Box<dyn std::error::Error + Send + Sync>> {
    let mut root = scene.node_mut(node).ok_or("its node is gone")?;
    let place = Transform { scale: root.as_ref().scale(), ..object.transform };
    root.set_transform(place).set_tag(&object.class).set_visible(object.is_visible);
    if !object.name.is_empty() {
        root.set_name(&object.name);
    }

    for (path, property) in overrides(object) {
        let value = match property {
            CustomProperty::Text(text) | CustomProperty::File(text) => text.to_value(),
            CustomProperty::Int(number) => number.to_value(),
            CustomProperty::Float(number) => number.to_value(),
            CustomProperty::Bool(value) => value.to_value(),
            CustomProperty::Color(color) => color.to_value(),
            _ => return Err(format!("{path}: a property of this type cannot be an override").into()),
        };

        // Tiled has no vectors or variants, so a string may hold what a scene file would.
        let written = value.get::<String>().and_then(|text| text.parse::<Value>().ok());
        scene
            .set_property(node, path, value)
            .or_else(|error| scene.set_property(node, path, written.ok_or(error)?))?;
    }
    Ok(())
}
