//! Refuses the options that a page cannot obey.

use crate::{
    app::options::{Options, Windows},
    assets::Assets,
    base::error::Error,
};

/// Fails if an option needs a disk, another thread, or any number of windows but one.
pub(crate) fn check_before_setup(options: &Options) -> Result<(), Error> {
    let flags = [
        ("--headless", options.headless),
        ("--record", options.record.is_some()),
        ("--replay", options.replay.is_some()),
        ("--screenshot", options.screenshot.is_some()),
        ("--stats", options.stats.is_some()),
        ("--threads", options.threads.is_some_and(|count| count.get() > 1)),
        ("--windows", options.windows != Windows::Count(1)),
    ];
    match flags.into_iter().find(|&(_, is_used)| is_used) {
        Some((flag, _)) => Err(Error::NotInBrowser(flag)),
        None => Ok(()),
    }
}

/// Succeeds, since a run in a browser has no outputs.
pub(crate) fn check_against_assets(_: &Options, _: &Assets) -> Result<(), Error> {
    Ok(())
}
