//! The types that make up the game's state. With them captured, a replay can go backward.

use fanlight::prelude::Game;

use crate::{art, quest, screens, sounds, world};

pub(crate) fn capture(game: &mut Game) {
    // States, and their replies.
    game.capture::<screens::Delve>();
    game.capture::<screens::Title>();
    game.capture::<screens::delve::SwitchSplit>();
    game.capture::<screens::ending::Choice>();
    game.capture::<screens::ending::Ending>();

    // Objects.
    game.capture::<world::Feature>();
    game.capture::<world::Hero>();
    game.capture::<world::Monster>();
    game.capture::<world::feature::Torch>();
    game.capture::<world::shot::Shot>();

    // Resources.
    game.capture::<art::Art>();
    game.capture::<quest::Quest>();
    game.capture::<sounds::Sounds>();

    // Events.
    game.capture::<world::monster::Slain>();
    game.capture::<world::monster::Wound>();
}
