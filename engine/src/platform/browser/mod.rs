//! The page that a game runs in, and the browser's console.

pub(crate) mod page;

use std::{panic, sync::Once};

use fanlight_render::internal::FileAccess;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::console;

/// Makes panics show on the page, and gives the renderer the browser's files. Later calls do nothing.
pub(crate) fn attach(files: FileAccess) {
    static ATTACHED: Once = Once::new();
    ATTACHED.call_once(|| {
        files.install();

        let usual_hook = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            page::show_failure(&format!("The game has crashed. It {panic}"));
            usual_hook(panic);
        }));
    });
}

/// Sends the log to the browser's console, unless the game has installed a logger.
pub(crate) fn install_logger() {
    if log::set_logger(&ConsoleLogger).is_ok() {
        log::set_max_level(log::LevelFilter::Warn);
    }
}

/// Returns the message of an exception.
pub(crate) fn error_text(error: &JsValue) -> String {
    error.dyn_ref::<js_sys::Error>().map_or_else(|| format!("{error:?}"), |error| error.message().into())
}

struct ConsoleLogger;

impl log::Log for ConsoleLogger {
    /// wgpu logs every back end that it tries and cannot use. Its real faults come back as errors.
    fn enabled(&self, metadata: &log::Metadata) -> bool {
        !["wgpu", "naga"].iter().any(|library| metadata.target().starts_with(library))
    }

    fn log(&self, record: &log::Record) {
        let write = match record.level() {
            _ if !self.enabled(record.metadata()) => return,
            log::Level::Error => console::error_1,
            log::Level::Warn => console::warn_1,
            _ => console::log_1,
        };
        write(&record.args().to_string().into());
    }

    fn flush(&self) {}
}
