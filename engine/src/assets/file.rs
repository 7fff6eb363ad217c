//! Finding and opening the files of one asset.

use std::{
    borrow::Cow,
    cell::{OnceCell, RefCell},
    fmt, io,
    path::{Path, PathBuf},
};

use super::{
    error::AssetError,
    handle::Loadable,
    library::Assets,
    name,
    source::{AssetSource, FileStamp, FoundFile},
};
use crate::platform::{
    files,
    text_file::{self, TextError},
};

const MOST_BYTES: u64 = 1 << 30;
/// The longest chain of files that name each other. The limit stops circular references.
const MOST_REFERRERS: usize = 32;

/// The state of one call of [`Load::load`](super::Load::load), which all the files that it opens share.
pub(super) struct LoadContext<'a> {
    pub(super) assets: &'a Assets,
    /// The files whose change would make the load out of date.
    pub(super) stamps: RefCell<Vec<FileStamp>>,
}

/// A file that is being loaded, as passed to [`Load::load`](super::Load::load). It also opens the files that it refers
/// to.
///
/// Paths in the file are relative to the file's own folder, and may have either kind of slash.
///
/// ```
/// use fanlight::{AssetError, AssetFile, Load, render::Texture};
///
/// /// A text file with the path of one image on each line.
/// struct Slides(Vec<Texture>);
///
/// impl Load for Slides {
///     fn load(file: &AssetFile) -> Result<Self, AssetError> {
///         file.text()?.lines().map(|path| file.load(path)).collect::<Result<_, _>>().map(Self)
///     }
/// }
/// ```
pub struct AssetFile<'a> {
    context: &'a LoadContext<'a>,
    name: String,
    path: PathBuf,
    bytes: Cow<'static, [u8]>,
    referrers: Vec<PathBuf>,
    fallbacks: OnceCell<Fallbacks>,
    /// The stamps of this file, and of the files that it has opened itself.
    stamps: RefCell<Vec<FileStamp>>,
}

/// The other places where a scene file's assets may be.
pub(crate) enum Fallbacks {
    /// The folders that the root of the assets stood for when the file was saved, for a program that has other sources.
    Folders(Vec<String>),
    /// In a file outside the sources, version 1 named an embedded asset from the root of the assets, with no prefix.
    UnmarkedFromTop,
}

impl Assets {
    /// Searches the sources in order for `name`. An absolute name needs no source.
    fn find(&self, name: &str) -> Option<FoundFile> {
        match name::is_absolute(name) {
            true => AssetSource::folder(".").find(name),
            false => self.sources().iter().find_map(|source| source.find(name)),
        }
    }
}

impl<'a> LoadContext<'a> {
    pub(super) fn new(assets: &'a Assets) -> Self {
        Self { assets, stamps: RefCell::default() }
    }

    /// Finds the file called `name`. If it is missing, watches the places where it could appear, and fails.
    pub(super) fn find(&self, name: &str, referrers: &[PathBuf]) -> Result<FoundFile, AssetError> {
        self.assets.find(name).ok_or_else(|| {
            let sources = self.assets.sources();
            let paths = Vec::from_iter(sources.iter().filter_map(|source| source.path_of(name)));
            self.stamps.borrow_mut().extend(paths.iter().cloned().map(FileStamp::new));

            let path = if sources.len() == 1 { paths.first().cloned() } else { None };
            failure(&path.unwrap_or(name.into()), referrers, "there is no such file")
        })
    }

    /// Reads a file that has been found, and watches it for changes.
    pub(super) fn open(
        &'a self,
        name: String,
        found: FoundFile,
        referrers: Vec<PathBuf>,
    ) -> Result<AssetFile<'a>, AssetError> {
        let path = found.path().to_owned();
        if referrers.len() > MOST_REFERRERS {
            return Err(failure(
                &path,
                &referrers[..1],
                "files name each other in a circle, or over 32 deep",
            ));
        }

        let mut stamps = Vec::new();
        let bytes = match found {
            FoundFile::Embedded(file) => file.contents().into(),
            FoundFile::OnDisk(path) => {
                let stamp = FileStamp::new(path.clone());
                self.stamps.borrow_mut().push(stamp.clone());
                stamps.push(stamp);
                self.assets.note_read(&path);
                read(&path).map_err(|cause| failure(&path, &referrers, cause))?.into()
            }
        };

        Ok(AssetFile {
            context: self,
            name,
            path,
            bytes,
            referrers,
            fallbacks: OnceCell::new(),
            stamps: stamps.into(),
        })
    }
}

fn read(path: &Path) -> io::Result<Vec<u8>> {
    match files::metadata(path)? {
        metadata if !metadata.is_file => Err(io::Error::other("it is not a file")),
        metadata if metadata.len > MOST_BYTES => Err(io::Error::other("it is larger than 1 GiB")),
        _ => files::read(path),
    }
}

fn failure(path: &Path, referrers: &[PathBuf], cause: impl fmt::Display) -> AssetError {
    AssetError { path: path.into(), line: None, cause: cause.to_string(), referrers: referrers.into() }
}

impl AssetFile<'_> {
    /// Returns the name by which [`Assets::load`] finds this file.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Returns the file's contents.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Returns the file's contents as text, with no byte-order mark and with `\n` for every kind of line ending.
    ///
    /// # Errors
    /// If the file is neither UTF-8 nor UTF-16 with a byte-order mark.
    pub fn text(&self) -> Result<String, AssetError> {
        text_file::decode(&self.bytes).map_err(|error| self.text_error(error))
    }

    pub(crate) fn text_error(&self, error: TextError) -> AssetError {
        AssetError { line: error.line, ..self.error(error.cause) }
    }

    /// Creates an error that gives `cause`, this file's path, and the files that referred to it.
    pub fn error(&self, cause: impl fmt::Display) -> AssetError {
        failure(&self.path, &self.referrers, cause)
    }

    /// Converts a `path` that is written in this file to an asset name for [`Assets::load`].
    pub fn resolve(&self, path: &str) -> String {
        let name = name::resolve(&self.name, path);
        let others = match (self.fallbacks.get(), path.strip_prefix(name::FROM_TOP)) {
            (Some(Fallbacks::Folders(folders)), Some(rest)) => {
                folders.iter().map(|folder| name::resolve(&self.name, &format!("{folder}/{rest}"))).collect()
            }
            (Some(Fallbacks::UnmarkedFromTop), None) if name::is_absolute(&self.name) => {
                vec![name::resolve("", path)]
            }
            _ => Vec::new(),
        };

        let exists = |name: &String| self.assets().find(name).is_some();
        if others.is_empty() || exists(&name) {
            name
        } else {
            others.into_iter().find(exists).unwrap_or(name)
        }
    }

    pub(crate) fn set_fallbacks(&self, fallbacks: Fallbacks) {
        self.fallbacks.get_or_init(|| fallbacks);
    }

    /// Opens another file that is part of this asset. A change to that file reloads this asset.
    ///
    /// # Errors
    /// If the other file is missing, cannot be read or is over 1 GiB.
    pub fn open(&self, path: &str) -> Result<Self, AssetError> {
        let name = self.resolve(path);
        let referrers = self.as_referrer();
        let found = self.context.find(&name, &referrers)?;
        let file = self.context.open(name, found, referrers)?;
        self.stamps.borrow_mut().extend_from_slice(&file.stamps.borrow());
        Ok(file)
    }

    /// Loads another asset that this file refers to. That asset is shared with whatever else loads it, and reloads by
    /// itself.
    ///
    /// # Errors
    /// If the other asset's file, or a file that it names, is missing, damaged, of another kind or beyond a limit.
    pub fn load<T: Loadable>(&self, path: &str) -> Result<T, AssetError> {
        let context = LoadContext::new(self.context.assets);

        // If the other asset fails, repairing its file must make this asset try again.
        context.load(self.resolve(path), self.as_referrer()).inspect_err(|_| {
            self.context.stamps.borrow_mut().extend(context.stamps.take());
        })
    }

    /// Loads another asset whose dimensions this asset depends on. A change to its file reloads it, and then this
    /// asset.
    #[cfg(any(feature = "aseprite", feature = "tiled"))]
    pub(crate) fn load_dependency<T: Loadable>(&self, path: &str) -> Result<T, AssetError> {
        let asset = self.load(path)?;
        let stamps = self.assets().bring_up_to_date::<T>(self.resolve(path));
        self.context.stamps.borrow_mut().extend(stamps);
        Ok(asset)
    }

    /// Returns a second asset that this same file holds, which is shared and reloads by itself. Unless that asset is
    /// loaded already, `create` makes it, so that the file is not parsed twice.
    #[cfg(feature = "gltf")]
    pub(crate) fn load_part<T: Loadable>(
        &self,
        create: impl Fn() -> Result<T, AssetError>,
    ) -> Result<T, AssetError> {
        // The part may be made from this file and those that it has opened, but not from a file that includes it.
        let context = LoadContext { assets: self.context.assets, stamps: self.stamps.clone() };
        let part: T = context.load_with(self.name.clone(), self.referrers.clone(), |_| create())?;

        // A part whose reload has failed belongs to an older file. Making it again gives the error.
        if self.assets().has_failed(&part) {
            create()?;
        }
        Ok(part)
    }

    /// Returns the sorted names of the files in this file's folder. Adding or removing a file there reloads this asset.
    #[cfg(feature = "tiled")]
    pub(crate) fn files_beside(&self) -> std::collections::BTreeSet<String> {
        let folder = self.name.rsplit_once('/').map_or("", |(folder, _)| folder);
        let is_absolute = name::is_absolute(&self.name);
        let sources = if is_absolute { vec![AssetSource::folder(".")] } else { self.assets().sources() };

        let folders = sources.iter().filter_map(|source| source.path_of(folder));
        self.context.stamps.borrow_mut().extend(folders.map(FileStamp::new));
        sources.iter().flat_map(|source| source.files_in(folder)).collect()
    }

    pub(crate) fn assets(&self) -> &Assets {
        self.context.assets
    }

    /// Returns the file's path on disk, or within the embedded folder.
    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// Returns the chain of referrers for a file that this file names.
    fn as_referrer(&self) -> Vec<PathBuf> {
        [std::slice::from_ref(&self.path), &self.referrers].concat()
    }
}

impl fmt::Debug for AssetFile<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("AssetFile").field(&self.path).finish()
    }
}
