//! Moving nodes between scenes, and reading the scenes of a covered state.

use fanlight::{MAIN_SCENE, SceneError, prelude::*, testing::Headless};

use crate::support::{block, painted_numbers};

#[derive(Default)]
struct Diary {
    ticks: u32,
    adds: u32,
}

impl Component for Diary {
    fn on_add(&mut self, _: &mut Context) {
        self.adds += 1;
    }
    fn on_destroy(&mut self, _: &mut Context) {
        self.adds += 100;
    }
    fn tick(&mut self, _: &mut Context) {
        self.ticks += 1;
    }
}

/// Returns a game whose main scene has block 1, and whose cave has block 2.
fn with_cave() -> Headless {
    let mut test = Headless::default();
    let game = test.game_mut();
    let mut cave = game.new_scene();
    game.scene.spawn(block(1));
    cave.spawn(block(2));
    game.load_scene("cave", cave);
    test.run(1).unwrap();
    test
}

#[test]
fn a_subtree_moves_with_its_objects_its_tweens_and_its_view() {
    let mut test = with_cave();
    let game = test.game_mut();
    let hero = game.scene.spawn_at(vec2(30.0, 0.0), block(3));
    let hat = game.scene.spawn_under(hero, vec2(0.0, -20.0), block(4)).unwrap();
    let diary = game.scene.attach(hat, Diary::default()).unwrap();
    game.scene.node_mut(hat).unwrap().set_name("hat");
    game.scene.tween(hat, "position", vec2(0.0, -40.0), 0.1).unwrap();
    game.views.extend([View::default().following(hero), View::default()]);
    game.players.join_keyboard(0);
    game.destroy_on_leave(0, hero);
    test.run(2).unwrap();
    let ticks = test.game().scene.get(diary).unwrap().ticks;

    let moved = test.game_mut().move_to_scene(hero, "cave").unwrap();
    test.run(10).unwrap();
    assert_eq!(painted_numbers(&mut test), [vec![2, 3, 4], vec![1]]);
    let cave = test.game().scene_named("cave").unwrap();
    let diary = cave.get(moved.handle(diary)).unwrap();
    assert!(diary.adds == 1 && diary.ticks >= ticks + 9, "{} {}", diary.adds, diary.ticks);
    assert_eq!(cave.named("hat").unwrap().world_position(), vec2(30.0, -40.0));
    assert!(!test.game().scene.contains(hero) && test.game().scene.named("hat").is_none());

    test.game_mut().players.leave(0);
    test.run(2).unwrap();
    assert!(test.game().scene_named("cave").unwrap().named("hat").is_none());
}

#[test]
fn a_body_leaves_one_physics_world_and_lands_in_the_other() {
    let mut test = with_cave();
    let floor = |y| Fixture::new(Collider::rect(Rect::new(-100.0, y, 200.0, 20.0)));
    test.game_mut().scene.spawn(floor(50.0));
    test.game_mut().scene_named_mut("cave").unwrap().spawn(floor(150.0));
    let mut ball = test.game_mut().scene.spawn_node(Vec2::ZERO);
    test.game_mut().scene.attach(ball, Body::dynamic());
    test.game_mut().scene.attach(ball, Fixture::new(Collider::circle(Vec2::ZERO, 10.0)));
    test.run(60).unwrap();

    ball = test.game_mut().move_to_scene(ball, "cave").unwrap().root();
    test.run(90).unwrap();
    let cave = test.game().scene_named("cave").unwrap();
    assert!((cave.node(ball).unwrap().position().y - 140.0).abs() < 1.0);
    let fixtures =
        |scene: &Scene| scene.query::<Fixture>().overlapping(Rect::new(-99.0, 0.0, 99.0, 300.0)).len();
    assert_eq!([&test.game().scene, cave].map(fixtures), [1, 2]);
}

#[test]
fn a_move_to_nowhere_or_of_nothing_is_refused_and_a_move_there_and_back_loses_nothing() {
    let mut test = with_cave();
    let game = test.game_mut();
    let hero = game.scene.spawn(block(3));
    game.views.push(View::default().following(hero));
    assert_eq!(game.move_to_scene(hero, "attic").err(), Some(SceneError::NoSuchScene));
    assert_eq!(game.move_to_scene(hero, MAIN_SCENE).unwrap().handle(hero), hero);

    let there = game.move_to_scene(hero, "cave").unwrap().root();
    assert_eq!(game.move_to_scene(hero, "cave").err(), Some(SceneError::NoSuchNode));
    game.move_to_scene(there, MAIN_SCENE).unwrap();
    test.run(1).unwrap();
    assert_eq!(painted_numbers(&mut test), [[1, 3]]);
}

#[test]
fn a_hero_is_carried_into_the_level_that_replaces_the_current_one_and_its_hum_goes_on() {
    let mut test = with_cave();
    let game = test.game_mut();
    let cart = game.scene.spawn_node(vec2(100.0, 0.0));
    let hero = game.scene.spawn_under(cart, Vec2::ZERO, block(3)).unwrap();
    game.scene.play_on(&Sound::from_samples(48_000, 1, &[0.5; 800]).unwrap().looped(), hero);
    game.scene.tween(hero, "position.y", 50.0, 1000.0).unwrap();
    game.views.push(View::default().following(hero));
    test.listen(10).unwrap();

    let game = test.game_mut();
    let mut next = game.new_scene();
    next.spawn(block(5));
    game.load_scene(MAIN_SCENE, next);
    let hero = game.move_to_scene(hero, MAIN_SCENE).unwrap().root();
    assert!(test.listen(60).unwrap().last().unwrap()[0] > 0.1);
    assert_eq!(painted_numbers(&mut test), [[5, 3]]);
    assert!(test.game().scene.node(hero).unwrap().position().abs_diff_eq(vec2(100.0, 0.0), 0.01));
}

#[test]
fn a_pushed_state_reads_the_scenes_beneath_it() {
    struct Overlay;
    impl State for Overlay {
        fn enter(&mut self, _: &mut Game) -> GameResult {
            Ok(())
        }
    }

    let mut test = with_cave();
    assert!(test.game().scene_below(MAIN_SCENE).is_none());
    for _ in 0..2 {
        test.game_mut().push_state(Overlay);
        test.run(1).unwrap();
    }
    assert_eq!([MAIN_SCENE, "cave"].map(|name| test.game().scene_below(name).map(Scene::len)), [Some(1); 2]);
    assert_eq!(Vec::from_iter(test.game().scenes_below().map(Scene::len)), [0, 1, 1]);
}
