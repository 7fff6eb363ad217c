//! Small files that a game keeps for its user.

use std::{
    fs,
    io::{self, Read},
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::text_file::{decode, replace};

/// No file of settings is larger than this.
const MOST_BYTES: u64 = 1 << 20;

/// Why settings could not be read or written.
#[derive(Debug, thiserror::Error)]
#[error("{}{}: {cause}", path.display(), line.map_or(String::new(), |line| format!(", line {line}")))]
#[non_exhaustive]
pub struct SettingsError {
    /// The file.
    pub path: PathBuf,
    /// The line that is wrong, from 1, if one is.
    pub line: Option<usize>,
    /// What is wrong.
    pub cause: String,
}

/// A readable, versioned file of settings, in RON. [`Game::settings_file`](crate::generic::GameIn::settings_file)
/// gives one in the user's config folder.
///
/// Saving replaces it in one step, so a crash leaves the old file or the new. One that cannot be loaded
/// is never written over, so that its owner can mend it.
#[derive(Debug)]
pub struct SettingsFile {
    /// With `None` there is nothing to load, and saving does nothing.
    path: Option<PathBuf>,
    version: u32,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Contents<T> {
    version: u32,
    settings: T,
}

#[derive(Deserialize)]
struct Version {
    version: u32,
}

impl SettingsFile {
    /// The file at `path`, whose format is now at `version`. Raise that when older programs would misread
    /// it; they then refuse it. Give new fields `#[serde(default)]`, so that older files still load.
    pub fn new(path: impl Into<PathBuf>, version: u32) -> Self {
        Self::at(Some(path.into()), version)
    }

    pub(crate) fn at(path: Option<PathBuf>, version: u32) -> Self {
        Self { path, version }
    }

    /// What it holds, or `None` if it is missing or empty.
    ///
    /// # Errors
    /// If it cannot be read, is over 1 MiB, does not hold a `T`, or is of a newer version.
    pub fn load<T: DeserializeOwned>(&self) -> Result<Option<T>, SettingsError> {
        self.path.as_deref().map_or(Ok(None), |path| load(path, self.version))
    }

    /// Replaces what it holds, making its folder if need be.
    ///
    /// # Errors
    /// If it cannot be written, or what it holds now cannot be loaded.
    pub fn save<T: Serialize + DeserializeOwned>(&self, settings: &T) -> Result<(), SettingsError> {
        let Some(path) = &self.path else { return Ok(()) };
        if let Err(error) = self.load::<T>() {
            return Err(SettingsError { cause: error.cause + ". Mend the file or delete it", ..error });
        }
        let style = ron::ser::PrettyConfig::new().compact_arrays(true).new_line("\n");
        let text = ron::ser::to_string_pretty(&Contents { version: self.version, settings }, style);
        let text = text.map_err(|cause| failure(path, cause))? + "\n";
        if text.len() as u64 > MOST_BYTES {
            return Err(failure(path, "the settings would take more than 1 MiB"));
        }
        replace(path, text.as_bytes()).map_err(|cause| failure(path, cause))
    }
}

fn failure(path: &Path, cause: impl ToString) -> SettingsError {
    SettingsError { path: path.into(), line: None, cause: cause.to_string() }
}

fn load<T: DeserializeOwned>(path: &Path, newest: u32) -> Result<Option<T>, SettingsError> {
    let mut bytes = Vec::new();
    match fs::File::open(path).and_then(|file| file.take(MOST_BYTES + 1).read_to_end(&mut bytes)) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(None),
        Err(cause) => return Err(failure(path, cause)),
        Ok(length) if length as u64 > MOST_BYTES => return Err(failure(path, "it is larger than 1 MiB")),
        Ok(_) => {}
    }
    let text = decode(&bytes);
    if text.trim().is_empty() {
        return Ok(None);
    }
    if let Ok(Version { version }) = ron::from_str(&text)
        && version > newest
    {
        return Err(failure(
            path,
            format!("it is of version {version}, and this program reads up to version {newest}"),
        ));
    }
    if let Some(line) =
        text.lines().position(|line| line.split("//").next().is_some_and(|it| it.contains('\u{fffd}')))
    {
        return Err(SettingsError { line: Some(line + 1), ..failure(path, "it is not UTF-8 text") });
    }
    let contents = ron::from_str::<Contents<T>>(&text);
    contents
        .map(|contents| Some(contents.settings))
        .map_err(|error| SettingsError { line: Some(error.span.end.line), ..failure(path, error.code) })
}
