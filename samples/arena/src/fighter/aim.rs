//! Aiming: the direction in which a player wants to face, with aim assist for keyboards.

use fanlight::prelude::*;

use crate::{
    combat::{self, Weapon},
    controls::{AIM, FIRE, MOVE},
    layers,
};

/// The largest angle to an opponent at which aim assist works, in radians. Keys point only eight ways, so they need it.
const ASSIST: f32 = 0.5;
/// The range of aim assist, in world units. It reaches no further than a pane shows.
const ASSIST_RANGE: f32 = 560.0;

/// Returns the direction in which a player wants to face.
///
/// The mouse or the right stick decides. Without either, a fighter faces the way it walks. While it fires, it locks on
/// to an opponent who is ahead, so that it can circle and back away.
pub(super) fn wanted(scene: &Scene, seat: usize, position: Vec2, facing: Vec2, weapon: &Weapon) -> Vec2 {
    let player = scene.player(seat);
    let pointed = player.pointer().and_then(|point| (point - position).try_normalize());
    if let Some(aim) = pointed.or(player.stick(AIM).try_normalize()) {
        return aim;
    }

    let walked = player.stick(MOVE).normalize_or(facing);
    if !player.is_down(FIRE) {
        return walked;
    }

    let reach = Collider::circle(Vec2::ZERO, weapon.range.min(ASSIST_RANGE));
    let near = scene.query::<Fixture>().on_layers(layers::FIGHTERS).touching(&reach, position);
    let others = near.into_iter().filter_map(|(fixture, _)| Some(scene.node(fixture)?.position()));
    let in_sight = others.filter(|&other| combat::is_in_sight(scene, position, other));

    let ways = in_sight.filter_map(|other| (other - position).try_normalize());
    let closest = ways.max_by(|a, b| a.dot(facing).total_cmp(&b.dot(facing)));
    closest.filter(|way| way.dot(facing) > ASSIST.cos()).unwrap_or(walked)
}
