//! Hopscotch: two players race for the coins of one level. `reference-docs/guides/01-tutorial.md` goes through it.

mod hopper;
mod hud;
mod round;

use fanlight::{AssetSource, prelude::*, ui::Lobby};

use crate::round::Round;

const SEATS: usize = 2;
const RUN: Axis = Axis::new("Run");
const JUMP: Button = Button::new("Jump");

/// Declares the controls, and opens the lobby.
///
/// # Errors
/// If the chime cannot be made.
pub fn setup(game: &mut Game) -> GameResult {
    game.assets.mount(AssetSource::beside_program());
    game.assets.mount(fanlight::embed!("$CARGO_MANIFEST_DIR/assets"));

    let run = game.players.declare(RUN).ends("left", "right");
    run.pad(Pad::LEFT_STICK_X).pad(Pad::DPAD_X).keys([[Key::A, Key::D], [Key::Left, Key::Right]]);
    game.players.declare(JUMP).pad(Pad::South).keys([Key::W, Key::Up]);

    let notes = [Tone::new(Wave::Triangle, 784.0, 0.1), Tone::new(Wave::Triangle, 1175.0, 0.25).at(0.07)];
    game.resources.insert(Sound::from_tones(notes)?);
    game.replace_state(Lobby::new("Hopscotch", SEATS, |game| game.replace_state(Round)));
    Ok(())
}
