//! Outpost, played by bots and by keys.

use fanlight::{d3::*, prelude::*, testing::Headless3d};
use outpost::{Beacon, Counts, Hero, Raider, Rules, Siege, Stage};

use super::{FADE, assert_shows};
use crate::programs::{OUTPOST, succeed};

fn open(counts: Option<(usize, usize)>, waves: u32, seed: u64) -> Headless3d {
    let mut options = Options::default();
    options.size = uvec2(640, 360);
    options.seed = Some(seed);
    let mut test = Headless3d::open(outpost::TITLE, &options).unwrap();
    let counts = counts.map(|(people, bots)| Counts { people, bots });
    outpost::setup(test.game_mut(), Rules { counts, waves }).unwrap();
    test.run(1).unwrap();
    test
}

fn siege(test: &Headless3d) -> Option<Siege> {
    test.game().scene.resources.get().copied()
}

fn hero(test: &Headless3d, seat: usize) -> Node3d<'_> {
    let scene = &test.game().scene;
    scene.node(scene.iter::<Hero>().find(|(_, hero)| hero.seat == seat).unwrap().0).unwrap()
}

fn hold(test: &mut Headless3d, key: Key, ticks: u64) {
    test.press(key);
    test.run(ticks).unwrap();
    test.release(key);
    test.run(FADE).unwrap();
}

/// Plays until the battle is won or lost, checking that nobody is in a wall or under the ground.
fn play_to_the_end(test: &mut Headless3d) -> Siege {
    loop {
        test.run(5).unwrap();
        let scene = &test.game().scene;
        let terrain = scene.iter::<Terrain>().next().unwrap().1;
        let raiders = scene.iter::<Raider>().map(|(raider, _)| scene.node(raider).unwrap());
        for place in
            raiders.chain(scene.players().iter().map(|it| hero(test, it.seat()))).map(Node3d::position)
        {
            let walls = scene.query::<Fixture3d>().on_layers(Layers::only(1)).at(place + Vec3::Y * 0.8);
            assert!(walls.is_empty() && place.y > terrain.height_at(place).unwrap() - 0.3, "{place}");
        }

        assert!(test.game().ticks() < 30_000, "the battle never ends");
        if let Some(siege @ Siege { stage: Stage::Won | Stage::Lost, .. }) = siege(test) {
            return siege;
        }
    }
}

#[test]
fn bots_hold_the_fort_to_the_end_leaving_craters_and_ragdolls_and_then_play_again() {
    let mut test = open(Some((0, 4)), 5, 0);
    let untouched = test.game().scene.iter::<Terrain>().next().unwrap().1.clone();
    let Siege { stage, wave, felled, .. } = play_to_the_end(&mut test);
    assert_eq!((stage, wave), (Stage::Won, 5));
    assert!(felled.iter().all(|&count| count > 10), "{felled:?}");

    let scene = &test.game().scene;
    assert_ne!(scene.iter::<Terrain>().next().unwrap().1.map(), untouched.map());
    assert!(scene.iter::<Decal3d>().count() > 0 && scene.iter::<Ragdoll>().any(|(_, it)| it.is_limp()));

    test.run(150 + 300 + FADE).unwrap();
    assert_eq!(siege(&test).map(|it| (it.stage, it.wave)), Some((Stage::Lull, 1)));
    assert_eq!(test.game().scene.iter::<Terrain>().next().unwrap().1.map(), untouched.map());
}

#[test]
fn raiders_find_their_way_round_the_walls_and_overrun_an_idle_player() {
    let mut test = open(Some((1, 0)), 5, 1);
    assert_eq!(play_to_the_end(&mut test).stage, Stage::Lost);
    assert_eq!(Beacon::find(&test.game().scene).unwrap().1, 0.0);

    test.run(200).unwrap();
    assert!(test.text().unwrap().contains("Overrun in wave 1"));
    hold(&mut test, Key::Space, 1);
    assert_eq!(siege(&test).map(|it| it.stage), Some(Stage::Lull));
}

#[test]
fn two_go_from_the_title_to_a_shared_picture_which_splits_and_one_changes_to_first_person() {
    let mut test = open(None, 5, 0);
    assert_shows(&mut test, "to join", "outpost-title.png");
    [Key::Space, Key::Enter, Key::Space, Key::Enter].into_iter().for_each(|key| hold(&mut test, key, 1));
    assert_shows(&mut test, "Wave 1 of 5", "outpost-together.png");

    // The second hero is outside the east gate, and throws a grenade toward the lake.
    let outside = vec3(15.0, 1.0, 2.0);
    let second = hero(&test, 1).id();
    test.game_mut().scene.node_mut(second).unwrap().teleport(outside);
    hold(&mut test, Key::Slash, 1);
    hold(&mut test, Key::Up, 40);
    test.run(120).unwrap();
    assert_shows(&mut test, "Flint", "outpost-split.png");

    hold(&mut test, Key::E, 1);
    hold(&mut test, Key::D, 20);
    assert!(hero(&test, 0).forward().x > 0.7);
    assert_shows(&mut test, "Flint", "outpost-first-person.png");

    [Key::Escape, Key::S, Key::S, Key::Space].into_iter().for_each(|key| hold(&mut test, key, 1));
    assert_eq!((test.game().players.iter().count(), siege(&test).is_some()), (0, false));
}

#[test]
fn the_program_draws_the_same_whatever_the_threads_and_culling_passes_the_audit_and_replays() {
    let folder = tempfile::tempdir().unwrap();
    let runs = ["--bots 4 --threads 1 --record run.replay", "--replay run.replay --threads 4 --no-cull"];
    let frames = runs.map(|extra| {
        succeed(
            OUTPOST,
            folder.path(),
            &format!("--headless --size 480x270 --ticks 900 --screenshot out.png {extra}"),
        );
        std::fs::read(folder.path().join("out.png")).unwrap()
    });
    assert!(frames[0] == frames[1]);

    succeed(OUTPOST, folder.path(), "--headless --bots 1 --ticks 900 --audit");
}
