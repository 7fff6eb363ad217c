//! Replaces a file atomically, for one process at a time.
//!
//! The new contents go into a temporary file beside the target, called a draft, which is then renamed. Every process
//! gives a file's draft the same name and locks the draft, so the draft is also the file's lock. A draft that is not
//! locked was left by a process that was killed.

use std::{
    collections::BTreeSet,
    fs::{self, File, OpenOptions, TryLockError},
    hash::BuildHasher,
    io::{self, ErrorKind, Write},
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
    thread,
    time::{Duration, Instant},
};

use rustc_hash::FxBuildHasher;
use same_file::Handle;

const DRAFT_PREFIX: &str = ".fanlight-draft-";
/// The longest that a save waits for another process's save of the same file.
const LOCK_TIMEOUT: Duration = Duration::from_secs(10);
/// A folder with more files than this is searched for drafts only once in a run, or saving all of its files would take
/// quadratic time.
const LARGE_FOLDER_FILES: usize = 100;
const RETRY_INTERVAL: Duration = Duration::from_millis(2);

/// The exclusive right to replace a file. If the replacement is dropped unfinished, the file stays as it was.
pub(crate) struct Replacement {
    target: PathBuf,
    draft: File,
    draft_path: PathBuf,
}

impl Replacement {
    /// Locks the file, after waiting for any other save of it. A symbolic link is followed, and a missing folder is
    /// created.
    pub(crate) fn begin(path: &Path) -> io::Result<Self> {
        let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let (folder, name) = target.parent().zip(target.file_name()).ok_or(ErrorKind::InvalidInput)?;
        if target.is_file() {
            check_writable(&target)?;
        } else if target.exists() {
            return Err(io::Error::other("it is not a file"));
        }

        fs::create_dir_all(folder)?;
        remove_abandoned_drafts(folder);

        // The draft is named by a hash, since the file's own name may leave no room for a prefix.
        let hash = FxBuildHasher.hash_one(name.to_string_lossy().to_lowercase());
        let draft_path = folder.join(format!("{DRAFT_PREFIX}{hash:016x}"));

        let deadline = Instant::now() + LOCK_TIMEOUT;
        loop {
            if let Some(draft) = claim(&draft_path)? {
                return Ok(Self { target, draft, draft_path });
            } else if Instant::now() > deadline {
                return Err(io::Error::other("another program is saving it, and has not finished"));
            }
            thread::sleep(RETRY_INTERVAL);
            remove_if_abandoned(&draft_path).ok();
        }
    }

    /// Replaces the file's contents with `bytes`, and keeps its permissions.
    pub(crate) fn finish(mut self, bytes: &[u8]) -> io::Result<()> {
        self.write(bytes)?;
        self.commit()
    }

    /// Writes the new contents to the disk, and leaves the file as it is until [`commit`](Self::commit).
    pub(crate) fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.draft.write_all(bytes)?;
        if let Ok(old) = fs::metadata(&self.target) {
            self.draft.set_permissions(old.permissions())?;
        }

        // The contents must reach the disk before the rename does, or a power cut could leave an empty file.
        self.draft.sync_all()
    }

    pub(crate) fn commit(self) -> io::Result<()> {
        fs::rename(&self.draft_path, &self.target)
    }
}

impl Drop for Replacement {
    fn drop(&mut self) {
        // After a rename, the draft's path may already hold another process's draft.
        if is_at(&self.draft, &self.draft_path) {
            fs::remove_file(&self.draft_path).ok();
        }
    }
}

/// Fails if an existing file may not be written. Without this check, a rename would replace such a file, and so would
/// the superuser.
pub(crate) fn check_writable(file: &Path) -> io::Result<()> {
    if fs::metadata(file)?.permissions().readonly() {
        return Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"));
    }
    OpenOptions::new().append(true).open(file).map(drop)
}

/// Removes the drafts that killed processes have left in a folder.
pub(crate) fn remove_abandoned_drafts(folder: &Path) {
    static LARGE_FOLDERS: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

    let mut large_folders = LARGE_FOLDERS.lock().unwrap_or_else(PoisonError::into_inner);
    if large_folders.contains(folder) {
        return;
    }

    for (number, entry) in fs::read_dir(folder).into_iter().flatten().flatten().enumerate() {
        if number == LARGE_FOLDER_FILES {
            large_folders.insert(folder.into());
        }
        let is_draft = entry.file_name().to_string_lossy().starts_with(DRAFT_PREFIX);
        if is_draft && entry.file_type().is_ok_and(|kind| kind.is_file()) {
            remove_if_abandoned(&entry.path()).ok();
        }
    }
}

/// Creates the draft and locks it. Returns `None` if another process is in the way.
fn claim(path: &Path) -> io::Result<Option<File>> {
    let draft = match File::create_new(path) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => return Ok(None),
        other => other?,
    };

    // Before the lock is taken, another process can mistake the draft for an abandoned one and remove it.
    Ok((try_lock(&draft) && is_at(&draft, path)).then_some(draft))
}

fn remove_if_abandoned(path: &Path) -> io::Result<()> {
    let draft = OpenOptions::new().write(true).open(path)?;
    if try_lock(&draft) && is_at(&draft, path) {
        fs::remove_file(path)?;
    }
    Ok(())
}

/// Tries to lock `file` without waiting. On a file system that has no locks, every attempt succeeds.
fn try_lock(file: &File) -> bool {
    !matches!(file.try_lock(), Err(TryLockError::WouldBlock))
}

/// Whether `path` still leads to the open `file`.
fn is_at(file: &File, path: &Path) -> bool {
    let open = file.try_clone().and_then(Handle::from_file);
    open.is_ok_and(|open| Handle::from_path(path).is_ok_and(|named| named == open))
}
