//! How things harm each other. Nothing here knows what it strikes: it sends a [`Blow`] to a node.

mod mine;
mod shot;
mod weapons;

use fanlight::prelude::*;

pub(crate) use self::{
    mine::Mine,
    weapons::{BLASTER, Impact, WEAPONS, Weapon},
};
use crate::{effects, layers, sounds::Cue};

const BLAST_RADIUS: f32 = 180.0;
const BLAST_DAMAGE: f32 = 140.0;
const BLAST_PUSH: f32 = 260.0;

/// The event of a node being struck.
#[derive(Clone, Copy)]
pub(crate) struct Blow {
    /// The seat that is to blame.
    pub(crate) by: usize,
    pub(crate) damage: f32,
}

/// The event of a fighter going down.
#[derive(Clone, Copy)]
pub(crate) struct Knockout {
    pub(crate) seat: usize,
    pub(crate) by: usize,
}

/// The event of a player feeling something.
pub(crate) struct Jolt {
    pub(crate) seat: usize,
    /// From 0 to 1.
    pub(crate) strength: f32,
}

/// The event of a blast, which everyone nearby feels.
pub(crate) struct Quake(pub(crate) Vec2);

/// Tells the node of `fixture` of a blow, and pushes its body at `point`.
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
