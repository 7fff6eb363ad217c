//! A game's windows, and the device that paints them.

use std::sync::Arc;

use fanlight_render::{Renderer, WindowSurface, glam::UVec2};
use winit::{
    dpi::{PhysicalPosition, PhysicalSize},
    error::EventLoopError,
    event_loop::ActiveEventLoop,
    window::{Fullscreen, Window},
};

use super::Options;
use crate::Error;

/// Windows that share a monitor are this many pixels apart, so that each can be seen.
const CASCADE: i32 = 48;

pub(super) struct Screen {
    pub(super) surface: WindowSurface,
    pub(super) window: Arc<Window>,
    pub(super) occluded: bool,
}

impl Screen {
    /// Zero while none of it can be seen.
    pub(super) fn size(&self) -> UVec2 {
        let size = self.window.inner_size();
        if self.occluded { UVec2::ZERO } else { UVec2::new(size.width, size.height) }
    }
}

pub(super) struct Screens {
    /// Only the first waits for its display, and so sets the pace.
    pub(super) all: Vec<Screen>,
    pub(super) renderer: Renderer,
}

impl Screens {
    pub(super) fn open(event_loop: &ActiveEventLoop, title: &str, options: &Options) -> Result<Self, Error> {
        let mut monitors: Vec<_> = event_loop.available_monitors().collect();
        monitors.sort_by_key(|monitor| (monitor.position().x, monitor.position().y));
        let count = options.windows.count(monitors.len());
        let create = |index: usize| {
            // A lone window goes wherever the desktop would put it.
            let monitor = monitors.iter().cycle().nth(index).filter(|_| count > 1);
            let mut attributes = Window::default_attributes()
                .with_title(if index == 0 { title.to_owned() } else { format!("{title} {}", index + 1) })
                .with_inner_size(PhysicalSize::new(options.size.x, options.size.y))
                .with_fullscreen(options.fullscreen.then(|| Fullscreen::Borderless(monitor.cloned())));
            if let Some(corner) = monitor.map(|monitor| monitor.position()) {
                let offset = CASCADE * (1 + index / monitors.len()) as i32;
                attributes =
                    attributes.with_position(PhysicalPosition::new(corner.x + offset, corner.y + offset));
            }
            event_loop.create_window(attributes).map(Arc::new).map_err(|error| window_error(error.into()))
        };

        let window = create(0)?;
        let (renderer, surface) = pollster::block_on(WindowSurface::open(
            Arc::clone(&window),
            options.backend,
            options.presentation,
        ))?;
        let mut screens = Self { all: vec![Screen { surface, window, occluded: false }], renderer };
        for index in 1..count {
            let window = create(index)?;
            let surface = WindowSurface::beside(&screens.renderer, Arc::clone(&window))?;
            screens.all.push(Screen { surface, window, occluded: false });
        }
        Ok(screens)
    }
}

pub(super) fn window_error(error: EventLoopError) -> Error {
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
