//! A game as a program: its setup and its run.

use std::{
    fmt,
    marker::PhantomData,
    panic::{self, AssertUnwindSafe},
    process::ExitCode,
};

#[cfg(feature = "online")]
use super::online::OnlineParts;
use super::{
    driver::Driver,
    event_loop,
    finish::{finish, wants_last_frame},
    input_source::InputSource,
    offscreen_renderer::OffscreenRenderer,
    options::Options,
    outputs,
    playable::Playable,
    reporting::Reporter,
};
#[cfg(feature = "online")]
use crate::online::Transport;
use crate::{
    base::error::{Error, GameResult},
    game::GameIn,
    platform::{self, files, terminal::attach_console, termination::Termination},
    spatial::space::Space2d,
};

/// A game's setup function, boxed so that the code which calls it need not be generic over it.
pub(super) type Setup<'a, S> = Box<dyn FnOnce(&mut GameIn<S>) -> GameResult + 'a>;

/// A game as a program: it opens a window, or runs headless, until the game ends.
///
/// ```no_run
/// use fanlight::prelude::*;
///
/// fn main() -> ExitCode {
///     App::new("Empty").with_options(Options::from_args()).run(|game| {
///         game.views.push(View::default());
///         Ok(())
///     })
/// }
/// ```
pub type App = AppIn<Space2d>;

/// A game as a program. See [`App`].
pub struct AppIn<S: Playable> {
    space: PhantomData<S>,
    title: String,
    options: Options,
    #[cfg(feature = "online")]
    online: Option<OnlineParts<S>>,
}

impl<S: Playable> fmt::Debug for AppIn<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("App")
            .field("title", &self.title)
            .field("options", &self.options)
            .finish_non_exhaustive()
    }
}

impl<S: Playable> AppIn<S> {
    /// Creates an app with this window title and the default options. The command line is not read.
    ///
    /// The title also names the game's config folder and marks its replays, so keep it the same from release to
    /// release.
    pub fn new(title: impl Into<String>) -> Self {
        let title = title.into();
        attach_console();
        #[cfg(target_family = "wasm")]
        files::open_storage(&title);

        Self {
            space: PhantomData,
            title,
            options: Options::default(),
            #[cfg(feature = "online")]
            online: None,
        }
    }

    /// Returns the app with these options, such as those of [`Options::from_args`].
    #[must_use]
    pub fn with_options(self, options: Options) -> Self {
        Self { options, ..self }
    }

    /// Sets the game up and runs it. An error is printed as one message, and gives exit code 1.
    ///
    /// Warnings go to standard error, unless the game has installed a logger. `RUST_LOG` shows more.
    /// Call this method once, from the main thread.
    ///
    /// A game that is started with no terminal also writes `log.txt` in its config folder, and shows an error or a panic
    /// in a message box.
    ///
    /// Ctrl-C, `SIGTERM`, `SIGHUP` and logging off end the game as closing its window does. A second signal ends it at
    /// once.
    ///
    /// In a browser, this method returns as soon as the game has started, and errors show on the page. Leaving the page
    /// ends the game as closing its window does.
    pub fn run(mut self, setup: impl FnOnce(&mut GameIn<S>) -> GameResult) -> ExitCode {
        self.find_config_folder();
        let reporter = Reporter::install(&self.title, &self.options);

        match panic::catch_unwind(AssertUnwindSafe(|| self.try_run(setup))) {
            Ok(Ok(())) => ExitCode::SUCCESS,
            Ok(Err(error)) => {
                reporter.report_error(&error.to_string());
                ExitCode::FAILURE
            }
            Err(payload) => {
                reporter.report_panic(&*payload);
                panic::resume_unwind(payload)
            }
        }
    }

    /// Does what [`run`](Self::run) does, for a game that can be played online over `transport`.
    ///
    /// The flags `--host` and `--join` start a match, and so does an [`OnlineScreen`](crate::online::OnlineScreen). Each
    /// machine then runs `setup` again, with the host's seed and [recorded](GameIn::recorded) values. All of the game's state
    /// must be [captured](GameIn::capture).
    ///
    /// ```no_run
    /// use fanlight::{online::Udp, prelude::*};
    ///
    /// fn main() -> ExitCode {
    ///     App::new("Empty").with_options(Options::from_args()).run_online(Udp::default(), |game| {
    ///         game.views.push(View::default());
    ///         Ok(())
    ///     })
    /// }
    /// ```
    #[cfg(feature = "online")]
    pub fn run_online(
        mut self,
        transport: impl Transport,
        setup: impl FnMut(&mut GameIn<S>) -> GameResult + 'static,
    ) -> ExitCode {
        let setup = self.online.insert(OnlineParts::new(transport, setup)).setup.clone();
        self.run(move |game| setup.borrow_mut()(game))
    }

    /// Sets the game up and runs it, but unlike [`run`](Self::run) returns any error and installs no logger. While
    /// there is no logger, warnings go to standard error.
    ///
    /// # Errors
    /// If setup fails, there is no display or adapter, a file cannot be written, a replay cannot be
    /// read, drawing panics or the audit fails.
    pub fn try_run(self, setup: impl FnOnce(&mut GameIn<S>) -> GameResult) -> Result<(), Error> {
        S::launch(self, Box::new(setup))
    }

    /// Gives the options the system's folders for a game of this title, unless they have a config folder.
    fn find_config_folder(&mut self) {
        if self.options.config_folder.is_none() {
            self.options.config_folder = files::config_folder(&self.title);
            self.options.data_folder =
                self.options.data_folder.take().or_else(|| files::data_folder(&self.title));
        }
    }

    /// Does the work of [`try_run`](Self::try_run). Only [`Playable::launch`] calls it.
    pub(super) fn launch(mut self, setup: Setup<S>) -> Result<(), Error> {
        self.find_config_folder();

        let Self { title, options, .. } = self;
        outputs::check_before_setup(&options)?;
        let termination = Termination::watch();

        let fresh_seed = || if options.headless { 0 } else { platform::fresh_seed() };
        let (input_source, mut game) =
            InputSource::open(&title, &options, options.seed.unwrap_or_else(fresh_seed))?;
        // A headless run and a replay give the same frames on every machine.
        let system_languages =
            sys_locale::get_locales().filter(|_| !options.headless && options.replay.is_none());
        game.prefer_languages(options.language.as_deref(), system_languages);

        let mut driver = Driver::new(&title, &options, input_source, game);
        driver.input_source.is_paced = !options.headless;

        // A file that changed in the middle of a run would make the run impossible to repeat.
        let is_repeatable = options.headless || options.record.is_some() || options.replay.is_some();
        driver.game.assets.set_hot_reload(cfg!(debug_assertions) && !is_repeatable);

        #[cfg(feature = "online")]
        driver.allow_online(&options, self.online)?;
        setup(&mut driver.game).map_err(Error::Game)?;
        driver.game.catch_up();
        driver.game.check()?;
        if let Some(tag) = &options.language {
            driver.game.find_language(tag).map_err(Error::Game)?;
        }
        #[cfg(feature = "saves")]
        driver.load_first_game(&options)?;
        outputs::check_against_assets(&options, &driver.game.assets)?;

        if options.headless {
            run_headless(&options, &mut driver, &termination)
        } else {
            driver.game.restore_display(options.has_shape_flag);
            event_loop::run(options, driver, termination)
        }
    }
}

fn run_headless<S: Playable>(
    options: &Options,
    driver: &mut Driver<S>,
    termination: &Termination,
) -> Result<(), Error> {
    let mut offscreen = OffscreenRenderer::new(options.gpu, None);
    if wants_last_frame(options) {
        // A missing adapter or a size beyond it is reported now, and not after the run.
        offscreen.work(options.size, |_, _| Ok(()))?;
    }

    if options.ticks.is_none() && options.replay.is_none() {
        crate::base::warning!("running headless until the game quits; --ticks N would stop it sooner");
    }

    driver.start(termination)?;
    while !driver.is_done() && !termination.is_requested() {
        driver.tick()?;
        driver.take_save_picture(|driver| driver.screenshot(&mut offscreen).ok());
        #[cfg(feature = "online")]
        driver.yield_to_network();
    }

    finish(options, driver, offscreen, termination)
}
