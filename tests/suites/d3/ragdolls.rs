//! Ragdolls, of a figure made of boxes. The corpus's character goes through the same checks.

use fanlight::{Animation, AnimationPlayer, Ease, Repeat, d3::*, prelude::*, testing::Headless3d};

use super::{physics::world, *};

/// The name of each bone, its parent's number, its joint, and the center and the size of its box.
#[rustfmt::skip]
const BONES: [(&str, usize, [Vec3; 3]); 12] = [
    ("Hips",       0, [vec3(0.0, 1.0, 0.0),   vec3(0.0, 1.0, 0.0),   vec3(0.34, 0.2, 0.2)]),
    ("Chest",      0, [vec3(0.0, 1.1, 0.0),   vec3(0.0, 1.3, 0.0),   vec3(0.36, 0.4, 0.22)]),
    ("Head",       1, [vec3(0.0, 1.5, 0.0),   vec3(0.0, 1.65, 0.0),  vec3(0.2, 0.26, 0.2)]),
    ("UpperArm.L", 1, [vec3(0.2, 1.45, 0.0),  vec3(0.35, 1.45, 0.0), vec3(0.3, 0.1, 0.1)]),
    ("Forearm.L",  3, [vec3(0.5, 1.45, 0.0),  vec3(0.65, 1.45, 0.0), vec3(0.3, 0.08, 0.08)]),
    ("Finger.L",   4, [vec3(0.8, 1.45, 0.0),  vec3(0.83, 1.45, 0.0), vec3(0.06, 0.02, 0.02)]),
    ("UpperArm.R", 1, [vec3(-0.2, 1.45, 0.0), vec3(-0.35, 1.45, 0.0), vec3(0.3, 0.1, 0.1)]),
    ("Forearm.R",  6, [vec3(-0.5, 1.45, 0.0), vec3(-0.65, 1.45, 0.0), vec3(0.3, 0.08, 0.08)]),
    ("Thigh.L",    0, [vec3(0.1, 0.9, 0.0),   vec3(0.1, 0.7, 0.0),   vec3(0.14, 0.4, 0.14)]),
    ("Shin.L",     8, [vec3(0.1, 0.5, 0.0),   vec3(0.1, 0.25, 0.0),  vec3(0.12, 0.5, 0.12)]),
    ("Thigh.R",    0, [vec3(-0.1, 0.9, 0.0),  vec3(-0.1, 0.7, 0.0),  vec3(0.14, 0.4, 0.14)]),
    ("Shin.R",    10, [vec3(-0.1, 0.5, 0.0),  vec3(-0.1, 0.25, 0.0), vec3(0.12, 0.5, 0.12)]),
];

/// Spawns a skinned figure that faces positive z, with its bones under a node called `armature`.
pub(super) fn figure(scene: &mut Scene3d, place: impl Into<Transform3d>, armature: &str) -> NodeId {
    let model = scene.spawn_node(place);
    let top = scene.spawn_node_under(model, Vec3::ZERO).unwrap();
    scene.node_mut(top).unwrap().set_name(armature);

    let mut geometry = Geometry::default();
    let mut joints = Vec::<(NodeId, Affine3A)>::new();
    for (name, parent, [joint, center, size]) in BONES {
        let (above, inverse) = joints.get(parent).copied().unwrap_or((top, Affine3A::IDENTITY));
        let bone = scene.spawn_node_under(above, inverse.transform_point3(joint)).unwrap();
        scene.node_mut(bone).unwrap().set_name(name);

        let part = Primitive3d::Cuboid(size).geometry();
        let first = geometry.positions.len() as u32;
        geometry.triangles.extend(part.triangles.iter().map(|it| it.map(|corner| first + corner)));
        geometry.positions.extend(part.positions.iter().map(|&it| it + center));
        geometry.joints.resize(geometry.positions.len(), [joints.len() as u16, 0, 0, 0]);
        joints.push((bone, Affine3A::from_translation(-joint)));
    }
    geometry.weights = vec![Vec4::X; geometry.positions.len()];
    scene.attach(model, Model::new(Mesh3d::new(geometry).unwrap(), Color::WHITE));
    scene.attach(model, Deformer::skin(joints));
    model
}

pub(super) fn bone<'a>(test: &'a Headless3d, model: NodeId, name: &str) -> Node3d<'a> {
    test.game().scene.node(model).unwrap().named(name).unwrap()
}

fn add_ragdoll(test: &mut Headless3d, model: NodeId) -> Handle<Ragdoll> {
    let scene = &mut test.game_mut().scene;
    scene.attach(model, Ragdoll::new(scene, model).unwrap()).unwrap()
}

/// Returns how far any joint is past its limits, in radians, from the bones' own rotations.
fn excess(scene: &Scene3d, ragdoll: &Ragdoll) -> (f32, String) {
    let part_of = |node: Node3d| ragdoll.parts.iter().find(|part| part.bone == node.id());
    let excesses = ragdoll.parts.iter().skip(1).map(|part| {
        let bone = scene.node(part.bone).unwrap();
        let above = std::iter::successors(bone.parent(), |it| it.parent()).find_map(part_of);
        let above = above.unwrap_or(&ragdoll.parts[0]);
        let now = scene.node(above.bone).unwrap().world_rotation().inverse() * bone.world_rotation();
        let turn = (above.rest.inverse() * part.rest).inverse() * now;

        let swing = (turn * part.axis).angle_between(part.axis);
        let twist = 2.0 * (turn.xyz().dot(part.axis) * turn.w.signum()).atan2(turn.w.abs());
        let past = (swing - part.swing).max(part.twist[0] - twist).max(twist - part.twist[1]);
        (past, format!("{} swings {swing} and twists {twist}", bone.name()))
    });
    excesses.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap()
}

/// Knocks over a model that stands on a floor at zero, and checks its fall and its rest. `sinking` is how far its skin
/// may reach into the floor.
pub(crate) fn assert_falls_well(test: &mut Headless3d, model: NodeId, push: Vec3, sinking: f32) {
    test.game_mut().views = vec![View3d::new(Camera3d::at(vec3(0.0, 30.0, 1.0)).looking_at(Vec3::ZERO))];
    let skin = |test: &mut Headless3d| {
        let posed = test.draw().unwrap()[0].meshes().filter(|it| it.pose.is_some());
        Aabb::around(posed.flat_map(|it| it.positions())).unwrap()
    };
    let standing = skin(test);
    let handle = add_ragdoll(test, model);
    let ragdoll = test.game_mut().scene.get_mut(handle).unwrap();
    ragdoll.go_limp();
    ragdoll.push(push);
    let ragdoll = ragdoll.clone();

    let reaches = |scene: &Scene3d| {
        Vec::from_iter(ragdoll.parts.iter().skip(1).map(|part| scene.node(part.bone).unwrap().position()))
    };
    test.run(1).unwrap();
    let before = reaches(&test.game().scene);
    let allowed = excess(&test.game().scene, &ragdoll).0.max(0.0);
    for tick in 0..600 {
        test.run(1).unwrap();
        let (past, which) = excess(&test.game().scene, &ragdoll);
        assert!(past < allowed + 0.2, "{which} in tick {tick}");
    }

    let scene = &test.game().scene;
    let (past, which) = excess(scene, &ragdoll);
    assert!(past < 0.05, "{which} at rest");
    assert!(scene.iter::<Body3d>().all(|(_, body)| body.is_asleep()));
    reaches(scene)
        .into_iter()
        .zip(before)
        .skip(3)
        .for_each(|(now, before)| assert!(now.is_finite() && (now.length() - before.length()).abs() < 0.3));
    let lying = skin(test);
    assert!(lying.min.y > -sinking && lying.min.y < 0.05, "{lying:?}");
    assert!(lying.max.y < standing.max.y * 0.7, "{lying:?}");
}

#[test]
fn a_figure_falls_within_its_limits_and_comes_to_rest_on_the_ground_however_it_is_placed() {
    let turned = Transform3d::at(Vec3::Y * 0.2).with_rotation(Quat::from_rotation_y(2.0));
    let cases = [
        (Vec3::ZERO.into(), Vec3::Z),
        (turned, vec3(6.0, 4.0, 0.0)),
        (turned.with_scale(Vec3::splat(2.0)), Vec3::NEG_Z * 3.0),
    ];
    for (place, push) in cases {
        let mut test = world();
        let model = figure(&mut test.game_mut().scene, place, "Armature");
        assert_falls_well(&mut test, model, push, 0.08 * place.scale.y);
    }
}

#[test]
fn parts_leave_out_small_bones_and_knees_bend_backward_and_elbows_forward() {
    let mut test = world();
    let model = figure(&mut test.game_mut().scene, Vec3::ZERO, "Armature");
    let ragdoll = Ragdoll::new(&test.game().scene, model).unwrap();
    let part = |name| ragdoll.parts.iter().find(|part| part.bone == bone(&test, model, name).id());
    assert!(ragdoll.parts.len() == 11 && part("Finger.L").is_none());

    for (name, along, toward) in [
        ("Shin.L", Vec3::NEG_Y, Vec3::NEG_Z),
        ("Forearm.L", Vec3::X, Vec3::Z),
        ("Forearm.R", Vec3::NEG_X, Vec3::Z),
    ] {
        let part = part(name).unwrap();
        assert!(part.swing < 0.1 && part.twist[0] == 0.0 && part.twist[1] > 2.0);
        assert_at(Quat::from_axis_angle(part.axis, std::f32::consts::FRAC_PI_2) * along, toward, 1e-3);
    }
}

#[test]
fn edited_limits_hold() {
    let mut test = world();
    let model = figure(&mut test.game_mut().scene, Vec3::Y, "Armature");
    let handle = add_ragdoll(&mut test, model);
    let ragdoll = test.game_mut().scene.get_mut(handle).unwrap();
    for part in &mut ragdoll.parts {
        part.swing = 0.01;
        part.twist = [-0.01, 0.01];
    }
    ragdoll.go_limp();
    ragdoll.push(Vec3::Z * 3.0);
    test.run(400).unwrap();

    let [head, shin] = ["Head", "Shin.L"].map(|name| bone(&test, model, name));
    assert!(
        head.world_position().y < 0.3 && head.world_rotation().angle_between(shin.world_rotation()) < 0.15
    );
}

/// Plays a clip in which the left arm turns about y at one radian a second.
fn swing_arm(test: &mut Headless3d, model: NodeId) {
    let keys = [0.0, 1.0, 2.0].map(|time| (time, Quat::from_rotation_y(-time)));
    let clip = Animation::default().with_track("Armature/Hips/Chest/UpperArm.L:rotation", Ease::Linear, keys);
    let mut player = AnimationPlayer::default().with_clip("swing", clip.with_repeat(Repeat::PingPong));
    player.play("swing").unwrap();
    test.game_mut().scene.attach(model, player);
}

#[test]
fn parts_start_with_the_velocities_of_their_animated_bones() {
    let mut test = world();
    let model = figure(&mut test.game_mut().scene, Vec3::ZERO, "Armature");
    swing_arm(&mut test, model);
    let handle = add_ragdoll(&mut test, model);
    for tick in 0..30 {
        test.game_mut().add_step(Phase::Step, move |game| {
            if game.ticks() == tick {
                game.scene.node_mut(model).unwrap().translate(Vec3::X * 3.0 / 60.0);
            }
        });
    }
    test.run(20).unwrap();
    test.game_mut().scene.get_mut(handle).unwrap().go_limp();
    test.run(1).unwrap();

    let scene = &test.game().scene;
    let body = |name| {
        let node = scene.get(handle).unwrap().body(bone(&test, model, name).id()).unwrap();
        scene.node(node).unwrap().get::<Body3d>().unwrap()
    };
    assert_at(body("Head").velocity, Vec3::X * 3.0, 0.01);
    assert_at(body("Forearm.L").spin, Vec3::NEG_Y, 0.02);
    let swinging = body("Forearm.L").velocity - Vec3::X * 3.0;
    assert!((swinging.length() - 0.48).abs() < 0.03 && swinging.z > 0.4, "{swinging}");
}

#[test]
fn one_arm_hangs_limp_from_a_body_that_walks_on() {
    let mut test = world();
    let model = figure(&mut test.game_mut().scene, Vec3::ZERO, "Armature");
    swing_arm(&mut test, model);
    let handle = add_ragdoll(&mut test, model);
    let arm = bone(&test, model, "UpperArm.R").id();
    test.game_mut().scene.get_mut(handle).unwrap().go_limp_below(arm);
    test.game_mut()
        .add_step(Phase::Step, move |game| _ = game.scene.node_mut(model).unwrap().translate(Vec3::Z / 60.0));
    test.run(300).unwrap();

    let at = |name| bone(&test, model, name).world_position() - Vec3::Z * 5.0;
    assert_at(at("Head"), Vec3::Y * 1.5, 1e-3);
    assert_at(at("UpperArm.R"), vec3(-0.2, 1.45, 0.0), 0.03);
    assert_at(at("Forearm.R"), vec3(-0.2, 1.15, 0.0), 0.1);
    assert_at(at("Forearm.L"), vec3(0.2 + 0.3 * 1_f32.cos(), 1.45, 0.3 * 1_f32.sin()), 0.01);
}

#[test]
fn a_fallen_figure_blends_back_smoothly_and_leaves_no_bodies() {
    let mut test = world();
    let model = figure(&mut test.game_mut().scene, Vec3::ZERO, "Armature");
    let handle = add_ragdoll(&mut test, model);
    let pose = |test: &Headless3d| BONES.map(|(name, ..)| bone(test, model, name).world_position());
    let standing = pose(&test);
    let nodes = test.game().scene.node(model).unwrap().descendants().count();

    for _ in 0..2 {
        let ragdoll = test.game_mut().scene.get_mut(handle).unwrap();
        ragdoll.go_limp();
        ragdoll.push(Vec3::Z * 2.0);
        test.run(200).unwrap();
        assert!(pose(&test)[2].y < 0.5);

        test.game_mut().scene.get_mut(handle).unwrap().recover(1.0);
        for _ in 0..63 {
            let before = pose(&test);
            test.run(1).unwrap();
            pose(&test).into_iter().zip(before).for_each(|(now, before)| assert_at(now, before, 0.12));
        }
        pose(&test).into_iter().zip(standing).for_each(|(now, then)| assert_at(now, then, 1e-4));
        assert_eq!(test.game().scene.node(model).unwrap().descendants().count(), nodes);
        assert!(!test.game().scene.get(handle).unwrap().is_limp());
    }
}

#[test]
fn a_ragdoll_of_a_model_with_no_skin_is_an_error_that_names_the_model() {
    let mut test = world();
    let scene = &mut test.game_mut().scene;
    let statue = scene.spawn(Model::new(Mesh3d::sphere(1.0), Color::GRAY));
    scene.node_mut(statue).unwrap().set_name("statue");
    let error = Ragdoll::new(scene, statue).unwrap_err().to_string();
    assert!(error.contains("statue") && error.contains("it has no skin"), "{error}");
}

#[test]
fn a_ragdoll_lies_on_the_deck_that_it_is_a_child_of_and_ignores_its_own_capsule_until_it_recovers() {
    let mut test = Headless3d::default();
    let scene = &mut test.game_mut().scene;
    let deck = scene.spawn(Fixture3d::new(Collider3d::cuboid(Vec3::NEG_Y, vec3(20.0, 2.0, 20.0))));
    let capsule = Fixture3d::new(Collider3d::capsule(Vec3::Y * 0.4, Vec3::Y * 1.4, 0.4));
    let capsule = scene.spawn_under(deck, Vec3::ZERO, capsule).unwrap();
    let model = figure(scene, Vec3::ZERO, "Armature");
    scene.set_parent(model, capsule, Keep::World).unwrap();
    assert_falls_well(&mut test, model, Vec3::Z, 0.08);

    let masks =
        |test: &Headless3d| [deck, capsule].map(|it| test.game().scene.get(it).unwrap().collider.mask);
    assert_eq!(masks(&test), [Layers::ALL, !Ragdoll::LAYER]);
    test.game_mut().scene.iter_mut::<Ragdoll>().next().unwrap().1.recover(0.1);
    test.run(1).unwrap();
    assert_eq!(masks(&test), [Layers::ALL; 2]);
}

#[test]
fn a_limb_of_several_bones_has_one_hinge_and_a_prefix_makes_no_shoulder() {
    let mut test = world();
    let scene = &mut test.game_mut().scene;
    let model = figure(scene, Vec3::ZERO, "Armature");
    for (old, new) in [("Thigh.L", "DEF-shin.L"), ("Shin.L", "DEF-shin.L.001"), ("Head", "Armature_Head")] {
        scene.node_mut(scene.named(old).unwrap().id()).unwrap().set_name(new);
    }

    let parts = Ragdoll::new(scene, model).unwrap().parts;
    let swing = |name| parts.iter().find(|part| part.bone == scene.named(name).unwrap().id()).unwrap().swing;
    assert_eq!(["DEF-shin.L", "DEF-shin.L.001", "Armature_Head"].map(swing), [0.05, 0.5, 0.5]);
}
