//! Who sits where, and what each machine shows and sends.

use std::fs;

use fanlight::{
    Control, InputEvent, PadId,
    prelude::*,
    ui::{Lobby, PauseMenu, Reconnect},
};

use super::{FIRE, Party, tag};

#[test]
fn four_machines_seat_sixteen_and_each_shows_and_rumbles_only_its_own() {
    let mut party = Party::start(4, "", tag);
    party.set_delay(4);
    party.tap(2, Key::Space);
    assert!(party.text(0).contains("seat 0"), "a machine with no player watches");
    party.tap(0, Key::Space);
    (2..17).for_each(|seat| party.tap_pad(seat % 4, seat / 4, Pad::South));
    assert_eq!(party.runners(0..4).len(), 16);

    let shown = [1, 2].map(|machine| party.text(machine).replace(" fires by ", " ").replace("seat ", ""));
    assert_eq!(shown, ["5 X; 9 X; 13 X;", "0 F; 2 X; 6 X; 10 X; 14 X;"]);

    party.tap(2, Key::F);
    party.tap_pad(1, 2, Pad::West);
    let shooters = party.runners(0..4).into_iter().filter(|it| it.shots > 0).map(|it| (it.seat, it.shots));
    assert_eq!(Vec::from_iter(shooters), [(0, 1), (9, 1)]);
    let rumbles =
        party.machines.iter_mut().map(|it| Vec::from_iter(it.take_rumbles().iter().map(|rumble| rumble.pad)));
    assert_eq!(Vec::from_iter(rumbles), [vec![], vec![PadId(2)], vec![], vec![]]);
}

#[test]
fn people_leave_and_join_again_and_only_their_own_couch_reclaims_an_unplugged_seat() {
    let mut party = Party::start(2, "", |game| {
        tag(game)?;
        game.players.join_keyboard(0);
        game.add_step(Phase::Step, |game| {
            _ = game.players.who_pressed(Button::BACK).map(|seat| game.players.leave(seat))
        });
        Ok(())
    });
    party.set_delay(5);
    party.tap(0, Key::F);
    party.tap_pad(1, 7, Pad::South);
    party.act(1, [InputEvent::PadDisconnected(PadId(7))]);
    party.tap_pad(0, 0, Pad::South);
    let states = |party: &Party| {
        Vec::from_iter(party.machines[0].game().players.iter().map(|it| it.is_disconnected()))
    };
    assert_eq!(states(&party), [false, true, false]);

    party.tap(1, Key::Space);
    party.tap(1, Key::F);
    assert_eq!(Vec::from_iter(party.runners(0..2).iter().map(|it| it.shots)), [1, 1, 0]);

    party.tap_pad(0, 0, Pad::East);
    assert_eq!(states(&party), [false, false]);
    party.tap_pad(0, 0, Pad::South);
    assert_eq!(party.runners(0..2).len(), 3);
}

#[test]
fn each_machine_has_its_own_bindings_and_its_own_mouse() {
    let mut party = Party::new();
    party.add("Tag", "--host here --code plum", tag);
    party.add("Tag", "--join 0 --code plum", tag);
    let game = party.machines[1].game_mut();
    game.players.join_keyboard(0);
    game.players.bind(0, FIRE.name(), Control::Key(Key::G));
    party.until("the match starts", |party| party.machines.iter().all(|it| it.game().is_online()));

    let click = [true, false].map(|down| InputEvent::MouseButton(MouseButton::Left, down));
    party.act(0, click);
    party.tap(1, Key::Space);
    party.act(0, [InputEvent::MouseMoved(0, vec2(650.0, 340.0))]);
    [Key::F, Key::G, Key::G].into_iter().for_each(|key| party.tap(1, key));

    let outcome = Vec::from_iter(party.runners(0..2).iter().map(|it| (it.aim, it.shots)));
    assert_eq!(outcome, [(Some(vec2(10.0, -20.0)), 0), (None, 2)]);
    assert_eq!(party.text(1), "seat 1 fires by G;");
}

#[test]
fn text_crosses_the_network_only_from_a_text_field() {
    let mut party = Party::start(2, "", |game| {
        game.replace_state(Lobby::new("Names", 2, |_| {}).with_name_entry(30));
        game.add_global_step(Phase::Late, |game| assert_eq!(game.scene.keyboard().text(), ""));
        Ok(())
    });
    party.set_delay(3);
    party.act(1, [InputEvent::Text("my password".into())]);
    (0..2).for_each(|machine| party.tap(machine, Key::Space));

    // Both edit their names at once, each on a real keyboard.
    (0..2).for_each(|machine| party.tap(machine, Key::Space));
    party.act(0, [InputEvent::Text("Zoë".into())]);
    party.act(1, [InputEvent::Text("<b>Åsa\u{202e} Ångström-Öberg-Ärlig".into())]);
    (0..2).for_each(|machine| party.tap(machine, Key::Enter));
    party.act(1, [InputEvent::Text("my password".into())]);

    for machine in &party.machines {
        let names = Vec::from_iter(machine.game().players.iter().map(|player| player.name()));
        assert_eq!(names, ["Zoë", "<b>Åsa Ångström-Öberg-Ärlig"]);
    }
    party.machines[0].finish().unwrap();
    let replay = fs::read_to_string(party.folders[0].path().join("last-match-machine-1.replay")).unwrap();
    assert!(replay.contains("Zoë") && !replay.contains("password"));
}

#[test]
fn a_pause_is_everyones_but_a_volume_and_quitting_belong_to_one_machine() {
    let mut party = Party::start(2, "", |game| {
        tag(game)?;
        Reconnect::watch(game);
        game.add_step(Phase::Step, |game| {
            if game.players.who_pressed(Button::PAUSE).is_some() {
                game.push_state(PauseMenu::new().without_music());
            }
        });
        Ok(())
    });
    party.set_delay(6);
    (0..2).for_each(|machine| party.tap_pad(machine, 0, Pad::South));
    party.tap_pad(1, 0, Pad::Start);
    assert!(party.text(0).contains("Paused") && !party.text(0).contains("Controls"));

    // The host's stick makes the guest run each tick several times.
    party.tap_pad(1, 0, Pad::DPadDown);
    (0..20).for_each(|step| party.machines[0].input(InputEvent::Pad(PadId(0), Pad::West, (step % 2) as f32)));
    party.tap_pad(1, 0, Pad::DPadLeft);
    let levels = Vec::from_iter(party.machines.iter().map(|it| it.game().loudness(fanlight::Bus::EFFECTS)));
    assert_eq!(levels, [1.0, 0.9]);

    [Pad::DPadDown, Pad::South, Pad::DPadDown, Pad::South]
        .into_iter()
        .for_each(|part| party.tap_pad(1, 0, part));
    party.until("the guest's seat is empty", |party| party.machines[0].game().players.iter().count() == 1);
    party.tap_pad(0, 0, Pad::Start);
    assert!(party.machines[1].has_ended() && !party.machines[0].has_ended());
    assert_eq!(party.text(0), "seat 0 fires by X;");
}

#[test]
fn setup_can_seat_each_machines_keyboard() {
    let mut party = Party::start(2, "", |game| {
        tag(game)?;
        game.open_seats(0);
        let seats = [1, 0, 1, 2].map(|machine| game.players.join_keyboard_at(machine, 0));
        assert!(!game.is_online() || seats == [Some(0), Some(1), None, None]);
        Ok(())
    });
    party.tap(1, Key::F);
    assert_eq!(Vec::from_iter(party.runners(0..2).iter().map(|it| it.shots)), [1, 0]);
}
