//! The terminal that a game may have been started from.

/// Whether a person can see what is written to standard error.
#[cfg(not(target_family = "wasm"))]
pub(crate) fn is_present() -> bool {
    attach_console();
    std::io::IsTerminal::is_terminal(&std::io::stderr())
}

/// Connects the standard streams to the console that started the program. A program for Windows that opens no console
/// of its own has no streams otherwise. In a browser, makes panics show on the page. On other systems, this does nothing.
///
/// [`parse_flags`](crate::parse_flags), [`Options::from_args`](crate::Options::from_args) and
/// [`App::new`](crate::generic::AppIn::new) call this. Call it first in a `main` that parses its command line in another
/// way, so that `--help` can be seen.
#[cfg_attr(windows, expect(unsafe_code, reason = "the standard library cannot attach a console"))]
pub fn attach_console() {
    #[cfg(target_family = "wasm")]
    {
        use super::{browser, files};

        browser::attach(fanlight_render::internal::FileAccess {
            read: files::read,
            write: |path, bytes| files::write(path, bytes),
        });
    }

    #[cfg(windows)]
    {
        use windows_sys::Win32::System::Console::{ATTACH_PARENT_PROCESS, AttachConsole};

        // SAFETY: the call takes no pointer. It fails harmlessly if there is no such console, or one is attached already.
        unsafe { AttachConsole(ATTACH_PARENT_PROCESS) };
    }
}
