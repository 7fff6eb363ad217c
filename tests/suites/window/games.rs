//! The games, played by real keys. Each records itself, and the test reads the replay so far to see where it is.

use std::fs;

use arena::{Referee, Stage};
use fanlight::{
    prelude::*,
    testing::{Headless, Headless3d, differing_pixels},
};
use linesweeper::rules::Contest;

use super::{
    VULKAN,
    desktop::{Desktop, System, on_every_system},
};
use crate::{
    games::{replay_arena, replay_derby, replay_linesweeper, shows},
    programs::{ARENA, DERBY, LINESWEEPER, succeed},
};

const FLAGS: &str = "--size 480x270 --screenshot last.png";

struct Session {
    desktop: Desktop,
    program: &'static str,
}

impl Session {
    fn start(program: &'static str, system: System) -> Self {
        let mut desktop = Desktop::start(program, &format!("{FLAGS} --seed 0 --record run.replay"), system);
        desktop.wait_until("it has ticked", |desktop| {
            fs::read_to_string(desktop.folder.path().join("run.replay"))
                .is_ok_and(|it| it.lines().count() > 3)
        });
        Self { desktop, program }
    }

    /// Works the keys, and waits for the game to get somewhere.
    #[track_caller]
    fn play(&mut self, keys: &str, what: &str, mut has_happened: impl FnMut(&mut Headless) -> bool) {
        let replay = if self.program == ARENA { replay_arena } else { replay_linesweeper };
        self.desktop.xdotool(keys);
        self.desktop.wait_until(what, |desktop| {
            let mut test = replay(&desktop.folder.path().join("run.replay"));
            !test.game().is_changing_state() && has_happened(&mut test)
        });
    }

    /// Quits from the pause menu. The replay must then print the same, and end on the same frame.
    fn quit(mut self) -> String {
        self.play("key Escape", "it pauses", |test| shows(test, "Paused"));
        self.play("key w sleep 1 key space", "it asks", |test| shows(test, "Quit the game?"));
        self.desktop.xdotool("key s sleep 1 key space");
        let scores = self.desktop.finish();
        let folder = self.desktop.folder.path();
        let log = self.desktop.log();
        assert!(log.matches("there is no sound device").count() == 1 && !log.contains("ALSA lib"), "{log}");
        let last = Image::load(folder.join("last.png")).unwrap();
        assert_eq!(succeed(self.program, folder, &format!("{FLAGS} --headless --replay run.replay")), scores);
        assert_eq!(differing_pixels(&last, &Image::load(folder.join("last.png")).unwrap(), 1), 0);
        scores
    }
}

fn arena_is_played_by_two_at_one_keyboard_and_a_third_drops_in(system: System) {
    let mut session = Session::start(ARENA, system);
    session.play("key space", "the title has a menu", |test| shows(test, "Options"));
    session.play("key space", "the lobby opens", |test| shows(test, "Coral"));
    session.play("key Return", "a second joins", |test| shows(test, "Sky"));

    let place = |test: &Headless, name| test.game().scene.named(name).unwrap().position();
    let mut start = Vec2::ZERO;
    session.play("key space Return", "the fight begins", |test| {
        let has_begun =
            test.game().scene.resources.get().is_some_and(|it: &Referee| it.stage == Stage::Fight);
        has_begun.then(|| start = place(test, "Coral")).is_some()
    });
    session.play("keydown a", "Coral walks", |test| place(test, "Coral").x < start.x - 100.0);
    session.play("keyup a key u", "a third joins", |test| test.game().players.people().count() == 3);
    assert_eq!(session.quit().matches("knockouts").count(), 4);
}
on_every_system!(arena_is_played_by_two_at_one_keyboard_and_a_third_drops_in);

#[test]
fn linesweeper_is_played_at_the_keyboard() {
    let board =
        |test: &Headless| test.game().scene.resources.get::<Contest>().map(|it| it.boards()[0].clone());
    let mut session = Session::start(LINESWEEPER, VULKAN);
    session.play("key space", "the title has a menu", |test| shows(test, "Solo"));
    session
        .play("key space", "the countdown ends", |test| board(test).is_some() && !shows(test, "Hard drop"));
    session.play("keydown a", "the piece goes left", |test| {
        let piece = board(test).unwrap().piece().unwrap();
        piece.cells().iter().any(|cell| cell.0 == 0)
    });
    session.play("keyup a key e", "it is held", |test| board(test).unwrap().held().is_some());
    session.play("key space", "the next is dropped", |test| board(test).unwrap().score().points > 0);
    assert!(!session.quit().contains(" 0 points"));
}

#[test]
fn derby_is_played_at_the_keyboard() {
    let Session { mut desktop, .. } = Session::start(DERBY, VULKAN);
    let mut play = |keys: &str, what: &str, has_happened: &dyn Fn(&mut Headless3d) -> bool| {
        desktop.xdotool(keys);
        desktop.wait_until(what, |desktop| {
            let mut test = replay_derby(&desktop.folder.path().join("run.replay"));
            !test.game().is_changing_state() && has_happened(&mut test)
        });
    };
    let shows = |test: &mut Headless3d, text: &str| {
        test.draw().unwrap().iter().any(|view| view.text().contains(text))
    };
    play("key space", "the lobby opens", &|test| shows(test, "Cinder"));
    play("key space", "the match begins", &|test| shows(test, "boost"));
    play("keydown w keydown q", "the car speeds off", &|test| {
        test.game().scene.iter::<derby::Car>().any(|(_, car)| car.seat == 0 && car.speed > 10.0)
    });
    play("keyup w keyup q key Escape", "it pauses", &|test| shows(test, "Paused"));
    play("key w sleep 1 key space", "it asks", &|test| shows(test, "Quit the game?"));
    desktop.xdotool("key s sleep 1 key space");
    desktop.finish();
    let last = Image::load(desktop.folder.path().join("last.png")).unwrap();
    succeed(DERBY, desktop.folder.path(), &format!("{FLAGS} --headless --replay run.replay"));
    assert_eq!(differing_pixels(&last, &Image::load(desktop.folder.path().join("last.png")).unwrap(), 1), 0);
}
