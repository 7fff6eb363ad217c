//! Runs a game in a window, in real time.

use std::{sync::Arc, time::Instant};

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
use crate::{Error, Key, Keyboard};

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

    /// Runs the ticks that are due, and says whether there were any.
    fn run_ticks(&mut self) -> Result<bool, Error> {
        let (now, before) = (Instant::now(), self.driver.game.ticks());
        self.clock.advance(now - self.clock_read);
        self.clock_read = now;
        while !self.driver.is_done() && self.clock.take_tick(self.driver.game.tick_rate()) {
            self.driver.tick()?;
        }
        Ok(self.driver.game.ticks() > before)
    }

    fn redraw(&mut self) -> Result<(), Error> {
        // Windows sends nothing but redraws while its frame is being dragged, so they run ticks too.
        self.run_ticks()?;
        let Some(Screen { surface, renderer, window }) = &mut self.screen else { return Ok(()) };
        let size = UVec2::new(window.inner_size().width, window.inner_size().height);
        let frame = self.driver.waiting(|| {
            // With one frame in flight at most, input is never more than a frame from the screen.
            renderer.wait()?;
            surface.begin_frame(renderer, size)
        })?;
        self.hidden = frame.is_none();
        frame.map_or(Ok(()), |frame| {
            self.driver.paint(frame, self.clock.fraction(self.driver.game.tick_rate()))
        })
    }

    fn idle(&mut self, event_loop: &ActiveEventLoop) -> Result<(), Error> {
        let ticked = self.run_ticks()?;
        if self.driver.is_done() {
            event_loop.exit();
        } else if let Some(screen) = self.screen.as_ref().filter(|_| ticked || !self.hidden) {
            screen.window.request_redraw();
        }
        let next_tick = self.clock_read + self.clock.until_next_tick(self.driver.game.tick_rate());
        event_loop.set_control_flow(ControlFlow::WaitUntil(next_tick));
        Ok(())
    }

    fn keyboard(&mut self) -> &mut Keyboard {
        self.driver.game.scene.resource_mut()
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
            WindowEvent::Focused(false) => self.keyboard().release_all(),
            WindowEvent::KeyboardInput {
                event: KeyEvent { physical_key: PhysicalKey::Code(code), state, repeat: false, .. },
                // A synthetic press reports a key that was pressed for another window.
                is_synthetic: false,
                ..
            } => {
                if let Some(key) = Key::from_code(code) {
                    self.keyboard().push(key, state.is_pressed());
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
            self.result = finish(self.driver, &mut screen.renderer);
        }
    }
}
