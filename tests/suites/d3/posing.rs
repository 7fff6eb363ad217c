//! Inverse kinematics, root motion, blends in a plane, the speeds of states, and clips and masks that name bones.

use std::f32::consts::{FRAC_PI_2, PI};

use fanlight::{
    Animation, AnimatorLayer, Ease, Motion, Repeat, StateSpeed, d3::*, prelude::*, testing::Headless3d,
};
use proptest::prelude::*;

use super::{
    ragdolls::{bone, figure},
    *,
};
use crate::support::seeded;

const HIPS: &str = "Armature/Hips";

fn standing(place: impl Into<Transform3d>) -> (Headless3d, NodeId) {
    let mut test = Headless3d::default();
    let model = figure(&mut test.game_mut().scene, place, "Armature");
    (test, model)
}

/// A looping clip of one second that takes a node from one position to another.
fn slide(path: &str, from: Vec3, to: Vec3) -> Animation {
    let keys = [(0.0, from), (1.0, to)];
    Animation::default().with_track(format!("{path}:position"), Ease::Linear, keys).with_repeat(Repeat::Loop)
}

fn playing(clip: &str) -> AnimatorLayer {
    AnimatorLayer::default().with_state(clip, Motion::Clip(clip.into()))
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn a_limb_reaches_its_target_or_points_at_it_with_its_elbow_toward_the_pole(offset in [-0.9_f32..0.9, -0.9..0.9, -0.9..0.9], turn in 0.0_f32..6.0) {
        let (mut test, model) = standing(Transform3d::at(Vec3::ONE).with_rotation(Quat::from_rotation_z(turn)).with_scale(Vec3::splat(2.0)));
        let joints = |test: &Headless3d| ["UpperArm.L", "Forearm.L", "Finger.L"].map(|name| bone(test, model, name).world_position());
        let rest = joints(&test);
        let target = rest[0] + Vec3::from(offset);
        let finger = bone(&test, model, "Finger.L").id();
        let scene = &mut test.game_mut().scene;
        let [target_node, pole] = [target, rest[0] + Vec3::Z * 9.0].map(|it| scene.spawn_node(it));
        let ik = scene.attach(finger, TwoBoneIk::new(target_node).with_pole(pole)).unwrap();
        test.run(3).unwrap();

        let [shoulder, elbow, hand] = joints(&test);
        assert_at(hand, shoulder + (target - shoulder).clamp_length_max(1.2), 2e-3);
        prop_assert!((shoulder.distance(elbow) - 0.6).abs() < 1e-3 && (elbow.distance(hand) - 0.6).abs() < 1e-3);
        let [aside, to_pole] = [elbow - shoulder, Vec3::Z].map(|it| it.reject_from(target - shoulder));
        prop_assert!(aside.length() < 0.01 || aside.angle_between(to_pole) < 0.05);

        test.game_mut().scene.detach(ik);
        test.run(1).unwrap();
        joints(&test).into_iter().zip(rest).for_each(|(now, then)| assert_at(now, then, 1e-4));
    }
}

#[test]
fn a_head_looks_at_its_target_as_far_as_its_limit_and_its_weight_allow() {
    let (mut test, model) = standing(Vec3::ZERO);
    let head = bone(&test, model, "Head").id();
    let target = test.game_mut().scene.spawn_node(vec3(5.0, 1.5, 0.0));
    let look = test.game_mut().scene.attach(head, LookAt::new(target)).unwrap();

    for (most_turn, weight, expected) in
        [(PI, 1.0, FRAC_PI_2), (1.0, 1.0, 1.0), (1.0, 0.5, 0.5), (PI, 0.0, 0.0)]
    {
        let look = test.game_mut().scene.get_mut(look).unwrap();
        look.most_turn = most_turn;
        look.weight = weight;
        test.run(10).unwrap();
        assert_at(-bone(&test, model, "Head").forward(), Quat::from_rotation_y(expected) * Vec3::Z, 2e-3);
    }
}

#[test]
fn root_motion_keeps_the_bone_in_place_and_reports_its_travel_across_loops() {
    let (mut test, model) = standing(
        Transform3d::at(Vec3::ZERO)
            .with_rotation(Quat::from_rotation_y(FRAC_PI_2))
            .with_scale(Vec3::splat(2.0)),
    );
    let stride = slide(HIPS, Vec3::Y, vec3(0.0, 1.5, 3.0));
    let layer = playing("stride").with_speed("stride", StateSpeed::Parameter("pace".into()));
    let animator = Animator::new([("stride", stride)], [layer]).with_root_motion(RootMotion::new("Hips"));
    let animator = test.game_mut().scene.attach(model, animator).unwrap();

    for pace in [0.7, -1.3] {
        test.game_mut().scene.get_mut(animator).unwrap().set("pace", pace);
        let mut highest = 0.0_f32;
        for _ in 0..200 {
            test.run(1).unwrap();
            assert_at(test.game().scene.get(animator).unwrap().root_velocity(), Vec3::X * 6.0 * pace, 2e-3);
            let hips = bone(&test, model, "Hips").position();
            assert_at(hips.with_y(0.0), Vec3::ZERO, 1e-4);
            highest = highest.max(hips.y);
        }
        assert!(highest > 1.45);
    }
}

#[test]
fn root_motion_can_take_out_the_turning_too() {
    let (mut test, model) = standing(Vec3::ZERO);
    let keys = [0.0, 1.0].map(|time| (time, Quat::from_rotation_y(time * 1.5)));
    let turn = Animation::default()
        .with_track(format!("{HIPS}:rotation"), Ease::Linear, keys)
        .with_repeat(Repeat::Loop);
    let animator = Animator::new([("turn", turn)], [playing("turn")]);
    let animator = test
        .game_mut()
        .scene
        .attach(model, animator.with_root_motion(RootMotion::new("Hips").with_turning()))
        .unwrap();

    for _ in 0..150 {
        test.run(1).unwrap();
        assert!((test.game().scene.get(animator).unwrap().root_spin() - 1.5).abs() < 0.01);
        assert_at(bone(&test, model, "Hips").forward(), Vec3::NEG_Z, 1e-3);
    }
}

#[test]
fn a_plane_plays_each_clip_alone_at_its_point_and_blends_between_them() {
    let (mut test, model) = standing(Vec3::ZERO);
    let points = [Vec2::ZERO, Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y];
    let clips = points.map(|point| (point.to_string(), slide(HIPS, point.extend(0.0), point.extend(0.0))));
    let plane = Motion::Plane("x".into(), "y".into(), points.map(|point| (point, point.to_string())).into());
    let animator = Animator::new(clips, [AnimatorLayer::default().with_state("moving", plane)]);
    let animator = test.game_mut().scene.attach(model, animator).unwrap();

    let between =
        [(vec2(0.25, 0.0), vec2(0.25, 0.0)), (Vec2::Y * -9.0, Vec2::NEG_Y), (Vec2::ONE, Vec2::splat(0.5))];
    for (at, expected) in points.map(|point| (point, point)).into_iter().chain(between) {
        let animator = test.game_mut().scene.get_mut(animator).unwrap();
        animator.set("x", at.x);
        animator.set("y", at.y);
        test.run(1).unwrap();
        assert_at(bone(&test, model, "Hips").position(), expected.extend(0.0), 1e-4);
    }
}

#[test]
fn each_state_has_its_own_speed() {
    let (mut test, model) = standing(Vec3::ZERO);
    let layer = playing("usual")
        .with_state("quick", Motion::Clip("usual".into()))
        .with_speed("quick", StateSpeed::Fixed(3.0));
    let animator = Animator::new([("usual", slide(HIPS, Vec3::ZERO, Vec3::X))], [layer]);
    let animator = test.game_mut().scene.attach(model, animator).unwrap();

    for (state, expected) in [("usual", 0.25), ("quick", 0.75)] {
        test.game_mut().scene.get_mut(animator).unwrap().fade_to(state, 0.0).unwrap();
        test.run(15).unwrap();
        assert_at(bone(&test, model, "Hips").position(), Vec3::X * expected, 1e-4);
    }
}

#[test]
fn a_clip_plays_on_another_armature_and_a_bones_name_masks_it() {
    let mut test = Headless3d::default();
    let model = figure(&mut test.game_mut().scene, Vec3::ZERO, "Skeleton.001");
    let paths = ["Chest/Head", "Chest/UpperArm.L", "Chest/UpperArm.L/Forearm.L"];
    let clip = paths.iter().fold(Animation::default(), |clip, path| {
        clip.with_track(format!("{HIPS}/{path}:position"), Ease::Step, [(0.0, Vec3::ONE)])
    });
    test.game_mut()
        .scene
        .attach(model, Animator::new([("pose", clip)], [playing("pose").with_mask(["UpperArm.L"])]));
    test.run(2).unwrap();

    let moved =
        ["Head", "UpperArm.L", "Forearm.L"].map(|name| bone(&test, model, name).position() == Vec3::ONE);
    assert_eq!(moved, [false, true, true]);
}

#[test]
fn one_call_tints_a_whole_model() {
    let (mut test, model) = standing(Vec3::ZERO);
    let head = bone(&test, model, "Head").id();
    let scene = &mut test.game_mut().scene;
    scene.attach(head, Model::new(Mesh3d::sphere(0.2), Color::GRAY));
    scene.spawn(Model::new(Mesh3d::sphere(0.2), Color::GRAY));
    scene.tint_models(model, Color::RED);
    assert_eq!(
        Vec::from_iter(scene.iter::<Model>().map(|(_, it)| it.tint)),
        [Color::RED, Color::RED, Color::WHITE]
    );
}

#[test]
fn a_hand_reaches_its_target_from_a_chest_that_turns() {
    let (mut test, model) = standing(Vec3::ZERO);
    let [finger, chest] = ["Finger.L", "Chest"].map(|name| bone(&test, model, name).id());
    let scene = &mut test.game_mut().scene;
    let [grip, sight] = [vec3(0.3, 1.3, 0.2), vec3(5.0, 1.1, 5.0)].map(|it| scene.spawn_node(it));
    scene.attach(finger, TwoBoneIk::new(grip));
    scene.attach(chest, LookAt::new(sight));
    test.run(2).unwrap();
    assert_at(bone(&test, model, "Finger.L").world_position(), vec3(0.3, 1.3, 0.2), 2e-3);
}
