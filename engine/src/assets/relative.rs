//! The path by which a file that is being written can name an asset.

use std::path::{self, Path};

use super::{library::Assets, name};

/// How a file names an asset.
pub(crate) struct Reference {
    pub(crate) path: String,
    /// For a path from the top of the assets, the folder on disk that has the asset now, from the file's own.
    pub(crate) folder: Option<String>,
}

impl Assets {
    /// A file and an asset in one source move together, so the path is relative. Any other asset of the game's is named from the
    /// top of the assets, which holds on every install. An asset from outside the game goes by its place on disk.
    pub(crate) fn reference_from(&self, file: &Path, asset: &str) -> Reference {
        let file = tidy(file);
        let sources = self.sources();
        let folders = Vec::from_iter(sources.iter().map(|source| Some(tidy(&source.path_of("")?))));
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
            Some(folder) if within(folder, &file).is_some() => {
                Reference { path: relative(&file, &tidy(&Path::new(folder).join(name))), folder: None }
            }
            _ => Reference {
                path: [name::FROM_TOP, &name].concat(),
                folder: folder.map(|it| relative(&file, it)),
            },
        }
    }
}

fn tidy(path: &Path) -> String {
    name::resolve("", &path::absolute(path).unwrap_or_else(|_| path.into()).to_string_lossy())
}

fn relative(file: &str, to: &str) -> String {
    let (mut folders, parts) = (Vec::from_iter(file.split('/')), Vec::from_iter(to.split('/')));
    folders.pop();
    let shared = folders.iter().zip(&parts).take_while(|(one, other)| one == other).count();
    if shared == 0 && to.get(1..3) == Some(":/") {
        return to.into();
    }
    "../".repeat(folders.len() - shared) + &parts[shared..].join("/")
}
