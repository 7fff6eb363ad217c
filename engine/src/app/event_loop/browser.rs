//! The event loop of a page, which the browser runs after `main` has returned.

use winit::{
    application::ApplicationHandler,
    event::{DeviceEvent, DeviceId, WindowEvent},
    event_loop::{ActiveEventLoop, EventLoop},
    platform::web::EventLoopExtWebSys,
    window::WindowId,
};

use crate::{
    app::{
        driver::Driver, options::Options, reporting::Reporter, space_runtime::SpaceRuntime,
        window::WindowedApp, window_set::window_error,
    },
    base::error::Error,
    platform::{browser::page, termination::Termination},
};

/// Hands the game to the browser, and returns. An error after that is shown on the page.
pub(crate) fn run<S: SpaceRuntime>(
    options: Options,
    driver: Driver<S>,
    termination: Termination,
) -> Result<(), Error> {
    let event_loop = EventLoop::new().map_err(window_error)?;
    let app = WindowedApp::new(&event_loop, options, driver, termination);
    event_loop.spawn_app(PageApp(app));
    Ok(())
}

/// The handler of winit's events, which also keeps the page informed.
struct PageApp<S: SpaceRuntime>(WindowedApp<S>);

impl<S: SpaceRuntime> ApplicationHandler for PageApp<S> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        self.0.resumed(event_loop);
    }

    /// Ends the game, so that it saves. The browser is putting the page in its cache, and may drop it with no notice.
    fn suspended(&mut self, event_loop: &ActiveEventLoop) {
        event_loop.exit();
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, id: WindowId, event: WindowEvent) {
        let frames_before = self.0.driver.stats.frames;
        self.0.window_event(event_loop, id, event);
        if frames_before == 0 && self.0.driver.stats.frames > 0 {
            page::note_playing();
        }
    }

    fn device_event(&mut self, event_loop: &ActiveEventLoop, id: DeviceId, event: DeviceEvent) {
        self.0.device_event(event_loop, id, event);
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        self.0.about_to_wait(event_loop);
    }

    fn exiting(&mut self, event_loop: &ActiveEventLoop) {
        // The canvas outlasts the game, and shows the last tick as a screenshot would.
        if self.0.result.is_ok() && self.0.driver.is_done() {
            self.0.paint_last_tick();
        }

        let has_quit = self.0.driver.has_ended();
        self.0.exiting(event_loop);
        match &self.0.result {
            Ok(()) => page::show_end(has_quit),
            Err(error) => Reporter.report_error(&error.to_string()),
        }
    }
}
