//! Warnings that are seen whether or not the program has installed a logger.

use std::{env, fmt};

/// Logs `message` as a warning from `module`, or prints it to standard error or a browser's console if there is no logger and `RUST_LOG` is
/// not `off`.
///
/// No logger is installed here, because that would keep a test or a game from installing its own later.
pub fn show_warning(module: &str, message: fmt::Arguments) {
    let has_logger = log::max_level() != log::LevelFilter::Off;
    if has_logger || env::var_os("RUST_LOG").is_some_and(|filter| filter == "off") {
        log::warn!(target: module, "{message}");
    } else {
        #[cfg(target_family = "wasm")]
        web_sys::console::warn_1(&message.to_string().into());
        #[cfg(not(target_family = "wasm"))]
        eprintln!("warn: {message}");
    }
}
