//! Running a game: in a window, headless, or one step at a time.

mod clock;
mod diagnostics;
mod display_watch;
mod driver;
mod equipment;
mod feed;
#[cfg(feature = "gamepads")]
mod gamepads;
mod headless;
mod held_keys;
mod inspector;
mod key_labels;
mod options;
mod outputs;
mod program;
#[cfg(feature = "gamepads")]
mod screen_saver;
mod screens;
mod stats;
mod studio;
mod termination;
mod window;
mod window_input;

pub use self::{
    headless::{Headless, HeadlessIn},
    options::{Options, Windows},
    program::{App, AppIn, Playable},
    stats::{PhaseTimes, Stats, ViewStats},
};
