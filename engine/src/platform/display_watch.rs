//! Detects that the connection to an X server has been lost.
//!
//! By default Xlib ends the process at once, before the game can save. On Wayland, winit's event loop ends by itself.

#[cfg(target_os = "linux")]
pub(crate) use self::xlib::DisplayWatch;

/// A placeholder for systems other than Linux, which have no display connection to lose.
#[cfg(not(target_os = "linux"))]
pub(crate) struct DisplayWatch;

#[cfg(not(target_os = "linux"))]
impl DisplayWatch {
    pub(crate) fn start(_: &winit::event_loop::EventLoop<()>) -> Option<Self> {
        None
    }

    pub(crate) fn is_lost(&self) -> bool {
        false
    }
}

#[cfg(target_os = "linux")]
#[expect(unsafe_code, reason = "winit has no way to outlast a failed connection")]
mod xlib {
    use std::{
        ffi::{c_int, c_void},
        ptr,
        sync::atomic::{AtomicBool, Ordering},
    };

    use libloading::Library;
    use winit::{
        event_loop::{EventLoop, OwnedDisplayHandle},
        raw_window_handle::{HasDisplayHandle, RawDisplayHandle},
    };

    type Display = *mut c_void;
    type SetErrorHandler = unsafe extern "C" fn(extern "C" fn(Display) -> c_int) -> *mut c_void;
    type SetExitHandler = unsafe extern "C" fn(Display, extern "C" fn(Display, *mut c_void), *mut c_void);
    type EventsQueued = unsafe extern "C" fn(Display, c_int) -> c_int;

    /// The mode in which `XEventsQueued` reads from the connection without waiting.
    const QUEUED_AFTER_READING: c_int = 1;

    static IS_LOST: AtomicBool = AtomicBool::new(false);

    /// Watches the X connection, with error handlers that keep the process alive when the connection fails.
    pub(crate) struct DisplayWatch {
        display: Display,
        events_queued: EventsQueued,
        /// The owners that keep `display` and `events_queued` valid.
        _owners: (OwnedDisplayHandle, Library),
    }

    impl DisplayWatch {
        /// Installs the handlers. Returns `None` on Wayland, and with an Xlib older than 1.7, which always ends the
        /// process.
        pub(crate) fn start(event_loop: &EventLoop<()>) -> Option<Self> {
            extern "C" fn note_loss(_: Display) -> c_int {
                IS_LOST.store(true, Ordering::Relaxed);
                0
            }
            extern "C" fn go_on(_: Display, _: *mut c_void) {}

            let connection = event_loop.owned_display_handle();
            let RawDisplayHandle::Xlib(handle) = connection.display_handle().ok()?.as_raw() else {
                return None;
            };
            let display = handle.display?.as_ptr();

            // SAFETY: winit has loaded this library already, the signatures are those of Xlib.h, and `display` is open.
            unsafe {
                let library = Library::new("libX11.so.6").ok()?;
                let events_queued = *library.get::<EventsQueued>(b"XEventsQueued").ok()?;
                library.get::<SetExitHandler>(b"XSetIOErrorExitHandler").ok()?(
                    display,
                    go_on,
                    ptr::null_mut(),
                );
                library.get::<SetErrorHandler>(b"XSetIOErrorHandler").ok()?(note_loss);
                Some(Self { display, events_queued, _owners: (connection, library) })
            }
        }

        /// Polls the connection, and returns whether it has been lost.
        pub(crate) fn is_lost(&self) -> bool {
            if !IS_LOST.load(Ordering::Relaxed) {
                // SAFETY: `_owners` keeps the library loaded and the display open. Events stay in the queue for winit.
                unsafe { (self.events_queued)(self.display, QUEUED_AFTER_READING) };
            }
            IS_LOST.load(Ordering::Relaxed)
        }
    }
}
