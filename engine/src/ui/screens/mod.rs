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
