//! Keeps the screen awake while gamepads are in use, with the page's wake lock.

use std::sync::Arc;

use winit::window::Window;

use crate::platform::browser::page;

/// Keeps the screen awake for a few minutes after each gamepad input.
#[derive(Default)]
pub(crate) struct ScreenSaverGuard(());

impl ScreenSaverGuard {
    /// Renews the wake lock if a pad has had input since the last call.
    pub(crate) fn update(&mut self, _: &Arc<Window>, has_pad_input: bool) {
        if has_pad_input {
            page::keep_screen_awake();
        }
    }
}
