//! Files on disk.

use std::{
    env, fs, io,
    path::{Path, PathBuf},
};
pub(crate) use std::{
    fs::{canonicalize, read, write},
    path::absolute,
};

#[cfg(feature = "saves")]
pub(crate) use std::fs::remove_file as remove;

use directories::ProjectDirs;

use super::{ASSETS_FOLDER, Metadata};

/// Opens a file for reading.
pub(crate) fn open(path: &Path) -> io::Result<fs::File> {
    fs::File::open(path)
}

pub(crate) fn metadata(path: &Path) -> io::Result<Metadata> {
    let metadata = fs::metadata(path)?;
    Ok(Metadata { is_file: metadata.is_file(), len: metadata.len(), modified: metadata.modified().ok() })
}

/// Returns the names in a folder, in no particular order. A folder that cannot be read has none.
pub(crate) fn list(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).into_iter().flatten();
    entries.filter_map(|entry| entry.ok()?.file_name().into_string().ok()).collect()
}

/// Returns the folder of assets beside the executable, or else that of the crate which the executable belongs to.
pub(crate) fn assets_folder() -> PathBuf {
    let executable = env::current_exe().unwrap_or_default();
    let beside = executable.with_file_name(ASSETS_FOLDER);
    let crates = env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from).into_iter();
    let crates =
        crates.chain(executable.ancestors().filter(|it| it.join("Cargo.toml").is_file()).map(Into::into));
    let places = Vec::from_iter([beside].into_iter().chain(crates.map(|folder| folder.join(ASSETS_FOLDER))));

    // If none exists, errors should point to where a programmer would put the folder.
    places.iter().find(|place| place.is_dir()).or(places.get(1)).unwrap_or(&places[0]).clone()
}

/// Returns the system's folder for the settings of the game with this title.
pub(crate) fn config_folder(title: &str) -> Option<PathBuf> {
    Some(folders(title)?.config_dir().into())
}

/// Returns the system's folder for the other files that the game with this title keeps for its user.
pub(crate) fn data_folder(title: &str) -> Option<PathBuf> {
    Some(folders(title)?.data_dir().into())
}

fn folders(title: &str) -> Option<ProjectDirs> {
    // A file system might refuse any other character.
    let name = String::from_iter(title.chars().filter(|&it| it.is_alphanumeric() || " -_".contains(it)));
    let name = if name.trim().is_empty() { "Fanlight game" } else { name.trim() };
    ProjectDirs::from("", "", name)
}
