//! The path by which a file that is being written can name an asset.

use std::path::{self, Path};

use super::{Assets, name, source::Found};

impl Assets {
    /// It goes by names if `file` is in a source, since those hold once both are built into the program, and otherwise by
    /// their places on disk.
    pub(crate) fn path_from(&self, file: &Path, asset: &str) -> String {
        let (sources, file) = (self.sources(), tidy(file));
        let own_name =
            sources.iter().find_map(|source| file.strip_prefix(&(tidy(&source.path_of("")?) + "/")));
        let is_inside = !(asset.starts_with("../") || Path::new(asset).has_root());
        match (own_name, sources.iter().find_map(|source| source.find(asset))) {
            (Some(own_name), _) if is_inside => relative(own_name, asset),
            (_, Some(Found::OnDisk(place))) => relative(&file, &tidy(&place)),
            _ => asset.into(),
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
