//! The event loop of a desktop, which returns when the game has ended.

use std::panic::{self, AssertUnwindSafe};

use winit::{error::EventLoopError, event_loop::EventLoop};

use crate::{
    app::{
        driver::Driver, options::Options, space_runtime::SpaceRuntime, window::WindowedApp,
        window_set::window_error,
    },
    base::error::Error,
    platform::termination::Termination,
};

/// Runs until the game ends, a window is closed, the system ends the program or the display is lost.
pub(crate) fn run<S: SpaceRuntime>(
    options: Options,
    driver: Driver<S>,
    termination: Termination,
) -> Result<(), Error> {
    let event_loop = event_loop(&options).map_err(window_error)?;
    let mut app = WindowedApp::new(&event_loop, options, driver, termination);

    // winit panics on many requests once an X server has gone.
    let ended = panic::catch_unwind(AssertUnwindSafe(|| event_loop.run_app(&mut app)));
    if app.has_lost_display() || matches!(ended, Ok(Err(EventLoopError::ExitFailure(_)))) {
        return app.finish_without_display();
    }

    // Any other panic is a real one.
    let ended = ended.unwrap_or_else(|payload| panic::resume_unwind(payload));
    app.result.and(ended.map_err(window_error))
}

/// Creates the event loop. wgpu's OpenGL needs pbuffers, which some drivers lack on Wayland, so a game with no other
/// back end uses XWayland.
#[cfg_attr(
    not(target_os = "linux"),
    expect(unused_variables, reason = "only Linux has two kinds of display")
)]
fn event_loop(options: &Options) -> Result<EventLoop<()>, EventLoopError> {
    let mut builder = EventLoop::builder();
    #[cfg(target_os = "linux")]
    {
        use fanlight_render::internal::BackendInternal as _;

        let is_set = |variable| std::env::var_os(variable).is_some_and(|value| !value.is_empty());
        if is_set("WAYLAND_DISPLAY")
            && is_set("DISPLAY")
            && pollster::block_on(options.gpu.backend.needs_gl())
        {
            winit::platform::x11::EventLoopBuilderExtX11::with_x11(&mut builder);
        }
    }

    builder.build()
}
