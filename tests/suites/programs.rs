//! The samples, run as their users run them.

use std::{
    fs,
    path::Path,
    process::{Command, Output},
};

use fanlight::{
    prelude::*,
    testing::{Golden, differing_pixels},
};
use serde_json::Value;

use crate::support::golden_path;

pub(crate) const ARENA: &str = env!("CARGO_BIN_EXE_arena-under-test");
pub(crate) const CELLAR: &str = env!("CARGO_BIN_EXE_cellar-under-test");
pub(crate) const DERBY: &str = env!("CARGO_BIN_EXE_derby-under-test");
pub(crate) const LINESWEEPER: &str = env!("CARGO_BIN_EXE_linesweeper-under-test");
pub(crate) const MINIMAL: &str = env!("CARGO_BIN_EXE_minimal-under-test");
pub(crate) const OUTPOST: &str = env!("CARGO_BIN_EXE_outpost-under-test");
const STRESS: &str = env!("CARGO_BIN_EXE_stress-under-test");

pub(crate) const VIEWER: &str = env!("CARGO_BIN_EXE_viewer-under-test");

/// The program with no display, in `folder`.
pub(crate) fn command(program: &str, folder: &Path, flags: &str) -> Command {
    let mut command = Command::new(program);
    command
        .current_dir(folder)
        .args(flags.split_whitespace())
        .envs(["XDG_RUNTIME_DIR", "XDG_CONFIG_HOME", "XDG_DATA_HOME"].map(|name| (name, folder)));
    for name in ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET", "RUST_LOG"] {
        command.env_remove(name);
    }
    command
}

/// Sends a signal, such as `TERM`, to a process that the test has started.
#[cfg(target_os = "linux")]
#[track_caller]
pub(crate) fn send_signal(process: u32, signal: &str) {
    assert!(
        Command::new("sh").args(["-c", &format!("kill -{signal} {process}")]).status().unwrap().success()
    );
}

#[track_caller]
pub(crate) fn succeed(program: &str, folder: &Path, flags: &str) -> String {
    let Output { status, stdout, stderr } = command(program, folder, flags).output().unwrap();
    assert!(status.success(), "{flags}: {}", String::from_utf8_lossy(&stderr));
    String::from_utf8(stdout).unwrap()
}

#[track_caller]
pub(crate) fn assert_fails(command: &mut Command, code: i32, advice: &str) {
    let output = command.output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(code), "{command:?}: {message}");
    assert!(message.contains(advice) && !message.contains("panicked"), "{command:?}: {message}");
    assert_eq!(message.matches("error:").count(), 1, "{message}");
}

#[test]
fn arena_has_four_different_panes_whatever_the_threads_and_culling_and_passes_the_audit() {
    let folder = tempfile::tempdir().unwrap();
    let files = ["", "--threads 1", "--threads 4", "--no-cull", "--audit"].map(|extra| {
        succeed(
            ARENA,
            folder.path(),
            &format!("--headless --bots 4 --split grid --ticks 600 --screenshot out.png {extra}"),
        );
        fs::read(folder.path().join("out.png")).unwrap()
    });
    assert!(files.iter().all(|file| *file == files[0]));

    // The middle of each pane, away from its HUD.
    let image = Image::load(folder.path().join("out.png")).unwrap();
    let middle = |pane: u32| {
        image.cropped(PixelRect::new(pane % 2 * 640 + 170, pane / 2 * 360 + 70, 300, 220)).unwrap()
    };
    for (a, b) in (0..4).flat_map(|a| (0..a).map(move |b| (a, b))) {
        assert!(differing_pixels(&middle(a), &middle(b), 8) > 2000, "panes {a} and {b} look alike");
    }
}

#[test]
fn a_dynamic_split_passes_the_audit_and_replays_to_the_same_frame_whatever_the_flags() {
    let folder = tempfile::tempdir().unwrap();
    let runs = [
        "--bots 4 --split dynamic --seed 5 --ticks 500 --audit --record match.replay",
        "--replay match.replay --threads 3",
        "--replay match.replay --no-cull --seed 6 --bots 2",
    ];
    let results = runs.map(|flags| {
        let scores = succeed(ARENA, folder.path(), &format!("--headless --screenshot out.png {flags}"));
        (scores, fs::read(folder.path().join("out.png")).unwrap())
    });
    assert!(results.iter().all(|result| *result == results[0]));
    assert_fails(
        &mut command(MINIMAL, folder.path(), "--headless --replay match.replay"),
        1,
        "a replay of \"Arena\"",
    );
}

fn audit_a_minute(program: &str) -> String {
    succeed(program, tempfile::tempdir().unwrap().path(), "--headless --bots 4 --ticks 3600 --audit")
}

#[test]
fn arena_passes_the_audit_for_a_minute_with_four_bots() {
    assert!(audit_a_minute(ARENA).matches("knockouts").count() >= 4);
}

#[test]
fn linesweeper_passes_the_audit_for_a_minute_with_four_bots() {
    assert_eq!(audit_a_minute(LINESWEEPER).matches("lines").count(), 4);
}

#[test]
fn the_samples_first_frames_match_their_golden_images() {
    let folder = tempfile::tempdir().unwrap();
    for (program, flags, name) in [
        (ARENA, "--players 3 --split grid --map cryo", "arena-grid.png"),
        (LINESWEEPER, "--players 1", "linesweeper-solo.png"),
        (MINIMAL, "", "minimal.png"),
    ] {
        succeed(
            program,
            folder.path(),
            &format!("--headless --ticks 10 --size 800x450 --audit --screenshot out.png {flags}"),
        );
        Golden::new(golden_path(name)).assert(&Image::load(folder.path().join("out.png")).unwrap());
    }
}

#[test]
fn stats_hold_ticks_times_and_each_view() {
    let folder = tempfile::tempdir().unwrap();
    succeed(ARENA, folder.path(), "--headless --bots 3 --split grid --ticks 20 --stats stats.json");
    let stats: Value = serde_json::from_slice(&fs::read(folder.path().join("stats.json")).unwrap()).unwrap();
    assert_eq!((&stats["version"], &stats["ticks"]), (&1.into(), &20.into()));
    assert!(stats["total_ms"]["update"].as_f64().unwrap() > 0.0);
    let views = stats["views"].as_array().unwrap();
    assert_eq!(views.len(), 5, "the map, the ticker and three panes");
    assert!(
        views[2..]
            .iter()
            .all(|view| view["visible"].as_u64().unwrap() > 2 && view["draw_calls"].as_u64().unwrap() <= 6),
        "{stats}"
    );
}

#[test]
fn stress_draws_the_frames_that_bevy_draws() {
    let folder = tempfile::tempdir().unwrap();
    for (scenario, extra) in
        [("couch", ""), ("couch", "--nodes"), ("swarm", ""), ("swarm", "--nodes"), ("mixed", "")]
    {
        succeed(STRESS, folder.path(), &format!("{scenario} --frames 20 --screenshot out.png {extra}"));
        let golden = Golden::new(golden_path(&format!("peers/{}.png", scenario.replace("mixed", "swarm"))))
            .with_tolerance(0, 0.002);
        golden.never_blessed().assert(&Image::load(folder.path().join("out.png")).unwrap());
    }
}

#[test]
fn stress_reports_every_scene_as_a_line_of_json() {
    let folder = tempfile::tempdir().unwrap();
    let scenes = [
        ("couch", 1200.0),
        ("world", 9400.0),
        ("swarm", 24e3),
        ("crowd", 100e3),
        ("sixteen", 22e3),
        ("tree", 24e3),
        ("churn", 24e3),
        ("mixed", 24e3),
        ("wake", 9400.0),
        ("tiles", 11.6e3),
        ("sparks", 24e3),
        ("zoom", 1000.0),
    ];
    for (scenario, sprites) in scenes {
        let output =
            succeed(STRESS, folder.path(), &format!("{scenario} --frames 2 --backend noop --threads 2"));
        let line: Value = serde_json::from_str(output.lines().last().unwrap()).unwrap();
        assert_eq!([&line["engine"], &line["scenario"], &line["backend"]], ["fanlight", scenario, "noop"]);
        assert!(
            ["mean_ms", "median_ms", "p99_ms", "upload_ms"]
                .iter()
                .all(|key| line[key].as_f64().unwrap() > 0.0)
        );
        assert!((line["sprites"].as_f64().unwrap() / sprites - 1.0).abs() < 0.06, "{line}");
        assert_eq!(line["draw_calls"], 2, "{line}");
    }
}

#[test]
fn the_horde_is_the_same_on_one_thread_and_without_culling() {
    let folder = tempfile::tempdir().unwrap();
    let pictures = ["--threads 1", "--threads 3 --no-cull"].map(|flags| {
        succeed(
            STRESS,
            folder.path(),
            &format!("horde --frames 1 --size 320x180 --screenshot out.png {flags}"),
        );
        fs::read(folder.path().join("out.png")).unwrap()
    });
    assert!(pictures[0] == pictures[1] && pictures[0].len() > 10_000);
}

#[test]
fn each_view_of_the_city_sees_about_5000_meshes_in_32_draw_calls_at_most_however_large_it_is() {
    let folder = tempfile::tempdir().unwrap();
    for times in [1, 3] {
        let output =
            succeed(STRESS, folder.path(), &format!("city --frames 2 --backend noop --times {times}"));
        let line: Value = serde_json::from_str(output.lines().last().unwrap()).unwrap();
        assert!((line["sprites"].as_f64().unwrap() / 20e3 - 1.0).abs() < 0.06, "{line}");
        assert!(line["pictures"] == 4 && line["draw_calls"].as_u64().unwrap() <= 32, "{line}");
    }
}

#[test]
fn each_view_of_the_troupe_sees_most_of_its_200_characters() {
    let folder = tempfile::tempdir().unwrap();
    let output = succeed(STRESS, folder.path(), "troupe --frames 2 --backend noop");
    let line: Value = serde_json::from_str(output.lines().last().unwrap()).unwrap();
    assert!((600..=804).contains(&line["sprites"].as_u64().unwrap()) && line["pictures"] == 4, "{line}");
}

#[test]
fn the_hills_draw_about_as_much_when_they_are_larger_and_the_walkers_are_in_sight() {
    let folder = tempfile::tempdir().unwrap();
    let [small, large, walkers] = ["hills", "hills --times 4", "walkers"].map(|scene| {
        let output = succeed(STRESS, folder.path(), &format!("{scene} --frames 2 --backend noop"));
        serde_json::from_str::<Value>(output.lines().last().unwrap()).unwrap()["sprites"].as_f64().unwrap()
    });
    assert!(
        small > 100.0 && (large / small - 1.0).abs() < 0.3 && walkers > 300.0,
        "{small} {large} {walkers}"
    );
}

#[test]
fn bad_flags_exit_with_2_and_say_what_is_allowed() {
    let folder = tempfile::tempdir().unwrap();
    for (program, flags, advice) in [
        (ARENA, "--size 0x720", "from 1 to 16384"),
        (ARENA, "--size 99999x720", "from 1 to 16384"),
        (ARENA, "--threads 0", "from 1 to 256"),
        (ARENA, "--players 3 --bots 6", "add up to"),
        (ARENA, "--map moon", "foundry, cryo"),
        (LINESWEEPER, "--players 3 --bots 3", "add up to"),
        (DERBY, "--players 2 --bots 3", "add up to"),
        (CELLAR, "--players 2 --bots 3", "add up to"),
        (OUTPOST, "--players 2 --bots 3", "add up to"),
        (STRESS, "city --nodes", "for 2D scenes"),
        (STRESS, "sofa", "couch"),
        (STRESS, "couch --frames 0", "--frames"),
        (STRESS, "couch --ticks 5", "--window"),
    ] {
        assert_fails(&mut command(program, folder.path(), flags), 2, advice);
    }
}

#[test]
fn a_path_that_cannot_be_written_is_named_before_the_game_runs() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("kept.png"), "earlier").unwrap();
    for flags in ["--screenshot missing/out.png", "--screenshot kept.png --stats missing/out.png"] {
        assert_fails(
            &mut command(ARENA, folder.path(), &format!("--headless {flags}")),
            1,
            "missing/out.png",
        );
    }
    assert_fails(
        &mut command(STRESS, folder.path(), "couch --frames 1 --screenshot missing/out.png"),
        1,
        "missing/out.png",
    );
    assert_eq!(fs::read(folder.path().join("kept.png")).unwrap(), b"earlier");
}

#[cfg(target_os = "linux")]
#[test]
fn no_display_and_no_adapter_each_give_advice() {
    let folder = tempfile::tempdir().unwrap();
    assert_fails(&mut command(ARENA, folder.path(), ""), 1, "pass --headless");

    let mut without_driver = command(ARENA, folder.path(), "--headless --ticks 1 --screenshot out.png");
    without_driver
        .env("WGPU_BACKEND", "vulkan")
        .envs(["VK_ICD_FILENAMES", "VK_DRIVER_FILES"].map(|name| (name, "none.json")));
    assert_fails(&mut without_driver, 1, "mesa-vulkan-drivers");
    assert!(!folder.path().join("out.png").exists());
}

/// A software device has the process's own memory, so a limit on that is one on the device's.
#[cfg(target_os = "linux")]
#[test]
fn running_out_of_graphics_memory_is_a_clear_error() {
    let folder = tempfile::tempdir().unwrap();
    let mut limited = command("sh", folder.path(), "-c");
    limited.arg(format!(
        "ulimit -d 900000; exec '{MINIMAL}' --headless --ticks 1 --size 16384x16384 --screenshot out.png"
    ));
    let drivers = fs::read_dir("/usr/share/vulkan/icd.d").unwrap().map(|entry| entry.unwrap().path());
    let software =
        std::env::join_paths(drivers.filter(|path| path.to_string_lossy().contains("lvp"))).unwrap();
    limited.env("WGPU_BACKEND", "vulkan").env("VK_ICD_FILENAMES", software).env("LP_NUM_THREADS", "2");
    assert_fails(&mut limited, 1, "the graphics device ran out of memory");
}
