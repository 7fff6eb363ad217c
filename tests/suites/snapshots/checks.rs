//! The checksum, and `--check-rollback`.

use std::sync::atomic::{AtomicU32, Ordering};

use fanlight::{prelude::*, testing::Headless};
use serde_json::Value;

use crate::couch::{Hands, furnish};
use crate::programs::{ARENA, CELLAR, DERBY, LINESWEEPER, OUTPOST, succeed};

#[derive(Clone, Debug)]
struct Dice(u32);

impl Component for Dice {
    fn tick(&mut self, context: &mut Context) {
        static ROLLS: AtomicU32 = AtomicU32::new(0);
        if context.time() > 0.5 {
            self.0 = ROLLS.fetch_add(1, Ordering::Relaxed);
        }
    }
}

fn checked() -> Headless {
    let mut options = Options::default();
    options.check_rollback = Some(4);
    Headless::new(&options)
}

#[test]
fn the_check_names_the_type_and_the_node_that_depend_on_a_static() {
    let mut test = checked();
    let game = test.game_mut();
    game.capture::<Dice>();
    let dice = game.scene.spawn(Dice(0));
    game.scene.node_mut(dice).unwrap().set_name("die");

    let error = test.run(60).unwrap_err().to_string();
    assert!(
        error.contains("tick 30 was run again, the object suites::snapshots::checks::Dice, on `die`"),
        "{error}"
    );
}

#[test]
fn the_check_finds_a_variable_of_a_closure_and_passes_a_game_that_reads_keys() {
    for hides_state in [false, true] {
        let mut test = checked();
        let node = test.game_mut().scene.spawn_node(Vec2::ZERO);
        let mut presses = 0.0;
        test.game_mut().add_step(Phase::Step, move |game| {
            if game.scene.keyboard().pressed(Key::D) {
                presses += 1.0;
                game.scene
                    .node_mut(node)
                    .unwrap()
                    .translate(Vec2::X * if hides_state { presses } else { 1.0 });
            }
        });

        let result = (0..3).try_for_each(|_| test.hold(&[Key::D], 2));
        match result {
            Ok(()) => {
                assert!(!hides_state && test.game().scene.node(node).unwrap().position() == Vec2::X * 3.0)
            }
            Err(error) => assert!(hides_state && error.to_string().contains("the transform"), "{error}"),
        }
    }
}

#[test]
fn the_checksum_notices_each_kind_of_change_and_ignores_views() {
    let changes: [fn(&mut Game, NodeId); 6] = [
        |game, node| game.scene.node_mut(node).unwrap().get_mut::<Dice>().unwrap().0 += 1,
        |game, node| game.scene.node_mut(node).unwrap().get_mut::<Body>().unwrap().velocity.x = 1e-20,
        |game, node| _ = game.scene.node_mut(node).unwrap().translate(Vec2::X * 1e-20),
        |game, _| _ = game.scene.rng().bits(),
        |game, _| _ = game.resources.insert(Dice(1)),
        |game, _| _ = game.players.add_bot(),
    ];
    let mut test = Headless::default();
    let game = test.game_mut();
    game.capture::<Dice>();
    let node = game.scene.spawn_node(Vec2::ZERO);
    game.scene.attach(node, Dice(0));
    game.scene.attach(node, Body::dynamic());
    let snapshot = game.snapshot().unwrap();
    let checksum = game.checksum();

    for (number, change) in changes.into_iter().enumerate() {
        change(game, node);
        assert_ne!(game.checksum(), checksum, "change {number}");
        game.restore(&snapshot).unwrap();
        game.views.push(View::default());
        assert_eq!(game.checksum(), checksum);
    }
}

#[test]
fn each_sample_passes_the_check_with_the_checksum_that_it_has_at_any_thread_count_and_size() {
    let folder = tempfile::tempdir().unwrap();
    let checksum = |program, flags: &str| {
        succeed(program, folder.path(), &format!("--headless --bots 2 --ticks 300 --stats out.json {flags}"));
        let stats: Value =
            serde_json::from_slice(&std::fs::read(folder.path().join("out.json")).unwrap()).unwrap();
        stats["checksum"].as_str().unwrap().to_owned()
    };
    for program in [ARENA, CELLAR, DERBY, LINESWEEPER, OUTPOST] {
        let plain = checksum(program, "--threads 1 --size 32x32");
        assert_eq!(plain, checksum(program, "--threads 3 --size 48x16 --check-rollback 2"), "{program}");
        if program == ARENA {
            assert_ne!(plain, checksum(program, "--size 32x32 --seed 1"));
        }
    }
}

/// A cosmetic object that counts its own ticks, and so ends early when ticks are run again.
struct Spark(u32);

impl Component for Spark {
    fn tick(&mut self, context: &mut Context) {
        self.0 += 1;
        if self.0 == 9 {
            let node = context.this().id();
            context.destroy(node);
        }
    }
}

#[test]
fn the_check_passes_a_game_with_objects_that_are_left_out_and_changes_between_ticks() {
    let mut test = checked();
    let game = test.game_mut();
    game.leave_out::<Spark>();
    game.capture::<NodeId>();
    game.capture::<u8>();
    game.add_step(Phase::Step, |game| {
        if game.ticks() % 7 == 0 {
            game.scene.spawn(Spark(0));
        }
        let mail = game.scene.events::<u8>().len();
        let newest = game.scene.spawn_node(Vec2::X * mail as f32);
        game.resources.insert(newest);
    });
    test.run(40).unwrap();
    test.game_mut().scene.send(1_u8);
    test.run(40).unwrap();
    test.game_mut().between_ticks(|game| game.scene.send(1_u8));
    test.run(10).unwrap();
    assert_eq!(test.game().ticks(), 90);
}

#[test]
fn the_check_passes_the_pause_menu_while_a_volume_is_changed() {
    let mut test = furnish(checked());
    test.tap(Key::Space);
    test.game_mut().push_state(fanlight::ui::PauseMenu::new());
    test.run(2).unwrap();
    [Key::S, Key::S, Key::A].into_iter().for_each(|key| test.tap(key));
    assert!(test.game().loudness(fanlight::Bus::EFFECTS) < 1.0);
}
