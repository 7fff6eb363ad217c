//! Chooses the path by which a file that is being saved refers to an asset.

use std::path::Path;

use super::{library::Assets, name};
use crate::platform::files;

/// The way that a saved file refers to an asset.
pub(crate) struct Reference {
    /// The path to write in the file.
    pub(crate) path: String,
    /// If `path` is from the root of the assets, the folder on disk that holds the asset now, relative to the file's
    /// folder.
    pub(crate) folder: Option<String>,
}

impl Assets {
    /// Returns how the file at `file` should refer to the asset called `asset`.
    ///
    /// A file and an asset in one source move together, so their path is relative. Any other asset of the game's is
    /// named from the root of the assets, which is valid on every install. An asset from outside the game goes by its
    /// place on disk.
    pub(crate) fn reference_from(&self, file: &Path, asset: &str) -> Reference {
        let file = absolute_name(file);
        let sources = self.sources();
        let folders = Vec::from_iter(sources.iter().map(|source| Some(absolute_name(&source.path_of("")?))));
        let within =
            |folder: &str, path: &str| Some(path.strip_prefix(folder)?.strip_prefix('/')?.to_owned());

        // An asset has an absolute name if the file that named it was loaded by one.
        let name =
            folders.iter().flatten().find_map(|folder| within(folder, asset)).unwrap_or_else(|| asset.into());
        if name::is_absolute(&name) {
            return Reference { path: relative(&file, &name), folder: None };
        }

        let folder = sources
            .iter()
            .position(|source| source.find(&name).is_some())
            .and_then(|it| folders[it].as_ref());
        match folder {
            Some(folder) if within(folder, &file).is_some() => Reference {
                path: relative(&file, &absolute_name(&Path::new(folder).join(name))),
                folder: None,
            },
            _ => Reference {
                path: [name::FROM_TOP, &name].concat(),
                folder: folder.map(|it| relative(&file, it)),
            },
        }
    }
}

/// Converts a path to an absolute, normalized name with forward slashes.
fn absolute_name(path: &Path) -> String {
    name::resolve("", &files::absolute(path).unwrap_or_else(|_| path.into()).to_string_lossy())
}

/// Returns the path from the folder of `file` to `to`. Both must be absolute names.
fn relative(file: &str, to: &str) -> String {
    let mut folders = Vec::from_iter(file.split('/'));
    folders.pop();
    let parts = Vec::from_iter(to.split('/'));

    let shared = folders.iter().zip(&parts).take_while(|(one, other)| one == other).count();

    // No relative path leads to another Windows drive.
    if shared == 0 && to.get(1..3) == Some(":/") {
        return to.into();
    }
    "../".repeat(folders.len() - shared) + &parts[shared..].join("/")
}
