//! The types that make up the game's state. With them captured, a replay can go backward.

use fanlight::d3::Game3d;

use crate::{ball, bots, car, highlights, looks, referee, screens, sounds, stadium};

pub(crate) fn capture(game: &mut Game3d) {
    // States, and their replies.
    game.capture::<screens::Match>();
    game.capture::<screens::Title>();
    game.capture::<screens::outcome::Next>();
    game.capture::<screens::outcome::Outcome>();

    // Objects.
    game.capture::<ball::Ball>();
    game.capture::<car::Car>();
    game.capture::<car::look::Bodywork>();
    game.capture::<stadium::Stand>();

    // Resources.
    game.capture::<highlights::Highlight>();
    game.capture::<ball::BallModel>();
    game.capture::<bots::Bots>();
    game.capture::<looks::Looks>();
    game.capture::<referee::Referee>();
    game.capture::<sounds::Sounds>();
}
