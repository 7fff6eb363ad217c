//! Seats, gamepads and held buttons around a restore.

use fanlight::{InputEvent, PadId, prelude::*, testing::Headless};

use crate::couch::{Hands, JUMP, furnish};

/// Whether a press on the pad reaches seat 0.
fn reaches_seat(test: &mut Headless, pad: usize) -> bool {
    test.act([InputEvent::Pad(PadId(pad), Pad::South, 1.0)]);
    let is_down = test.game().players.get(0).is_down(JUMP);
    test.act([InputEvent::Pad(PadId(pad), Pad::South, 0.0)]);
    is_down
}

#[test]
fn a_gamepad_gets_its_seat_back_whatever_happened_to_it_since_the_snapshot() {
    let mishaps: [fn(&mut Headless); 3] = [
        |test| test.unplug(3),
        |test| {
            test.game_mut().players.leave(0);
            test.tap_pad(3, Pad::South);
        },
        |test| {
            test.game_mut().players.leave(0);
            test.unplug(3);
        },
    ];
    for mishap in mishaps {
        let mut test = furnish(Headless::default());
        test.pick_up(3);
        let connected = test.game_mut().snapshot().unwrap();
        mishap(&mut test);

        test.game_mut().restore(&connected).unwrap();
        test.run(1).unwrap();
        assert!(test.game().players.get(0).is_disconnected());
        let disconnected = test.game_mut().snapshot().unwrap();

        for _ in 0..2 {
            test.pick_up(3);
            assert!(reaches_seat(&mut test, 3) && test.game().players.iter().count() == 1);
            test.game_mut().restore(&disconnected).unwrap();
        }
    }
}

#[test]
fn a_held_button_that_restores_is_pressed_only_once() {
    let mut test = furnish(Headless::default());
    test.pick_up(3);
    let game = test.game_mut();
    game.leave_out::<u32>();
    game.resources.insert(0_u32);

    let checkpoint = game.snapshot().unwrap();
    game.between_ticks(move |game| {
        if game.players.get(0).pressed(JUMP) {
            *game.resources.get_mut::<u32>().unwrap() += 1;
            game.restore(&checkpoint).unwrap();
        }
    });
    test.input(InputEvent::Pad(PadId(3), Pad::South, 1.0));
    test.run(10).unwrap();
    assert_eq!(test.game().resources.get::<u32>(), Some(&1));
}
