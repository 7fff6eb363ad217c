//! Ramps and platforms that are made of tiles, and the fixtures that a tile map keeps.

use fanlight::{MapObject, MapShape};

use super::{
    characters::{hero, shapes, walk},
    *,
};

/// A hill that rises from x = 0 by one tile in every `run`, for six tiles, and falls again after a flat top. Gives its width.
fn hill(lab: &mut Lab, side: f32, run: i32) -> f32 {
    let mut tileset =
        Tileset::from_grid(&Texture::blank(UVec2::splat(256)).unwrap(), Vec2::splat(side).as_uvec2());
    let mut shape = |id: i32, points: &[Vec2]| {
        let points = points.iter().map(|point| *point * side).collect();
        tileset.get_mut(id as u32).unwrap().shapes = vec![MapObject::new(MapShape::Polygon(points))];
    };
    shape(0, &[Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y]);
    for part in 0..run {
        let [left, right] = [part, part + 1].map(|end| 1.0 - end as f32 / run as f32);
        let corners = [vec2(1.0, right), Vec2::ONE, Vec2::Y, vec2(0.0, left)];
        shape(1 + part, &corners[..if part == 0 { 3 } else { 4 }]);
    }

    let mut map = TileMap::new(tileset, Grid::orthogonal(Vec2::splat(side))).with_fixtures(Layers::DEFAULT);
    let width = 12 * run + 4;
    for x in -30..width + 30 {
        let along = x.min(width - 1 - x).clamp(-1, 6 * run);
        let height = along.max(0) / run;
        (-height..=0).for_each(|y| _ = map.set(ivec2(x, y), Tile::new(0)));
        if (0..6 * run).contains(&along) {
            map.set(ivec2(x, -height - 1), Tile::new(1 + (along % run) as u32).with_flip_x(x > width / 2));
        }
    }
    lab.scene().spawn(map);
    width as f32 * side
}

#[test]
fn a_character_is_on_the_ground_all_the_way_over_a_hill_of_tiles() {
    let ball = Collider::circle(vec2(0.0, -10.0), 10.0);
    for shape in shapes().into_iter().chain([ball]) {
        for (side, run) in [(16.0, 1), (32.0, 1), (16.0, 2), (32.0, 3)] {
            for speed in [37.0, 120.0, -173.0, 240.0, 600.0] {
                let mut lab = Lab::default();
                let width = hill(&mut lab, side, run);
                let start = if speed > 0.0 { -40.0 } else { width + 40.0 };
                let hero = hero(&mut lab, vec2(start, -1.0), &shape);

                let ticks = (1.42 * (width + 80.0) / f32::abs(speed) * 60.0) as u32;
                let case = format!("{shape:?} at {speed} over tiles of {side}, 1 in {run}");
                assert_eq!(walk(&mut lab, hero, speed, ticks), 0, "{case}");
                assert!((lab.at(hero).x - start).abs() > width + 70.0, "{case}: {}", lab.at(hero));
            }
        }
    }
}

#[test]
fn no_size_of_foot_loses_the_ground_or_catches_at_the_seams_of_a_ramp() {
    let mut rng = Rng::new(1);
    for trial in 0..150 {
        let mut lab = Lab::default();
        let side = [8.0, 16.0, 32.0][rng.index(3)];
        let run = [1, 1, 4][rng.index(3)];
        let width = hill(&mut lab, side, run);
        let radius = [4.0, 6.0, 12.0][rng.index(3)];
        let shape = [
            Collider::rect(Rect::new(-radius, -3.0 * radius, 2.0 * radius, 3.0 * radius)),
            Collider::capsule(vec2(0.0, -3.0 * radius), vec2(0.0, -radius), radius),
            Collider::circle(vec2(0.0, -radius), radius),
        ];
        let speed = [100.0, -100.0, 150.0, -400.0, 400.0][rng.index(5)];
        let start = if speed > 0.0 { -40.0 } else { width + 40.0 };
        let hero = hero(&mut lab, vec2(start, -0.5), &shape[trial % 3]);
        lab.edit(hero).step_height = [2.0, 8.0][rng.index(2)];

        let ticks = (1.42 * (width + 80.0) / f32::abs(speed) * 60.0) as u32;
        assert_eq!(walk(&mut lab, hero, speed, ticks), 0, "trial {trial}");
        assert!((lab.at(hero).x - start).abs() > width, "trial {trial}: {}", lab.at(hero));
    }
}

#[test]
fn a_toppling_plank_comes_to_rest_on_a_one_way_platform() {
    let mut rng = Rng::new(5);
    for trial in 0..120 {
        let mut lab = Lab::default();
        if trial % 2 == 0 {
            lab.tile_floor(-40..40, true);
        } else {
            lab.scene().spawn(Fixture::one_way(Collider::rect(Rect::new(
                -1500.0,
                0.0,
                3000.0,
                rng.range(2.0..16.0),
            ))));
        }
        let size = vec2(rng.range(3.0..14.0), rng.range(60.0..300.0));
        let place = Transform::at(vec2(rng.range(0.0..32.0), -size.y / 2.0 - rng.range(2.0..150.0)))
            .with_rotation(rng.range(-0.6..0.6));
        let fixture = Fixture::new(Collider::rect(Rect::from_center_size(Vec2::ZERO, size)))
            .with_bounce(rng.range(-0.6..0.6));
        let plank = lab.add(place, Body::dynamic().with_spin(rng.range(-4.0..4.0)), fixture);
        lab.run(420);
        let at = lab.at(plank);
        let angle = lab.angle(plank);
        let depth = at.y + (angle.cos().abs() * size.y + angle.sin().abs() * size.x) / 2.0;
        assert!(depth < 1.0, "trial {trial}: a plank of {size} lies {depth} deep, turned by {angle}");
    }
}

#[test]
fn a_tile_map_leaves_no_fixture_behind_however_it_ends_or_is_replaced() {
    type Change = fn(&mut Scene, Handle<TileMap>, TileMap);
    fn turn_off(scene: &mut Scene, map: Handle<TileMap>) {
        scene.set_property(map, "TileMap.fixtures", fanlight::Value::None).unwrap();
    }
    let changes: [(Change, usize); 6] = [
        (|scene, map, _| _ = scene.detach(map), 0),
        (|scene, map, _| turn_off(scene, map), 0),
        (
            |scene, map, _| {
                turn_off(scene, map);
                scene.detach(map);
            },
            0,
        ),
        (|scene, map, earlier| *scene.get_mut(map).unwrap() = earlier, 5),
        (|scene, map, earlier| *scene.get_mut(map).unwrap() = earlier.with_fixtures(Layers::only(3)), 5),
        (
            |scene, map, earlier| {
                *scene.get_mut(map).unwrap() = TileMap::new(Tileset::default(), *earlier.grid())
            },
            0,
        ),
    ];
    for (number, (change, left)) in changes.into_iter().enumerate() {
        let mut lab = Lab::default();
        let map = lab.tile_floor(0..5, false);
        lab.run(1);
        let earlier = lab.get(map).clone();
        (5..8).for_each(|x| _ = lab.edit(map).set(ivec2(x, 0), Tile::new(0)));
        lab.edit(map).set(ivec2(0, 0), None);
        lab.run(1);
        assert_eq!(lab.scene().iter::<Fixture>().count(), 7);

        change(lab.scene(), map, earlier);
        lab.run(1);
        assert_eq!(lab.scene().iter::<Fixture>().count(), left, "change {number}");
        assert_eq!(lab.scene().roots().flat_map(|root| root.descendants()).count(), left, "change {number}");
    }
}
