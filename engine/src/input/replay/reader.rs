use std::{
    fs::File,
    io::{BufRead, BufReader, Read, Seek, SeekFrom},
    path::{Path, PathBuf},
};

use super::format::{FORMAT, FormatLabel, LONGEST_LINE, ReplayHeader, TickInput, VERSION};
use crate::{
    base::error::Error,
    input::players::{ActionValue, InputChanges, MachineInput, Players},
    platform::text_file,
};

pub(crate) struct ReplayReader {
    /// The version of the file's format.
    pub(crate) version: u32,
    path: PathBuf,
    file: BufReader<File>,
    /// The number of lines read so far.
    lines: u64,
    /// The next tick's input. It is read ahead, so that the game can stop on the last tick.
    next: Result<Option<TickInput>, Error>,
    names: Vec<String>,
}

/// A place between two ticks of a replay, which its reader can go back to.
pub(crate) struct Bookmark {
    offset: u64,
    lines: u64,
    next: Option<TickInput>,
    /// The number of actions that had been named.
    names: usize,
}

impl ReplayReader {
    /// Opens a replay and reads its header. Fails unless the replay is of the game named `game`.
    pub(crate) fn open(path: &Path, game: &str) -> Result<(Self, ReplayHeader), Error> {
        let refusal = |cause: String| Error::Replay { path: path.into(), cause };
        let file = BufReader::new(File::open(path).map_err(|cause| refusal(cause.to_string()))?);
        let mut reader =
            Self { version: VERSION, path: path.into(), file, lines: 0, next: Ok(None), names: Vec::new() };

        let line = reader.read_line()?.unwrap_or_default();
        let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line);
        let label = serde_json::from_slice::<FormatLabel>(line).ok().filter(|label| label.format == FORMAT);
        let FormatLabel { version, .. } =
            label.ok_or_else(|| refusal("it is not a Fanlight replay".into()))?;
        text_file::check_version(version.into(), VERSION).map_err(refusal)?;
        reader.version = version;

        let header: ReplayHeader = serde_json::from_slice(line).map_err(|cause| reader.damage(cause))?;
        if header.game != game {
            return Err(refusal(format!("it is a replay of {:?}, and this is {game:?}", header.game)));
        }

        reader.next = reader.read_tick();
        Ok((reader, header))
    }

    pub(crate) fn has_ended(&self) -> bool {
        matches!(self.next, Ok(None))
    }

    /// Returns the next tick's input. After the last tick, the input has no changes.
    pub(crate) fn take(&mut self) -> Result<TickInput, Error> {
        let Some(mut changes) = std::mem::replace(&mut self.next, Ok(None))? else {
            return Ok(TickInput::default());
        };
        self.names.append(&mut changes.names);
        self.next = self.read_tick();
        Ok(changes)
    }

    /// Returns the present place, or `None` if the next line is damaged or the file cannot seek, as a pipe cannot.
    pub(crate) fn bookmark(&mut self) -> Option<Bookmark> {
        let next = self.next.as_ref().ok()?.clone();
        Some(Bookmark {
            offset: self.file.stream_position().ok()?,
            lines: self.lines,
            next,
            names: self.names.len(),
        })
    }

    /// Goes back to an earlier place.
    pub(crate) fn go_back(&mut self, bookmark: &Bookmark) -> Result<(), Error> {
        let sought = self.file.seek(SeekFrom::Start(bookmark.offset));
        sought.map_err(|cause| Error::Replay { path: self.path.clone(), cause: cause.to_string() })?;
        self.lines = bookmark.lines;
        self.next = Ok(bookmark.next.clone());
        self.names.truncate(bookmark.names);
        Ok(())
    }

    /// Applies recorded action values to `players`. Fails on an action that the game has not declared.
    pub(crate) fn set_actions(
        &self,
        actions: &[(usize, usize, ActionValue)],
        players: &mut Players,
    ) -> Result<(), Error> {
        for &(seat, number, value) in actions {
            let name = self.names.get(number).map_or("", String::as_str);
            let Some(action) = players.action_named(name) else {
                let cause = format!("it uses the action {name:?}, which this game has not declared");
                return Err(Error::Replay { path: self.path.clone(), cause });
            };
            players.set_value(seat, action, value);
        }
        Ok(())
    }

    /// Gives the actions in the input of an online match the numbers that they have in `players`.
    pub(crate) fn renumber_actions(&self, machines: &mut InputChanges, players: &Players) {
        let couches = machines.iter_mut().filter_map(|(_, input)| match input {
            MachineInput::Couch(couch) => Some(couch),
            MachineInput::Gone => None,
        });
        for (number, _) in couches.flat_map(|couch| &mut couch.sources).flat_map(|source| &mut source.actions)
        {
            let action = self.names.get(usize::from(*number)).and_then(|name| players.action_named(name));
            *number = action.map_or(*number, |action| action as u16);
        }
    }

    fn read_tick(&mut self) -> Result<Option<TickInput>, Error> {
        while let Some(line) = self.read_line()? {
            match serde_json::from_slice(&line) {
                Ok(changes) => return Ok(Some(changes)),
                Err(_) if line.trim_ascii().is_empty() => {}
                Err(cause) if line.ends_with(b"\n") => return Err(self.damage(cause)),
                Err(_) => crate::base::warning!(
                    "{} was cut short at line {}, and plays up to there",
                    self.path.display(),
                    self.lines
                ),
            }
        }
        Ok(None)
    }

    fn read_line(&mut self) -> Result<Option<Vec<u8>>, Error> {
        let mut line = Vec::new();
        self.lines += 1;
        match (&mut self.file).take(LONGEST_LINE as u64 + 1).read_until(b'\n', &mut line) {
            Ok(length) if length > LONGEST_LINE => Err(self.damage("it is longer than 4 MiB")),
            Ok(length) => Ok((length > 0).then_some(line)),
            Err(cause) => Err(Error::Replay { path: self.path.clone(), cause: cause.to_string() }),
        }
    }

    fn damage(&self, cause: impl ToString) -> Error {
        // Each line is parsed alone, so the parser's own count of lines would mislead.
        let cause = cause.to_string();
        let cause = cause.split(" at line ").next().unwrap_or_default();
        Error::Replay { path: self.path.clone(), cause: format!("line {} is damaged: {cause}", self.lines) }
    }
}
