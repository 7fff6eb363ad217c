//! A game for the browser suite to mistreat. All of its assets are fetched, and its title says what it has seen.
//!
//! S saves a setting and a scene, C captures the cursor, R rumbles, L loses the device, P panics, F fails and X quits.

use std::{cell::Cell, rc::Rc};

use fanlight::{Cursor, Loading, prelude::*};

const MOVE: Stick = Stick::new("Move");
const LEVEL: &str = "saves/lével.ron";

/// The values that the game keeps between ticks.
struct Seen {
    background: Loading<Texture>,
    /// Whether the next frame is to destroy its device.
    is_doomed: Rc<Cell<bool>>,
    /// The size of the last frame.
    size: Rc<Cell<UVec2>>,
    saves: u32,
    error: String,
    typed: String,
    motion: f32,
}

fn save(game: &mut Game) -> GameResult<u32> {
    let saves =
        game.settings_file("saves", 1).update(|saves: &mut Vec<String>| saves.push("é€".repeat(20)))?;
    game.scene.save(LEVEL)?;
    Ok(saves.len() as u32)
}

fn obey_keys(game: &mut Game, seen: &mut Seen) {
    let is_pressed = |game: &Game, key| game.scene.keyboard().pressed(key);
    assert!(!is_pressed(game, Key::P), "<b>P</b> was pressed");
    if is_pressed(game, Key::S) {
        match save(game) {
            Ok(saves) => seen.saves = saves,
            Err(error) => seen.error = error.to_string(),
        }
    } else if is_pressed(game, Key::C) {
        game.window.cursor = Cursor::Captured;
    } else if is_pressed(game, Key::R) {
        game.scene.rumble(1, 0.5, 0.25);
    } else if is_pressed(game, Key::L) {
        seen.is_doomed.set(true);
    } else if is_pressed(game, Key::F) {
        game.fail("F was pressed");
    } else if is_pressed(game, Key::X) {
        game.quit();
    }
}

fn status(game: &Game, seen: &Seen, earlier: &str) -> String {
    let sticks = String::from_iter(game.players.iter().map(|it| format!("{}", it.stick(MOVE).round() + 0.0)));
    [
        format!("ticks={}", game.ticks()),
        format!("size={}", seen.size.get()),
        format!("loaded={}", seen.background.get().is_some_and(|it| it.is_ok())),
        format!("sticks={sticks}"),
        format!("fullscreen={}", game.window.is_fullscreen),
        format!("motion={}", seen.motion),
        format!("typed={}", seen.typed),
        format!("saves={}", seen.saves),
        format!("error={}", seen.error),
        earlier.into(),
    ]
    .join(";")
}

fn setup(game: &mut Game) -> GameResult {
    game.players.declare(MOVE).keys(Key::CLUSTERS).pad(Pad::LEFT_STICK);
    game.players.join_keyboard(0);
    game.open_seats(4);
    game.views.push(View::default().with_background(Color::hex(0x203040)));
    game.window.icon = Some(Image::load("assets/art/red #1.png")?);

    // The name differs from the file's in case.
    let texture: Texture = game.assets.load("Art/Red #1.png")?;
    game.scene.spawn(Sprite::new(texture).with_style(SpriteStyle::new().with_size(Vec2::splat(100.0))));
    game.scene.play_music(Some(&Sound::stream("assets/tone.flac")?), 0.0);

    let exits = game.settings_file("exits", 1);
    let level = game.assets.load::<Asset<Prefab>>(&format!("/{LEVEL}"));
    let earlier = format!("exits={};level={}", exits.load::<u32>()?.unwrap_or(0), level.is_ok());
    game.add_step(Phase::Exit, move |_| _ = exits.update(|exits: &mut u32| *exits += 1));

    let is_doomed = Rc::new(Cell::new(false));
    let size = Rc::new(Cell::new(UVec2::ZERO));
    let mut seen = Seen {
        size: Rc::clone(&size),
        background: game.assets.load_in_background("art/blue.png"),
        is_doomed: Rc::clone(&is_doomed),
        saves: game.settings_file("saves", 1).load::<Vec<String>>()?.map_or(0, |it| it.len() as u32),
        error: String::new(),
        typed: String::new(),
        motion: 0.0,
    };
    game.add_pass(move |frame| {
        size.set(uvec2(frame.target.texture().width(), frame.target.texture().height()));
        if is_doomed.take() {
            frame.device.destroy();
        }
    });
    game.add_step(Phase::Step, move |game| {
        obey_keys(game, &mut seen);
        game.scene.keyboard().type_into(&mut seen.typed, 100);
        seen.motion += game.scene.mouse().motion().x;
        game.window.title = status(game, &seen, &earlier);
    });
    Ok(())
}

fn main() -> ExitCode {
    App::new("Browser rig").with_options(Options::from_args()).run(setup)
}
