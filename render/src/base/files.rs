//! The way that this crate reads and writes whole files.

use std::{fs, io, path::Path, sync::OnceLock};

static INSTALLED: OnceLock<FileAccess> = OnceLock::new();

/// The functions that read and write whole files. The engine installs its own in a browser, which has no disk.
#[derive(Clone, Copy, Debug)]
pub struct FileAccess {
    /// Reads a whole file.
    pub read: fn(&Path) -> io::Result<Vec<u8>>,
    /// Replaces a file's contents.
    pub write: fn(&Path, &[u8]) -> io::Result<()>,
}

impl FileAccess {
    /// Makes this crate use these functions from now on. Only the first call has an effect.
    pub fn install(self) {
        INSTALLED.get_or_init(|| self);
    }

    pub(crate) fn current() -> Self {
        let disk = Self { read: |path| fs::read(path), write: |path, bytes| fs::write(path, bytes) };
        INSTALLED.get().copied().unwrap_or(disk)
    }
}
