//! Running a game: in a window, headless, or one step at a time.

mod clock;
mod driver;
mod headless;
mod options;
mod program;
mod stats;
mod window;

pub use self::{
    headless::Headless,
    options::Options,
    program::{App, SetupResult},
    stats::{PhaseTimes, Stats, ViewStats},
};
