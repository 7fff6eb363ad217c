//! What a snapshot holds, what it leaves alone, and what it refuses.

use std::collections::VecDeque;

use fanlight::{Control, Reply, SnapshotError, prelude::*, testing::Headless, ui::PauseMenu};

use crate::{couch::furnish, support::square};

#[derive(Clone, Debug, Default, PartialEq)]
struct Count(u32);

impl Component for Count {
    fn update(&mut self, _: f32) {
        self.0 += 1;
    }
}

/// An object that cannot be cloned, and that grows.
struct Sparkle(f32);

impl GameObject for Sparkle {
    fn update(&mut self, _: f32) {
        self.0 += 1.0;
    }

    fn draw(&self, list: &mut DrawList) {
        list.rect(self.bounds(), Color::WHITE);
    }

    fn bounds(&self) -> Rect {
        square(self.0)
    }
}

#[derive(Clone, Debug)]
struct Ping;

/// A state that opens the pause menu, and counts the replies of its one item.
#[derive(Clone, Debug)]
struct Play;

impl State for Play {
    fn enter(&mut self, game: &mut Game) -> GameResult {
        game.scene.resources.insert(Count(0));
        game.push_state(PauseMenu::new().with_item("Ping", Ping));
        Ok(())
    }

    fn resume(&mut self, game: &mut Game, mut reply: Reply) {
        game.scene.resource_mut::<Count>().0 += u32::from(reply.take::<Ping>().is_some());
    }
}

#[test]
fn the_error_lists_all_that_is_not_captured_by_type_and_node() {
    let mut test = Headless::default();
    let game = test.game_mut();
    game.replace_state(Play);
    test.run(1).unwrap();

    let game = test.game_mut();
    for name in ["a", "b", "c", "d", "e"] {
        let sparkle = game.scene.spawn(Sparkle(1.0));
        game.scene.node_mut(sparkle).unwrap().set_name(name);
    }
    game.scene.node_mut(game.scene.named("b").unwrap().id()).unwrap().after(1.0, |_| {});
    game.scene.send(7_u8);
    game.resources.insert(7_u16);

    let Err(SnapshotError::NotCaptured(missing)) = game.snapshot() else { panic!() };
    let missing = Vec::from_iter(missing.iter().map(|it| it.replace("suites::snapshots::rules::", "")));
    let expected = [
        "a timer with the callback the_error_lists_all_that_is_not_captured_by_type_and_node::{{closure}}, on `b`",
        "the event u8",
        "the object Sparkle, on `a`, `b`, `c` and 2 more",
        "the reply Ping",
        "the resource Count",
        "the resource u16",
        "the state Play",
    ];
    assert_eq!(missing, expected);
}

#[test]
fn the_stack_of_states_comes_back_with_its_menu_and_no_hook_runs() {
    let mut test = furnish(Headless::default());
    let game = test.game_mut();
    game.capture::<Play>();
    game.capture::<Ping>();
    game.capture::<Count>();
    game.players.join_keyboard(0);
    game.replace_state(Play);
    test.run(2).unwrap();
    test.hold(&[Key::S], 1).unwrap();
    let paused = test.game_mut().snapshot().unwrap();

    for _ in 0..3 {
        assert!(test.text().unwrap().contains("Paused"));
        test.hold(&[Key::Space], 1).unwrap();
        assert_eq!(test.game().scene.resources.get(), Some(&Count(1)));
        test.game_mut().restore(&paused).unwrap();
    }
}

#[test]
fn what_is_left_out_stays_as_it_is_if_it_still_exists() {
    let mut test = Headless::default();
    let game = test.game_mut();
    game.capture::<Count>();
    game.leave_out::<Sparkle>();
    game.leave_out::<u16>();
    game.resources.insert(1_u16);
    game.scene.resources.insert(1_u16);
    let [first, kept, last] = [1.0, 2.0, 3.0].map(|size| game.scene.spawn(Sparkle(size)));
    let count = game.scene.attach(last, Count(0)).unwrap();
    let snapshot = game.snapshot().unwrap();

    for (round, size) in [(2, 12.0), (3, 23.0)] {
        let game = test.game_mut();
        game.scene.destroy(first);
        game.scene.destroy(count);
        game.scene.spawn(Sparkle(100.0));
        game.resources.insert::<u16>(round);
        game.scene.resources.insert::<u16>(round);
        test.run(10).unwrap();

        test.game_mut().restore(&snapshot).unwrap();
        let Game { scene, resources, .. } = test.game();
        assert_eq!((resources.get(), scene.resources.get()), (Some(&round), Some(&round)));
        assert_eq!(
            Vec::from_iter(scene.iter::<Sparkle>().map(|(handle, it)| (handle, it.0))),
            [(kept, size)]
        );
        assert_eq!((scene.get(count), scene.roots().count()), (Some(&Count(0)), 2));
        assert_eq!(scene.query::<Sparkle>().at(Vec2::X * 5.0), [kept]);
        test.run(1).unwrap();
    }
}

#[test]
fn a_step_between_ticks_rewinds_while_a_key_is_held() {
    let mut test = Headless::default();
    let game = test.game_mut();
    game.capture::<Count>();
    let count = game.scene.spawn(Count(0));
    let mut history = VecDeque::new();
    game.between_ticks(move |game| {
        if !game.scene.keyboard().is_down(Key::R) {
            history.push_back(game.snapshot().unwrap());
        } else if let Some(snapshot) = history.pop_back() {
            game.restore(&snapshot).unwrap();
        }
    });

    test.run(100).unwrap();
    test.press(Key::R);
    test.run(31).unwrap();
    assert_eq!((test.game().scene.get(count), test.game().ticks()), (Some(&Count(70)), 70));
    test.release(Key::R);
    test.run(5).unwrap();
    assert_eq!(test.game().scene.get(count), Some(&Count(75)));
}

#[test]
fn timers_that_are_data_go_off_again_in_the_same_ticks() {
    let mut test = Headless::default();
    let game = test.game_mut();
    game.capture::<Ping>();
    let node = game.scene.spawn_node(Vec2::ZERO);
    game.scene.send_after(0.05, Ping);
    game.scene.node_mut(node).unwrap().send_every(0.1, Ping);
    game.scene.node_mut(node).unwrap().destroy_after(0.25);
    let snapshot = game.snapshot().unwrap();

    for _ in 0..2 {
        let heard = (1..30).filter(|_| {
            test.run(1).unwrap();
            test.game().scene.events::<Ping>().len() + test.game().scene.events_for::<Ping>(node).len() > 0
        });
        assert_eq!(Vec::from_iter(heard), [4, 7, 13]);
        assert!(test.game().scene.node(node).is_none());
        test.game_mut().restore(&snapshot).unwrap();
    }
}

#[test]
fn the_seats_come_back_and_the_users_bindings_and_volumes_stay() {
    let mut test = furnish(Headless::default());
    let game = test.game_mut();
    game.players.join_keyboard(0);
    let snapshot = game.snapshot().unwrap();
    game.players.join_keyboard(1);
    game.players.bind(0, "Jump", Control::Key(Key::G));
    game.set_loudness(Bus::MUSIC, 0.25);

    game.restore(&snapshot).unwrap();
    assert_eq!((game.players.iter().count(), game.loudness(Bus::MUSIC)), (1, 0.25));
    assert_eq!(game.players.get(0).prompt(Button::new("Jump")), "G");
}

#[test]
fn a_snapshot_is_refused_during_a_tick_and_by_another_game() {
    let mut test = Headless::default();
    let snapshot = test.game_mut().snapshot().unwrap();
    assert_eq!(Headless::default().game_mut().restore(&snapshot), Err(SnapshotError::OtherGame));

    test.game_mut().add_step(Phase::Late, move |game| {
        let errors = [game.snapshot().err(), game.restore(&snapshot).err()];
        game.resources.insert(errors);
    });
    test.run(1).unwrap();
    assert_eq!(test.game().resources.get(), Some(&[(); 2].map(|()| Some(SnapshotError::DuringTick))));
}

#[test]
fn an_unloaded_scene_comes_back_with_the_left_out_resources_that_every_scene_is_given() {
    let mut test = Headless::default();
    let game = test.game_mut();
    game.leave_out::<u32>();
    game.furnish_scenes(|scene| _ = scene.resources.insert(7_u32));
    let snapshot = game.snapshot().unwrap();

    let next = game.new_scene();
    game.load_scene(fanlight::MAIN_SCENE, next);
    test.run(1).unwrap();
    test.game_mut().restore(&snapshot).unwrap();
    assert_eq!(*test.game().scene.resource::<u32>(), 7);
}

#[test]
fn the_event_of_a_timer_must_be_captured_before_the_timer_runs() {
    let mut test = Headless::default();
    test.game_mut().scene.send_after(9.0, 1_u16);
    assert!(test.game_mut().snapshot().unwrap_err().to_string().ends_with("- the event u16"));
}
