//! Helpers for the files that the viewer reads and writes.

use std::{
    error::Error,
    fs,
    path::{Path, PathBuf},
};

use fanlight::{Assets, prelude::*};

/// A result with any error.
pub(crate) type Fallible<T> = Result<T, Box<dyn Error + Send + Sync>>;

/// Returns the last part of a path.
pub(crate) fn name_of(file: &Path) -> String {
    file.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// Fails if writing to `out` would replace a file that has been loaded. `writing` and `result` are words for the
/// error message, such as "saving" and "scene".
pub(crate) fn protect_sources(assets: &Assets, out: &Path, writing: &str, result: &str) -> GameResult {
    let is_out = |source: &PathBuf| {
        fs::canonicalize(out).is_ok_and(|out| fs::canonicalize(source).is_ok_and(|it| it == out))
    };
    match assets.files().into_iter().find(is_out) {
        Some(source) => Err(format!(
            "{writing} there would replace {}, which the {result} is made from",
            source.display()
        )
        .into()),
        None => Ok(()),
    }
}
