//! Reports warnings in the browser's console, and errors on the page.

use std::any::Any;

use crate::{
    app::options::Options,
    platform::browser::{self, page},
};

/// Reports the problems of one run.
pub(crate) struct Reporter;

impl Reporter {
    /// Installs a logger, unless the game has its own.
    pub(crate) fn install(_title: &str, _: &Options) -> Self {
        browser::install_logger();
        Self
    }

    /// Reports the error that has ended the game.
    pub(crate) fn report_error(&self, error: &str) {
        page::show_failure(&format!("The game cannot go on: {error}"));
    }

    /// Does nothing, since the panic hook has shown the panic.
    pub(crate) fn report_panic(&self, _: &(dyn Any + Send)) {}
}
