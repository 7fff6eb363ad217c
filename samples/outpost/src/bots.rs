//! The bots. Each goes out to meet a raider, by way of the navigation mesh, and stands guard when there are none.

use std::f32::consts::FRAC_PI_2;

use fanlight::{Pilot, d3::*, glam::Vec3Swizzles, prelude::*};

use crate::{
    combat::{self, HEROES, RAIDERS},
    controls::{AIM, FIRE, GRENADE, MOVE},
    hero::Hero,
};

/// The distance from its own gate, or from the beacon, within which a bot goes after a raider, in meters.
const PATROL: f32 = 16.0;
/// The distance that a bot keeps from other heroes.
const ELBOW_ROOM: f32 = 2.5;
/// A bot stops to shoot within the first distance of a raider, and backs away within the second.
const FIRING_RANGE: f32 = 12.0;
const TOO_CLOSE: f32 = 4.0;

/// Sets the controls of every bot's seat for one tick.
pub(crate) fn drive_all(game: &mut Game3d) {
    for (handle, hero) in game.scene.iter::<Hero>() {
        if let Some((node, pilot)) = game.scene.node(handle).zip(game.players.pilot(hero.seat)) {
            drive(&game.scene, hero.seat, node.position(), pilot);
        }
    }
}

fn drive(scene: &Scene3d, seat: usize, position: Vec3, mut pilot: Pilot) {
    // Each bot favors the raiders that are near its own gate, and above all those that are near the beacon.
    let post = Quat::from_rotation_y(FRAC_PI_2 * seat as f32) * vec3(0.0, 0.0, 12.0);
    let cost = |place: &Vec3| place.length() + place.distance(post) * 0.5 + place.distance(position) * 0.5;
    let raiders =
        [post, Vec3::ZERO].into_iter().flat_map(|center| combat::near(scene, RAIDERS, center, PATROL));
    let target = raiders.map(Node3d::position).min_by(|a, b| cost(a).total_cmp(&cost(b)));

    let in_range = |place: &Vec3| {
        place.distance(position) < FIRING_RANGE && combat::is_in_sight(scene, position, *place)
    };
    let offset = target.filter(in_range).map(|place| (place - position).xz());
    let run = match offset {
        Some(offset) if offset.length() < TOO_CLOSE => -offset.normalize_or_zero(),
        Some(_) => Vec2::ZERO,
        None => way(scene, position, target.unwrap_or(post)).unwrap_or_default(),
    };

    let friends =
        combat::near(scene, HEROES, position, ELBOW_ROOM).map(|hero| (position - hero.position()).xz());
    let run =
        run + friends.map(|away| away.normalize_or_zero() * (1.0 - away.length() / ELBOW_ROOM)).sum::<Vec2>();

    let is_crowd = target.is_some_and(|place| combat::near(scene, RAIDERS, place, 3.0).count() > 2);
    pilot.set_stick(MOVE, run).set_stick(AIM, offset.unwrap_or_default().normalize_or_zero());
    pilot.set_button(FIRE, offset.is_some()).set_button(GRENADE, offset.is_some() && is_crowd);
}

/// Returns the direction in which the path to `goal` starts, or `None` at the goal.
fn way(scene: &Scene3d, position: Vec3, goal: Vec3) -> Option<Vec2> {
    let path = scene.iter::<NavMesh>().next()?.1.path(position, goal)?;
    let mut offsets = path.waypoints.iter().map(|waypoint| (waypoint.position - position).xz());
    offsets.find(|offset| offset.length() > 0.3).map(Vec2::normalize)
}
