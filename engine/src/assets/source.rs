//! The folders that assets come from, on disk or embedded in the program.

use std::{
    ffi::OsStr,
    path::{Path, PathBuf},
};

use include_dir::{Dir, DirEntry};

use super::name::are_alike;
use crate::platform::files::{self, Metadata};

/// Embeds a folder in the program at compile time, and returns an [`AssetSource`] for it.
///
/// The path is a string literal, in which `$CARGO_MANIFEST_DIR` stands for the crate's folder. Cargo notices a file
/// that changes but not a file that is added, so touch a source file after adding one.
///
/// ```
/// # use fanlight::prelude::*;
/// # let mut test = fanlight::testing::Headless::default();
/// # let game = test.game_mut();
/// game.assets.mount(fanlight::embed!("$CARGO_MANIFEST_DIR/src/assets"));
/// ```
#[macro_export]
macro_rules! embed {
    ($folder:tt) => {{
        use $crate::__include_dir as include_dir;
        static FOLDER: include_dir::Dir = include_dir::include_dir!($folder);
        $crate::AssetSource::__embedded(&FOLDER)
    }};
}

/// A place to load assets from: a folder on disk, or a folder that [`embed!`] has built into the program.
///
/// ```
/// # use fanlight::AssetSource;
/// # let mut test = fanlight::testing::Headless::default();
/// # let game = test.game_mut();
/// // Sources are searched in order, so a mod's files override the game's.
/// game.assets.mount(AssetSource::folder("mods"));
/// game.assets.mount(AssetSource::beside_program());
/// ```
#[derive(Clone, Debug)]
pub struct AssetSource(pub(super) SourceKind);

#[derive(Clone, Debug)]
pub(super) enum SourceKind {
    Folder(PathBuf),
    Embedded(&'static Dir<'static>),
}

/// A file that has been found in a source.
pub(super) enum FoundFile {
    OnDisk(PathBuf),
    Embedded(&'static include_dir::File<'static>),
}

impl AssetSource {
    /// Creates a source for a folder on disk. A relative path is resolved against the working directory at the time of
    /// the call.
    pub fn folder(path: impl AsRef<Path>) -> Self {
        let path = Path::new(".").join(path);
        Self(SourceKind::Folder(files::absolute(&path).unwrap_or(path)))
    }

    /// Creates a source for the folder called `assets` beside the executable.
    ///
    /// If there is no such folder, the source is the `assets` beside the `Cargo.toml` of the crate that cargo is
    /// running, or of a crate that the executable is inside. In a browser, the source is the `assets` beside the
    /// page.
    pub fn beside_program() -> Self {
        Self::folder(files::assets_folder())
    }

    #[doc(hidden)]
    pub fn __embedded(folder: &'static Dir<'static>) -> Self {
        Self(SourceKind::Embedded(folder))
    }

    /// Finds the file called `name`, or else one whose name differs only in case or in the encoding of accents.
    pub(super) fn find(&self, name: &str) -> Option<FoundFile> {
        match &self.0 {
            SourceKind::Embedded(folder) => {
                folder.get_file(name).or_else(|| embedded_alike(folder, name)).map(FoundFile::Embedded)
            }
            SourceKind::Folder(folder) => {
                // Each part of the path is matched in turn. Of several near matches the least wins, so that the order
                // of the listing does not matter.
                let step = |path: PathBuf, part: &OsStr| {
                    let alike = || {
                        files::list(&path)
                            .into_iter()
                            .filter(|other| are_alike(other, &part.to_string_lossy()))
                            .min()
                            .map(|name| path.join(name))
                    };
                    Some(path.join(part)).filter(|exact| files::metadata(exact).is_ok()).or_else(alike)
                };
                Path::new(name).iter().try_fold(folder.clone(), step).map(FoundFile::OnDisk)
            }
        }
    }

    /// Returns the names of the files in one folder of the source, without the folder's path.
    #[cfg(feature = "tiled")]
    pub(super) fn files_in(&self, folder: &str) -> Vec<String> {
        let last_part = |path: &Path| Some(path.file_name()?.to_str()?.to_owned());
        match (&self.0, self.find(folder)) {
            (&SourceKind::Embedded(top), _) => {
                let folder = if folder.is_empty() { Some(top) } else { top.get_dir(folder) };
                folder.into_iter().flat_map(Dir::files).filter_map(|file| last_part(file.path())).collect()
            }
            (SourceKind::Folder(_), found) => found.map_or_else(Vec::new, |found| files::list(found.path())),
        }
    }

    /// Returns the path that a file called `name` would have on disk, or `None` for an embedded source.
    pub(super) fn path_of(&self, name: &str) -> Option<PathBuf> {
        if let SourceKind::Folder(folder) = &self.0 { Some(folder.join(name)) } else { None }
    }
}

/// Searches an embedded folder and its subfolders for a file whose path [is like](are_alike) `name`.
fn embedded_alike(folder: &'static Dir, name: &str) -> Option<&'static include_dir::File<'static>> {
    folder.entries().iter().find_map(|entry| match entry {
        DirEntry::Dir(inner) => embedded_alike(inner, name),
        DirEntry::File(file) => are_alike(&file.path().to_string_lossy(), name).then_some(file),
    })
}

impl FoundFile {
    /// Returns the path that errors show for the file.
    pub(super) fn path(&self) -> &Path {
        match self {
            Self::OnDisk(path) => path,
            Self::Embedded(file) => file.path(),
        }
    }

    /// Returns the file's canonical path, which is the same for every name that leads to the file.
    pub(super) fn identity(&self) -> PathBuf {
        match self {
            Self::OnDisk(path) => files::canonicalize(path).unwrap_or_else(|_| path.clone()),
            Self::Embedded(file) => file.path().into(),
        }
    }
}

/// A snapshot of a file's metadata, for detecting changes. A missing file has a stamp too.
#[derive(Clone, PartialEq)]
pub(super) struct FileStamp {
    pub(super) path: PathBuf,
    /// The file's size and modification time, or `None` if the file was missing.
    state: Option<Metadata>,
}

impl FileStamp {
    pub(super) fn new(path: PathBuf) -> Self {
        let state = files::metadata(&path).ok();
        Self { path, state }
    }

    /// Makes the stamp differ from that of any real file.
    pub(super) fn outdate(&mut self) {
        self.state = Some(Metadata { is_file: true, len: u64::MAX, modified: None });
    }

    /// Whether the file has changed, appeared or gone since the stamp was taken.
    pub(super) fn is_outdated(&self) -> bool {
        *self != Self::new(self.path.clone())
    }
}
