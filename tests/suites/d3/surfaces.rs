//! Materials, transparency, the sky and billboards.

use std::f32::consts::{FRAC_PI_4, PI};

use fanlight::{d3::*, prelude::*, testing::Headless3d};

use super::*;
use crate::support::texture;

const LEFT: Vec3 = vec3(-2.0, 0.0, 0.0);
const RIGHT: Vec3 = vec3(2.0, 0.0, 0.0);

/// A texture with one color on its left and another on its right.
fn halves(left: Color, right: Color) -> TextureMap {
    TextureMap::new(texture(uvec2(2, 1), |x, _| [left, right][x as usize])).with_filter(Filter::Nearest)
}

fn unlit(map: TextureMap) -> Surface {
    Surface { color_map: Some(map), is_unlit: true, ..Surface::default() }
}

/// The two sides of a wall, in place of the last.
#[track_caller]
fn wall(test: &mut Headless3d, surface: Surface) -> [Color; 2] {
    let scene = &mut test.game_mut().scene;
    let old = scene.iter::<Model>().next().map(|(handle, _)| handle);
    if let Some(old) = old {
        scene.destroy(old);
    }
    scene.spawn(Model::new(card(8.0), surface));
    colors_at(test, [LEFT, RIGHT])
}

fn sun_from(test: &mut Headless3d, way: Vec3, intensity: f32) -> Handle<Light3d> {
    test.game_mut()
        .scene
        .spawn_at(Transform3d::at(way).looking_at(Vec3::ZERO), Light3d::directional(Color::WHITE, intensity))
}

#[test]
fn a_surface_that_faces_the_light_and_the_eye_is_as_bright_as_the_specification_says() {
    on_each_backend(front(), |test| {
        test.game_mut().scene.spawn(darkness());
        sun_from(test, Vec3::Z, 1.0);
        for (metallic, roughness) in [(0.0, 1.0), (0.0, 0.5), (1.0, 0.6), (0.5, 0.8)] {
            let color = gray(0.5);
            let diffuse = 0.5 * 0.96 * (1.0 - metallic);
            let mirrored = 0.04_f32 + 0.46 * metallic;
            let expected = gray((diffuse + mirrored / (4.0 * f32::powi(roughness, 4))) / PI);
            assert_near(
                wall(test, Surface { color, metallic, roughness, ..Surface::default() }),
                [expected; 2],
            );
        }
        let map = Some(halves(Color::rgb(0, 255, 0), Color::rgb(0, 153, 255)));
        let mapped = Surface {
            color: gray(0.5),
            metallic: 1.0,
            roughness: 1.0,
            metallic_roughness_map: map,
            ..Surface::default()
        };
        assert_near(wall(test, mapped), [gray(0.49 / PI), gray(0.5 / (4.0 * 0.1296 * PI))]);
    });
}

#[test]
fn emission_needs_no_light_and_occlusion_takes_only_the_ambient() {
    on_each_backend(front(), |test| {
        let environment = test.game_mut().scene.spawn(darkness());
        let emissive_map = Some(halves(Color::WHITE, gray(0.25)));
        let glow =
            Surface { emissive: gray(0.2), emissive_strength: 2.0, emissive_map, ..Surface::default() };
        assert_near(wall(test, glow), [gray(0.4), gray(0.1)]);

        *test.game_mut().scene.get_mut(environment).unwrap() =
            Environment { ambient: 0.5, light_below: Color::WHITE, ..darkness() };
        let occlusion_map = Some(halves(Color::WHITE, Color::BLACK));
        let hollow = Surface { occlusion_map, occlusion_strength: 0.8, roughness: 1.0, ..Surface::default() };
        assert_near(wall(test, hollow.clone()), [gray(0.5), gray(0.1)]);
        sun_from(test, Vec3::Z, 0.3 * PI / 0.97);
        assert_near(wall(test, hollow), [gray(0.8), gray(0.4)]);
    });
}

#[test]
fn a_normal_map_leans_right_by_its_red_and_up_by_its_green_with_or_without_tangents_and_on_both_sides() {
    on_each_backend(front(), |test| {
        test.game_mut().scene.spawn(darkness());
        let normal_map = Some(halves(Color::rgb(218, 128, 218), Color::rgb(128, 218, 218)));
        let material = Material3d::new(Surface {
            normal_map,
            roughness: 1.0,
            is_double_sided: true,
            ..Surface::default()
        });
        let with_tangents =
            Mesh3d::new(Geometry { tangents: vec![Vec3::X.extend(1.0); 4], ..card(8.0).geometry().clone() })
                .unwrap();
        for mesh in [card(8.0), with_tangents] {
            // The way that each side of the picture then leans.
            let turned = Transform3d::IDENTITY.with_rotation(Quat::from_rotation_y(PI));
            let mirrored = Transform3d::IDENTITY.with_scale(vec3(-1.0, 1.0, 1.0));
            let cases = [
                (Transform3d::IDENTITY, [Vec3::X, Vec3::Y]),
                (mirrored, [Vec3::Y, -Vec3::X]),
                (turned, [-Vec3::Y, Vec3::X]),
            ];
            for (place, leans) in cases {
                let model = test.game_mut().scene.spawn_at(place, Model::new(mesh.clone(), material.clone()));
                for (side, lean) in leans.into_iter().enumerate() {
                    let sun = sun_from(test, lean + Vec3::Z, 2.0);
                    let light = colors_at(test, [LEFT, RIGHT]).map(|color| color.to_linear().x);
                    assert!((light[side] / light[1 - side] - 2.0).abs() < 0.15, "{place:?}: {light:?}");
                    test.game_mut().scene.destroy(sun);
                }
                test.game_mut().scene.destroy(model);
            }
        }
    });
}

#[test]
fn a_map_is_tiled_transformed_and_kept_up_to_date() {
    on_each_backend(front(), |test| {
        let map = halves(Color::RED, Color::BLUE);
        let shifted = Affine2::from_translation(Vec2::X);
        assert_eq!(wall(test, unlit(map.clone())), [Color::RED, Color::BLUE]);
        for (wrap, expected) in [
            (Wrap3d::Repeat, [Color::RED, Color::BLUE]),
            (Wrap3d::Mirror, [Color::BLUE, Color::RED]),
            (Wrap3d::Clamp, [Color::BLUE; 2]),
        ] {
            assert_eq!(wall(test, unlit(map.clone().with_wrap(wrap).with_transform(shifted))), expected);
        }
        map.texture.clone().edit(PixelRect::new(1, 0, 1, 1), |_, _, _| Color::YELLOW);
        assert_eq!(colors_at(test, [RIGHT]), [Color::YELLOW]);

        let checks = texture(UVec2::splat(512), |x, y| [Color::BLACK, Color::WHITE][(x + y) as usize % 2]);
        assert_near(wall(test, unlit(checks.into())), [gray(0.5); 2]);
    });
}

#[test]
fn opacity_is_ignored_cut_out_blended_or_added_as_the_material_says() {
    on_each_backend(front(), |test| {
        test.game_mut().views[0].background = Color::BLUE;
        let film = unlit(halves(Color::RED.faded(0.25), Color::RED.faded(0.75)));
        let cases = [
            (Alpha::Opaque, [Color::RED; 2]),
            (Alpha::Mask(0.5), [Color::BLUE, Color::RED]),
            (Alpha::Blend, [lit(0.25, 0.0, 0.75), lit(0.75, 0.0, 0.25)]),
            (Alpha::Additive, [lit(0.25, 0.0, 1.0), lit(0.75, 0.0, 1.0)]),
        ];
        for (alpha, expected) in cases {
            assert_near(wall(test, Surface { alpha, ..film.clone() }), expected);
        }
    });
}

#[test]
fn each_view_blends_meshes_and_billboards_from_its_own_far_to_near_and_behind_what_is_opaque() {
    on_each_backend(front(), |test| {
        let scene = &mut test.game_mut().scene;
        let glass = Material3d::unlit(Color::WHITE).with(|it| it.is_double_sided = true);
        scene.spawn_at(Vec3::Z, Model::new(card(8.0), glass.clone()).with_tint(Color::RED.faded(0.5)));
        scene.spawn_at(Vec3::NEG_Z, Model::new(card(8.0), glass.clone()).with_tint(Color::BLUE.faded(0.5)));
        scene.spawn(Billboard::new(texture(UVec2::ONE, |_, _| Color::GREEN.faded(0.5)), Vec2::splat(8.0)));
        scene.spawn_at(RIGHT + Vec3::Z * 0.5, Model::new(card(2.0), glass).with_tint(Color::BLACK));
        assert_near(colors_at(test, [LEFT, RIGHT]), [lit(0.5, 0.25, 0.125), lit(0.5, 0.0, 0.0)]);
        let camera = &mut test.game_mut().views[0].camera;
        camera.position = -camera.position;
        camera.rotation = Quat::from_rotation_y(PI);
        assert_near(colors_at(test, [LEFT, RIGHT]), [lit(0.125, 0.25, 0.5), lit(0.0, 0.25, 0.5)]);
    });
}

#[test]
fn only_fronts_are_drawn_even_when_a_node_or_the_camera_is_mirrored() {
    for camera in [front(), front().mirrored()] {
        on_each_backend(camera, |test| {
            let scene = &mut test.game_mut().scene;
            let model = Model::new(card(2.0), Material3d::unlit(Color::RED));
            scene.spawn_at(Transform3d::at(LEFT).with_scale(vec3(-1.0, 1.0, 1.0)), model.clone());
            scene.spawn_at(Transform3d::at(RIGHT).with_rotation(Quat::from_rotation_y(PI)), model.clone());
            scene.spawn(model);
            assert_eq!(colors_at(test, [LEFT, Vec3::ZERO, RIGHT]), [Color::RED, Color::RED, Color::BLACK]);
            assert_eq!(test.screenshot().unwrap().pixel(16, 32) == Color::RED, !camera.is_mirrored);
        });
    }
}

#[test]
fn msaa_softens_edges_and_leaves_the_ground_clear() {
    on_each_backend(front(), |test| {
        test.game_mut().views[0].background = Color::TRANSPARENT;
        test.game_mut().scene.spawn_at(
            Transform3d::IDENTITY.with_rotation(Quat::from_rotation_z(0.3)),
            Model::new(card(4.0), Material3d::unlit(Color::RED)),
        );
        for msaa in [true, false] {
            test.game_mut().views[0].camera.msaa = msaa;
            let image = test.screenshot().unwrap();
            let (edges, area) = image.pixels().iter().fold((0, 0.0), |(edges, area), it| {
                (edges + u32::from(it.a % 255 > 0), area + f32::from(it.a) / 255.0)
            });
            assert!((edges > 60) == msaa && (area - 1024.0).abs() < 6.0, "{edges} and {area}");
            assert!(image.pixels().iter().all(|it| it.a == 0 || (it.r, it.g) == (255, 0)));
        }
    });
}

#[test]
fn tone_mapping_follows_exposure_and_eases_only_what_is_bright() {
    on_each_backend(front(), |test| {
        let environment = test.game_mut().scene.spawn(darkness());
        let glow = Surface {
            emissive: Color::WHITE,
            emissive_map: Some(halves(gray(0.25), Color::WHITE)),
            ..Surface::default()
        };
        let cases = [
            (ToneMapping::Clip, [0.5, 1.0]),
            (ToneMapping::Neutral, [0.46, 0.96]),
            (ToneMapping::Filmic, [0.493, 0.867]),
        ];
        for (tone_mapping, expected) in cases {
            *test.game_mut().scene.get_mut(environment).unwrap() =
                Environment { tone_mapping, exposure: 2.0, ..darkness() };
            assert_near(wall(test, glow.clone()), expected.map(gray));
        }
    });
}

#[test]
fn the_sky_is_behind_everything_and_fog_hides_meshes_and_billboards_with_distance() {
    let camera = Camera3d::default().with_lens(Lens::perspective(3.0).with_fit(Fit::Height, 1.0));
    on_each_backend(camera, |test| {
        let sky = Sky {
            zenith: Color::BLUE,
            horizon: Color::WHITE,
            ground: Color::GREEN,
            panorama: None,
            ..Default::default()
        };
        let environment = test.game_mut().scene.spawn(Environment { sky: Some(sky.clone()), ..darkness() });
        assert_near(
            colors_at(test, [vec3(0.0, 12.0, -1.0), vec3(0.0, -12.0, -1.0)]),
            [Color::BLUE, Color::GREEN],
        );
        let sky = Some(Sky { panorama: Some(halves(Color::RED, Color::YELLOW)), ..sky });
        test.game_mut().scene.get_mut(environment).unwrap().sky = sky;
        assert_eq!(colors_at(test, [LEFT - Vec3::Z, RIGHT - Vec3::Z]), [Color::RED, Color::YELLOW]);

        let fog = Some(Fog { color: Color::BLUE, start: 30.0, end: 70.0, ..Default::default() });
        let scene = &mut test.game_mut().scene;
        *scene.get_mut(environment).unwrap() = Environment { fog, ..darkness() };
        let places =
            [vec3(-2.0, 0.0, -10.0), vec3(0.0, 0.0, -40.0), vec3(2.0, 0.0, -70.0), vec3(0.0, 2.0, -40.0)];
        places[..3]
            .iter()
            .for_each(|&at| _ = scene.spawn_at(at, Model::new(card(1.5), Material3d::unlit(Color::RED))));
        scene.spawn_at(places[3], Billboard::new(texture(UVec2::ONE, |_, _| Color::RED), Vec2::ONE));
        test.game_mut().views[0].camera = front();
        assert_near(
            colors_at(test, places),
            [Color::RED, lit(0.5, 0.0, 0.5), Color::BLUE, lit(0.5, 0.0, 0.0)],
        );
    });
}

#[test]
fn a_billboard_a_label_and_particles_face_each_view_under_its_own_hud() {
    on_each_backend(front(), |test| {
        test.resize(uvec2(384, 128));
        let game = test.game_mut();
        game.scene.spawn(Billboard::new(halves(Color::RED, Color::BLUE).texture, Vec2::splat(1.5)));
        game.scene.spawn(Label3d::new("Hi", TextStyle::new(20.0, Color::WHITE).with_anchor(vec2(0.5, 2.0))));
        game.scene.spawn(
            Label3d::new("Lo", TextStyle::new(20.0, Color::WHITE).with_anchor(vec2(0.5, -1.0)))
                .with_height(1.0),
        );
        let spark = Particles3d {
            bursts: vec![(0.0, 1)],
            speed: 0.0..0.0,
            size: 2.2.into(),
            color: Color::GREEN.into(),
            ..Particles3d::default()
        };
        game.scene.spawn(Emitter3d::new(spark));
        let hud = |_: &Scene3d, list: &mut DrawList| {
            list.circle(list.project(Vec3::ZERO).unwrap(), 3.0, Color::YELLOW)
        };
        let view = |way: Vec3| View3d::new(Camera3d::at(way * 5.0).looking_at(Vec3::ZERO)).with_hud(hud);
        game.views = [Vec3::Z, Vec3::NEG_X, Vec3::Y].map(view).into();
        game.layout = Layout::grid(3, 1);
        test.run(2).unwrap();
        assert_eq!(test.draw().unwrap()[1].text(), "Hi\nLo");
        let image = test.screenshot().unwrap();
        let panes = [0, 128, 256].map(|x| image.cropped(PixelRect::new(x, 0, 128, 128)).unwrap());
        assert!(panes[1..].iter().all(|pane| fanlight::testing::differing_pixels(pane, &panes[0], 2) == 0));
        let [left, middle, right] = [53, 64, 74].map(|x| image.pixel(x, 64));
        assert!(
            left.r > left.b && right.b > right.r && left.g > 50 && middle == Color::YELLOW,
            "{left:?} {middle:?} {right:?}"
        );
    });
}

#[test]
fn a_material_shows_what_a_view_paints_and_a_view_takes_effects_and_a_polygon() {
    on_each_backend(front(), |test| {
        let game = test.game_mut();
        let screen = Texture::blank(uvec2(20, 20)).unwrap();
        let hud = |_: &Scene3d, list: &mut DrawList| {
            list.rect(Rect::new(0.0, 0.0, 20.0, 10.0), Color::hex(0x4080c0))
        };
        game.views.push(
            View3d::overlay(hud).with_background(Color::RED).with_place(Place::Texture(screen.clone())),
        );
        game.scene.spawn(Model::new(card(8.0), unlit(screen.into())));
        assert_near(colors_at(test, [Vec3::Y * 2.0, Vec3::NEG_Y * 2.0]), [Color::hex(0x4080c0), Color::RED]);

        let corner = View3d::new(front()).with_place(Place::Polygon(vec![Vec2::ZERO, Vec2::X, Vec2::Y]));
        test.game_mut().views[0] = corner.with_effect(Effect::blur(8.0));
        let image = test.screenshot().unwrap();
        assert!((120..200).contains(&image.pixel(10, 32).r) && image.pixel(50, 50) == Color::TRANSPARENT);

        test.game_mut().views = vec![View3d::new(front())];
        test.screenshot().unwrap();
        assert_eq!(colors_at(test, [Vec3::ZERO]), [Color::BLACK], "it is blank again once no view paints it");
    });
}

#[test]
fn equal_meshes_and_materials_are_one_draw_call_however_they_were_made_or_tinted() {
    on_each_backend(front(), |test| {
        for number in 0..300 {
            let place = Transform3d::at(Vec3::X * number as f32 * 0.01)
                .with_rotation(Quat::from_rotation_y(FRAC_PI_4));
            let mesh = if number % 2 == 0 { Mesh3d::cuboid(Vec3::ONE) } else { card(1.0) };
            test.game_mut().scene.spawn_at(place, Model::new(mesh, Color::RED).with_tint(Color::hex(number)));
        }
        test.paint().unwrap();
        // The third tone maps the picture, and the fourth puts it in its pane.
        assert_eq!((test.stats().views[0].commands, test.stats().views[0].draw_calls), (300, 4));
    });
}

#[test]
fn a_bad_mesh_is_refused_and_a_bad_draw_call_or_camera_paints_nothing() {
    let triangle = Geometry {
        positions: vec![Vec3::X, Vec3::Y, Vec3::Z],
        triangles: vec![[0, 1, 2]],
        ..Geometry::default()
    };
    let cases = [
        (
            Geometry { triangles: vec![[0, 1, 3]], ..triangle.clone() },
            "index 3 is out of range: there are 3 vertices",
        ),
        (Geometry { normals: vec![Vec3::X], ..triangle.clone() }, "there are 1 normals for 3 vertices"),
        (Geometry { joints: vec![[0; 4]; 3], ..triangle.clone() }, "there are 0 weights for 3 vertices"),
        (Geometry { uvs: vec![Vec2::NAN; 3], ..triangle }, "its uvs are not all finite"),
    ];
    cases
        .into_iter()
        .for_each(|(geometry, message)| assert_eq!(Mesh3d::new(geometry).unwrap_err().to_string(), message));

    on_each_backend(front(), |test| {
        let mesh = card(8.0);
        let empty = Mesh3d::new(Geometry::default()).unwrap();
        let material = Material3d::unlit(Color::RED);
        test.game_mut().scene.spawn(Sketch(mesh.bounds(), move |list: &mut DrawList3d| {
            list.mesh(&empty, &material);
            list.translate(Vec3::NAN);
            list.mesh(&mesh, &material);
            list.billboard(Vec3::ZERO, |sheet| sheet.circle(Vec2::ZERO, 9.0, Color::RED));
            list.light(&Light3d::point(Color::RED, 9.0, 9.0));
        }));
        assert_eq!(test.draw().unwrap()[0].parts[0].skipped(), 3);
        for lens in [front().lens, Lens::perspective(1.0).with_range(0.0, 9.0), Lens::orthographic(f32::NAN)]
        {
            test.game_mut().views[0].camera.lens = lens;
            assert!(test.screenshot().unwrap().pixels().iter().all(|&pixel| pixel == Color::BLACK));
        }
    });
}

#[test]
fn of_two_surfaces_in_one_place_that_with_the_greater_z_shows_or_else_always_the_same() {
    on_each_backend(front(), |test| {
        for others in 0..6 {
            let scene = &mut test.game_mut().scene;
            let _others = Vec::from_iter((0..others).map(|_| halves(Color::RED, Color::RED)));
            let [red, blue] =
                [Color::RED, Color::BLUE].map(|it| scene.spawn(Model::new(card(8.0), unlit(halves(it, it)))));
            assert_eq!(colors_at(test, [LEFT]), [Color::BLUE]);
            test.game_mut().scene.node_mut(red).unwrap().set_z(1);
            assert_eq!(colors_at(test, [LEFT]), [Color::RED]);
            [red, blue].into_iter().for_each(|it| _ = test.game_mut().scene.destroy(it));
        }
    });
}
