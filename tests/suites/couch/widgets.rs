//! Grids, tabs, disabled widgets, skins, sounds and glyphs.

use fanlight::{
    Control, InputEvent, PadFamily, PadId,
    prelude::*,
    render::Primitive,
    testing::Headless,
    ui::{Change, Menu, Skin, Theme, Widget},
};

use super::{Hands, JUMP, MOVE, couch, menus::find};
use crate::support::{noise, texture};

pub(super) type Heard = Vec<(usize, u32, Change)>;

/// Shows the `Widget<u32>` among the resources to this many players with pads. The menu is a resource too.
pub(super) fn showing(pads: usize, widget: Widget<u32>) -> Headless {
    let mut test = couch();
    (0..pads).for_each(|pad| test.pick_up(pad));
    test.game_mut().open_seats(0);
    test.game_mut().resources.insert(widget);
    test.game_mut().resources.insert(Menu::<u32>::for_everyone());
    test.game_mut().add_step(Phase::Step, |game| {
        let mut menu: Menu<u32> = game.resources.remove().unwrap();
        let responses = menu.show(game, game.resource::<Widget<u32>>().clone());
        game.resources
            .get_or_default::<Heard>()
            .extend(responses.iter().map(|it| (it.seat, it.id, it.change)));
        game.resources.insert(menu);
    });
    test.run(1).unwrap();
    test
}

fn menu(test: &mut Headless) -> &mut Menu<u32> {
    test.game_mut().resource_mut()
}

fn heard(test: &mut Headless) -> Heard {
    std::mem::take(test.game_mut().resources.get_or_default())
}

fn focus_after(test: &mut Headless, moves: &[Pad]) -> u32 {
    moves.iter().for_each(|&direction| test.tap_pad(0, direction));
    menu(test).focus(0).unwrap().0
}

fn shown(test: &mut Headless) -> String {
    Vec::from_iter(test.text().unwrap().split_whitespace()).join(" ")
}

/// A grid of 3 columns that shows 2 rows, over a button with the id 99.
fn bag(cells: impl IntoIterator<Item = u32>) -> Widget<u32> {
    let cell = |id: u32| Widget::button_with(id, Widget::label(id.to_string()));
    Widget::column([Widget::grid(3, 2, cells.into_iter().map(cell)), Widget::button(99, "Z")])
}

#[test]
fn a_grid_scrolls_to_its_end_before_the_focus_leaves_it() {
    use Pad::{DPadDown as Down, DPadRight as Right, DPadUp as Up};
    let mut test = showing(1, bag(0..11));
    assert_eq!(shown(&mut test), "0 1 2 3 4 5 Z");
    assert_eq!(focus_after(&mut test, &[Right, Right, Down, Down]), 8);
    assert_eq!(shown(&mut test), "3 4 5 6 7 8 Z");

    // The last row is short.
    assert_eq!(focus_after(&mut test, &[Down]), 10);
    assert_eq!(focus_after(&mut test, &[Down]), 99);
    assert_eq!(shown(&mut test), "6 7 8 9 10 Z");
    assert_eq!(focus_after(&mut test, &[Up, Up, Up]) / 3, 1);
    assert_eq!(shown(&mut test), "3 4 5 6 7 8 Z");
}

#[test]
fn a_grid_keeps_its_scroll_when_a_cell_goes_and_starts_at_the_top_for_new_cells() {
    let mut test = showing(1, bag(0..30));
    menu(&mut test).set_focus(0, 20);
    test.run(1).unwrap();
    assert_eq!(shown(&mut test), "15 16 17 18 19 20 Z");

    test.game_mut().resources.insert(bag((0..30).filter(|&id| id != 15)));
    test.tap_pad(0, Pad::South);
    assert_eq!(shown(&mut test), "16 17 18 19 20 21 Z");
    assert_eq!(heard(&mut test), [(0, 20, Change::Pressed)]);

    test.game_mut().resources.insert(bag(40..70));
    test.run(1).unwrap();
    assert_eq!(shown(&mut test), "40 41 42 43 44 45 Z");
}

#[test]
fn the_wheel_scrolls_a_grid_and_a_hidden_cell_cannot_be_clicked() {
    let mut test = showing(1, bag(0..30));
    let [cell, button] = ['4', 'Z'].map(|letter| find(&mut test, letter));
    test.click(button);
    test.act([InputEvent::MouseMoved(0, cell), InputEvent::Wheel(-2.0)]);
    test.click(cell);
    assert_eq!(heard(&mut test), [(0, 99, Change::Pressed), (0, 10, Change::Pressed)]);
}

#[test]
fn a_pad_reaches_the_rows_of_a_grid_that_take_no_focus_and_the_cells_beyond_them() {
    let cell = |id: u32| Widget::button(id, id.to_string()).disabled_if(id != 3);
    let mut test =
        showing(1, Widget::column([Widget::button(99, "Z"), Widget::grid(1, 2, (0..6).map(cell))]));
    test.game_mut().resource_mut::<Menu<u32>>().set_focus(0, 99);
    assert_eq!(focus_after(&mut test, &[Pad::DPadDown; 2]), 3);
    assert_eq!(shown(&mut test), "Z 3 4");

    let mut test =
        showing(1, Widget::grid(1, 2, (0..6).map(|id| Widget::label(id.to_string()))).focusable(0));
    focus_after(&mut test, &[Pad::DPadDown; 3]);
    assert_eq!(shown(&mut test), "3 4");
}

#[test]
fn tabs_turn_by_stick_and_by_click() {
    let mut test = showing(1, Widget::tabs(0, ["A", "B", "C"], 0));
    test.tap_pad(0, Pad::DPadLeft);
    let tab = find(&mut test, 'B');
    test.click(tab);
    assert_eq!(heard(&mut test), [(0, 0, Change::Picked(2)), (0, 0, Change::Picked(1))]);
}

#[test]
fn no_one_can_focus_or_click_what_is_disabled_or_anothers() {
    let rows = [
        Widget::column([Widget::button(0, "A")]).in_panel().disabled_if(true),
        Widget::row([Widget::label("B").focusable(1)]).for_player(1),
        Widget::custom(vec2(30.0, 20.0), |list, area| list.rect(area, Color::RED)).focusable(2),
    ];
    let mut test = showing(2, Widget::column(rows));
    menu(&mut test).set_focus(0, 0);
    for letter in ['A', 'B'] {
        let pixel = find(&mut test, letter);
        test.click(pixel);
    }
    [(0, Pad::DPadUp), (0, Pad::South), (1, Pad::South)]
        .into_iter()
        .for_each(|(pad, part)| test.tap_pad(pad, part));
    assert_eq!(heard(&mut test), [(0, 2, Change::Pressed), (1, 1, Change::Pressed)]);

    let views = test.draw().unwrap();
    let glyphs = views[0].commands().filter(|it| matches!(it.primitive, Primitive::Glyph(_)));
    assert_eq!(Vec::from_iter(glyphs.map(|it| it.color.a)), [102, 255]);
}

#[test]
fn empty_grids_and_tabs_show_nothing_and_take_no_focus() {
    let mut test = showing(1, Widget::column([Widget::grid(0, 0, []), Widget::tabs(1, [""; 0], 3)]));
    test.tap_pad(0, Pad::South);
    assert_eq!((menu(&mut test).focus(0), heard(&mut test)), (None, vec![]));
}

#[test]
fn skins_take_the_place_of_the_panel_the_control_and_the_outline() {
    let mut test = showing(1, Widget::button(0, "").in_panel());
    let skin = Skin::new(texture(uvec2(12, 12), noise), PixelRect::new(4, 4, 4, 4));
    let mut theme = Theme::default();
    [theme.panel_skin, theme.control_skin, theme.focus_skin] = [(); 3].map(|()| Some(skin.clone()));
    test.game_mut().resources.insert(theme);
    test.run(1).unwrap();

    let views = test.draw().unwrap();
    assert_eq!(
        Vec::from_iter(views[0].commands().map(|it| matches!(it.primitive, Primitive::Sprite { .. }))),
        [true; 27]
    );
}

#[test]
fn moving_and_choosing_each_play_their_sound_once() {
    let mut test = showing(1, bag(0..3));
    let level = |level| Some(Sound::from_samples(48_000, 1, &[level; 4000]).unwrap());
    let mut theme = Theme::default();
    (theme.sounds.moved, theme.sounds.chosen) = (level(0.1), level(-0.1));
    test.game_mut().resources.insert(theme);

    let mut loudest = |part: Option<Pad>| {
        part.into_iter().for_each(|part| test.input(InputEvent::Pad(PadId(0), part, 1.0)));
        let samples = test.listen(10).unwrap();
        part.into_iter().for_each(|part| test.input(InputEvent::Pad(PadId(0), part, 0.0)));
        (samples.iter().map(|it| it[0]).max_by(|a, b| a.abs().total_cmp(&b.abs())).unwrap() * 10.0).round()
    };
    assert_eq!([None, Some(Pad::DPadRight), None, Some(Pad::South)].map(&mut loudest), [0.0, 1.0, 0.0, -1.0]);
}

#[test]
fn a_glyph_follows_the_players_device_and_bindings_and_reads_as_the_prompt() {
    let mut test = couch();
    test.game_mut().players.join_keyboard(0);
    test.act([InputEvent::PadConnected(PadId(0), PadFamily::PlayStation)]);
    test.tap_pad(0, Pad::South);
    test.game_mut().players.bind(1, "Jump", Control::Pad(Pad::North));

    let words = |seat| {
        let player = test.game().players.get(seat);
        RichText::from(player.glyph(MOVE)).with("+").with(player.glyph(JUMP)).plain()
    };
    assert_eq!([0, 1, 2].map(words), ["WASD+Space", "Left stick+Triangle", "+"]);
}
