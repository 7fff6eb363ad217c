//! Runs a game in its windows, in real time.

use std::{
    mem,
    panic::{self, AssertUnwindSafe},
    time::{Duration, Instant},
};

use winit::{
    application::ApplicationHandler,
    error::EventLoopError,
    event::{DeviceEvent, DeviceId, WindowEvent},
    event_loop::{ActiveEventLoop, ControlFlow, EventLoop},
    window::WindowId,
};

use super::{
    driver::Driver,
    offscreen_renderer::OffscreenRenderer,
    options::Options,
    screens::{Painter, Screens, window_error},
    space_runtime::SpaceRuntime,
};
#[cfg(feature = "gamepads")]
use crate::input::gamepads::Gamepads;
use crate::{
    base::error::Error,
    input::window::WindowInput,
    platform::{clock::Clock, display_watch::DisplayWatch, termination::Termination},
};

/// Wayland never says that a window is hidden, but stops asking for its frames. After this long the others go on without it.
const LONGEST_SILENCE: Duration = Duration::from_millis(100);

/// Runs until the game ends, a window is closed, the system ends the program or the display goes. Then passes the device to `finish`.
pub(crate) fn run<S: SpaceRuntime>(
    title: &str,
    options: &Options,
    driver: &mut Driver<S>,
    termination: &Termination,
    finish: impl FnOnce(&mut Driver<S>, OffscreenRenderer) -> Result<(), Error>,
) -> Result<(), Error> {
    let event_loop = event_loop(options).map_err(window_error)?;
    #[cfg(feature = "audio")]
    driver.mixer.open_device();
    let pace = Pace {
        #[cfg(feature = "gamepads")]
        gamepads: None,
        #[cfg(feature = "gamepads")]
        has_pad_input: false,
        clock: Clock::default(),
        clock_read: Instant::now(),
    };
    let mut app = Windowed {
        title,
        options,
        driver,
        termination,
        display: DisplayWatch::start(&event_loop),
        finish: Some(finish),
        screens: None,
        input: None,
        pace,
        hidden: false,
        redrawn: Instant::now(),
        result: Ok(()),
    };
    // winit panics on many requests once an X server has gone.
    let ended = panic::catch_unwind(AssertUnwindSafe(|| event_loop.run_app(&mut app)));
    if app.has_lost_display() || matches!(ended, Ok(Err(EventLoopError::ExitFailure(_)))) {
        return app.finish_without_display();
    }
    let ended = ended.unwrap_or_else(|payload| panic::resume_unwind(payload));

    app.result.and(ended.map_err(window_error))
}

/// wgpu's OpenGL needs pbuffers, which some drivers lack on Wayland. A game with no other back end therefore uses XWayland.
#[cfg_attr(
    not(target_os = "linux"),
    expect(unused_variables, reason = "only Linux has two kinds of display")
)]
fn event_loop(options: &Options) -> Result<EventLoop<()>, EventLoopError> {
    let mut builder = EventLoop::builder();
    #[cfg(target_os = "linux")]
    {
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

/// What keeps ticks in step with the real world.
struct Pace {
    #[cfg(feature = "gamepads")]
    gamepads: Option<Gamepads>,
    /// Whether a pad has done anything since the screen saver was last seen to.
    #[cfg(feature = "gamepads")]
    has_pad_input: bool,
    clock: Clock,
    clock_read: Instant,
}

impl Pace {
    /// Runs the ticks that have come due, and says whether there were any.
    fn run_ticks<S: SpaceRuntime>(&mut self, driver: &mut Driver<S>) -> Result<bool, Error> {
        #[cfg(feature = "gamepads")]
        if let Some(gamepads) = &mut self.gamepads {
            gamepads.poll(|event| {
                self.has_pad_input = true;
                driver.input(event);
            });
            driver.input_source.rumbles.drain(..).for_each(|rumble| gamepads.rumble(rumble));
        }
        let (now, before) = (Instant::now(), driver.game.ticks());
        self.clock.advance(now - mem::replace(&mut self.clock_read, now));
        while !driver.is_done() && self.clock.take_tick(driver.game.tick_rate()) {
            driver.tick()?;
        }
        Ok(driver.game.ticks() > before)
    }
}

struct Windowed<'a, S: SpaceRuntime, F> {
    title: &'a str,
    options: &'a Options,
    driver: &'a mut Driver<S>,
    termination: &'a Termination,
    display: Option<DisplayWatch>,
    /// `None` once it has been called.
    finish: Option<F>,
    screens: Option<Screens>,
    /// `None` until the windows are open.
    input: Option<WindowInput>,
    pace: Pace,
    /// The first window's last frame could not be shown. Until one is, frames are tried only as often as
    /// ticks run.
    hidden: bool,
    /// When the first window was last asked for a frame.
    redrawn: Instant,
    result: Result<(), Error>,
}

impl<S: SpaceRuntime, F> Windowed<'_, S, F> {
    fn open(&mut self, event_loop: &ActiveEventLoop) -> Result<(), Error> {
        let screens = self.screens.insert(Screens::open(event_loop, self.title, self.options)?);
        self.driver.windows.resize(screens.all.len(), self.options.size);
        self.driver.start(self.termination)?;
        self.input = Some(WindowInput::new(event_loop, |event| self.driver.input(event)));
        #[cfg(feature = "gamepads")]
        {
            self.pace.gamepads = Gamepads::open();
        }
        self.pace.clock_read = Instant::now();
        Ok(())
    }

    fn redraw(&mut self) -> Result<(), Error> {
        self.hidden = !self.paint(0)?;
        self.redrawn = Instant::now();
        Ok(())
    }

    /// Paints the windows from number `first` on, and says whether window 0 was. Both waits are placed so that the clock and
    /// the input are read as late as they can be.
    fn paint(&mut self, first: usize) -> Result<bool, Error> {
        let Self { screens: Some(screens), driver, pace, options, hidden, .. } = self else {
            return Ok(false);
        };
        screens.paint(|screens, Painter { surfaces, renderer }| {
            let mut has_shown = false;
            for (index, (screen, surface)) in screens.iter().zip(surfaces).enumerate().skip(first) {
                let size = screen.size();
                let frame = driver.waiting(|| surface.begin_frame(renderer, size))?;
                // Windows never goes idle while the window is being dragged, but it does deliver this.
                if index == 0 && (frame.is_some() || !*hidden) {
                    screen.window.request_redraw();
                }
                let Some(frame) = frame else { continue };
                if index == 0 {
                    has_shown = true;
                    pace.run_ticks(driver)?;
                    // On Wayland, this makes the next redraw wait for the display.
                    if options.gpu.vsync {
                        screen.window.pre_present_notify();
                    }
                }
                driver.paint(index, frame, pace.clock.fraction(driver.game.tick_rate()))?;
            }
            // With one frame in flight at most, input is never more than a frame from the screen.
            driver.waiting(|| renderer.wait())?;
            Ok(has_shown)
        })
    }

    fn idle(&mut self, event_loop: &ActiveEventLoop) -> Result<(), Error> {
        let is_silent = self.redrawn.elapsed() > LONGEST_SILENCE;
        let ticked = self.pace.run_ticks(self.driver)?;
        #[cfg(feature = "gamepads")]
        if let Some(screens) = &mut self.screens {
            screens.screen_saver.update(&screens.all[0].window, mem::take(&mut self.pace.has_pad_input));
        }
        if self.driver.is_done() || self.termination.is_requested() {
            event_loop.exit();
        } else if self.hidden && ticked {
            // A hidden window may be sent no redraws, and the others must go on.
            self.redraw()?;
        } else if let Some(screens) = self.screens.as_ref().filter(|_| !self.hidden) {
            screens.all[0].window.request_redraw();
            if is_silent && ticked {
                self.paint(1)?;
            }
        }
        let next_tick = self.pace.clock_read + self.pace.clock.until_next_tick(self.driver.game.tick_rate());
        event_loop.set_control_flow(ControlFlow::WaitUntil(next_tick));
        Ok(())
    }

    /// Runs `step` unless the loop is ending, and ends the loop if it fails.
    fn attempt(&mut self, event_loop: &ActiveEventLoop, step: impl FnOnce(&mut Self) -> Result<(), Error>) {
        if self.has_lost_display() {
            event_loop.exit();
        } else if !event_loop.exiting() {
            self.result = step(self).inspect_err(|_| event_loop.exit());
        }
    }

    fn has_lost_display(&self) -> bool {
        self.display.as_ref().is_some_and(DisplayWatch::is_lost)
    }
}

impl<S: SpaceRuntime, F: FnOnce(&mut Driver<S>, OffscreenRenderer) -> Result<(), Error>> Windowed<'_, S, F> {
    fn finish_without_display(mut self) -> Result<(), Error> {
        // A driver may hang or crash as it closes a surface whose server has gone.
        mem::forget(self.screens.take());
        match (self.result, self.finish) {
            (Ok(()) | Err(Error::Gpu(_)), Some(finish)) => {
                finish(self.driver, OffscreenRenderer::new(self.options.gpu, None))?
            }
            (Err(Error::Gpu(_)), None) => {}
            (result, _) => result?,
        }
        Err(Error::DisplayLost)
    }
}

impl<S: SpaceRuntime, F: FnOnce(&mut Driver<S>, OffscreenRenderer) -> Result<(), Error>> ApplicationHandler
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
            WindowEvent::Resized(size) => screen.note_resized(size),
            WindowEvent::ScaleFactorChanged { inner_size_writer, .. } => screen.keep_size(inner_size_writer),
            event => {
                if let Some(input) = &mut self.input {
                    input.translate(index, event, |event| self.driver.input(event));
                }
            }
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let (DeviceEvent::Key(event), Some(input)) = (event, &mut self.input) {
            input.translate_raw(&event).into_iter().for_each(|event| self.driver.input(event));
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        self.attempt(event_loop, |app| app.idle(event_loop));
    }

    /// The device and the surfaces must go before the event loop closes its connection to the display.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        if self.has_lost_display() {
            return;
        }
        let (Some(mut screens), Some(finish)) = (self.screens.take(), self.finish.take()) else { return };
        match self.result {
            Ok(()) => self.result = finish(self.driver, screens.take_offscreen_renderer()),
            // The game itself is sound, and this is where it saves.
            Err(Error::Gpu(_)) => _ = self.driver.shut_down(),
            Err(_) => {}
        }
        // On macOS, Quit ends the process as soon as this returns, and only the log can still be seen.
        if let Some(error) = self.result.as_ref().err().filter(|_| cfg!(target_os = "macos")) {
            log::error!("{error}");
        }
    }
}
