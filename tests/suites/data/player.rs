//! Clips, the player and tweens.

use fanlight::{Animation, AnimationEvent, AnimationPlayer, Ease, Easing, Repeat};

use super::*;
use crate::support::warnings_about;

/// At 16 ticks a second, so that times are exact.
pub(super) fn stage(folder: &Folder) -> (Studio<'_>, NodeId) {
    let mut studio = Studio::loaded(folder, "tank.ron");
    studio.test.game_mut().set_tick_rate(16);
    let tank = studio.find("tank");
    (studio, tank)
}

fn play(studio: &mut Studio, node: NodeId, clip: Animation, speed: f32) -> Handle<AnimationPlayer> {
    let mut player = AnimationPlayer::default().with_clip("clip", clip);
    player.speed = speed;
    player.play("clip").unwrap();
    studio.scene().attach(node, player).unwrap()
}

/// After each of so many ticks.
pub(super) fn watch(studio: &mut Studio, node: NodeId, path: &str, ticks: usize) -> Vec<f32> {
    let next = |_| {
        studio.run(1);
        studio.get::<f32>(node, path)
    };
    (0..ticks).map(next).collect()
}

/// The names of those that are sent in so many ticks.
pub(super) fn events(studio: &mut Studio, node: NodeId, ticks: usize) -> String {
    let mut names = String::new();
    for _ in 0..ticks {
        studio.run(1);
        assert_eq!(
            studio.scene().events::<AnimationEvent>().len(),
            studio.scene().events_for::<AnimationEvent>(node).len()
        );
        names.extend(studio.scene().events::<AnimationEvent>().iter().map(|event| &*event.name));
    }
    names
}

#[test]
fn each_way_between_keys_follows_its_formula() {
    let folder = folder();
    for (ease, expected) in [
        (Ease::Step, [0.0, 0.0, 0.0, 16.0, 16.0, 16.0, 16.0, 64.0]),
        (Ease::Linear, [4.0, 8.0, 12.0, 16.0, 28.0, 40.0, 52.0, 64.0]),
        (Ease::In(Easing::Square), [1.0, 4.0, 9.0, 16.0, 19.0, 28.0, 43.0, 64.0]),
        (Ease::Out(Easing::Square), [7.0, 12.0, 15.0, 16.0, 37.0, 52.0, 61.0, 64.0]),
        // Hermite curves, with slopes of 0, 32 and 0 for each span.
        (Ease::Cubic, [1.0, 4.0, 9.0, 16.0, 28.0, 44.0, 58.0, 64.0]),
    ] {
        let (mut studio, tank) = stage(&folder);
        play(
            &mut studio,
            tank,
            Animation::default().with_track("flag:position.y", ease, [(0.5, 64), (0.0, 0), (0.25, 16)]),
            1.0,
        );
        assert_eq!(watch(&mut studio, tank, "flag:position.y", 8), expected, "{ease:?}");
        assert_eq!(studio.get::<f32>(tank, "flag:position.x"), 5.0);
    }
}

#[test]
fn every_easing_runs_from_0_to_1_without_a_jump() {
    use Easing::*;
    for ease in [Sine, Square, Cube, Exponential, Back, Elastic, Bounce]
        .into_iter()
        .flat_map(|it| [Ease::In(it), Ease::Out(it), Ease::InOut(it)])
    {
        let values = Vec::from_iter((0..=1000).map(|step| ease.at(step as f32 / 1000.0)));
        assert_eq!([values[0], values[1000]], [0.0, 1.0]);
        assert!(values.windows(2).all(|pair| (pair[1] - pair[0]).abs() < 0.02), "{ease:?}");
    }
    assert!((Ease::Out(Back).at(0.58) - 1.1).abs() < 0.005);
}

#[test]
fn a_clip_stops_loops_or_turns_back_at_any_speed_and_sends_each_event_once_in_order() {
    let folder = folder();
    for (repeat, speed, values, names) in [
        (Repeat::Once, 1.0, [1, 2, 3, 4, 4, 4, 4, 4], "smE"),
        (Repeat::Once, -2.0, [2, 0, 0, 0, 0, 0, 0, 0], "Ems"),
        (Repeat::Once, 0.0, [0; 8], ""),
        (Repeat::Loop, 1.0, [1, 2, 3, 0, 1, 2, 3, 0], "smEsm"),
        (Repeat::Loop, 5.0, [1, 2, 3, 0, 1, 2, 3, 0], "smEsmEsmEsmEsmEsmEsmEsmEsmEsm"),
        (Repeat::PingPong, 2.0, [2, 4, 2, 0, 2, 4, 2, 0], "smEmsmEm"),
    ] {
        let clip =
            Animation::default().with_track("z", Ease::Linear, [(0.0, 0), (0.25, 4)]).with_repeat(repeat);
        let clip = clip.with_event(0.25, "E").with_event(0.0, "s").with_event(0.125, "m");
        let [(mut one, tank), (mut other, twin)] = [(); 2].map(|()| stage(&folder));
        let player = play(&mut one, tank, clip.clone(), speed);
        play(&mut other, twin, clip, speed);
        assert_eq!(watch(&mut one, tank, "z", 8), values.map(|it| it as f32), "{repeat:?} at {speed}");
        assert_eq!(events(&mut other, twin, 9), names, "{repeat:?} at {speed}");
        assert_eq!(one.scene().get(player).unwrap().is_finished(), repeat == Repeat::Once && speed != 0.0);
    }
}

#[test]
fn a_file_animates_any_kind_of_property_and_a_bad_track_is_named_once() {
    warnings_about("");
    let folder = folder();
    let player = r##"AnimationPlayer(playing: "all", clips: {"all": (tracks: [
        (path: "Sprite.tint", keys: [(0, "#ff0000"), (0.25, "#00000000")]),
        (path: "Sprite.size", keys: [(0, (0, 0), Out(Square)), (0.25, (8, 16))]),
        (path: "turret/barrel:Sprite.texture", keys: [(0.125, "art.png")]),
        (path: "Turret.mode", keys: [(0, Idle), (0.125, Hunting("flag")), (0.25, Idle)]),
        (path: "flag:visible", keys: [(0, true), (0.125, false)]),
        (path: "Turret.stats.shoots", keys: [(0, 1)]),
    ])}), Sprite("##;
    folder.write("tank.ron", TANK.replacen("Sprite(", player, 1));
    let (mut studio, tank) = stage(&folder);
    studio.run(2);
    assert_eq!(
        (studio.get(tank, "Sprite.tint"), studio.get(tank, "Sprite.size")),
        (Color::rgba(255, 0, 0, 128), vec2(6.0, 12.0))
    );
    assert_eq!(studio.get::<Texture>(tank, "turret/barrel:Sprite.texture").size(), uvec2(8, 8));
    assert_eq!(
        (studio.get(tank, "Turret.mode"), studio.get(tank, "flag:visible")),
        (Mode::Hunting(studio.find("tank/flag")), false)
    );
    assert_eq!(warnings_about("Turret.stats.shoots").len(), 1);
}

#[test]
fn paths_are_followed_once_and_again_only_when_a_prefab_is_reloaded() {
    let folder = folder();
    let mut studio = Studio::new(&folder);
    let tank = studio.instantiate("tank.ron");
    let clip = Animation::default().with_track("flag:z", Ease::Linear, [(0.0, 0), (10.0, 600)]);
    play(&mut studio, tank, clip, 1.0);
    let flag = studio.find("tank/flag");
    studio.run(1);
    studio.set(flag, "name", "renamed");
    assert_eq!(watch(&mut studio, flag, "z", 2), [2.0, 3.0]);
    studio.scene().revert(flag, "name").unwrap();
    studio.rewrite("tank.ron", &TANK.replace("id: \"flag\"", "id: \"new\""));
    assert_eq!(studio.get::<i16>(tank, "flag:z"), 19);
}

#[test]
fn a_tween_starts_from_where_it_finds_the_value_replaces_another_and_ends_with_its_node() {
    let folder = folder();
    let (mut studio, tank) = stage(&folder);
    studio.scene().tween(tank, "position.x", 16.0, 1.0).unwrap().ease(Ease::Linear);
    studio.scene().tween(tank, "position.x", -2.0, 0.125).unwrap().ease(Ease::Linear).delay(0.125);
    studio.scene().tween(tank, "flag:name", "done", 0.25).unwrap();
    assert_eq!(watch(&mut studio, tank, "position.x", 6), [1.0, 2.0, 0.0, -2.0, -2.0, -2.0]);

    let flag = studio.find("tank/done");
    studio.scene().tween(flag, "z", 9, 1.0).unwrap();
    studio.scene().tween(tank, "z", 9, 0.0).unwrap();
    studio.scene().destroy(flag);
    studio.test.game_mut().set_time_scale(0.0);
    assert_eq!(watch(&mut studio, tank, "z", 1), [0.0]);
    studio.test.game_mut().set_time_scale(1.0);
    assert_eq!(watch(&mut studio, tank, "z", 1), [9.0]);
    assert!(studio.scene().tween(tank, "z", "high", 1.0).is_err());
}

#[test]
fn a_tween_of_a_part_ends_one_of_the_whole_but_not_one_of_another_part() {
    let folder = folder();
    let (mut studio, tank) = stage(&folder);
    studio.scene().tween(tank, "position", vec2(99.0, 99.0), 1.0).unwrap();
    studio.run(1);
    for (path, to, seconds) in [("position.x", -5.0, 0.125), ("position.y", 7.0, 0.25)] {
        studio.scene().tween(tank, path, to, seconds).unwrap();
    }
    studio.run(20);
    assert_eq!(studio.get::<Vec2>(tank, "position"), vec2(-5.0, 7.0));
}

#[test]
fn a_clip_that_is_chosen_by_path_starts_at_its_beginning_or_backward_at_its_end() {
    let folder = folder();
    let (mut studio, tank) = stage(&folder);
    let clip = Animation::default().with_track("z", Ease::Linear, [(0.0, 0), (0.25, 4)]);
    studio.scene().attach(tank, AnimationPlayer::default().with_clip("a", clip.clone()).with_clip("b", clip));
    for (name, speed, values) in
        [("a", 2.0, [2.0, 4.0, 4.0]), ("b", 1.0, [1.0, 2.0, 3.0]), ("a", -1.0, [3.0, 2.0, 1.0])]
    {
        studio.set(tank, "AnimationPlayer.playing", name);
        studio.set(tank, "AnimationPlayer.speed", speed);
        assert_eq!(watch(&mut studio, tank, "z", 3), values);
    }
}
