//! Fixtures for the shapes in a map, as their custom properties describe them.

use fanlight_render::Layers;

use super::properties::CustomProperties;
use crate::{
    objects::fixture::{Fixture, FixtureIn},
    scene::{NodeId, Scene},
    spatial::{collision::Collider, space::Space},
};

/// The sets of custom properties that configure a fixture, from the most specific to the most general.
pub(crate) struct FixtureProperties<'a>(pub(crate) &'a [&'a CustomProperties]);

impl FixtureProperties<'_> {
    /// Attaches a sleeping [`fixture`](Self::fixture) to `node`.
    pub(super) fn attach(&self, scene: &mut Scene, node: NodeId, collider: Collider, layers: Layers) {
        if let Some(fixture) = scene.attach(node, self.fixture(collider, layers)) {
            scene.sleep(fixture);
        }
    }

    /// Returns a fixture with these settings. The fixture is on `layers`, unless a `layer` property overrides that.
    pub(super) fn fixture(&self, collider: Collider, layers: Layers) -> Fixture {
        self.configured(Fixture::new(collider.with_layers(self.layers(layers))))
    }

    /// Returns the layer that a `layer` property names, or else `usual`.
    pub(crate) fn layers(&self, usual: Layers) -> Layers {
        let own_layer = self.first(|it| it.int("layer")).filter(|layer| (0..32).contains(layer));
        own_layer.map_or(usual, |layer| Layers::only(layer as u32))
    }

    /// Returns `fixture` with the settings other than its layers.
    pub(crate) fn configured<S: Space>(&self, mut fixture: FixtureIn<S>) -> FixtureIn<S> {
        fixture.friction = self.first(|it| it.float("friction")).unwrap_or(fixture.friction);
        fixture.bounce = self.first(|it| it.float("bounce")).unwrap_or(fixture.bounce);
        fixture.is_sensor = self.first(|it| it.bool("sensor")) == Some(true);
        fixture.is_one_way = self.first(|it| it.bool("one_way")) == Some(true);
        fixture
    }

    /// Returns the value that `get` finds in the most specific set that has one.
    fn first<T>(&self, get: impl Fn(&CustomProperties) -> Option<T>) -> Option<T> {
        self.0.iter().copied().find_map(get)
    }
}
