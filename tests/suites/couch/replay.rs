//! Recording input, and playing it back.

use std::{fmt::Write, fs, num::NonZeroUsize, path::Path};

use fanlight::{
    Error, InputEvent, PadFamily, PadId,
    prelude::*,
    testing::Headless,
    ui::{PauseMenu, Reconnect},
};

use super::{FIRE, Hands, JUMP, MOVE, STEER, fixture, furnish};
use crate::support::{block, fill_with_critters, warnings_about};

/// A game that writes down, in each tick, everything that it can see of its input.
fn open(title: &str, configure: impl FnOnce(&mut Options)) -> Result<Headless, Error> {
    let mut options = Options::default();
    configure(&mut options);
    let mut test = furnish(Headless::open(title, &options)?);
    let game = test.game_mut();
    let critters = game.recorded("critters", if options.replay.is_some() { 0 } else { 40 }).unwrap();
    fill_with_critters(game, critters, 0);
    game.players.add_bot();
    game.on_join(|game, seat| {
        let hero = game.scene.spawn(block(seat as u32));
        game.views.push(View::default().following(hero).with_player(seat));
    });
    game.add_step(Phase::Input, |game| {
        // It is not seeded, and must replay all the same.
        let whim = std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), ()) as f32;
        game.players.pilot(0).unwrap().set_stick(MOVE, Vec2::from_angle(whim));
        if game.players.get(0).stick(MOVE).x > 0.0 {
            game.scene.rng().bits();
        }
        game.players.who_pressed(Button::BACK).map(|seat| game.players.leave(seat));
    });
    game.add_step(Phase::Step, |game| {
        for view in &game.views {
            let player = game.scene.player(view.player.unwrap());
            let step = player.stick(MOVE) * 9.0 + player.pointer().unwrap_or_default() * 0.01;
            game.scene.node_mut(view.follow[0]).unwrap().translate(step);
        }
        if game.players.who_pressed(Button::PAUSE).is_some() {
            game.push_state(PauseMenu::new());
        }
    });
    Reconnect::watch(game);
    game.resources.insert(Vec::<String>::new());
    game.add_global_step(Phase::Late, |game| {
        let line = describe(game);
        game.resources.get_mut::<Vec<String>>().unwrap().push(line);
    });
    Ok(test)
}

fn describe(game: &mut Game) -> String {
    let volume = game.bus(Bus::EFFECTS).volume();
    let luck = game.scene.rng().bits();
    let keyboard = game.scene.keyboard();
    let mouse = game.scene.mouse();
    let mut line = format!("{volume} {luck} {keyboard:?} {:?} {}", mouse.world_position(), mouse.wheel());
    for it in game.players.iter() {
        let actions = (it.stick(MOVE), it.axis(STEER), it.pressed(JUMP), it.released(FIRE), it.pointer());
        write!(line, " {:?}", (it, it.is_disconnected(), it.prompt(JUMP), actions)).unwrap();
    }
    line
}

fn journal(test: &Headless) -> &[String] {
    test.game().resources.get::<Vec<String>>().unwrap()
}

fn replay(path: &Path) -> Result<Headless, Error> {
    let mut test = open("Test", |options| options.replay = Some(path.into()))?;
    test.run(u64::MAX).map(|()| test)
}

/// Records some people doing things at random, menus included.
fn record(path: &Path, seed: u64, ticks: u64) -> Headless {
    let mut test =
        open("Test", |options| (options.record, options.seed) = (Some(path.into()), Some(seed))).unwrap();
    let keys = [Key::Space, Key::Enter, Key::W, Key::S, Key::D, Key::Down, Key::X, Key::Escape, Key::Q];
    let parts = [Pad::South, Pad::West, Pad::East, Pad::LeftStickDown, Pad::LeftStickLeft, Pad::RightTrigger];
    let mut rng = Rng::new(seed);
    test.click(Vec2::ONE);
    for _ in 2..ticks {
        let events = (0..rng.index(4)).map(|_| match (rng.index(30), PadId(rng.index(2))) {
            (0, pad) => InputEvent::PadDisconnected(pad),
            (1..4, pad) => InputEvent::PadConnected(pad, PadFamily::PlayStation),
            (4..12, pad) => InputEvent::Pad(pad, parts[rng.index(parts.len())], rng.fraction()),
            (12..15, _) => InputEvent::MouseMoved(0, vec2(rng.range(400.0..900.0), rng.range(0.0..720.0))),
            (15, _) => InputEvent::MouseButton(MouseButton::Left, rng.chance(0.5)),
            (16, _) => InputEvent::Text("é\"\\".into()),
            (17, _) => InputEvent::Wheel(rng.range(-2.0..2.0)),
            _ => InputEvent::Key(keys[rng.index(keys.len())], rng.chance(0.5)),
        });
        test.act(events);
    }
    test
}

#[test]
fn a_replay_reaches_the_same_state_at_any_thread_count_size_and_number_of_ticks_a_frame() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.replay");
    for seed in 0..12 {
        let mut original = record(&path, seed, 400);
        for (threads, size, ticks_per_frame) in [(1, uvec2(1280, 720), 7), (3, uvec2(301, 907), 3)] {
            let mut copy = open("Test", |options| {
                options.replay = Some(path.clone());
                options.threads = NonZeroUsize::new(threads);
                options.size = size;
            })
            .unwrap();
            // The display page shows this setting, which is the viewer's own.
            copy.game_mut().window.size = uvec2(1280, 720);
            for _ in 0..500 / ticks_per_frame {
                copy.press(Key::Escape);
                copy.run(ticks_per_frame).unwrap();
                copy.draw().unwrap();
            }
            assert_eq!(journal(&copy).len(), journal(&original).len(), "seed {seed}");
            for (tick, (copy, original)) in journal(&copy).iter().zip(journal(&original)).enumerate() {
                assert_eq!(copy, original, "seed {seed}, tick {tick}");
            }
            copy.resize(uvec2(1280, 720));
            let frame = |test: &mut Headless| {
                let views = test.draw().unwrap();
                Vec::from_iter(views.iter().flat_map(|view| view.commands().map(|it| (it.corners, it.color))))
            };
            assert!(frame(&mut copy) == frame(&mut original), "seed {seed}");
        }
    }
}

#[test]
fn a_recording_that_is_cut_anywhere_plays_up_to_the_cut() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.replay");
    let cut = folder.path().join("cut.replay");
    // It is still running, so whatever is in the file is what a crash would leave.
    let original = record(&path, 1, 12);
    let bytes = fs::read(&path).unwrap();
    warnings_about("");
    for length in (bytes.iter().position(|&byte| byte == b'\n').unwrap()..=bytes.len()).rev().step_by(7) {
        // A file system can leave zeros where it had yet to write.
        let zeros = vec![0; length % 2 * 100];
        fs::write(&cut, [&bytes[..length], &zeros].concat()).unwrap();
        let whole_ticks = bytes[..length].iter().filter(|&&byte| byte == b'\n').count().saturating_sub(1);
        let copy = replay(&cut).unwrap();
        assert!(journal(&copy).len() >= whole_ticks && journal(&original).starts_with(journal(&copy)));
    }
    assert!(warnings_about("cut.replay")[0].contains("was cut short at line "));
}

#[test]
fn a_replay_of_version_1_plays_as_it_was_recorded() {
    let text = fs::read_to_string(fixture("replay-1.jsonl")).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("copy");
    for form in [text.clone(), format!("\u{feff}{}\r\n", text.replace('\n', "\r\n")), text.trim_end().into()]
    {
        fs::write(&path, form).unwrap();
        let test = replay(&path).unwrap();
        let game = test.game();
        let mouse = test.game().scene.mouse();
        assert_eq!((game.seed(), game.ticks(), game.scene.keyboard().text()), (7, 4, "hé"));
        assert_eq!(
            (mouse.view(), mouse.world_position(), mouse.wheel()),
            (Some(1), Some(vec2(1.0, -2.0)), -1)
        );
        let [typist, holder] = [1, 2].map(|seat| game.players.get(seat));
        assert_eq!((typist.stick(MOVE), typist.prompt(JUMP)), (Vec2::X, "Tab".into()));
        assert_eq!((holder.pressed(JUMP), holder.prompt(JUMP)), (true, "B".into()));
        assert!(game.scene.keyboard().is_down(Key::D) && game.players.get(0).is_down(JUMP));
    }
}

#[test]
fn a_replay_of_another_game_or_a_newer_version_is_refused_by_name() {
    let text = fs::read_to_string(fixture("replay-1.jsonl")).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("theirs.replay");
    for (contents, cause) in [
        (text.replace("\"Test\"", "\"Derby\""), "it is a replay of \"Derby\", and this is \"Test\""),
        (text.replace("\"version\":1,\"game\"", "\"version\":4,\"title\""), "it is of version 4"),
        (text.replace("\"Jump\"]", "\"Hop\"]"), "the action \"Hop\""),
        (text.replace("Disconnected", "Dropped"), "line 3 is damaged"),
        (text.clone() + &"9".repeat(5 << 20), "line 6 is damaged: it is longer than 4 MiB"),
        (String::new(), "it is not a Fanlight replay"),
        ("{\"format\":\"other\",\"version\":1}".into(), "it is not a Fanlight replay"),
    ] {
        fs::write(&path, contents).unwrap();
        let message = replay(&path).unwrap_err().to_string();
        assert!(message.contains("theirs.replay") && message.contains(cause), "{message}");
    }
}
