//! The sky's light, bloom, ambient occlusion, and the edges of shadows, fog and particles.

use std::f32::consts::PI;

use fanlight::{Quality, d3::*, prelude::*, testing::Headless3d};
use serde_json::json;

use super::{gltf_file::File, *};
use crate::{content::RELOAD_TICKS, support::texture};

fn under(sky: Sky) -> Environment {
    Environment { sky: Some(sky), ..darkness() }
}

fn even(light: Vec3) -> Sky {
    Sky { hdr: Some(HdrImage::from_fn(uvec2(8, 4), |_, _| light).unwrap()), ..Sky::default() }
}

fn chrome() -> Model {
    Model::new(Mesh3d::sphere(3.0), Surface { metallic: 1.0, roughness: 0.0, ..Surface::default() })
}

/// A Radiance file of 2 by 1 pixels, each of which is `mantissas` times 2 to the power of `exponent`, over 256.
fn radiance(mantissas: [u8; 3], exponent: u8) -> Vec<u8> {
    let pixel = [&mantissas[..], &[128 + exponent]].concat();
    [b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n", &pixel[..], &pixel].concat()
}

#[test]
fn a_white_ball_in_a_white_furnace_vanishes_at_every_roughness() {
    on_each_backend(front(), |test| {
        test.game_mut().scene.spawn(under(even(Vec3::splat(0.5))));
        let ball = test.game_mut().scene.spawn(chrome());
        for metallic in [0.0, 0.5, 1.0] {
            for roughness in [0.0, 0.2, 0.4, 0.6, 0.8, 1.0] {
                let material = Surface { metallic, roughness, ..Surface::default() }.into();
                test.game_mut().scene.get_mut(ball).unwrap().material = material;
                let image = test.screenshot().unwrap();
                let worst = image.pixels().iter().map(|it| it.g.abs_diff(gray(0.5).g)).max();
                assert!(worst <= Some(2), "{worst:?} at metallic {metallic}, roughness {roughness}");
            }
        }
    });
}

#[test]
fn a_mirror_ball_shows_each_part_of_a_panorama_where_the_law_of_reflection_puts_it() {
    let ways = [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z];
    let colors = [0xff0000, 0x00ff00, 0x0000ff, 0xffff00, 0xff00ff].map(Color::hex);
    let color_at = |x: u32, y: u32| {
        let longitude = ((x as f32 + 0.5) / 64.0 - 0.5) * 2.0 * PI;
        let from_zenith = (y as f32 + 0.5) / 32.0 * PI;
        let way = vec3(
            longitude.sin() * from_zenith.sin(),
            from_zenith.cos(),
            -longitude.cos() * from_zenith.sin(),
        );
        ways.iter().position(|it| it.dot(way) > 0.8).map_or(Color::BLACK, |index| colors[index])
    };
    let hdr = HdrImage::from_fn(uvec2(64, 32), |x, y| color_at(x, y).to_linear().truncate()).unwrap();
    let skies = [
        Sky { panorama: Some(texture(uvec2(64, 32), color_at).into()), ..Sky::default() },
        Sky { hdr: Some(hdr), ..Sky::default() },
    ];

    on_each_backend(front(), |test| {
        let environment = test.game_mut().scene.spawn(darkness());
        test.game_mut().scene.spawn(chrome());
        for sky in &skies {
            *test.game_mut().scene.get_mut(environment).unwrap() = under(sky.clone());
            let seen = colors_at(test, ways.map(|way| (way + Vec3::Z).normalize() * 3.0));
            let is_close = |(a, b): (&Color, Color)| a.to_linear().abs_diff_eq(b.to_linear(), 0.03);
            assert!(seen.iter().zip(colors).all(is_close), "{seen:?}");
        }
    });
}

#[test]
fn the_gradient_lights_the_scene_unless_its_light_is_zero() {
    on_each_backend(front(), |test| {
        let orange = Color::hex(0xff9860);
        let sky = Sky { zenith: orange, horizon: orange, ground: orange, ..Sky::default() };
        let environment = test.game_mut().scene.spawn(under(sky.clone()));
        test.game_mut().scene.spawn(chrome());
        assert_near(colors_at(test, [Vec3::Y * 2.0, Vec3::NEG_Y * 2.0]), [orange; 2]);

        *test.game_mut().scene.get_mut(environment).unwrap() =
            Environment { ambient: 0.25, light_below: Color::WHITE, ..under(Sky { light: 0.0, ..sky }) };
        assert_near(colors_at(test, [Vec3::ZERO, Vec3::splat(3.8)]), [gray(0.25), orange]);
    });
}

#[test]
fn a_sky_is_filtered_once_for_one_view_or_four_and_again_only_when_it_changes() {
    on_each_backend(front(), |test| {
        test.game_mut().scene.spawn(chrome());
        let environment = test.game_mut().scene.spawn(darkness());
        for (views, zenith) in [(1, Color::RED), (4, Color::BLUE)] {
            test.game_mut().views.resize_with(views, || View3d::new(front()));
            *test.game_mut().scene.get_mut(environment).unwrap() = under(Sky { zenith, ..Sky::default() });
            let before = test.stats().filtered_skies;
            for _ in 0..3 {
                test.paint().unwrap();
                assert_eq!(test.stats().filtered_skies, before + 1, "with {views} views");
            }
        }
    });
}

#[test]
fn an_hdr_file_is_a_sky_that_reloads_and_a_damaged_one_is_refused_by_name() {
    let folder = Folder::new();
    folder.write("sky.hdr", radiance([128, 64, 32], 3));
    folder.write(
        "scene.ron",
        r#"(version: 2, objects: [Environment(sky: (hdr: "sky.hdr"), exposure: 0.125, tone_mapping: Clip)])"#,
    );
    let mut test = game_in(&folder);
    test.resize(UVec2::splat(SIDE));
    let game = test.game_mut();
    game.scene.load(&game.assets.load("scene.ron").unwrap());
    game.scene.spawn(chrome());
    let points = [Vec3::ZERO, Vec3::splat(3.8)];
    assert_near(colors_at(&mut test, points), [lit(0.5, 0.25, 0.125); 2]);

    folder.write("sky.hdr", radiance([128; 3], 2));
    test.run(RELOAD_TICKS).unwrap();
    assert_near(colors_at(&mut test, points), [gray(0.25); 2]);

    let whole = radiance([128; 3], 2);
    let cases = [
        (whole[..whole.len() - 3].to_vec(), "not a whole Radiance HDR image"),
        (b"plain text".to_vec(), "not a whole Radiance HDR image"),
        (b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 30000 +X 30000\n".to_vec(), "8192"),
    ];
    for (bytes, cause) in cases {
        folder.write("bad.hdr", bytes);
        let error = test.game().assets.load::<HdrImage>("bad.hdr").unwrap_err().to_string();
        assert!(error.contains("bad.hdr") && error.contains(cause), "{error}");
    }
}

#[test]
fn a_strong_red_lamp_has_a_red_halo_and_a_sunlit_white_box_has_none() {
    on_each_backend(front(), |test| {
        test.game_mut().views[0] = View3d::new(front()).with_effect(Effect::bloom(1.5, 0.2, 6.0));
        let scene = &mut test.game_mut().scene;
        scene.spawn(Environment::default());
        scene.spawn(Light3d::directional(Color::WHITE, 3.0));
        let lamp = Surface {
            color: Color::BLACK,
            emissive: Color::RED,
            emissive_strength: 20.0,
            ..Surface::default()
        };
        scene.spawn_at(Vec3::X * -2.5, Model::new(card(1.0), lamp));
        scene.spawn_at(Vec3::X * 2.5, Model::new(card(1.0), Color::WHITE));

        let [halo, white, beside_white] =
            colors_at(test, [vec3(-2.5, 0.9, 0.0), Vec3::X * 2.5, vec3(2.5, 0.7, 0.0)]);
        assert!(halo.r > 100 && halo.g < 20 && halo.b < 20, "{halo:?}");
        assert!(white.g > 230, "{white:?}");
        assert_near([beside_white], [Color::BLACK]);
    });
}

#[test]
fn ambient_occlusion_darkens_a_corner_in_the_view_that_asks_for_it_and_leaves_open_ground_alone() {
    let camera = Camera3d::at(vec3(0.0, 3.0, 4.0)).looking_at(Vec3::ZERO);
    on_each_backend(camera, |test| {
        test.resize(UVec2::splat(192));
        let scene = &mut test.game_mut().scene;
        scene.spawn(Environment { ambient: 0.5, light_below: Color::WHITE, ..darkness() });
        scene.spawn(Model::new(Mesh3d::plane(Vec2::splat(30.0)), Color::WHITE));
        scene.spawn(Model::new(card(30.0), Color::WHITE));
        let points = [Vec3::Z * 0.06, Vec3::Z * 1.8, Vec3::Y * 1.6];
        assert_near(colors_at(test, points), [gray(0.5); 3]);

        test.game_mut().views[0].camera = camera.with_ambient_occlusion(0.8);
        let [corner, floor, wall] = colors_at(test, points);
        assert!(corner.to_linear().x < 0.4, "{corner:?}");
        assert_near([floor, wall], [gray(0.5); 2]);
    });
}

#[test]
fn a_slanting_shadow_edge_near_the_camera_is_soft_and_straight() {
    on_each_backend(front(), |test| {
        let turn = Quat::from_rotation_z(0.3);
        test.resize(UVec2::splat(256));
        let scene = &mut test.game_mut().scene;
        scene.spawn(darkness());
        scene.spawn(Model::new(card(40.0), Surface { roughness: 1.0, ..Surface::default() }));
        scene.spawn_at(
            Transform3d::at(turn * vec3(10.0, 0.0, 20.0)).with_rotation(turn),
            Model::new(card(20.0), Color::RED),
        );
        scene.spawn(
            Light3d::directional(Color::WHITE, PI)
                .with_shadows(Layers::ALL)
                .with_range(12.0)
                .with_cascades(1, 128),
        );

        // A texel of the shadow map is about 4 pixels wide. The light in a row adds up to the edge's place, and each row's edge is the same step from the last.
        let image = test.screenshot().unwrap();
        let row = |y: u32| Vec::from_iter((0..256).map(|x| image.pixel(x, y).to_linear().x / 0.97));
        let edges = Vec::from_iter((60..200).map(|y| row(y).iter().sum::<f32>() - y as f32 * 0.3_f32.tan()));
        let spread =
            edges.iter().copied().fold(f32::MIN, f32::max) - edges.iter().copied().fold(f32::MAX, f32::min);
        let penumbra = row(128).iter().filter(|it| (0.05..0.95).contains(*it)).count();
        assert!(
            spread < 1.5 && (6..24).contains(&penumbra),
            "the edge strays by {spread}, and is {penumbra} wide"
        );
    });
}

#[test]
fn what_is_deep_in_fog_leaves_no_outline_against_the_sky() {
    on_each_backend(Camera3d::default(), |test| {
        let fog = Some(Fog { color: Color::GRAY, start: 5.0, end: 50.0, ..Default::default() });
        test.game_mut().scene.spawn(Environment {
            fog,
            tone_mapping: ToneMapping::Filmic,
            ..under(Sky::default())
        });
        let sky = test.screenshot().unwrap();
        test.game_mut().scene.spawn_at(Vec3::NEG_Z * 60.0, Model::new(card(50.0), Color::RED));
        test.game_mut().scene.spawn_at(Vec3::NEG_Z * 55.0, Model::new(card(20.0), Color::BLUE.faded(0.8)));
        assert_eq!(test.draw().unwrap()[0].meshes().count(), 2);
        assert_eq!(fanlight::testing::differing_pixels(&test.screenshot().unwrap(), &sky, 1), 0);
    });
}

#[test]
fn a_sun_in_the_sky_does_not_shine_through_a_wall_in_thin_fog() {
    on_each_backend(Camera3d::default(), |test| {
        let is_sun = |x: u32, y: u32| (31..33).contains(&x) && (15..17).contains(&y);
        let hdr =
            HdrImage::from_fn(uvec2(64, 32), |x, y| Vec3::splat(if is_sun(x, y) { 5e4 } else { 0.0 })).ok();
        let fog = Some(Fog { color: Color::BLACK, start: 0.0, end: 100.0, ..Default::default() });
        let scene = &mut test.game_mut().scene;
        scene.spawn(Environment { fog, ..under(Sky { hdr, ..Sky::default() }) });
        scene.spawn_at(Vec3::NEG_Z * 10.0, Model::new(card(50.0), Material3d::unlit(gray(0.2))));
        assert_near(colors_at(test, [Vec3::NEG_Z]), [gray(0.195)]);
    });
}

#[test]
fn a_particle_fades_as_it_nears_the_surface_behind_it() {
    on_each_backend(front(), |test| {
        let scene = &mut test.game_mut().scene;
        scene.spawn(Model::new(card(8.0), Material3d::unlit(Color::BLACK)));
        let places = [(-3.0, 3.0), (-1.0, 0.5), (1.0, 0.02), (3.0, 0.02)].map(|(x, z)| vec3(x, 0.0, z));
        for (place, softness) in places.into_iter().zip([0.5, 0.5, 0.5, 0.0]) {
            let puff = Particles3d {
                bursts: vec![(0.0, 1)],
                speed: 0.0..0.0,
                size: 2.0.into(),
                color: Color::WHITE.into(),
                softness,
                ..Particles3d::default()
            };
            scene.spawn_at(place, Emitter3d::new(puff));
        }
        test.run(2).unwrap();
        let [far, halfway, touching, hard] = colors_at(test, places).map(|it| it.to_linear().x);
        assert!(far > 0.5 && (hard - far).abs() < 0.02, "{far} {hard}");
        assert!((halfway / far - 0.5).abs() < 0.05 && touching < 0.03, "{halfway} {touching}");
    });
}

#[test]
fn the_lights_that_blender_exports_leave_a_red_surface_red() {
    // Blender's default lamp of 1,000 watts, and its sun of strength 1.
    for light in
        [json!({"type": "point", "intensity": 54351.4}), json!({"type": "directional", "intensity": 683})]
    {
        let mut file = File::square();
        file.json["materials"] =
            json!([{"pbrMetallicRoughness": {"baseColorFactor": [0.8, 0.1, 0.1, 1], "metallicFactor": 0}}]);
        file.json["nodes"] = json!([{"mesh": 0}, {"translation": [0, 0, 5.9], "extensions": {"KHR_lights_punctual": {"light": 0}}}]);
        file.json["scenes"][0]["nodes"] = json!([0, 1]);
        file.json["extensions"] = json!({"KHR_lights_punctual": {"lights": [light]}});
        on_each_backend(front(), |test| {
            test.game_mut().scene.spawn(Environment { ambient: 0.0, ..Environment::default() });
            file.add_to(test);
            let [color] = colors_at(test, [Vec3::ZERO]);
            assert!((110..240).contains(&color.r) && color.g < color.r / 2, "{color:?}");
        });
    }
}

#[test]
fn a_lower_quality_gives_up_more_the_more_panes_there_are_and_keeps_the_hud_sharp() {
    let detail = |test: &mut Headless3d| {
        test.paint().unwrap();
        let cascades = test.stats().views[0].shadow_passes;
        let camera = test.draw().unwrap()[0].parts[0].view().camera;
        (cascades, camera.ambient_occlusion > 0.0, camera.msaa, camera.resolution)
    };
    on_each_backend(front(), |test| {
        let scene = &mut test.game_mut().scene;
        scene.spawn(Model::new(card(40.0), Material3d::unlit(Color::BLUE)));
        scene.spawn(Light3d::directional(Color::WHITE, 1.0).with_shadows(Layers::ALL).with_cascades(4, 128));
        let hud = |_: &Scene3d, list: &mut DrawList| list.rect(Rect::new(5.0, 5.0, 1.0, 1.0), Color::RED);
        let cases = [
            (Quality::High, 4, (4, true, true, 1.0)),
            (Quality::Medium, 1, (2, true, true, 1.0)),
            (Quality::Medium, 4, (2, false, false, 1.0)),
            (Quality::Low, 1, (2, false, false, 1.0)),
            (Quality::Low, 4, (2, false, false, 0.5)),
        ];
        for (quality, panes, expected) in cases {
            let game = test.game_mut();
            game.window.quality = quality;
            game.views = Vec::from_iter(
                (0..panes).map(|_| View3d::new(front().with_ambient_occlusion(0.5)).with_hud(hud)),
            );
            assert_eq!(detail(test), expected, "{quality:?} with {panes}");
            let image = test.screenshot().unwrap();
            assert_eq!([5, 6, 60].map(|x| image.pixel(x, 5)), [Color::RED, Color::BLUE, Color::BLUE]);
        }
    });
}
