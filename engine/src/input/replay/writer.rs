use std::{
    fs::File,
    io::{self, Write},
    path::{Path, PathBuf},
};

use serde::Serialize;

use super::format::{FORMAT, FormatLabel, LONGEST_LINE, OFFLINE_VERSION, ReplayHeader, TickInput, VERSION};
use crate::{
    base::error::Error,
    input::players::Players,
    platform::{files, text_file},
};

pub(crate) struct ReplayWriter {
    path: PathBuf,
    file: File,
    /// The number of actions that the file has named so far.
    named: usize,
}

#[derive(Serialize)]
struct FirstLine<'a> {
    #[serde(flatten)]
    label: FormatLabel,
    #[serde(flatten)]
    header: &'a ReplayHeader,
}

impl ReplayWriter {
    /// Fails if the file at `path` is read-only or of a newer version.
    pub(crate) fn check_replaceable(path: &Path) -> io::Result<()> {
        if path.is_file() {
            files::check_writable(path)?;
        }
        text_file::refuse_newer_file(path, VERSION)
    }

    pub(crate) fn create(path: &Path, header: &ReplayHeader) -> Result<Self, Error> {
        let file = Self::check_replaceable(path).and_then(|()| File::create(path));
        let file = file.map_err(|cause| Error::Write { path: path.into(), cause })?;

        let mut writer = Self { path: path.into(), file, named: 0 };

        writer.write_line(&FirstLine {
            label: FormatLabel {
                format: FORMAT.into(),
                version: if header.online.is_some() { VERSION } else { OFFLINE_VERSION },
            },
            header,
        })?;
        Ok(writer)
    }

    /// Writes a tick: what has changed, and the names of any actions that are new.
    pub(crate) fn write(&mut self, mut changes: TickInput, players: &Players) -> Result<(), Error> {
        changes.names.extend(players.action_names().skip(self.named).map(String::from));
        self.named += changes.names.len();
        self.write_line(&changes)
    }

    fn write_line(&mut self, value: &impl Serialize) -> Result<(), Error> {
        let written = serde_json::to_string(value).map_err(io::Error::other).and_then(|line| {
            if line.len() >= LONGEST_LINE {
                return Err(io::Error::other("a line of the replay would be longer than 4 MiB"));
            }
            self.file.write_all((line + "\n").as_bytes())
        });
        written.map_err(|cause| Error::Write { path: self.path.clone(), cause })
    }
}
