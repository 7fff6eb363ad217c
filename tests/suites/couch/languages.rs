//! Translation with Fluent files.

use std::fs;

use fanlight::{
    AssetSource, Control,
    prelude::*,
    testing::Headless,
    ui::{Lobby, PauseMenu, Rebinding, Wording},
};

use super::{Hands, JUMP, assert_shows, fixture, furnish};
use crate::{
    content::{Folder, RELOAD_TICKS},
    support::warnings_about,
};

const ENGLISH: &str = "language-name = English
coins = { $count ->
    [one] A coin
   *[other] { $count } coins
}
hello = Hello, { $name }!
only-in-english = Farewell
";

const POLISH: &str = "language-name = Polski
coins = { $count ->
    [one] Moneta
    [few] { $count } monety
   *[many] { $count } monet
}
hello = Cześć, { $name }!
ui-player = Gracz { $number }
ui-paused = Pauza
ui-either = { $others } lub { $last }
ui-action-up = { $action } w górę
action-jump = Skok
action-move = Ruch
control-space = Spacja
control-any-pad-button = przycisk pada
";

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("en.ftl", ENGLISH).write("pl.ftl", POLISH);
    folder
}

fn open(folder: &Folder, configure: impl FnOnce(&mut Options)) -> Headless {
    let mut options = Options::default();
    options.config_folder = Some(folder.path("config"));
    configure(&mut options);

    let mut test = furnish(Headless::open("Test", &options).unwrap());
    let game = test.game_mut();
    game.assets.mount(AssetSource::folder(folder.path("")));
    game.assets.set_hot_reload(true);
    game.load_language("en", "en.ftl").unwrap();
    game.load_language("pl", "pl.ftl").unwrap();
    test
}

fn in_polish(folder: &Folder) -> Headless {
    open(folder, |options| options.language = Some("pl-PL".into()))
}

#[test]
fn plurals_follow_the_language_and_a_name_is_never_a_message() {
    let folder = folder();
    let mut test = in_polish(&folder);
    let coins = |test: &Headless| {
        [1, 3, 5, 22].map(|it| test.game().scene.translator().text_with("coins", [("count", it)]))
    };
    assert_eq!(coins(&test), ["Moneta", "3 monety", "5 monet", "22 monety"]);

    test.game_mut().set_language("en-GB").unwrap();
    assert_eq!(coins(&test), ["A coin", "3 coins", "5 coins", "22 coins"]);
    let name = "{ coins }\u{fdd0}";
    assert_eq!(test.game().translator().text_with("hello", [("name", name)]), format!("Hello, {name}!"));

    let span = Span::text(name).with_color(Color::RED);
    let greeting = test.game().translator().rich_text("hello", [("name", span.clone())]);
    assert_eq!(greeting, RichText::from("Hello, ").with(span).with("!"));
    let error = test.game_mut().set_language("fr").unwrap_err();
    assert_eq!(error.to_string(), "the game has no language fr. It has en, pl");
}

#[test]
fn a_missing_message_falls_back_to_the_default_language_and_is_named_once() {
    warnings_about("");
    let test = in_polish(&folder());
    for _ in 0..3 {
        assert_eq!(
            ["only-in-english", "in-no-language"].map(|id| test.game().translator().text(id)),
            ["Farewell", "in-no-language"]
        );
    }
    assert_eq!(warnings_about("only-in-english"), ["the language pl has no message only-in-english"]);
    assert_eq!(warnings_about("in-no-language").len(), 1);
}

#[test]
fn a_damaged_file_gives_its_line() {
    let deep = format!("a = b\n\nc = {}", "{".repeat(100_000));
    for (text, line, cause) in [
        ("a = b\n\nc = { $d\ne = f\n", 3, "not valid Fluent"),
        ("a = b\nc d\n", 2, "not valid Fluent"),
        ("a = { $n ->\n  [one] b\n}\n", 3, "default"),
        ("a = b\n# c\na = d\n", 3, "defined twice"),
        (&deep, 3, "nested"),
    ] {
        let folder = folder();
        folder.write("de.ftl", text);
        let mut test = in_polish(&folder);
        let error = test.game_mut().load_language("de", "de.ftl").unwrap_err().to_string();
        assert!(error.contains(&format!("de.ftl, line {line}:")) && error.contains(cause), "{error}");
        assert_eq!(test.game().languages().count(), 2);
    }
}

#[test]
fn a_file_loads_as_windows_editors_save_it() {
    let crlf = POLISH.replace('\n', "\r\n");
    let utf16 = Vec::from_iter(format!("\u{feff}{crlf}").encode_utf16().flat_map(u16::to_le_bytes));
    let tabbed = POLISH.replace("\n    ", "\n\t").replace("\n   ", "\n\t");
    for bytes in
        [format!("\u{feff}{crlf}").into_bytes(), utf16, tabbed.into_bytes(), POLISH.trim_end().into()]
    {
        let folder = folder();
        folder.write("pl.ftl", bytes);
        let test = in_polish(&folder);
        assert_eq!(Vec::from_iter(test.game().languages()), [("en", "English"), ("pl", "Polski")]);
        assert_eq!(test.game().translator().text_with("coins", [("count", 2)]), "2 monety");
    }
}

#[test]
fn an_edit_is_shown_in_play_and_a_damaged_one_keeps_the_last_words() {
    let folder = folder();
    let mut test = in_polish(&folder);
    test.game_mut().players.join_keyboard(0);
    for text in ["ui-player = Osoba { $number }", "ui-player = {"] {
        folder.write("pl.ftl", text);
        test.run(RELOAD_TICKS).unwrap();
        assert_eq!(test.game().scene.player(0).name(), "Osoba 1");
    }
}

#[test]
fn the_engines_own_words_are_translated_and_bindings_keep_their_keys() {
    let folder = folder();
    let mut test = in_polish(&folder);
    test.game_mut().players.join_keyboard(0);
    test.game_mut().replace_state(Lobby::new("", 2, |_| {}));
    test.run(2).unwrap();
    for words in ["Gracz 1", "Skok Spacja", " lub przycisk pada"] {
        assert_shows(&mut test, words);
    }

    test.game_mut().push_state(Rebinding::new(0));
    test.run(2).unwrap();
    assert_shows(&mut test, "Ruch w górę W");
    assert!(test.game_mut().players.bind(0, "Jump", Control::Key(Key::E)));
    test.finish().unwrap();

    let mut english = open(&folder, |_| {});
    english.game_mut().players.declare(JUMP).shown_as("Leap").keys([Key::Space]);
    english.game_mut().players.join_keyboard(0);
    assert!(english.game().players.get(0).prompts().any(|it| it == ("Leap".into(), "E".into())));
}

#[test]
fn the_pause_menu_switches_the_language_for_this_run_and_later_ones_and_the_replay() {
    let folder = folder();
    let play = |configure: &dyn Fn(&mut Options)| {
        let mut test = open(&folder, configure);
        test.game_mut().replace_state(PauseMenu::new().without_quit());
        test.run(1).unwrap();
        test
    };
    let mut test = play(&|_| {});
    test.game_mut().players.join_keyboard(0);
    test.run(1).unwrap();
    [Key::W, Key::D].into_iter().for_each(|key| test.tap(key));
    assert_shows(&mut test, "Pauza");
    assert_eq!(test.game().players.get(0).name(), "Gracz 1");
    test.finish().unwrap();

    let mut later = play(&|options| options.record = Some(folder.path("run.replay")));
    assert_shows(&mut later, "Pauza");
    later.finish().unwrap();

    fs::remove_file(folder.path("config/language.ron")).unwrap();
    assert_shows(&mut play(&|options| options.replay = Some(folder.path("run.replay"))), "Pauza");
}

#[test]
fn the_hud_under_a_pause_menu_changes_language_at_once() {
    let mut test = open(&folder(), |_| {});
    test.game_mut().players.join_keyboard(0);
    test.game_mut().add_view(
        View::default()
            .with_hud(|scene, list| list.text(scene.player(0).name(), Vec2::ZERO, 9.0, Color::WHITE)),
    );
    test.game_mut().push_state(PauseMenu::new());
    test.run(2).unwrap();
    test.game_mut().set_language("pl").unwrap();
    assert_shows(&mut test, "Gracz 1");
}

#[test]
fn a_saved_language_of_version_1_is_chosen() {
    let folder = folder();
    folder.write("config/language.ron", fs::read(fixture("language-1.ron")).unwrap());
    assert_eq!(open(&folder, |_| {}).game().translator().language(), "pl");
}

#[test]
fn the_word_between_two_controls_needs_no_spaces() {
    for or in ["ou", " ou "] {
        let mut test = furnish(Headless::default());
        let mut wording = Wording::default();
        wording.or = or.into();
        test.game_mut().resources.insert(wording);
        assert!(
            test.game().invitation().ends_with("click ou a pad's button to join"),
            "{}",
            test.game().invitation()
        );
    }
}
