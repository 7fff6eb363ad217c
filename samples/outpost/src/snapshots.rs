//! The types that make up the game's state. With them captured, a replay can go backward.

use fanlight::d3::Game3d;

use crate::{combat, figure, fort, hero, land, raider, screens, siege, sounds, weapons};

pub(crate) fn capture(game: &mut Game3d) {
    // States, and their replies.
    game.capture::<screens::Battle>();
    game.capture::<screens::Title>();
    game.capture::<screens::outcome::Next>();
    game.capture::<screens::outcome::Outcome>();

    // Objects.
    game.capture::<fort::Beacon>();
    game.capture::<hero::Hero>();
    game.capture::<raider::Raider>();
    game.capture::<weapons::Bolt>();
    game.capture::<weapons::Grenade>();

    // Resources.
    game.capture::<figure::Figures>();
    game.capture::<land::Land>();
    game.capture::<siege::Siege>();
    game.capture::<sounds::Sounds>();
    game.capture::<weapons::Armory>();

    // Events.
    game.capture::<combat::Wound>();
    game.capture::<raider::Felled>();
}
