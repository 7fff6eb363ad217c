//! Hosting, joining and being refused, and packets from strangers.

use std::fs;

use fanlight::{AssetSource, InputEvent, Rng, online::OnlineScreen, prelude::*, testing::Headless};

use super::{Party, tag};
use crate::{couch::Hands, data::fuzzed::loaders::Bench};

/// Sets up a game whose host has recorded `level`, and in which Start opens the online screen.
fn with_screen(level: u32) -> impl FnMut(&mut Game) -> GameResult + Clone {
    move |game| {
        tag(game)?;
        let level = game.recorded("level", level)?;
        game.capture::<u32>();
        game.resources.insert(level);
        game.add_step(Phase::Step, |game| {
            if game.can_go_online() && game.players.who_pressed(Button::PAUSE).is_some() {
                game.push_state(OnlineScreen::new());
            }
        });
        Ok(())
    }
}

/// Types `text` on the on-screen keyboard, which has just been opened, and closes it.
fn peck(test: &mut Headless, text: &str) {
    let mut place = 0_usize;
    for key in text.bytes().map(|letter| usize::from(letter - b'a')) {
        for (from, to, [back, on]) in [
            (place / 10, key / 10, [Pad::DPadUp, Pad::DPadDown]),
            (place % 10, key % 10, [Pad::DPadLeft, Pad::DPadRight]),
        ] {
            (0..from.abs_diff(to)).for_each(|_| test.tap_pad(0, if to < from { back } else { on }));
        }
        test.tap_pad(0, Pad::South);
        place = key;
    }
    (place % 10..9).for_each(|_| test.tap_pad(0, Pad::DPadRight));
    (place / 10..4).for_each(|_| test.tap_pad(0, Pad::DPadDown));
    test.tap_pad(0, Pad::South);
}

#[test]
fn two_players_with_only_pads_host_find_and_join_a_game_and_nothing_is_open_until_they_ask() {
    let mut party = Party::new();
    party.add("Tag", "--seed 7 --size 800x450", with_screen(3));
    party.add("Tag", "--seed 8 --size 800x450", with_screen(4));
    party.machines.iter_mut().for_each(|machine| machine.pick_up(0));
    party.machines[0].game_mut().players.set_name(0, "Zoë");
    party.run(20);
    assert_eq!(party.network.0.borrow().open.len(), 0);

    [Pad::Start, Pad::East].into_iter().for_each(|part| party.machines[1].tap_pad(0, part));
    assert_eq!(party.network.0.borrow().open.len(), 0, "the screen has been closed");

    [Pad::Start, Pad::DPadRight, Pad::DPadDown, Pad::DPadDown, Pad::South]
        .into_iter()
        .for_each(|part| party.machines[0].tap_pad(0, part));
    let shown = party.text(0);
    let code = shown.split_once("Code: ").expect(&shown).1.split(' ').next().unwrap();
    party.machines[1].tap_pad(0, Pad::Start);
    party.until("the game is listed", |party| party.text(1).contains("Zoë at 0 (1 of 2)"));

    let guest = &mut party.machines[1];
    [Pad::DPadDown, Pad::South, Pad::South].into_iter().for_each(|part| guest.tap_pad(0, part));
    peck(guest, code);
    [Pad::DPadDown, Pad::South].into_iter().for_each(|part| guest.tap_pad(0, part));
    party.until("the match starts", |party| party.machines.iter().all(|it| it.game().is_online()));

    party.tap_pad(1, 0, Pad::South);
    assert_eq!(party.runners(0..2).len(), 1);
    for game in party.machines.iter().map(Headless::game) {
        assert_eq!((game.seed(), *game.resource::<u32>(), game.can_go_online()), (7, 3, false));
    }
}

#[test]
fn a_guest_with_another_code_game_or_asset_is_told_so_and_the_host_waits_on() {
    let with_level = |level: &str, litter: &str| {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("maps")).unwrap();
        fs::write(folder.path().join("maps/level.txt"), level).unwrap();
        fs::write(folder.path().join(litter), litter).unwrap();
        move |game: &mut Game| {
            game.assets.mount(AssetSource::folder(folder.path()));
            Ok(())
        }
    };

    let mut party = Party::new();
    party.add("Tag", "--host here --code plum", with_level("one", ".DS_Store"));
    let guests = [
        ("Tag", "pear", "one", "The host has another code"),
        ("Chess", "plum", "one", "different games"),
        ("Tag", "plum", "two", "different assets"),
    ];
    for (title, code, level, cause) in guests {
        party.add(title, &format!("--join 0 --code {code}"), with_level(level, ".DS_Store"));
        party.until("the guest is refused", |party| party.errors.last().unwrap().is_some());
        assert!(
            party.errors.last().unwrap().as_ref().unwrap().to_string().contains(cause),
            "{:?}",
            party.errors
        );
    }
    assert!(party.text(0).contains("different assets"));

    party.add("Tag", "--join 0 --code PLUM", with_level("one", "Thumbs.db"));
    party.until("the match starts", |party| party.machines[4].game().is_online());
}

#[test]
fn damaged_oversized_repeated_and_wrongly_keyed_packets_change_nothing_in_a_match() {
    let mut other = Party::start(2, "", tag);
    let mut party = Party::start(2, "", tag);
    party.tap(1, Key::Space);
    let rng = &mut Rng::new(1);
    let mut heard = Vec::new();

    for round in 0..400 {
        party.machines[1].input(InputEvent::Key(Key::F, round % 2 == 0));
        party.play(1);
        other.run(1);
        let wires = &mut *party.network.0.borrow_mut();
        heard.push(wires.last["0"].clone());

        let sound = &heard[rng.index(heard.len())];
        let mut damaged = sound.clone();
        damaged[rng.index(sound.len())] ^= 1 << rng.index(8);
        let oversized = [sound, &[0; 40_000][..]].concat();
        let cut = sound[..rng.index(sound.len())].to_vec();
        for packet in [sound, &damaged, &oversized, &cut, &other.network.0.borrow().last["0"]] {
            ["1", "stranger"].iter().for_each(|sender| wires.send(sender, "0", packet));
            wires.send("0", "1", packet);
        }
    }
    party.play(100);
    assert_eq!(party.runners(0..2)[0].shots, 200);
}

#[test]
fn a_meetings_packets_with_any_bytes_changed_cause_no_panic() {
    let bench = Bench::new();
    let rng = &mut Rng::new(1);
    let seeds =
        fs::read_dir("fuzz/seeds/packet").unwrap().map(|file| fs::read(file.unwrap().path()).unwrap());
    let mut seeds = Vec::from_iter(seeds);
    seeds.sort();
    assert_eq!(seeds.len(), 5);

    for _ in 0..3000 {
        let mut packet = seeds[rng.index(5)].clone();
        for _ in 0..rng.index(4) {
            let index = rng.index(packet.len().min(48));
            packet[index] = rng.bits() as u8;
        }
        bench.load("packet", &packet).unwrap();
    }
}
