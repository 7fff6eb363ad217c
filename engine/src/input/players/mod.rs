//! Players: their seats, their devices, their actions and their bindings. This folder may use `devices`.
//!
//! A game sees only [`Players`], which behaves the same in a replay. [`Seating`] turns the input of real devices into
//! changes to `Players`.

mod action;
mod bindings;
mod bindings_file;
mod machine_input;
mod machines;
mod names;
mod player;
#[cfg(feature = "saves")]
mod saved;
mod seating;
mod seats;

#[cfg(feature = "saves")]
pub(crate) use self::saved::SavedPlayers;
pub use self::{
    action::{Action, Axis, Button, Declaration, Stick},
    player::{Device, Pilot, Player},
    seats::Players,
};
pub(crate) use self::{
    bindings::Overrides,
    bindings_file::BindingsFile,
    machine_input::{InputChanges, MachineInput},
    player::ActionValue,
    seating::{MenuUsers, Seating},
    seats::SeatEvent,
};
#[cfg(feature = "online")]
pub(crate) use self::{
    machine_input::{CouchInput, MouseInput, SourceInput},
    seats::plain_name,
};
