//! The bots. Each fights what it sees, and otherwise follows a person, or does the quest if there is no one to follow.

use fanlight::{Pathfinder, prelude::*};

use crate::{
    SEATS,
    controls::{ATTACK, MOVE, USE},
    items::Item,
    quest::Quest,
    world::{self, Feature, Monster, Whereabouts},
};

/// The distance within which a bot takes on a monster, in world units.
const SIGHT: f32 = 75.0;

/// Sets the controls of every bot's seat for one tick.
pub(crate) fn drive(game: &mut Game) {
    for seat in 0..SEATS {
        let Some(me) = world::find_hero(game, seat).filter(|_| game.players.get(seat).is_bot()) else {
            continue;
        };
        let monster = Monster::nearest_in_sight(me.scene, me.position, SIGHT);
        let (stick, uses) = monster.map_or_else(|| travel(game, me), |monster| (fight(me, monster), false));
        // A button must come up before it can be pressed again.
        let uses = uses && !game.players.get(seat).is_down(USE);

        let remedy = me.hero.bag.iter().position(|item| matches!(item, Item::Bread | Item::Potion));
        if let Some(hero) = world::hero_mut(game, seat).filter(|hero| hero.hearts <= 2) {
            hero.using = remedy;
        }
        if let Some(mut pilot) = game.players.pilot(seat) {
            pilot.set_stick(MOVE, stick).set_button(ATTACK, monster.is_some()).set_button(USE, uses);
        }
    }
}

/// Returns the direction that keeps a monster at the far end of the hero's range.
fn fight(me: Whereabouts, monster: Vec2) -> Vec2 {
    match me.position.distance(monster) / me.hero.class.range {
        ..0.7 => (me.position - monster).normalize_or_zero(),
        ..0.95 => Vec2::ZERO,
        _ => toward(me, monster),
    }
}

/// Returns the direction to the bot's goal, and whether to use what is there.
fn travel(game: &Game, me: Whereabouts) -> (Vec2, bool) {
    let leader = game.players.people().find_map(|player| world::find_hero(game, player.seat()));
    let (floor, goal) = game.resource::<Quest>().stage.goal();
    let goal = match leader {
        Some(leader) if leader.floor == me.floor => {
            let is_behind = leader.position.distance(me.position) > 16.0 + 8.0 * me.hero.seat as f32;
            return (if is_behind { toward(me, leader.position) } else { Vec2::ZERO }, false);
        }
        None if floor == me.floor => goal,
        _ => "stairs",
    };

    let Some(goal) = me.scene.named(goal) else { return (Vec2::ZERO, false) };
    let near = Feature::near(me.scene, me.position).and_then(|(feature, _)| me.scene.node(feature));
    (toward(me, goal.world_position()), near.is_some_and(|node| node.id() == goal.id()))
}

fn toward(me: Whereabouts, goal: Vec2) -> Vec2 {
    let path = Pathfinder::new().path(me.scene, me.position, goal).unwrap_or_default();
    path.first().map_or(Vec2::ZERO, |&next| (next - me.position).normalize_or_zero())
}
