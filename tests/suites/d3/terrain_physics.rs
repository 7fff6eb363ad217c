//! Bodies and characters on terrain, as it is edited.

use fanlight::{d3::*, prelude::*, testing::Headless3d};

use super::{
    physics::{body, position},
    terrain::flat,
};

fn ball(test: &mut Headless3d, place: Vec3) -> Handle<Body3d> {
    body(&mut test.game_mut().scene, place, Collider3d::sphere(Vec3::ZERO, 0.5))
}

fn walker(test: &mut Headless3d, place: Vec3) -> Handle<Character3d> {
    let scene = &mut test.game_mut().scene;
    let walker = scene.spawn_at(place, Character3d::default());
    scene.attach(walker, Fixture3d::new(Collider3d::capsule(Vec3::Y * 0.3, Vec3::Y * 1.5, 0.3)));
    walker
}

fn walk(test: &mut Headless3d, walker: Handle<Character3d>, velocity: Vec3) {
    let character = test.game_mut().scene.get_mut(walker).unwrap();
    character.velocity = velocity.with_y(character.velocity.y - 9.8 / 60.0);
    test.run(1).unwrap();
}

#[test]
fn a_ball_rolls_to_the_bottom_of_a_bowl_without_sinking_in() {
    let mut test = Headless3d::default();
    let bowl = Terrain::from_fn(Vec2::splat(120.0), 1.0, |it| it.length_squared() / 200.0).unwrap();
    test.game_mut().scene.spawn(bowl.clone());
    let ball = ball(&mut test, vec3(35.0, 12.0, 20.0));
    *test.game_mut().scene.get_mut(ball).unwrap() = Body3d::dynamic().with_drag(0.6, 0.6);

    for _ in 0..2400 {
        test.run(1).unwrap();
        let center = position(&test, ball);
        assert!(center.y - bowl.height_at(center).unwrap() > 0.35, "{center}");
    }
    assert!(position(&test, ball).distance(Vec3::Y * 0.5) < 1.0, "{}", position(&test, ball));
}

#[test]
fn a_character_walks_over_hills_with_its_feet_on_the_ground_and_never_catches() {
    let mut test = Headless3d::default();
    let hills =
        Terrain::from_fn(Vec2::splat(100.0), 0.7, |it| (it.x / 4.0).sin() + (it.y / 5.0).cos()).unwrap();
    test.game_mut().scene.spawn(hills.clone());
    let start = vec3(-40.0, 0.0, -20.0);
    let walker = walker(&mut test, start.with_y(hills.height_at(start).unwrap() + 0.1));
    (0..30).for_each(|_| walk(&mut test, walker, Vec3::ZERO));

    for _ in 0..900 {
        let before = position(&test, walker);
        walk(&mut test, walker, vec3(4.0, 0.0, 2.0));
        let feet = position(&test, walker);
        assert!((-0.01..0.1).contains(&(feet.y - hills.height_at(feet).unwrap())), "{feet}");
        assert!(feet.x - before.x > 3.0 / 60.0, "caught at {feet}");
    }
}

#[test]
fn sleeping_bodies_and_characters_follow_the_ground_down_and_up_and_fall_through_a_hole() {
    let mut test = Headless3d::default();
    let terrain = test.game_mut().scene.spawn(flat(64.0, 1.0));
    let ball = ball(&mut test, Vec3::Y * 0.5);
    let walker = walker(&mut test, vec3(1.5, 0.1, 0.0));
    let mut heights_after = |edit: fn(&mut Terrain)| {
        edit(test.game_mut().scene.get_mut(terrain).unwrap());
        (0..240).for_each(|_| walk(&mut test, walker, Vec3::ZERO));
        vec2(position(&test, ball).y - 0.5, position(&test, walker).y)
    };

    assert!(heights_after(|_| {}).abs_diff_eq(Vec2::ZERO, 0.05));
    let lowered = heights_after(|it| it.level(Vec3::Y * -2.0, 20.0, 3.0));
    assert!(lowered.abs_diff_eq(Vec2::splat(-2.0), 0.05), "{lowered}");
    let raised = heights_after(|it| it.level(Vec3::Y * 5.0, 20.0, 3.0));
    assert!(raised.abs_diff_eq(Vec2::splat(5.0), 0.05), "{raised}");
    assert!(heights_after(|it| it.set_hole(Vec3::ZERO, 4.0, true)).max_element() < -20.0);
}

#[test]
fn a_fast_body_does_not_pass_through_and_the_fixture_goes_with_its_terrain() {
    let mut test = Headless3d::default();
    let terrain = test.game_mut().scene.spawn(flat(400.0, 1.0));
    let ball = ball(&mut test, vec3(-100.0, 30.0, 0.0));
    test.game_mut().scene.get_mut(ball).unwrap().velocity = vec3(100.0, -150.0, 0.0);
    test.run(60).unwrap();
    assert!(position(&test, ball).y > 0.4, "{}", position(&test, ball));

    test.game_mut().scene.detach(terrain);
    test.run(1).unwrap();
    assert_eq!(test.game().scene.iter::<Fixture3d>().count(), 1);
}
