//! The things that keep a player's subject in sight: walls, fading, first person, markers and name tags.

use fanlight::{NodeRef, d3::*, prelude::*, testing::Headless3d};

use super::*;

const WINDOW: UVec2 = uvec2(1280, 720);

/// Spawns a wall across z, whose face is at `z`.
fn wall_at(scene: &mut Scene3d, z: f32) {
    scene.spawn(Fixture3d::new(Collider3d::cuboid(vec3(0.0, 10.0, z + 0.25), vec3(80.0, 40.0, 0.5))));
}

/// Spawns a box the size of a person, whose node is at its feet.
fn hero(scene: &mut Scene3d) -> NodeId {
    let feet = scene.spawn_node(Vec3::ZERO);
    scene.spawn_under(
        feet,
        Vec3::Y * 0.9,
        Model::new(Mesh3d::cuboid(vec3(0.6, 1.8, 0.6)), Material3d::unlit(Color::RED)),
    );
    feet
}

#[test]
fn a_shared_camera_stays_in_front_of_a_wall_and_still_shows_everyone() {
    let mut test = Headless3d::default();
    let game = test.game_mut();
    wall_at(&mut game.scene, 5.75);
    let places = [-7.0, 7.0].map(|x| Vec3::X * x);
    let rig = Rig3d::orbit(4.0, 0.3).with_offset(Vec3::Y * 1.5).with_walls(Layers::DEFAULT);
    let mut view = View3d::default().with_rig(rig);
    view.follow.extend(places.map(|place| NodeRef::from(game.scene.spawn_node(place))));
    game.views.push(view);

    for ticks in [1, 90] {
        test.run(ticks).unwrap();
        let camera = test.game().pane_camera(0, WINDOW).unwrap();
        assert!((4.0..5.6).contains(&camera.position.z), "{}", camera.position);
        let window = Rect::from_min_size(Vec2::ZERO, WINDOW.as_vec2());
        assert!(places.iter().all(|&it| window.contains(camera.world_to_screen(it, WINDOW).unwrap())));
    }
}

#[test]
fn a_camera_with_its_back_to_a_wall_stays_out_of_the_hero_who_fades_in_that_view_alone() {
    on_each_backend(front(), |test| {
        test.resize(uvec2(128, 64));
        let game = test.game_mut();
        let hero = hero(&mut game.scene);
        let rig = Rig3d::orbit(4.0, 0.1).with_offset(Vec3::Y * 1.6).with_walls(Layers::DEFAULT);
        game.views.push(View3d::default().following(hero).with_rig(rig));
        // Neither a sensor nor particles are part of the body.
        game.scene.attach(hero, Fixture3d::sensor(Collider3d::sphere(Vec3::ZERO, 4.0)));
        game.scene.attach(
            hero,
            Emitter3d::new(Particles3d {
                rate: 20.0,
                speed: 4.0..5.0,
                color: Color::TRANSPARENT.into(),
                ..Default::default()
            }),
        );
        let body = Aabb::from_center_size(Vec3::Y * 0.9, vec3(0.6, 1.8, 0.6));

        for z in [8.0, 2.0, 1.0, 0.7, 0.5, 0.35] {
            wall_at(&mut test.game_mut().scene, z);
            test.run(60).unwrap();
            let eye = test.game().pane_camera(1, uvec2(128, 64)).unwrap().position;
            assert!(
                eye.z < z && eye.distance(eye.clamp(body.min, body.max)) > 0.1,
                "{eye} with a wall at {z}"
            );

            let image = test.screenshot().unwrap();
            assert_eq!(image.pixel(32, 25), Color::RED);
            let reddest =
                image.cropped(PixelRect::new(64, 0, 64, 64)).unwrap().pixels().iter().map(|it| it.r).max();
            assert_eq!(reddest == Some(255), z > 1.9, "{reddest:?} with a wall at {z}");
        }
    });
}

#[test]
fn a_faded_pillar_shows_no_insides_keeps_its_shadow_and_comes_back() {
    on_each_backend(front(), |test| {
        let game = test.game_mut();
        let hero = game.scene.spawn(Model::new(card(1.0), Material3d::unlit(Color::RED)));
        let rig = Rig3d::orbit(10.0, 0.0).with_fading(Layers::DEFAULT);
        game.views[0] = View3d::new(front()).following(hero).with_rig(rig);

        let scene = &mut game.scene;
        let pillar = scene.spawn_at(
            Vec3::Z * 3.0,
            Model::new(Mesh3d::cuboid(Vec3::splat(2.0)), Material3d::unlit(Color::BLUE)),
        );
        scene.spawn_under(
            pillar,
            Vec3::ZERO,
            Model::new(Mesh3d::sphere(0.8), Material3d::unlit(Color::GREEN)),
        );
        scene.spawn(darkness());
        scene.spawn_at(vec3(-3.0, 0.0, 0.0), Model::new(card(4.0), Color::WHITE));
        let sun = Light3d::directional(Color::WHITE, 3.0).with_shadows(Layers::ALL);
        scene.spawn_at(Transform3d::at(vec3(1.0, 0.0, 1.0)).looking_at(Vec3::ZERO), sun);

        test.run(30).unwrap();
        let mixed = lit(0.75, 0.0, 0.25);
        assert_near(colors_at(test, [Vec3::ZERO, Vec3::X * -3.0]), [mixed, Color::BLACK]);

        test.game_mut().scene.node_mut(pillar).unwrap().translate(Vec3::Y * 2.5);
        test.run(30).unwrap();
        let [pillar, ground] = colors_at(test, [Vec3::Y * 2.5, Vec3::X * -3.0]);
        assert!(pillar == Color::BLUE && ground.g > 150, "{pillar:?} {ground:?}");
    });
}

#[test]
fn a_first_person_view_leaves_out_the_body_but_not_its_shadow_and_walks_the_way_it_looks() {
    on_each_backend(front(), |test| {
        let game = test.game_mut();
        let hero = hero(&mut game.scene);
        game.scene.spawn_under(
            hero,
            vec3(0.0, 1.0, -1.0),
            Model::new(Mesh3d::sphere(0.3), Material3d::unlit(Color::RED)),
        );
        game.scene.spawn(darkness());
        game.scene.spawn(Model::new(Mesh3d::plane(Vec2::splat(40.0)), Color::WHITE));
        let sun = Light3d::directional(Color::WHITE, 3.0).with_shadows(Layers::DEFAULT);
        game.scene.spawn_at(Transform3d::at(vec3(0.0, 1.0, 2.0)).looking_at(Vec3::ZERO), sun);
        game.views[0] = View3d::default().following(hero).with_rig(Rig3d::first_person(1.6));
        game.views[0].rig.turn(Vec2::Y * 0.6);
        test.run(2).unwrap();

        assert!(!test.screenshot().unwrap().pixels().contains(&Color::RED));
        assert_eq!(
            colors_at(test, [vec3(0.0, 0.0, -2.0), vec3(1.0, 0.0, -2.0)]).map(|it| it.g > 100),
            [false, true]
        );
        test.game_mut().views[0].rig.hides_subject = false;
        assert!(test.screenshot().unwrap().pixels().contains(&Color::RED));
        test.game_mut().views[0].set_hidden(hero, true);
        assert!(!test.screenshot().unwrap().pixels().contains(&Color::RED));

        let rig = &mut test.game_mut().views[0].rig;
        rig.turn(Vec2::X * std::f32::consts::FRAC_PI_2);
        assert_at(rig.walking_direction(vec2(0.0, -0.5)), Vec3::X * 0.5, 1e-5);
    });
}

#[test]
fn a_marker_points_from_the_edge_to_what_is_beside_or_behind_the_camera_and_not_to_what_shows() {
    on_each_backend(Camera3d::default(), |test| {
        test.resize(UVec2::splat(200));
        test.game_mut().scene.spawn_at(Vec3::NEG_Z, Model::new(card(9.0), Material3d::unlit(Color::BLUE)));
        let marker = test.game_mut().scene.spawn(EdgeMarker::new(Color::RED));
        let cases = [
            (vec3(50.0, 0.0, -5.0), Some(Vec2::X)),
            (vec3(0.0, 50.0, -5.0), Some(Vec2::NEG_Y)),
            (vec3(-50.0, 0.0, 0.5), Some(Vec2::NEG_X)),
            (vec3(0.0, 0.0, 50.0), Some(Vec2::Y)),
            (vec3(0.0, 0.0, -50.0), None),
        ];
        for (place, side) in cases {
            test.game_mut().scene.node_mut(marker).unwrap().teleport(place);
            let image = test.screenshot().unwrap();
            let found = image
                .pixels()
                .iter()
                .position(|&it| it == Color::RED)
                .map(|at| vec2((at % 200) as f32, (at / 200) as f32));
            assert_eq!(found.map(|it| (it / 100.0 - 1.0).round()), side, "for {place}");
        }
    });
}

#[test]
fn a_trail_lies_along_its_path_from_any_side_and_leaves_after_its_node() {
    on_each_backend(front(), |test| {
        let game = test.game_mut();
        let comet = game.scene.spawn_node(Vec3::X * -3.0);
        let trail = game.scene.spawn(Trail3d::new(0.5, 1.0, Color::RED).following(comet, Vec3::ZERO));
        game.add_step(Phase::Step, move |game| {
            _ = game.scene.node_mut(comet).map(|mut it| _ = it.translate(Vec3::X * 0.1))
        });
        test.run(60).unwrap();

        for way in [Vec3::Z, Vec3::Y] {
            let mut camera = front();
            camera.position = way * 10.0;
            test.game_mut().views[0].camera = camera.looking_at(Vec3::ZERO);
            let across = way.cross(Vec3::X);
            let points = [(-0.5, 0.0), (0.5, 0.3), (2.5, -0.3), (2.5, 0.7), (3.5, 0.0)]
                .map(|(x, y)| Vec3::X * x + across * y);
            assert_eq!(
                colors_at(test, points).map(|it| it == Color::RED),
                [false, true, true, false, false],
                "from {way}"
            );
        }
        test.game_mut().scene.destroy(comet);
        test.run(40).unwrap();
        assert!(test.game().scene.get(trail).is_none());
    });
}

#[test]
fn name_tags_in_one_place_are_each_shown_whole() {
    on_each_backend(front(), |test| {
        test.resize(UVec2::splat(160));
        let colors = [Color::RED, Color::BLUE, Color::GREEN];
        let tag = |color: Color| Label3d::new("HHH", TextStyle::new(24.0, color).centered()).into_name_tag();
        let ink = |test: &mut Headless3d| {
            let image = test.screenshot().unwrap();
            [0, 2, 1]
                .map(|channel| image.pixels().iter().map(|it| f32::from(it.to_array()[channel])).sum::<f32>())
        };

        test.game_mut().scene.spawn(tag(colors[0]));
        let [alone, ..] = ink(test);
        test.game_mut().scene.spawn_at(vec3(0.2, 0.1, -1.0), tag(colors[1]));
        test.game_mut().scene.spawn_at(vec3(-0.2, 0.0, 1.0), tag(colors[2]));
        let together = ink(test);
        assert!(
            alone > 0.0 && together.iter().all(|it| (it / alone - 1.0).abs() < 0.03),
            "{alone} {together:?}"
        );
    });
}

#[test]
fn what_is_blended_shows_through_a_faded_roof_whose_middle_is_further_away() {
    on_each_backend(front(), |test| {
        let game = test.game_mut();
        let hero = game
            .scene
            .spawn(Billboard::new(crate::support::texture(UVec2::ONE, |_, _| Color::RED), Vec2::ONE));
        game.views[0] = View3d::new(front())
            .following(hero)
            .with_rig(Rig3d::orbit(10.0, 0.0).with_fading(Layers::DEFAULT));
        let roof = game
            .scene
            .spawn_at(Vec3::Z * 3.0, Model::new(Mesh3d::cuboid(Vec3::ONE), Material3d::unlit(Color::BLUE)));
        game.scene.spawn_under(
            roof,
            vec3(3.0, 0.0, -30.0),
            Model::new(Mesh3d::cuboid(Vec3::ONE), Color::BLUE),
        );
        test.run(30).unwrap();
        assert_near(colors_at(test, [Vec3::ZERO]), [lit(0.75, 0.0, 0.25)]);
    });
}
