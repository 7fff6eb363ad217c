//! The files of named slots. A slot has a file, and the copy that the last save replaced.

use std::{
    io::{self, ErrorKind},
    path::{Path, PathBuf},
};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use super::{
    error::SavedGameError,
    file::{Fault, Header, Identity, SavedGame},
};
use crate::platform::files::{self, Replacement};

/// The longest name of a slot. With every byte escaped, the file's name still fits any file system.
const MOST_NAME_BYTES: usize = 72;

/// The bytes that are escaped in a file's name. Capitals are among them, since many file systems ignore case.
const ESCAPED: &AsciiSet = &{
    let mut set = NON_ALPHANUMERIC.remove(b'-').remove(b'_');
    let mut capital = b'A';
    while capital <= b'Z' {
        set = set.add(capital);
        capital += 1;
    }
    set
};

/// The start of a file's name, which keeps it clear of the names that Windows reserves.
const PREFIX: &str = "slot-";
const EXTENSION: &str = ".save";

/// One slot of one game.
#[derive(Clone)]
pub(super) struct Slot {
    name: String,
    path: PathBuf,
    game: Identity,
}

/// Fails unless a slot can have this name.
pub(super) fn check_name(verb: &'static str, name: &str) -> Result<(), SavedGameError> {
    let cause = format!("the name of a slot must have from 1 to {MOST_NAME_BYTES} bytes");
    let is_valid = (1..=MOST_NAME_BYTES).contains(&name.len());
    is_valid.then_some(()).ok_or_else(|| SavedGameError::new(verb, cause).in_slot(name))
}

/// Returns every slot in `folder`, in no particular order.
pub(super) fn list(folder: &Path, game: &Identity) -> Vec<Slot> {
    files::remove_abandoned_drafts(folder);
    let slot_of = |file: String| {
        let name =
            percent_decode_str(file.strip_prefix(PREFIX)?.strip_suffix(EXTENSION)?).decode_utf8().ok()?;
        Some(Slot::new(folder, &name, game)).filter(|slot| slot.path.ends_with(&file))
    };
    files::list(folder).into_iter().filter_map(slot_of).collect()
}

/// Opens the save at `path`, and returns its header and the rest of the file.
fn open(path: &Path, game: &Identity) -> Result<(Header, impl io::Read + use<>), Fault> {
    let unreadable = |cause: io::Error| match cause.kind() {
        ErrorKind::NotFound => Fault::Damaged("there is no such save".into()),
        _ => Fault::Foreign(cause.to_string()),
    };
    let length = files::metadata(path).map_err(unreadable)?.len;
    let mut file = files::open(path).map_err(unreadable)?;
    Ok((Header::read(&mut file, length, game)?, file))
}

/// Reads the whole save at `path`, and returns its header and its body.
pub(super) fn read(path: &Path, game: &Identity) -> Result<(Header, Vec<u8>), Fault> {
    let (header, file) = open(path, game)?;
    header.read_body(file).map(|body| (header, body))
}

/// Replaces the file at `path` with a save, unless the file is a save that this game could not have written.
pub(super) fn write_file(
    path: &Path,
    game: &Identity,
    bytes: &[u8],
    previous: Option<&Path>,
) -> io::Result<()> {
    let mut replacement = Replacement::begin(path)?;
    // A damaged file must not take the place of a sound previous copy.
    let is_sound = match read(path, game) {
        Err(Fault::Foreign(cause)) => return Err(io::Error::other(format!("it is kept, since {cause}"))),
        old => old.is_ok(),
    };

    // On a full disk this fails, before either copy has changed.
    replacement.write(bytes)?;
    if let Some(previous) = previous.filter(|_| is_sound) {
        Replacement::begin(previous)?.finish(&files::read(path)?)?;
    }
    replacement.commit()
}

impl Slot {
    pub(super) fn new(folder: &Path, name: &str, game: &Identity) -> Self {
        let path = folder.join(format!("{PREFIX}{}{EXTENSION}", utf8_percent_encode(name, ESCAPED)));
        Self { name: name.into(), path, game: game.clone() }
    }

    /// Returns the slot's previous copy, as if it were a slot.
    pub(super) fn previous(&self) -> Self {
        Self { path: self.path.with_extension("previous"), ..self.clone() }
    }

    pub(super) fn describe(&self) -> Result<SavedGame, SavedGameError> {
        let (header, _) = open(&self.path, &self.game).map_err(|fault| self.refusal(fault.into_cause()))?;
        Ok(SavedGame { slot: self.name.clone(), header })
    }

    pub(super) fn read(&self) -> Result<(Header, Vec<u8>), SavedGameError> {
        read(&self.path, &self.game).map_err(|fault| self.refusal(fault.into_cause()))
    }

    pub(super) fn write(&self, bytes: &[u8]) -> Result<(), SavedGameError> {
        write_file(&self.path, &self.game, bytes, Some(&self.previous().path))
            .map_err(|cause| self.error("save", cause))
    }

    pub(super) fn delete(&self) -> Result<(), SavedGameError> {
        [&self.previous(), self].into_iter().try_for_each(|copy| match files::remove(&copy.path) {
            Err(cause) if cause.kind() != ErrorKind::NotFound => Err(copy.error("delete", cause)),
            _ => Ok(()),
        })
    }

    /// Returns the error for a slot that cannot be loaded, which offers the previous copy if that is sound.
    pub(super) fn refusal(&self, cause: String) -> SavedGameError {
        let previous = self.previous().path;
        let mut error = self.error("load", cause);
        error.has_previous_copy = previous != self.path && read(&previous, &self.game).is_ok();
        error
    }

    pub(super) fn error(&self, verb: &'static str, cause: impl ToString) -> SavedGameError {
        SavedGameError::new(verb, cause).in_slot(&self.name).at(&self.path)
    }
}
