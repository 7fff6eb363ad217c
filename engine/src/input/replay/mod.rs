//! Replays: saving a game's input to a file, and reading it back. This folder may use `devices` and `players`.
//!
//! A replay is lines of JSON: a header, and then what changed in each tick. Every line is written whole as
//! its tick begins, so a crash loses at most the last.

mod format;
mod reader;
pub(crate) mod recorded;
mod writer;

#[cfg(feature = "online")]
pub(crate) use self::format::OnlineHeader;
pub(crate) use self::{
    format::{ReplayHeader, TickInput},
    reader::{Bookmark, ReplayReader},
    writer::ReplayWriter,
};
