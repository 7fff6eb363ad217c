//! The terminal that a game may have been started from.

use std::io::{self, IsTerminal};

/// Whether a person can see what is written to standard error.
pub(crate) fn is_present() -> bool {
    attach_console();
    io::stderr().is_terminal()
}

/// Connects the standard streams to the console that started the program. A program for Windows that opens no console
/// of its own has no streams otherwise. On other systems, this does nothing.
///
/// [`Options::from_args`](crate::Options::from_args) and [`App::run`](crate::App::run) call this. Call it first in a
/// `main` that has a command-line parser of its own, so that `--help` can be seen.
#[cfg_attr(windows, expect(unsafe_code, reason = "the standard library cannot attach a console"))]
pub fn attach_console() {
    #[cfg(windows)]
    {
        use windows_sys::Win32::System::Console::{ATTACH_PARENT_PROCESS, AttachConsole};

        // SAFETY: the call takes no pointer. It fails harmlessly if there is no such console, or one is attached already.
        unsafe { AttachConsole(ATTACH_PARENT_PROCESS) };
    }
}
