//! A game's windows, and the device that paints them.

use std::{sync::Arc, time::Duration};

use fanlight_render::{GpuError, GpuOptions, Renderer, WindowSurface};
use winit::{error::EventLoopError, event_loop::ActiveEventLoop, window::Window};

use super::{
    device_slot::{DeviceSlot, RetryPolicy},
    game_window::GameWindow,
    offscreen_renderer::OffscreenRenderer,
    options::Options,
};
#[cfg(feature = "gamepads")]
use crate::platform::screen_saver::ScreenSaverGuard;
use crate::{base::error::Error, game::WindowSettings, platform::task::Task};
/// A lost device is opened again at once, and then once a second, since its driver may take a while to return. After
/// ten tries with no frame to show for them, the loss ends the game.
const RETRY_POLICY: RetryPolicy = RetryPolicy { most_retries: 10, interval: Duration::from_secs(1) };

/// A graphics device, and its surface for each window.
pub(crate) struct WindowDevice {
    pub(crate) surfaces: Vec<WindowSurface>,
    pub(crate) renderer: Renderer,
}

impl WindowDevice {
    async fn open(windows: Vec<Arc<Window>>, options: GpuOptions) -> Result<Self, GpuError> {
        let (renderer, first) = WindowSurface::open(Arc::clone(&windows[0]), options).await?;
        let others = windows[1..].iter().map(|other| WindowSurface::beside(&renderer, Arc::clone(other)));
        let surfaces = [Ok(first)].into_iter().chain(others).collect::<Result<_, _>>()?;
        Ok(Self { surfaces, renderer })
    }
}

/// Opens devices. In a browser, each takes a few frames.
#[derive(Default)]
struct DeviceOpener(Option<Task<Result<WindowDevice, GpuError>>>);

impl DeviceOpener {
    /// Starts to open a device, unless one is being opened. Returns `None` until the attempt has ended.
    fn poll(
        &mut self,
        windows: &[GameWindow],
        options: GpuOptions,
    ) -> Option<Result<WindowDevice, GpuError>> {
        if let Err(loss) = windows[0].check_context() {
            self.0 = None;
            return Some(Err(loss));
        }

        let handles = Vec::from_iter(windows.iter().map(|it| Arc::clone(&it.window)));
        let opened =
            self.0.get_or_insert_with(|| Task::start(WindowDevice::open(handles, options))).take()?;
        self.0 = None;
        Some(opened)
    }
}

/// All of a game's windows, and the device that they share.
pub(crate) struct WindowSet {
    device: DeviceSlot<WindowDevice>,
    opener: DeviceOpener,
    #[cfg(feature = "gamepads")]
    pub(crate) screen_saver: ScreenSaverGuard,
    /// The windows. Only the first waits for its display's refresh, and so sets the frame rate.
    pub(crate) all: Vec<GameWindow>,
    options: GpuOptions,
}

impl WindowSet {
    /// Opens the windows, and then the device.
    pub(crate) fn open(
        event_loop: &ActiveEventLoop,
        settings: &WindowSettings,
        options: &Options,
    ) -> Result<Self, Error> {
        let all = GameWindow::open_all(event_loop, settings, options)
            .map_err(|error| window_error(error.into()))?;
        let mut opener = DeviceOpener::default();
        let device = DeviceSlot::new(opener.poll(&all, options.gpu).transpose()?, RETRY_POLICY);
        Ok(Self {
            device,
            opener,
            #[cfg(feature = "gamepads")]
            screen_saver: ScreenSaverGuard::default(),
            all,
            options: options.gpu,
        })
    }

    pub(crate) fn has_device(&self) -> bool {
        self.device.is_open()
    }

    /// Whether there is a device, and some of the first window can be seen.
    pub(crate) fn can_paint(&self) -> bool {
        self.has_device() && self.all[0].size().min_element() > 0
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
        let open = || self.opener.poll(&self.all, self.options);
        let work = |windows: &[GameWindow], device: &mut WindowDevice| {
            windows[0].check_context()?;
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
