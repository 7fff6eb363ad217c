use std::f32::consts::FRAC_PI_2;

use fanlight::{prelude::*, render::Ambient, testing::differing_pixels};

use super::{Screen, centers, on_each_backend};
use crate::support::{Sketch, square};

const WALLS: Layers = Layers::only(3);

fn falloff(distance: f32, radius: f32) -> f32 {
    let near = (1.0 - distance / radius).max(0.0);
    near * near * (3.0 - 2.0 * near)
}

/// A gray floor in the dark, with the world's origin at the top left.
fn dark_room(screen: &mut Screen) -> &mut Scene {
    screen.game().views = vec![View::new(Camera::at(vec2(60.0, 40.0))).with_background(Color::GRAY)];
    screen.game().scene.spawn(AmbientLight::new(Color::BLACK));
    &mut screen.game().scene
}

#[test]
fn lights_add_to_the_ambient_and_multiply_the_scene() {
    on_each_backend(uvec2(120, 80), |mut screen| {
        let scene = dark_room(&mut screen);
        scene.spawn(AmbientLight::new(Color::rgb(0, 64, 0)));
        scene.spawn_at(vec2(40.0, 40.0), Light::new(LightStyle::point(50.0, Color::YELLOW)));
        scene
            .spawn_at(vec2(130.0, 30.0), Light::new(LightStyle::point(70.0, Color::RED).with_intensity(1.5)));
        for (at, color) in centers(&screen.shot()) {
            let [yellow, red] = [
                falloff(at.distance(vec2(40.0, 40.0)), 50.0),
                1.5 * falloff(at.distance(vec2(130.0, 30.0)), 70.0),
            ];
            let [r, g] = [yellow + red, yellow + 0.25].map(|light| (light * 128.0).round() as u8);
            assert!(color.r.abs_diff(r) <= 2 && color.g.abs_diff(g) <= 2 && color.b == 0, "{at}: {color:?}");
        }
    });
}

#[test]
fn with_no_ambient_set_a_light_only_brightens_what_it_reaches() {
    on_each_backend(uvec2(120, 80), |mut screen| {
        let ground = Color::rgb(200, 100, 250);
        screen.game().views = vec![View::default().with_background(ground)];
        screen.game().scene.spawn_at(
            Vec2::splat(0.5),
            Light::new(LightStyle::point(20.0, Color::GREEN).with_intensity(0.5)),
        );
        let image = screen.shot();
        assert_eq!([image.pixel(5, 5), image.pixel(60, 40)], [ground, Color { g: 150, ..ground }]);
    });
}

#[test]
fn a_cone_turns_with_its_node() {
    on_each_backend(uvec2(120, 80), |mut screen| {
        let cone = Light::new(LightStyle::cone(1000.0, FRAC_PI_2, Color::WHITE).with_softness(0.2));
        dark_room(&mut screen).spawn_at(Transform::at(vec2(60.0, 10.0)).with_rotation(FRAC_PI_2), cone);
        for (at, color) in centers(&screen.shot()) {
            let share = (at - vec2(60.0, 10.0)).angle_to(Vec2::Y).abs() / (FRAC_PI_2 / 2.0);
            assert!(!(share < 0.79 && color.r < 124 || share > 1.01 && color.r > 0), "{at}: {color:?}");
        }
    });
}

#[test]
fn each_light_is_shadowed_just_where_a_wall_is_in_its_way_even_from_outside_the_view() {
    on_each_backend(uvec2(120, 80), |mut screen| {
        let lights = [(vec2(-60.0, 30.0), Color::RED), (vec2(70.0, 45.0), Color::GREEN)];
        let walls = [
            Rect::new(-40.0, 28.0, 6.0, 4.0),
            Rect::new(80.0, 20.0, 5.0, 50.0),
            Rect::new(-300.0, 52.0, 365.0, 3.0),
        ];
        let scene = dark_room(&mut screen);
        for (position, color) in lights {
            scene.spawn_at(position, Light::new(LightStyle::point(260.0, color).with_shadows(WALLS)));
        }
        walls.iter().for_each(|&wall| _ = scene.spawn(Fixture::new(Collider::rect(wall).with_layers(WALLS))));
        scene.spawn(Fixture::new(Collider::rect(Rect::new(50.0, 10.0, 9.0, 30.0))));
        scene.spawn_at(lights[1].0, Fixture::new(Collider::circle(Vec2::ZERO, 3.0).with_layers(WALLS)));

        let mut lit = 0;
        let mut dark = 0;
        for (at, color) in centers(&screen.shot())
            .filter(|(at, _)| !walls.iter().any(|wall| wall.inflated(1.0).contains(*at)))
        {
            for ((light, _), channel) in lights.into_iter().zip([color.r, color.g]) {
                // The green light's bearer does shadow the red one.
                let is_blocked = |margin: f32| {
                    (0..400).map(|step| light.lerp(at, step as f32 / 400.0)).any(|point| {
                        walls.iter().any(|wall| wall.inflated(margin).contains(point))
                            || (light != lights[1].0 && point.distance(lights[1].0) < 3.0 + margin)
                    })
                };
                if is_blocked(-0.6) && at.distance(lights[1].0) > 4.0 {
                    assert_eq!(channel, 0, "{at} from {light}");
                    dark += 1;
                } else if !is_blocked(0.6) {
                    assert!(
                        channel.abs_diff((128.0 * falloff(at.distance(light), 260.0)).round() as u8) <= 1,
                        "{at} from {light}"
                    );
                    lit += 1;
                }
            }
        }
        assert!(lit > 3000 && dark > 3000, "{lit} and {dark}");
    });
}

#[test]
fn a_row_of_blocks_is_lit_as_one_wall() {
    let pictures = |blocks: u32| {
        let pictures = std::cell::RefCell::new(Vec::new());
        on_each_backend(uvec2(120, 80), |mut screen| {
            let scene = dark_room(&mut screen);
            scene.spawn_at(
                vec2(13.0, 17.0),
                Light::new(LightStyle::point(200.0, Color::WHITE).with_shadows(Layers::ALL)),
            );
            for x in (0..96).step_by(96 / blocks as usize) {
                scene.spawn(Fixture::new(Collider::rect(Rect::new(
                    x as f32,
                    40.0,
                    96.0 / blocks as f32,
                    16.0,
                ))));
            }
            pictures.borrow_mut().push(screen.shot());
        });
        pictures.into_inner()
    };
    assert_eq!(pictures(6), pictures(1));
}

#[test]
fn what_is_above_the_ambients_top_the_hud_and_views_underneath_are_not_darkened() {
    on_each_backend(uvec2(120, 80), |mut screen| {
        let game = screen.game();
        game.scene.spawn(AmbientLight::new(Ambient::new(Color::BLACK).up_to(4)));
        for (z, x) in [(4, -20.0), (5, 20.0)] {
            let block = game.scene.spawn_at(
                vec2(x, 0.0),
                Sketch(square(10.0), |list: &mut DrawList| list.rect(square(10.0), Color::RED)),
            );
            game.scene.node_mut(block).unwrap().set_z(z);
        }
        let hud = |_: &Scene, list: &mut DrawList| list.rect(square(4.0), Color::GREEN);
        let lit = View::default().with_place(Place::Over).with_background(Color::TRANSPARENT).with_hud(hud);
        game.views = vec![View::default().with_layers(Layers::NONE).with_background(Color::BLUE), lit];
        let image = screen.shot();
        let colors = [(40, 40), (80, 40), (0, 0), (60, 70)].map(|(x, y)| image.pixel(x, y));
        assert_eq!(colors, [Color::BLACK, Color::RED, Color::GREEN, Color::BLUE]);
    });
}

#[test]
fn a_view_pays_only_for_the_lights_that_reach_it() {
    on_each_backend(uvec2(120, 80), |mut screen| {
        let scene = dark_room(&mut screen);
        for x in -50..50 {
            scene.spawn_at(vec2(x as f32 * 100.0, 40.0), Light::new(LightStyle::point(90.0, Color::WHITE)));
        }
        let before = screen.shot();
        assert_eq!(screen.0.draw().unwrap()[0].lights().count(), 3);
        screen.game().views[0].camera.center.x += 1000.0;
        assert_eq!(differing_pixels(&screen.shot(), &before, 1), 0);
        assert_eq!(screen.0.stats().views[0].draw_calls, 3, "the lights, the background and their product");
    });
}

#[test]
fn any_number_of_lights_on_one_spot_keep_their_hue_all_the_way_out() {
    const ORANGE: Color = Color::hex(0xffc080);
    for (count, ambient) in
        [(4, Color::BLACK), (40, Color::BLACK), (4, Color::hex(0x404040)), (4, Color::WHITE)]
    {
        on_each_backend(uvec2(120, 80), |mut screen| {
            let scene = dark_room(&mut screen);
            scene.spawn(AmbientLight::new(ambient));
            (0..count).for_each(|_| {
                _ = scene.spawn_at(vec2(60.0, 40.0), Light::new(LightStyle::point(55.0, ORANGE)))
            });

            let base = f32::from(ambient.r) / 255.0;
            for (at, color) in centers(&screen.shot()) {
                let red = (count as f32 * falloff(at.distance(vec2(60.0, 40.0)), 55.0)).min(2.0 - base);
                let expected = [1.0, 0.75, 0.5].map(|share| ((base + red * share) * 128.0).round() as u8);
                let is_near = [color.r, color.g, color.b]
                    .into_iter()
                    .zip(expected)
                    .all(|(own, expected)| own.abs_diff(expected) <= 4);
                assert!(is_near, "{count} lights at {at}: {color:?} and not {expected:?}");
            }
        });
    }
}
