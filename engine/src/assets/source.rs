use std::{
    env, fs,
    path::{Path, PathBuf},
    time::SystemTime,
};

use include_dir::{Dir, DirEntry};

use super::name::are_alike;

const FOLDER: &str = "assets";

/// Builds a folder into the program, and gives an [`AssetSource`] for it.
///
/// The path is a string literal, in which `$CARGO_MANIFEST_DIR` is the crate's folder. Cargo notices a file
/// that changes but not one that is added, so touch a source file then.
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

/// A place where assets are: a folder, or one that [`embed!`] has built into the program.
#[derive(Clone, Debug)]
pub struct AssetSource(SourceKind);

#[derive(Clone, Debug)]
enum SourceKind {
    Folder(PathBuf),
    Embedded(&'static Dir<'static>),
}

/// A file that is there.
pub(super) enum Found {
    OnDisk(PathBuf),
    Embedded(&'static include_dir::File<'static>),
}

impl AssetSource {
    /// A folder. A relative path is taken from the working directory as it is now.
    pub fn folder(path: impl AsRef<Path>) -> Self {
        let path = Path::new(".").join(path);
        Self(SourceKind::Folder(std::path::absolute(&path).unwrap_or(path)))
    }

    /// The folder called `assets` beside the executable. Failing that, the one beside the `Cargo.toml` of the
    /// crate that cargo is running, or of one that the executable is inside.
    pub fn beside_program() -> Self {
        let executable = env::current_exe().unwrap_or_default();
        let beside = executable.with_file_name(FOLDER);
        let crates = env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from).into_iter();
        let crates =
            crates.chain(executable.ancestors().filter(|it| it.join("Cargo.toml").is_file()).map(Into::into));
        let places = Vec::from_iter([beside].into_iter().chain(crates.map(|folder| folder.join(FOLDER))));
        // With none, errors point to where a programmer would put it.
        Self::folder(places.iter().find(|place| place.is_dir()).or(places.get(1)).unwrap_or(&places[0]))
    }

    #[doc(hidden)]
    pub fn __embedded(folder: &'static Dir<'static>) -> Self {
        Self(SourceKind::Embedded(folder))
    }

    /// The file called `name`, or else one whose name is alike.
    pub(super) fn find(&self, name: &str) -> Option<Found> {
        match &self.0 {
            SourceKind::Embedded(folder) => {
                folder.get_file(name).or_else(|| embedded_alike(folder, name)).map(Found::Embedded)
            }
            SourceKind::Folder(folder) => {
                let step = |path: PathBuf, part: &std::ffi::OsStr| {
                    let alike = || {
                        let names = fs::read_dir(&path)
                            .ok()?
                            .filter_map(|entry| entry.ok()?.file_name().into_string().ok());
                        names
                            .filter(|other| are_alike(other, &part.to_string_lossy()))
                            .min()
                            .map(|name| path.join(name))
                    };
                    Some(path.join(part)).filter(|exact| exact.exists()).or_else(alike)
                };
                Path::new(name).iter().try_fold(folder.clone(), step).map(Found::OnDisk)
            }
        }
    }

    /// The names of the files in one of its folders, without the folder.
    #[cfg(feature = "tiled")]
    pub(super) fn files_in(&self, folder: &str) -> Vec<String> {
        let last_part = |path: &Path| Some(path.file_name()?.to_str()?.to_owned());
        match (&self.0, self.find(folder)) {
            (&SourceKind::Embedded(top), _) => {
                let folder = if folder.is_empty() { Some(top) } else { top.get_dir(folder) };
                folder.into_iter().flat_map(Dir::files).filter_map(|file| last_part(file.path())).collect()
            }
            (SourceKind::Folder(_), found) => {
                let entries = found.and_then(|found| fs::read_dir(found.path()).ok()).into_iter().flatten();
                entries.filter_map(|entry| last_part(&entry.ok()?.path())).collect()
            }
        }
    }

    /// Where a file called `name` would be, if it is a folder.
    pub(super) fn path_of(&self, name: &str) -> Option<PathBuf> {
        if let SourceKind::Folder(folder) = &self.0 { Some(folder.join(name)) } else { None }
    }
}

fn embedded_alike(folder: &'static Dir, name: &str) -> Option<&'static include_dir::File<'static>> {
    folder.entries().iter().find_map(|entry| match entry {
        DirEntry::Dir(inner) => embedded_alike(inner, name),
        DirEntry::File(file) => are_alike(&file.path().to_string_lossy(), name).then_some(file),
    })
}

impl Found {
    /// What errors call it.
    pub(super) fn path(&self) -> &Path {
        match self {
            Self::OnDisk(path) => path,
            Self::Embedded(file) => file.path(),
        }
    }

    /// The same for every name that leads to it.
    pub(super) fn identity(&self) -> PathBuf {
        match self {
            Self::OnDisk(path) => fs::canonicalize(path).unwrap_or_else(|_| path.clone()),
            Self::Embedded(file) => file.path().into(),
        }
    }
}

/// A file on disk as it was when it was looked at, even if it was missing.
#[derive(Clone, PartialEq)]
pub(super) struct Stamp {
    pub(super) path: PathBuf,
    state: Option<(u64, Option<SystemTime>)>,
}

impl Stamp {
    pub(super) fn new(path: PathBuf) -> Self {
        let state = fs::metadata(&path).ok().map(|metadata| (metadata.len(), metadata.modified().ok()));
        Self { path, state }
    }

    /// Makes it differ from any file.
    pub(super) fn outdate(&mut self) {
        self.state = Some((u64::MAX, None));
    }

    pub(super) fn is_outdated(&self) -> bool {
        *self != Self::new(self.path.clone())
    }
}
