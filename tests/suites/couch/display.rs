//! The display page, the debug keys and mouse look.

use std::fs;

use fanlight::{InputEvent, prelude::*, testing::Headless, ui::PauseMenu};

use super::{Hands, assert_shows, furnish};
use crate::support::headless;

const LOOK: Stick = Stick::new("Look");

fn open(configure: impl FnOnce(&mut Options)) -> Headless {
    let mut options = Options::default();
    configure(&mut options);
    furnish(Headless::open("Test", &options).unwrap())
}

fn paused(configure: impl FnOnce(&mut Options)) -> Headless {
    let mut test = open(configure);
    test.game_mut().players.join_keyboard(0);
    test.game_mut().replace_state(PauseMenu::new());
    test.run(1).unwrap();
    test
}

#[test]
fn the_display_page_changes_the_window_and_saves_only_what_was_chosen() {
    let folder = tempfile::tempdir().unwrap();
    let mut test = paused(|options| {
        (options.config_folder, options.size) = (Some(folder.path().into()), uvec2(800, 600))
    });
    [Key::W, Key::W, Key::Space, Key::Space, Key::S, Key::D].into_iter().for_each(|key| test.tap(key));
    assert_shows(&mut test, "‹ 960 × 720 ›");
    test.tap(Key::Q);
    assert_shows(&mut test, "Paused");

    let window = &test.game().window;
    assert_eq!(
        (window.is_fullscreen, window.size, window.vsync, &*window.title),
        (true, uvec2(960, 720), true, "Test")
    );
    let saved: String =
        fs::read_to_string(folder.path().join("display.ron")).unwrap().split_whitespace().collect();
    assert!(["true", "960,720", "vsync:None"].iter().all(|part| saved.contains(part)), "{saved}");
}

#[test]
fn a_replay_of_version_1_has_the_pause_menu_and_the_font_that_it_was_recorded_with() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.replay");
    for (version, has_display) in [(1, false), (2, true)] {
        let header = format!(
            r#"{{"format":"fanlight-replay","version":{version},"game":"Test","seed":0,"values":{{}},"bindings":[]}}"#
        );
        fs::write(&path, header + "\n{}\n{}\n").unwrap();
        let mut test = paused(|options| options.replay = Some(path.clone()));
        assert_eq!(test.text().unwrap().contains("Display"), has_display);
        assert_eq!(test.game().theme().font, (!has_display).then(Font::monospace));
    }
}

#[test]
fn f3_opens_the_overlay_only_with_devtools() {
    for devtools in [false, true] {
        let mut test = headless(|options| options.devtools = devtools);
        test.tap(Key::F3);
        assert_eq!(test.text().unwrap().contains("F4 inspect"), devtools);
    }
}

/// Returns a game whose resource is how far each of two players has turned, with a stick's full push as 1 a second.
fn looking(configure: impl FnOnce(&mut Options)) -> Headless {
    let mut test = open(configure);
    let game = test.game_mut();
    game.players.declare(LOOK).pad(Pad::RIGHT_STICK).mouse_motion(1000.0);
    game.players.join_keyboard_and_mouse();
    game.players.join_keyboard(1);
    game.resources.insert([Vec2::ZERO; 2]);
    game.add_global_step(Phase::Step, |game| {
        for seat in 0..2 {
            let turn = game.scene.player(seat).stick(LOOK) * game.scene.dt();
            game.resource_mut::<[Vec2; 2]>()[seat] += turn;
        }
    });
    game.add_step(Phase::Step, |game| {
        game.players.who_pressed(Button::PAUSE).into_iter().for_each(|_| game.push_state(PauseMenu::new()))
    });
    test
}

#[test]
fn mouse_look_turns_by_the_distance_at_any_speed_stops_in_a_menu_and_is_replayed() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.replay");
    let mut test = looking(|options| options.record = Some(path.clone()));
    assert_eq!([0, 1].map(|seat| test.game().players.get(seat).prompt(LOOK)), ["Mouse", ""]);

    test.act([vec2(1500.0, 0.0), Vec2::NAN, vec2(500.0, 0.0)].map(InputEvent::MouseMotion));
    (0..400).for_each(|_| test.act([InputEvent::MouseMotion(vec2(0.0, -0.25))]));
    test.tap(Key::Escape);
    test.act([InputEvent::MouseMotion(vec2(900.0, 900.0))]);
    assert_eq!(test.game().scene.mouse().motion(), Vec2::splat(900.0));

    let turned = *test.game().resource::<[Vec2; 2]>();
    assert!(turned[0].abs_diff_eq(vec2(2.0, -0.1), 1e-4) && turned[1] == Vec2::ZERO, "{turned:?}");
    test.finish().unwrap();

    let mut again = looking(|options| options.replay = Some(path));
    again.run(1000).unwrap();
    assert_eq!(*again.game().resource::<[Vec2; 2]>(), turned);
}
