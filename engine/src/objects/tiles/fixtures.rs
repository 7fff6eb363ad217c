//! Fixtures for the shapes in a map, as their custom properties describe them.

use fanlight_render::Layers;

use super::properties::CustomProperties;
use crate::{
    objects::fixture::Fixture,
    scene::{NodeId, Scene},
    spatial::collision::Collider,
};

/// The custom properties that decide what a fixture is like, from the most particular to the most general.
pub(super) struct FixtureProperties<'a>(pub(super) &'a [&'a CustomProperties]);

impl FixtureProperties<'_> {
    /// Puts a fixture on `node`, asleep. The fixture is on `layers` unless it has a `layer` of its own.
    pub(super) fn attach(&self, scene: &mut Scene, node: NodeId, collider: Collider, layers: Layers) {
        let own_layer = self.first(|it| it.int("layer")).filter(|layer| (0..32).contains(layer));
        let layers = own_layer.map_or(layers, |layer| Layers::only(layer as u32));

        let mut fixture = Fixture::new(collider.with_layers(layers));
        fixture.friction = self.first(|it| it.float("friction")).unwrap_or(fixture.friction);
        fixture.bounce = self.first(|it| it.float("bounce")).unwrap_or(fixture.bounce);
        fixture.is_sensor = self.first(|it| it.bool("sensor")) == Some(true);
        fixture.is_one_way = self.first(|it| it.bool("one_way")) == Some(true);
        scene.attach(node, fixture).into_iter().for_each(|fixture| scene.sleep(fixture));
    }

    fn first<T>(&self, get: impl Fn(&CustomProperties) -> Option<T>) -> Option<T> {
        self.0.iter().copied().find_map(get)
    }
}
