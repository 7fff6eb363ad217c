//! Lists every file that a game could load.

use std::{
    collections::{BTreeMap, BTreeSet},
    io::{self, Read},
    path::{Path, PathBuf},
};

use include_dir::{Dir, DirEntry};
use unicode_normalization::UnicodeNormalization;

use super::{
    library::Assets,
    source::{AssetSource, FoundFile, SourceKind},
};
use crate::platform::files;

/// A file of one of the sources.
pub(crate) struct SourceFile(FoundFile);

impl SourceFile {
    pub(crate) fn open(&self) -> io::Result<Box<dyn Read>> {
        Ok(match &self.0 {
            FoundFile::OnDisk(path) => Box::new(files::open(path)?),
            FoundFile::Embedded(file) => Box::new(file.contents()),
        })
    }
}

impl Assets {
    /// Returns the file that each name would load. Names that are alike count as one, and the files that systems and editors
    /// leave in folders are left out.
    pub(crate) fn all_files(&self) -> BTreeMap<String, SourceFile> {
        let mut found = Vec::new();
        for AssetSource(source) in self.sources() {
            match source {
                SourceKind::Folder(folder) => list_folder(&folder, "", &mut BTreeSet::new(), &mut found),
                SourceKind::Embedded(folder) => list_embedded(folder, &mut found),
            }
        }

        // Of two with one name, the map keeps the later.
        let assets = found.into_iter().rev().filter(|(name, _)| !name.split('/').any(is_litter));
        assets.map(|(name, file)| (name.to_lowercase().nfc().collect(), SourceFile(file))).collect()
    }
}

fn is_litter(name: &str) -> bool {
    name.starts_with('.')
        || name.ends_with('~')
        || ["thumbs.db", "desktop.ini"].iter().any(|it| name.eq_ignore_ascii_case(it))
}

/// `visited` keeps links from leading in a circle.
fn list_folder(
    folder: &Path,
    prefix: &str,
    visited: &mut BTreeSet<PathBuf>,
    found: &mut Vec<(String, FoundFile)>,
) {
    if !files::canonicalize(folder).is_ok_and(|real| visited.insert(real)) {
        return;
    }

    for name in BTreeSet::from_iter(files::list(folder)).into_iter().filter(|name| !is_litter(name)) {
        let path = folder.join(&name);
        if files::metadata(&path).is_ok_and(|metadata| metadata.is_file) {
            found.push((format!("{prefix}{name}"), FoundFile::OnDisk(path)));
        } else {
            list_folder(&path, &format!("{prefix}{name}/"), visited, found);
        }
    }
}

fn list_embedded(folder: &'static Dir, found: &mut Vec<(String, FoundFile)>) {
    for entry in folder.entries() {
        match entry {
            DirEntry::Dir(inner) => list_embedded(inner, found),
            DirEntry::File(file) => {
                found.push((file.path().to_string_lossy().into(), FoundFile::Embedded(file)))
            }
        }
    }
}
