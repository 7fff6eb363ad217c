//! Entering text, with pads and with the keyboard.

use fanlight::{
    InputEvent, PadId,
    prelude::*,
    testing::Headless,
    ui::{Change, Menu, Widget},
};

use super::{FIRE, Hands, assert_shows, couch, menus::find};

#[derive(Default)]
struct Form {
    names: [String; 4],
    entered: Vec<usize>,
    /// The number of presses of the back button, and of the game's own fire button, that the game has seen.
    presses: usize,
}

/// Gives each of four seats a field of at most 6 characters.
fn form(mut test: Headless) -> Headless {
    let mut menu = Menu::for_everyone();
    test.game_mut().resources.insert(Form::default());
    test.game_mut().add_step(Phase::Step, move |game| {
        let field = |(seat, name)| Widget::text_field(seat, "Q", name, 6).for_player(seat);
        let fields = Widget::row(game.resource::<Form>().names.iter().enumerate().map(field));
        for response in menu.show(game, fields) {
            let form = game.resource_mut::<Form>();
            match response.change {
                Change::Edited => form.names[response.id] = menu.text(response.id).unwrap().into(),
                _ => form.entered.push(response.id),
            }
        }
        let presses = [Button::BACK, FIRE].into_iter().filter_map(|it| game.players.who_pressed(it)).count();
        game.resource_mut::<Form>().presses += presses;
    });
    test.run(1).unwrap();
    test
}

fn at_the_keyboard(people: usize) -> Headless {
    let mut test = couch();
    (0..people).for_each(|share| _ = test.game_mut().players.join_keyboard(share));
    form(test)
}

fn text(text: &str) -> [InputEvent; 1] {
    [InputEvent::Text(text.into())]
}

#[test]
fn four_players_enter_names_at_once_with_pads() {
    use Pad::{DPadDown as Down, DPadLeft as Left, DPadRight as Right, DPadUp as Up, East, South};
    let mut test = couch();
    (0..4).for_each(|pad| test.pick_up(pad));
    let mut test = form(test);

    let scripts = [
        // The first letter is a capital.
        [South, South, Right, South, Down, South, Up, Up, Left, South],
        // The back button erases, and then leaves.
        [South, South, East, East, Up, Up, Up, Up, Up, Up],
        // The field holds six letters.
        [South, Left, South, South, South, South, South, South, South, South],
        // Shift, in the last row, takes the capital off.
        [South, Up, South, Down, South, Up, Right, South, Right, South],
    ];
    for parts in (0..10).map(|step| scripts.map(|script| script[step])) {
        for level in [1.0, 0.0] {
            test.act((0..4).map(|pad| InputEvent::Pad(PadId(pad), parts[pad], level)));
        }
    }

    let form = test.game().resource::<Form>();
    assert_eq!(form.names, ["Abl", "", "Jjjjjj", "b"]);
    assert_eq!((&form.entered[..], form.presses), (&[1, 0][..], 0));
}

#[test]
fn typing_edits_by_grapheme_at_a_caret_and_triggers_no_action() {
    let mut test = at_the_keyboard(1);
    test.tap(Key::Space);
    [Key::F, Key::Q, Key::Space].into_iter().for_each(|key| test.tap(key));
    test.act(text("ae\u{301}\u{8}{漢}"));
    test.tap(Key::Home);
    test.tap(Key::Delete);
    test.tap(Key::Right);
    test.act(text("123456"));
    test.tap(Key::Enter);
    test.act(text("x"));

    let form = test.game().resource::<Form>();
    assert_eq!((&*form.names[0], &form.entered[..], form.presses), ("{123漢}", &[0][..], 0));
    assert_eq!(test.game().players.iter().count(), 1, "the Enter that ends the edit must not join");
}

#[test]
fn an_input_method_shows_its_composition_and_only_its_result_is_kept() {
    let mut test = at_the_keyboard(1);
    test.tap(Key::Space);
    test.act(text("a"));
    test.act([InputEvent::Composing("nihon".into())]);
    assert_shows(&mut test, "anihon");
    assert_eq!(test.game().resource::<Form>().names[0], "a");

    test.act([InputEvent::Composing(String::new()), InputEvent::Text("日本".into())]);
    assert_eq!(test.game().resource::<Form>().names[0], "a日本");
}

#[test]
fn players_who_share_the_keyboard_get_on_screen_keys_unless_they_click() {
    let mut test = at_the_keyboard(2);
    [Key::Enter, Key::Right, Key::Enter].into_iter().for_each(|key| test.tap(key));
    test.act(text("zz"));

    let field = find(&mut test, 'Q');
    test.click(field);
    test.act(text("typed"));
    test.click(vec2(5.0, 5.0));

    let form = test.game().resource::<Form>();
    assert_eq!((&form.names[..2], &form.entered[..]), (&["typed".to_owned(), "B".to_owned()][..], &[0][..]));
}
