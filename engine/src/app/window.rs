//! Runs a game in its windows, in real time.

use std::time::Duration;

use fanlight_render::{Offscreen, glam::Vec2};
use web_time::Instant;
use winit::{
    application::ApplicationHandler,
    event::{DeviceEvent, DeviceId, WindowEvent},
    event_loop::{ActiveEventLoop, ControlFlow, EventLoop},
    window::WindowId,
};

use super::{
    driver::Driver,
    finish::finish,
    options::Options,
    space_runtime::SpaceRuntime,
    tick_pacer::TickPacer,
    window_set::{WindowDevice, WindowSet},
};
#[cfg(feature = "gamepads")]
use crate::input::gamepads::Gamepads;
use crate::{
    base::error::Error,
    input::{devices::InputEvent, window::WindowInput},
    platform::{IS_BROWSER, display_watch::DisplayWatch, termination::Termination},
};

/// Wayland never says that a window is hidden, but stops asking for its frames. When the first window has not been
/// asked for this long, the other windows are painted without it.
const LONGEST_SILENCE: Duration = Duration::from_millis(100);

/// The handler of winit's events.
pub(super) struct WindowedApp<S: SpaceRuntime> {
    options: Options,
    pub(super) driver: Driver<S>,
    termination: Termination,
    display: Option<DisplayWatch>,
    /// Whether the game has been shut down.
    has_finished: bool,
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
    pub(super) result: Result<(), Error>,
}

impl<S: SpaceRuntime> WindowedApp<S> {
    pub(super) fn new(
        event_loop: &EventLoop<()>,
        options: Options,
        driver: Driver<S>,
        termination: Termination,
    ) -> Self {
        Self {
            options,
            driver,
            termination,
            display: DisplayWatch::start(event_loop),
            has_finished: false,
            windows: None,
            input: None,
            pacer: TickPacer::new(),
            is_hidden: false,
            last_redraw: Instant::now(),
            result: Ok(()),
        }
    }
    fn open(&mut self, event_loop: &ActiveEventLoop) -> Result<(), Error> {
        #[cfg(feature = "audio")]
        self.driver.mixer.open_device();

        let windows =
            self.windows.insert(WindowSet::open(event_loop, &self.driver.game.window, &self.options)?);
        self.driver.windows.resize(windows.all.len(), self.options.size);
        self.driver.start(&self.termination)?;

        self.input = Some(WindowInput::new(event_loop, |event| self.driver.input(event)));
        #[cfg(feature = "gamepads")]
        {
            self.pacer.gamepads = Gamepads::open();
        }

        // The time that opening took must not be made up for in ticks.
        self.pacer.skip_to_now();
        Ok(())
    }

    fn redraw(&mut self) -> Result<(), Error> {
        self.is_hidden = !self.paint(0)?;
        self.last_redraw = Instant::now();
        Ok(())
    }

    /// Paints a frame after the loop has ended.
    #[cfg(target_family = "wasm")]
    pub(super) fn paint_last_tick(&mut self) {
        // The game has yet to save, which a frame that fails must not prevent.
        _ = self.paint(0);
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

                driver.paint(index, frame, pacer.fraction(driver))?;
            }

            // With no frame to paint, only a wait shows that the device is lost.
            if first == windows.len() {
                renderer.wait()?;
            }

            // OpenGL ignores the surface's latency, and other drivers take it as a hint, so it is enforced here.
            driver.waiting(|| renderer.pace(options.gpu.frame_latency))?;
            Ok(has_shown)
        })
    }

    /// Paints the picture that a saved game is waiting for, if any is, with the windows' own device.
    fn take_save_picture(&mut self) {
        let Some(windows) = &mut self.windows else { return };
        self.driver.take_save_picture(|driver| {
            let mut picture = None;
            let painted = windows.paint(|_, WindowDevice { renderer, .. }| {
                let target = Offscreen::new(renderer, driver.windows[0])?;
                driver.paint(0, target.begin_frame(renderer)?, 1.0)?;
                picture = Some(target.read(renderer)?);
                Ok(true)
            });
            painted.ok().and(picture)
        });
    }

    /// Runs the ticks that are due, asks for the next frame, and lets the loop sleep until the next tick.
    fn idle(&mut self, event_loop: &ActiveEventLoop) -> Result<(), Error> {
        // A browser slows the timers of a hidden page to a crawl, so there a game that cannot be seen stands still.
        let unseen = self.windows.as_ref().filter(|windows| IS_BROWSER && !windows.can_paint());
        #[cfg(all(feature = "audio", target_family = "wasm"))]
        self.driver.mixer.set_paused(unseen.is_some());
        if let Some(windows) = unseen {
            self.pacer.skip_to_now();
            windows.all[0].window.request_redraw();
            event_loop.set_control_flow(ControlFlow::Wait);
            return Ok(());
        }

        let is_silent = self.last_redraw.elapsed() > LONGEST_SILENCE;
        self.take_save_picture();
        let ticked = self.pacer.run_ticks(&mut self.driver)?;
        self.take_save_picture();
        #[cfg(feature = "gamepads")]
        if let Some(windows) = &mut self.windows {
            windows
                .screen_saver
                .update(&windows.all[0].window, std::mem::take(&mut self.pacer.has_pad_input));
        }

        if let Some(windows) = &mut self.windows {
            if windows.all[0].has_left_fullscreen() {
                self.driver.game.choose_display(|window| window.is_fullscreen = false);
            }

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
                // A frame that a lost device did not present is never answered, so the next must be painted unasked.
                self.is_hidden = self.windows.as_ref().is_some_and(|windows| !windows.has_device());
            }
        }

        let next_tick = self.pacer.next_tick(self.driver.game.tick_rate());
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

    pub(super) fn has_lost_display(&self) -> bool {
        self.display.as_ref().is_some_and(DisplayWatch::is_lost)
    }

    /// Finishes the run, on a new device, after the connection to the display is lost. Always returns an error.
    #[cfg(not(target_family = "wasm"))]
    pub(super) fn finish_without_display(mut self) -> Result<(), Error> {
        // A driver may hang or crash as it closes a surface whose server has gone.
        std::mem::forget(self.windows.take());

        match self.result {
            Ok(()) | Err(Error::Gpu(_)) if !self.has_finished => {
                let offscreen = super::offscreen_renderer::OffscreenRenderer::new(self.options.gpu, None);
                finish(&self.options, &mut self.driver, offscreen, &self.termination)?
            }
            Err(Error::Gpu(_)) => {}
            result => result?,
        }

        Err(Error::DisplayLost)
    }
}

impl<S: SpaceRuntime> ApplicationHandler for WindowedApp<S> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.windows.is_none() {
            self.attempt(event_loop, |app| app.open(event_loop));
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, id: WindowId, mut event: WindowEvent) {
        let mut windows = self.windows.iter_mut().flat_map(|windows| &mut windows.all).enumerate();
        let Some((index, game_window)) = windows.find(|(_, game_window)| game_window.window.id() == id)
        else {
            return;
        };

        game_window.observe(&mut event);
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::RedrawRequested if index == 0 => self.attempt(event_loop, Self::redraw),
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

        let Some(mut windows) = self.windows.take() else { return };
        self.has_finished = true;
        match self.result {
            Ok(()) => {
                let offscreen = windows.take_offscreen_renderer();
                self.result = finish(&self.options, &mut self.driver, offscreen, &self.termination);
            }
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
