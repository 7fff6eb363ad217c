//! Widgets, and who has the focus among them.

use fanlight::{
    InputEvent, PadId,
    prelude::*,
    render::Primitive,
    testing::Headless,
    ui::{Change, Menu, Theme, Widget},
};

use super::{Hands, assert_shows, couch};

type Heard = Vec<(usize, char, Change)>;

/// Two at the keyboard and one on a pad, each with a pane.
fn with_menus(mut menus: Vec<Menu<char>>) -> Headless {
    let mut test = couch();
    (0..2).for_each(|share| _ = test.game_mut().players.join_keyboard(share));
    test.pick_up(0);
    let mut is_on = false;
    let mut value = 0.5;
    let game = test.game_mut();
    game.views.extend((0..3).map(|seat| View::default().with_player(seat)));
    game.add_step(Phase::Step, move |game| {
        let widget = Widget::column([
            Widget::row([Widget::button('a', "A"), Widget::button('b', "B")]),
            Widget::toggle('t', "T", is_on),
            Widget::slider('s', "S", value),
            Widget::list('l', (0..9).map(|item| item.to_string()), 3),
        ]);
        for response in Vec::from_iter(menus.iter_mut().flat_map(|menu| menu.show(game, widget.clone()))) {
            match response.change {
                Change::Toggled(now) => is_on = now,
                Change::Slid(now) => value = now,
                _ => {}
            }
            game.resources.get_or_default::<Heard>().push((response.seat, response.id, response.change));
        }
    });
    test.run(1).unwrap();
    test
}

fn heard(test: &mut Headless) -> Heard {
    std::mem::take(test.game_mut().resources.get_or_default())
}

/// Where in the window the last view that shows `letter` has it.
pub(super) fn find(test: &mut Headless, letter: char) -> Vec2 {
    let views = test.draw().unwrap();
    let found = views.iter().rev().find_map(|view| {
        let glyph = view
            .commands()
            .find(|it| matches!(it.primitive, Primitive::Glyph(glyph) if glyph.character() == letter));
        Some(glyph?.bounds().center() + view.viewport.origin().as_vec2())
    });
    found.unwrap()
}

#[test]
fn one_players_input_never_moves_anothers_focus_on_one_menu_or_on_their_own() {
    for menus in [vec![Menu::for_everyone()], (0..3).map(Menu::in_pane).collect()] {
        let mut test = with_menus(menus);
        test.tap(Key::Right);
        test.tap_pad(0, Pad::LeftStickDown);
        test.act([Key::Space, Key::Enter].map(|key| InputEvent::Key(key, true)));
        test.tap_pad(0, Pad::South);
        let expected =
            [(0, 'a', Change::Pressed), (1, 'b', Change::Pressed), (2, 't', Change::Toggled(true))];
        assert_eq!(heard(&mut test), expected);
    }
}

#[test]
fn only_its_owner_works_a_menu_which_stays_in_their_pane() {
    let mut test = with_menus(vec![Menu::in_pane(1)]);
    test.tap(Key::Space);
    test.tap_pad(0, Pad::South);
    assert_eq!(heard(&mut test), []);
    let views = test.draw().unwrap();
    assert_eq!(views[3].viewport, views[1].viewport);
    let pane = PixelRect::from_size(views[3].viewport.size()).to_rect();
    assert!(views[3].commands().all(|command| pane.encloses(command.bounds())));
}

#[test]
fn keys_slide_scroll_and_wrap_round() {
    let mut test = with_menus(vec![Menu::for_everyone()]);
    [Key::W, Key::Space].into_iter().for_each(|key| test.tap(key));
    assert_shows(&mut test, "S 6 7 8");
    [Key::S, Key::S, Key::S, Key::D, Key::A, Key::A].into_iter().for_each(|key| test.tap(key));
    let slid = [0.6, 0.5, 0.4].map(|value| (0, 's', Change::Slid(value)));
    assert_eq!(heard(&mut test), [&[(0, 'l', Change::Picked(8))], &slid[..]].concat());
}

#[test]
fn a_held_stick_repeats_after_a_wait_and_a_slider_stops_at_its_end() {
    let mut test = with_menus(vec![Menu::for_everyone()]);
    (0..2).for_each(|_| test.tap_pad(0, Pad::DPadDown));
    test.input(InputEvent::Pad(PadId(0), Pad::LeftStickRight, 0.9));
    test.run(20).unwrap();
    assert_eq!(heard(&mut test).len(), 1);
    test.run(120).unwrap();
    assert_eq!(heard(&mut test), [0.7, 0.8, 0.9, 1.0].map(|value| (2, 's', Change::Slid(value))));
}

#[test]
fn the_mouse_clicks_drags_and_scrolls_at_any_size() {
    for size in [uvec2(1280, 720), uvec2(3440, 600)] {
        let mut test = with_menus(vec![Menu::in_pane(1)]);
        test.resize(size);
        let [b, s, one] = ['B', 'S', '1'].map(|letter| find(&mut test, letter));
        test.click(b);
        test.act([InputEvent::MouseMoved(0, one), InputEvent::Wheel(-2.0)]);
        test.click(one);
        test.act([
            InputEvent::MouseMoved(0, s.with_x(b.x)),
            InputEvent::MouseButton(MouseButton::Left, true),
        ]);
        test.act([InputEvent::MouseMoved(0, Vec2::ZERO)]);
        let heard = heard(&mut test);
        assert_eq!(heard[..2], [(1, 'b', Change::Pressed), (1, 'l', Change::Picked(3))]);
        assert_eq!(heard.last(), Some(&(1, 's', Change::Slid(0.0))));
    }
}

#[test]
fn a_widget_is_anchored_in_its_pane_scaled_to_it_and_shrunk_if_it_would_not_fit() {
    let drawn = |size: UVec2, width: f32| {
        let mut test = Headless::default();
        test.resize(size);
        test.game_mut().views.push(View::overlay(move |_, list| {
            Widget::bar(1.0)
                .with_min_size(vec2(width, 10.0))
                .anchored(Vec2::ONE)
                .draw(list, &Theme::default());
        }));
        test.draw().unwrap()[0].commands().next().unwrap().bounds()
    };
    assert_eq!(drawn(uvec2(640, 360), 100.0), Rect::new(530.0, 340.0, 100.0, 10.0));
    assert_eq!(drawn(uvec2(3440, 720), 100.0), Rect::new(3220.0, 680.0, 200.0, 20.0));
    assert_eq!(drawn(uvec2(640, 360), 1260.0), Rect::new(5.0, 350.0, 630.0, 5.0));
}

#[test]
fn a_stick_that_wavers_on_a_diagonal_takes_one_step() {
    let mut test = with_menus(vec![Menu::for_everyone()]);
    test.tap_pad(0, Pad::DPadDown);
    for [down, right] in [[0.72, 0.68], [0.68, 0.72]].repeat(5) {
        test.act(
            [(Pad::LeftStickDown, down), (Pad::LeftStickRight, right)]
                .map(|it| InputEvent::Pad(PadId(0), it.0, it.1)),
        );
    }
    test.act([Pad::LeftStickDown, Pad::LeftStickRight].map(|part| InputEvent::Pad(PadId(0), part, 0.0)));
    test.tap_pad(0, Pad::DPadLeft);
    assert_eq!(heard(&mut test), [(2, 's', Change::Slid(0.4))]);
}

#[test]
fn a_state_with_no_panes_puts_a_players_menu_in_their_pane_of_the_state_below() {
    struct Inventory(Menu<()>);
    impl State for Inventory {
        fn enter(&mut self, game: &mut Game) -> GameResult {
            self.0.show(game, Widget::button((), "Drop"));
            Ok(())
        }
    }
    let mut test = with_menus(Vec::new());
    let pane = test.draw().unwrap()[1].viewport;
    test.game_mut().push_state(Inventory(Menu::in_pane(1)));
    assert_eq!(test.draw().unwrap()[0].viewport, pane);
}

#[test]
fn a_choice_steps_both_ways_and_wraps_round() {
    let mut test = couch();
    let mut menu = Menu::for_everyone();
    let mut chosen = 0;
    test.game_mut().players.join_keyboard(0);
    test.game_mut().add_step(Phase::Step, move |game| {
        for response in menu.show(game, Widget::choice('c', "Size", ["small", "medium", "large"], chosen)) {
            let Change::Picked(now) = response.change else { panic!("{response:?}") };
            chosen = now;
        }
    });
    test.run(1).unwrap();
    for (key, shown) in [(Key::D, "medium"), (Key::Space, "large"), (Key::D, "small"), (Key::A, "large")] {
        test.tap(key);
        assert_shows(&mut test, shown);
    }
}
