//! The files that a run writes, and a run that the system ends.

use std::fs;

use crate::{
    content::Folder,
    programs::{MINIMAL, VIEWER, assert_fails, command, succeed},
};

#[test]
fn no_output_replaces_an_input_another_output_or_a_newer_or_read_only_file() {
    let folder = Folder::new();
    let here = folder.path("");
    succeed(MINIMAL, &here, "--headless --ticks 9 --record r");
    let replay = fs::read_to_string(folder.path("r")).unwrap();
    fs::hard_link(folder.path("r"), folder.path("link")).unwrap();
    folder
        .write("newer", replay.replace("\"version\":2", "\"version\":99"))
        .write("newer.ron", "(version: 99)");
    folder.write("locked", "").noise("art.png", 2, 2).write("minimal/bindings.ron", "");
    let mut permissions = fs::metadata(folder.path("locked")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(folder.path("locked"), permissions).unwrap();

    let contents = || {
        Vec::from_iter(
            fs::read_dir(&here).unwrap().map(|it| it.unwrap().path()).map(|it| (fs::read(&it).ok(), it)),
        )
    };
    let before = contents();
    for (program, flags, cause) in [
        (MINIMAL, "--replay r --stats r", "cannot write r: --stats and --replay name the same file"),
        (MINIMAL, "--replay r --screenshot link", "--screenshot and --replay name the same file"),
        (MINIMAL, "--record new --stats minimal/../new", "--stats and --record name the same file"),
        (MINIMAL, "--record newer", "cannot write newer: it is of version 99"),
        (MINIMAL, "--stats newer", "cannot write newer: it is of version 99"),
        (MINIMAL, "--record locked", "cannot write locked: it is read-only"),
        (MINIMAL, "--record r --screenshot missing/a.png", "cannot write missing/a.png"),
        (VIEWER, "art.png --screenshot art.png", "--screenshot names a file that the game reads"),
        (VIEWER, "art.png --save newer.ron", "cannot save newer.ron: it is of version 99"),
    ] {
        assert_fails(&mut command(program, &here, &format!("--headless --ticks 1 {flags}")), 1, cause);
        assert_eq!(contents(), before, "{flags}");
    }

    if cfg!(target_os = "linux") {
        assert_fails(
            &mut command(MINIMAL, &here, "--headless --ticks 1 --stats minimal/bindings.ron"),
            1,
            "settings files",
        );
        assert_fails(&mut command(MINIMAL, &here, "--record r"), 1, "cannot open a window");
        assert_eq!(contents(), before);
    }
}

#[cfg(target_os = "linux")]
mod signals {
    use std::{
        os::unix::process::ExitStatusExt,
        process::{Child, Stdio},
        thread,
        time::{Duration, Instant},
    };

    use super::*;
    use crate::programs::send_signal;

    fn wait_for(folder: &Folder, name: &str) {
        let deadline = Instant::now() + Duration::from_secs(60);
        while !folder.path(name).exists() {
            assert!(Instant::now() < deadline, "there is no {name}");
            thread::sleep(Duration::from_millis(5));
        }
    }

    /// `dispositions` are flags of `env`, so that the test does not depend on those that it has inherited.
    fn start(folder: &Folder, dispositions: &str) -> Child {
        let mut game = command("env", &folder.path(""), dispositions);
        game.arg(env!("CARGO_BIN_EXE_rig")).args(["--headless", "--size", "64x64", "--stats", "stats.json"]);
        let game = game.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        wait_for(folder, "status");
        game
    }

    #[test]
    fn a_signal_ends_a_headless_game_in_good_order() {
        for signal in ["TERM", "INT", "HUP"] {
            let folder = Folder::new();
            let game = start(&folder, "--default-signal");
            send_signal(game.id(), signal);
            let output = game.wait_with_output().unwrap();
            assert_eq!((output.status.code(), &*output.stdout), (Some(0), &b"saved\n"[..]), "{signal}");
            assert!(fs::read_to_string(folder.path("stats.json")).unwrap().contains("\"ticks\""));
            // The rig installs no logger.
            assert!(
                String::from_utf8_lossy(&output.stderr)
                    .contains("warn: running headless until the game quits")
            );
        }
    }

    #[test]
    fn a_game_whose_output_has_lost_its_reader_still_ends_in_good_order() {
        let folder = Folder::new();
        let mut game = start(&folder, "--default-signal");
        drop(game.stdout.take());
        send_signal(game.id(), "INT");
        assert_eq!(game.wait().unwrap().code(), Some(0));
        assert!(folder.path("stats.json").exists());
    }

    #[test]
    fn a_second_signal_ends_a_game_that_is_stuck_and_nohup_is_heeded() {
        let folder = Folder::new();
        folder.write("hang at exit", "");
        let mut game = start(&folder, "--default-signal --ignore-signal=HUP");
        send_signal(game.id(), "HUP");
        thread::sleep(Duration::from_millis(200));
        assert!(!folder.path("hanging").exists());

        send_signal(game.id(), "TERM");
        wait_for(&folder, "hanging");
        while game.try_wait().unwrap().is_none() {
            thread::sleep(Duration::from_millis(100));
            send_signal(game.id(), "INT");
            thread::sleep(Duration::from_millis(100));
        }
        assert_eq!(game.wait().unwrap().signal(), Some(2));
    }
}
