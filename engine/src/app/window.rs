//! Runs a game in its windows, in real time.

use std::{
    mem,
    panic::{self, AssertUnwindSafe},
    time::{Duration, Instant},
};

use fanlight_render::glam::Vec2;
#[cfg(target_os = "linux")]
use fanlight_render::internal::BackendInternal as _;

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
    space_runtime::SpaceRuntime,
    window_set::{WindowDevice, WindowSet, window_error},
};
#[cfg(feature = "gamepads")]
use crate::input::gamepads::Gamepads;
use crate::{
    base::error::Error,
    input::{devices::InputEvent, window::WindowInput},
    platform::{clock::Clock, display_watch::DisplayWatch, termination::Termination},
};

/// Wayland never says that a window is hidden, but stops asking for its frames. When the first window has not been
/// asked for this long, the other windows are painted without it.
const LONGEST_SILENCE: Duration = Duration::from_millis(100);

/// Runs until the game ends, a window is closed, the system ends the program or the display is lost. Then passes the
/// device to `finish`.
pub(crate) fn run<S: SpaceRuntime>(
    options: &Options,
    driver: &mut Driver<S>,
    termination: &Termination,
    finish: impl FnOnce(&mut Driver<S>, OffscreenRenderer) -> Result<(), Error>,
) -> Result<(), Error> {
    let event_loop = event_loop(options).map_err(window_error)?;
    #[cfg(feature = "audio")]
    driver.mixer.open_device();

    let pacer = TickPacer {
        #[cfg(feature = "gamepads")]
        gamepads: None,
        #[cfg(feature = "gamepads")]
        has_pad_input: false,
        clock: Clock::default(),
        clock_read: Instant::now(),
    };
    let mut app = WindowedApp {
        options,
        driver,
        termination,
        display: DisplayWatch::start(&event_loop),
        finish: Some(finish),
        windows: None,
        input: None,
        pacer,
        is_hidden: false,
        last_redraw: Instant::now(),
        result: Ok(()),
    };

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

/// Runs ticks in step with real time, and polls the gamepads just before them.
struct TickPacer {
    #[cfg(feature = "gamepads")]
    gamepads: Option<Gamepads>,
    /// Whether a gamepad has sent input since the screen saver guard was last updated.
    #[cfg(feature = "gamepads")]
    has_pad_input: bool,
    clock: Clock,
    /// When the clock was last advanced.
    clock_read: Instant,
}

impl TickPacer {
    /// Runs the ticks that have come due, and returns whether there were any.
    fn run_ticks<S: SpaceRuntime>(&mut self, driver: &mut Driver<S>) -> Result<bool, Error> {
        #[cfg(feature = "gamepads")]
        if let Some(gamepads) = &mut self.gamepads {
            gamepads.poll(|event| {
                self.has_pad_input = true;
                driver.input(event);
            });
            driver.input_source.rumbles.drain(..).for_each(|rumble| gamepads.rumble(rumble));
        }

        let now = Instant::now();
        self.clock.advance(now - mem::replace(&mut self.clock_read, now));

        let ticks_before = driver.game.ticks();
        while !driver.is_done() && self.clock.take_tick(driver.game.tick_rate()) {
            driver.tick()?;
        }
        Ok(driver.game.ticks() > ticks_before)
    }
}

/// The handler of winit's events. `F` is the function that finishes the run.
struct WindowedApp<'a, S: SpaceRuntime, F> {
    options: &'a Options,
    driver: &'a mut Driver<S>,
    termination: &'a Termination,
    display: Option<DisplayWatch>,
    /// The function that finishes the run, or `None` once it has been called.
    finish: Option<F>,
    windows: Option<WindowSet>,
    /// The translator of keyboard and mouse events, or `None` until the windows are open.
    input: Option<WindowInput>,
    pacer: TickPacer,
    /// Whether the first window's last frame could not be shown. Until a frame is shown, frames are tried only as often
    /// as ticks run.
    is_hidden: bool,
    /// When the first window was last asked for a frame.
    last_redraw: Instant,
    /// The error that is ending the loop, if there is one.
    result: Result<(), Error>,
}

impl<S: SpaceRuntime, F> WindowedApp<'_, S, F> {
    fn open(&mut self, event_loop: &ActiveEventLoop) -> Result<(), Error> {
        let windows =
            self.windows.insert(WindowSet::open(event_loop, &self.driver.game.window, self.options)?);
        self.driver.windows.resize(windows.all.len(), self.options.size);
        self.driver.start(self.termination)?;

        self.input = Some(WindowInput::new(event_loop, |event| self.driver.input(event)));
        #[cfg(feature = "gamepads")]
        {
            self.pacer.gamepads = Gamepads::open();
        }

        // The time that opening took must not be made up for in ticks.
        self.pacer.clock_read = Instant::now();
        Ok(())
    }

    fn redraw(&mut self) -> Result<(), Error> {
        self.is_hidden = !self.paint(0)?;
        self.last_redraw = Instant::now();
        Ok(())
    }

    /// Paints the windows from number `first` on, and returns whether window 0 was painted. The waits for the surface
    /// and for the device are placed so that the clock and the input are read as late as they can be.
    fn paint(&mut self, first: usize) -> Result<bool, Error> {
        let Self { windows: Some(windows), driver, pacer, options, is_hidden, .. } = self else {
            return Ok(false);
        };

        windows.paint(|windows, WindowDevice { surfaces, renderer }| {
            let mut has_shown = false;
            for (index, (game_window, surface)) in windows.iter().zip(surfaces).enumerate().skip(first) {
                let size = game_window.size();
                let frame = driver.waiting(|| surface.begin_frame(renderer, size))?;

                // On Microsoft Windows, the loop never goes idle while a window is being dragged, but redraws still
                // arrive.
                if index == 0 && (frame.is_some() || !*is_hidden) {
                    game_window.window.request_redraw();
                }

                let Some(frame) = frame else { continue };
                if index == 0 {
                    has_shown = true;
                    pacer.run_ticks(driver)?;
                    // On Wayland, this makes the next redraw wait for the display.
                    if driver.game.window.vsync {
                        game_window.window.pre_present_notify();
                    }
                }

                driver.paint(index, frame, pacer.clock.fraction(driver.game.tick_rate()))?;
            }

            // OpenGL ignores the surface's latency, and other drivers take it as a hint, so it is enforced here.
            driver.waiting(|| renderer.pace(options.gpu.frame_latency))?;
            Ok(has_shown)
        })
    }

    /// Runs the ticks that are due, asks for the next frame, and lets the loop sleep until the next tick.
    fn idle(&mut self, event_loop: &ActiveEventLoop) -> Result<(), Error> {
        let is_silent = self.last_redraw.elapsed() > LONGEST_SILENCE;
        let ticked = self.pacer.run_ticks(self.driver)?;
        #[cfg(feature = "gamepads")]
        if let Some(windows) = &mut self.windows {
            windows.screen_saver.update(&windows.all[0].window, mem::take(&mut self.pacer.has_pad_input));
        }

        if let Some(windows) = &mut self.windows {
            windows.set_vsync(self.driver.game.window.vsync);
            for (index, game_window) in windows.all.iter_mut().enumerate() {
                game_window.apply(&self.driver.game.window, self.driver.cursor());
                game_window.offer_input_method(self.driver.typed_field(index));
            }
        }

        if self.driver.is_done() || self.termination.is_requested() {
            event_loop.exit();
        } else if self.is_hidden && ticked {
            // A hidden window may be sent no redraws, and the others must go on.
            self.redraw()?;
        } else if let Some(windows) = self.windows.as_ref().filter(|_| !self.is_hidden) {
            windows.all[0].window.request_redraw();
            if is_silent && ticked {
                self.paint(1)?;
            }
        }

        let next_tick =
            self.pacer.clock_read + self.pacer.clock.until_next_tick(self.driver.game.tick_rate());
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

impl<S: SpaceRuntime, F: FnOnce(&mut Driver<S>, OffscreenRenderer) -> Result<(), Error>>
    WindowedApp<'_, S, F>
{
    /// Finishes the run, on a new device, after the connection to the display is lost. Always returns an error.
    fn finish_without_display(mut self) -> Result<(), Error> {
        // A driver may hang or crash as it closes a surface whose server has gone.
        mem::forget(self.windows.take());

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
    for WindowedApp<'_, S, F>
{
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.windows.is_none() {
            self.attempt(event_loop, |app| app.open(event_loop));
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, id: WindowId, event: WindowEvent) {
        let mut windows = self.windows.iter_mut().flat_map(|windows| &mut windows.all).enumerate();
        let Some((index, game_window)) = windows.find(|(_, game_window)| game_window.window.id() == id)
        else {
            return;
        };

        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::RedrawRequested if index == 0 => self.attempt(event_loop, Self::redraw),
            WindowEvent::Occluded(occluded) => game_window.occluded = occluded,
            WindowEvent::Resized(size) => game_window.note_resized(size),
            WindowEvent::ScaleFactorChanged { inner_size_writer, .. } => {
                game_window.keep_size(inner_size_writer)
            }
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. }
                if self.driver.game.window.has_fullscreen_keys
                    && self.input.as_ref().is_some_and(|input| input.asks_for_fullscreen(&event)) =>
            {
                if !event.repeat {
                    let is_fullscreen = game_window.check_fullscreen();
                    self.driver.game.window.is_fullscreen = is_fullscreen;
                    self.driver.game.choose_display(|window| window.is_fullscreen = !is_fullscreen);
                }
            }
            event => {
                if let Some(input) = &mut self.input {
                    input.translate(index, event, |event| self.driver.input(event));
                }
            }
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        // Some systems report the mouse's motion to programs in the background too.
        if let DeviceEvent::MouseMotion { delta: (x, y) } = event
            && let Some(focused) =
                self.windows.iter().flat_map(|windows| &windows.all).find(|it| it.window.has_focus())
        {
            self.driver
                .input(InputEvent::MouseMotion(Vec2::new(x as f32, y as f32) * focused.motion_factor()));
        }

        if let DeviceEvent::Key(event) = event
            && let Some(input) = &mut self.input
            && let Some(event) = input.translate_raw(&event)
        {
            self.driver.input(event);
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        self.attempt(event_loop, |app| app.idle(event_loop));
    }

    /// Finishes the run now, since the device and the surfaces must be dropped before the event loop closes its
    /// connection to the display.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        if self.has_lost_display() {
            return;
        }

        let (Some(mut windows), Some(finish)) = (self.windows.take(), self.finish.take()) else { return };
        match self.result {
            Ok(()) => self.result = finish(self.driver, windows.take_offscreen_renderer()),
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
