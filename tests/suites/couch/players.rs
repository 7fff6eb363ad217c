//! Seats, devices and actions.

use fanlight::{Device, InputEvent, PadFamily, PadId, prelude::*, testing::Headless};
use proptest::prelude::{any, prop, proptest};

use super::{FIRE, Hands, JUMP, MOVE, STEER, assert_shows, couch, seats};
use crate::support::{block, seeded};

fn push(pad: usize, part: Pad, value: f32) -> InputEvent {
    InputEvent::Pad(PadId(pad), part, value)
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn each_press_and_release_is_seen_by_exactly_one_tick_however_they_fall_among_frames(
        frames in prop::collection::vec((0usize..5, prop::sample::select(vec![0, 1, 3])), 1..20),
        on_a_pad in any::<bool>(),
    ) {
        let mut test = couch();
        if on_a_pad { test.pick_up(0) } else { test.tap(Key::Space) }
        test.game_mut().resources.insert(Vec::<bool>::new());
        test.game_mut().add_step(Phase::Step, |game| {
            let player = game.scene.player(0);
            let edges = player.pressed(JUMP).then_some(true).into_iter().chain(player.released(JUMP).then_some(false));
            game.resources.get_mut::<Vec<bool>>().unwrap().extend(edges);
        });
        let mut made = Vec::new();
        for (edges, ticks) in frames {
            for _ in 0..edges {
                let down = made.len() % 2 == 0;
                test.input(if on_a_pad { push(0, Pad::South, down.into()) } else { InputEvent::Key(Key::Space, down) });
                made.push(down);
            }
            test.run(ticks).unwrap();
            test.draw().unwrap();
        }
        test.run(made.len() as u64).unwrap();
        assert_eq!(test.game().resources.get::<Vec<bool>>().unwrap(), &made);
    }

    #[test]
    fn a_dead_zone_is_round_keeps_the_direction_and_leaves_the_full_range(angle in 0.0..std::f32::consts::TAU, tilt in 0f32..1.0) {
        let mut test = couch();
        test.pick_up(0);
        let Vec2 { x, y } = Vec2::from_angle(angle) * tilt;
        test.act(Pad::LEFT_STICK.into_iter().zip([-y, -x, y, x]).map(|(part, value)| push(0, part, value)));
        let expected = Vec2::from_angle(angle) * ((tilt - 0.2) / 0.8).max(0.0);
        assert!(test.game().scene.player(0).stick(MOVE).abs_diff_eq(expected, 1e-3));
    }
}

#[test]
fn sixteen_can_join_and_the_press_that_joins_does_nothing_else() {
    let mut test = couch();
    test.game_mut().add_step(Phase::Step, |game| assert_eq!(game.players.who_pressed(JUMP), None));
    (0..17).for_each(|pad| test.pick_up(pad));
    assert_eq!(seats(&test), Vec::from_iter(0..16));

    test.game_mut().players.leave(5);
    test.tap_pad(16, Pad::North);
    test.act([push(16, Pad::West, 1.0), push(5, Pad::RightTrigger, 1.0)]);
    let newcomer = test.game().scene.player(5);
    assert!(newcomer.pressed(FIRE) && newcomer.axis(STEER) == 0.0);
}

#[test]
fn no_one_joins_by_a_stick_or_while_no_seat_is_open() {
    let mut test = couch();
    test.act([InputEvent::PadConnected(PadId(0), PadFamily::Xbox)]);
    test.tap_pad(0, Pad::LeftStickUp);
    test.game_mut().open_seats(0);
    test.tap_pad(0, Pad::South);
    test.tap(Key::Space);
    assert_eq!(seats(&test), [0; 0]);
}

#[test]
fn four_share_a_keyboard_and_each_moves_only_their_own_stick() {
    let mut test = couch();
    [Key::Numpad0, Key::Space, Key::U, Key::Enter].into_iter().for_each(|key| test.tap(key));
    test.act([Key::Numpad8, Key::A, Key::K, Key::Right, Key::Down].map(|key| InputEvent::Key(key, true)));
    let expected = [-Vec2::Y, -Vec2::X, Vec2::Y, Vec2::ONE.normalize()];
    for (seat, expected) in expected.into_iter().enumerate() {
        assert!(test.game().scene.player(seat).stick(MOVE).abs_diff_eq(expected, 1e-4), "seat {seat}");
    }
}

#[test]
fn losing_window_focus_releases_keys_and_leaves_pads_alone() {
    let mut test = couch();
    test.tap(Key::Space);
    test.pick_up(0);
    test.act([InputEvent::Key(Key::F, true), push(0, Pad::West, 1.0)]);
    test.act([InputEvent::FocusLost]);
    let scene = &test.game().scene;
    assert!(scene.player(0).released(FIRE) && scene.keyboard().released(Key::F));
    assert!(scene.player(1).is_down(FIRE));
}

#[test]
fn a_pad_announced_twice_joins_once_and_unplugging_it_leaves_the_others_alone() {
    let mut test = couch();
    [0, 0, 1].into_iter().for_each(|pad| test.pick_up(pad));
    assert_eq!(seats(&test), [0, 1]);
    test.act([push(0, Pad::West, 1.0), push(1, Pad::West, 1.0)]);
    test.unplug(0);
    let [gone, other] = [0, 1].map(|seat| test.game().scene.player(seat));
    assert!(gone.is_disconnected() && gone.released(FIRE));
    assert!(!other.is_disconnected() && other.is_down(FIRE) && !other.pressed(FIRE));
}

#[test]
fn identical_pads_that_come_back_reclaim_seats_by_a_press_and_not_by_their_numbers() {
    let mut test = couch();
    (0..2).for_each(|pad| test.pick_up(pad));
    test.game_mut().open_seats(0);
    (0..2).for_each(|pad| test.unplug(pad));
    test.act([0, 1].map(|pad| InputEvent::PadConnected(PadId(pad), PadFamily::Xbox)));
    assert!(test.game().players.iter().all(|player| player.is_disconnected()));

    [1, 0].into_iter().for_each(|pad| test.tap_pad(pad, Pad::South));
    test.act([push(1, Pad::West, 1.0)]);
    assert_eq!(test.game().players.who_pressed(FIRE), Some(0));
    assert!(test.game().players.iter().all(|player| !player.is_disconnected()));
}

#[test]
fn game_logic_reads_a_bot_as_it_does_a_person_who_can_take_its_seat() {
    let mut test = couch();
    let game = test.game_mut();
    game.open_seats(1);
    game.players.add_bot();
    game.resources.insert(String::new());
    game.on_join(|game, seat| {
        *game.resources.get_mut::<String>().unwrap() += &format!("+{} ", game.players.get(seat).name());
        game.views.push(View::default().with_player(seat));
    });
    game.on_leave(|game, seat| *game.resources.get_mut::<String>().unwrap() += &format!("-{seat} "));
    game.add_step(Phase::Input, |game| {
        if let Some(mut pilot) = game.players.pilot(0) {
            pilot.set_button(JUMP, true).set_stick(MOVE, vec2(0.0, 9.0)).set_axis(STEER, -1.0);
        }
    });
    let reading = |test: &Headless| {
        let player = test.game().scene.player(0);
        (player.pressed(JUMP), player.stick(MOVE), player.axis(STEER))
    };
    test.run(1).unwrap();
    assert_eq!(reading(&test), (true, Vec2::Y, -1.0));

    test.tap(Key::Space);
    test.act([Key::Space, Key::S, Key::Z].map(|key| InputEvent::Key(key, true)));
    assert_eq!(reading(&test), (true, Vec2::Y, -1.0));
    assert_eq!(test.game().resources.get::<String>().unwrap(), "+Bot 1 -0 +Player 1 ");
    assert_eq!(test.game().views.len(), 1);
}

#[test]
fn a_prompt_names_the_control_on_that_seats_device() {
    let mut test = couch();
    test.click(Vec2::ZERO);
    test.tap(Key::Enter);
    for (pad, family) in [PadFamily::PlayStation, PadFamily::Nintendo].into_iter().enumerate() {
        test.act([InputEvent::PadConnected(PadId(pad), family), push(pad, Pad::Start, 1.0)]);
    }
    let prompts = [0, 1, 2, 3].map(|seat| {
        let player = test.game().players.get(seat);
        [player.prompt(MOVE), player.prompt(STEER), player.prompt(FIRE)].join(", ")
    });
    let expected = [
        "WASD, Z/X, Left click",
        "Arrows, , Right Shift",
        "Left stick, L2/R2, Square",
        "Left stick, ZL/ZR, Y",
    ];
    assert_eq!(prompts, expected);
}

#[test]
fn rumble_reaches_only_the_pad_of_that_seat() {
    let mut test = couch();
    test.tap(Key::Space);
    test.pick_up(7);
    test.game_mut().add_step(Phase::Step, |game| (0..3).for_each(|seat| game.scene.rumble(seat, 3.0, 0.25)));
    test.run(1).unwrap();
    let rumbles: Vec<_> = test.take_rumbles().iter().map(|it| (it.pad, it.strength, it.seconds)).collect();
    assert_eq!(rumbles, [(PadId(7), 1.0, 0.25)]);
}

#[test]
fn typed_text_is_seen_once_and_edits_a_line() {
    let mut test = couch();
    let mut line = String::from("A");
    test.act(["ñ\r", "x\u{8}", "日本語"].map(|text| InputEvent::Text(text.into())));
    for _ in 0..2 {
        test.game().scene.keyboard().type_into(&mut line, 4);
        assert_eq!(line, "Añ日本");
        test.run(1).unwrap();
    }
    assert_eq!(test.game().scene.keyboard().text(), "");
}

#[test]
fn the_mouse_resolves_to_a_view_and_a_world_point_and_aims_from_its_players_pane() {
    let mut test = couch();
    let cameras = [Camera::at(vec2(100.0, 0.0)), Camera::at(vec2(0.0, 5000.0)).with_zoom(2.0)];
    let game = test.game_mut();
    game.players.join_keyboard_and_mouse();
    game.views.extend((0..).zip(cameras).map(|(seat, camera)| View::new(camera).with_player(seat)));
    game.views.push(View::overlay(|_, _| {}));
    test.act([InputEvent::MouseMoved(0, vec2(1000.0, 380.0))]);
    let scene = &test.game().scene;
    assert_eq!((scene.mouse().view(), scene.mouse().world_position()), (Some(1), Some(vec2(20.0, 5010.0))));
    assert_eq!(scene.player(0).pointer(), Some(vec2(780.0, 20.0)));
    assert_eq!(scene.player(0).device(), Some(Device::KeyboardAndMouse));

    test.act([InputEvent::MouseLeft]);
    assert_eq!(test.game().scene.mouse().view(), None);
}

#[test]
fn a_name_is_one_line_of_plain_text_wherever_it_is_shown() {
    let mut test = couch();
    test.pick_up(0);
    test.game_mut().players.set_name(0, "<b>{}</b>\n\u{1b}[2J\u{202e}%s");
    assert_eq!(test.game().players.get(0).name(), "<b>{}</b>[2J%s");
    fanlight::ui::Reconnect::watch(test.game_mut());
    test.unplug(0);
    assert_shows(&mut test, "<b>{}</b>[2J%s's controller");

    test.game_mut().players.set_name(0, &"é".repeat(1000));
    assert_eq!(test.game().players.get(0).name().chars().count(), 32);
}

#[test]
fn f3_shows_times_and_each_views_counts_and_outlines_its_objects() {
    let mut test = couch();
    test.game_mut().scene.spawn(block(1));
    test.game_mut().views.extend([View::default(), View::new(Camera::at(Vec2::splat(9000.0)))]);
    test.tap(Key::F3);
    for text in ["view 0: 1 visible", "view 1: 0 visible", "draw calls", "ms, worst"] {
        assert_shows(&mut test, text);
    }
    let frame = test.draw().unwrap();
    assert_eq!(frame[2].commands().next().unwrap().bounds(), frame[0].commands().next().unwrap().bounds());
    test.tap(Key::F3);
    assert_eq!(test.draw().unwrap().len(), 2);
}

#[test]
fn a_bot_that_is_piloted_late_in_a_tick_acts_in_the_next_with_its_edge() {
    let mut test = couch();
    test.game_mut().players.add_bot();
    test.game_mut().add_step(Phase::Late, |game| _ = game.players.pilot(0).unwrap().set_button(JUMP, true));
    let presses = [(); 3].map(|()| test.run(1).map(|()| test.game().scene.player(0).pressed(JUMP)).unwrap());
    assert_eq!(presses, [false, true, false]);
}

#[test]
fn a_click_is_where_it_was_made_though_the_pointer_has_moved_on() {
    let mut test = couch();
    let [there, beyond] = [10.0, 500.0].map(|x| InputEvent::MouseMoved(0, Vec2::splat(x)));
    test.act([there, InputEvent::MouseButton(MouseButton::Right, true), beyond]);
    for x in [10.0, 500.0] {
        assert_eq!(test.game().scene.mouse().pixel_and_window().unwrap().0, Vec2::splat(x));
        test.run(1).unwrap();
    }
}
