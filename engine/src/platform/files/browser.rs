//! Files in a browser. The page's folder is the root, and also the working directory.

use std::{
    io::{self, Cursor, ErrorKind},
    path::{Component, Path, PathBuf},
};

use wasm_bindgen::prelude::*;

use super::{ASSETS_FOLDER, Metadata};
use crate::platform::browser::error_text;

#[wasm_bindgen(module = "/src/platform/files/browser.js")]
extern "C" {
    /// Keeps the game's saved files apart from those of other games on the same site.
    #[wasm_bindgen(js_name = openStorage)]
    pub(crate) fn open_storage(title: &str);

    #[wasm_bindgen(js_name = readFile, catch)]
    fn read_file(name: &str) -> Result<Option<Vec<u8>>, JsValue>;

    #[wasm_bindgen(js_name = writeFile, catch)]
    fn write_file(name: &str, bytes: &[u8]) -> Result<(), JsValue>;

    #[cfg(feature = "saves")]
    #[wasm_bindgen(js_name = removeFile)]
    fn remove_file(name: &str);

    #[wasm_bindgen(js_name = fileSize)]
    fn file_size(name: &str) -> Option<u32>;

    #[wasm_bindgen(js_name = isFolder)]
    fn is_folder(name: &str) -> bool;

    #[wasm_bindgen(js_name = listFolder)]
    fn list_folder(name: &str) -> Vec<String>;

    #[wasm_bindgen(js_name = takeStorageFault)]
    fn take_storage_fault() -> Option<String>;
}

/// The right to replace a file. The browser's storage replaces a value whole or not at all.
pub(crate) struct Replacement {
    path: PathBuf,
    bytes: Vec<u8>,
}

impl Replacement {
    pub(crate) fn begin(path: &Path) -> io::Result<Self> {
        if is_folder(&name(path)) {
            return Err(io::Error::other("it is not a file"));
        }
        Ok(Self { path: path.into(), bytes: Vec::new() })
    }

    pub(crate) fn finish(mut self, bytes: &[u8]) -> io::Result<()> {
        self.write(bytes)?;
        self.commit()
    }

    pub(crate) fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.bytes = bytes.into();
        Ok(())
    }

    pub(crate) fn commit(self) -> io::Result<()> {
        write(&self.path, self.bytes)
    }
}

/// Does nothing, since a browser's files are replaced without drafts.
pub(crate) fn remove_abandoned_drafts(_: &Path) {}

/// Succeeds, since a browser has no read-only files.
pub(crate) fn check_writable(_: &Path) -> io::Result<()> {
    Ok(())
}

pub(crate) fn read(path: &Path) -> io::Result<Vec<u8>> {
    reported(read_file(&name(path)))?.ok_or(ErrorKind::NotFound.into())
}

pub(crate) fn open(path: &Path) -> io::Result<Cursor<Vec<u8>>> {
    read(path).map(Cursor::new)
}

pub(crate) fn write(path: &Path, bytes: impl AsRef<[u8]>) -> io::Result<()> {
    reported(write_file(&name(path), bytes.as_ref()))
}

#[cfg(feature = "saves")]
pub(crate) fn remove(path: &Path) -> io::Result<()> {
    remove_file(&name(path));
    Ok(())
}

pub(crate) fn metadata(path: &Path) -> io::Result<Metadata> {
    let name = name(path);
    match file_size(&name) {
        Some(size) => Ok(Metadata { is_file: true, len: size.into(), modified: None }),
        None if is_folder(&name) => Ok(Metadata { is_file: false, len: 0, modified: None }),
        None => Err(ErrorKind::NotFound.into()),
    }
}

pub(crate) fn list(folder: &Path) -> Vec<String> {
    list_folder(&name(folder))
}

pub(crate) fn absolute(path: &Path) -> io::Result<PathBuf> {
    Ok(format!("/{}", name(path)).into())
}

pub(crate) fn canonicalize(path: &Path) -> io::Result<PathBuf> {
    metadata(path).and_then(|_| absolute(path))
}

pub(crate) fn assets_folder() -> PathBuf {
    ASSETS_FOLDER.into()
}

/// Returns the folder for settings. The whole storage is the game's own, so the title plays no part.
pub(crate) fn config_folder(_title: &str) -> Option<PathBuf> {
    Some("/settings".into())
}

pub(crate) fn data_folder(_title: &str) -> Option<PathBuf> {
    Some("/data".into())
}

/// Converts the result of using the storage, and tells the player if the storage is full or blocked.
fn reported<T>(result: Result<T, JsValue>) -> io::Result<T> {
    if let Some(fault) = take_storage_fault() {
        crate::platform::browser::page::show_notice(&fault);
    }

    result.map_err(|error| io::Error::other(error_text(&error)))
}

/// Returns a path from the root, with no leading slash, `.` or `..`.
fn name(path: &Path) -> String {
    let mut parts = Vec::new();
    for component in path.components() {
        match component {
            Component::Normal(part) => parts.push(part.to_string_lossy()),
            Component::ParentDir => _ = parts.pop(),
            Component::Prefix(_) | Component::RootDir | Component::CurDir => {}
        }
    }

    parts.join("/")
}
