//! Runs a game: in windows, in a page, headless, or one step at a time.
//!
//! A `Driver` runs ticks and records frames. `program` and `window` call it for an [`App`], and `stepper` calls it for
//! [`Headless`].
//!
//! This layer may use every other layer except `testing`.

mod device_slot;
mod driver;
mod event_loop;
mod finish;
mod game_window;
mod headless;
mod input_source;
mod input_state;
mod offscreen_renderer;
#[cfg(feature = "online")]
mod online;
#[cfg(feature = "online")]
mod online_options;
mod options;
mod outputs;
mod playable;
mod playback;
mod program;
mod reporting;
mod rollback_check;
mod saving;
mod space_runtime;
mod stepper;
mod tick_pacer;
mod window;
mod window_set;

#[cfg(feature = "online")]
pub use self::online_options::OnlineOptions;
pub use self::{
    headless::{Headless, HeadlessIn},
    options::{Options, Windows},
    playable::Playable,
    program::{App, AppIn},
};
