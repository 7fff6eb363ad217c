//! Rigs, scaling and parallax.

use fanlight::{prelude::*, testing::Headless};
use proptest::prelude::{prop, proptest};

use crate::support::{block, seeded};

const WINDOW: UVec2 = uvec2(1280, 720);

/// A game whose one view follows heroes who start at the origin and each move by their own step in every tick.
fn chase(rig: Rig, steps: &[Vec2]) -> Headless {
    let mut test = Headless::default();
    let game = test.game_mut();
    game.views.push(View::default().with_rig(rig));
    for &step in steps {
        let hero = game.scene.spawn(block(1));
        game.views[0].follow.push(hero.into());
        game.add_step(Phase::Step, move |game| _ = game.scene.node_mut(hero).unwrap().translate(step));
    }
    test
}

fn camera_after(test: &mut Headless, ticks: u64) -> Camera {
    test.run(ticks).unwrap();
    test.game().window_camera(0, WINDOW).unwrap()
}

#[test]
fn the_camera_rests_until_its_subject_leaves_the_dead_zone() {
    let mut test = chase(Rig::default().with_dead_zone(vec2(100.0, 40.0)), &[vec2(2.0, -2.0)]);
    assert_eq!(camera_after(&mut test, 10).center, Vec2::ZERO);
    assert_eq!(camera_after(&mut test, 20).center, vec2(10.0, -40.0));
}

#[test]
fn the_camera_leads_by_its_look_ahead_and_lags_by_its_smoothing_at_any_tick_rate() {
    for rate in [30, 60, 240] {
        for (rig, lead) in
            [(Rig::default().with_look_ahead(0.5), 60.0), (Rig::default().with_smoothing(0.5), -60.0)]
        {
            let mut test = chase(rig, &[Vec2::X * 120.0 / rate as f32]);
            test.game_mut().set_tick_rate(rate);
            let actual = camera_after(&mut test, 5 * u64::from(rate)).center.x - 600.0;
            assert!((actual - lead).abs() < 2.5, "{actual} at {rate} ticks a second");
        }
    }
}

#[test]
fn limits_keep_the_pane_inside_the_world_or_centered_on_it() {
    let mut test =
        chase(Rig::default().with_limits(Rect::new(-1000.0, 0.0, 2000.0, 500.0)), &[Vec2::splat(50.0)]);
    assert_eq!(camera_after(&mut test, 2).center, vec2(100.0, 250.0));
    assert_eq!(camera_after(&mut test, 50).visible_rect(WINDOW).max.x, 1000.0);
    assert_eq!(
        test.game().views[0].camera.center,
        Vec2::splat(2600.0),
        "the game sees nothing of the pane's size"
    );
}

#[test]
fn a_new_rig_takes_over_at_its_subject() {
    let mut test = chase(Rig::default(), &[Vec2::splat(50.0)]);
    test.run(100).unwrap();
    test.game_mut().views[0].rig = Rig::default().with_smoothing(0.5);
    assert!(camera_after(&mut test, 1).center.distance(Vec2::splat(5000.0)) < 100.0);
}

#[test]
fn a_shake_stays_within_its_distance_and_dies_away() {
    let mut test = chase(Rig::default(), &[Vec2::ZERO]);
    test.run(1).unwrap();
    test.game_mut().views[0].rig.shake(10.0, 0.5);
    let offsets: Vec<_> = (0..40).map(|_| camera_after(&mut test, 1).center.abs().max_element()).collect();
    assert!(offsets[..5].iter().any(|&offset| offset > 6.0), "{offsets:?}");
    assert!(
        (0..).zip(&offsets).all(|(tick, &offset)| offset <= (10.01 - tick as f32 / 3.0).max(0.0)),
        "{offsets:?}"
    );
}

#[test]
fn scaling_is_fair_to_every_shape_of_pane() {
    let span = vec2(400.0, 225.0);
    for pane in [uvec2(1280, 720), uvec2(640, 720), uvec2(2560, 500), uvec2(1000, 701)] {
        let seen = |scaling: Scaling| {
            let mut test = chase(Rig::default().with_scaling(scaling), &[]);
            test.run(1).unwrap();
            test.game().window_camera(0, pane).unwrap().visible_rect(pane).size() / span
        };
        assert!((seen(Scaling::AtMost(span)).max_element() - 1.0).abs() < 1e-5);
        assert!((seen(Scaling::AtLeast(span)).min_element() - 1.0).abs() < 1e-5);
        assert!((seen(Scaling::SameArea(span)).element_product() - 1.0).abs() < 1e-5);
        assert!((1.0..2.0).contains(&seen(Scaling::Whole(span)).min_element()));
        assert_eq!(Scaling::Whole(span).zoom(pane).fract(), 0.0);
    }
}

#[test]
fn parallax_shifts_a_subtree_by_each_views_own_camera() {
    let mut test = Headless::default();
    let game = test.game_mut();
    let sky = game.scene.spawn_node(Vec2::ZERO);
    game.scene.node_mut(sky).unwrap().set_parallax(vec2(0.25, 0.0));
    game.scene.spawn_under(sky, vec2(1000.0, 30.0), block(1));
    game.views.extend(
        [vec2(4000.0, 777.0), vec2(4400.0, 0.0), vec2(1000.0, 0.0)].map(|at| View::new(Camera::at(at))),
    );
    game.layout = Layout::grid(2, 2);
    let frame = test.draw().unwrap();
    let centers: Vec<_> =
        frame.iter().map(|view| view.commands().next().map(|it| it.bounds().center())).collect();
    assert_eq!(centers, [Some(vec2(320.0, 210.0)), Some(vec2(220.0, 210.0)), None]);
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn a_shared_camera_keeps_everyone_and_their_margin_in_every_frame(
        steps in prop::collection::vec([-40f32..40.0, -40f32..40.0], 2..=4),
        smoothing in 0f32..1.0,
        rotation in -3f32..3.0,
    ) {
        let steps: Vec<_> = steps.into_iter().map(Vec2::from).collect();
        let mut test = chase(Rig::default().with_margin(50.0).with_smoothing(smoothing), &steps);
        test.game_mut().views[0].camera.rotation = rotation;
        for tick in 0..60 {
            let zoom = camera_after(&mut test, 1).zoom;
            assert!(zoom <= 1.0);
            test.set_fraction(tick as f32 % 4.0 / 3.0);
            let room = PixelRect::from_size(WINDOW).to_rect().inflated(0.1 - 50.0 * zoom);
            let inside = test.draw().unwrap()[0].commands().filter(|it| room.contains(it.bounds().center())).count();
            assert_eq!(inside, steps.len(), "tick {tick}");
        }
    }
}

#[test]
fn a_shake_at_the_limits_goes_inward_only_in_a_pane_and_in_a_dynamic_split() {
    let limits = Rect::new(0.0, 0.0, 4000.0, 3000.0);
    for layout in [Layout::auto(), Layout::dynamic(WINDOW.as_vec2())] {
        let mut test = Headless::default();
        let game = test.game_mut();
        game.layout = layout;
        for (seat, place) in [limits.min + 20.0, limits.max - 20.0].into_iter().enumerate() {
            let hero = game.scene.spawn_at(place, block(1));
            game.views.push(
                View::default()
                    .following(hero)
                    .with_player(seat)
                    .with_rig(Rig::default().with_limits(limits)),
            );
        }
        test.run(5).unwrap();
        let seen = |test: &mut Headless| {
            Vec::from_iter(
                test.draw()
                    .unwrap()
                    .iter()
                    .map(|view| view.parts[0].view())
                    .map(|it| it.camera.visible_rect(it.size)),
            )
        };
        let calm = seen(&mut test);
        test.game_mut().views.iter_mut().for_each(|view| view.rig.shake(12.0, 0.4));

        let mut furthest = 0.0_f32;
        for _ in 0..30 {
            test.run(1).unwrap();
            for (now, calm) in seen(&mut test).into_iter().zip(&calm) {
                assert_eq!(limits.inflated(0.01).union(now), limits.inflated(0.01));
                furthest = furthest.max(now.center().distance(calm.center()));
            }
        }
        assert!(furthest > 6.0);
    }
}
