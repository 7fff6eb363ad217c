use std::fmt;

use fanlight_render::{Image, Offscreen, Recording, Renderer, glam::UVec2};

use super::{
    driver::Driver, input_source::InputSource, offscreen_renderer::OffscreenRenderer, options::Options,
    program::Playable,
};
use crate::{
    base::error::Error,
    devtools::stats::Stats,
    game::GameIn,
    input::devices::{InputEvent, Key, Rumble},
    spatial::space::Space2d,
};

/// Runs a game one step at a time with no window, for tests, tools and benchmarks.
///
/// It ticks and draws exactly as [`App`](super::App) does. No GPU is opened until a frame is painted.
///
/// ```
/// use fanlight::{prelude::*, testing::Headless};
///
/// let mut test = Headless::default();
/// test.game_mut().add_step(Phase::Step, |game| {
///     if game.scene.keyboard().is_down(Key::Right) {
///         game.views[0].camera.center.x += 1.0;
///     }
/// });
/// let hud = |_: &Scene, list: &mut DrawList| {
///     list.text(&format!("x={}", list.view().camera.center.x), Vec2::ZERO, 16.0, Color::WHITE);
/// };
/// test.game_mut().views.push(View::default().with_hud(hud));
///
/// test.press(Key::Right);
/// test.run(3)?;
/// assert_eq!(test.draw()?[0].text(), "x=3");
/// # Ok::<(), fanlight::Error>(())
/// ```
pub type Headless = HeadlessIn<Space2d>;

/// Runs a game one step at a time with no window. See [`Headless`].
pub struct HeadlessIn<S: Playable> {
    driver: Driver<S>,
    window: usize,
    fraction: f32,
    offscreen: OffscreenRenderer,
}

impl<S: Playable> HeadlessIn<S> {
    /// An empty game. Of the options it uses `size`, `windows`, `threads`, `seed`, `no_cull`, `audit` and
    /// `gpu`.
    pub fn new(options: &Options) -> Self {
        Self::with(options, InputSource::default(), GameIn::new(options.seed.unwrap_or(0)))
    }

    /// As [`new`](Self::new), and with the files that an [`App`](super::App) of this title would have: it
    /// uses `record`, `replay` and `config_folder` too.
    ///
    /// # Errors
    /// If the replay cannot be read, or is of another game.
    pub fn open(title: &str, options: &Options) -> Result<Self, Error> {
        let (input_source, game) = InputSource::open(title, options, options.seed.unwrap_or(0))?;
        Ok(Self::with(options, input_source, game))
    }

    fn with(options: &Options, input_source: InputSource, game: GameIn<S>) -> Self {
        let driver = Driver::new(options, input_source, game);
        Self { driver, window: 0, fraction: 1.0, offscreen: OffscreenRenderer::new(options.gpu, None) }
    }

    /// The game.
    pub fn game(&self) -> &GameIn<S> {
        &self.driver.game
    }

    /// The game, to set up or to change between ticks.
    pub fn game_mut(&mut self) -> &mut GameIn<S> {
        &mut self.driver.game
    }

    /// Counts and timings so far.
    pub fn stats(&self) -> &Stats {
        &self.driver.stats
    }

    /// Changes the target's size, as resizing a window would.
    pub fn resize(&mut self, size: UVec2) {
        self.driver.windows[self.window] = size;
    }

    /// Makes later frames, and [`resize`](Self::resize), be those of another window.
    ///
    /// # Panics
    /// If the options did not ask for so many.
    pub fn select_window(&mut self, window: usize) {
        assert!(window < self.driver.windows.len(), "there is no window {window}");
        self.window = window;
    }

    /// Makes later frames show the game this far from the tick before last (0) to the last tick (1, as at
    /// first).
    ///
    /// # Panics
    /// Unless it is from 0 to 1.
    pub fn set_fraction(&mut self, fraction: f32) {
        assert!((0.0..=1.0).contains(&fraction), "a fraction of {fraction} is not from 0 to 1");
        self.fraction = fraction;
    }

    /// Does something to a device, for the next tick to see. This is how a test plugs in a gamepad.
    pub fn input(&mut self, event: InputEvent) {
        self.driver.input(event);
    }

    /// Holds a key down from the next tick on.
    pub fn press(&mut self, key: Key) {
        self.input(InputEvent::Key(key, true));
    }

    /// Lets a key go.
    pub fn release(&mut self, key: Key) {
        self.input(InputEvent::Key(key, false));
    }

    /// What the gamepads have been asked to do since the last call.
    pub fn take_rumbles(&mut self) -> Vec<Rumble> {
        std::mem::take(&mut self.driver.input_source.rumbles)
    }

    /// Runs this many ticks, and returns what the speakers would have played meanwhile: left and right
    /// samples, 48,000 a second. Sounds that began before the first call are not heard.
    ///
    /// # Errors
    /// As [`run`](Self::run).
    #[cfg(feature = "audio")]
    pub fn listen(&mut self, ticks: u64) -> Result<Vec<[f32; 2]>, Error> {
        let mut samples = Vec::new();
        self.driver.mixer.open_offline();
        for _ in 0..ticks {
            self.run(1)?;
            self.driver.mixer.render_tick(self.driver.game.tick_rate(), &mut samples);
        }
        Ok(samples)
    }

    /// Runs this many ticks, or fewer if the game quits or its replay ends.
    ///
    /// # Errors
    /// If the game fails, the audit is on and fails, or a recording cannot be written or read.
    pub fn run(&mut self, ticks: u64) -> Result<(), Error> {
        for _ in 0..ticks {
            if self.driver.has_ended() {
                break;
            }
            self.driver.tick()?;
        }
        self.driver.game.check()
    }

    /// Holds `keys` down for this many ticks, and then lets them go for one more. With one tick, that is a tap.
    ///
    /// # Errors
    /// As [`run`](Self::run).
    pub fn hold(&mut self, keys: &[Key], ticks: u64) -> Result<(), Error> {
        keys.iter().for_each(|&key| self.press(key));
        self.run(ticks)?;
        keys.iter().for_each(|&key| self.release(key));
        self.run(1)
    }

    /// Ends the game as closing its window would: each state exits, and each object gets its `on_destroy`.
    ///
    /// # Errors
    /// If the game fails meanwhile.
    pub fn finish(&mut self) -> Result<(), Error> {
        self.driver.shut_down()
    }

    /// Records a frame with no GPU, and returns what each view would paint, in paint order.
    ///
    /// In a dynamic split, a group is painted by its first view, and the HUDs follow the cells.
    ///
    /// # Errors
    /// If drawing panics.
    pub fn draw(&mut self) -> Result<Vec<&Recording<S::List>>, Error> {
        self.driver.record(self.window, self.fraction, None)?;
        Ok(self.driver.recordings().collect())
    }

    /// Records a frame, and returns the strings that its views have drawn, one after another with line breaks between.
    ///
    /// # Errors
    /// As [`draw`](Self::draw).
    pub fn text(&mut self) -> Result<String, Error> {
        self.driver.record(self.window, self.fraction, None)?;
        Ok(Vec::from_iter(self.driver.recordings().map(Recording::text).filter(|text| !text.is_empty()))
            .join("\n"))
    }

    /// Records and paints a frame, and waits until the device has finished it.
    ///
    /// # Errors
    /// If there is no adapter, the size is zero or too large, drawing panics or the device fails.
    pub fn paint(&mut self) -> Result<(), Error> {
        self.paint_then(|_, renderer| Ok(renderer.wait()?))
    }

    /// Paints a frame and reads it back.
    ///
    /// # Errors
    /// As [`paint`](Self::paint).
    pub fn screenshot(&mut self) -> Result<Image, Error> {
        self.paint_then(|target, renderer| Ok(target.read(renderer)?))
    }

    fn paint_then<R>(
        &mut self,
        finish: impl Fn(&Offscreen, &Renderer) -> Result<R, Error>,
    ) -> Result<R, Error> {
        self.offscreen.work(self.driver.windows[self.window], |target, renderer| {
            self.driver.paint(self.window, target.begin_frame(renderer)?, self.fraction)?;
            self.driver.waiting(|| finish(target, renderer))
        })
    }
}

impl<S: Playable> Default for HeadlessIn<S> {
    fn default() -> Self {
        Self::new(&Options::default())
    }
}

impl<S: Playable> fmt::Debug for HeadlessIn<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Headless").field("game", self.game()).finish_non_exhaustive()
    }
}
