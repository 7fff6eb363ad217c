//! The error of saving and loading games.

use std::{fmt, path::PathBuf};

/// The reason that a game could not be saved or loaded. The running game and the files are then as they were.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SavedGameError {
    /// The name of the slot, if the error is about one.
    pub slot: Option<String>,
    /// The path of the file, if the error is about one.
    pub path: Option<PathBuf>,
    /// A description of what is wrong.
    pub cause: String,
    /// Whether the slot has a sound previous copy, which
    /// [`load_previous_game`](crate::generic::GameIn::load_previous_game) loads.
    pub has_previous_copy: bool,
    verb: &'static str,
}

impl SavedGameError {
    /// Creates the error for a game that could not be dealt with as `verb` says, such as "load".
    pub(super) fn new(verb: &'static str, cause: impl ToString) -> Self {
        Self { slot: None, path: None, cause: cause.to_string(), has_previous_copy: false, verb }
    }

    pub(super) fn in_slot(self, slot: &str) -> Self {
        Self { slot: Some(slot.into()), ..self }
    }

    pub(super) fn at(self, path: impl Into<PathBuf>) -> Self {
        Self { path: Some(path.into()), ..self }
    }
}

impl fmt::Display for SavedGameError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "cannot {} ", self.verb)?;
        match (&self.path, &self.slot) {
            (Some(path), _) => write!(f, "{}", path.display())?,
            (None, Some(slot)) => write!(f, "the slot {slot:?}")?,
            (None, None) => f.write_str("the game")?,
        }
        write!(f, ": {}", self.cause)?;
        if self.has_previous_copy { f.write_str(". Its previous copy can be loaded") } else { Ok(()) }
    }
}

impl std::error::Error for SavedGameError {}
