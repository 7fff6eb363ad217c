//! Arena online, in two windows, by real keys.

use std::fs;

use fanlight::{prelude::*, testing::Headless};

use super::{VULKAN, desktop::Desktop};
use crate::{
    games::{replay_arena, shows},
    online::processes::free_address,
    programs::ARENA,
};

/// Presses keys in a window, and waits until the match that it has recorded gets somewhere.
#[track_caller]
fn play(desktop: &mut Desktop, keys: &str, what: &str, mut has_happened: impl FnMut(&mut Headless) -> bool) {
    desktop.xdotool(keys);
    desktop.wait_until(what, |desktop| {
        let mut test = replay_arena(&desktop.folder.path().join("run.replay"));
        !test.game().is_changing_state() && has_happened(&mut test)
    });
}

fn camera_of(test: &Headless, seat: usize) -> Option<Vec2> {
    let game = test.game();
    Some(game.view(game.view_of(seat)?)?.camera.center)
}

#[test]
fn arena_is_played_in_two_windows() {
    let address = free_address();
    let [mut host, mut guest] = ["--host", "--join"].map(|role| {
        let flags = format!("{role} {address} --code plum --net-delay 30 --size 320x180 --record run.replay");
        Desktop::start(ARENA, &flags, VULKAN)
    });
    for desktop in [&mut host, &mut guest] {
        desktop.wait_until("the match starts", |desktop| {
            fs::read_to_string(desktop.folder.path().join("run.replay"))
                .is_ok_and(|it| it.lines().count() > 3)
        });
    }

    play(&mut host, "key space", "the title has a menu", |test| shows(test, "Options"));
    play(&mut host, "key space", "the lobby opens", |test| shows(test, "Coral"));
    play(&mut guest, "key space", "the guest joins", |test| shows(test, "Sky"));
    play(&mut host, "key space", "the host is ready", |test| shows(test, "Ready!"));
    let mut start = None;
    play(&mut guest, "key space", "the fight is on", |test| {
        start = camera_of(test, 1);
        test.game()
            .scene
            .resources
            .get()
            .is_some_and(|referee: &arena::Referee| referee.stage == arena::Stage::Fight)
    });
    play(&mut guest, "keydown d keydown s", "the guest moves", |test| {
        camera_of(test, 1).zip(start).is_some_and(|(now, start)| now.distance(start) > 20.0)
    });

    play(&mut guest, "keyup d keyup s key Escape", "it pauses", |test| shows(test, "Paused"));
    play(&mut guest, "key w sleep 1 key space", "it asks", |test| shows(test, "Quit the game?"));
    guest.xdotool("key s sleep 1 key space");
    guest.finish();
    play(&mut host, "sleep 0", "the guest has gone", |test| test.game().players.people().count() == 1);
    host.click_close();
    host.finish();

    // The host's replay has the guest's as its start.
    let [host, guest] =
        [host, guest].map(|it| fs::read_to_string(it.folder.path().join("run.replay")).unwrap());
    assert!(
        host.lines().zip(guest.lines()).skip(1).all(|(one, other)| one == other) && host.len() > guest.len()
    );
}
