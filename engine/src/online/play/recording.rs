//! The replay of a match. Every match has one, since a desync is hard to find without.

use std::{
    fs,
    path::{Path, PathBuf},
};

use crate::{
    base::{error::Error, warning},
    input::{
        players::{InputChanges, Players},
        replay::{ReplayHeader, ReplayWriter, TickInput},
    },
};

pub(super) struct Recording {
    /// The writer and its file, unless there is nowhere to write.
    file: Option<(ReplayWriter, PathBuf)>,
    /// The name that keeps the file from being replaced by the next match. `None` if `--record` has named the file.
    lasting_name: Option<String>,
}

impl Recording {
    /// Starts the recording in the file that `--record` has `named`, or else in the game's config folder.
    pub(super) fn start(
        header: &ReplayHeader,
        named: Option<PathBuf>,
        config_folder: Option<&Path>,
    ) -> Result<Self, Error> {
        // Two copies of a game on one computer share their config folder.
        let machine = header.online.map_or(0, |online| online.local) + 1;
        let lasting_name =
            named.is_none().then(|| format!("desync-{:x}-machine-{machine}.replay", header.seed));
        let mut recording = Self { file: None, lasting_name };

        let path = named.or_else(|| {
            let folder = config_folder.filter(|folder| fs::create_dir_all(folder).is_ok())?;
            Some(folder.join(format!("last-match-machine-{machine}.replay")))
        });
        if let Some(path) = path {
            let created =
                ReplayWriter::create(&path, header).map(|writer| recording.file = Some((writer, path)));
            recording.check(created)?;
        }
        Ok(recording)
    }

    pub(super) fn write(&mut self, inputs: &InputChanges, players: &Players) -> Result<(), Error> {
        let Some((writer, _)) = &mut self.file else { return Ok(()) };
        let written = writer.write(TickInput::of_machines(inputs.clone()), players);
        self.check(written)
    }

    /// Ends the recording after a desync, and returns its path.
    pub(super) fn keep(&mut self) -> Option<PathBuf> {
        let (writer, path) = self.file.take()?;
        drop(writer);
        let lasting = self.lasting_name.as_ref().map(|name| path.with_file_name(name));
        Some(lasting.filter(|lasting| fs::rename(&path, lasting).is_ok()).unwrap_or(path))
    }

    /// A failure ends the match only if the user has asked for the recording.
    fn check(&mut self, result: Result<(), Error>) -> Result<(), Error> {
        match result {
            Err(error) if self.lasting_name.is_some() => {
                warning!("the match is not recorded: {error}");
                self.file = None;
                Ok(())
            }
            result => result,
        }
    }
}
