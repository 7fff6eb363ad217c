//! Random operations on a scene, around random snapshots, restores, saves and loads.

use fanlight::{Node, Rng, prelude::*, testing::Headless};
use proptest::prelude::*;
use serde::{Deserialize, Serialize};

use super::{assert_same, portrait};
use crate::support::{seeded, square};

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Nudge(Vec2);

/// An object that drifts as events have told it to, and shows a number that no one else knows.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Drifter {
    velocity: Vec2,
    ticks: u32,
}

impl GameObject for Drifter {
    fn tick(&mut self, context: &mut Context) {
        let nudges = [context.events_for::<Nudge>(context.id()), context.events()];
        self.velocity += nudges.iter().flatten().map(|nudge| nudge.0).sum::<Vec2>();
        self.ticks += context.query::<Fixture>().overlapping(square(200.0)).len() as u32;
        context.this_mut().translate(self.velocity);
    }

    fn draw(&self, list: &mut DrawList) {
        list.text_with(&self.ticks.to_string(), Vec2::ZERO, &TextStyle::new(8.0, Color::WHITE).centered());
    }

    fn bounds(&self) -> Rect {
        square(40.0)
    }
}

/// Does one random thing to the game, or runs a few ticks.
fn operate(test: &mut Headless, seed: u64) {
    let rng = &mut Rng::new(seed);
    let scene = &mut test.game_mut().scene;
    let nodes = Vec::from_iter(scene.roots().flat_map(|root| root.descendants().chain([root])).map(Node::id));
    let [node, other] =
        [(); 2].map(|()| nodes.get(rng.index(nodes.len().max(1))).copied().unwrap_or_default());
    let point = rng.direction() * rng.range(0.0..150.0);
    let seconds = rng.range(0.0..0.3);

    match rng.index(16) {
        0 | 1 => _ = scene.spawn_at(point, Drifter::default()),
        2 => _ = scene.spawn_under(node, point, Drifter::default()),
        3 | 4 => {
            let body = scene.spawn_at(point, Body::dynamic());
            scene.attach(body, Fixture::new(Collider::circle(Vec2::ZERO, 30.0)).with_bounce(0.3));
        }
        5 => _ = scene.destroy(node),
        6 => _ = scene.set_parent(node, other, Keep::World),
        7 => _ = scene.send_to(node, Nudge(point / 100.0)),
        8 => _ = scene.send_after(seconds, Nudge(point / 300.0)),
        9 => _ = scene.tween(node, "rotation", point.x, seconds).map(drop),
        10 => _ = scene.node_mut(node).map(|mut node| node.destroy_after(seconds)),
        11 => {
            _ = scene
                .node_mut(node)
                .map(|mut node| _ = node.set_active(point.x > -50.0).set_name(&seed.to_string()))
        }
        12 => scene
            .node(node)
            .and_then(|node| node.objects().next())
            .into_iter()
            .for_each(|object| scene.sleep(object)),
        _ => test.run(1 + seed % 9).unwrap(),
    }
}

fn new_game() -> Headless {
    let mut test = Headless::default();
    let game = test.game_mut();
    game.saves(1).object::<Drifter, _>("Drifter").event::<Nudge>("Nudge");
    game.views.push(View::default());
    game.scene.spawn_at(Vec2::Y * 250.0, Fixture::new(Collider::rect(Rect::new(-900.0, 0.0, 1800.0, 50.0))));
    test
}

proptest! {
    #![proptest_config(seeded(40))]

    /// The oracle is a new game, which takes no snapshots and does only the operations that were not taken back. Drawing
    /// makes the changes that wait, as a snapshot does.
    #[test]
    fn a_game_is_as_if_what_was_taken_back_had_never_been_done(steps in prop::collection::vec((0..12, any::<u64>()), 20..150)) {
        let mut test = new_game();
        let mut history = Vec::new();
        let mut snapshots = Vec::new();
        for (kind, seed) in steps {
            match kind {
                0 => {
                    history.push(None);
                    snapshots.push((test.game_mut().snapshot().unwrap(), history.clone()));
                }
                1 if !snapshots.is_empty() => {
                    let (snapshot, then) = &snapshots[seed as usize % snapshots.len()];
                    test.game_mut().restore(snapshot).unwrap();
                    history.clone_from(then);
                }
                2 => {
                    history.push(None);
                    let bytes = test.game_mut().export_game().unwrap();
                    test.game_mut().import_game(&bytes).unwrap();
                }
                _ => {
                    history.push(Some(seed));
                    operate(&mut test, seed);
                }
            }
        }

        let mut oracle = new_game();
        for seed in history {
            match seed {
                Some(seed) => operate(&mut oracle, seed),
                None => _ = oracle.draw().unwrap(),
            }
        }
        [&mut test, &mut oracle].into_iter().for_each(|test| test.run(30).unwrap());
        assert_same(&portrait(&mut oracle), &portrait(&mut test));
    }
}
