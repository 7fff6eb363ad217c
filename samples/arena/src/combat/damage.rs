//! The events of combat, and the functions that deal damage.

use fanlight::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{effects, layers, sounds::Cue};

const BLAST_RADIUS: f32 = 180.0;
const BLAST_DAMAGE: f32 = 140.0;
const BLAST_PUSH: f32 = 260.0;

/// An event sent to a node that has been struck.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Blow {
    /// The seat of the attacker.
    pub(crate) by: usize,
    pub(crate) damage: f32,
}

/// An event sent when a fighter is knocked out.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Knockout {
    /// The seat of the fighter who was knocked out.
    pub(crate) seat: usize,
    /// The seat of the attacker.
    pub(crate) by: usize,
}

/// An event that rumbles one player's gamepad and shakes their view.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Jolt {
    pub(crate) seat: usize,
    /// The strength of the rumble and the shake, from 0 to 1.
    pub(crate) strength: f32,
}

/// An event that jolts every player near an explosion. Holds the explosion's center.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Quake(pub(crate) Vec2);

/// Sends `blow` to the node of `fixture`, and applies the impulse `push` at `point`. Does nothing if the node has no
/// body.
pub(crate) fn strike(scene: &mut Scene, fixture: Handle<Fixture>, blow: Blow, push: Vec2, point: Vec2) {
    if let Some(body) = scene.node_mut(fixture).and_then(|node| node.get_mut::<Body>()) {
        body.apply_impulse_at(push, point);
        scene.send_to(fixture, blow);
    }
}

/// Whether no wall stands between two points.
pub(crate) fn is_in_sight(scene: &Scene, from: Vec2, to: Vec2) -> bool {
    scene.query::<Fixture>().on_layers(layers::WALLS).cast_ray(from, to).is_empty()
}

/// Damages and pushes the props and fighters near `center` that no wall shelters. `by` is the attacker's seat.
pub(crate) fn explode(scene: &mut Scene, center: Vec2, by: usize) {
    let movable = scene.query::<Fixture>().on_layers(layers::PROPS | layers::FIGHTERS);
    for (fixture, contact) in movable.touching(&Collider::circle(Vec2::ZERO, BLAST_RADIUS), center) {
        let Some(position) = scene.node(fixture).map(|node| node.world_position()) else { continue };
        if is_in_sight(scene, center, position) {
            let share = (contact.depth / BLAST_RADIUS).min(1.0);
            let push = (position - center).normalize_or_zero() * BLAST_PUSH * share;
            strike(scene, fixture, Blow { by, damage: BLAST_DAMAGE * share }, push, position);
        }
    }

    scene.send(Quake(center));
    effects::explosion(scene, center, BLAST_RADIUS);
    Cue::Blast.play_at(scene, center);
}
