//! A window on a desktop.

use std::sync::Arc;

use fanlight_render::{GpuError, Image, Rect, glam::UVec2};
use winit::{
    dpi::{LogicalSize, PhysicalPosition, PhysicalSize, Size},
    error::OsError,
    event::WindowEvent,
    event_loop::ActiveEventLoop,
    monitor::MonitorHandle,
    window::{CursorGrabMode, Fullscreen, Icon, Window},
};

use crate::{
    app::options::Options,
    base::warning,
    game::{Cursor, WindowSettings},
};

/// A window that grows with the scale factor takes at most this share of its monitor's sides.
const LARGEST_SHARE: f64 = 0.9;

/// Windows that share a monitor are this many pixels apart, so that each can be seen.
const CASCADE_OFFSET: i32 = 48;

/// Where a window opens.
struct Spot {
    /// The monitor that the window is expected to be on.
    monitor: Option<MonitorHandle>,
    /// The window's top left corner, or `None` to leave the place to the desktop.
    corner: Option<PhysicalPosition<i32>>,
}

/// An open window of the game.
pub(crate) struct GameWindow {
    pub(crate) window: Arc<Window>,
    occluded: bool,
    /// The window's number among the game's windows, from 0.
    index: usize,
    /// The settings that the window was last given.
    settings: WindowSettings,
    /// Whether the cursor is confined to the window, on a system that cannot lock it in place.
    is_confining: bool,
    /// The size that the window keeps when its scale factor changes, unless it follows the scale factor.
    kept_size: Option<PhysicalSize<u32>>,
    /// The pixels of the text field for which input methods are switched on.
    typed_field: Option<Rect>,
}

impl GameWindow {
    /// Opens the game's windows, on the monitors in turn from left to right.
    pub(crate) fn open_all(
        event_loop: &ActiveEventLoop,
        settings: &WindowSettings,
        options: &Options,
    ) -> Result<Vec<Self>, OsError> {
        let mut monitors: Vec<_> = event_loop.available_monitors().collect();
        monitors.sort_by_key(|monitor| (monitor.position().x, monitor.position().y));
        let count = options.windows.count(monitors.len());

        let open = |index: usize| {
            // A lone window goes wherever the desktop would put it.
            let monitor = monitors.iter().cycle().nth(index).filter(|_| count > 1);
            let corner = monitor.map(MonitorHandle::position).map(|corner| {
                let offset = CASCADE_OFFSET * (1 + index / monitors.len()) as i32;
                PhysicalPosition::new(corner.x + offset, corner.y + offset)
            });
            let monitor =
                monitor.cloned().or_else(|| event_loop.primary_monitor()).or(monitors.first().cloned());
            Self::open(event_loop, index, Spot { monitor, corner }, settings, options.size_follows_scale)
        };
        (0..count).map(open).collect()
    }

    fn open(
        event_loop: &ActiveEventLoop,
        index: usize,
        spot: Spot,
        settings: &WindowSettings,
        follows_scale: bool,
    ) -> Result<Self, OsError> {
        let kept_size = (!follows_scale).then(|| physical(settings.size));
        let own_monitor = spot.monitor.clone().filter(|_| spot.corner.is_some());
        let mut attributes = Window::default_attributes()
            .with_title(numbered(&settings.title, index))
            .with_window_icon(settings.icon.as_ref().and_then(icon))
            .with_inner_size(kept_size.map_or_else(|| scaled(settings.size, spot.monitor), Size::from))
            .with_fullscreen(settings.is_fullscreen.then_some(Fullscreen::Borderless(own_monitor)));
        attributes.position = spot.corner.map(Into::into);

        let window = Arc::new(event_loop.create_window(attributes)?);
        let settings = WindowSettings { cursor: Cursor::Visible, ..settings.clone() };
        Ok(Self {
            window,
            occluded: false,
            index,
            settings,
            is_confining: false,
            kept_size,
            typed_field: None,
        })
    }

    /// Makes the window follow whatever has changed in `wanted`. `cursor` takes the place of the settings' own.
    pub(crate) fn apply(&mut self, wanted: &WindowSettings, cursor: Cursor) {
        let Self { window, settings, .. } = self;
        if wanted.title != settings.title {
            window.set_title(&numbered(&wanted.title, self.index));
            settings.title.clone_from(&wanted.title);
        }
        if wanted.icon != settings.icon {
            window.set_window_icon(wanted.icon.as_ref().and_then(icon));
            settings.icon.clone_from(&wanted.icon);
        }
        if wanted.is_fullscreen != settings.is_fullscreen {
            window.set_fullscreen(
                wanted.is_fullscreen.then(|| Fullscreen::Borderless(window.current_monitor())),
            );
            settings.is_fullscreen = wanted.is_fullscreen;
        }

        // A size that is chosen in full screen waits until the window is back.
        if wanted.size != settings.size && !wanted.is_fullscreen {
            self.kept_size = self.kept_size.map(|_| physical(wanted.size));
            let size =
                self.kept_size.map_or_else(|| scaled(wanted.size, window.current_monitor()), Size::from);
            // Each frame asks the window for its real size.
            _ = window.request_inner_size(size);
            settings.size = wanted.size;
        }
        self.set_cursor(if self.window.has_focus() { cursor } else { Cursor::Visible });
    }

    /// Returns whether the window is full screen, which the desktop may have changed by itself.
    pub(crate) fn check_fullscreen(&mut self) -> bool {
        self.settings.is_fullscreen = self.window.fullscreen().is_some();
        self.settings.is_fullscreen
    }

    /// Returns false. winit reports a desktop's changes of full screen late, so they cannot be told from the game's own.
    pub(crate) fn has_left_fullscreen(&mut self) -> bool {
        false
    }

    /// Succeeds, since on a desktop the device reports its own loss.
    pub(crate) fn check_context(&self) -> Result<(), GpuError> {
        Ok(())
    }

    /// Returns the factor on the mouse's reported motion. An X server reports each motion twice while the cursor is
    /// confined: once for the grab, and once for the root window.
    pub(crate) fn motion_factor(&self) -> f32 {
        if self.is_confining && cfg!(target_os = "linux") { 0.5 } else { 1.0 }
    }

    fn set_cursor(&mut self, cursor: Cursor) {
        if cursor == self.settings.cursor {
            return;
        }

        // No system has both ways of holding the cursor.
        let grab = |mode| self.window.set_cursor_grab(mode);
        let is_captured = cursor == Cursor::Captured;
        let result = grab(if is_captured { CursorGrabMode::Locked } else { CursorGrabMode::None });
        self.is_confining = is_captured && result.is_err() && grab(CursorGrabMode::Confined).is_ok();
        self.window.set_cursor_visible(cursor == Cursor::Visible);

        // A grab fails while the desktop is still using the mouse, as for the click that gave the focus. It is tried again.
        let is_settled = result.is_ok() || self.is_confining || !is_captured;
        self.settings.cursor = if is_settled { cursor } else { Cursor::Hidden };
    }

    /// Follows the events that are about the window itself.
    pub(crate) fn observe(&mut self, event: &mut WindowEvent) {
        match (event, self.kept_size) {
            (WindowEvent::Occluded(occluded), _) => self.occluded = *occluded,
            (WindowEvent::Resized(size), Some(_)) => self.kept_size = Some(*size),
            // On Wayland, every window starts at a factor of 1 and then has such a change.
            (WindowEvent::ScaleFactorChanged { inner_size_writer, .. }, Some(size)) => {
                // This fails only after the event has been handled.
                _ = inner_size_writer.request_inner_size(size);
            }
            _ => {}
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

fn numbered(title: &str, index: usize) -> String {
    // X11 cannot hold a title with a null character, and winit would panic.
    let title = title.replace('\0', "");
    if index == 0 { title } else { format!("{title} {}", index + 1) }
}

fn icon(image: &Image) -> Option<Icon> {
    let bytes = image.pixels().iter().flat_map(|color| [color.r, color.g, color.b, color.a]).collect();
    Icon::from_rgba(bytes, image.size().x, image.size().y)
        .inspect_err(|error| warning!("the icon is not shown: {error}"))
        .ok()
}

/// Returns `size` in pixels, within the limits of every system. winit would panic on a size that X11 cannot hold.
fn physical(size: UVec2) -> PhysicalSize<u32> {
    size.clamp(UVec2::ONE, UVec2::splat(Image::MAX_SIDE)).to_array().into()
}

/// Returns `size` in logical points, so that the window grows with the scale factor, but only as far as it fits the
/// monitor.
fn scaled(size: UVec2, monitor: Option<MonitorHandle>) -> Size {
    let size = UVec2::from(<[u32; 2]>::from(physical(size))).as_dvec2();
    let shrinking = monitor.map_or(1.0, |monitor| {
        let room = UVec2::new(monitor.size().width, monitor.size().height).as_dvec2() * LARGEST_SHARE;
        ((room / size).min_element().max(1.0) / monitor.scale_factor()).min(1.0)
    });
    LogicalSize::new(size.x * shrinking, size.y * shrinking).into()
}
