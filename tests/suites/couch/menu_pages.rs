//! Where the focus goes as a menu changes, and what a menu keeps from the game.

use fanlight::{
    InputEvent, PadId,
    prelude::*,
    testing::Headless,
    ui::{Menu, PauseMenu, Widget},
};

use super::{FIRE, Hands, JUMP, MOVE, assert_shows, couch};

type Page = &'static [(u8, &'static str)];

/// The text of the button that has the focus once `after` replaces `before`, whose last button had it.
fn focus_after(before: Page, after: Page) -> &'static str {
    let mut test = couch();
    test.game_mut().players.join_keyboard(0);
    test.game_mut().resources.insert(before);
    let mut menu = Menu::for_player(0);
    test.game_mut().add_step(Phase::Step, move |game| {
        let page = *game.resource::<Page>();
        menu.show(game, Widget::column(page.iter().map(|&(id, text)| Widget::button(id, text))));
        game.resources.insert(menu.focus(0).unwrap().0);
    });
    test.run(1).unwrap();
    test.tap(Key::W);
    test.game_mut().resources.insert(after);
    test.run(1).unwrap();
    after.iter().find(|(id, _)| id == test.game().resource::<u8>()).unwrap().1
}

#[test]
fn a_new_page_starts_at_its_first_item_and_a_changed_page_keeps_its_place() {
    const ITEM: Page = &[(0, "Back"), (1, "Use"), (2, "Drop")];
    assert_eq!(focus_after(ITEM, &[(3, "No"), (4, "Yes")]), "No");
    assert_eq!(focus_after(ITEM, &[(0, "Back"), (4, "Yes")]), "Back");
    assert_eq!(focus_after(ITEM, &[(3, "No"), (2, "Yes, drop it")]), "No");
    assert_eq!(focus_after(ITEM, &[(0, "Back"), (1, "Use")]), "Use");
    assert_eq!(focus_after(ITEM, &[(0, "Back"), (1, "Use"), (5, "Pick up")]), "Pick up");
    assert_eq!(focus_after(ITEM, &[(0, "Retour"), (1, "Utiliser"), (2, "Jeter")]), "Jeter");
}

#[test]
fn the_controls_that_work_a_players_menu_do_not_reach_that_players_actions() {
    let mut test = couch();
    test.game_mut().players.join_keyboard_and_mouse();
    test.game_mut().players.join_keyboard(1);
    test.pick_up(0);
    let mut menus = [0, 2].map(|seat| (Menu::for_player(seat), true));
    test.game_mut().add_step(Phase::Step, move |game| {
        for (menu, is_open) in menus.iter_mut().filter(|(_, is_open)| *is_open) {
            let rows = [Widget::button(true, "Stay"), Widget::button(false, "Close")];
            *is_open =
                menu.show(game, Widget::column(rows).anchored(Vec2::ZERO)).iter().all(|response| response.id);
            if !*is_open {
                menu.hide(game);
            }
        }
        let acts = |player: fanlight::Player| {
            player.is_down(JUMP) || player.is_down(FIRE) || player.stick(MOVE) != Vec2::ZERO
        };
        let acting =
            Vec::from_iter(game.players.iter().filter(|&player| acts(player)).map(|player| player.seat()));
        game.resources.get_or_default::<Vec<usize>>().extend(acting);
    });
    test.run(1).unwrap();
    let acted = |test: &mut Headless| std::mem::take(test.game_mut().resource_mut::<Vec<usize>>());

    [Key::Space, Key::S].into_iter().for_each(|key| test.tap(key));
    test.click(vec2(40.0, 30.0));
    [Pad::South, Pad::LeftStickDown].into_iter().for_each(|part| test.tap_pad(0, part));
    assert_eq!(acted(&mut test), [0; 0]);

    // Other controls, other players, and clicks elsewhere are the game's.
    [Key::F, Key::Enter].into_iter().for_each(|key| test.tap(key));
    test.click(vec2(900.0, 600.0));
    assert_eq!(acted(&mut test), [0, 1, 0]);

    // The press that closes a menu stays the menu's until it is let go.
    test.act([InputEvent::Pad(PadId(0), Pad::South, 1.0)]);
    test.run(5).unwrap();
    test.act([InputEvent::Pad(PadId(0), Pad::South, 0.0)]);
    assert_eq!(acted(&mut test), [0; 0]);
    test.tap_pad(0, Pad::South);
    assert_eq!(acted(&mut test), [2]);
}

fn paused(menu: PauseMenu) -> Headless {
    let mut test = couch();
    test.game_mut().players.join_keyboard(0);
    test.game_mut().push_state(menu);
    test.run(2).unwrap();
    test
}

#[test]
fn the_pause_menu_keeps_its_focus_while_the_controls_are_open() {
    let mut test = paused(PauseMenu::new());
    [Key::S, Key::Space, Key::Q].into_iter().for_each(|key| test.tap(key));
    assert_shows(&mut test, "Paused");
    test.tap(Key::Space);
    assert_shows(&mut test, "Player 1: controls");
}

#[test]
fn quit_asks_first_and_can_be_left_out() {
    let mut test = paused(PauseMenu::new());
    test.tap(Key::W);
    for refusal in [Key::Space, Key::Q, Key::Escape] {
        test.tap(Key::Space);
        assert_shows(&mut test, "Quit the game?");
        test.tap(refusal);
        assert_shows(&mut test, "Paused");
    }
    [Key::Space, Key::S].into_iter().for_each(|key| test.tap(key));
    assert!(!test.game().is_quitting());
    test.tap(Key::Space);
    assert!(test.game().is_quitting());

    assert!(!paused(PauseMenu::new().without_quit()).text().unwrap().contains("Quit"));
}
