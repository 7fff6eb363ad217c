//! The dynamic split in 3D.

use fanlight::{d3::*, prelude::*, testing::Headless3d};
use proptest::prelude::proptest;

use super::*;
use crate::support::seeded;

const WINDOW: UVec2 = uvec2(640, 360);
const SPAN: Vec2 = vec2(20.0, 12.0);

fn party(places: &[Vec3], rig: Rig3d) -> (Headless3d, Vec<NodeId>) {
    let mut test = game(|options| options.size = WINDOW);
    let heroes = gather(&mut test, places, rig);
    (test, heroes)
}

fn gather(test: &mut Headless3d, places: &[Vec3], rig: Rig3d) -> Vec<NodeId> {
    let game = test.game_mut();
    game.layout = Layout::dynamic(SPAN).with_dividers(4.0, Color::BLUE);
    let join = |(seat, &place): (usize, &Vec3)| {
        let hero = game.scene.spawn_at(place, Model::new(Mesh3d::sphere(0.5), Material3d::unlit(Color::RED)));
        game.views.push(View3d::default().following(hero).with_rig(rig).with_player(seat));
        game.scene.node(hero).unwrap().id()
    };
    let heroes = places.iter().enumerate().map(join).collect();
    test.run(1).unwrap();
    heroes
}

fn walk(test: &mut Headless3d, heroes: &[NodeId], goals: &[Vec3], ticks: u32) {
    for _ in 0..ticks {
        for (&hero, &goal) in heroes.iter().zip(goals) {
            let mut node = test.game_mut().scene.node_mut(hero).unwrap();
            node.set_position(node.as_ref().position().move_towards(goal, 0.15));
        }
        test.run(1).unwrap();
    }
}

/// Returns the pixel of the window at which a view shows `point`.
fn pixel_of(test: &Headless3d, view: usize, point: Vec3) -> Vec2 {
    let pane = test.game().panes(WINDOW)[view];
    let camera = test.game().pane_camera(view, WINDOW).unwrap();
    camera.world_to_screen(point, pane.size()).unwrap() + pane.origin().as_vec2()
}

#[test]
fn close_players_share_one_picture_which_parts_smoothly_and_joins_again() {
    let near = [-1.0, 1.0].map(|x| Vec3::X * x);
    let (mut test, heroes) = party(&near, Rig3d::orbit(8.0, 0.9));
    let has_divider = |test: &mut Headless3d| test.screenshot().unwrap().pixels().contains(&Color::BLUE);
    let pixels = |test: &Headless3d| {
        [0, 1].map(|seat| pixel_of(test, seat, test.game().scene.node(heroes[seat]).unwrap().position()))
    };
    assert!(!has_divider(&mut test));

    for (goals, is_apart) in [([vec3(-20.0, 0.0, 6.0), vec3(20.0, 3.0, -9.0)], true), (near, false)] {
        for tick in 0..260 {
            let before = pixels(&test);
            walk(&mut test, &heroes, &goals, 1);
            let step = pixels(&test).into_iter().zip(before).map(|(a, b)| a.distance(b)).fold(0.0, f32::max);
            // A player walks 4.5 pixels a tick. As in 2D, a camera may gain three such steps, and 0.9 spans a second.
            assert!(step < 4.0 * 4.5 + 9.6, "a player jumps by {step} pixels in tick {tick}");
        }
        assert_eq!(has_divider(&mut test), is_apart);
        let image = test.screenshot().unwrap();
        assert_eq!(pixels(&test).map(|it| image.pixel(it.x as u32, it.y as u32)), [Color::RED; 2]);
    }
}

#[test]
fn cameras_that_face_different_ways_keep_a_pane_each() {
    let (mut test, _) = party(&[Vec3::NEG_X, Vec3::X], Rig3d::orbit(8.0, 0.9));
    test.game_mut().views[1].rig.turn(Vec2::X);
    test.run(120).unwrap();
    assert!(test.screenshot().unwrap().pixels().contains(&Color::BLUE));
    let [one, other] = [0, 1].map(|view| test.game().pane_camera(view, WINDOW).unwrap().right());
    assert!((one.angle_between(other) - 1.0).abs() < 1e-3);
    assert!(
        pixel_of(&test, 1, Vec3::X).distance(vec2(480.0, 180.0)) < 3.0,
        "{}",
        pixel_of(&test, 1, Vec3::X)
    );
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn everyone_is_in_their_own_cell_which_has_two_thirds_of_an_equal_share(
        count in 2usize..=4,
        yaw in -3.0f32..3.0,
        pitch in 0.4f32..1.5,
        seed in 0u64..1 << 32,
    ) {
        let mut rng = Rng::new(seed);
        let mut places = || Vec::from_iter((0..count).map(|_| vec3(rng.range(-18.0..18.0), rng.range(0.0..2.0), rng.range(-18.0..18.0))));
        let (mut test, heroes) = party(&places(), Rig3d::orbit(8.0, pitch).with_yaw(yaw));
        for leg in 0..2 {
            let goals = places();
            walk(&mut test, &heroes, &goals, 420);

            let owner = |pixel: Vec2| test.game().pick(pixel, WINDOW).map(|pick| pick.view);
            let samples = (0..900).map(|at| (uvec2(at % 30, at / 30).as_vec2() + vec2(0.47, 0.53)) / 30.0 * WINDOW.as_vec2());
            let owners = Vec::from_iter(samples.map(|pixel| owner(pixel).unwrap()));
            let eye = |seat: usize| test.game().pane_camera(seat, WINDOW).unwrap().position;
            for (seat, &goal) in goals.iter().enumerate() {
                let group = Vec::from_iter((0..count).filter(|&other| eye(other).distance(eye(seat)) < 0.02));
                let share = owners.iter().filter(|it| group.contains(it)).count() as f32 / 900.0;
                assert!(share >= 2.0 / 3.0 * group.len() as f32 / count as f32, "leg {leg}: {group:?} have {share}");
                let shown = owner(pixel_of(&test, seat, goal));
                assert!(shown.is_some_and(|view| group.contains(&view)), "leg {leg}: seat {seat} is in {shown:?}");
            }
        }
    }
}

#[test]
fn a_replay_in_another_window_has_the_mouse_rays_of_a_picture_that_was_parting() {
    let folder = Folder::new();
    let rays = |configure: &dyn Fn(&mut Options)| {
        let mut options = Options::default();
        configure(&mut options);
        let mut test = Headless3d::open("Split", &options).unwrap();
        let heroes = gather(&mut test, &[Vec3::NEG_X, Vec3::X], Rig3d::orbit(8.0, 0.9));
        test.input(fanlight::InputEvent::MouseMoved(0, vec2(500.0, 100.0)));
        let ray = |_| {
            walk(&mut test, &heroes, &[vec3(-20.0, 0.0, 6.0), vec3(20.0, 3.0, -9.0)], 1);
            test.game().mouse_ray().unwrap()
        };
        Vec::from_iter((0..60).map(ray))
    };
    let recorded = rays(&|options| (options.size, options.record) = (WINDOW, Some(folder.path("run"))));
    assert_eq!(
        rays(&|options| (options.size, options.replay) = (uvec2(500, 700), Some(folder.path("run")))),
        recorded
    );
}

#[test]
fn a_split_fades_what_hides_a_player_from_the_camera_that_is_shown() {
    let (mut test, _) =
        party(&[Vec3::X * -4.0, Vec3::X * 4.0], Rig3d::orbit(3.0, 0.9).with_fading(Layers::DEFAULT));
    let eye = test.game().pane_camera(0, WINDOW).unwrap().position;
    let blocker = Model::new(Mesh3d::sphere(0.5), Material3d::unlit(Color::GREEN));
    test.game_mut().scene.spawn_at(eye.lerp(Vec3::X * 4.0, 0.5), blocker);
    test.run(30).unwrap();
    let pixel = pixel_of(&test, 1, Vec3::X * 4.0).as_uvec2();
    assert_near([test.screenshot().unwrap().pixel(pixel.x, pixel.y)], [lit(0.75, 0.25, 0.0)]);
}
