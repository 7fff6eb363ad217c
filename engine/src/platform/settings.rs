//! Small files that a game keeps for its user.

use std::{
    borrow::Cow,
    collections::BTreeMap,
    fmt,
    io::{self, Read},
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{
    files::{self, Replacement},
    journal::{Effect, Journal},
    text_file::{self, Comments},
};
use crate::base::warning;

/// The size limit of a settings file.
const MOST_BYTES: u64 = 1 << 20;

/// The reason that a settings file could not be read or written.
#[derive(Debug, thiserror::Error)]
#[error("{}{}: {cause}", path.display(), line.map_or(String::new(), |line| format!(", line {line}")))]
#[non_exhaustive]
pub struct SettingsError {
    /// The path of the settings file.
    pub path: PathBuf,
    /// The number of the faulty line, from 1, if the error is in one line.
    pub line: Option<usize>,
    /// A description of what is wrong.
    pub cause: String,
}

/// A human-readable, versioned settings file in RON. [`Game::settings_file`](crate::generic::GameIn::settings_file)
/// returns one in the user's config folder. The type of the settings must implement serde's `Serialize` and
/// `Deserialize`.
///
/// Saving replaces the file atomically, so a crash leaves either the old file or the new one. Comments that someone has
/// typed in the file are kept.
///
/// A file that cannot be loaded is never lost, so that its owner can repair it. If such a file is of an older version, a save
/// first copies it to a name such as `scores.version-1.1.ron`, and then replaces it. Otherwise the save fails.
///
/// ```
/// # let mut test = fanlight::testing::Headless::default();
/// # let game = test.game_mut();
/// let file = game.settings_file("difficulty", 1);
/// let difficulty: u32 = file.load()?.unwrap_or(1);
/// file.save(&(difficulty + 1))?;
/// # Ok::<(), fanlight::SettingsError>(())
/// ```
pub struct SettingsFile {
    /// The file's path. With `None` there is nothing to load, and saving does nothing.
    path: Option<PathBuf>,
    version: u32,
    /// The journal that holds back what a tick saves, in an online match.
    journal: Option<Journal>,
    /// The migration from each version that has one.
    migrations: BTreeMap<u32, Migration>,
}

/// A function from the path and the text of a file to the text of its next version.
type Migration = Box<dyn Fn(&Path, &str) -> Result<String, SettingsError> + Send + Sync>;

/// The outermost structure of a settings file.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Contents<T> {
    version: u32,
    settings: T,
}

impl SettingsFile {
    /// Refers to the settings file at `path`, whose format is now at `version`. Nothing is read or written yet.
    ///
    /// Raise the version when older programs would misread the file; they then refuse it. Give new fields
    /// `#[serde(default)]`, so that older files still load. For any other change of type, add a
    /// [migration](Self::with_migration).
    pub fn new(path: impl Into<PathBuf>, version: u32) -> Self {
        Self::at(Some(path.into()), version)
    }

    pub(crate) fn at(path: Option<PathBuf>, version: u32) -> Self {
        Self { path, version, journal: None, migrations: BTreeMap::new() }
    }

    pub(crate) fn with_journal(self, journal: Option<Journal>) -> Self {
        Self { journal, ..self }
    }

    /// Returns the file with a migration, which converts the settings of `version` to those of the next version. A file
    /// goes through every migration from its own version on, in order. It is rewritten only by the next save.
    ///
    /// ```
    /// # let mut test = fanlight::testing::Headless::default();
    /// # let game = test.game_mut();
    /// // Version 1 had one best score, and version 2 has a list.
    /// let file = game.settings_file("scores", 2).with_migration(1, |best: u32| vec![best]);
    /// let scores: Vec<u32> = file.load()?.unwrap_or_default();
    /// # Ok::<(), fanlight::SettingsError>(())
    /// ```
    ///
    /// # Panics
    /// If `version` is not below the file's own version.
    #[must_use]
    #[track_caller]
    pub fn with_migration<Old: DeserializeOwned, New: Serialize>(
        mut self,
        version: u32,
        convert: impl Fn(Old) -> New + Send + Sync + 'static,
    ) -> Self {
        assert!(
            version < self.version,
            "a file of version {} cannot migrate from version {version}",
            self.version
        );
        let migrate = move |path: &Path, text: &str| {
            let next = Contents { version: version + 1, settings: convert(settings_in(path, text)?) };
            ron::to_string(&next).map_err(|cause| failure(path, cause))
        };
        self.migrations.insert(version, Box::new(migrate));
        self
    }

    /// Reads the settings, or returns `None` if the file is missing or empty.
    ///
    /// # Errors
    /// If the file cannot be read, is over 1 MiB, does not hold a `T`, or is of a newer version.
    pub fn load<T: DeserializeOwned>(&self) -> Result<Option<T>, SettingsError> {
        let Some(path) = &self.path else { return Ok(None) };
        if let Some(folder) = path.parent() {
            files::remove_abandoned_drafts(folder);
        }

        let (text, error) = text_file::decode_lossily(&self.read(path)?);
        match error.map(|error| not_text(path, error)) {
            Some(error) if text_file::has_lost_more_than_comments(&text) => return Err(error),
            // The settings themselves are whole. A save is refused, since it would damage the comment.
            Some(error) => warning!("{error}"),
            None => {}
        }

        self.parse(path, &text)
    }

    /// Replaces all of the settings, and creates the file's folder if necessary. To keep what another running copy of
    /// the game has saved, use [`update`](Self::update).
    ///
    /// # Errors
    /// If the file is read-only or cannot be written, its present contents cannot be loaded, or the settings would take
    /// more than 1 MiB.
    pub fn save<T: Serialize + DeserializeOwned>(&self, settings: &T) -> Result<(), SettingsError> {
        let Some(path) = &self.path else { return Ok(()) };
        self.rewrite(path, |_: Option<T>| settings).map(drop)
    }

    /// Loads the settings, passes them to `change`, saves them and returns them. A missing file gives `T::default()`.
    ///
    /// The file is locked meanwhile, so two running copies of a game keep each other's changes.
    ///
    /// ```
    /// # let mut test = fanlight::testing::Headless::default();
    /// # let game = test.game_mut();
    /// let scores = game.settings_file("scores", 1).update(|scores: &mut Vec<u32>| scores.push(1200))?;
    /// assert!(scores.contains(&1200));
    /// # Ok::<(), fanlight::SettingsError>(())
    /// ```
    ///
    /// # Errors
    /// If the file is read-only or cannot be written, its present contents cannot be loaded, or the settings would take
    /// more than 1 MiB.
    pub fn update<T: Serialize + DeserializeOwned + Default>(
        &self,
        change: impl FnOnce(&mut T),
    ) -> Result<T, SettingsError> {
        let changed = |stored: Option<T>| {
            let mut settings = stored.unwrap_or_default();
            change(&mut settings);
            settings
        };

        match &self.path {
            Some(path) => self.rewrite(path, changed),
            None => Ok(changed(None)),
        }
    }

    /// Locks the file, passes its settings to `change`, and saves the result with the old comments.
    fn rewrite<Old: DeserializeOwned, New: Serialize>(
        &self,
        path: &Path,
        change: impl FnOnce(Option<Old>) -> New,
    ) -> Result<New, SettingsError> {
        let with_advice = |error: SettingsError| SettingsError {
            cause: error.cause + ". Mend the file or delete it",
            ..error
        };

        // The lock is taken before the read, so that no other process saves in between.
        let replacement = Replacement::begin(path).map_err(|cause| failure(path, cause))?;
        let old_text = text_file::decode(&self.read(path).map_err(with_advice)?)
            .map_err(|error| not_text(path, error))?;
        let older = text_file::version_of(&old_text).filter(|&version| version < self.version.into());
        let settings = change(match (self.parse(path, &old_text), older) {
            (Err(error), Some(version)) => set_aside(path, &old_text, version, &error).map(|()| None)?,
            (parsed, _) => parsed.map_err(with_advice)?,
        });

        let style = ron::ser::PrettyConfig::new().compact_arrays(true).new_line("\n");
        let text =
            ron::ser::to_string_pretty(&Contents { version: self.version, settings: &settings }, style);
        let text = Comments::of(&old_text).added_to(text.map_err(|cause| failure(path, cause))? + "\n");
        if text.len() as u64 > MOST_BYTES {
            return Err(failure(path, "the settings would take more than 1 MiB"));
        }

        if let Some(Effect::Write(_, text)) =
            Journal::defer(self.journal.as_ref(), Effect::Write(path.into(), text))
        {
            replacement.finish(text.as_bytes()).map_err(|cause| failure(path, cause))?;
        }
        Ok(settings)
    }

    /// Reads the file as it will be once any save that is held back has been made.
    fn read(&self, path: &Path) -> Result<Vec<u8>, SettingsError> {
        let held = self.journal.as_ref().and_then(|journal| journal.text_of(path));
        held.map_or_else(|| read(path), |text| Ok(text.into()))
    }

    /// Parses and migrates the text of the file. Returns `None` for blank text.
    fn parse<T: DeserializeOwned>(&self, path: &Path, text: &str) -> Result<Option<T>, SettingsError> {
        if text.trim().is_empty() {
            return Ok(None);
        }

        // The version is checked first, since a newer file may not parse as a `T`.
        text_file::refuse_newer(text, self.version).map_err(|cause| failure(path, cause))?;

        // A line of a migrated text is not one of the file's.
        let without_line = |text: &Cow<str>, error: SettingsError| match text {
            Cow::Borrowed(_) => error,
            Cow::Owned(_) => {
                SettingsError { line: None, cause: format!("after a migration, {}", error.cause), ..error }
            }
        };
        let version = text_file::version_of(text).map_or(self.version, |version| version as u32);
        let mut text = Cow::Borrowed(text);
        for (_, migrate) in self.migrations.range(version..) {
            text = migrate(path, &text).map_err(|error| without_line(&text, error))?.into();
        }
        settings_in(path, &text).map(Some).map_err(|error| without_line(&text, error))
    }
}

impl fmt::Debug for SettingsFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // A checksum reads this text, and the path differs between machines.
        f.debug_struct("SettingsFile").field("version", &self.version).finish_non_exhaustive()
    }
}

/// Copies the text of an older file that cannot be loaded to a new file beside it, so that saving can go on and nothing is
/// lost.
fn set_aside(path: &Path, text: &str, version: u64, error: &SettingsError) -> Result<(), SettingsError> {
    let names = (1..).map(|number| path.with_extension(format!("version-{version}.{number}.ron")));
    let copy = names.into_iter().find(|name| files::metadata(name).is_err()).expect("some name is free");
    Replacement::begin(&copy)
        .and_then(|it| it.finish(text.as_bytes()))
        .map_err(|cause| failure(&copy, cause))?;
    warning!("{error}. The file is of an older version, and has been kept as {}", copy.display());
    Ok(())
}

/// Applies to `stored` only the changes that lead from `before` to `after`.
pub(crate) fn apply_changes<K: Ord + Clone, V: PartialEq + Clone>(
    stored: &mut BTreeMap<K, V>,
    before: &BTreeMap<K, V>,
    after: &BTreeMap<K, V>,
) {
    stored.retain(|key, _| after.contains_key(key) || !before.contains_key(key));
    let changed = after.iter().filter(|&(key, value)| before.get(key) != Some(value));
    stored.extend(changed.map(|(key, value)| (key.clone(), value.clone())));
}

fn failure(path: &Path, cause: impl ToString) -> SettingsError {
    SettingsError { path: path.into(), line: None, cause: cause.to_string() }
}

fn not_text(path: &Path, error: text_file::TextError) -> SettingsError {
    SettingsError { line: error.line, ..failure(path, error.cause) }
}

/// Reads a settings file. A missing file reads as empty.
fn read(path: &Path) -> Result<Vec<u8>, SettingsError> {
    let mut bytes = Vec::new();
    match files::open(path).and_then(|file| file.take(MOST_BYTES + 1).read_to_end(&mut bytes)) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
        Err(cause) => Err(failure(path, cause)),
        Ok(length) if length as u64 > MOST_BYTES => Err(failure(path, "it is larger than 1 MiB")),
        Ok(_) => Ok(bytes),
    }
}

fn settings_in<T: DeserializeOwned>(path: &Path, text: &str) -> Result<T, SettingsError> {
    let contents = ron::from_str::<Contents<T>>(text);
    contents
        .map(|contents| contents.settings)
        .map_err(|error| SettingsError { line: Some(error.span.end.line), ..failure(path, error.code) })
}
