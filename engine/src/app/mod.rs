//! Running a game: in a window, headless, or one step at a time.

mod device_slot;
mod driver;
mod headless;
mod input_source;
mod offscreen_renderer;
mod options;
mod outputs;
mod playable;
mod program;
mod screens;
pub(crate) mod space_runtime;
mod stepper;
mod window;

pub use self::{
    headless::{Headless, HeadlessIn},
    options::{Options, Windows},
    playable::Playable,
    program::{App, AppIn},
};
