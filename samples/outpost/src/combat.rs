//! The collision layers of those who fight, and the event by which they hurt each other.

use fanlight::{d3::*, prelude::*};
use serde::{Deserialize, Serialize};

pub(crate) const GROUND: Layers = Layers::DEFAULT;
pub(crate) const WALLS: Layers = Layers::only(1);
/// The layer of the heroes who are on their feet.
pub(crate) const HEROES: Layers = Layers::only(2);
pub(crate) const RAIDERS: Layers = Layers::only(3);
/// The layer of what nobody attacks: grenades, and heroes who are down.
pub(crate) const BYSTANDERS: Layers = Layers::only(4);

/// The offset from a figure's feet to its chest.
pub(crate) const CHEST: Vec3 = vec3(0.0, 1.25, 0.0);

/// An event that is sent to the node of a hero, a raider or the beacon.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Wound {
    pub(crate) damage: f32,
    /// The velocity with which the victim falls, if the wound is the last one.
    pub(crate) push: Vec3,
    /// The seat of the hero who dealt the wound, if a hero did.
    pub(crate) seat: Option<usize>,
}

/// Returns the fixture of a standing figure on `layer`, which bumps into the layers in `mask`.
pub(crate) fn figure_fixture(layer: Layers, mask: Layers) -> Fixture3d {
    Fixture3d::new(Collider3d::capsule(Vec3::Y * 0.4, Vec3::Y * 1.4, 0.4).with_layers(layer).with_mask(mask))
}

/// Whether no wall or hill is between the chests of two figures whose feet are at these points.
pub(crate) fn is_in_sight(scene: &Scene3d, from: Vec3, to: Vec3) -> bool {
    scene.query::<Fixture3d>().on_layers(GROUND | WALLS).cast_ray(from + CHEST, to + CHEST).is_empty()
}

/// Iterates over the nodes on `layer` that are within `range` of a point.
pub(crate) fn near(
    scene: &Scene3d,
    layer: Layers,
    point: Vec3,
    range: f32,
) -> impl Iterator<Item = Node3d<'_>> {
    let found = scene.query::<Fixture3d>().on_layers(layer).overlapping(Aabb::around_sphere(point, range));
    found
        .into_iter()
        .filter_map(|it| scene.node(it))
        .filter(move |node| node.position().distance(point) < range)
}
