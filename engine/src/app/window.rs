//! Runs a game in a window, in real time.

use std::{mem, sync::Arc, time::Instant};

use fanlight_render::{Renderer, WindowSurface, glam::UVec2};
use winit::{
    application::ApplicationHandler,
    dpi::PhysicalSize,
    error::EventLoopError,
    event::{KeyEvent, WindowEvent},
    event_loop::{ActiveEventLoop, ControlFlow, EventLoop},
    keyboard::PhysicalKey,
    window::{Fullscreen, Window, WindowId},
};

use super::{Options, clock::Clock, driver::Driver};
use crate::{Error, Key};

/// Runs until the game ends or the window is closed, then passes the renderer to `finish`.
pub(super) fn run(
    title: &str,
    options: &Options,
    driver: &mut Driver,
    finish: impl FnOnce(&mut Driver, &mut Renderer) -> Result<(), Error>,
) -> Result<(), Error> {
    let event_loop = EventLoop::new().map_err(event_loop_error)?;
    let mut app = Windowed {
        title,
        options,
        driver,
        finish: Some(finish),
        screen: None,
        clock: Clock::default(),
        clock_read: Instant::now(),
        hidden: false,
        occluded: false,
        result: Ok(()),
    };
    let ended = event_loop.run_app(&mut app).map_err(event_loop_error);
    app.result.and(ended)
}

fn event_loop_error(error: EventLoopError) -> Error {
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

/// Runs the ticks that have come due since `last_read`, and says whether there were any.
fn run_ticks(driver: &mut Driver, clock: &mut Clock, last_read: &mut Instant) -> Result<bool, Error> {
    let (now, before) = (Instant::now(), driver.game.ticks());
    clock.advance(now - mem::replace(last_read, now));
    while !driver.is_done() && clock.take_tick(driver.game.tick_rate()) {
        driver.tick()?;
    }
    Ok(driver.game.ticks() > before)
}

struct Screen {
    surface: WindowSurface,
    renderer: Renderer,
    window: Arc<Window>,
}

struct Windowed<'a, F> {
    title: &'a str,
    options: &'a Options,
    driver: &'a mut Driver,
    finish: Option<F>,
    screen: Option<Screen>,
    clock: Clock,
    clock_read: Instant,
    /// The last frame could not be shown. Until one is, frames are tried only as often as ticks run.
    hidden: bool,
    occluded: bool,
    result: Result<(), Error>,
}

impl<F> Windowed<'_, F> {
    fn open(&mut self, event_loop: &ActiveEventLoop) -> Result<(), Error> {
        let Options { size, fullscreen, backend, presentation, .. } = *self.options;
        let attributes = Window::default_attributes()
            .with_title(self.title)
            .with_inner_size(PhysicalSize::new(size.x, size.y))
            .with_fullscreen(fullscreen.then_some(Fullscreen::Borderless(None)));
        let window = event_loop.create_window(attributes).map_err(|error| event_loop_error(error.into()))?;
        let window = Arc::new(window);
        let (renderer, surface) =
            pollster::block_on(WindowSurface::open(Arc::clone(&window), backend, presentation))?;
        self.screen = Some(Screen { surface, renderer, window });
        self.clock_read = Instant::now();
        Ok(())
    }

    /// Both waits are placed so that the clock and the keys are read as late as they can be.
    fn redraw(&mut self) -> Result<(), Error> {
        let Self { screen: Some(Screen { surface, renderer, window }), driver, clock, .. } = self else {
            return Ok(());
        };
        let size = window.inner_size();
        let size = if self.occluded { UVec2::ZERO } else { UVec2::new(size.width, size.height) };
        let frame = driver.waiting(|| surface.begin_frame(renderer, size))?;
        self.hidden = frame.is_none();
        let Some(frame) = frame else { return Ok(()) };
        run_ticks(driver, clock, &mut self.clock_read)?;
        window.pre_present_notify();
        driver.paint(frame, clock.fraction(driver.game.tick_rate()))?;
        // Windows never goes idle while the title bar is being dragged, but it does deliver this.
        window.request_redraw();
        // With one frame in flight at most, input is never more than a frame from the screen.
        Ok(driver.waiting(|| renderer.wait())?)
    }

    fn idle(&mut self, event_loop: &ActiveEventLoop) -> Result<(), Error> {
        let ticked = run_ticks(self.driver, &mut self.clock, &mut self.clock_read)?;
        if self.driver.is_done() {
            event_loop.exit();
        } else if let Some(screen) = self.screen.as_ref().filter(|_| ticked || !self.hidden) {
            screen.window.request_redraw();
        }
        let next_tick = self.clock_read + self.clock.until_next_tick(self.driver.game.tick_rate());
        event_loop.set_control_flow(ControlFlow::WaitUntil(next_tick));
        Ok(())
    }

    /// Runs `step` unless the loop is ending, and ends the loop if it fails.
    fn attempt(&mut self, event_loop: &ActiveEventLoop, step: impl FnOnce(&mut Self) -> Result<(), Error>) {
        if !event_loop.exiting() {
            self.result = step(self).inspect_err(|_| event_loop.exit());
        }
    }
}

impl<F: FnOnce(&mut Driver, &mut Renderer) -> Result<(), Error>> ApplicationHandler for Windowed<'_, F> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.screen.is_none() {
            self.attempt(event_loop, |app| app.open(event_loop));
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::RedrawRequested => self.attempt(event_loop, Self::redraw),
            WindowEvent::Occluded(occluded) => self.occluded = occluded,
            WindowEvent::Focused(false) => self.driver.game.keys.release_all(),
            WindowEvent::KeyboardInput {
                event: KeyEvent { physical_key: PhysicalKey::Code(code), state, repeat: false, .. },
                // A synthetic press reports a key that was pressed for another window.
                is_synthetic: false,
                ..
            } => {
                if let Some(key) = Key::from_code(code) {
                    self.driver.game.keys.push(key, state.is_pressed());
                }
            }
            _ => {}
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        self.attempt(event_loop, |app| app.idle(event_loop));
    }

    /// The device and the surface must go before the event loop closes its connection to the display.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        if let (Some(mut screen), Some(finish), Ok(())) =
            (self.screen.take(), self.finish.take(), &self.result)
        {
            // On macOS, Quit ends the process as soon as this returns, and only the log can still be seen.
            self.result = finish(self.driver, &mut screen.renderer);
            if let Some(error) = self.result.as_ref().err().filter(|_| cfg!(target_os = "macos")) {
                log::error!("{error}");
            }
        }
    }
}
