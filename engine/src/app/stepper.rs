//! The work behind [`HeadlessIn`](super::HeadlessIn), in a trait object so that it is compiled only once.
//!
//! Generic code is compiled again in every crate that calls it. A call through `dyn Stepper`, and the drop of one,
//! only follow a pointer to code that the engine's own crate has already compiled.

use std::{iter, mem};

use fanlight_render::{Image, Offscreen, Recording, Renderer, glam::UVec2};

use super::{
    driver::Driver, input_source::InputSource, offscreen_renderer::OffscreenRenderer, options::Options,
    space_runtime::SpaceRuntime,
};
use crate::{
    base::error::Error,
    devtools::stats::Stats,
    game::GameIn,
    input::devices::{InputEvent, Rumble},
};

/// Runs a game one step at a time. The methods of [`HeadlessIn`](super::HeadlessIn) document those of the same names.
pub(super) trait Stepper<S: SpaceRuntime> {
    fn game(&self) -> &GameIn<S>;
    fn game_mut(&mut self) -> &mut GameIn<S>;
    fn stats(&self) -> &Stats;
    fn has_ended(&self) -> bool;
    fn window_sizes_mut(&mut self) -> &mut [UVec2];
    fn input(&mut self, event: InputEvent);
    fn take_rumbles(&mut self) -> Vec<Rumble>;
    #[cfg(feature = "audio")]
    fn listen(&mut self, ticks: u64) -> Result<Vec<[f32; 2]>, Error>;
    fn run(&mut self, ticks: u64) -> Result<(), Error>;
    fn finish(&mut self) -> Result<(), Error>;
    #[cfg(feature = "online")]
    fn allow_online(&mut self, options: &Options, parts: super::online::OnlineParts<S>) -> Result<(), Error>;
    fn draw(&mut self, window: usize, fraction: f32) -> Result<Vec<&Recording<S::List>>, Error>;
    fn text(&mut self, window: usize, fraction: f32) -> Result<String, Error>;
    fn paint(&mut self, window: usize, fraction: f32) -> Result<(), Error>;
    fn screenshot(&mut self, window: usize, fraction: f32) -> Result<Image, Error>;
}

/// The only [`Stepper`]: a driver, and a graphics device that needs no window.
pub(super) struct OffscreenStepper<S: SpaceRuntime> {
    driver: Driver<S>,
    offscreen: OffscreenRenderer,
}

impl<S: SpaceRuntime> OffscreenStepper<S> {
    /// Creates a stepper for an empty game that reads and writes no files.
    pub(super) fn new(options: &Options) -> Self {
        Self::with_game("", options, InputSource::default(), GameIn::new(options.seed.unwrap_or(0)))
    }

    /// Creates a stepper for an empty game with the replay, recording and settings that `options` name.
    pub(super) fn open(title: &str, options: &Options) -> Result<Self, Error> {
        let (input_source, game) = InputSource::open(title, options, options.seed.unwrap_or(0))?;
        Ok(Self::with_game(title, options, input_source, game))
    }

    fn with_game(title: &str, options: &Options, input_source: InputSource, mut game: GameIn<S>) -> Self {
        game.prefer_languages(options.language.as_deref(), iter::empty());
        let driver = Driver::new(title, options, input_source, game);
        Self { driver, offscreen: OffscreenRenderer::new(options.gpu, None) }
    }

    /// Paints a frame and then calls `finish`, whose time counts as waiting.
    fn paint_then<R>(
        &mut self,
        window: usize,
        fraction: f32,
        finish: impl Fn(&Offscreen, &Renderer) -> Result<R, Error>,
    ) -> Result<R, Error> {
        self.offscreen.work(self.driver.windows[window], |target, renderer| {
            self.driver.paint(window, target.begin_frame(renderer)?, fraction)?;
            self.driver.waiting(|| finish(target, renderer))
        })
    }
}

impl<S: SpaceRuntime> Stepper<S> for OffscreenStepper<S> {
    fn game(&self) -> &GameIn<S> {
        &self.driver.game
    }

    fn game_mut(&mut self) -> &mut GameIn<S> {
        self.driver.game_mut()
    }

    fn stats(&self) -> &Stats {
        &self.driver.stats
    }

    fn has_ended(&self) -> bool {
        self.driver.has_ended()
    }

    fn window_sizes_mut(&mut self) -> &mut [UVec2] {
        &mut self.driver.windows
    }

    fn input(&mut self, event: InputEvent) {
        self.driver.input(event);
    }

    fn take_rumbles(&mut self) -> Vec<Rumble> {
        mem::take(&mut self.driver.input_source.rumbles)
    }

    #[cfg(feature = "audio")]
    fn listen(&mut self, ticks: u64) -> Result<Vec<[f32; 2]>, Error> {
        self.driver.mixer.open_offline();

        let mut samples = Vec::new();
        for _ in 0..ticks {
            self.run(1)?;
            self.driver.mixer.render_tick(self.driver.game.tick_rate(), &mut samples);
        }
        Ok(samples)
    }

    fn run(&mut self, ticks: u64) -> Result<(), Error> {
        for _ in 0..ticks {
            if self.driver.has_ended() {
                break;
            }
            self.driver.tick()?;
            self.driver.take_save_picture(|driver| driver.screenshot(&mut self.offscreen).ok());
        }

        self.driver.game.check()
    }

    fn finish(&mut self) -> Result<(), Error> {
        self.driver.shut_down()
    }

    #[cfg(feature = "online")]
    fn allow_online(&mut self, options: &Options, parts: super::online::OnlineParts<S>) -> Result<(), Error> {
        let setup = parts.setup.clone();
        self.driver.allow_online(options, Some(parts))?;
        setup.borrow_mut()(&mut self.driver.game).map_err(Error::Game)
    }

    fn draw(&mut self, window: usize, fraction: f32) -> Result<Vec<&Recording<S::List>>, Error> {
        self.driver.record(window, fraction, None)?;
        Ok(self.driver.recordings().collect())
    }

    fn text(&mut self, window: usize, fraction: f32) -> Result<String, Error> {
        self.driver.record(window, fraction, None)?;

        let texts = self.driver.recordings().map(Recording::text).filter(|text| !text.is_empty());
        Ok(Vec::from_iter(texts).join("\n"))
    }

    fn paint(&mut self, window: usize, fraction: f32) -> Result<(), Error> {
        self.paint_then(window, fraction, |_, renderer| Ok(renderer.wait()?))
    }

    fn screenshot(&mut self, window: usize, fraction: f32) -> Result<Image, Error> {
        self.paint_then(window, fraction, |target, renderer| Ok(target.read(renderer)?))
    }
}
