//! The title, over a slow flight round the pitch. Whoever joins goes on to the lobby.

use fanlight::{Player, Reply, d3::*, prelude::*, ui::Lobby};
use serde::{Deserialize, Serialize};

use super::play::Match;
use crate::{
    ball::Ball,
    looks, panes, pitch, stadium, style,
    teams::{SEATS, Team},
};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Title {
    /// The length of a match, in seconds.
    pub(crate) seconds: u32,
}

/// The line that says how to join. It is a resource of the title's scene.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Invitation(String);

impl State<Space3d> for Title {
    fn enter(&mut self, game: &mut Game3d) -> GameResult {
        game.open_seats(SEATS);
        pitch::build(&mut game.scene);
        stadium::build(&mut game.scene);
        Ball::spawn(&mut game.scene);

        let middle = game.scene.spawn_node(Vec3::Y * 4.0);
        game.scene.resources.insert(Invitation(game.invitation()));
        let view = View3d::new(Camera3d::default().with_lens(panes::LENS))
            .following(middle)
            .with_effect(looks::bloom())
            .with_rig(Rig3d::orbit(19.0, 0.12));
        game.views.push(view.with_hud(draw_logo));
        Ok(())
    }

    fn step(&mut self, game: &mut Game3d) {
        game.views[0].rig.turn(Vec2::X * 0.1 * game.scene.dt());

        if game.players.people().next().is_some() {
            let lobby = Lobby::new("DERBY", SEATS, start)
                .with_subtitle("Ember against Tide. Bots take the free seats.");
            game.fading(style::NIGHT, 0.3).push_state(lobby.closing_when_empty());
        } else if game.scene.keyboard().pressed(Key::Escape) {
            game.quit();
        }
    }

    fn resume(&mut self, game: &mut Game3d, _: Reply) {
        let seats = Vec::from_iter(game.players.iter().map(Player::seat));
        for seat in seats {
            game.players.leave(seat);
        }
    }
}

/// Starts the game, in place of the lobby.
pub(crate) fn start(game: &mut Game3d) {
    if let Some(&Title { seconds }) = game.state() {
        game.fading(style::NIGHT, 0.5).replace_state(Match::new(SEATS, seconds));
    }
}

pub(crate) fn draw_logo(scene: &Scene3d, list: &mut DrawList) {
    let Invitation(invitation) = scene.resource();
    let size = list.view().size.as_vec2();
    list.translate(size * 0.5);
    list.scale(Vec2::splat((size / vec2(1280.0, 720.0)).min_element()));

    let logo = style::lettering(180.0, style::GOLD).with_shadow(Vec2::Y * 10.0, Team::Ember.color());
    list.text_with("DERBY", vec2(0.0, -200.0), &logo);
    list.text_with("Football, with cars", vec2(0.0, -75.0), &style::lettering(30.0, Color::WHITE));
    list.text_with(invitation, vec2(0.0, 280.0), &style::lettering(26.0, style::GOLD));
}
