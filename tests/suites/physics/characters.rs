use super::*;

/// Each is 20 wide and 40 high, with its feet on its node's origin.
pub(super) fn shapes() -> [Collider; 2] {
    [
        Collider::rect(Rect::new(-10.0, -40.0, 20.0, 40.0)),
        Collider::capsule(vec2(0.0, -30.0), vec2(0.0, -10.0), 10.0),
    ]
}

pub(super) fn hero(lab: &mut Lab, at: Vec2, shape: &Collider) -> Handle<Character> {
    let hero = lab.scene().spawn_at(at, Character::default());
    lab.scene().attach(hero, Fixture::new(shape.clone()));
    walk(lab, hero, 0.0, 30);
    hero
}

/// Says in how many of the ticks it was off the ground.
pub(super) fn walk(lab: &mut Lab, hero: Handle<Character>, speed: f32, ticks: u32) -> usize {
    let is_airborne = |_: &u32| {
        let legs = lab.edit(hero);
        legs.velocity = vec2(speed, legs.velocity.y + 30.0);
        lab.run(1);
        lab.get(hero).ground().is_none()
    };
    (0..ticks).filter(is_airborne).count()
}

/// Rises for 400 units from 100 to one `side` of the origin.
fn ramp(lab: &mut Lab, side: f32, degrees: f32) {
    let top = vec2(100.0, 0.0) + Vec2::from_angle(-degrees.to_radians()) * 400.0;
    let corners =
        [vec2(100.0, 0.0), top, top.with_x(2000.0), vec2(2000.0, 0.0)].map(|it| it * vec2(side, 1.0));
    lab.scene().spawn(Fixture::new(Collider::convex(&corners).unwrap()));
}

#[test]
fn it_walks_over_tiles_at_full_speed_and_stops_at_a_wall_and_a_ceiling() {
    for shape in shapes() {
        let mut lab = Lab::default();
        lab.tile_floor(-2..30, false);
        lab.wall(Rect::new(700.0, -200.0, 20.0, 200.0));
        lab.wall(Rect::new(600.0, -100.0, 100.0, 20.0));
        let hero = hero(&mut lab, vec2(0.0, -30.0), &shape);
        assert_eq!(walk(&mut lab, hero, 300.0, 120), 0);
        near_point(lab.at(hero), vec2(600.0, 0.0), 0.7);
        walk(&mut lab, hero, 300.0, 40);
        near_point(lab.at(hero), vec2(690.0, 0.0), 1.0);
        near_point(lab.get(hero).wall().unwrap(), Vec2::NEG_X, 0.01);
        assert!(lab.get(hero).velocity.length() < 0.1);

        lab.edit(hero).velocity.y = -3000.0;
        walk(&mut lab, hero, 300.0, 1);
        near_point(lab.at(hero), vec2(690.0, -40.0), 1.0);
        assert!(lab.get(hero).has_hit_ceiling() && lab.get(hero).velocity.y == 0.0);
    }
}

#[test]
fn it_climbs_stands_on_and_walks_down_a_gentle_slope_facing_either_way() {
    for (shape, side, degrees) in
        shapes().iter().flat_map(|it| [(it, 1.0, 20.0), (it, -1.0, 45.0), (it, 1.0, 45.0)])
    {
        let mut lab = Lab::with_floor();
        ramp(&mut lab, side, degrees);
        let hero = hero(&mut lab, vec2(0.0, -5.0), shape);
        assert_eq!(walk(&mut lab, hero, side * 240.0, 75), 0);
        let place = lab.at(hero);
        near(-place.y, 205.0 * degrees.to_radians().sin(), 8.0);
        near_point(
            lab.get(hero).ground().unwrap().1,
            Vec2::from_angle(-side * degrees.to_radians()).rotate(Vec2::NEG_Y),
            0.02,
        );
        walk(&mut lab, hero, 0.0, 120);
        near_point(lab.at(hero), place, 0.1);
        assert_eq!(walk(&mut lab, hero, side * -400.0, 60), 0);
        near(lab.at(hero).y, 0.0, 0.7);
    }
}

#[test]
fn it_cannot_climb_a_steep_slope_and_slides_down_one() {
    for (shape, side) in shapes().iter().flat_map(|it| [(it, 1.0), (it, -1.0)]) {
        let mut lab = Lab::with_floor();
        ramp(&mut lab, side, 60.0);
        let hero = hero(&mut lab, vec2(0.0, -5.0), shape);
        walk(&mut lab, hero, side * 240.0, 120);
        near(lab.at(hero).y, 0.0, 1.0);
        lab.node(hero).teleport(vec2(side * 200.0, -220.0));
        assert!(walk(&mut lab, hero, 0.0, 120) > 20);
        near(lab.at(hero).y, 0.0, 1.0);
    }
}

#[test]
fn it_steps_up_a_low_ledge_and_not_a_high_one() {
    for (shape, height, speed) in
        shapes().iter().flat_map(|it| [(it, 7.0, 60.0), (it, 7.0, 400.0), (it, 9.5, 60.0), (it, 14.0, 400.0)])
    {
        let mut lab = Lab::with_floor();
        lab.wall(Rect::new(50.0, -height, 2000.0, height));
        let hero = hero(&mut lab, vec2(0.0, -5.0), shape);
        assert_eq!(walk(&mut lab, hero, speed, 120), 0);
        assert_eq!(lab.at(hero).x > 90.0, height < 8.0, "{shape:?} at {speed} is at {}", lab.at(hero));
        near(lab.at(hero).y, if height < 8.0 { -height } else { 0.0 }, 0.7);
    }
}

#[test]
fn it_jumps_up_through_a_one_way_platform_stands_on_it_and_drops_through() {
    for shape in shapes() {
        let mut lab = Lab::default();
        lab.wall(Rect::new(-500.0, 100.0, 1000.0, 20.0));
        lab.tile_floor(-5..5, true);
        let hero = hero(&mut lab, vec2(0.0, 95.0), &shape);
        // The first jump gets only its head through.
        for (jump, rest) in [(-560.0, 100.0), (-750.0, 0.0)] {
            lab.edit(hero).velocity.y = jump;
            walk(&mut lab, hero, 0.0, 60);
            near_point(lab.at(hero), vec2(0.0, rest), 0.7);
        }
        assert_eq!(walk(&mut lab, hero, 100.0, 60), 0);
        lab.edit(hero).drops_through = true;
        walk(&mut lab, hero, 0.0, 3);
        lab.edit(hero).drops_through = false;
        walk(&mut lab, hero, 0.0, 60);
        near_point(lab.at(hero), vec2(100.0, 100.0), 0.7);
    }
}

#[test]
fn it_rides_a_platform_in_any_direction() {
    for (step, is_one_way) in [vec2(3.0, 0.0), vec2(-2.0, -5.0), vec2(1.0, 12.0)]
        .into_iter()
        .flat_map(|it| [(it, false), (it, true)])
    {
        let mut lab = Lab::default();
        let mut deck = Fixture::new(Collider::rect(Rect::new(-50.0, 0.0, 100.0, 10.0)));
        deck.is_one_way = is_one_way;
        let lift = lab.add(Vec2::ZERO, Body::kinematic(), deck);
        let hero = hero(&mut lab, vec2(0.0, -5.0), &shapes()[1]);
        for _ in 0..60 {
            lab.node(lift).translate(step);
            assert_eq!(walk(&mut lab, hero, 0.0, 1), 0, "{step} {is_one_way}");
            near_point(lab.at(hero), lab.at(lift), 0.7);
        }
    }
}

#[test]
fn it_pushes_a_crate_is_stopped_by_another_character_and_sets_off_a_sensor() {
    let mut lab = Lab::with_floor();
    let load = lab.add(vec2(60.0, -15.0), Body::dynamic().without_turning(), block(30.0).with_friction(0.1));
    let [pusher, other] = [0.0, -200.0].map(|x| hero(&mut lab, vec2(x, -5.0), &shapes()[0]));
    walk(&mut lab, pusher, 120.0, 120);
    assert!(lab.at(load).x > 180.0 && lab.at(pusher).x < lab.at(load).x - 24.0, "{}", lab.at(load));

    let gate = lab.scene().spawn_at(vec2(-100.0, -20.0), Fixture::sensor(Collider::circle(Vec2::ZERO, 5.0)));
    let mut touches = 0;
    for _ in 0..120 {
        walk(&mut lab, pusher, -300.0, 1);
        touches += lab.scene().events_for::<Touch>(gate).len();
    }
    assert_eq!(touches, 2);
    near(lab.at(pusher).x - lab.at(other).x, 20.5, 0.3);
}

#[test]
fn seen_from_above_it_slides_along_walls() {
    let mut lab = Lab::weightless();
    lab.wall(Rect::new(50.0, -1000.0, 20.0, 2000.0));
    let hero = lab.scene().spawn(Character::default());
    lab.scene().attach(hero, ball(10.0));
    lab.edit(hero).up = Vec2::ZERO;
    for _ in 0..60 {
        lab.edit(hero).velocity = vec2(200.0, 100.0);
        lab.run(1);
    }
    near_point(lab.at(hero), vec2(39.5, 100.0), 0.3);
    assert_eq!(lab.get(hero).ground(), None);
}

#[test]
fn it_keeps_its_feet_up_a_one_way_slope_from_any_start() {
    for (shape, start) in shapes().iter().flat_map(|shape| (0..20).map(move |start| (shape, start))) {
        let mut lab = Lab::default();
        let slope = Transform::IDENTITY.with_rotation(-0.61);
        lab.scene().spawn_at(slope, Fixture::one_way(Collider::rect(Rect::new(-200.0, 0.0, 1200.0, 8.0))));
        let hero = hero(&mut lab, vec2(start as f32 * 0.37, -30.0), shape);
        assert_eq!(walk(&mut lab, hero, 240.0, 180), 0);
        near(lab.at(hero).length(), 720.0, 15.0);
    }
}

#[test]
fn what_falls_on_it_does_not_push_it_through_a_platform() {
    for shape in shapes() {
        let mut lab = Lab::default();
        lab.tile_floor(-3..3, true);
        let hero = hero(&mut lab, vec2(0.0, -5.0), &shape);
        lab.add(vec2(1.0, -200.0), Body::dynamic(), block(30.0));
        assert_eq!(walk(&mut lab, hero, 0.0, 120), 0);
        near_point(lab.at(hero), Vec2::ZERO, 0.7);
    }
}

#[test]
fn it_rides_a_motors_platform_and_tips_a_seesaw() {
    let plank = |joint: fn(NodeId) -> Joint, shape: &Collider| {
        let mut lab = Lab::default();
        let deck = Fixture::new(Collider::rect(Rect::new(-100.0, 0.0, 200.0, 10.0)));
        let plank = lab.add(Vec2::ZERO, Body::dynamic(), deck);
        let post = lab.scene().spawn_node(Vec2::ZERO);
        lab.scene().attach(plank, joint(post));
        let hero = hero(&mut lab, vec2(60.0, -1.0), shape);
        let offset = lab.at(hero) - lab.at(plank);
        assert_eq!(walk(&mut lab, hero, 0.0, 180), 0);
        (lab.at(plank), lab.angle(plank), lab.at(hero) - lab.at(plank) - offset)
    };
    for shape in shapes() {
        let (place, _, slip) =
            plank(|post| Joint::prismatic(post, vec2(0.8, -0.6)).with_motor(100.0, f32::INFINITY), &shape);
        near(place.length(), 350.0, 15.0);
        near_point(slip, Vec2::ZERO, 2.0);
        near(plank(|post| Joint::revolute(post).with_limits(-0.2, 0.2), &shape).1, 0.2, 0.02);
    }
}

#[test]
fn wedged_between_steep_slopes_it_stands() {
    for shape in shapes() {
        let mut lab = Lab::default();
        for side in [-1.0, 1.0] {
            let corners = [Vec2::ZERO, vec2(100.0 * side, -200.0), vec2(100.0 * side, 0.0)];
            lab.scene().spawn(Fixture::new(Collider::convex(&corners).unwrap()));
        }
        let hero = hero(&mut lab, vec2(20.0, -150.0), &shape);
        walk(&mut lab, hero, 0.0, 60);
        assert_eq!((walk(&mut lab, hero, 0.0, 60), lab.get(hero).velocity), (0, Vec2::ZERO));
    }
}

#[test]
fn each_of_many_stops_at_a_wall_that_was_put_in_its_way_in_the_same_tick() {
    let mut lab = Lab::weightless();
    let place = |number: usize| vec2((number % 8) as f32, (number / 8) as f32) * 500.0;
    let gap = |number: usize| 20.0 + number as f32;
    let heroes = Vec::from_iter((0..60).map(|number| {
        let hero = lab.scene().spawn_at(place(number), Character::default());
        lab.scene().attach(hero, ball(10.0));
        (hero, lab.wall(Rect::new(0.0, -50.0, 10.0, 100.0)))
    }));
    heroes.iter().for_each(|&(_, wall)| _ = lab.node(wall).set_position(Vec2::splat(-5000.0)));
    lab.run(2);

    for (number, &(hero, wall)) in heroes.iter().enumerate() {
        lab.node(wall).set_position(place(number) + Vec2::X * gap(number));
        lab.edit(hero).velocity.x = 6000.0;
    }
    lab.run(1);

    for (number, &(hero, _)) in heroes.iter().enumerate() {
        near_point(lab.at(hero), place(number) + Vec2::X * (gap(number) - 10.0), 1.0);
    }
}
