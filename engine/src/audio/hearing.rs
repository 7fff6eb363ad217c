//! Finds a scene's listeners, and mixes one positioned sound for all of them.

use std::{
    ptr,
    sync::{Arc, Weak},
};

use fanlight_render::glam::Vec3;

use super::{objects::Listener, requests::Outbox};
use crate::{
    game::GameIn,
    scene::SceneIn,
    spatial::space::{Space, Vector},
};

/// The largest pan, so that a sound far to one side still keeps a little in the other ear.
const WIDEST_PAN: f32 = 0.8;
/// The power of the gain that weights each listener's pan. The higher it is, the more the nearest listener wins.
const SHARPNESS: i32 = 4;

/// A place that sounds are heard from, and the direction of its right.
pub(super) struct Ear {
    position: Vec3,
    right: Vec3,
}

impl Ear {
    fn new([position, right]: [impl Vector; 2]) -> Self {
        Self { position: position.to_3d(), right: right.to_3d() }
    }
}

/// A scene of the top state, and its listeners.
pub(super) struct AudibleScene<'a, S: Space> {
    pub(super) token: Weak<()>,
    pub(super) scene: &'a SceneIn<S>,
    pub(super) ears: Vec<Ear>,
}

pub(super) fn audible_scenes<'a, S: Space>(game: &'a GameIn<S>) -> Vec<AudibleScene<'a, S>> {
    let audible = |scene: &'a SceneIn<S>| {
        let token = Arc::downgrade(&scene.services.get::<Outbox>()?.token);
        Some(AudibleScene { token, scene, ears: ears(game, scene) })
    };
    game.scenes().filter_map(audible).collect()
}

/// Returns a scene's listeners. A pane hears from each node that it follows, or else from where it looks.
fn ears<S: Space>(game: &GameIn<S>, scene: &SceneIn<S>) -> Vec<Ear> {
    let shows_it = |name: &str| game.scene_named(name).is_some_and(|shown| ptr::eq(shown, scene));
    let mut ears = Vec::new();
    for view in game.views.iter().filter(|view| view.listens && view.takes_pane() && shows_it(&view.scene)) {
        let mut followed =
            view.follow.iter().filter_map(|&node| Some(scene.node(node)?.world_position())).peekable();
        let [center, right] = S::ear_of_camera(&view.camera);
        let center = followed.peek().is_none().then_some(center);
        ears.extend(followed.chain(center).map(|position| Ear::new([position, right])));
    }

    let listeners = scene.iter::<Listener>().filter_map(|(listener, _)| scene.node(listener));
    let active = listeners.filter(|node| node.is_effectively_active());
    ears.extend(active.map(|node| Ear::new(S::ear_of_node(&node.world_matrix()))));
    ears
}

/// Returns the gain of a sound at `position`, and its pan from -1 to 1. Both change smoothly as anything moves, even
/// when another listener becomes the nearest. More listeners never make a sound louder than the nearest alone.
pub(super) fn gain_and_pan(ears: &[Ear], position: Vec3, [near, far]: [f32; 2]) -> (f32, f32) {
    let mut loudest = 0.0;
    let mut pans = 0.0;
    let mut weights = 0.0;
    for ear in ears {
        let offset = position - ear.position;
        let distance = position.distance(ear.position);
        let gain =
            if distance <= near { 1.0 } else { ((far - distance) / (far - near).max(0.0)).max(0.0).powi(2) };

        // Counting `near` into the distance keeps the pan from flipping as a sound passes through a listener.
        let pan = offset.dot(ear.right) / distance.hypot(near).max(f32::MIN_POSITIVE);
        if (gain + pan).is_finite() {
            loudest = gain.max(loudest);
            pans += pan * gain.powi(SHARPNESS);
            weights += gain.powi(SHARPNESS);
        }
    }
    (loudest, WIDEST_PAN * pans / weights.max(f32::MIN_POSITIVE))
}
