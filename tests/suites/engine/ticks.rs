//! The order of a tick, time, and the frames in between.

use std::f32::consts::TAU;

use fanlight::{prelude::*, testing::Headless};
use proptest::prelude::proptest;

use crate::support::{block, fill_with_critters, painted_numbers, seeded, square, with_threads};

#[derive(Default)]
struct Clock {
    seconds: f32,
}

impl GameObject for Clock {
    fn tick(&mut self, context: &mut Context) {
        context.resource_mut::<String>().push_str(" objects");
    }
    fn update(&mut self, dt: f32) {
        self.seconds += dt;
    }
    fn draw(&self, _: &mut DrawList) {}
    fn bounds(&self) -> Rect {
        Rect::default()
    }
}

#[test]
fn phases_run_in_order_and_a_pause_stops_only_the_world() {
    let mut test = Headless::default();
    let game = test.game_mut();
    let clock = game.scene.spawn(Clock::default());
    game.set_tick_rate(8);
    for phase in [Phase::Exit, Phase::Late, Phase::Physics, Phase::Animation, Phase::Step, Phase::Input] {
        game.add_step(phase, move |game| {
            game.scene.resource_mut::<String>().push_str(&format!(" {phase:?}"))
        });
    }
    let all = " Input Step objects Animation Physics Late";
    for (scale, order, seconds) in [(1.0, all, 0.125), (0.0, " Input Step Late", 0.125), (0.5, all, 0.1875)] {
        test.game_mut().scene.resources.insert(String::new());
        test.game_mut().set_time_scale(scale);
        test.run(1).unwrap();
        assert_eq!(test.game().scene.resource::<String>(), order);
        assert_eq!(test.game().scene.get(clock).unwrap().seconds, seconds);
    }
}

/// Where the first thing drawn is, from the middle of the pane, in a frame at each fraction.
fn offsets(test: &mut Headless) -> [f32; 3] {
    [0.0, 0.25, 1.0].map(|fraction| {
        test.set_fraction(fraction);
        test.draw().unwrap()[0].commands().next().unwrap().bounds().center().x - 640.0
    })
}

#[test]
fn frames_blend_nodes_between_ticks_but_not_across_a_teleport() {
    let mut test = Headless::default();
    let mover = test.game_mut().scene.spawn_at(vec2(40.0, 0.0), block(1));
    test.game_mut().views.push(View::default());
    test.game_mut().add_step(Phase::Step, move |game| {
        let tick = game.ticks();
        let mut node = game.scene.node_mut(mover).unwrap();
        match tick {
            0 => node.translate(vec2(8.0, 0.0)),
            2 => node.teleport(vec2(-100.0, 0.0)),
            _ => return,
        };
    });
    assert_eq!(offsets(&mut test), [40.0; 3]);
    for expected in [[40.0, 42.0, 48.0], [48.0; 3], [-100.0; 3]] {
        test.run(1).unwrap();
        assert_eq!(offsets(&mut test), expected);
    }
}

#[test]
fn frames_blend_cameras_between_ticks_but_not_across_a_cut() {
    let mut test = Headless::default();
    test.game_mut().scene.spawn(block(1));
    test.game_mut().views.push(View::default());
    test.game_mut().add_step(Phase::Late, |game| {
        game.views[0].camera.center.x -= 8.0;
        if game.ticks() == 1 {
            game.views[0].cut();
        }
    });
    for expected in [[0.0, 2.0, 8.0], [16.0; 3]] {
        test.run(1).unwrap();
        assert_eq!(offsets(&mut test), expected);
    }
}

#[test]
fn a_followed_node_stays_in_the_middle_through_moves_and_teleports() {
    let mut test = Headless::default();
    let hero = test.game_mut().scene.spawn_at(vec2(900.0, 0.0), block(1));
    test.game_mut().views.push(View::default().following(hero));
    test.game_mut().add_step(Phase::Step, move |game| {
        let tick = game.ticks();
        let mut node = game.scene.node_mut(hero).unwrap();
        node.translate(vec2(32.0, 0.0));
        if tick == 2 {
            node.teleport(vec2(-4096.0, 0.0));
        }
    });
    for _ in 0..5 {
        assert_eq!(offsets(&mut test), [0.0; 3]);
        test.run(1).unwrap();
    }
}

#[test]
fn something_that_crosses_a_view_within_one_tick_is_drawn_on_its_way() {
    let mut test = Headless::default();
    let bullet = test.game_mut().scene.spawn_at(vec2(-5000.0, 0.0), block(1));
    test.game_mut().views.push(View::default());
    test.game_mut().add_step(Phase::Step, move |game| {
        _ = game.scene.node_mut(bullet).unwrap().set_position(vec2(5000.0, 0.0))
    });
    test.run(1).unwrap();
    test.set_fraction(0.5);
    assert_eq!(painted_numbers(&mut test), [[1]]);
}

#[test]
fn the_game_does_not_depend_on_frames_threads_or_size() {
    let outcome = |threads: usize, size: UVec2, ticks_per_frame: u64| {
        let mut test = with_threads(threads);
        test.resize(size);
        fill_with_critters(test.game_mut(), 300, 3);
        for _ in 0..120 / ticks_per_frame {
            test.draw().unwrap();
            test.run(ticks_per_frame).unwrap();
        }
        let scene = &test.game().scene;
        scene
            .query_all()
            .overlapping(square(1e4))
            .into_iter()
            .map(|object| scene.world_bounds(object))
            .collect::<Vec<_>>()
    };
    let expected = outcome(1, uvec2(640, 480), 1);
    assert_eq!(expected.len(), 330);
    assert_eq!(outcome(3, uvec2(31, 900), 3), expected);
    assert_eq!(outcome(2, uvec2(0, 0), 120), expected);
}

#[test]
fn a_game_that_quits_runs_no_more_ticks() {
    let mut test = Headless::default();
    test.game_mut().add_step(Phase::Step, |game| {
        if game.scene.keyboard().pressed(Key::Escape) {
            game.quit();
        }
    });
    test.run(3).unwrap();
    test.press(Key::Escape);
    test.run(100).unwrap();
    assert_eq!(test.game().ticks(), 4);
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn screen_to_world_and_back_is_within_a_hundredth_of_a_pixel(
        center in [-10_000f32..10_000.0, -10_000f32..10_000.0],
        zoom in 0.05f32..8.0,
        rotation in -TAU..TAU,
        size in [1u32..3840, 1u32..2160],
        share in [0f32..1.0, 0f32..1.0],
    ) {
        let camera = Camera::at(center.into()).with_zoom(zoom).with_rotation(rotation);
        let size = UVec2::from(size);
        let pixel = Vec2::from(share) * size.as_vec2();
        let world = camera.screen_to_world(pixel, size);
        assert!(camera.world_to_screen(world, size).distance(pixel) < 0.01);
        assert!(camera.matrix(size).transform_point2(world).distance(pixel) < 0.05);
    }
}
