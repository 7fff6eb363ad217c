//! Turns rapier's collision events into the scene's [`Touch`] events.

use super::{
    Touch,
    dimension::Scene,
    world::{ContactEvent, World},
};

/// Sends each event once to the whole scene, and once to each side's node from that side's point of view.
pub(super) fn report(scene: &mut Scene, world: &World, events: &[ContactEvent]) {
    for &ContactEvent { colliders, has_begun, is_sensor, impact } in events {
        let [first, second] = colliders.map(|collider| world.surfaces.get(collider));
        let (point, normal, speed) = impact.unwrap_or_default();
        let sides = [(first, second, -normal), (second, first, normal)].map(|(this, other, normal)| Touch {
            has_begun,
            is_sensor,
            node: this.owner,
            fixture: this.fixture,
            other: other.owner,
            other_fixture: other.fixture,
            point,
            normal,
            speed,
        });

        scene.send(sides[0]);
        for touch in sides {
            _ = scene.send_to(touch.node, touch);
        }
    }
}
