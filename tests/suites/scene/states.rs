//! Several scenes, and the stack of states above them.

use std::sync::{Arc, Mutex};

use fanlight::{MAIN_SCENE, Reply, prelude::*, testing::Headless};

use crate::support::{block, painted_numbers};

#[derive(Clone, Default)]
struct Journal(Arc<Mutex<Vec<String>>>);

impl Journal {
    fn note(&self, entry: impl Into<String>) {
        self.0.lock().unwrap().push(entry.into());
    }

    fn take(&self) -> String {
        std::mem::take(&mut *self.0.lock().unwrap()).join(" ")
    }
}

/// Notes its hooks, and tries to come back from the dead.
struct Witness(&'static str, Journal);

impl Component for Witness {
    fn on_add(&mut self, _: &mut Context) {
        self.1.note(format!("+{}", self.0));
    }
    fn tick(&mut self, context: &mut Context) {
        self.1.note(format!("{}{}", self.0, if context.keyboard().pressed(Key::A) { "!" } else { "" }));
    }
    fn on_destroy(&mut self, context: &mut Context) {
        self.1.note(format!("-{}", self.0));
        context.spawn(Self("ghost", self.1.clone()));
    }
}

fn level(game: &mut Game, name: &'static str, number: u32, journal: &Journal) -> Scene {
    let mut scene = game.new_scene();
    let top = scene.spawn(block(number));
    scene.spawn_under(top, Vec2::ZERO, Witness(name, journal.clone()));
    scene
}

#[test]
fn scenes_load_and_unload_between_ticks_and_each_view_shows_its_own() {
    let mut test = Headless::default();
    let journal = Journal::default();
    let game = test.game_mut();
    game.views = vec![View::default(), View::default().with_scene("cellar")];
    for (name, witness, number) in [(MAIN_SCENE, "hall", 1), ("cellar", "rats", 2)] {
        let scene = level(game, witness, number, &journal);
        game.load_scene(name, scene);
    }
    let notes = journal.clone();
    game.add_step(Phase::Step, move |game| match game.ticks() {
        1 => {
            let scene = level(game, "bats", 3, &notes);
            game.load_scene("cellar", scene);
        }
        2 => game.unload_scene("cellar"),
        3 => game.unload_scene(MAIN_SCENE),
        _ => {}
    });
    test.press(Key::A);
    for (hooks, painted) in [
        ("+hall +rats hall! rats!", [vec![1], vec![2]]),
        ("hall rats -rats +bats", [vec![1], vec![3]]),
        ("hall bats -bats", [vec![1], vec![]]),
        ("hall -hall", [vec![], vec![]]),
    ] {
        test.run(1).unwrap();
        assert_eq!(journal.take(), hooks);
        assert_eq!(painted_numbers(&mut test), painted);
    }
    assert!(test.game().scene_named("cellar").is_none() && test.game().scene.is_empty());
}

#[test]
fn a_handle_from_a_replaced_scene_finds_nothing_in_the_new_one() {
    let mut test = Headless::default();
    let old = test.game_mut().scene.spawn(block(1));
    let mut next = test.game_mut().new_scene();
    let new = next.spawn(block(2));
    assert_ne!(next.rng().bits(), test.game_mut().scene.rng().bits());
    test.game_mut().load_scene(MAIN_SCENE, next);
    test.run(1).unwrap();
    assert!(test.game().scene.get(old).is_none() && test.game().scene.get(new).is_some());
}

/// A state whose block drifts right. Space pushes a see-through screen, Enter an opaque screen, and Escape pops.
struct Screen {
    name: &'static str,
    number: u32,
    see_through: bool,
}

impl State for Screen {
    fn enter(&mut self, game: &mut Game) -> GameResult {
        let journal = game.resources.get::<Journal>().unwrap().clone();
        journal.note(format!("enter:{}", self.name));
        let marker = game.scene.spawn(block(self.number));
        game.scene.spawn(Witness(self.name, journal));
        game.views.push(View::default());
        game.add_step(Phase::Step, move |game| _ = game.scene.node_mut(marker).unwrap().translate(Vec2::X));
        Ok(())
    }

    fn step(&mut self, game: &mut Game) {
        let keyboard = game.scene.keyboard().clone();
        for (key, name, see_through) in [(Key::Space, "pause", true), (Key::Enter, "options", false)] {
            if keyboard.pressed(key) {
                game.push_state(Self { name, number: self.number + 1, see_through });
            }
        }
        if keyboard.pressed(Key::Escape) {
            game.pop_state_with(self.number);
        }
        if keyboard.is_down(Key::F) {
            game.fading(Color::WHITE, 1.0).replace_state(Self {
                name: "next",
                number: 7,
                see_through: false,
            });
        }
    }

    fn resume(&mut self, game: &mut Game, mut reply: Reply) {
        assert_eq!(reply.take::<String>(), None);
        game.resources.get::<Journal>().unwrap().note(format!(
            "resume:{}<{}",
            self.name,
            reply.take::<u32>().unwrap()
        ));
    }

    fn exit(&mut self, game: &mut Game) {
        game.resources.get::<Journal>().unwrap().note(format!("exit:{}", self.name));
    }

    fn is_see_through(&self) -> bool {
        self.see_through
    }
}

fn in_a_match() -> (Headless, Journal) {
    let mut test = Headless::default();
    let journal = Journal::default();
    test.game_mut().resources.insert(journal.clone());
    test.game_mut().replace_state(Screen { name: "match", number: 1, see_through: false });
    test.run(1).unwrap();
    assert_eq!(journal.take(), "enter:match +match match");
    (test, journal)
}

fn tap(test: &mut Headless, key: Key) {
    test.press(key);
    test.run(1).unwrap();
    test.release(key);
}

#[test]
fn only_the_top_state_ticks_a_see_through_one_shows_the_next_and_replies_come_back() {
    let (mut test, journal) = in_a_match();
    for (key, hooks, painted) in [
        (Key::Space, "match enter:pause +pause", vec![[1], [2]]),
        (Key::Enter, "pause enter:options +options", vec![[3]]),
        (Key::Space, "options enter:pause +pause", vec![[3], [4]]),
        (Key::Escape, "pause exit:pause -pause resume:options<4", vec![[3]]),
        (Key::B, "options", vec![[3]]),
        (Key::Escape, "options exit:options -options resume:pause<3", vec![[1], [2]]),
        (Key::B, "pause", vec![[1], [2]]),
        (Key::Escape, "pause exit:pause -pause resume:match<2", vec![[1]]),
        (Key::B, "match", vec![[1]]),
    ] {
        tap(&mut test, key);
        assert_eq!(journal.take(), hooks);
        assert_eq!(painted_numbers(&mut test), painted);
    }
    tap(&mut test, Key::Escape);
    assert!(test.game().is_quitting());
}

#[test]
fn a_covered_state_stands_still_until_it_has_ticked_again() {
    let (mut test, _) = in_a_match();
    test.set_fraction(0.25);
    for (key, expected) in
        [(Key::B, 1.25), (Key::Space, 3.0), (Key::B, 3.0), (Key::Escape, 3.0), (Key::B, 3.25)]
    {
        tap(&mut test, key);
        assert_eq!(test.draw().unwrap()[0].commands().next().unwrap().bounds().center().x - 640.0, expected);
    }
}

#[test]
fn a_fade_changes_state_once_while_the_screen_is_covered() {
    let (mut test, journal) = in_a_match();
    test.game_mut().set_tick_rate(8);
    test.game_mut().add_step(Phase::Late, |game| {
        if game.is_fading_out() {
            game.pop_state();
        }
    });
    tap(&mut test, Key::F);
    let frames: Vec<_> = (0..9)
        .map(|_| {
            let shown = painted_numbers(&mut test)[0][0];
            let curtain =
                test.draw().unwrap().get(1).map(|view| (view.background.a, view.commands().count()));
            test.run(1).unwrap();
            (shown, curtain)
        })
        .collect();
    let fading = [(1, 0), (1, 64), (1, 128), (1, 191), (7, 255), (7, 191), (7, 128), (7, 64)];
    assert_eq!(
        frames,
        [&fading.map(|(shown, opacity)| (shown, Some((opacity, 0))))[..], &[(7, None)]].concat()
    );
    assert_eq!(journal.take().matches("exit:match -match enter:next +next").count(), 1);
    assert!(!test.game().is_quitting());
}

#[test]
fn the_end_of_the_game_unwinds_every_state() {
    let (mut test, journal) = in_a_match();
    let notes = journal.clone();
    test.game_mut().add_step(Phase::Exit, move |game| notes.note(format!("saved:{}", game.scene.len())));
    tap(&mut test, Key::Space);
    journal.take();
    test.finish().unwrap();
    assert_eq!(journal.take(), "exit:pause -pause exit:match saved:2 -match");
}

#[test]
fn a_service_furnishes_every_scene_and_steps_in_every_state() {
    struct Empty;
    impl State for Empty {
        fn enter(&mut self, _: &mut Game) -> GameResult {
            Ok(())
        }
    }
    let mut test = Headless::default();
    let game = test.game_mut();
    let early = game.new_scene();
    game.load_scene("early", early);
    game.furnish_scenes(|scene| _ = scene.resources.insert(0u32));
    game.add_global_step(Phase::Late, |game| {
        game.scenes_mut().for_each(|scene| *scene.resource_mut::<u32>() += 1)
    });
    test.run(2).unwrap();
    assert_eq!(*test.game().scene_named("early").unwrap().resource::<u32>(), 2);
    test.game_mut().replace_state(Empty);
    test.run(3).unwrap();
    assert_eq!(*test.game().scene.resource::<u32>(), 3);
}

#[test]
fn a_state_that_fails_to_enter_ends_the_game_with_its_error_and_never_runs() {
    struct Broken;

    impl State for Broken {
        fn enter(&mut self, game: &mut Game) -> GameResult {
            game.on_join(|_, _| panic!("half a state has run"));
            game.add_step(Phase::Exit, |_| panic!("half a state has run"));
            Err("the level has no start".into())
        }

        fn exit(&mut self, _: &mut Game) {
            panic!("it never entered");
        }
    }

    let mut test = Headless::default();
    test.game_mut().players.add_bot();
    test.game_mut().add_step(Phase::Step, |game| game.push_state(Broken));
    assert_eq!(test.run(5).unwrap_err().to_string(), "the level has no start");
    assert!(test.game().is_quitting() && test.game().ticks() == 1);
    test.finish().unwrap();

    let mut test = Headless::default();
    test.game_mut()
        .add_step(Phase::Step, |game| ["first", "second"].into_iter().for_each(|error| game.fail(error)));
    assert_eq!(test.run(5).unwrap_err().to_string(), "first");
}

#[test]
fn what_belongs_to_a_player_goes_when_they_do_and_not_with_another() {
    let mut test = Headless::default();
    let game = test.game_mut();
    game.on_join(|game, seat| {
        let node = game.scene.spawn_node(vec2(seat as f32, 0.0));
        game.destroy_on_leave(seat, node);
    });
    (0..3).for_each(|_| _ = game.players.add_bot());
    test.run(1).unwrap();
    test.game_mut().players.leave(1);
    test.run(1).unwrap();
    assert!(test.game().scene.roots().map(|node| node.position().x).eq([0.0, 2.0]));

    let game = test.game_mut();
    let mut cellar = game.new_scene();
    [0, 2].into_iter().for_each(|seat| game.destroy_on_leave(seat, cellar.spawn_node(Vec2::ZERO)));
    game.load_scene("cellar", cellar);
    test.run(1).unwrap();
    test.game_mut().players.leave(0);
    test.run(1).unwrap();
    assert_eq!(test.game().scene_named("cellar").unwrap().roots().count(), 1);
}
