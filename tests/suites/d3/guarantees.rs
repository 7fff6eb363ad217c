//! Threads, culling and other views never change a pixel, and the audit catches what would.

use std::{
    num::NonZeroUsize,
    sync::atomic::{AtomicU32, Ordering},
};

use fanlight::{
    LevelOfDetail, Rng,
    d3::*,
    prelude::*,
    testing::{Golden, Headless3d, differing_pixels},
};
use proptest::prelude::*;

use super::*;
use crate::support::{golden_path, noise, seeded, texture};

/// Moves and turns its node, and is replaced now and then.
struct Drift(Vec3);

impl Component<Space3d> for Drift {
    fn tick(&mut self, context: &mut Context3d) {
        let step = self.0 * context.dt();
        context.this_mut().translate(step).rotate(Quat::from_scaled_axis(step * 0.3));
        if context.rng().chance(0.05) {
            context.destroy_this();
            spawn_something(context);
        }
    }
}

fn scattered(rng: &mut Rng, reach: f32) -> Vec3 {
    Vec3::from([(); 3].map(|()| rng.range(-reach..reach)))
}

/// Spawns a random object, from every kind that a list can draw.
fn spawn_something(scene: &mut Scene3d) {
    let rng = scene.rng();
    let kind = rng.index(30);
    let color = Color::hex(rng.bits() as u32 | 0x404040);
    let velocity = scattered(rng, 20.0);
    let place = Transform3d::at(scattered(rng, 16.0) * vec3(1.0, 0.2, 1.0) + Vec3::Y * 3.5)
        .with_rotation(Quat::from_scaled_axis(scattered(rng, 2.0)));
    let scale = if rng.chance(0.3) { scattered(rng, 2.0) } else { Vec3::ONE };
    let moves = rng.chance(0.5);
    let node = scene.spawn_node(place.with_scale(scale));
    let cube = Mesh3d::cuboid(Vec3::ONE);
    let picture = scene.resource::<Texture>().clone();
    let object: ObjectId = match kind {
        0 => scene.attach(node, Light3d::point(color, 30.0, 6.0).with_shadows(Layers::ALL)).unwrap().into(),
        1 => scene.attach(node, Light3d::spot(color, 60.0, 9.0, 0.7)).unwrap().into(),
        2 | 3 => scene.attach(node, Billboard::new(picture, Vec2::ONE)).unwrap().into(),
        4 | 5 => scene.attach(node, Label3d::new("Tag", TextStyle::new(14.0, color))).unwrap().into(),
        6 => scene
            .attach(node, Label3d::new("Sign", TextStyle::new(9.0, color).centered()).with_height(1.0))
            .unwrap()
            .into(),
        7 => scene
            .attach(
                node,
                Emitter3d::new(Particles3d {
                    rate: 90.0,
                    speed: 9.0..20.0,
                    size: 0.8.into(),
                    ..Particles3d::default()
                }),
            )
            .unwrap()
            .into(),
        8..12 => scene.attach(node, Model::new(cube, color.faded(0.5))).unwrap().into(),
        12 | 13 => {
            let bone = scene
                .spawn_under(node, Vec3::Y, Drift(velocity))
                .and_then(|it| Some(scene.node(it)?.id()))
                .unwrap();
            let joints =
                cube.geometry().positions.iter().map(|it| [u16::from(it.y > 0.0), 0, 0, 0]).collect();
            let mesh =
                Mesh3d::new(Geometry { joints, weights: vec![Vec4::ONE; 24], ..cube.geometry().clone() })
                    .unwrap();
            scene.attach(node, Deformer::skin([node, bone].map(|joint| (joint, Affine3A::IDENTITY))));
            scene.attach(node, Model::new(mesh, color)).unwrap().into()
        }
        14 | 15 => {
            scene.node_mut(node).unwrap().set_level_of_detail(LevelOfDetail::ByDistance(vec![12.0]));
            scene.spawn_under(node, Vec3::ZERO, Model::new(Mesh3d::cone(0.7, 2.0), color));
            scene.spawn_under(node, Vec3::ZERO, Model::new(cube, color)).unwrap().into()
        }
        _ => {
            // The second is exactly as deep as the first.
            scene.attach(node, Model::new(cube.clone(), Color::WHITE).with_tint(color));
            scene
                .attach(
                    node,
                    Model::new(
                        cube,
                        Surface {
                            color_map: Some(picture.into()),
                            alpha: Alpha::Mask(0.5),
                            ..Surface::default()
                        },
                    ),
                )
                .unwrap()
                .into()
        }
    };
    if moves {
        scene.attach(node, Drift(velocity));
    } else if kind != 7 {
        scene.sleep(object);
    }
}

/// A busy scene under cameras that fly and turn, of every kind.
fn busy(seed: u64, configure: impl FnOnce(&mut Options)) -> Headless3d {
    let mut test = game(|options| {
        options.size = uvec2(321, 201);
        options.seed = Some(seed);
        configure(options);
    });
    let game = test.game_mut();
    game.scene
        .resources
        .insert(texture(uvec2(4, 4), |x, y| noise(x, y).faded(if (x + y) % 2 == 0 { 1.0 } else { 0.3 })));
    game.scene.spawn(Environment {
        sky: Some(Sky::default()),
        fog: Some(Fog { color: Color::WHITE, start: 15.0, end: 60.0, ..Default::default() }),
        ..Environment::default()
    });
    game.scene.spawn(Model::new(Mesh3d::plane(Vec2::splat(50.0)), Color::GRAY));
    let sun = Light3d::directional(Color::WHITE, 2.0)
        .with_shadows(Layers::ALL)
        .with_range(25.0)
        .with_cascades(2, 256);
    game.scene.spawn_at(Transform3d::at(vec3(2.0, 2.0, 1.0)).looking_at(Vec3::ZERO), sun);
    (0..150).for_each(|_| spawn_something(&mut game.scene));
    let hud = |scene: &Scene3d, list: &mut DrawList| {
        list.text(&scene.len().to_string(), Vec2::ONE, 10.0, Color::BLACK)
    };
    game.views = (0..4).map(|_| View3d::default().with_hud(hud)).collect();
    game.add_step(Phase::Late, |game| {
        let time = game.ticks() as f32 * 0.1;
        for (index, view) in game.views.iter_mut().enumerate() {
            let way = Vec2::from_angle(index as f32 * 1.7 + time) * 9.0;
            let lens = if index == 2 {
                Lens::orthographic(9.0)
            } else {
                Lens::perspective(0.6 + 0.3 * index as f32)
            };
            view.camera = Camera3d::at(vec3(way.x, 6.0, way.y))
                .looking_at(vec3(way.y, 2.0, 0.0))
                .with_lens(lens.with_range(0.5, 22.0));
            view.camera.is_mirrored = index == 1;
            view.camera.msaa = index != 3;
        }
    });
    test
}

fn frames(mut test: Headless3d) -> Vec<Image> {
    let frame = |fraction| {
        test.run(4).unwrap();
        test.set_fraction(fraction);
        test.screenshot().unwrap()
    };
    [0.3, 1.0].map(frame).into()
}

#[test]
fn frames_are_the_same_at_any_thread_count_and_with_culling_off_on_each_back_end() {
    for &backend in BACKENDS {
        let run = |threads, no_cull| {
            frames(busy(1, |it| {
                (it.gpu.backend, it.threads, it.no_cull) = (backend, NonZeroUsize::new(threads), no_cull)
            }))
        };
        let expected = run(1, false);
        for (threads, no_cull) in [(4, false), (1, true), (3, true)] {
            let differences = Vec::from_iter(
                run(threads, no_cull).iter().zip(&expected).map(|(a, b)| differing_pixels(a, b, 0)),
            );
            assert_eq!(differences, [0, 0], "on {backend}, {threads} threads, no_cull {no_cull}");
        }
        Golden::new(golden_path("busy-3d.png")).with_tolerance(24, 0.03).assert(&expected[1]);
    }
}

#[test]
fn each_view_looks_as_it_would_alone() {
    for &backend in BACKENDS {
        let mut test = busy(2, |options| options.gpu.backend = backend);
        test.run(5).unwrap();
        let together = test.screenshot().unwrap();
        let panes = test.game().panes(together.size());
        for (pane, view) in panes.into_iter().zip(std::mem::take(&mut test.game_mut().views)) {
            test.game_mut().views = vec![view];
            test.resize(pane.size());
            assert_eq!(
                differing_pixels(&test.screenshot().unwrap(), &together.cropped(pane).unwrap(), 0),
                0,
                "on {backend}"
            );
        }
    }
}

#[test]
fn stock_objects_pass_the_audit() {
    busy(3, |options| options.audit = true).run(25).unwrap();
}

#[test]
fn the_audit_names_what_paints_or_shines_outside_its_bounds_or_changes_as_it_is_drawn() {
    fn verdict(draw: impl Fn(&mut DrawList3d) + Send + Sync + 'static) -> String {
        let mut test = game(|options| options.audit = true);
        test.game_mut().views.push(View3d::new(Camera3d::at(Vec3::Z * 10.0)));
        test.game_mut().scene.spawn(Sketch(Aabb::around_sphere(Vec3::ZERO, 1.0), draw));
        test.run(1).map_or_else(|error| error.to_string(), |()| "passes".into())
    }
    let ball = |radius| {
        move |list: &mut DrawList3d| {
            list.rotate(Quat::from_rotation_y(0.8));
            list.mesh(&Mesh3d::sphere(radius), &Material3d::default());
        }
    };
    assert_eq!(verdict(ball(1.0)), "passes");
    let overreaching = [
        verdict(ball(1.1)),
        verdict(|list| list.billboard(Vec3::ZERO, |sheet| sheet.circle(Vec2::ZERO, 1.1, Color::RED))),
        verdict(|list| list.light(&Light3d::point(Color::RED, 1.0, 1.1))),
        verdict(|list| list.light(&Light3d::directional(Color::RED, 1.0))),
        verdict(|list| list.environment(&darkness())),
    ];
    assert!(
        overreaching.iter().all(|it| it.contains("Sketch") && it.contains("outside its cull_bounds")),
        "{overreaching:#?}"
    );
    let count = AtomicU32::new(0);
    let restless = move |list: &mut DrawList3d| {
        list.mesh_with(
            &card(1.0),
            &Material3d::default(),
            Color::hex(count.fetch_add(1, Ordering::Relaxed)).into(),
        );
    };
    assert!(verdict(restless).contains("a second time"));
}

#[test]
fn a_panic_while_casting_a_shared_shadow_reaches_the_caller() {
    for threads in [1, 3] {
        let mut test = game(|options| options.threads = NonZeroUsize::new(threads));
        test.game_mut().views.push(View3d::new(front()));
        test.game_mut().scene.spawn(Light3d::point(Color::WHITE, 1.0, 9.0).with_shadows(Layers::ALL));
        test.game_mut().scene.spawn(Sketch(card(1.0).bounds(), |list: &mut DrawList3d| {
            assert!(!list.is_for_shadows(), "too dark")
        }));
        let message = test.draw().unwrap_err().to_string();
        assert!(message.contains("Sketch") && message.contains("view 0: too dark"), "{message}");
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn a_view_selects_from_both_tiers_all_that_projects_into_its_pane_and_little_else(seed: u64) {
        let mut test = Headless3d::default();
        let mut rng = Rng::new(seed);
        let model = Model::new(Mesh3d::cuboid(Vec3::splat(0.01)), Color::RED);
        let scene = &mut test.game_mut().scene;
        let stars = Vec::from_iter((0..2000).map(|_| scene.spawn_at(scattered(&mut rng, 50.0), model.clone())));
        let movers = Vec::from_iter(stars.iter().copied().step_by(10));
        test.game_mut().add_step(Phase::Step, move |game| {
            movers.iter().for_each(|&star| _ = game.scene.node_mut(star).unwrap().translate(Vec3::X * 0.01));
        });
        let lens = if rng.chance(0.3) { Lens::orthographic(30.0) } else { Lens::perspective(rng.range(0.5..2.0)) };
        let camera = Camera3d::at(scattered(&mut rng, 40.0)).looking_at(Vec3::ZERO).with_lens(lens.with_range(5.0, 60.0));
        test.game_mut().views.push(View3d::new(camera));
        test.run(3).unwrap();

        let pane = Options::default().size;
        let shows = |point: &Vec3| {
            let pixel = camera.world_to_screen(*point, pane).filter(|_| camera.depth_of(*point) <= 60.0);
            pixel.is_some_and(|pixel| PixelRect::from_size(pane).to_rect().contains(pixel))
        };
        let expected = Vec::from_iter(stars.iter().map(|&star| test.game().scene.node(star).unwrap().position()).filter(shows));
        let drawn = Vec::from_iter(test.draw().unwrap()[0].meshes().map(|mesh| Vec3::from(mesh.matrix.translation)));
        prop_assert!(expected.len() > 20 && drawn.len() <= expected.len() + 5 + expected.len() / 20);
        prop_assert_eq!(Vec::from_iter(drawn.into_iter().filter(shows)), expected);
    }
}
