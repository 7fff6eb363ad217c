//! Inhibits the screen saver while gamepads are in use. Desktops count only the keyboard and the mouse as activity.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use winit::window::Window;

use self::system::Inhibitor;

/// The time for which the screen stays awake after a pad's last input. The desktop's own delay follows.
const GRACE: Duration = Duration::from_secs(5 * 60);

/// Inhibits the screen saver for [`GRACE`] after each gamepad input.
#[derive(Default)]
pub(crate) struct ScreenSaverGuard {
    /// The time of the last gamepad input, or `None` once [`GRACE`] has passed.
    last_input: Option<Instant>,
    /// The active inhibitor. `None` while the pads are idle, and if the desktop has refused.
    inhibitor: Option<Inhibitor>,
}

impl ScreenSaverGuard {
    /// Starts, renews or ends the inhibition. Call it regularly, with whether a pad has had input since the last call.
    pub(crate) fn update(&mut self, window: &Arc<Window>, has_pad_input: bool) {
        if has_pad_input && self.last_input.replace(Instant::now()).is_none() {
            let started = Inhibitor::start(window);
            self.inhibitor =
                started.inspect_err(|cause| log::info!("the screen saver may start: {cause}")).ok();
        }

        if self.last_input.take_if(|last| last.elapsed() > GRACE).is_some() {
            self.inhibitor = None;
        }

        if let Some(inhibitor) = &mut self.inhibitor {
            inhibitor.renew();
        }
    }
}

#[cfg(any(windows, target_os = "macos"))]
mod system {
    use std::sync::Arc;

    use winit::window::Window;

    use crate::base::error::GameResult;

    pub(crate) struct Inhibitor {
        _assertion: keepawake::KeepAwake,
    }

    impl Inhibitor {
        pub(crate) fn start(_: &Arc<Window>) -> GameResult<Self> {
            let assertion =
                keepawake::Builder::default().display(true).reason("A game is being played").create();
            Ok(Self { _assertion: assertion.map_err(|cause| cause.to_string())? })
        }

        pub(crate) fn renew(&mut self) {}
    }
}

/// Inhibition on X11 and Wayland. The keepawake crate would need D-Bus, which is slow to build and which plain X
/// servers and many compositors ignore.
#[cfg(not(any(windows, target_os = "macos")))]
mod system {
    use std::{
        sync::Arc,
        time::{Duration, Instant},
    };

    use wayland_client::{
        Connection, Dispatch, Proxy, QueueHandle,
        backend::{Backend, ObjectId},
        delegate_noop,
        globals::{GlobalListContents, registry_queue_init},
        protocol::{wl_registry, wl_surface::WlSurface},
    };
    use wayland_protocols::wp::idle_inhibit::zv1::client::{
        zwp_idle_inhibit_manager_v1::ZwpIdleInhibitManagerV1, zwp_idle_inhibitor_v1::ZwpIdleInhibitorV1,
    };
    use winit::{
        raw_window_handle::{HasDisplayHandle, HasWindowHandle, RawDisplayHandle, RawWindowHandle},
        window::Window,
    };
    use x11rb::{
        connection::Connection as _,
        protocol::xproto::{ConnectionExt, ScreenSaver},
        rust_connection::RustConnection,
    };

    use crate::base::error::GameResult;

    /// The interval at which an X server is told of activity. The server's shortest delay is a second.
    const RESET_INTERVAL: Duration = Duration::from_millis(500);

    pub(crate) enum Inhibitor {
        X11 {
            connection: Box<RustConnection>,
            next_reset: Instant,
        },
        /// The window is the last field so that it is dropped last, since it keeps the display open.
        Wayland {
            inhibitor: ZwpIdleInhibitorV1,
            connection: Connection,
            _window: Arc<Window>,
        },
    }

    /// A Wayland event handler that ignores everything, since none of the objects here has an event that matters.
    struct NoEvents;

    delegate_noop!(NoEvents: ZwpIdleInhibitManagerV1);
    delegate_noop!(NoEvents: ZwpIdleInhibitorV1);

    impl Dispatch<wl_registry::WlRegistry, GlobalListContents> for NoEvents {
        fn event(
            _: &mut Self,
            _: &wl_registry::WlRegistry,
            _: wl_registry::Event,
            _: &GlobalListContents,
            _: &Connection,
            _: &QueueHandle<Self>,
        ) {
        }
    }

    impl Inhibitor {
        #[expect(unsafe_code, reason = "winit gives its Wayland objects only as pointers")]
        pub(crate) fn start(window: &Arc<Window>) -> GameResult<Self> {
            let handles = (window.display_handle()?.as_raw(), window.window_handle()?.as_raw());
            let (RawDisplayHandle::Wayland(display), RawWindowHandle::Wayland(surface)) = handles else {
                return Ok(Self::X11 {
                    connection: x11rb::connect(None)?.0.into(),
                    next_reset: Instant::now(),
                });
            };

            // SAFETY: the pointer is valid while the window lives, and the inhibitor keeps the window alive.
            let backend = unsafe { Backend::from_foreign_display(display.display.as_ptr().cast()) };
            // SAFETY: the window keeps its surface alive too.
            let surface =
                unsafe { ObjectId::from_ptr(WlSurface::interface(), surface.surface.as_ptr().cast())? };
            let connection = Connection::from_backend(backend);
            let surface = WlSurface::from_id(&connection, surface)?;

            let (globals, queue) = registry_queue_init::<NoEvents>(&connection)?;
            let manager: ZwpIdleInhibitManagerV1 = globals.bind(&queue.handle(), 1..=1, ())?;
            let inhibitor = manager.create_inhibitor(&surface, &queue.handle(), ());
            manager.destroy();
            connection.flush()?;
            Ok(Self::Wayland { inhibitor, connection, _window: Arc::clone(window) })
        }

        pub(crate) fn renew(&mut self) {
            if let Self::X11 { connection, next_reset } = self
                && *next_reset <= Instant::now()
            {
                *next_reset = Instant::now() + RESET_INTERVAL;
                // The main loop notices a lost connection by itself.
                _ = connection.force_screen_saver(ScreenSaver::RESET).map(|_| connection.flush());
            }
        }
    }

    impl Drop for Inhibitor {
        fn drop(&mut self) {
            if let Self::Wayland { inhibitor, connection, .. } = self {
                inhibitor.destroy();
                _ = connection.flush();
            }
        }
    }
}
