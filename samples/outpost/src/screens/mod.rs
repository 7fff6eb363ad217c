//! The game's states: the title screen, a battle and its outcome.
//!
//! This folder may use every other module.

pub(crate) mod battle;
pub(crate) mod outcome;
pub(crate) mod title;

pub(crate) use self::{battle::Battle, title::Title};
