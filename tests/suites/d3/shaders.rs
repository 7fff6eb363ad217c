//! A game's own shaders for meshes.

use std::fs;

use fanlight::{d3::*, prelude::*};

use super::*;
use crate::{content::RELOAD_TICKS, support::texture};

const LIFT: &str = "
    struct Uniforms { by: f32 }

    fn move_vertex(vertex: Vertex) -> Vertex {
        var moved = vertex;
        moved.position.y += uniforms.by;
        return moved;
    }";

fn shading(source: &str) -> Shading {
    Shading::new(Shader3d::new("test", source).unwrap_or_else(|error| panic!("{error}")))
}

fn shaded(shading: Shading) -> Surface {
    Surface { shading: Some(shading), roughness: 1.0, ..Surface::default() }
}

/// Returns a shader whose surface gives off `light`, which is a WGSL expression.
fn glowing(light: &str) -> String {
    format!(
        "fn set_surface(surface: Surface) -> Surface {{\nvar it = surface;\nit.emissive = {light};\nreturn it;\n}}"
    )
}

#[test]
fn a_moved_vertex_is_moved_after_skinning_and_in_shadows_and_no_further_than_its_reach() {
    on_each_backend(front(), |test| {
        let scene = &mut test.game_mut().scene;
        let lifted = |by: f32| shaded(shading(LIFT).with("by", by).unwrap().with_reach(2.0));
        scene.spawn(darkness());
        scene.spawn(Model::new(card(40.0), Color::WHITE));
        scene.spawn(Light3d::directional(Color::WHITE, 3.0).with_shadows(Layers::ALL));

        // The first two are behind the camera, so that only their shadows show.
        let skinned =
            Geometry { joints: vec![[0; 4]; 4], weights: vec![Vec4::X; 4], ..card(1.0).geometry().clone() };
        let limb = scene.spawn(Model::new(Mesh3d::new(skinned).unwrap(), lifted(1.5)));
        let bone = scene.spawn_node(vec3(-2.0, 0.0, 20.0));
        scene.attach(limb, Deformer::skin([(bone, Affine3A::IDENTITY)]));
        scene.spawn_at(Vec3::Z * 20.0, Model::new(card(1.0), lifted(50.0)));
        scene.spawn_at(vec3(2.0, -5.0, 1.0), Model::new(card(1.0), lifted(2.0)).with_tint(Color::RED));

        let points = [(-2.0, 0.0), (-2.0, 1.5), (0.0, 0.0), (0.0, 2.0)].map(|(x, y)| vec3(x, y, 0.0));
        assert_eq!(colors_at(test, points).map(|it| it.g > 100), [true, false, true, false]);
        let [from_outside] = colors_at(test, [vec3(2.0, -3.0, 0.0)]);
        assert!(from_outside.r > 200 && from_outside.g < 60, "{from_outside:?}");
    });
}

#[test]
fn a_surface_reads_uniforms_textures_and_the_time_and_is_fogged_and_instanced() {
    on_each_backend(front(), |test| {
        let light = "vec3(uniforms.color.r, textureSample(texture_1, sampler_1, surface.uv).g, time())";
        let shading = shading(&format!("struct Uniforms {{ color: vec4f }}\n{}", glowing(light)));
        let shading = shading.with("color", gray(0.25)).unwrap();
        let material = Material3d::new(shaded(
            shading.with_texture(1, texture(UVec2::ONE, |_, _| Color::rgb(0, 51, 0))),
        ));

        let scene = &mut test.game_mut().scene;
        let fog = Some(Fog { color: Color::RED, start: 20.0, end: 30.0, ..Default::default() });
        scene.spawn(Environment { fog, ..darkness() });
        let places = [vec3(-2.0, 0.0, 0.0), vec3(2.0, 0.0, -40.0)];
        scene.spawn_at(places[0], Model::new(card(2.0), material.clone()));
        test.paint().unwrap();
        let draw_calls = test.stats().views[0].draw_calls;

        test.game_mut().scene.spawn_at(places[1], Model::new(card(2.0), material));
        let clock = |_: &Scene3d, list: &mut DrawList| {
            list.text(&format!("{:.2}", list.view().time), Vec2::ZERO, 4.0, Color::WHITE)
        };
        test.game_mut().views[0] = View3d::new(front()).with_hud(clock);
        test.run(30).unwrap();
        assert_eq!(test.draw().unwrap()[0].text(), "0.50");
        test.game_mut().views[0] = View3d::new(front());
        assert_near(colors_at(test, places), [lit(0.25, 0.2, 0.5), Color::RED]);
        assert_eq!(test.stats().views[0].draw_calls, draw_calls);
    });
}

#[test]
fn a_games_lighting_replaces_the_engines_and_is_told_of_shadows() {
    on_each_backend(front(), |test| {
        let flat = shading(
            "fn direct_light(surface: Surface, light: Light) -> vec3f { return light.color * vec3(light.shadow, 0.0, 0.0); }
            fn ambient_light(surface: Surface) -> vec3f { return vec3(0.0, 0.0, 0.25); }",
        );
        let scene = &mut test.game_mut().scene;
        scene.spawn(darkness());
        scene.spawn(Model::new(card(40.0), shaded(flat)));
        scene.spawn_at(Vec3::Z * 20.0, Model::new(card(2.0), Color::WHITE));
        scene.spawn(Light3d::directional(Color::WHITE, 0.5).with_shadows(Layers::ALL));
        let expected = [0.0, 0.5].map(|red| lit(red, 0.0, 0.25));
        assert_near(colors_at(test, [Vec3::ZERO, Vec3::X * 3.0]), expected);

        // A side that faces away from the light is in the shadow of what is behind it too.
        let scene = &mut test.game_mut().scene;
        let sun = scene.iter::<Light3d>().next().unwrap().0;
        scene.node_mut(sun).unwrap().set_rotation(Quat::from_rotation_y(3.0));
        scene.spawn_at(Vec3::NEG_Z * 3.0, Model::new(card(40.0), Color::WHITE));
        assert_near(colors_at(test, [Vec3::X * 3.0]), [expected[0]]);
    });
}

#[test]
fn a_surface_measures_the_meters_to_what_is_behind_it_through_either_lens() {
    for camera in [front(), Camera3d::at(Vec3::Z * 10.0)] {
        on_each_backend(camera, |test| {
            let water = shaded(shading(&glowing("vec3((scene_depth(surface.pixel) - surface.depth) / 8.0)")));
            let scene = &mut test.game_mut().scene;
            scene.spawn(darkness());
            scene.spawn(Model::new(card(8.0), water));
            scene.spawn_at(vec3(-4.0, 0.0, -1.0), Model::new(card(8.0), Color::RED));
            scene.spawn_at(vec3(4.0, 0.0, -4.0), Model::new(card(8.0), Color::RED));
            assert_near(colors_at(test, [Vec3::X * -2.0, Vec3::X * 2.0]), [gray(0.125), gray(0.5)]);
        });
    }
}

#[test]
fn a_shader_from_a_file_is_saved_in_a_scene_reloads_and_outlives_a_mistake() {
    let folder = Folder::new();
    let source = |light: &str| format!("struct Uniforms {{ level: f32 }}\n{}", glowing(light));
    folder.write("glow.wgsl", source("vec3(uniforms.level)"));
    let mut first = game_in(&folder);
    let game = first.game_mut();
    let shading = Shading::new(game.assets.load("glow.wgsl").unwrap()).with("level", 0.25).unwrap();
    game.scene.spawn(darkness());
    game.scene.spawn(Model::new(Mesh3d::sphere(2.0), shaded(shading)));
    game.scene.save(folder.path("scene.ron")).unwrap();

    let mut test = game_in(&folder);
    test.resize(UVec2::splat(SIDE));
    let game = test.game_mut();
    game.scene.load(&game.assets.load("scene.ron").unwrap());
    assert_near(colors_at(&mut test, [Vec3::ZERO]), [gray(0.25)]);
    for light in ["vec3(uniforms.level * 2.0)", "oops"] {
        folder.write("glow.wgsl", source(light));
        test.run(RELOAD_TICKS).unwrap();
        assert_near(colors_at(&mut test, [Vec3::ZERO]), [gray(0.5)]);
    }

    fs::copy(folder.path("glow.wgsl"), folder.path("bad.wgsl")).unwrap();
    let error = test.game().assets.load::<Shader3d>("bad.wgsl").unwrap_err().to_string();
    assert!(error.contains("bad.wgsl") && error.contains("line 4") && error.contains("oops"), "{error}");
}

#[test]
fn a_shader_that_does_not_fit_is_refused_with_the_cause() {
    let cases = [
        ("fn paint(surface: Surface) -> vec4f { return surface.color; }", "set_surface"),
        ("fn ambient_light(surface: Surface) -> vec2f { return surface.uv; }", "ambient_light"),
        (
            "fn move_vertex(vertex: Vertex) -> Vertex { let far = scene_depth(vertex.uv); return vertex; }",
            "move_vertex",
        ),
    ];
    for (source, cause) in cases {
        let error = Shader3d::new("odd.wgsl", source).unwrap_err().to_string();
        assert!(error.contains("odd.wgsl") && error.contains(cause), "{error}");
    }
    assert!(shading(LIFT).with("by", Vec2::ONE).is_err());
}
