//! Derby, played by bots and by keys.

use derby::{Ball, Car, Counts, Referee, Rules, Stage, Team};
use fanlight::{d3::*, prelude::*, testing::Headless3d};

use super::{FADE, assert_shows};
use crate::programs::{DERBY, succeed};

fn open(counts: Option<(usize, usize)>, seconds: u32, configure: impl FnOnce(&mut Options)) -> Headless3d {
    let mut options = Options::default();
    options.size = uvec2(640, 360);
    configure(&mut options);
    let mut test = Headless3d::open(derby::TITLE, &options).unwrap();
    derby::setup(
        test.game_mut(),
        Rules { counts: counts.map(|(people, bots)| Counts { people, bots }), seconds },
    )
    .unwrap();
    test.run(1).unwrap();
    test
}

/// Plays a replay of Derby, and returns the game at the end.
pub(crate) fn replay_derby(file: &std::path::Path) -> Headless3d {
    let mut test = open(None, 180, |options| options.replay = Some(file.into()));
    test.run(u64::MAX).unwrap();
    test
}

fn referee(test: &Headless3d) -> Option<Referee> {
    test.game().scene.resources.get().copied()
}

fn car(test: &Headless3d, seat: usize) -> Node3d<'_> {
    let scene = &test.game().scene;
    scene.node(scene.iter::<Car>().find(|(_, car)| car.seat == seat).unwrap().0).unwrap()
}

fn tap(test: &mut Headless3d, key: Key) {
    test.press(key);
    test.run(1).unwrap();
    test.release(key);
    test.run(FADE).unwrap();
}

#[test]
fn bots_play_a_match_to_a_winner_within_the_walls_and_then_a_rematch() {
    for seed in 0..3 {
        let mut test = open(Some((0, 4)), 60, |options| options.seed = Some(seed));
        let mut last = None;
        while let Some(now) = referee(&test) {
            let places = (0..4)
                .map(|seat| car(&test, seat).position())
                .chain(Ball::find(&test.game().scene).map(|ball| ball.1));
            places.for_each(|at| {
                assert!(
                    Aabb { min: vec3(-20.0, -0.3, -35.0), max: vec3(20.0, 16.0, 35.0) }.contains(at),
                    "{at}"
                )
            });
            assert!(test.game().ticks() < 20_000, "no one wins");
            last = Some(now);
            test.run(1).unwrap();
        }
        let Referee { stage, goals: [ember, tide], clock, .. } = last.unwrap();
        assert!(
            ember != tide
                && clock == 0.0
                && stage == Stage::Over(if ember > tide { Team::Ember } else { Team::Tide })
        );
        test.run(300 + FADE).unwrap();
        assert_eq!(
            referee(&test).map(|it| (it.stage, it.goals, it.clock)),
            Some((Stage::Kickoff, [0, 0], 60.0))
        );
    }
}

#[test]
fn two_go_from_the_title_through_the_lobby_to_a_match_with_a_mirror_each_and_back() {
    let mut test = open(None, 180, |_| {});
    assert_shows(&mut test, "to join", "derby-title.png");
    [Key::Space, Key::Enter, Key::Space, Key::Enter].into_iter().for_each(|key| tap(&mut test, key));
    assert_eq!((test.game().players.people().count(), test.game().players.iter().count()), (2, 4));
    assert_eq!(
        Vec::from_iter(test.game().views.iter().map(|view| view.camera.is_mirrored)),
        [false, true, false, true]
    );
    assert_shows(&mut test, "3:00", "derby-kickoff.png");

    tap(&mut test, Key::U);
    assert_eq!((test.game().views.len(), test.game().scene.iter::<Car>().count()), (6, 4));
    [Key::Escape, Key::S, Key::S, Key::Space].into_iter().for_each(|key| tap(&mut test, key));
    assert_eq!((test.game().players.iter().count(), referee(&test).is_some()), (0, false));
}

#[test]
fn a_driver_waits_for_the_kickoff_then_steers_jumps_and_boosts() {
    let mut test = open(Some((1, 0)), 180, |_| {});
    let start = car(&test, 0).position();
    test.press(Key::S);
    test.run(170).unwrap();
    assert!(car(&test, 0).position().distance(start) < 0.05);
    test.run(60).unwrap();
    assert!(car(&test, 0).position().z > start.z + 2.0);

    test.release(Key::S);
    let ahead = car(&test, 0).forward();
    [Key::W, Key::D].into_iter().for_each(|key| test.press(key));
    test.run(45).unwrap();
    assert!(car(&test, 0).forward().cross(ahead).y > 0.3 && car(&test, 0).position().y.abs() < 0.05);
    test.release(Key::D);
    [Key::Space, Key::Q].into_iter().for_each(|key| test.press(key));
    test.run(28).unwrap();
    let &Car { fuel, speed, .. } = car(&test, 0).get().unwrap();
    assert!(car(&test, 0).position().y > 2.0 && fuel < 0.8 && speed > 17.0, "{fuel} {speed}");
}

#[test]
fn a_tie_goes_on_until_the_next_goal_and_the_result_offers_a_rematch() {
    let mut test = open(Some((2, 0)), 1, |_| {});
    test.run(400).unwrap();
    assert_eq!(referee(&test).map(|it| (it.stage, it.clock)), Some((Stage::Play, 0.0)));
    let scene = &mut test.game_mut().scene;
    scene.node_mut(Ball::find(scene).unwrap().0).unwrap().teleport(vec3(0.0, 2.0, -27.0));
    scene.node_mut(Ball::find(scene).unwrap().0).unwrap().get_mut::<Body3d>().unwrap().velocity =
        Vec3::NEG_Z * 30.0;
    test.run(35).unwrap();
    assert_shows(&mut test, "Ember scores!", "derby-goal.png");
    test.run(200).unwrap();
    assert!((Ball::find(&test.game().scene).unwrap().1 - Vec3::Y * 1.3).length() < 0.1);
    assert_shows(&mut test, "Replay", "derby-highlight.png");
    test.run(320).unwrap();
    assert_shows(&mut test, "Ember wins!", "derby-result.png");
    tap(&mut test, Key::Enter);
    assert_eq!(referee(&test).map(|it| (it.stage, it.goals)), Some((Stage::Kickoff, [0, 0])));
}

#[test]
fn the_program_draws_the_same_whatever_the_threads_and_culling_passes_the_audit_and_replays() {
    let folder = tempfile::tempdir().unwrap();
    let runs = [
        "--bots 4 --threads 1 --record run.replay",
        "--bots 4 --threads 4",
        "--bots 4 --no-cull",
        "--replay run.replay",
    ]
    .map(|extra| {
        succeed(
            DERBY,
            folder.path(),
            &format!("--headless --size 480x270 --ticks 900 --screenshot out.png {extra}"),
        );
        std::fs::read(folder.path().join("out.png")).unwrap()
    });
    assert!(runs.iter().all(|run| *run == runs[0]));
    succeed(DERBY, folder.path(), "--headless --bots 1 --ticks 450 --audit");
}
