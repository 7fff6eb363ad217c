//! Runs a game in its windows, in real time.

use std::{mem, time::Instant};

use fanlight_render::Renderer;
use winit::{
    application::ApplicationHandler,
    event::WindowEvent,
    event_loop::{ActiveEventLoop, ControlFlow, EventLoop},
    window::WindowId,
};

#[cfg(feature = "gamepads")]
use super::gamepads::Gamepads;
use super::{
    Options, Playable,
    clock::Clock,
    driver::Driver,
    screens::{Screens, window_error},
    window_input,
};
use crate::Error;

/// Runs until the game ends or a window is closed, then passes the renderer to `finish`.
pub(super) fn run<S: Playable>(
    title: &str,
    options: &Options,
    driver: &mut Driver<S>,
    finish: impl FnOnce(&mut Driver<S>, &mut Renderer) -> Result<(), Error>,
) -> Result<(), Error> {
    let event_loop = EventLoop::new().map_err(window_error)?;
    #[cfg(feature = "audio")]
    driver.mixer.open_device();
    let pace = Pace {
        #[cfg(feature = "gamepads")]
        gamepads: Gamepads::open(|event| driver.input(event)),
        clock: Clock::default(),
        clock_read: Instant::now(),
    };
    let mut app = Windowed {
        title,
        options,
        driver,
        finish: Some(finish),
        screens: None,
        pace,
        hidden: false,
        result: Ok(()),
    };
    let ended = event_loop.run_app(&mut app).map_err(window_error);
    app.result.and(ended)
}

/// What keeps ticks in step with the real world.
struct Pace {
    #[cfg(feature = "gamepads")]
    gamepads: Option<Gamepads>,
    clock: Clock,
    clock_read: Instant,
}

impl Pace {
    /// Runs the ticks that have come due, and says whether there were any.
    fn run_ticks<S: Playable>(&mut self, driver: &mut Driver<S>) -> Result<bool, Error> {
        #[cfg(feature = "gamepads")]
        if let Some(gamepads) = &mut self.gamepads {
            gamepads.poll(|event| driver.input(event));
            driver.feed.rumbles.drain(..).for_each(|rumble| gamepads.rumble(rumble));
        }
        let (now, before) = (Instant::now(), driver.game.ticks());
        self.clock.advance(now - mem::replace(&mut self.clock_read, now));
        while !driver.is_done() && self.clock.take_tick(driver.game.tick_rate()) {
            driver.tick()?;
        }
        Ok(driver.game.ticks() > before)
    }
}

struct Windowed<'a, S: Playable, F> {
    title: &'a str,
    options: &'a Options,
    driver: &'a mut Driver<S>,
    finish: Option<F>,
    screens: Option<Screens>,
    pace: Pace,
    /// The first window's last frame could not be shown. Until one is, frames are tried only as often as
    /// ticks run.
    hidden: bool,
    result: Result<(), Error>,
}

impl<S: Playable, F> Windowed<'_, S, F> {
    fn open(&mut self, event_loop: &ActiveEventLoop) -> Result<(), Error> {
        let screens = self.screens.insert(Screens::open(event_loop, self.title, self.options)?);
        self.driver.windows.resize(screens.all.len(), self.options.size);
        self.pace.clock_read = Instant::now();
        Ok(())
    }

    /// Paints every window. Both waits are placed so that the clock and the input are read as late as they
    /// can be.
    fn redraw(&mut self) -> Result<(), Error> {
        let Self { screens: Some(Screens { all, renderer }), driver, pace, .. } = self else { return Ok(()) };
        for (index, screen) in all.iter_mut().enumerate() {
            let size = screen.size();
            let frame = driver.waiting(|| screen.surface.begin_frame(renderer, size))?;
            if index == 0 {
                self.hidden = frame.is_none();
            }
            let Some(frame) = frame else { continue };
            if index == 0 {
                pace.run_ticks(driver)?;
                screen.window.pre_present_notify();
                // Windows never goes idle while the title bar is being dragged, but it does deliver this.
                screen.window.request_redraw();
            }
            driver.paint(index, frame, pace.clock.fraction(driver.game.tick_rate()))?;
        }
        // With one frame in flight at most, input is never more than a frame from the screen.
        Ok(driver.waiting(|| renderer.wait())?)
    }

    fn idle(&mut self, event_loop: &ActiveEventLoop) -> Result<(), Error> {
        let ticked = self.pace.run_ticks(self.driver)?;
        if self.driver.is_done() {
            event_loop.exit();
        } else if self.hidden && ticked {
            // A hidden window may be sent no redraws, and the others must go on.
            self.redraw()?;
        } else if let Some(screens) = self.screens.as_ref().filter(|_| !self.hidden) {
            screens.all[0].window.request_redraw();
        }
        let next_tick = self.pace.clock_read + self.pace.clock.until_next_tick(self.driver.game.tick_rate());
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

impl<S: Playable, F: FnOnce(&mut Driver<S>, &mut Renderer) -> Result<(), Error>> ApplicationHandler
    for Windowed<'_, S, F>
{
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.screens.is_none() {
            self.attempt(event_loop, |app| app.open(event_loop));
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, id: WindowId, event: WindowEvent) {
        let mut screens = self.screens.iter_mut().flat_map(|screens| &mut screens.all).enumerate();
        let Some((index, screen)) = screens.find(|(_, screen)| screen.window.id() == id) else { return };
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::RedrawRequested if index == 0 => self.attempt(event_loop, Self::redraw),
            WindowEvent::Occluded(occluded) => screen.occluded = occluded,
            event => window_input::translate(index, event, |event| self.driver.input(event)),
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        self.attempt(event_loop, |app| app.idle(event_loop));
    }

    /// The device and the surfaces must go before the event loop closes its connection to the display.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        if let (Some(mut screens), Some(finish), Ok(())) =
            (self.screens.take(), self.finish.take(), &self.result)
        {
            // On macOS, Quit ends the process as soon as this returns, and only the log can still be seen.
            self.result = finish(self.driver, &mut screens.renderer);
            if let Some(error) = self.result.as_ref().err().filter(|_| cfg!(target_os = "macos")) {
                log::error!("{error}");
            }
        }
    }
}
