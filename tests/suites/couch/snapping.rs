//! Pixel snapping under a camera that moves.

use fanlight::{prelude::*, testing::Headless};

use crate::support::headless;

fn sprite(size: UVec2) -> Sprite {
    Sprite::new(Texture::blank(size).unwrap())
}

fn snapping(zoom: f32, size: UVec2) -> Headless {
    let mut test = headless(|options| (options.size, options.audit) = (size, true));
    test.game_mut().views.push(View::new(Camera::default().with_zoom(zoom).with_pixel_snap(true)));
    test
}

/// The box of each command in each frame of some ticks.
fn frames(test: &mut Headless, ticks: u32) -> Vec<Vec<Rect>> {
    let frame = |tick: u32| {
        test.run(1).unwrap();
        test.set_fraction(tick as f32 * 0.618 % 1.0);
        test.draw().unwrap()[0].commands().map(|command| command.bounds()).collect()
    };
    (0..ticks).map(frame).collect()
}

/// Whether the boxes keep their sizes and their places relative to each other.
fn is_rigid(frames: &[Vec<Rect>]) -> bool {
    let relative = |boxes: &Vec<Rect>| Vec::from_iter(boxes.iter().map(|it| it.translated(-boxes[0].min)));
    frames.iter().all(|frame| relative(frame) == relative(&frames[0]))
}

const CASES: [(f32, UVec2); 4] =
    [(1.0, uvec2(640, 360)), (1.0, uvec2(641, 361)), (3.0, uvec2(641, 600)), (1.7, uvec2(640, 361))];

#[test]
fn things_at_rest_keep_their_distances_and_sizes_as_the_camera_pans() {
    for (zoom, size) in CASES {
        for parallax in [None, Some(vec2(0.5, 0.3))] {
            let mut test = snapping(zoom, size);
            let game = test.game_mut();
            for (place, side) in [(Vec2::ZERO, 16), (vec2(40.5, 0.25), 7), (vec2(-13.3, 20.8), 10)] {
                let thing = game.scene.spawn_at(place, sprite(UVec2::splat(side)));
                game.scene.node_mut(thing).unwrap().set_parallax(parallax);
            }
            game.add_step(Phase::Late, |game| game.views[0].camera.center += vec2(0.37, -0.25));
            assert!(is_rigid(&frames(&mut test, 120)), "zoom {zoom} in {size}");
        }
    }
}

#[test]
fn a_hero_who_has_stopped_stays_put_on_the_ground_while_the_camera_catches_up() {
    for (zoom, size) in CASES {
        let mut test = snapping(zoom, size);
        let game = test.game_mut();
        game.scene.spawn_at(vec2(0.3, 9.1), sprite(uvec2(16, 16)));
        let hero = game.scene.spawn(sprite(uvec2(7, 10)));
        game.views[0].follow.push(hero.into());
        game.views[0].rig.smoothing = 0.5;
        test.run(1).unwrap();
        test.game_mut().scene.node_mut(hero).unwrap().translate(vec2(30.3, -20.6));
        test.run(2).unwrap();

        let frames = frames(&mut test, 60);
        assert!(is_rigid(&frames) && frames[0] != frames[59], "zoom {zoom} in {size}");
    }
}

#[test]
fn a_followed_sprite_and_its_child_hold_still_as_it_starts_turns_and_stops() {
    for (zoom, size) in CASES {
        let mut test = snapping(zoom, size);
        let game = test.game_mut();
        let hero = game.scene.spawn(sprite(uvec2(7, 10)));
        game.scene.spawn_under(hero, vec2(3.3, -4.6), sprite(uvec2(4, 5)));
        game.views[0].follow.push(hero.into());
        game.add_step(Phase::Step, move |game| {
            let step = [Vec2::ZERO, vec2(0.37, 0.0), vec2(-1.13, 0.71), vec2(0.0, 0.002)]
                [game.ticks() as usize / 7 % 4];
            game.scene.node_mut(hero).unwrap().translate(step);
        });
        let frames = frames(&mut test, 200);
        assert!(frames.iter().all(|frame| *frame == frames[0]), "zoom {zoom} in {size}");
    }
}

/// An object that stores and interpolates its own position.
struct Ball(Vec2);

const BALL_STEP: Vec2 = vec2(0.37, -0.83);

impl GameObject for Ball {
    fn update(&mut self, _: f32) {
        self.0 += BALL_STEP;
    }

    fn draw(&self, list: &mut DrawList) {
        list.rect(self.bounds().translated(BALL_STEP * (list.view().fraction - 1.0)), Color::RED);
    }

    fn bounds(&self) -> Rect {
        Rect::from_center_size(self.0, vec2(7.0, 10.0))
    }
}

#[test]
fn what_a_games_own_code_keeps_the_camera_on_holds_still_too() {
    for (zoom, size) in CASES {
        let mut test = snapping(zoom, size);
        let game = test.game_mut();
        let ball = game.scene.spawn(Ball(Vec2::ZERO));
        let hero = game.scene.spawn(sprite(uvec2(7, 10)));
        game.add_step(Phase::Late, move |game| {
            let place = game.scene.get(ball).unwrap().0;
            game.scene.node_mut(hero).unwrap().set_position(place + 20.0);
            game.views[0].camera.center = place;
        });
        test.run(2).unwrap();
        let frames = frames(&mut test, 100);
        assert!(frames.iter().all(|frame| *frame == frames[0]), "zoom {zoom} in {size}");
    }
}
