//! Ready-made states, built from nothing that a game's own cannot use.

mod lobby;
mod pause;
mod quit;
mod rebinding;
mod reconnect;
mod wording;

pub use self::{
    lobby::Lobby, pause::PauseMenu, rebinding::Rebinding, reconnect::Reconnect, wording::Wording,
};
