//! Running a game: in a window, headless, or one step at a time.

mod clock;
mod diagnostics;
mod driver;
mod feed;
#[cfg(feature = "gamepads")]
mod gamepads;
mod headless;
mod inspector;
mod options;
mod playable;
mod program;
mod screens;
mod stats;
mod studio;
mod window;
mod window_input;

pub use self::{
    headless::{Headless, HeadlessIn},
    options::{Options, Windows},
    playable::Playable,
    program::{App, AppIn},
    stats::{PhaseTimes, Stats, ViewStats},
};
