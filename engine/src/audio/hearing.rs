//! Who is listening, and how one sound is mixed for them all.

use std::sync::{Arc, Weak};

use fanlight_render::glam::Vec2;

use super::{Listener, requests::Outbox};
use crate::{Game, Place, Scene};

/// A sound far to one side still keeps a little in the other ear.
const WIDEST_PAN: f32 = 0.8;
/// How strongly the nearest listener's pan wins over the others'.
const SHARPNESS: i32 = 4;

pub(super) struct Ear {
    position: Vec2,
    right: Vec2,
}

/// One of the top state's scenes, and who is listening to it.
pub(super) struct Room<'a> {
    pub(super) token: Weak<()>,
    pub(super) scene: &'a Scene,
    pub(super) ears: Vec<Ear>,
}

pub(super) fn rooms<'a>(game: &'a Game) -> Vec<Room<'a>> {
    let room = |scene: &'a Scene| {
        let token = Arc::downgrade(&scene.resources.get::<Outbox>()?.token);
        Some(Room { token, scene, ears: ears(game, scene) })
    };
    game.scenes().filter_map(room).collect()
}

/// A pane hears from each node that it follows, or else from where it looks.
fn ears(game: &Game, scene: &Scene) -> Vec<Ear> {
    let shows_it = |name: &str| game.scene_named(name).is_some_and(|shown| std::ptr::eq(shown, scene));
    let mut ears = Vec::new();
    for view in
        game.views.iter().filter(|view| view.listens && view.place == Place::Pane && shows_it(&view.scene))
    {
        let mut followed =
            view.follow.iter().filter_map(|&node| Some(scene.node(node)?.world_position())).peekable();
        let center = followed.peek().is_none().then_some(view.camera.center);
        ears.extend(
            followed
                .chain(center)
                .map(|position| Ear { position, right: Vec2::from_angle(view.camera.rotation) }),
        );
    }
    let listeners = scene.iter::<Listener>().filter_map(|(listener, _)| scene.node(listener));
    let active = listeners.filter(|node| node.is_effectively_active());
    ears.extend(active.map(|node| Ear { position: node.world_position(), right: Vec2::X }));
    ears
}

/// The gain, and the pan from -1 to 1. Both change smoothly as anything moves, even when another listener
/// becomes the nearest, and more listeners never make it louder than the nearest alone.
pub(super) fn hear(ears: &[Ear], position: Vec2, [near, far]: [f32; 2]) -> (f32, f32) {
    let (mut loudest, mut pans, mut weights) = (0.0, 0.0, 0.0);
    for ear in ears {
        let (offset, distance) = (position - ear.position, position.distance(ear.position));
        let gain =
            if distance <= near { 1.0 } else { ((far - distance) / (far - near).max(0.0)).max(0.0).powi(2) };
        let pan = offset.dot(ear.right) / distance.hypot(near).max(f32::MIN_POSITIVE);
        if (gain + pan).is_finite() {
            loudest = gain.max(loudest);
            pans += pan * gain.powi(SHARPNESS);
            weights += gain.powi(SHARPNESS);
        }
    }
    (loudest, WIDEST_PAN * pans / weights.max(f32::MIN_POSITIVE))
}
