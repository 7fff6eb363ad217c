//! The driver's part in saved games: pictures, `--load-game`, and the saves at the end of a run.

use fanlight_render::Image;

use super::{driver::Driver, space_runtime::SpaceRuntime};
#[cfg(feature = "saves")]
use crate::base::error::Error;

impl<S: SpaceRuntime> Driver<S> {
    /// Whether a game has been saved, and is waiting for its picture before it goes on.
    pub(super) fn wants_save_picture(&self) -> bool {
        self.game.holds_changes
    }

    /// Gives each save that is waiting for its picture the one that `paint` returns.
    pub(super) fn take_save_picture(&mut self, mut paint: impl FnMut(&mut Self) -> Option<Image>) {
        while self.wants_save_picture() {
            let picture = paint(self);
            self.start_saves(picture);
        }
        self.start_saves(None);
    }

    /// Starts writing the saves that are waiting, with this picture.
    #[cfg_attr(not(feature = "saves"), expect(unused_variables))]
    pub(super) fn start_saves(&mut self, picture: Option<Image>) {
        #[cfg(feature = "saves")]
        self.game.start_saves(picture);
    }
}

#[cfg(feature = "saves")]
impl<S: SpaceRuntime> Driver<S> {
    /// Loads the game that `--load-game` names, if any.
    pub(super) fn load_first_game(&mut self, options: &super::Options) -> Result<(), Error> {
        let Some(path) = &options.load_game else { return Ok(()) };
        self.game.load_file(path).map_err(|error| Error::Game(error.into()))?;
        self.last_tick = self.last_tick.map(|last| last.saturating_sub(self.game.ticks()));
        self.game.check()
    }

    /// Lets a game that is about to end save itself, and waits until every save is written. `paint` returns a picture.
    pub(super) fn end_saves(&mut self, paint: impl FnMut(&mut Self) -> Option<Image>) {
        self.start_saves(None);
        self.game.run_exit_hooks();
        self.take_save_picture(paint);
        self.game.finish_saves();
    }
}
