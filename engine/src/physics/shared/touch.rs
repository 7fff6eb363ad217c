use super::{
    dimension::{Fixture, Scene, Vector},
    world::{Event, World},
};
use crate::scene::{Handle, NodeId};

/// The event of two fixtures beginning or ceasing to touch, or of one entering or leaving a sensor.
///
/// Each side's node is sent it from its own point of view, for [`events_for`](Scene::events_for), and it is sent
/// once to everyone. Solid fixtures report it if either is part of a dynamic body, and touch from 0.02 meters
/// apart. A sensor reports whatever is not fixed. A touch also ends when either side is destroyed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Touch {
    /// Whether they have begun to touch, and not ceased to.
    pub has_begun: bool,
    /// Whether either is a sensor.
    pub is_sensor: bool,
    /// This side's node: that of the fixture's body, or else the fixture's own.
    pub node: NodeId,
    /// This side's fixture.
    pub fixture: Handle<Fixture>,
    /// The other side's node.
    pub other: NodeId,
    /// The other side's fixture.
    pub other_fixture: Handle<Fixture>,
    /// Where in the world. This and the next two are zero unless two solid fixtures have begun to touch.
    pub point: Vector,
    /// The way that this side is pushed, of length 1.
    pub normal: Vector,
    /// How fast they were closing, in units a second.
    pub speed: f32,
}

pub(super) fn report(scene: &mut Scene, world: &World, events: &[Event]) {
    for &Event { colliders, has_begun, is_sensor, impact } in events {
        let ([first, second], (point, normal, speed)) =
            (colliders.map(|it| world.surfaces.get(it)), impact.unwrap_or_default());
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
        sides.into_iter().for_each(|touch| _ = scene.send_to(touch.node, touch));
    }
}
