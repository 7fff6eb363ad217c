use fanlight::{prelude::*, testing::Headless};

use crate::support::headless;

fn audited() -> Headless {
    let mut test = headless(|options| options.audit = true);
    test.game_mut().views.push(View::default());
    test
}

/// The world box and the color of each thing painted.
fn painted(test: &mut Headless) -> Vec<(Rect, Color)> {
    test.draw().unwrap()[0]
        .commands()
        .map(|it| (it.bounds().translated(vec2(-640.0, -360.0)), it.color))
        .collect()
}

#[test]
fn a_particle_falls_grows_and_changes_color_over_its_life_and_between_ticks() {
    let mut test = audited();
    let one = Particles {
        bursts: vec![(0.0, 1)],
        direction: 0.0..0.0,
        speed: 120.0..120.0,
        gravity: vec2(0.0, 400.0),
        size: [10.0, 30.0].into(),
        color: [Color::RED, Color::BLUE].into(),
        ..Particles::default()
    };
    test.game_mut().scene.spawn(Emitter::new(one));
    test.run(30).unwrap();
    let [(area, color)] = painted(&mut test)[..] else { panic!() };
    assert!(
        area.center().abs_diff_eq(vec2(60.0, 50.0), 2.0) && (area.size().x - 20.0).abs() < 0.1,
        "{area:?}"
    );
    assert!(color.r.abs_diff(128) <= 1 && color.b.abs_diff(128) <= 1);
    test.set_fraction(0.5);
    assert!((painted(&mut test)[0].0.center().x - 59.0).abs() < 0.01);
}

#[test]
fn the_rate_and_the_bursts_give_their_counts_and_a_spent_emitter_goes() {
    let mut test = audited();
    let settings = Particles {
        rate: 25.0,
        bursts: vec![(0.0, 7), (1.5, 100), (3.0, 9)],
        duration: Some(2.0),
        lifetime: 3.0..3.0,
        ..Particles::default()
    };
    let emitter = test.game_mut().scene.spawn(Emitter::new(settings));
    let counts = [1, 60, 60, 57, 130].map(|ticks| {
        test.run(ticks).unwrap();
        test.game().scene.get(emitter).map(Emitter::len)
    });
    assert_eq!(counts, [Some(7), Some(32), Some(157), Some(157), None]);
}

#[test]
fn a_hundred_thousand_are_alive_at_once_and_a_view_draws_only_those_that_it_sees() {
    let mut test = Headless::default();
    let settings = Particles {
        lifetime: f32::INFINITY..f32::INFINITY,
        rate: 1e9,
        capacity: 100_000,
        area: vec2(12_800.0, 720.0),
        speed: 0.0..9.0,
        ..Particles::default()
    };
    let emitter = test.game_mut().scene.spawn(Emitter::new(settings));
    test.game_mut().views.push(View::default());
    test.run(3).unwrap();
    assert_eq!(test.game().scene.get(emitter).unwrap().len(), 100_000);
    assert!((9700..10_500).contains(&painted(&mut test).len()));
}

#[test]
fn emitters_repeat_from_run_to_run_differ_from_each_other_and_leave_the_games_numbers_alone() {
    let run = |emitters: usize| {
        let mut test = audited();
        (0..emitters).for_each(|_| {
            _ = test
                .game_mut()
                .scene
                .spawn(Emitter::new(Particles { bursts: vec![(0.0, 3)], ..Particles::default() }))
        });
        test.run(9).unwrap();
        (painted(&mut test), test.game_mut().scene.rng().bits())
    };
    let (both, bits) = run(2);
    assert_eq!((both.clone(), bits), (run(2).0, run(0).1));
    assert_ne!(both[..3], both[3..]);
}

#[test]
fn bursts_that_are_asked_for_before_spawning_differ_too() {
    let mut test = audited();
    let mut emitter = Emitter::new(Particles::default());
    emitter.burst(Vec2::ZERO, 1);
    test.game_mut().scene.spawn(emitter.clone());
    test.game_mut().scene.spawn(emitter);
    test.run(9).unwrap();
    let [one, other] = painted(&mut test)[..] else { panic!() };
    assert_ne!(one, other);
}

#[test]
fn particles_and_a_trail_stay_behind_what_they_follow_and_go_after_it() {
    let mut test = audited();
    let scene = &mut test.game_mut().scene;
    let rocket = scene.spawn_node(Vec2::ZERO);
    let smoke = Particles {
        rate: 120.0,
        speed: 0.0..0.0,
        lifetime: 0.5..0.5,
        size: 2.0.into(),
        color: Color::RED.into(),
        ..Particles::default()
    };
    scene.spawn_at(vec2(900.0, 50.0), Emitter::new(smoke).following(rocket, vec2(0.0, 20.0)));
    scene.spawn(Trail::new(0.25, 4.0, Color::BLUE).following(rocket, Vec2::ZERO));
    test.game_mut().add_step(Phase::Step, move |game| {
        game.scene.node_mut(rocket).into_iter().for_each(|mut it| _ = it.translate(Vec2::X * 4.0))
    });
    test.run(60).unwrap();

    let around = |test: &mut Headless, color| {
        painted(test).iter().filter(|it| it.1 == color).map(|it| it.0).reduce(Rect::union).unwrap()
    };
    let near = |actual: Rect, expected: Rect, by| {
        assert!(
            actual.min.abs_diff_eq(expected.min, by) && actual.max.abs_diff_eq(expected.max, by),
            "{actual:?}"
        )
    };
    near(around(&mut test, Color::RED), Rect::new(121.0, 19.0, 120.0, 2.0), 4.1);
    near(around(&mut test, Color::BLUE), Rect::new(180.0, -2.0, 60.0, 4.0), 0.1);
    test.set_fraction(0.25);
    near(around(&mut test, Color::BLUE), Rect::new(177.0, -2.0, 60.0, 4.0), 0.1);

    test.game_mut().scene.destroy(rocket);
    test.run(5).unwrap();
    assert_eq!(test.game().scene.len(), 2);
    test.run(30).unwrap();
    assert!(test.game().scene.is_empty());
}

#[test]
fn decals_stay_put_until_they_are_old_or_crowded_out() {
    let mut test = audited();
    let blot = Texture::blank(uvec2(4, 4)).unwrap();
    let mut decals = Decals::new(10).with_lifetime(2.0);
    for x in (0..12).map(|x| x as f32 * 10.0).chain([f32::NAN, 5000.0]) {
        decals.add(&blot, vec2(x, 0.0), &SpriteStyle::new());
    }
    let decals = test.game_mut().scene.spawn(decals);
    test.run(60).unwrap();
    let marks = painted(&mut test);
    assert!(marks.iter().map(|mark| mark.0.center().x).eq((3..12).map(|x| x as f32 * 10.0)));
    assert_eq!([marks[0].1.a, marks[1].1.a], [128, 255]);
    test.run(48).unwrap();
    assert!(painted(&mut test)[5].1.a.abs_diff(128) <= 1);
    test.run(13).unwrap();
    assert!(test.game().scene.get(decals).unwrap().is_empty());
}
