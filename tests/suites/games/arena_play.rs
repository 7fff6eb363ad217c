//! Arena's fights.

use std::f32::consts::FRAC_PI_2;

use arena::{Counts, Overrides, Referee, Score, Site, Split, Stage};
use fanlight::{InputEvent, PadId, prelude::*, testing::Headless};

use super::{open_arena, replay_arena, run_until, shows};
use crate::couch::{Hands, assert_shows};

const CELL: f32 = 64.0;

fn overrides(people: usize, bots: usize) -> Overrides {
    Overrides { counts: Some(Counts { people, bots }), site: None, split: Some(Split::Grid) }
}

fn referee(test: &Headless) -> &Referee {
    test.game().scene.resource()
}

/// Coral and Sky at the keyboard in the foundry, just after the countdown.
fn duel() -> Headless {
    let mut test = open_arena(overrides(2, 0), |_| {});
    run_until(&mut test, 200, |test| referee(test).stage == Stage::Fight);
    test
}

fn put(test: &mut Headless, name: &str, cell: Vec2, facing: f32) {
    let scene = &mut test.game_mut().scene;
    let node = scene.named(name).unwrap().id();
    scene.node_mut(node).unwrap().teleport(Transform::at(cell * CELL).with_rotation(facing));
    test.run(2).unwrap();
}

fn cell_of(test: &Headless, name: &str) -> Vec2 {
    test.game().scene.named(name).unwrap().world_position() / CELL
}

fn hold(test: &mut Headless, key: Key, ticks: u64) {
    test.press(key);
    test.run(ticks).unwrap();
    test.release(key);
    test.run(1).unwrap();
}

fn knockouts(test: &Headless) -> [u32; 2] {
    [0, 1].map(|seat| referee(test).scores[seat].knockouts)
}

#[test]
fn bots_play_a_match_to_a_champion_and_it_replays_to_the_same_result() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("match.replay");
    let mut test = open_arena(overrides(0, 4), |options| options.record = Some(file.clone()));
    run_until(&mut test, 50_000, |test| {
        test.game().scene.resources.get().and_then(Referee::champion).is_some()
    });
    assert!(referee(&test).round >= 2);
    assert_eq!(referee(&test).scores[referee(&test).champion().unwrap()].knockouts, 5);

    let outcome = |test: &Headless| (referee(test).scores, test.game().ticks(), cell_of(test, "Iris"));
    assert_eq!(outcome(&replay_arena(&file)), outcome(&test));
}

#[test]
fn bots_find_their_way_to_someone_who_hides_in_any_corner_of_either_map() {
    for (site, seed) in
        [Site::Foundry, Site::Cryo].into_iter().flat_map(|site| (0..4).map(move |seed| (site, seed)))
    {
        let mut test = open_arena(Overrides { site: Some(site), ..overrides(1, 1) }, |options| {
            options.seed = Some(seed)
        });
        put(&mut test, "Coral", vec2([2.5, 65.5][seed as usize % 2], [2.5, 37.5][seed as usize / 2]), 0.0);
        run_until(&mut test, 3600, |test| knockouts(test) == [0, 1]);
    }
}

#[test]
fn no_one_moves_or_fires_during_the_countdown() {
    let mut test = open_arena(overrides(2, 0), |_| {});
    let start = cell_of(&test, "Coral");
    test.press(Key::Space);
    hold(&mut test, Key::W, 170);
    assert_eq!(cell_of(&test, "Coral"), start);
    assert!(!test.game().scene.to_string().contains("Shot"));
    test.run(15).unwrap();
    assert!(test.game().scene.to_string().contains("Shot"));
}

#[test]
fn walls_stop_bodies_and_shots_and_pools_stop_only_bodies() {
    for (from, to, key, is_open) in [
        (vec2(19.4, 12.5), vec2(21.6, 12.5), Key::D, false),
        (vec2(29.5, 13.4), vec2(29.5, 16.6), Key::S, true),
    ] {
        let mut test = duel();
        put(&mut test, "Coral", from, (to - from).to_angle());
        put(&mut test, "Sky", to, 0.0);
        hold(&mut test, key, 40);
        assert!(cell_of(&test, "Coral").distance(from) < 0.3);
        hold(&mut test, Key::Space, 150);
        assert_eq!(knockouts(&test), [is_open.into(), 0]);
    }
}

#[test]
fn the_fallen_come_back_and_five_knockouts_win_a_round() {
    let mut test = duel();
    for count in 1..=5 {
        test.run(220).unwrap();
        assert_eq!(referee(&test).stage, Stage::Fight);
        put(&mut test, "Coral", vec2(29.5, 13.4), FRAC_PI_2);
        put(&mut test, "Sky", vec2(29.5, 16.6), 0.0);
        test.press(Key::Space);
        run_until(&mut test, 200, |test| knockouts(test) == [count, 0]);
        test.release(Key::Space);
        assert_shows(&mut test, "Knocked out");
    }
    assert_eq!(
        referee(&test).scores[..2],
        [Score { knockouts: 5, falls: 0, rounds: 1 }, Score { knockouts: 0, falls: 5, rounds: 0 }]
    );
    test.run(220).unwrap();
    assert_shows(&mut test, "Coral takes round 1");
}

#[test]
fn when_time_is_up_the_first_to_lead_wins() {
    let mut test = duel();
    test.run(152 * 60).unwrap();
    assert_shows(&mut test, "The next to lead wins");
    put(&mut test, "Sky", vec2(29.5, 13.4), FRAC_PI_2);
    put(&mut test, "Coral", vec2(29.5, 16.6), 0.0);
    hold(&mut test, Key::Enter, 150);
    assert_eq!(referee(&test).stage, Stage::Won(1));
}

#[test]
fn each_weapon_is_picked_up_knocks_out_and_runs_dry() {
    for weapon in ["Scatter", "Ripper", "Rail", "Rocket"] {
        let mut test = duel();
        let place = cell_of(&test, weapon);
        put(&mut test, "Coral", place, 0.0);
        assert_shows(&mut test, weapon);
        put(&mut test, "Coral", vec2(29.5, 13.4), FRAC_PI_2);
        put(&mut test, "Sky", vec2(29.5, 16.6), 0.0);
        test.press(Key::Space);
        run_until(&mut test, 140, |test| knockouts(test) == [1, 0]);
        run_until(&mut test, 600, |test| !shows(test, weapon));
    }
}

#[test]
fn a_dash_outruns_a_walk_and_must_recharge() {
    let mut test = duel();
    let mut stride = |dashes: bool| {
        put(&mut test, "Coral", vec2(16.5, 2.5), 0.0);
        test.input(InputEvent::Key(Key::Q, dashes));
        hold(&mut test, Key::D, 12);
        test.release(Key::Q);
        test.run(20).unwrap();
        cell_of(&test, "Coral").x - 16.5
    };
    let [walk, dash, too_soon] = [false, true, true].map(&mut stride);
    assert!(dash > 3.0 * walk && (too_soon - walk).abs() < 0.1, "{walk} {dash} {too_soon}");
}

#[test]
fn crates_are_pushed_turnstiles_turn_in_place_and_barrels_blow_up() {
    let find = |test: &Headless, tag: &str, cell: Vec2| {
        let scene = &test.game().scene;
        let is_there =
            |node: &NodeId| scene.node(*node).unwrap().world_position().distance(cell * CELL) < 1.0;
        scene.tagged(tag).into_iter().find(is_there).unwrap()
    };
    let mut test = duel();
    let chest = find(&test, "Crate", vec2(11.0, 3.0));
    let post = find(&test, "Turnstile", vec2(12.5, 20.0));
    let barrel = find(&test, "Barrel", vec2(30.0, 9.0));
    put(&mut test, "Coral", vec2(10.0, 3.0), 0.0);
    hold(&mut test, Key::D, 40);
    assert!(test.game().scene.node(chest).unwrap().world_position().x > 11.7 * CELL);

    put(&mut test, "Coral", vec2(11.5, 19.0), 0.0);
    hold(&mut test, Key::D, 40);
    let arms = test.game().scene.node(post).unwrap().children().next().unwrap();
    assert!(arms.rotation() > 0.3 && arms.position().length() < 1.0, "{:?}", arms.transform());

    put(&mut test, "Coral", vec2(30.0, 5.0), FRAC_PI_2);
    put(&mut test, "Sky", vec2(30.0, 9.8), 0.0);
    hold(&mut test, Key::Space, 50);
    assert!(!test.game().scene.node(barrel).unwrap().is_active());
    assert_eq!(knockouts(&test), [1, 0]);
}

#[test]
fn only_its_owners_view_shows_a_mine_and_only_others_set_it_off() {
    let [mut without, mut with] = [Key::F, Key::E].map(|key| {
        let mut test = duel();
        put(&mut test, "Sky", vec2(19.5, 2.5), 0.0);
        put(&mut test, "Coral", vec2(16.5, 2.5), 0.0);
        test.tap(key);
        test.run(120).unwrap();
        put(&mut test, "Coral", vec2(13.0, 2.5), 0.0);
        test
    });
    let world = |test: &mut Headless, seat: usize| {
        let views = test.draw().unwrap();
        Vec::from_iter(
            views[seat].parts.iter().flat_map(|part| part.commands()).map(|command| command.bounds()),
        )
    };
    assert!(world(&mut with, 0).len() > world(&mut without, 0).len());
    assert_eq!(world(&mut with, 1), world(&mut without, 1));

    put(&mut with, "Sky", vec2(16.5, 2.5), 0.0);
    with.run(20).unwrap();
    assert_eq!(knockouts(&with), [1, 0]);
}

#[test]
fn name_tags_are_one_size_at_any_zoom() {
    let mut test = duel();
    put(&mut test, "Sky", vec2(19.5, 2.5), 0.0);
    put(&mut test, "Coral", vec2(16.5, 2.5), 0.0);
    for size in [uvec2(480, 270), uvec2(3840, 2160)] {
        test.resize(size);
        let views = test.draw().unwrap();
        let sizes = views.iter().flat_map(|view| view.commands()).map(|command| command.bounds().size());
        assert_eq!(sizes.filter(|size| size.abs_diff_eq(vec2(36.0, 6.0), 0.01)).count(), 4);
    }
}

#[test]
fn a_pad_drops_in_aims_with_its_stick_and_rumbles_when_it_is_hit() {
    let mut test = duel();
    test.pick_up(0);
    test.run(100).unwrap();
    put(&mut test, "Amber", vec2(19.5, 2.5), 0.0);
    put(&mut test, "Coral", vec2(16.5, 2.5), 0.0);
    test.take_rumbles();
    hold(&mut test, Key::Space, 14);
    assert_eq!(test.take_rumbles().len(), 1);

    test.act([Pad::RightStickLeft, Pad::RightTrigger].map(|part| InputEvent::Pad(PadId(0), part, 1.0)));
    run_until(&mut test, 200, |test| referee(test).scores[2].knockouts == 1);
}

#[test]
fn a_shot_is_heard_from_its_own_side() {
    let mut test = open_arena(overrides(1, 0), |_| {});
    test.game_mut().bus(Bus::MUSIC).set_volume(0.0, 0.0);
    test.listen(260).unwrap();
    // The barrel is to the right.
    put(&mut test, "Coral", vec2(26.0, 6.5), 0.0);
    let barrel = test.game().scene.tagged("Barrel").next().unwrap();
    test.game_mut().scene.node_mut(barrel).unwrap().teleport(vec2(34.0, 6.5) * CELL);
    test.press(Key::Space);
    let energy: Vec2 = test.listen(90).unwrap().into_iter().map(|sample| Vec2::from(sample).powf(2.0)).sum();
    assert!(energy.y > 1.5 * energy.x, "{energy}");
}
