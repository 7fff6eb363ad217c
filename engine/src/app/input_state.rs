//! The input that a restore leaves alone, and that must be put back before a tick is run again.

use crate::{
    game::GameIn,
    input::{
        devices::{Keyboard, Mouse},
        players::Players,
    },
    spatial::space::Space,
};

/// A copy of a game's players, keyboard and mouse.
pub(super) struct InputState {
    players: Players,
    keyboard: Keyboard,
    mouse: Mouse,
}

impl InputState {
    pub(super) fn of<S: Space>(game: &GameIn<S>) -> Self {
        Self { players: game.players.clone(), keyboard: game.keyboard.clone(), mouse: game.mouse }
    }

    pub(super) fn restore<S: Space>(&self, game: &mut GameIn<S>) {
        game.players.copy_from(&self.players);
        game.keyboard.clone_from(&self.keyboard);
        game.mouse = self.mouse;
    }
}
