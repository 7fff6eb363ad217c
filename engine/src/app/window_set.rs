//! A game's windows, and the device that paints them.

use std::{sync::Arc, time::Duration};

use fanlight_render::{GpuError, GpuOptions, Image, Rect, Renderer, WindowSurface, glam::UVec2};
use winit::{
    dpi::{LogicalSize, PhysicalPosition, PhysicalSize, Size},
    error::EventLoopError,
    event::InnerSizeWriter,
    event_loop::ActiveEventLoop,
    monitor::MonitorHandle,
    window::{Fullscreen, Window},
};

use super::{
    device_slot::{DeviceSlot, RetryPolicy},
    offscreen_renderer::OffscreenRenderer,
    options::Options,
};
use crate::base::error::Error;
#[cfg(feature = "gamepads")]
use crate::platform::screen_saver::ScreenSaverGuard;

/// Windows that share a monitor are this many pixels apart, so that each can be seen.
const CASCADE_OFFSET: i32 = 48;
/// A window that grows with the scale factor takes at most this share of its monitor's sides.
const LARGEST_SHARE: f64 = 0.9;
/// A lost device is opened again at once, and then once a second, since its driver may take a while to return. After
/// ten tries with no frame to show for them, the loss ends the game.
const RETRY_POLICY: RetryPolicy = RetryPolicy { most_retries: 10, interval: Duration::from_secs(1) };

/// An open window of the game.
pub(crate) struct GameWindow {
    pub(crate) window: Arc<Window>,
    pub(crate) occluded: bool,
    /// The size that the window keeps when its scale factor changes, unless it follows the scale factor.
    kept_size: Option<PhysicalSize<u32>>,
    /// The pixels of the text field for which input methods are switched on.
    typed_field: Option<Rect>,
}

impl GameWindow {
    pub(crate) fn note_resized(&mut self, size: PhysicalSize<u32>) {
        self.kept_size = self.kept_size.map(|_| size);
    }

    /// Answers a change of scale factor. On Wayland, every window starts at 1 and then has such a change.
    pub(crate) fn keep_size(&self, mut writer: InnerSizeWriter) {
        if let Some(size) = self.kept_size {
            // This fails only after the event has been handled.
            _ = writer.request_inner_size(size);
        }
    }

    /// Switches input methods on while there is a `typed_field`, with their candidates beside it. At other times an
    /// input method would swallow the keys that play the game.
    pub(crate) fn offer_input_method(&mut self, typed_field: Option<Rect>) {
        if typed_field.is_some() != self.typed_field.is_some() {
            self.window.set_ime_allowed(typed_field.is_some());
        }
        if let Some(field) = typed_field.filter(|_| typed_field != self.typed_field) {
            let corner = PhysicalPosition::new(field.min.x, field.min.y);
            self.window.set_ime_cursor_area(corner, PhysicalSize::new(field.size().x, field.size().y));
        }
        self.typed_field = typed_field;
    }

    /// The window's size in pixels, or zero while none of the window can be seen.
    pub(crate) fn size(&self) -> UVec2 {
        let size = self.window.inner_size();
        // X11 does not report a minimized window as occluded.
        let is_hidden = self.occluded || self.window.is_minimized() == Some(true);
        if is_hidden { UVec2::ZERO } else { UVec2::new(size.width, size.height) }
    }
}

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
    pub(crate) fn open(event_loop: &ActiveEventLoop, title: &str, options: &Options) -> Result<Self, Error> {
        // winit would panic on a size that X11 cannot hold.
        let size = options.size.clamp(UVec2::ONE, UVec2::splat(Image::MAX_SIDE));

        let mut monitors: Vec<_> = event_loop.available_monitors().collect();
        monitors.sort_by_key(|monitor| (monitor.position().x, monitor.position().y));
        let count = options.windows.count(monitors.len());

        let create = |index: usize| {
            // A lone window goes wherever the desktop would put it.
            let monitor = monitors.iter().cycle().nth(index).filter(|_| count > 1);
            let kept_size = (!options.size_follows_scale).then(|| PhysicalSize::new(size.x, size.y));
            let likely_monitor =
                || monitor.cloned().or_else(|| event_loop.primary_monitor()).or(monitors.first().cloned());

            let mut attributes = Window::default_attributes()
                .with_title(if index == 0 { title.to_owned() } else { format!("{title} {}", index + 1) })
                .with_inner_size(kept_size.map_or_else(|| scaled(size, likely_monitor()), Size::from))
                .with_fullscreen(options.fullscreen.then(|| Fullscreen::Borderless(monitor.cloned())));
            if let Some(corner) = monitor.map(|monitor| monitor.position()) {
                let offset = CASCADE_OFFSET * (1 + index / monitors.len()) as i32;
                attributes =
                    attributes.with_position(PhysicalPosition::new(corner.x + offset, corner.y + offset));
            }

            let window = event_loop.create_window(attributes).map_err(|error| window_error(error.into()))?;
            Ok(GameWindow { window: Arc::new(window), occluded: false, kept_size, typed_field: None })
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

    /// Runs `work`, which returns whether it has painted the first window, and returns that answer. While the device is
    /// lost, nothing is painted and the answer is `false`.
    pub(crate) fn paint(
        &mut self,
        work: impl FnOnce(&[GameWindow], &mut WindowDevice) -> Result<bool, Error>,
    ) -> Result<bool, Error> {
        let open = || WindowDevice::open(&self.all, self.options);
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

/// Returns `size` in logical points, so that the window grows with the scale factor, but only as far as it fits the
/// monitor.
fn scaled(size: UVec2, monitor: Option<MonitorHandle>) -> Size {
    let size = size.as_dvec2();
    let shrinking = monitor.map_or(1.0, |monitor| {
        let room = UVec2::new(monitor.size().width, monitor.size().height).as_dvec2() * LARGEST_SHARE;
        ((room / size).min_element().max(1.0) / monitor.scale_factor()).min(1.0)
    });
    LogicalSize::new(size.x * shrinking, size.y * shrinking).into()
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
