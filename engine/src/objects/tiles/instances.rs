//! Sets up the prefab instances that stand for a map's objects.

use fanlight_render::Transform;

use super::{
    object::MapObject,
    properties::{CustomProperties, CustomProperty},
};
use crate::{
    base::error::GameResult,
    data::reflect::{Reflect, Value},
    scene::{NodeId, Scene, SceneIn},
    spatial::space::Space,
};

/// Gives a new instance the position, rotation, name, class, visibility and overrides of `object`.
pub(super) fn fit_instance(scene: &mut Scene, node: NodeId, object: &MapObject) -> GameResult {
    let mut root = scene.node_mut(node).ok_or("its node is gone")?;
    let place = Transform { scale: root.as_ref().scale(), ..object.transform };
    root.set_transform(place).set_tag(&object.class).set_visible(object.is_visible);
    if !object.name.is_empty() {
        root.set_name(&object.name);
    }

    object.properties.apply_overrides(scene, node)
}

impl CustomProperties {
    /// Iterates over the properties whose names are property paths.
    pub(super) fn overrides(&self) -> impl Iterator<Item = (&str, &CustomProperty)> {
        self.iter().filter(|(name, _)| name.contains(['.', ':']))
    }

    /// Sets each of the [`overrides`](Self::overrides) on the instance at `node`.
    pub(crate) fn apply_overrides<S: Space>(&self, scene: &mut SceneIn<S>, node: NodeId) -> GameResult {
        for (path, property) in self.overrides() {
            let value = as_value(property)
                .ok_or_else(|| format!("{path}: a property of this type cannot be an override"))?;

            // Editors have no variants, so a string may hold what a scene file would.
            let written = value.get::<String>().and_then(|text| text.parse::<Value>().ok());
            scene
                .set_property(node, path, value)
                .or_else(|error| scene.set_property(node, path, written.ok_or(error)?))?;
        }
        Ok(())
    }
}

/// Converts a custom property to a value. A list becomes a tuple, as a vector is written.
fn as_value(property: &CustomProperty) -> Option<Value> {
    Some(match property {
        CustomProperty::Text(text) | CustomProperty::File(text) => text.to_value(),
        CustomProperty::Int(number) => number.to_value(),
        CustomProperty::Float(number) => number.to_value(),
        CustomProperty::Bool(value) => value.to_value(),
        CustomProperty::Color(color) => color.to_value(),
        CustomProperty::List(items) => Value::Tuple(items.iter().map(as_value).collect::<Option<_>>()?),
        _ => return None,
    })
}
