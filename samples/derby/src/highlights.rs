//! Shows each goal again, from behind the goal. The last seconds of play are kept as the places of the cars and the ball.

use std::{collections::VecDeque, f32::consts::PI};

use fanlight::{ViewId, d3::*, prelude::*};
use serde::{Deserialize, Serialize};

use crate::{
    ball::Ball,
    car::Car,
    looks, panes,
    referee::{Referee, Stage},
    style,
    teams::SEATS,
};

/// The last seconds of play. It is a resource of the match's scene.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Highlight {
    /// The place of each seat's car, and then of the ball, in each tick. The oldest is first.
    frames: VecDeque<[Option<Transform3d>; SEATS + 1]>,
    /// The view over the whole window, while the goal is being shown.
    view: Option<ViewId>,
}

/// Adds a step that records the play, and shows it during [`Stage::Highlight`].
pub(crate) fn watch(game: &mut Game3d) {
    game.scene.resources.insert(Highlight::default());
    game.add_step(Phase::Late, step);
}

/// Records or shows one tick of play.
pub(crate) fn step(game: &mut Game3d) {
    let mut highlight = std::mem::take(game.scene.resource_mut::<Highlight>());
    match game.scene.resource::<Referee>().stage {
        Stage::Play => highlight.record(game),
        Stage::Goal(_) => {}
        Stage::Highlight(team) => highlight.show(game, team.end()),
        Stage::Kickoff | Stage::Over(_) => highlight.close(game),
    }
    *game.scene.resource_mut() = highlight;
}

/// Returns the node of each seat's car, and then of the ball.
fn actors(scene: &Scene3d) -> [Option<NodeId>; SEATS + 1] {
    let mut nodes = [None; SEATS + 1];
    for (handle, car) in scene.iter::<Car>() {
        nodes[car.seat] = scene.node(handle).map(Node3d::id);
    }
    nodes[SEATS] = Ball::find(scene).map(|(node, ..)| node);
    nodes
}

impl Highlight {
    fn record(&mut self, game: &Game3d) {
        self.frames.push_back(actors(&game.scene).map(|node| Some(game.scene.node(node?)?.transform())));
        if self.frames.len() as f32 > Referee::HIGHLIGHT * game.tick_rate() as f32 {
            self.frames.pop_front();
        }
    }

    /// Puts everything where it was in the next frame. `end` is the sign of z at the scorers' own goal.
    fn show(&mut self, game: &mut Game3d, end: f32) {
        let actors = actors(&game.scene);
        let frame =
            if self.frames.len() > 1 { self.frames.pop_front() } else { self.frames.front().copied() };
        for (node, place) in actors.into_iter().zip(frame.unwrap_or_default()) {
            let Some((mut node, place)) = node.and_then(|node| game.scene.node_mut(node)).zip(place) else {
                continue;
            };
            node.set_transform(place);
            if let Some(body) = node.get_mut::<Body3d>() {
                body.velocity = Vec3::ZERO;
            }
        }

        if let Some(ball) = actors[SEATS].filter(|_| self.view.is_none()) {
            let rig = Rig3d::orbit(11.0, 0.45).with_yaw(if end > 0.0 { PI - 0.6 } else { -0.6 });
            let view = View3d::new(Camera3d::default().with_lens(panes::LENS))
                .following(ball)
                .with_rig(rig.with_smoothing(0.15, 0.0))
                .with_layers(Layers::DEFAULT)
                .with_effect(looks::bloom())
                .with_place(Place::Over);
            self.view = Some(game.add_view(view.with_hud(draw_caption)));
        }
    }

    fn close(&mut self, game: &mut Game3d) {
        self.frames.clear();
        if let Some(view) = self.view.take() {
            game.remove_view(view);
        }
    }
}

pub(crate) fn draw_caption(_: &Scene3d, list: &mut DrawList) {
    let size = list.view().size.as_vec2();
    list.text_with("Replay", size * vec2(0.5, 0.1), &style::lettering(size.y / 12.0, style::GOLD));
    list.text_with("Jump to skip", size * vec2(0.5, 0.93), &style::lettering(size.y / 26.0, Color::WHITE));
}
