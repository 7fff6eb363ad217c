//! Agents that follow paths and avoid each other.

use std::{f32::consts::TAU, num::NonZeroUsize};

use fanlight::{Rng, d3::*, prelude::*, testing::Headless3d};
use proptest::prelude::*;

use super::{
    navigation::{Maze, bake, yard},
    physics::{block, position},
    *,
};
use crate::support::seeded;

fn status(test: &Headless3d, agent: Handle<NavAgent>) -> NavStatus {
    test.game().scene.get(agent).unwrap().status()
}

fn send(test: &mut Headless3d, from: Vec3, to: Vec3) -> Handle<NavAgent> {
    test.game_mut().scene.spawn_at(from, NavAgent::new(4.0).with_goal(to))
}

proptest! {
    #![proptest_config(seeded(6))]

    #[test]
    fn an_agent_walks_its_path_at_its_speed_facing_the_way_and_stops(seed: u64) {
        let mut rng = Rng::new(seed);
        let maze = Maze::new(&mut rng, 36.0, 20);
        let mut test = yard(36.0);
        maze.build(&mut test.game_mut().scene);
        let mesh = bake(&mut test);

        for _ in 0..8 {
            let [start, goal] = [(); 2].map(|()| maze.open_point(&mut rng));
            let path = test.game().scene.get(mesh).unwrap().path(start, goal).unwrap();
            let agent = send(&mut test, start, goal);
            let mut before = start;
            for _ in 0..(path.length() / 4.0 * 66.0) as u32 + 60 {
                test.run(1).unwrap();
                let now = position(&test, agent);
                prop_assert!(maze.clearance(vec2(now.x, now.z)) > 0.25 && now.distance(before) < 4.01 / 60.0);
                before = now;
            }

            let [.., turn, end] = path.waypoints[..] else { unreachable!() };
            prop_assert_eq!(status(&test, agent), if path.is_complete { NavStatus::Arrived } else { NavStatus::Blocked });
            prop_assert!(before.distance(end.position) < 0.11, "{before} is not {end:?}");
            let last_leg = end.position - turn.position;
            let facing = test.game().scene.node(agent).unwrap().forward();
            prop_assert!(last_leg.length() < 4.0 || facing.angle_between(last_leg) < 0.3);
            test.game_mut().scene.destroy(agent);
        }
    }
}

/// Sends agents from a circle to its opposite points. Returns the least distance between any two, and where they end.
fn cross_a_circle(count: u32, threads: usize) -> (f32, Vec<Vec3>) {
    let mut test = game(|options| options.threads = NonZeroUsize::new(threads));
    block(&mut test.game_mut().scene, Vec3::NEG_Y, vec3(30.0, 2.0, 30.0));
    bake(&mut test);
    let starts = (0..count).map(|it| Quat::from_rotation_y(TAU * it as f32 / count as f32) * Vec3::X * 10.0);
    let agents = Vec::from_iter(starts.map(|start| send(&mut test, start, -start)));

    let mut least = f32::MAX;
    let mut places = Vec::new();
    for _ in 0..900 {
        test.run(1).unwrap();
        places = agents.iter().map(|&agent| position(&test, agent)).collect();
        for (number, place) in places.iter().enumerate() {
            least = places[..number].iter().map(|other| other.distance(*place)).fold(least, f32::min);
        }
    }
    assert!(agents.iter().all(|&agent| status(&test, agent) == NavStatus::Arrived), "{places:?}");
    (least, places)
}

#[test]
fn agents_that_meet_head_on_pass_without_overlapping_and_the_same_in_every_run() {
    for count in [2, 4, 30] {
        let (least, places) = cross_a_circle(count, 1);
        assert!(least > 0.68, "two of {count} come within {least}");
        assert_eq!(cross_a_circle(count, 3), (least, places));
    }
}

#[test]
fn a_crowd_that_starts_on_one_spot_gets_through_a_door_the_same_in_every_run() {
    let run = || {
        let mut test = yard(30.0);
        for side in [-1.0, 1.0] {
            block(&mut test.game_mut().scene, Vec3::Z * side * 8.0, vec3(1.0, 8.0, 14.0));
        }
        bake(&mut test);
        let goal = |number: u32| vec3(6.0 + (number / 8) as f32 * 1.5, 0.0, (number % 8) as f32 * 1.5);
        let agents =
            Vec::from_iter((0..40).map(|number| send(&mut test, vec3(-8.0, 0.0, 6.0), goal(number))));
        test.run(1800).unwrap();

        let places = Vec::from_iter(agents.iter().map(|&agent| position(&test, agent)));
        (0..).zip(&places).for_each(|(number, &place)| assert_at(place, goal(number), 0.8));
        places
    };
    assert_eq!(run(), run());
}

#[test]
fn an_agent_waits_at_a_gate_that_closes_and_jumps_a_link() {
    let mut test = yard(20.0);
    bake(&mut test);
    let agent = send(&mut test, Vec3::X * -8.0, Vec3::X * 8.0);
    test.run(30).unwrap();
    test.game_mut().scene.spawn_at(Vec3::Y, NavObstacle::new(vec3(1.0, 2.0, 20.0)));
    test.run(200).unwrap();
    assert_eq!(status(&test, agent), NavStatus::Blocked);
    assert_at(position(&test, agent), Vec3::X * -0.95, 0.15);

    let link = NavLink::two_way(Vec3::X * 4.0).with_jump_height(3.0);
    let link = test.game_mut().scene.spawn_at(vec3(-2.0, 0.0, 5.0), link);
    let link = test.game().scene.node(link).unwrap().id();
    let mut highest = 0.0_f32;
    for _ in 0..400 {
        test.run(1).unwrap();
        let height = position(&test, agent).y;
        assert!(height < 0.01 || status(&test, agent) == NavStatus::OnLink(link));
        highest = highest.max(height);
    }
    assert!((highest - 3.0).abs() < 0.02 && status(&test, agent) == NavStatus::Arrived);
}

#[test]
fn an_agent_catches_a_goal_that_moves_and_can_steer_a_character() {
    let mut test = yard(40.0);
    block(&mut test.game_mut().scene, Vec3::ZERO, vec3(1.0, 8.0, 20.0));
    let mut agent = NavAgent::new(4.0);
    agent.moves_node = false;
    let scene = &mut test.game_mut().scene;
    let agent = scene.spawn_at(vec3(-5.0, 0.05, 0.0), agent);
    let character = scene.attach(agent, Character3d::default()).unwrap();
    scene.attach(agent, Fixture3d::new(Collider3d::capsule(Vec3::Y * 0.3, Vec3::Y * 1.5, 0.3)));
    bake(&mut test);

    let mut goal = vec3(5.0, 0.0, -9.0);
    for _ in 0..700 {
        goal.z += 1.0 / 60.0;
        let scene = &mut test.game_mut().scene;
        scene.get_mut(agent).unwrap().goal = Some(goal);
        scene.get_mut(character).unwrap().velocity = scene.get(agent).unwrap().velocity().with_y(-1.0);
        test.run(1).unwrap();
    }
    assert_at(position(&test, agent), goal, 0.5);
}

#[test]
fn an_agent_with_no_mesh_or_with_bad_numbers_stands_still() {
    let mut test = yard(20.0);
    let agent = send(&mut test, Vec3::ZERO, Vec3::X * 5.0);
    test.run(5).unwrap();
    assert_eq!((position(&test, agent), status(&test, agent)), (Vec3::ZERO, NavStatus::Idle));

    bake(&mut test);
    let lost = send(&mut test, Vec3::Z * 5.0, Vec3::NAN);
    let wild = test.game_mut().scene.spawn_at(Vec3::Z * -5.0, NavAgent::new(f32::NAN).with_goal(Vec3::ZERO));
    test.run(200).unwrap();
    assert_eq!([lost, wild].map(|it| position(&test, it)), [Vec3::Z * 5.0, Vec3::Z * -5.0]);
    assert_eq!(status(&test, agent), NavStatus::Arrived);
}

#[test]
fn agents_go_through_a_gate_that_is_lifted_and_stay_on_their_side_when_it_drops() {
    let mut test = yard(20.0);
    let gate = test.game_mut().scene.spawn_at(Vec3::Y, NavObstacle::new(vec3(1.0, 2.0, 20.0)));
    bake(&mut test);
    let agent = send(&mut test, Vec3::X * -5.0, Vec3::X * 5.0);

    for (height, goal, expected, x) in [
        (1.0, 5.0, NavStatus::Blocked, -1.0),
        (1.0, 5.5, NavStatus::Blocked, -1.0),
        (6.0, 5.0, NavStatus::Arrived, 5.0),
        (1.0, -5.0, NavStatus::Blocked, 1.0),
    ] {
        test.game_mut().scene.node_mut(gate).unwrap().set_position(Vec3::Y * height);
        test.game_mut().scene.get_mut(agent).unwrap().goal = Some(Vec3::X * goal);
        assert_eq!(status(&test, agent), NavStatus::Moving);
        test.run(200).unwrap();
        assert_eq!(status(&test, agent), expected);
        assert_at(position(&test, agent), Vec3::X * x, 0.2);
    }
}

#[test]
fn an_agent_that_is_put_on_another_floor_or_taken_off_a_link_plans_again() {
    let mut test = yard(30.0);
    block(&mut test.game_mut().scene, vec3(3.0, 2.9, 0.0), vec3(10.0, 0.2, 4.0));
    test.game_mut().scene.spawn_at(vec3(-6.0, 0.0, 0.0), NavLink::one_way(vec3(5.0, 3.0, 0.0)));
    bake(&mut test);
    let goal = vec3(7.0, 3.0, 0.0);
    let agent = send(&mut test, vec3(0.0, 3.0, 0.0), goal);
    test.run(20).unwrap();

    test.game_mut().scene.node_mut(agent).unwrap().translate(Vec3::Y * -3.0);
    test.run(160).unwrap();
    assert!(matches!(status(&test, agent), NavStatus::OnLink(_)));

    test.game_mut().scene.node_mut(agent).unwrap().teleport(Vec3::Z * 9.0);
    test.run(1).unwrap();
    assert_at(position(&test, agent), Vec3::Z * 9.0, 0.1);
    test.run(500).unwrap();
    assert_at(position(&test, agent), goal, 0.11);
}

#[test]
fn a_small_agent_goes_round_a_far_wider_one() {
    let mut test = yard(60.0);
    bake(&mut test);
    let mut giant = NavAgent::new(0.0);
    giant.radius = 8.0;
    test.game_mut().scene.spawn_at(Vec3::Z * 4.0, giant);
    let agents = [-1.0, -2.0].map(|z| send(&mut test, vec3(-20.0, 0.0, z), vec3(20.0, 0.0, z)));
    for _ in 0..1200 {
        test.run(1).unwrap();
        assert!(agents.iter().all(|&agent| position(&test, agent).distance(Vec3::Z * 4.0) > 8.1));
    }
    assert_eq!(agents.map(|agent| status(&test, agent)), [NavStatus::Arrived; 2]);
}
