//! Predictions that turn out wrong, machines that stall or go, desyncs and replays.

use std::{
    path::Path,
    sync::{
        Arc, Mutex,
        atomic::{AtomicU32, Ordering},
    },
};

use fanlight::{Error, InputEvent, PadId, Rng, prelude::*, testing::Headless};

use super::{FIRE, Party, runners, tag};

fn replay(path: &Path, setup: impl Fn(&mut Game) -> GameResult) -> Headless {
    let mut options = Options::default();
    options.replay = Some(path.into());
    let mut test = Headless::open("Tag", &options).unwrap();
    setup(test.game_mut()).unwrap();
    test.run(u64::MAX).unwrap();
    test
}

/// Has the first pad of each machine move and fire at random for some turns.
fn fidget(party: &mut Party, rng: &mut Rng, turns: usize) {
    for _ in 0..turns {
        let parts = [Pad::West, Pad::LEFT_STICK[0], Pad::LEFT_STICK[3]];
        let machine = rng.index(party.machines.len());
        party.machines[machine].input(InputEvent::Pad(PadId(0), parts[rng.index(3)], rng.fraction()));
        party.run(1);
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
}

#[test]
fn nothing_outside_the_game_sees_a_tick_that_is_undone() {
    let told = Arc::new(Mutex::new(Vec::new()));
    let log = Arc::clone(&told);
    // The alarm goes off only if the guest has not fired by tick 300, as the host will predict.
    let mut party = Party::start(2, "--input-delay 0 --ticks 400", move |game| {
        tag(game)?;
        let log = Arc::clone(&log);
        game.saves(1).function("alarm", alarm);
        game.leave_out::<Log>();
        game.resources.insert(Log(log));
        game.add_step(Phase::Late, alarm);
        Ok(())
    });

    struct Log(Arc<Mutex<Vec<&'static str>>>);

    fn alarm(game: &mut Game) {
        let name = match (game.ticks(), runners(game).iter().any(|runner| runner.shots > 0)) {
            (300, false) => "alarm",
            (300, true) => "calm",
            _ => return,
        };
        let log = Arc::clone(&game.resource::<Log>().0);
        game.when_confirmed(move || log.lock().unwrap().push(name));
        game.settings_file(name, 1).update(|count: &mut u32| *count += 1).unwrap();
        assert_eq!(game.settings_file(name, 1).update(|count: &mut u32| *count += 1).unwrap(), 2);
        game.save_game(name, &()).unwrap();
        if name == "alarm" {
            game.fail("the alarm has gone off");
        }
    }

    party.tap(1, Key::Space);
    party.set_delay(8);
    party.until("the guest is about to fire", |party| party.machines[1].game().ticks() == 298);
    party.machines[1].press(Key::F);
    party.until("the host has predicted the alarm", |party| party.machines[0].game().is_quitting());
    party.until("the match ends", |party| party.machines.iter().all(Headless::has_ended));

    assert_eq!(*told.lock().unwrap(), ["calm", "calm"]);
    for (machine, folder) in party.machines.iter_mut().zip(&party.folders) {
        machine.finish().unwrap();
        let exists = ["alarm.ron", "saves/slot-alarm.save", "saves/slot-calm.save"]
            .map(|it| folder.path().join(it).exists());
        assert_eq!((machine.game().ticks(), exists), (400, [false, false, true]));
        assert_eq!(machine.game().settings_file("calm", 1).load().unwrap(), Some(2));
    }
}

#[test]
fn a_stalled_machine_is_waited_for_with_a_notice() {
    let mut party = Party::start(2, "", tag);
    party.tap(0, Key::Space);
    party.network.0.borrow_mut().cuts.push(["1".into(), "0".into()]);
    party.until("the notice shows", |party| party.text(0).ends_with("Waiting for the other players..."));
    assert!(party.machines[0].game().ticks() < party.machines[1].game().ticks() + 30);

    // Taps during the wait are not acted out afterward.
    (0..5).for_each(|_| {
        [true, false].into_iter().for_each(|down| party.machines[0].input(InputEvent::Key(Key::F, down)))
    });
    party.run(1);
    party.network.0.borrow_mut().cuts.clear();
    party.play(20);
    party.tap(1, Key::Space);
    assert_eq!(Vec::from_iter(party.runners(0..2).iter().map(|it| it.shots)), [0, 0]);
    assert_eq!(party.text(0), "seat 0 fires by F;");
}

#[test]
fn machines_that_have_different_amounts_of_a_lost_ones_input_play_on_alike_and_their_replays_agree() {
    for (seed, lost, deprived) in [(1, 2, 1), (2, 0, 3)] {
        let mut party = Party::start(4, "--ticks 900", tag);
        let rng = &mut Rng::new(seed);
        party.set_delay(3);
        (0..4).for_each(|machine| party.tap_pad(machine, 0, Pad::South));
        party.network.0.borrow_mut().mishaps = Some(Rng::new(seed));
        fidget(&mut party, rng, 200);
        party.network.0.borrow_mut().cuts.push([lost, deprived].map(|it: usize| it.to_string()));
        fidget(&mut party, rng, 100);

        party.machines[lost].finish().unwrap();
        fidget(&mut party, rng, 600);
        party.until("the match ends", |party| party.machines.iter().all(Headless::has_ended));

        let rest = Vec::from_iter((0..4).filter(|&machine| machine != lost));
        assert!(party.runners(rest.clone()).iter().all(|runner| runner.shots > 0));
        for machine in rest {
            let game = party.machines[machine].game();
            let stranded =
                game.players.iter().filter(|it| it.is_disconnected() && it.is_stranded()).map(|it| it.seat());
            assert_eq!((Vec::from_iter(stranded), game.ticks()), (vec![lost], 900));
            assert!(party.machines[machine].stats().online.unwrap().rollbacks > 20);

            let path =
                party.folders[machine].path().join(format!("last-match-machine-{}.replay", machine + 1));
            assert_eq!(replay(&path, tag).game().checksum(), game.checksum());
        }
    }
}

#[test]
fn a_desync_ends_the_match_on_each_side_with_a_replay() {
    static HIDDEN: AtomicU32 = AtomicU32::new(0);
    let setup = |game: &mut Game| {
        game.capture::<u32>();
        game.add_step(Phase::Step, |game| {
            if game.ticks() == 100 {
                game.resources.insert(HIDDEN.fetch_add(1, Ordering::Relaxed));
            }
        });
        Ok(())
    };

    // The second match ends before its next regular checksum.
    for (flags, expected) in [("", 120), ("--ticks 110", 110)] {
        let mut party = Party::start(3, flags, setup);
        party.until("every machine has noticed", |party| party.errors.iter().all(Option::is_some));
        for error in party.errors.iter().flatten() {
            let Error::Desync { tick, replay: Some(path), .. } = error else { panic!("{error}") };
            assert!(*tick >= expected && error.to_string().contains("desync-0-machine-"), "{error}");
            assert!(replay(path, setup).game().ticks() > 100);
        }
    }
}

#[test]
fn a_game_that_quits_in_different_ticks_on_two_machines_is_a_desync() {
    for hosts_tick in [101, u64::MAX] {
        let mut party = Party::start(2, "", move |game| {
            game.players.join_keyboard(0);
            game.add_step(Phase::Step, move |game| {
                if game.ticks() == if game.is_remote(0) { 100 } else { hosts_tick } {
                    game.quit();
                }
            });
            Ok(())
        });
        party.until("both have noticed", |party| {
            party.errors.iter().all(|it| matches!(it, Some(Error::Desync { .. })))
        });
    }
}

#[test]
fn a_game_that_cannot_be_rolled_back_says_why_before_its_first_tick() {
    struct Stranger;

    impl Component for Stranger {}

    fn spawn_left_out(game: &mut Game) {
        game.leave_out::<Stranger>();
        game.scene.spawn(Stranger);
    }

    let faults: [(fn(&mut Game), _); 3] = [
        (spawn_left_out, "Stranger left out"),
        (|game| _ = game.resources.insert(Stranger), "Stranger"),
        (|game| game.between_ticks(|_| {}), "between_ticks"),
    ];
    for (fault, cause) in faults {
        let mut party = Party::new();
        for flags in ["--host here --code plum", "--join 0 --code plum"] {
            party.add("Tag", flags, move |game| {
                fault(game);
                Ok(())
            });
        }
        party.until("both fail", |party| party.errors.iter().all(Option::is_some));
        assert!(
            party.errors.iter().flatten().all(|error| error.to_string().contains(cause)),
            "{:?}",
            party.errors
        );
    }
}

#[test]
fn the_frozen_replay_of_a_match_plays_as_it_was_recorded_even_with_a_new_action() {
    let test = replay(Path::new("fixtures/replay-3-online.jsonl"), |game| {
        game.players.declare(Button::new("Duck"));
        tag(game)
    });
    let game = test.game();
    let outcome = Vec::from_iter(
        runners(game)
            .iter()
            .map(|it| (it.position, it.shots, it.aim, game.players.get(it.seat).is_stranded())),
    );
    assert_eq!(
        outcome,
        [(vec2(0.0, 0.0), 1, Some(vec2(10.0, -20.0)), false), (vec2(10.0, 0.0), 2, None, true)]
    );
    assert!(
        game.is_online() && game.machines() == 2 && game.is_remote(1) && !game.players.get(1).is_down(FIRE)
    );
}
