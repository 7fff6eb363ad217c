//! A game's windows, and the device that paints them.

use std::{sync::Arc, time::Duration};

use fanlight_render::{GpuError, GpuOptions, Renderer, WindowSurface};
use winit::{
    dpi::PhysicalPosition, error::EventLoopError, event_loop::ActiveEventLoop, monitor::MonitorHandle,
};

use super::{
    device_slot::{DeviceSlot, RetryPolicy},
    game_window::{GameWindow, Spot},
    offscreen_renderer::OffscreenRenderer,
    options::Options,
};
#[cfg(feature = "gamepads")]
use crate::platform::screen_saver::ScreenSaverGuard;
use crate::{base::error::Error, game::WindowSettings};

/// Windows that share a monitor are this many pixels apart, so that each can be seen.
const CASCADE_OFFSET: i32 = 48;
/// A lost device is opened again at once, and then once a second, since its driver may take a while to return. After
/// ten tries with no frame to show for them, the loss ends the game.
const RETRY_POLICY: RetryPolicy = RetryPolicy { most_retries: 10, interval: Duration::from_secs(1) };

/// A graphics device, and its surface for each window.
pub(crate) struct WindowDevice {
    pub(crate) surfaces: Vec<WindowSurface>,
    pub(crate) renderer: Renderer,
}

impl WindowDevice {
    fn open(windows: &[GameWindow], options: GpuOptions) -> Result<Self, GpuError> {
        let (renderer, first) =
            pollster::block_on(WindowSurface::open(Arc::clone(&windows[0].window), options))?;
        let others =
            windows[1..].iter().map(|other| WindowSurface::beside(&renderer, Arc::clone(&other.window)));
        let surfaces = [Ok(first)].into_iter().chain(others).collect::<Result<_, _>>()?;

        Ok(Self { surfaces, renderer })
    }
}

/// All of a game's windows, and the device that they share.
pub(crate) struct WindowSet {
    device: DeviceSlot<WindowDevice>,
    #[cfg(feature = "gamepads")]
    pub(crate) screen_saver: ScreenSaverGuard,
    /// The windows. Only the first waits for its display's refresh, and so sets the frame rate.
    pub(crate) all: Vec<GameWindow>,
    options: GpuOptions,
}

impl WindowSet {
    /// Opens the windows, on the monitors in turn from left to right, and then the device.
    pub(crate) fn open(
        event_loop: &ActiveEventLoop,
        settings: &WindowSettings,
        options: &Options,
    ) -> Result<Self, Error> {
        let mut monitors: Vec<_> = event_loop.available_monitors().collect();
        monitors.sort_by_key(|monitor| (monitor.position().x, monitor.position().y));
        let count = options.windows.count(monitors.len());

        let create = |index: usize| {
            // A lone window goes wherever the desktop would put it.
            let monitor = monitors.iter().cycle().nth(index).filter(|_| count > 1);
            let corner = monitor.map(MonitorHandle::position).map(|corner| {
                let offset = CASCADE_OFFSET * (1 + index / monitors.len()) as i32;
                PhysicalPosition::new(corner.x + offset, corner.y + offset)
            });

            let monitor =
                monitor.cloned().or_else(|| event_loop.primary_monitor()).or(monitors.first().cloned());
            GameWindow::open(
                event_loop,
                index,
                Spot { monitor, corner },
                settings,
                options.size_follows_scale,
            )
            .map_err(|error| window_error(error.into()))
        };
        let all = (0..count).map(create).collect::<Result<Vec<_>, Error>>()?;

        let device = DeviceSlot::new(Some(WindowDevice::open(&all, options.gpu)?), RETRY_POLICY);
        Ok(Self {
            device,
            #[cfg(feature = "gamepads")]
            screen_saver: ScreenSaverGuard::default(),
            all,
            options: options.gpu,
        })
    }

    /// Sets whether the first window waits for its display's refresh.
    pub(crate) fn set_vsync(&mut self, vsync: bool) {
        self.options.vsync = vsync;
    }

    /// Runs `work`, which returns whether it has painted the first window, and returns that answer. While the device is
    /// lost, nothing is painted and the answer is `false`.
    pub(crate) fn paint(
        &mut self,
        work: impl FnOnce(&[GameWindow], &mut WindowDevice) -> Result<bool, Error>,
    ) -> Result<bool, Error> {
        let open = || WindowDevice::open(&self.all, self.options);
        let work = |windows: &[GameWindow], device: &mut WindowDevice| {
            device.surfaces[0].set_vsync(self.options.vsync);
            work(windows, device)
        };
        let has_painted = self.device.attempt(open, |device| work(&self.all, device))?.unwrap_or(false);

        if has_painted {
            self.device.reset_retries();
        }
        Ok(has_painted)
    }

    /// Closes the surfaces and hands over the device, for a last frame. The windows must outlive the device.
    pub(crate) fn take_offscreen_renderer(&mut self) -> OffscreenRenderer {
        OffscreenRenderer::new(self.options, self.device.take().map(|device| device.renderer))
    }
}

/// Converts winit's error to one that a player can read.
pub(crate) fn window_error(error: EventLoopError) -> Error {
    Error::Window(match error {
        // winit starts this message with a place in its own source.
        EventLoopError::Os(error) => {
            let message = error.to_string();
            let cause = message.split_once(": ").map_or(&*message, |(_, cause)| cause);
            cause.trim_end_matches('.').to_owned()
        }
        other => other.to_string(),
    })
}
