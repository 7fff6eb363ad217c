//! The sample games, saved and loaded.

use std::fs;

use cellar::Hero;
use fanlight::{
    d3::Space3d,
    generic::{GameIn, HeadlessIn, Playable, Space2d},
    prelude::*,
    testing::Headless,
};
use serde_json::Value;

use crate::{
    couch::Hands,
    programs::{ARENA, CELLAR, DERBY, LINESWEEPER, OUTPOST, succeed},
    snapshots::{assert_same, portrait},
};

#[test]
fn each_sample_ends_with_the_same_checksum_and_frame_after_a_save_and_a_load_in_a_new_process() {
    let folder = tempfile::tempdir().unwrap();
    for (program, tick) in [(ARENA, 613), (CELLAR, 457), (DERBY, 701), (LINESWEEPER, 899), (OUTPOST, 777)] {
        let outcome = |flags: &str| {
            let outputs = "--size 320x180 --stats out.json --screenshot out.png";
            succeed(program, folder.path(), &format!("--headless --ticks 900 {outputs} {flags}"));
            let stats: Value =
                serde_json::from_slice(&fs::read(folder.path().join("out.json")).unwrap()).unwrap();
            (stats["checksum"].clone(), fs::read(folder.path().join("out.png")).unwrap())
        };
        let flags =
            format!("--headless --bots 3 --seed 5 --size 320x180 --ticks {tick} --save-game {tick}.save");
        succeed(program, folder.path(), &flags);

        let [straight, resumed] =
            [outcome("--bots 3 --seed 5"), outcome(&format!("--load-game {tick}.save"))];
        assert_eq!(straight.0, resumed.0, "{program}");
        assert!(straight.1 == resumed.1, "{program}");
    }
}

/// Plays two copies of a game. Every `interval` ticks, the second is saved and replaced by a load of that save.
fn assert_loads_at_any_tick<S: Playable>(
    rounds: u64,
    interval: u64,
    setup: impl Fn(&mut GameIn<S>) -> GameResult,
) {
    let [mut plain, mut loaded] = [(); 2].map(|()| {
        let mut test = HeadlessIn::<S>::new(&Options::default());
        setup(test.game_mut()).unwrap();
        test
    });
    for _ in 0..rounds {
        let bytes = loaded.game_mut().export_game().unwrap_or_else(|error| panic!("{error}"));
        loaded.game_mut().import_game(&bytes).unwrap_or_else(|error| panic!("{error}"));
        [&mut plain, &mut loaded].into_iter().for_each(|test| test.run(interval).unwrap());
        assert_same(&portrait(&mut plain), &portrait(&mut loaded));
    }
}

#[test]
fn arena_loads_at_any_tick() {
    let counts = Some(arena::Counts { people: 0, bots: 8 });
    assert_loads_at_any_tick::<Space2d>(40, 113, |game| {
        arena::setup(game, arena::Overrides { counts, ..Default::default() })
    });
}

#[test]
fn cellar_loads_at_any_tick() {
    assert_loads_at_any_tick::<Space2d>(30, 113, |game| {
        cellar::setup(game, Some(cellar::Counts { people: 0, bots: 3 }))
    });
}

#[test]
fn derby_loads_at_any_tick() {
    let rules = derby::Rules { counts: Some(derby::Counts { people: 0, bots: 4 }), seconds: 30 };
    assert_loads_at_any_tick::<Space3d>(30, 113, |game| derby::setup(game, rules));
}

#[test]
fn linesweeper_loads_at_any_tick() {
    let counts = Some(linesweeper::Counts { people: 0, bots: 4 });
    assert_loads_at_any_tick::<Space2d>(60, 113, |game| linesweeper::setup(game, counts));
}

#[test]
fn outpost_loads_at_any_tick() {
    let rules = outpost::Rules { counts: Some(outpost::Counts { people: 0, bots: 2 }), waves: 1 };
    assert_loads_at_any_tick::<Space3d>(20, 113, |game| outpost::setup(game, rules));
}

#[test]
fn cellar_saves_itself_and_continues_from_the_title_even_if_its_last_save_is_damaged() {
    let folder = tempfile::tempdir().unwrap();
    let open = |counts| {
        let mut options = Options::default();
        options.size = uvec2(640, 360);
        options.config_folder = Some(folder.path().into());
        let mut test = Headless::open(cellar::TITLE, &options).unwrap();
        cellar::setup(test.game_mut(), counts).unwrap();
        test.run(1).unwrap();
        test
    };
    let resume = |offer: &str| {
        let mut test = open(None);
        test.pick_up(0);
        assert!(test.text().unwrap().contains(offer), "{}", test.text().unwrap());
        test.tap_pad(0, Pad::South);
        test.run(40).unwrap();
        test.tap_pad(0, Pad::South);
        assert!(!test.game().players.get(0).is_disconnected());
        assert_eq!(test.game().scene.iter::<Hero>().count(), 1);
        test.game().scene.time().floor()
    };

    let mut test = open(Some(cellar::Counts { people: 1, bots: 0 }));
    test.run(1930).unwrap();
    test.finish().unwrap();

    assert_eq!(resume("Continue"), 32.0);
    fs::write(super::file_of(folder.path(), "autosave"), "").unwrap();
    assert_eq!(resume("Continue from the save before"), 30.0);
}
