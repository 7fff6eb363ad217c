//! The state machine.

use fanlight::{Animation, Animator, AnimatorLayer, Condition, Ease, Motion, Repeat};

use super::{
    player::{events, stage, watch},
    *,
};
use crate::support::warnings_about;

/// A clip that holds the flag and the turret at this rotation.
fn pose(value: f32) -> Animation {
    ["flag:rotation", "turret:rotation"].iter().fold(Animation::default().with_length(0.25), |clip, path| {
        clip.with_track(*path, Ease::Step, [(0.0, value)])
    })
}

fn clip(name: &str) -> Motion {
    Motion::Clip(name.into())
}

fn animate(
    studio: &mut Studio,
    node: NodeId,
    layers: impl IntoIterator<Item = AnimatorLayer>,
) -> Handle<Animator> {
    let animator = Animator::new([("low", pose(0.0)), ("mid", pose(8.0)), ("high", pose(32.0))], layers);
    studio.scene().attach(node, animator).unwrap()
}

#[test]
fn a_parameter_starts_a_timed_crossfade_and_another_takes_over_with_no_jump() {
    let folder = folder();
    let (mut studio, tank) = stage(&folder);
    let layer = ["low", "mid", "high"]
        .iter()
        .fold(AnimatorLayer::default(), |layer, name| layer.with_state(*name, clip(name)));
    let layer = layer
        .with_crossfade(
            "low",
            "mid",
            0.25,
            [Condition::Above("speed".into(), 1.0), Condition::Below("load".into(), 1.0)],
        )
        .with_crossfade(None, "high", 0.125, [Condition::Trigger("jump".into())])
        .with_crossfade("high", "low", 0.0, [Condition::Finished]);
    let animator = animate(&mut studio, tank, [layer]);
    assert_eq!(watch(&mut studio, tank, "flag:rotation", 2), [0.0; 2]);
    studio.scene().get_mut(animator).unwrap().set("speed", 2.0);
    assert_eq!(watch(&mut studio, tank, "flag:rotation", 2), [2.0, 4.0]);
    studio.scene().get_mut(animator).unwrap().trigger("jump");
    assert_eq!(watch(&mut studio, tank, "flag:rotation", 4), [19.0, 32.0, 32.0, 32.0]);
    assert_eq!(studio.scene().get(animator).unwrap().state(0), Some("high"));
    assert_eq!(watch(&mut studio, tank, "flag:rotation", 3), [0.0, 2.0, 4.0]);

    let error = studio.scene().get_mut(animator).unwrap().fade_to("hihg", 0.0).unwrap_err();
    assert!(error.to_string().contains("Did you mean `high`?"));
}

#[test]
fn blends_follow_an_axis_or_their_weights() {
    let folder = folder();
    let axis = Motion::Axis("a".into(), vec![(3.0, "high".into()), (0.0, "low".into()), (1.0, "mid".into())]);
    let weights = Motion::Weights(vec![("mid".into(), "a".into()), ("high".into(), "b".into())]);
    let along = [(-1.0, 0.0, 0.0), (0.5, 0.0, 4.0), (1.0, 0.0, 8.0), (2.5, 0.0, 26.0), (9.0, 0.0, 32.0)];
    // What the weights leave over goes to the rotation that the flag had: 100.
    let weighed =
        [(0.5, 0.5, 20.0), (3.0, 1.0, 14.0), (0.25, 0.25, 60.0), (1.0, -1.0, 8.0), (0.0, 0.0, 100.0)];
    for (motion, cases) in [(axis, along), (weights, weighed)] {
        let (mut studio, tank) = stage(&folder);
        studio.set(tank, "flag:rotation", 100.0);
        let animator = animate(&mut studio, tank, [AnimatorLayer::default().with_state("blend", motion)]);
        for (a, b, expected) in cases {
            [("a", a), ("b", b)]
                .into_iter()
                .for_each(|(name, value)| studio.scene().get_mut(animator).unwrap().set(name, value));
            assert_eq!(watch(&mut studio, tank, "flag:rotation", 1), [expected], "{a} {b}");
        }
    }
}

#[test]
fn the_clips_of_a_blend_keep_in_step_and_only_the_heaviest_is_heard() {
    let folder = folder();
    let (mut studio, tank) = stage(&folder);
    let gait = |seconds: f32, name| {
        Animation::default()
            .with_track("skew", Ease::Linear, [(0.0, 0.0), (seconds, 1.0)])
            .with_event(seconds / 2.0, name)
            .with_repeat(Repeat::Loop)
    };
    let axis = Motion::Axis("pace".into(), vec![(0.0, "walk".into()), (1.0, "run".into())]);
    let mut animator = Animator::new(
        [("walk", gait(1.25, "w")), ("run", gait(0.25, "r"))],
        [AnimatorLayer::default().with_state("go", axis)],
    );
    animator.set("pace", 0.75);
    studio.scene().attach(tank, animator);
    assert_eq!(watch(&mut studio, tank, "skew", 3), [0.125, 0.25, 0.375]);
    assert_eq!(events(&mut studio, tank, 16), "rr");
}

#[test]
fn a_layer_covers_only_its_mask_by_its_weight_and_lets_go_when_it_rests() {
    let folder = folder();
    let (mut studio, tank) = stage(&folder);
    let base = AnimatorLayer::default()
        .with_mask(["flag", "turret:rotation", "turre"])
        .with_state("mid", clip("mid"))
        .with_state("off", Motion::Rest);
    let upper =
        AnimatorLayer::default().with_mask(["turret"]).with_weight("aim").with_state("high", clip("high"));
    studio.set(tank, "flag:rotation", -8.0);
    let animator = animate(&mut studio, tank, [base, upper]);
    for (aim, expected) in [(0.0, 8.0), (0.5, 20.0), (2.0, 32.0)] {
        studio.scene().get_mut(animator).unwrap().set("aim", aim);
        assert_eq!(
            (watch(&mut studio, tank, "turret:rotation", 1)[0], studio.get(tank, "flag:rotation")),
            (expected, 8.0_f32)
        );
    }
    studio.scene().get_mut(animator).unwrap().fade_to("off", 0.125).unwrap();
    assert_eq!(watch(&mut studio, tank, "flag:rotation", 2), [0.0, -8.0]);
    studio.set(tank, "flag:rotation", 3.0);
    assert_eq!(watch(&mut studio, tank, "flag:rotation", 1), [3.0]);
}

#[test]
fn a_machine_in_a_prefab_keeps_its_state_through_a_reload_and_names_what_it_lacks() {
    warnings_about("");
    let folder = folder();
    let text = r#"(version: 1, objects: [Animator(
        parameters: {"go": 1},
        clips: {"up": (tracks: [(path: "z", keys: [(0, 5)])])},
        layers: [(
            states: [("still", Clip("upp")), ("raised", Clip("up"))],
            crossfades: [(from: "still", to: "raised", when: [Above("go", 0.5)])],
        )],
    )])"#;
    folder.write("a.ron", text);
    let mut studio = Studio::new(&folder);
    let node = studio.instantiate("a.ron");
    assert_eq!(watch(&mut studio, node, "z", 2), [5.0; 2]);
    assert_eq!(warnings_about("there is no clip `upp`. Did you mean `up`?").len(), 1);
    studio.rewrite("a.ron", &text.replace("(0, 5)", "(0, 6)").replace("0.5", "9"));
    assert_eq!(studio.get::<i16>(node, "z"), 6);
}

#[test]
fn a_pose_that_is_saved_or_reloaded_in_passing_does_not_stay() {
    let folder = folder();
    let text = r#"(version: 1, name: "arm", rotation: 0.25, objects: [Animator(
        clips: {"wave": (length: 1, tracks: [(path: "rotation", keys: [(0, -2)])])},
        layers: [(states: [("free", Rest), ("waving", Clip("wave"))], crossfades: [(to: "free", when: [Finished])])],
    )])"#;
    let mut studio = Studio::new(folder.write("arm.ron", text));
    let arm = studio.instantiate("arm.ron");
    studio.scene().node_mut(arm).unwrap().get_mut::<Animator>().unwrap().fade_to("waving", 0.0).unwrap();
    studio.run(2);
    studio.save("level.ron");
    let mut later = Studio::loaded(&folder, "level.ron");
    let copy = later.find("arm");
    let rotations = watch(&mut later, copy, "rotation", 60);
    assert_eq!([rotations[0], rotations[59]], [-2.0, 0.25]);

    studio.rewrite("arm.ron", &text.replace("0.25", "0.75"));
    let rotations = watch(&mut studio, arm, "rotation", 60);
    assert_eq!([rotations[0], rotations[59]], [-2.0, 0.75]);
}

#[test]
fn each_name_that_matches_nothing_is_given_once_with_the_nearest() {
    use crate::support::warnings_about;

    warnings_about("");
    let mut test = Headless::default();
    let scene = &mut test.game_mut().scene;
    let track = |clip: Animation, path: String| clip.with_track(path, Ease::Linear, [(0.0, 1.0)]);
    let clip = (0..20).map(|bone| format!("Skeleton/bone{bone}:rotation")).fold(Animation::default(), track);
    let clip = track(clip, "torso/wing:rotation".into());
    let layer = AnimatorLayer::default()
        .with_mask(["wing", "torso/wnig", "torso"])
        .with_state("flying", Motion::Axis("airspeed".into(), vec![(0.0, "one".into()), (1.0, "two".into())]))
        .with_crossfade("flying", "flying", 0.0, [Condition::Trigger("flap_now".into())]);
    for _ in 0..3 {
        let bird =
            scene.spawn(Animator::new([("one", clip.clone()), ("two", clip.clone())], [layer.clone()]));
        let [_, torso] = ["Skeleton.001", "torso"].map(|name| {
            let node = scene.spawn_node_under(bird, Vec2::ZERO).unwrap();
            scene.node_mut(node).unwrap().set_name(name).as_ref().id()
        });
        let wing = scene.spawn_node_under(torso, Vec2::ZERO).unwrap();
        scene.node_mut(wing).unwrap().set_name("wing");
    }
    for _ in 0..5 {
        for (_, animator) in test.game_mut().scene.iter_mut::<Animator>() {
            animator.set("airspeed", 1.0);
            animator.set("air_speed", 1.0);
            animator.trigger("flap_now");
            animator.trigger("flapnow");
        }
        test.run(1).unwrap();
    }

    let nearest = [
        ("Skeleton", "Skeleton.001"),
        ("torso/wnig", "torso/wing"),
        ("air_speed", "airspeed"),
        ("flapnow", "flap_now"),
    ];
    for (name, nearest) in nearest {
        assert_eq!(warnings_about(&format!("`{name}`. Did you mean `{nearest}`?")).len(), 1, "{name}");
    }
    assert!(
        ["mask `torso`", "mask `wing`", "parameter `airspeed`", "trigger `flap_now`"]
            .iter()
            .all(|it| warnings_about(it).is_empty())
    );
}
