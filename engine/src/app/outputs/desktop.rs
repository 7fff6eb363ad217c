//! Checks that the files which a run is to write can be written, and would destroy nothing that the run needs.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use crate::{
    app::options::Options,
    assets::Assets,
    base::error::Error,
    devtools::stats::Stats,
    input::replay::ReplayWriter,
    platform::{files, text_file},
};

/// The most symbolic links that are followed in one path, which is Linux's own limit.
const MOST_LINKS: usize = 40;

/// Fails if an output cannot be written, or would overwrite a file that must be kept. No file is changed. Finding such
/// a fault after an hour's run would be too late.
pub(crate) fn check_before_setup(options: &Options) -> Result<(), Error> {
    let mut others = Vec::from_iter(options.replay.as_deref().map(|path| ("--replay", path)));
    // A run may save over the game that it has loaded.
    #[cfg(feature = "saves")]
    others.extend(options.load_game.as_deref().map(|path| ("--load-game", path)));
    for (flag, path) in outputs(options) {
        let is_clash = |(other, other_path): &&(&str, &Path)| {
            (flag, *other) != ("--save-game", "--load-game") && is_same_file(path, other_path)
        };
        if let Some((other, _)) = others.iter().find(is_clash) {
            return Err(refusal(path, format!("{flag} and {other} name the same file")));
        } else if is_settings_file(path, options) {
            return Err(refusal(path, format!("{flag} names one of the game's settings files")));
        }

        check_writable(path).map_err(|cause| Error::Write { path: path.into(), cause })?;
        others.push((flag, path));
    }

    let check = |path: &Option<PathBuf>, check: fn(&Path) -> io::Result<()>| match path {
        Some(path) => check(path).map_err(|cause| Error::Write { path: path.clone(), cause }),
        None => Ok(()),
    };
    check(&options.record, ReplayWriter::check_replaceable)?;
    check(&options.stats, |path| text_file::refuse_newer_file(path, Stats::VERSION))
}

/// Fails if an output is a file that the game has loaded.
pub(crate) fn check_against_assets(options: &Options, assets: &Assets) -> Result<(), Error> {
    for (flag, path) in outputs(options).filter(|(_, path)| path.is_file()) {
        if assets.files_ever_read().iter().any(|asset| is_same_file(path, asset)) {
            return Err(refusal(path, format!("{flag} names a file that the game reads")));
        }
    }
    Ok(())
}

/// Lists the files that the run is to write, each with the flag that names it.
fn outputs(options: &Options) -> impl Iterator<Item = (&'static str, &Path)> {
    let named =
        [("--record", &options.record), ("--screenshot", &options.screenshot), ("--stats", &options.stats)];
    #[cfg(feature = "saves")]
    let named = named.into_iter().chain([("--save-game", &options.save_game)]);
    named.into_iter().filter_map(|(flag, path)| Some((flag, path.as_deref()?)))
}

fn refusal(path: &Path, cause: String) -> Error {
    Error::Write { path: path.into(), cause: io::Error::new(io::ErrorKind::InvalidInput, cause) }
}

fn check_writable(path: &Path) -> io::Result<()> {
    if path.is_file() {
        files::check_writable(path)
    } else if path.is_dir() {
        Err(io::ErrorKind::IsADirectory.into())
    } else if path.exists() {
        // Opening a pipe would disturb its reader.
        Ok(())
    } else {
        let place = destination(path)?;
        tempfile::tempfile_in(place.parent().ok_or(io::ErrorKind::InvalidInput)?).map(drop)
    }
}

/// Whether two paths name one regular file, which need not exist yet. A device or a pipe never counts, since it can
/// take any number of outputs.
fn is_same_file(one: &Path, other: &Path) -> bool {
    if one.exists() || other.exists() {
        return one.is_file() && other.is_file() && same_file::is_same_file(one, other).unwrap_or(false);
    }

    let [one, other] = [one, other].map(|path| destination(path).ok());
    let ignores_case = cfg!(any(windows, target_os = "macos"));
    one.zip(other).is_some_and(|(one, other)| {
        one == other || (ignores_case && one.as_os_str().eq_ignore_ascii_case(other))
    })
}

fn is_settings_file(path: &Path, options: &Options) -> bool {
    let folder = options.config_folder.as_ref().and_then(|folder| fs::canonicalize(folder).ok());
    destination(path).is_ok_and(|file| {
        file.parent() == folder.as_deref() && file.extension().is_some_and(|it| it == "ron")
    })
}

/// Returns where writing to `path` would put the file, which need not exist.
fn destination(path: &Path) -> io::Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..MOST_LINKS {
        let Ok(target) = fs::read_link(&path) else { break };
        path = path.with_file_name("").join(target);
    }

    let (folder, name) = path.parent().zip(path.file_name()).ok_or(io::ErrorKind::InvalidInput)?;
    Ok(fs::canonicalize(folder)?.join(name))
}
