//! The lobby, the pause menu, rebinding and the prompt for a lost pad.

use fanlight::{
    Reply,
    prelude::*,
    testing::Headless,
    ui::{Lobby, PauseMenu, Reconnect, Theme, Wording},
};

use super::{Hands, JUMP, assert_shows, couch, seats};

#[derive(Default)]
struct TicksPlayed(u32);

struct Playing;

#[derive(Debug, PartialEq)]
struct Restart;

impl State for Playing {
    fn enter(&mut self, game: &mut Game) -> GameResult {
        game.views.push(View::overlay(|_, list| list.text("Playing", Vec2::ZERO, 9.0, Color::WHITE)));
        Reconnect::watch(game);
        Ok(())
    }

    fn step(&mut self, game: &mut Game) {
        game.resources.get_or_default::<TicksPlayed>().0 += 1;
        if game.players.who_pressed(Button::PAUSE).is_some() {
            game.push_state(PauseMenu::new().with_item("Restart", Restart).with_drop_out());
        }
    }

    fn resume(&mut self, game: &mut Game, mut reply: Reply) {
        game.resources.insert(reply.take::<Restart>());
    }
}

fn is_playing(test: &mut Headless) -> bool {
    let before = test.game_mut().resources.get_or_default::<TicksPlayed>().0;
    test.run(1).unwrap();
    test.game_mut().resources.get_or_default::<TicksPlayed>().0 > before
}

fn lobby(least: usize) -> Headless {
    let mut test = couch();
    let lobby = Lobby::new("Title", 3, |game| game.replace_state(Playing));
    test.game_mut().replace_state(lobby.with_least(least));
    test
}

/// A game with one player at the keyboard and two on pads.
fn playing() -> Headless {
    let mut test = couch();
    test.tap(Key::Space);
    (0..2).for_each(|pad| test.pick_up(pad));
    test.game_mut().replace_state(Playing);
    test
}

#[test]
fn the_lobby_starts_once_enough_have_joined_and_all_are_ready() {
    let mut test = lobby(2);
    assert_shows(&mut test, "Press Space, Enter, U, Keypad 0, Left click or a pad's button to join");
    (0..2).for_each(|_| test.tap(Key::Enter));
    assert_shows(&mut test, "Ready!");
    (0..3).for_each(|pad| test.pick_up(pad));
    assert_eq!(seats(&test), [0, 1, 2]);
    assert_shows(&mut test, "Jump A Fire X A: ready B: leave");

    test.tap(Key::Backspace);
    test.tap_pad(0, Pad::South);
    test.unplug(1);
    assert!(!is_playing(&mut test), "the first has taken it back");
    test.tap(Key::Enter);
    assert!(is_playing(&mut test));
    assert_eq!(seats(&test), [0, 1]);
}

#[test]
fn a_theme_and_a_wording_restyle_the_screens() {
    let mut test = lobby(1);
    let mut theme = Theme::default();
    let mut words = Wording::default();
    theme.panel = Color::YELLOW;
    words.free_seat = "Libre".into();
    test.game_mut().resources.insert(theme);
    test.game_mut().resources.insert(words);
    assert_shows(&mut test, "Libre Libre Libre");
    assert_eq!(test.draw().unwrap()[0].commands().filter(|it| it.color == Color::YELLOW).count(), 3);
}

#[test]
fn the_pause_menu_holds_the_game_sets_a_volume_and_hands_back_a_choice() {
    let mut test = playing();
    test.tap_pad(1, Pad::Start);
    assert!(!is_playing(&mut test));
    assert_shows(&mut test, "Playing Paused");
    [Key::S, Key::S, Key::S, Key::A].into_iter().for_each(|key| test.tap(key));
    assert!((test.game().loudness(Bus::EFFECTS) - 0.9).abs() < 1e-5);
    [Pad::DPadDown, Pad::South].into_iter().for_each(|part| test.tap_pad(0, part));
    assert!(is_playing(&mut test));
    assert_eq!(test.game().resources.get(), Some(&Some(Restart)));
}

#[test]
fn everyone_resuming_in_one_tick_closes_only_the_menu() {
    let mut test = playing();
    test.tap(Key::Escape);
    test.press(Key::Space);
    test.input(fanlight::InputEvent::Pad(fanlight::PadId(0), Pad::South, 1.0));
    test.run(2).unwrap();
    assert!(is_playing(&mut test) && !test.game().is_quitting());
}

#[test]
fn a_player_rebinds_and_then_leaves_from_the_pause_menu() {
    let mut test = playing();
    let tap = |test: &mut Headless, parts: &[Pad]| parts.iter().for_each(|&part| test.tap_pad(1, part));
    tap(&mut test, &[Pad::Start, Pad::DPadDown, Pad::DPadDown, Pad::South]);
    assert_shows(&mut test, "Player 3: controls");
    tap(&mut test, &[[Pad::DPadDown; 6].as_slice(), &[Pad::South]].concat());
    assert_shows(&mut test, "Jump Press one...");
    tap(&mut test, &[Pad::East]);
    assert_shows(&mut test, "Jump B Fire X");
    assert_eq!([1, 2].map(|seat| test.game().players.get(seat).prompt(JUMP)), ["A", "B"]);

    tap(&mut test, &[Pad::East, Pad::DPadDown, Pad::DPadDown, Pad::DPadDown, Pad::DPadDown, Pad::South]);
    assert!(is_playing(&mut test));
    assert_eq!(seats(&test), [0, 1]);
}

#[test]
fn a_lost_pad_holds_the_game_until_its_seat_is_reclaimed_or_given_up() {
    let mut test = playing();
    (0..2).for_each(|pad| test.unplug(pad));
    assert_shows(&mut test, "Player 2's controller is disconnected");
    test.pick_up(5);
    assert_shows(&mut test, "Player 3's controller is disconnected");
    assert!(!is_playing(&mut test));
    test.tap(Key::Q);
    assert!(is_playing(&mut test));
    assert_eq!(seats(&test), [0, 1]);
}

#[test]
fn a_pad_that_is_lost_during_a_pause_is_asked_for_by_name_and_escape_is_always_a_way_out() {
    let mut test = playing();
    test.tap(Key::Escape);
    test.game_mut().players.leave(0);
    (0..2).for_each(|pad| test.unplug(pad));
    assert_shows(&mut test, "to play as Player 2 Esc: go on without them");
    (0..2).for_each(|_| test.tap(Key::Escape));
    assert_eq!(seats(&test), [0; 0]);
    test.tap(Key::Escape);
    assert!(is_playing(&mut test));

    let mut test = lobby(1);
    test.tap(Key::Escape);
    assert!(test.game().is_quitting());
}

#[test]
fn the_press_that_closes_a_menu_does_not_act_in_the_game() {
    let mut test = playing();
    test.tap(Key::Escape);
    test.press(Key::Space);
    test.run(2).unwrap();
    assert!(is_playing(&mut test) && !test.game().scene.player(0).is_down(JUMP));
}

#[test]
fn a_lobby_that_closes_when_empty_gives_way_to_the_state_below() {
    let mut test = couch();
    test.pick_up(0);
    test.game_mut().replace_state(Playing);
    test.game_mut().push_state(Lobby::new("Title", 3, |_| {}).closing_when_empty());
    test.run(2).unwrap();
    assert!(!is_playing(&mut test));
    test.tap_pad(0, Pad::East);
    assert!(is_playing(&mut test));
}
