//! Ready-made states: the lobby, the pause menu, the display and rebinding screens and the reconnection prompt, with their wording.
//!
//! They may use the rest of `ui` and the layers before it, and are built from nothing that a game's own states cannot
//! use.

mod display;
mod lobby;
mod pause;
mod quit;
mod rebinding;
mod reconnect;
mod wording;

pub use self::{
    display::DisplayMenu,
    lobby::{Lobby, LobbyChoice},
    pause::PauseMenu,
    rebinding::Rebinding,
    reconnect::Reconnect,
    wording::Wording,
};
#[cfg(feature = "saves")]
pub(crate) use self::{
    lobby::{Picks, lobby_portrait, lobby_scenery},
    quit::QuitQuestion,
    reconnect::prompt_to_reconnect,
};
use crate::{game::GameIn, spatial::space::Space, ui::Theme};

/// Lets snapshots hold the ready-made states, and the resources that they read.
pub(crate) fn capture<S: Space>(game: &mut GameIn<S>) {
    lobby::capture(game);
    game.captures.add_with(PauseMenu::copy);
    game.capture::<DisplayMenu>();
    game.capture::<quit::QuitQuestion>();
    game.capture::<Rebinding>();
    game.capture::<Reconnect>();
    game.capture::<Theme>();
    game.capture::<Wording>();
}
