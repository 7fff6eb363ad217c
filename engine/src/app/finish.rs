//! The end of a run: the game's shutdown, and the files that are written after it.

use super::{
    driver::Driver, offscreen_renderer::OffscreenRenderer, options::Options, outputs,
    space_runtime::SpaceRuntime,
};
use crate::{
    base::error::Error,
    platform::{files, termination::Termination},
};

/// Whether a frame must be painted at the end: for a screenshot, or for the stats of a headless run, which has no
/// other frame to count.
pub(super) fn wants_last_frame(options: &Options) -> bool {
    options.screenshot.is_some() || (options.headless && options.stats.is_some())
}

/// Shuts the game down, and writes the screenshot and the stats.
pub(super) fn finish<S: SpaceRuntime>(
    options: &Options,
    driver: &mut Driver<S>,
    mut offscreen: OffscreenRenderer,
    termination: &Termination,
) -> Result<(), Error> {
    if driver.is_cancelled(termination) {
        return driver.shut_down();
    }

    #[cfg(feature = "online")]
    driver.leave_match();
    driver.stats.checksum = options.stats.is_some().then(|| driver.game.checksum());
    let last_frame = wants_last_frame(options).then(|| driver.screenshot(&mut offscreen));
    #[cfg(feature = "saves")]
    let saved = options.save_game.as_ref().map(|path| driver.game.save_file(path));
    #[cfg(feature = "saves")]
    driver.end_saves(|driver| driver.screenshot(&mut offscreen).ok());
    // This is where a game saves, so a screenshot that has failed must not prevent it.
    driver.shut_down()?;
    #[cfg(feature = "saves")]
    saved.transpose().map_err(|error| Error::Game(error.into()))?;

    outputs::check_against_assets(options, &driver.game.assets)?;
    if let Some((image, path)) = last_frame.transpose()?.zip(options.screenshot.as_ref()) {
        image.save_png(path)?;
    }

    let Some(path) = &options.stats else { return Ok(()) };
    files::write(path, driver.stats.to_json()).map_err(|cause| Error::Write { path: path.clone(), cause })
}
