//! The rules of Linesweeper. They have no dependencies, use only integers, and are stepped 60 times a second.
//!
//! A [`Board`] is one player's game, and a [`Contest`] passes garbage between several. Rows count up from the floor.

#![deny(clippy::float_arithmetic)]

mod bag;
mod board;
mod bot;
mod contest;
mod garbage;
mod gravity;
mod keys;
mod piece;
mod random;
mod rotation;
mod score;
#[cfg(test)]
mod tests;
mod well;

pub use self::{
    bag::PREVIEWS,
    board::{Board, Event, LOCK_DELAY},
    bot::Bot,
    contest::Contest,
    garbage::Garbage,
    keys::Keys,
    piece::{Cell, Kind, Piece},
    score::{Clear, Score, Spin},
    well::{Block, HEIGHT, Row, WIDTH, Well},
};
