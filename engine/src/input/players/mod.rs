//! Who is playing, with what, and what they want.
//!
//! [`Players`] is all that a game sees, and is the same in a replay. [`Seating`] is what turns real devices
//! into changes to it.

mod action;
mod bindings;
mod bindings_file;
mod player;
mod seating;
mod seats;

pub use self::{
    action::{Action, Axis, Button, Declaration, Stick},
    player::{Device, Pilot, Player},
    seats::Players,
};
pub(crate) use self::{
    bindings::Overrides,
    bindings_file::BindingsFile,
    player::ActionValue,
    seating::{MenuUsers, Seating},
    seats::SeatEvent,
};
