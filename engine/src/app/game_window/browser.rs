//! The canvas in a page. The page decides its size, and the browser its frame rate.

use std::sync::Arc;

use fanlight_render::{GpuError, Image, Rect, glam::UVec2};
use winit::{
    error::OsError, event::WindowEvent, event_loop::ActiveEventLoop,
    platform::web::WindowAttributesExtWebSys, window::Window,
};

use crate::{
    app::options::Options,
    game::{Cursor, WindowSettings},
    platform::browser::page,
};

/// The game's canvas.
pub(crate) struct GameWindow {
    pub(crate) window: Arc<Window>,
    /// Whether the tab is hidden, or the canvas is scrolled out of sight.
    is_occluded: bool,
    /// The settings that the page was last given.
    settings: WindowSettings,
}

impl GameWindow {
    /// Adds the one canvas that a game has to the page.
    pub(crate) fn open_all(
        event_loop: &ActiveEventLoop,
        settings: &WindowSettings,
        options: &Options,
    ) -> Result<Vec<Self>, OsError> {
        let fixed_size = (!options.size_follows_scale).then(|| options.size.to_array().to_vec());
        let attributes = Window::default_attributes()
            .with_title(&settings.title)
            .with_canvas(Some(page::create_canvas(fixed_size)));

        let window = Arc::new(event_loop.create_window(attributes)?);
        let mut canvas = Self { window, is_occluded: false, settings: WindowSettings::new() };
        canvas.apply(settings, Cursor::Visible);
        Ok(vec![canvas])
    }

    /// Makes the page follow whatever has changed in `wanted`. `cursor` takes the place of the settings' own.
    pub(crate) fn apply(&mut self, wanted: &WindowSettings, cursor: Cursor) {
        let settings = &mut self.settings;
        if wanted.title != settings.title {
            page::set_title(&wanted.title);
            settings.title.clone_from(&wanted.title);
        }

        if wanted.icon != settings.icon {
            page::set_icon(wanted.icon.as_ref().map(Image::to_png));
            settings.icon.clone_from(&wanted.icon);
        }

        if wanted.is_fullscreen != settings.is_fullscreen {
            page::set_fullscreen(wanted.is_fullscreen);
            settings.is_fullscreen = wanted.is_fullscreen;
        }

        if cursor != settings.cursor {
            page::set_cursor(cursor == Cursor::Visible, cursor == Cursor::Captured);
            settings.cursor = cursor;
        }
    }

    /// Returns whether the game is full screen, which the browser may have changed by itself.
    pub(crate) fn check_fullscreen(&mut self) -> bool {
        self.settings.is_fullscreen = page::wants_fullscreen();
        self.settings.is_fullscreen
    }

    /// Returns whether the player has left full screen through the browser since the last call, as with Escape.
    pub(crate) fn has_left_fullscreen(&mut self) -> bool {
        self.settings.is_fullscreen && !self.check_fullscreen()
    }

    /// Fails if the canvas has lost its WebGL context, which wgpu does not notice.
    pub(crate) fn check_context(&self) -> Result<(), GpuError> {
        if page::take_context_loss() {
            Err(GpuError::Lost("the browser took it away".into()))
        } else {
            Ok(())
        }
    }

    /// Returns the factor on the mouse's reported motion.
    pub(crate) fn motion_factor(&self) -> f32 {
        1.0
    }

    /// Follows the events that are about the canvas itself.
    pub(crate) fn observe(&mut self, event: &mut WindowEvent) {
        if let WindowEvent::Occluded(is_occluded) = *event {
            self.is_occluded = is_occluded;
        }
    }

    /// Does nothing, since a browser offers input methods only in the page's own text fields.
    pub(crate) fn offer_input_method(&mut self, _typed_field: Option<Rect>) {}

    /// The canvas's size in pixels, or zero while none of the canvas can be seen.
    pub(crate) fn size(&self) -> UVec2 {
        if self.is_occluded { UVec2::ZERO } else { <[u32; 2]>::from(self.window.inner_size()).into() }
    }
}
