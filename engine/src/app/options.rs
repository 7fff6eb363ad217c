//! The command-line flags that every game can have.

use std::{num::NonZeroUsize, path::PathBuf};

use clap::{ArgAction, builder::ArgPredicate};
use fanlight_render::{GpuOptions, Image, glam::UVec2};

const DEFAULT_SIZE: UVec2 = UVec2::new(1280, 720);
const MOST_WINDOWS: u8 = 16;
const MOST_THREADS: usize = 256;

/// How a game is run: the flags that every game can have, and a few settings that are not flags.
///
/// Take them from the command line with [`from_args`](Self::from_args), add them to a game's own `clap`
/// options with `#[command(flatten)]`, or start from the default and set fields.
///
/// ```
/// use fanlight::prelude::*;
///
/// let mut options = Options::default();
/// options.size = uvec2(640, 360);
/// options.seed = Some(7);
/// let app = App::new("Small").with_options(options);
/// ```
#[derive(Clone, Debug, PartialEq, clap::Parser)]
#[command(about = None, long_about = None, next_help_heading = "Engine options")]
#[non_exhaustive]
pub struct Options {
    /// Run with no window and no real-time pacing, drawing only the frames asked for
    #[arg(long)]
    pub headless: bool,
    /// Stop after N ticks, which count from the start of the original game after --load-game
    #[arg(long, value_name = "N")]
    pub ticks: Option<u64>,
    /// Write the last frame as a PNG file
    #[arg(long, value_name = "FILE")]
    pub screenshot: Option<PathBuf>,
    /// Whether a window's [`size`](Self::size) is multiplied by the display's scale factor, as far as the window still
    /// fits. On by default, and off when `--size` is given.
    // clap fills in defaults in this order, and would take that of `size` for the flag.
    #[arg(long, hide = true, action = ArgAction::Set, default_value = "true", default_value_if("size", ArgPredicate::IsPresent, "false"))]
    pub size_follows_scale: bool,

    /// The target's size in physical pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = parse_size)]
    pub size: UVec2,
    /// Fill the screen
    #[arg(long)]
    pub fullscreen: bool,
    /// Whether a flag has set the window's shape, which then overrides the user's saved choice.
    #[arg(long, hide = true, action = ArgAction::Set, default_value = "false")]
    #[arg(default_value_ifs([("size_follows_scale", "false", Some("true")), ("fullscreen", "true", Some("true"))]))]
    pub(crate) has_shape_flag: bool,

    /// Let F3 open the debug overlay and the inspector (default: only in a debug build)
    #[arg(long, default_value_t = cfg!(debug_assertions))]
    pub devtools: bool,

    /// Show the game in the language with this tag, such as en or pt-BR (default: the user's choice, or the system's)
    #[arg(long, value_name = "TAG", conflicts_with = "replay")]
    pub language: Option<String>,

    /// Deal the panes among N windows, or with "monitors" one window on each
    #[arg(long, value_name = "N", default_value = "1", value_parser = parse_windows)]
    pub windows: Windows,
    /// Use N workers on every frame, however small (default: one for each core, on large frames only)
    #[arg(long, value_name = "N", value_parser = parse_threads)]
    pub threads: Option<NonZeroUsize>,
    /// The game's random seed (default: 0 when headless, otherwise a new one each time)
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Draw every object in every view; the picture must not change
    #[arg(long)]
    pub no_cull: bool,
    /// After every tick, check that each object draws inside its bounds, and the same when drawn twice
    #[arg(long)]
    pub audit: bool,
    /// After every tick, go back N ticks, run them again, and check that they give the same state; nothing is saved
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=60))]
    pub check_rollback: Option<u8>,
    /// Save all input, to be replayed
    #[arg(long, value_name = "FILE", conflicts_with = "replay")]
    pub record: Option<PathBuf>,
    /// Play a recording back, with its own seed, and stop where it does
    #[arg(long, value_name = "FILE")]
    pub replay: Option<PathBuf>,
    /// Save the game at exit
    #[cfg(feature = "saves")]
    #[arg(long, value_name = "FILE")]
    pub save_game: Option<PathBuf>,
    /// Start from a saved game
    #[cfg(feature = "saves")]
    #[arg(long, value_name = "FILE", conflicts_with_all = ["record", "replay"])]
    #[cfg_attr(feature = "online", arg(conflicts_with_all = ["host", "join"]))]
    pub load_game: Option<PathBuf>,
    /// Write counts and timings as JSON at exit
    #[arg(long, value_name = "FILE")]
    pub stats: Option<PathBuf>,
    /// The graphics back end, vsync and frame latency.
    #[arg(skip)]
    pub gpu: GpuOptions,
    /// The folder for bindings and other settings. With `None`, the default, an [`App`](super::App) uses the system's
    /// config folder for a game of its title, and a test keeps no settings.
    #[arg(skip)]
    pub config_folder: Option<PathBuf>,
    /// The folder whose subfolder `saves` has the saved games. With `None`, the default, that is the
    /// [`config_folder`](Self::config_folder) if one is set. Otherwise an [`App`](super::App) uses the system's data folder
    /// for a game of its title, and a test keeps no saved games.
    #[arg(skip)]
    pub data_folder: Option<PathBuf>,
    /// The flags of online play.
    #[cfg(feature = "online")]
    #[command(flatten)]
    pub online: super::OnlineOptions,
}

/// How many windows a game has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Windows {
    /// A fixed number of windows, from 1 to 16, placed on the monitors in turn.
    Count(u8),
    /// A window on each monitor, up to 16 windows.
    OnePerMonitor,
}

impl Windows {
    pub(crate) fn count(self, monitors: usize) -> usize {
        match self {
            Self::Count(count) => count.into(),
            Self::OnePerMonitor => monitors,
        }
        .clamp(1, MOST_WINDOWS.into())
    }
}

impl Options {
    /// Reads the command line, or in a browser the URL's query. On `--help` or a bad flag it shows a message and exits,
    /// with 0 or 2. [`parse_flags`](crate::parse_flags) does the same for a game with flags of its own.
    pub fn from_args() -> Self {
        crate::platform::flags::parse_flags()
    }
}

impl Default for Options {
    fn default() -> Self {
        Self {
            headless: false,
            ticks: None,
            screenshot: None,
            size_follows_scale: true,
            size: DEFAULT_SIZE,
            fullscreen: false,
            has_shape_flag: false,
            devtools: cfg!(debug_assertions),
            language: None,
            windows: Windows::Count(1),
            threads: None,
            seed: None,
            no_cull: false,
            audit: false,
            check_rollback: None,
            record: None,
            replay: None,
            #[cfg(feature = "saves")]
            save_game: None,
            #[cfg(feature = "saves")]
            load_game: None,
            stats: None,
            data_folder: None,
            gpu: GpuOptions::default(),
            config_folder: None,
            #[cfg(feature = "online")]
            online: Default::default(),
        }
    }
}

fn parse_size(text: &str) -> Result<UVec2, String> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=Image::MAX_SIDE).contains(side));
    let size = text
        .split_once(['x', 'X', '×'])
        .and_then(|(width, height)| Some(UVec2::new(side(width)?, side(height)?)));
    size.ok_or_else(|| format!("expected a width and a height from 1 to {}, as in 1280x720", Image::MAX_SIDE))
}

fn parse_windows(text: &str) -> Result<Windows, String> {
    let count = text.parse().ok().filter(|count| (1..=MOST_WINDOWS).contains(count)).map(Windows::Count);
    let windows = count.or((text == "monitors").then_some(Windows::OnePerMonitor));
    windows.ok_or_else(|| format!("expected a number from 1 to {MOST_WINDOWS}, or \"monitors\""))
}

fn parse_threads(text: &str) -> Result<NonZeroUsize, String> {
    let count = text.parse().ok().filter(|count: &NonZeroUsize| count.get() <= MOST_THREADS);
    count.ok_or_else(|| format!("expected a number from 1 to {MOST_THREADS}"))
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;

    #[test]
    fn no_flags_give_the_default() {
        assert_eq!(Options::parse_from(["game"]), Options::default());
        assert!(!Options::parse_from(["game", "--size", "1280x720"]).size_follows_scale);
        assert!(
            ["--size=1x1", "--fullscreen"]
                .iter()
                .all(|flag| Options::parse_from(["game", flag]).has_shape_flag)
        );
    }

    #[test]
    fn a_size_is_two_sides_within_the_limit() {
        for text in ["640x480", "640X480", "640 x 480"] {
            assert_eq!(parse_size(text), Ok(UVec2::new(640, 480)));
        }
        for text in ["0x480", "640x0", "16385x1", "640", "x", "-1x5", "99999999999x1", "1x2x3"] {
            assert!(parse_size(text).is_err(), "{text}");
        }
    }
}
