use std::{
    borrow::Cow,
    cell::{OnceCell, RefCell},
    fmt, fs, io,
    path::{Path, PathBuf},
};

use super::{
    error::AssetError,
    handle::Loadable,
    library::Assets,
    name,
    source::{AssetSource, Found, Stamp},
};
use crate::platform::text_file::{self, TextError};

const MOST_BYTES: u64 = 1 << 30;
/// Files that name each other in a circle end here.
const MOST_REFERRERS: usize = 32;

/// One call of [`Load::load`](super::Load::load), with all the files that it opens.
pub(super) struct Reading<'a> {
    pub(super) assets: &'a Assets,
    /// The files that it would have to be done again for.
    pub(super) stamps: RefCell<Vec<Stamp>>,
}

/// A file that is being loaded, and the way to those that it names.
///
/// Paths in it are taken from its own folder, and may have either kind of slash.
pub struct AssetFile<'a> {
    reading: &'a Reading<'a>,
    name: String,
    path: PathBuf,
    bytes: Cow<'static, [u8]>,
    referrers: Vec<PathBuf>,
    fallbacks: OnceCell<Fallbacks>,
}

/// Where else a scene file's assets may be.
pub(crate) enum Fallbacks {
    /// The folders that the top of the assets stood for when the file was saved, for a program that has other sources.
    Folders(Vec<String>),
    /// In a file outside the sources, version 1 named an embedded asset from the top of the assets, with no mark.
    UnmarkedFromTop,
}

impl Assets {
    /// An absolute name needs no source.
    fn find(&self, name: &str) -> Option<Found> {
        match name::is_absolute(name) {
            true => AssetSource::folder(".").find(name),
            false => self.sources().iter().find_map(|source| source.find(name)),
        }
    }
}

impl<'a> Reading<'a> {
    pub(super) fn new(assets: &'a Assets) -> Self {
        Self { assets, stamps: RefCell::default() }
    }

    pub(super) fn find(&self, name: &str, referrers: &[PathBuf]) -> Result<Found, AssetError> {
        self.assets.find(name).ok_or_else(|| {
            let sources = self.assets.sources();
            let paths = Vec::from_iter(sources.iter().filter_map(|source| source.path_of(name)));
            self.stamps.borrow_mut().extend(paths.iter().cloned().map(Stamp::new));
            let path = if sources.len() == 1 { paths.first().cloned() } else { None };
            failure(&path.unwrap_or(name.into()), referrers, "there is no such file")
        })
    }

    pub(super) fn open(
        &'a self,
        name: String,
        found: Found,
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
        let bytes = match found {
            Found::Embedded(file) => file.contents().into(),
            Found::OnDisk(path) => {
                self.stamps.borrow_mut().push(Stamp::new(path.clone()));
                self.assets.note_read(&path);
                read(&path).map_err(|cause| failure(&path, &referrers, cause))?.into()
            }
        };
        Ok(AssetFile { reading: self, name, path, bytes, referrers, fallbacks: OnceCell::new() })
    }
}

fn read(path: &Path) -> io::Result<Vec<u8>> {
    match fs::metadata(path)? {
        metadata if !metadata.is_file() => Err(io::Error::other("it is not a file")),
        metadata if metadata.len() > MOST_BYTES => Err(io::Error::other("it is larger than 1 GiB")),
        _ => fs::read(path),
    }
}

fn failure(path: &Path, referrers: &[PathBuf], cause: impl fmt::Display) -> AssetError {
    AssetError { path: path.into(), line: None, cause: cause.to_string(), referrers: referrers.into() }
}

impl AssetFile<'_> {
    /// The name that [`Assets::load`] knows it by.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What it holds.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// What it holds as text, with no byte-order mark and with `\n` for every kind of line ending.
    ///
    /// # Errors
    /// If it is neither UTF-8 nor marked UTF-16.
    pub fn text(&self) -> Result<String, AssetError> {
        text_file::decode(&self.bytes).map_err(|error| self.text_error(error))
    }

    pub(crate) fn text_error(&self, error: TextError) -> AssetError {
        AssetError { line: error.line, ..self.error(error.cause) }
    }

    /// An error that names this file, and what led to it.
    pub fn error(&self, cause: impl fmt::Display) -> AssetError {
        failure(&self.path, &self.referrers, cause)
    }

    /// The name of the asset that a `path` in this file stands for.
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

    /// Another file that is part of this asset. A change to it reloads this one.
    ///
    /// # Errors
    /// If it is missing, cannot be read or is over 1 GiB.
    pub fn open(&self, path: &str) -> Result<Self, AssetError> {
        let (name, referrers) = (self.resolve(path), self.as_referrer());
        let found = self.reading.find(&name, &referrers)?;
        self.reading.open(name, found, referrers)
    }

    /// Another asset, which is shared with whatever else loads it, and reloads by itself.
    ///
    /// # Errors
    /// As [`Assets::load`].
    pub fn load<T: Loadable>(&self, path: &str) -> Result<T, AssetError> {
        let reading = Reading::new(self.reading.assets);
        // If it fails, mending it must make this asset try again.
        reading.load(self.resolve(path), self.as_referrer()).inspect_err(|_| {
            self.reading.stamps.borrow_mut().extend(reading.stamps.take());
        })
    }

    /// As [`load`](Self::load), for an asset that this one is measured by. A change to its file reloads both, in order.
    #[cfg(any(feature = "aseprite", feature = "tiled"))]
    pub(crate) fn load_dependency<T: Loadable>(&self, path: &str) -> Result<T, AssetError> {
        let asset = self.load(path)?;
        let stamps = self.assets().bring_up_to_date::<T>(self.resolve(path));
        self.reading.stamps.borrow_mut().extend(stamps);
        Ok(asset)
    }

    /// The names of the files in this file's folder, in order. Adding or removing one reloads this asset.
    #[cfg(feature = "tiled")]
    pub(crate) fn files_beside(&self) -> std::collections::BTreeSet<String> {
        let folder = self.name.rsplit_once('/').map_or("", |(folder, _)| folder);
        let is_absolute = name::is_absolute(&self.name);
        let sources = if is_absolute { vec![AssetSource::folder(".")] } else { self.assets().sources() };
        let folders = sources.iter().filter_map(|source| source.path_of(folder));
        self.reading.stamps.borrow_mut().extend(folders.map(Stamp::new));
        sources.iter().flat_map(|source| source.files_in(folder)).collect()
    }

    pub(crate) fn assets(&self) -> &Assets {
        self.reading.assets
    }

    /// Where it is on disk, or in the program.
    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    fn as_referrer(&self) -> Vec<PathBuf> {
        [std::slice::from_ref(&self.path), &self.referrers].concat()
    }
}

impl fmt::Debug for AssetFile<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("AssetFile").field(&self.path).finish()
    }
}
