//! Compiling shaders ahead of play.

use fanlight::{
    d3::*,
    generic::{HeadlessIn, Playable},
    prelude::*,
};

use super::materials::material;
use crate::support::{BACKENDS, headless};

const FAR_AWAY: f32 = 1e4;

/// The count is taken before a frame compiles its own pipelines, so this paints twice.
fn pipelines<S: Playable>(test: &mut HeadlessIn<S>) -> usize {
    test.paint().and_then(|()| test.paint()).unwrap();
    test.stats().pipelines
}

#[test]
fn after_a_warm_up_a_material_a_light_and_an_effect_compile_nothing_and_the_warm_up_is_never_seen() {
    let tinted = material("fn paint(surface: Surface) -> vec4f { return vec4f(1.0, 0.0, 0.0, 1.0); }");
    let view = || {
        let tinted = tinted.clone();
        View::default().with_effect(Effect::blur(2.0)).with_hud(move |_, list| {
            list.set_material(&tinted);
            list.circle(Vec2::splat(8.0), 4.0, Color::WHITE);
        })
    };
    let fill = |scene: &mut Scene, at: f32| {
        scene.spawn(AmbientLight::new(Color::BLUE));
        scene.spawn_at(Vec2::splat(at), Light::new(LightStyle::point(20.0, Color::WHITE)));
    };

    for &backend in BACKENDS {
        let mut test = headless(|options| {
            options.gpu.backend = backend;
            options.size = uvec2(32, 32);
        });
        test.game_mut().views.push(View::default());
        let plain = test.screenshot().unwrap();
        let at_first = pipelines(&mut test);

        let warm_up = |scene: &mut Scene| {
            fill(scene, FAR_AWAY);
            Ok(())
        };
        test.game_mut().warm_up(view(), warm_up).unwrap();
        assert!(test.screenshot().unwrap() == plain);
        let warmed = pipelines(&mut test);
        assert!(warmed > at_first);

        // A polygon needs a mask, as a cell of a dynamic split does.
        let triangle = Place::Polygon(vec![Vec2::ZERO, Vec2::X, Vec2::Y]);
        test.game_mut().views = vec![view(), view().with_place(triangle)];
        fill(&mut test.game_mut().scene, 0.0);
        assert_eq!(pipelines(&mut test), warmed, "on {backend}");
    }
}

#[test]
fn a_warm_up_in_3d_compiles_the_pipelines_of_meshes_that_its_camera_does_not_see() {
    let fill = |scene: &mut Scene3d, at: f32| {
        let glass = Surface { alpha: Alpha::Blend, is_double_sided: true, ..Surface::default() };
        let ball = Mesh3d::new(Primitive3d::Plane(Vec2::ONE).geometry()).unwrap();
        scene.spawn_at(vec3(at, -1.0, -5.0), Model::new(ball, Material3d::new(glass)));
    };
    let mut test = crate::d3::game(|options| options.size = uvec2(32, 32));
    test.game_mut().views.push(View3d::default());
    let at_first = pipelines(&mut test);

    let warm_up = |scene: &mut Scene3d| {
        fill(scene, FAR_AWAY);
        Ok(())
    };
    test.game_mut().warm_up(View3d::default(), warm_up).unwrap();
    let warmed = pipelines(&mut test);
    assert!(warmed > at_first);

    fill(&mut test.game_mut().scene, 0.0);
    assert_eq!(pipelines(&mut test), warmed);
    assert_eq!(test.stats().views[0].visible, 1);
}

#[test]
fn a_warm_up_leaves_the_random_numbers_of_later_scenes_alone() {
    let [plain, warmed] = [false, true].map(|warms_up| {
        let mut test = headless(|options| options.seed = Some(1));
        if warms_up {
            test.game_mut().warm_up(View::default(), |_| Ok(())).unwrap();
        }
        test.game_mut().new_scene().rng().fraction()
    });
    assert_eq!(plain, warmed);
}
