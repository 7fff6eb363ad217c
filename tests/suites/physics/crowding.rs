//! Characters that are put on one spot, or are squeezed.

use fanlight::NodeId;

use super::{characters::shapes, *};

fn put(lab: &mut Lab, at: Vec2, shape: &Collider, up: Vec2) -> Handle<Character> {
    let hero = lab.scene().spawn_at(at, Character::default());
    lab.edit(hero).up = up;
    lab.scene().attach(hero, Fixture::new(shape.clone()));
    hero
}

/// Runs one tick, in which every character falls and walks at `velocity`.
fn tick(lab: &mut Lab, velocity: Vec2) {
    for (_, legs) in lab.scene().iter_mut::<Character>() {
        legs.velocity =
            if legs.up == Vec2::ZERO { velocity } else { vec2(velocity.x, legs.velocity.y + 30.0) };
    }
    lab.run(1);
}

#[test]
fn those_who_join_on_one_spot_beside_a_wall_part_inside_the_room_and_walk() {
    for (shape, count, side) in shapes()
        .iter()
        .flat_map(|shape| [2, 3, 4, 8].map(|count| (shape, count)))
        .flat_map(|(shape, count)| [(shape, count, 1.0), (shape, count, -1.0)])
    {
        let mut lab = Lab::default();
        lab.tile_floor(-40..40, false);
        lab.wall(Rect::from_corners(vec2(0.0, 0.0), vec2(-2.0 * side, -400.0)));
        let heroes =
            Vec::from_iter((0..count).map(|_| put(&mut lab, vec2(10.5 * side, -0.5), shape, Vec2::NEG_Y)));
        for _ in 0..90 {
            tick(&mut lab, Vec2::ZERO);
            for &hero in &heroes {
                let at = lab.at(hero);
                assert!(at.x * side > 9.9 && at.y < 0.1, "{count} by {side}: {at}");
                assert_eq!(lab.get(hero).crushed_by(), None);
            }
        }

        let before = Vec::from_iter(heroes.iter().map(|&hero| lab.at(hero)));
        for (number, one) in before.iter().enumerate() {
            assert!(
                before[..number].iter().all(|other| one.distance(*other) > 19.9),
                "{count} by {side}: {before:?}"
            );
        }
        (0..60).for_each(|_| tick(&mut lab, vec2(200.0 * side, 0.0)));
        assert!(heroes.iter().zip(&before).all(|(&hero, from)| (lab.at(hero).x - from.x) * side > 150.0));
    }
}

#[test]
fn seen_from_above_they_part_along_a_corridor_and_out_of_a_corner() {
    let corridor = [Rect::new(-13.0, -500.0, 2.0, 1000.0), Rect::new(11.0, -500.0, 2.0, 1000.0)];
    let corner = [Rect::new(-13.0, -500.0, 2.0, 1000.0), Rect::new(-500.0, 11.0, 1000.0, 2.0)];
    for walls in [corridor, corner] {
        for shape in [Collider::circle(Vec2::ZERO, 10.0), Collider::rect(square(20.0))] {
            let mut lab = Lab::default();
            walls.into_iter().for_each(|wall| _ = lab.wall(wall));
            let heroes = [(); 4].map(|()| put(&mut lab, Vec2::ZERO, &shape, Vec2::ZERO));
            (0..90).for_each(|_| tick(&mut lab, Vec2::ZERO));

            let places = heroes.map(|hero| lab.at(hero));
            for (number, place) in places.iter().enumerate() {
                let is_inside =
                    if walls == corridor { place.x.abs() < 1.1 } else { place.x > -1.1 && place.y < 1.1 };
                assert!(
                    is_inside && places[..number].iter().all(|other| place.distance(*other) > 19.9),
                    "{places:?}"
                );
            }
        }
    }
}

/// A block of 200 units, which is a kinematic body or only a fixture that is moved.
fn press(lab: &mut Lab, has_body: bool) -> NodeId {
    let node = lab.scene().spawn_node(vec2(0.0, -1000.0));
    lab.scene().attach(node, block(200.0));
    if has_body {
        lab.scene().attach(node, Body::kinematic());
    }
    node
}

#[test]
fn a_squeezed_character_stays_on_its_side_of_a_thin_floor_or_wall_and_is_told_so() {
    for shape in shapes() {
        for (has_body, is_sideways, speed) in [true, false]
            .into_iter()
            .flat_map(|body| [(body, false, 1.0), (body, true, 1.0), (body, false, 9.0), (body, true, 9.0)])
        {
            let mut lab = Lab::default();
            (-40..40).for_each(|cell| _ = lab.wall(Rect::new(cell as f32 * 16.0, 0.0, 16.0, 2.0)));
            if is_sideways {
                lab.wall(Rect::new(20.0, -300.0, 2.0, 300.0));
            }
            let hero = put(&mut lab, vec2(3.0, -0.5), &shape, Vec2::NEG_Y);
            let press = press(&mut lab, has_body);

            // It closes to 4 units, stays, and opens again.
            let mut crushed = 0;
            for step in -110..110 {
                let room = ((step as f32).abs() * speed - 20.0 * speed).clamp(4.0, 80.0);
                let place = if is_sideways { vec2(-80.0 - room, -101.0) } else { vec2(0.0, -100.0 - room) };
                lab.node(press).set_position(place);
                tick(&mut lab, Vec2::ZERO);

                let at = lab.at(hero);
                let crusher = lab.get(hero).crushed_by();
                let case =
                    format!("body {has_body}, sideways {is_sideways}, speed {speed}, room {room}: {at}");
                assert!(at.y < 0.1 && at.y > -1.0 && at.x < 10.1 && at.x > 0.0, "{case}");
                let size = if is_sideways { 20.0 } else { 40.0 };
                assert!(crusher == (room < size).then_some(press) || (room - size).abs() < 3.0, "{case}");
                crushed += usize::from(crusher.is_some());
            }
            assert!(crushed >= 40);
        }
    }
}

#[test]
fn a_lift_does_not_take_a_character_through_the_ceiling() {
    for shape in shapes() {
        let mut lab = Lab::default();
        lab.wall(Rect::new(-500.0, -102.0, 1000.0, 2.0));
        let lift = lab.add(vec2(0.0, 100.0), Body::kinematic(), block(200.0));
        let hero = put(&mut lab, vec2(0.0, -0.5), &shape, Vec2::NEG_Y);
        for step in 0..60 {
            lab.node(lift).set_position(vec2(0.0, 100.0 - (step as f32 * 3.0).min(95.0)));
            tick(&mut lab, Vec2::ZERO);
            assert!(lab.at(hero).y > -60.1);
        }
        assert_eq!(lab.get(hero).crushed_by(), lab.0.game().scene.node(lift).map(|node| node.id()));
    }
}

#[test]
fn a_fast_platform_or_block_takes_no_one_through_a_distant_wall() {
    for is_under in [true, false] {
        let mut lab = Lab::with_floor();
        lab.wall(Rect::new(700.0, -500.0, 2.0, 500.0));
        let (start, size) = if is_under {
            (vec2(0.0, -5.0), vec2(8000.0, 10.0))
        } else {
            (vec2(-1100.0, -100.0), vec2(2000.0, 200.0))
        };
        let mover = lab.add(
            start,
            Body::kinematic(),
            Fixture::new(Collider::rect(Rect::from_center_size(Vec2::ZERO, size))),
        );
        let hero = put(&mut lab, vec2(0.0, -11.0), &shapes()[0], Vec2::NEG_Y);
        (0..10).for_each(|_| tick(&mut lab, Vec2::ZERO));
        for _ in 0..6 {
            lab.node(mover).translate(vec2(130.0, 0.0));
            tick(&mut lab, Vec2::ZERO);
        }
        lab.node(mover).translate(vec2(10.0, 0.0));
        (0..3).for_each(|_| tick(&mut lab, Vec2::ZERO));
        if is_under {
            near(lab.at(hero).x, 689.5, 1.0);
        } else {
            // The block is too fast to push it, and runs it over.
            assert!(lab.at(hero).x < 690.5 && lab.at(hero).y < 0.1, "{}", lab.at(hero));
            assert!(lab.get(hero).crushed_by().is_some());
        }
    }
}

#[test]
fn a_block_pushes_a_row_of_characters_and_crushes_none() {
    let mut lab = Lab::with_floor();
    let heroes = [0.0, 21.0, 42.0].map(|x| put(&mut lab, vec2(x, -0.5), &shapes()[0], Vec2::NEG_Y));
    let press = press(&mut lab, true);
    for step in 0..100 {
        lab.node(press).set_position(vec2(step as f32 * 2.0 - 120.0, -101.0));
        tick(&mut lab, Vec2::ZERO);
        assert!(heroes.iter().all(|&hero| lab.get(hero).crushed_by().is_none()));
    }
    heroes.iter().zip([188.5, 209.0, 229.5]).for_each(|(&hero, x)| near(lab.at(hero).x, x, 3.0));
}
