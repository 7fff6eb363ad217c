//! Cellar, played by pads and by bots.

use std::fs;

use cellar::{Counts, FLOORS, Hero, Item, Monster, Quest, Stage};
use fanlight::{InputEvent, PadFamily, PadId, Pathfinder, prelude::*, testing::Headless};

use super::{FADE, assert_golden, run_until, shows};
use crate::{
    couch::Hands,
    programs::{CELLAR, succeed},
    support::warnings_about,
};

fn open(counts: Option<Counts>, configure: impl FnOnce(&mut Options)) -> Headless {
    let mut test = super::open(cellar::TITLE, configure);
    cellar::setup(test.game_mut(), counts).unwrap();
    test.run(1).unwrap();
    test
}

fn quest(test: &Headless) -> Quest {
    *test.game().resource()
}

/// Returns a seat's hero, with its floor and its position.
fn hero(test: &Headless, seat: usize) -> (&Hero, usize, Vec2) {
    let find = |(floor, name)| {
        let scene = test.game().scene_named(name)?;
        let (handle, hero) = scene.iter::<Hero>().find(|(_, hero)| hero.seat == seat)?;
        Some((hero, floor, scene.node(handle)?.position()))
    };
    FLOORS.into_iter().enumerate().find_map(find).unwrap()
}

fn taps(test: &mut Headless, pad: usize, parts: &[Pad]) {
    parts.iter().for_each(|&part| test.tap_pad(pad, part));
}

fn push(test: &mut Headless, pad: usize, stick: Vec2, attacks: bool) {
    let levels = [-stick.y, -stick.x, stick.y, stick.x].map(|level| level.max(0.0));
    let parts = Pad::LEFT_STICK.into_iter().zip(levels).chain([(Pad::West, f32::from(attacks))]);
    parts.for_each(|(part, level)| test.input(InputEvent::Pad(PadId(pad), part, level)));
}

/// Walks the heroes of `pads` to the map object called `name`, fighting on the way, and has the first use it.
#[track_caller]
fn go_and_use(test: &mut Headless, pads: &[usize], name: &str) {
    run_until(test, 9000, |test| {
        let mut have_arrived = true;
        for &pad in pads {
            let (hero, floor, position) = hero(test, pad);
            let scene = test.game().scene_named(FLOORS[floor]).unwrap();
            let goal = scene.named(name).unwrap().world_position();
            let monster = Monster::nearest_in_sight(scene, position, 60.0);
            let is_there = position.distance(goal) < 6.0 && monster.is_none() && hero.hearts > 0;
            have_arrived &= is_there;

            let stick = match monster {
                Some(monster) if monster.distance(position) < 22.0 => position - monster,
                Some(_) => Vec2::ZERO,
                None if is_there => Vec2::ZERO,
                None => Pathfinder::new().path(scene, position, goal).unwrap()[0] - position,
            };
            push(test, pad, stick.normalize_or_zero(), monster.is_some());
        }
        have_arrived
    });
    test.tap_pad(pads[0], Pad::South);
}

#[test]
fn two_play_from_the_title_to_the_ending_with_pads_alone() {
    use Pad::{DPadDown as Down, DPadLeft as Left, DPadRight as Right, DPadUp as Up, North, South};
    let mut test = open(None, |options| options.size = uvec2(800, 450));
    test.pick_up(0);
    assert_golden(&mut test, "cellar-title.png");
    test.tap_pad(0, South);
    test.run(FADE).unwrap();

    // The first player becomes the witch, and both enter a name at once.
    test.act([InputEvent::PadConnected(PadId(1), PadFamily::PlayStation)]);
    taps(&mut test, 1, &[South, Down, South, Right, South, Down, Right, Right, Right, South]);
    taps(
        &mut test,
        0,
        &[Right, Right, Down, South, South, Right, Right, Right, South, Left, Left, Left, South],
    );
    assert_golden(&mut test, "cellar-lobby.png");
    taps(&mut test, 0, &[Up, Left, South, Down, South]);
    taps(&mut test, 1, &[Up, Up, Right, Right, South, Down, South]);
    test.run(FADE).unwrap();
    assert_eq!(Vec::from_iter(test.game().players.iter().map(|player| player.name())), ["Ada", "Bo"]);

    go_and_use(&mut test, &[1], "keeper");
    test.run(30).unwrap();
    assert!(shows(&mut test, "Bo! The Slime") && !shows(&mut test, "without it"));
    taps(&mut test, 1, &[South; 5]);
    assert!(shows(&mut test, "Hold Square to fight"));
    assert_golden(&mut test, "cellar-dialogue.png");
    test.tap_pad(1, South);

    go_and_use(&mut test, &[0, 1], "key");
    assert_eq!(quest(&test).stage, Stage::OpenGate);
    go_and_use(&mut test, &[0, 1], "stairs");
    assert_eq!([0, 1].map(|seat| hero(&test, seat).1), [1, 0]);

    // One looks in the bag on the lower floor, while the other walks about upstairs.
    test.run(FADE).unwrap();
    taps(&mut test, 0, &[North, Right]);
    let before = [0, 1].map(|seat| hero(&test, seat).2);
    push(&mut test, 1, Vec2::NEG_X, false);
    test.run(20).unwrap();
    assert!(hero(&test, 0).2 == before[0] && hero(&test, 1).2.x < before[1].x - 10.0);
    assert_golden(&mut test, "cellar-bag.png");
    test.tap_pad(0, South);
    assert_eq!(hero(&test, 0).0.bag, [Item::Bread]);

    go_and_use(&mut test, &[1], "stairs");
    go_and_use(&mut test, &[0, 1], "gate");
    go_and_use(&mut test, &[1, 0], "lantern");
    assert_eq!(quest(&test).stage, Stage::Return);
    go_and_use(&mut test, &[0, 1], "stairs");
    go_and_use(&mut test, &[0], "keeper");
    test.run(70).unwrap();
    assert!(shows(&mut test, "The lantern is home!"));
    assert_golden(&mut test, "cellar-ending.png");

    test.tap_pad(1, South);
    test.run(FADE).unwrap();
    assert_eq!((quest(&test).stage, hero(&test, 0).1, hero(&test, 0).0.bag.len()), (Stage::FindKey, 0, 2));
}

#[test]
fn any_number_of_bots_brings_the_quest_to_an_end_and_a_party_wins() {
    for bots in 1..=4 {
        let mut test = open(Some(Counts { people: 0, bots }), |_| {});
        run_until(&mut test, 30_000, |test| quest(test).stage == Stage::Won || quest(test).lives == 0);
        assert!(bots == 1 || quest(&test).stage == Stage::Won, "{bots} bots: {:?}", quest(&test));
    }
}

#[test]
fn every_screen_is_in_german_with_no_message_missing() {
    warnings_about("");
    let mut test =
        open(Some(Counts { people: 2, bots: 1 }), |options| options.language = Some("de-AT".into()));
    test.tap(Key::Q);
    test.run(FADE).unwrap();
    assert!(shows(&mut test, "Heilt zwei Herzen.") && shows(&mut test, "Spieler 2"));
    assert_golden(&mut test, "cellar-german.png");
    [Key::Q, Key::Escape, Key::S, Key::S, Key::S, Key::Space].into_iter().for_each(|key| test.tap(key));
    assert!(shows(&mut test, "Laufen: hoch"));
    assert_eq!(warnings_about("language de has"), [""; 0]);

    let ids = |path: &str| {
        let text = fs::read_to_string(format!("{}/../{path}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        Vec::from_iter(text.lines().filter_map(|line| Some(line.split_once(" =")?.0.to_owned())))
    };
    let german = ids("samples/cellar/assets/text/de.ftl");
    let english = [ids("samples/cellar/assets/text/en.ftl"), ids("engine/src/language/english.ftl")].concat();
    assert_eq!(Vec::from_iter(english.iter().filter(|id| !german.contains(id))), [""; 0]);
}

#[test]
fn the_program_passes_the_audit_on_both_floors_and_replays_to_the_same_frame() {
    let folder = tempfile::tempdir().unwrap();
    let frames = ["--bots 4 --ticks 2400 --audit --record run.replay", "--replay run.replay --threads 3"]
        .map(|flags| {
            succeed(CELLAR, folder.path(), &format!("--headless --screenshot out.png {flags}"));
            fs::read(folder.path().join("out.png")).unwrap()
        });
    assert!(frames[0] == frames[1]);
}
