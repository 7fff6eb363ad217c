//! What players choose in a lobby before they are ready.

use fanlight::{
    InputEvent, PadId,
    prelude::*,
    testing::Headless,
    ui::{Lobby, LobbyChoice},
};

use super::{Hands, assert_shows, couch};

struct Started;

fn lobby() -> Headless {
    let mut test = couch();
    let lobby = Lobby::new("Quest", 4, |game: &mut Game| _ = game.resources.insert(Started))
        .with_choice(LobbyChoice::new("hero", "Hero", ["Knight", "Mage", "Thief"]).exclusive())
        .with_choice(LobbyChoice::colors("team", "Team", [("Red", Color::RED), ("Blue", Color::BLUE)]))
        .with_name_entry(8);
    test.game_mut().replace_state(lobby);
    test.run(1).unwrap();
    test
}

fn picks(test: &Headless, key: &str) -> Vec<Option<usize>> {
    (0..4).map(|seat| test.game().lobby_choice(seat, key)).collect()
}

#[test]
fn an_exclusive_option_goes_to_the_first_who_is_ready_with_it_until_the_options_run_out() {
    let mut test = lobby();
    (0..4).for_each(|pad| test.pick_up(pad));
    assert_eq!(picks(&test, "hero"), [0, 1, 2, 0].map(Some));

    // Two become ready with the mage in one tick, and the second gets another hero.
    test.tap_pad(0, Pad::DPadRight);
    (0..4).for_each(|pad| test.tap_pad(pad, Pad::DPadUp));
    for level in [1.0, 0.0] {
        test.act([0, 1].map(|pad| InputEvent::Pad(PadId(pad), Pad::South, level)));
    }
    assert_eq!(picks(&test, "hero"), [1, 2, 2, 0].map(Some));

    (1..3).for_each(|pad| test.tap_pad(pad, Pad::South));
    assert_eq!(picks(&test, "hero"), [1, 2, 0, 0].map(Some));

    // A pick leaves with its player. The one who shared a hero must then take the free one.
    [Pad::East; 2].into_iter().for_each(|part| test.tap_pad(1, part));
    assert_eq!(picks(&test, "hero"), [Some(1), None, Some(0), Some(2)]);
    assert!(test.game().resources.get::<Started>().is_none());
}

#[test]
fn the_game_starts_with_each_players_color_and_name_once_all_have_pressed_ready() {
    use Pad::{DPadDown as Down, DPadRight as Right, DPadUp as Up, South};
    let mut test = lobby();
    test.tap(Key::Space);
    test.pick_up(0);
    [Down, Right, Up, Up, South].into_iter().for_each(|part| test.tap_pad(0, part));
    assert_shows(&mut test, "Ready!");

    [Key::S, Key::S, Key::Space].into_iter().for_each(|key| test.tap(key));
    test.act([InputEvent::Text(" {Ada} ".into())]);
    // This Escape ends the edit, and does not close the lobby.
    [Key::Escape, Key::S].into_iter().for_each(|key| test.tap(key));
    assert!(test.game().resources.get::<Started>().is_none());
    test.tap(Key::Space);

    assert!(test.game().resources.get::<Started>().is_some());
    let players = Vec::from_iter(test.game().players.iter().map(|player| (player.name(), player.color())));
    assert_eq!(players, [("{Ada}", Color::RED), ("Player 2", Color::RED)]);
}
