//! Fixtures for the shapes in a map, as their custom properties describe them.

use super::CustomProperties;
use crate::{Collider, Fixture, Layers, NodeId, Scene};

/// Puts one on `node` for each collider, asleep. It is on `layers` unless it has a `layer` of its own.
pub(super) fn attach_all(
    scene: &mut Scene,
    node: NodeId,
    colliders: impl IntoIterator<Item = Collider>,
    layers: Layers,
    properties: &CustomProperties,
) {
    let own_layer = properties.int("layer").filter(|layer| (0..32).contains(layer));
    for collider in colliders {
        let mut fixture =
            Fixture::new(collider.with_layers(own_layer.map_or(layers, |it| Layers::only(it as u32))));
        fixture.friction = properties.float("friction").unwrap_or(fixture.friction);
        fixture.bounce = properties.float("bounce").unwrap_or(fixture.bounce);
        fixture.is_sensor = properties.bool("sensor") == Some(true);
        fixture.is_one_way = properties.bool("one_way") == Some(true);
        scene.attach(node, fixture).into_iter().for_each(|fixture| scene.sleep(fixture));
    }
}
