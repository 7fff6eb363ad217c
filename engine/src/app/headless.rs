//! The public interface for running a game one step at a time.

use std::fmt;

use fanlight_render::{Image, Recording, glam::UVec2};

use super::{options::Options, playable::Playable, stepper::Stepper};
use crate::{
    base::error::Error,
    devtools::stats::Stats,
    game::GameIn,
    input::devices::{InputEvent, Key, Rumble},
    spatial::space::Space2d,
};

/// Runs a game one step at a time with no window, for tests, tools and benchmarks.
///
/// The game ticks and draws exactly as it does in an [`App`](super::App). No GPU is opened until a frame is painted.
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
    /// Owns the game and does all the work. Anything heavy that this type did itself would be compiled again in each
    /// crate that uses it.
    stepper: Box<dyn Stepper<S>>,
    /// The index of the window that frames are drawn for.
    window: usize,
    /// How far frames are interpolated from the tick before last (0) to the last tick (1).
    fraction: f32,
}

impl<S: Playable> HeadlessIn<S> {
    /// Creates an empty game. Of the options, only `size`, `windows`, `threads`, `seed`, `no_cull`, `audit` and `gpu`
    /// are used.
    pub fn new(options: &Options) -> Self {
        S::new_headless(options)
    }

    /// Creates an empty game with the files that an [`App`](super::App) of this title would have. The options `record`,
    /// `replay` and `config_folder` are used, besides those that [`new`](Self::new) uses.
    ///
    /// # Errors
    /// If the replay cannot be read, or is of another game.
    pub fn open(title: &str, options: &Options) -> Result<Self, Error> {
        S::open_headless(title, options)
    }

    /// Does what [`open`](Self::open) does, for a game that can go online, and runs its `setup`. The options `online` and
    /// `ticks` are used too.
    ///
    /// Each tick that [`run`](Self::run) is asked for then exchanges packets, and in a match is run only if the other
    /// machines are near enough. So a test can run several machines by turns. A match keeps some real time, to measure its
    /// round trips and to agree on its ticks.
    ///
    /// # Errors
    /// As `open`, or if `setup` fails.
    #[cfg(feature = "online")]
    pub fn open_online(
        title: &str,
        options: &Options,
        transport: impl crate::online::Transport,
        setup: impl FnMut(&mut GameIn<S>) -> crate::base::error::GameResult + 'static,
    ) -> Result<Self, Error> {
        let mut test = Self::open(title, options)?;
        test.stepper.allow_online(options, super::online::OnlineParts::new(transport, setup))?;
        Ok(test)
    }

    /// Whether the game has quit, or its replay or its online match has ended.
    pub fn has_ended(&self) -> bool {
        self.stepper.has_ended()
    }

    pub(super) fn with_stepper(stepper: Box<dyn Stepper<S>>) -> Self {
        Self { stepper, window: 0, fraction: 1.0 }
    }

    /// The game that is being run.
    pub fn game(&self) -> &GameIn<S> {
        self.stepper.game()
    }

    /// The game that is being run, to set up or to change between ticks.
    pub fn game_mut(&mut self) -> &mut GameIn<S> {
        self.stepper.game_mut()
    }

    /// The counts and timings of the run so far.
    pub fn stats(&self) -> &Stats {
        self.stepper.stats()
    }

    /// Sets the selected window's size in pixels, as resizing a real window would.
    pub fn resize(&mut self, size: UVec2) {
        self.stepper.window_sizes_mut()[self.window] = size;
    }

    /// Selects the window that later frames show and that [`resize`](Self::resize) changes. Window 0 is selected at
    /// first.
    ///
    /// # Panics
    /// If `window` is not less than the number of windows in the options.
    pub fn select_window(&mut self, window: usize) {
        assert!(window < self.stepper.window_sizes_mut().len(), "there is no window {window}");
        self.window = window;
    }

    /// Sets how far later frames are interpolated from the tick before last (0) to the last tick (1, the default).
    ///
    /// # Panics
    /// Unless `fraction` is from 0 to 1.
    pub fn set_fraction(&mut self, fraction: f32) {
        assert!((0.0..=1.0).contains(&fraction), "a fraction of {fraction} is not from 0 to 1");
        self.fraction = fraction;
    }

    /// Sends an input event, for the next tick to see. This is how a test plugs in a gamepad.
    pub fn input(&mut self, event: InputEvent) {
        self.stepper.input(event);
    }

    /// Holds a key down from the next tick on.
    pub fn press(&mut self, key: Key) {
        self.input(InputEvent::Key(key, true));
    }

    /// Releases a key from the next tick on.
    pub fn release(&mut self, key: Key) {
        self.input(InputEvent::Key(key, false));
    }

    /// Returns the rumbles that gamepads have been asked for since the last call.
    pub fn take_rumbles(&mut self) -> Vec<Rumble> {
        self.stepper.take_rumbles()
    }

    /// Runs this many ticks, and returns the sound that would have played meanwhile: left and right samples, 48,000 a
    /// second. Sounds that began before the first call are not heard.
    ///
    /// # Errors
    /// If [`run`](Self::run) fails.
    #[cfg(feature = "audio")]
    pub fn listen(&mut self, ticks: u64) -> Result<Vec<[f32; 2]>, Error> {
        self.stepper.listen(ticks)
    }

    /// Runs this many ticks, or fewer if the game quits or its replay ends.
    ///
    /// # Errors
    /// If the game fails, the audit is on and fails, or a recording cannot be written or read.
    pub fn run(&mut self, ticks: u64) -> Result<(), Error> {
        self.stepper.run(ticks)
    }

    /// Holds `keys` down for this many ticks, and then releases them and runs one more tick. With one tick, that is a
    /// tap.
    ///
    /// # Errors
    /// If [`run`](Self::run) fails.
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
        self.stepper.finish()
    }

    /// Records a frame with no GPU, and returns what each view would paint, in paint order.
    ///
    /// In a dynamic split, a group is painted by its first view, and the HUDs follow the cells.
    ///
    /// # Errors
    /// If drawing panics.
    pub fn draw(&mut self) -> Result<Vec<&Recording<S::List>>, Error> {
        self.stepper.draw(self.window, self.fraction)
    }

    /// Records a frame with no GPU, and returns the strings that its views drew, separated by line breaks.
    ///
    /// # Errors
    /// If drawing panics.
    pub fn text(&mut self) -> Result<String, Error> {
        self.stepper.text(self.window, self.fraction)
    }

    /// Records and paints a frame, and waits until the device has finished it.
    ///
    /// # Errors
    /// If there is no adapter, the size is zero or too large, drawing panics or the device fails.
    pub fn paint(&mut self) -> Result<(), Error> {
        self.stepper.paint(self.window, self.fraction)
    }

    /// Paints a frame and reads it back as an image.
    ///
    /// # Errors
    /// If there is no adapter, the size is zero or too large, drawing panics or the device fails.
    pub fn screenshot(&mut self) -> Result<Image, Error> {
        self.stepper.screenshot(self.window, self.fraction)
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
