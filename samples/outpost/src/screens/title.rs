//! The title, over a slow flight round the fort. Whoever joins goes on to the lobby.

use fanlight::{Player, Reply, d3::*, prelude::*, ui::Lobby};
use serde::{Deserialize, Serialize};

use super::battle::Battle;
use crate::{
    fort, land, panes,
    style::{self, SEATS},
};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Title {
    /// The number of waves in a battle.
    pub(crate) waves: u32,
}

/// The line that says how to join. It is a resource of the title's scene.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Invitation(String);

impl State<Space3d> for Title {
    fn enter(&mut self, game: &mut Game3d) -> GameResult {
        game.open_seats(SEATS);
        land::build(&mut game.scene);
        fort::build(&mut game.scene);

        let middle = game.scene.spawn_node(Vec3::Y * 4.0);
        game.scene.resources.insert(Invitation(game.invitation()));
        let view = View3d::new(Camera3d::default().with_lens(panes::LENS)).following(middle);
        let rig = Rig3d::orbit(28.0, 0.3).with_yaw(-0.45);
        game.views.push(view.with_rig(rig).with_hud(draw_logo));
        Ok(())
    }

    fn step(&mut self, game: &mut Game3d) {
        game.views[0].rig.turn(Vec2::X * 0.06 * game.scene.dt());

        if game.players.people().next().is_some() {
            let lobby = Lobby::new("OUTPOST", SEATS, start).with_subtitle("A bot joins anyone who is alone.");
            game.fading(style::NIGHT, 0.3).push_state(lobby.closing_when_empty());
        } else if game.scene.keyboard().pressed(Key::Escape) {
            game.quit();
        }
    }

    fn resume(&mut self, game: &mut Game3d, _: Reply) {
        for seat in Vec::from_iter(game.players.iter().map(Player::seat)) {
            game.players.leave(seat);
        }
    }
}

/// Starts the game, in place of the lobby.
pub(crate) fn start(game: &mut Game3d) {
    if let Some(&Title { waves }) = game.state() {
        game.fading(style::NIGHT, 0.5).replace_state(Battle::new(2, waves));
    }
}

pub(crate) fn draw_logo(scene: &Scene3d, list: &mut DrawList) {
    let Invitation(invitation) = scene.resource();
    let size = list.view().size.as_vec2();
    list.translate(size * 0.5);
    list.scale(Vec2::splat((size / vec2(1280.0, 720.0)).min_element()));

    list.text_with("OUTPOST", vec2(0.0, -230.0), &style::lettering(150.0, style::GLOW));
    list.text_with("Keep the beacon lit", vec2(0.0, -125.0), &style::lettering(30.0, Color::WHITE));
    list.text_with(invitation, vec2(0.0, 290.0), &style::lettering(26.0, style::GLOW));
}
