//! A private Wayland compositor.

use std::{
    fs,
    os::unix::{
        fs::{MetadataExt, chown},
        process::CommandExt,
    },
    path::Path,
    process::{Command, Stdio},
    thread,
    time::Duration,
};

use super::desktop::Running;
use crate::programs::command;

const NOBODY: u32 = 65_534;
/// The name that sway gives its socket in an empty folder.
pub(super) const SOCKET: &str = "wayland-1";

/// Starts sway with these `settings`, and with its socket in `folder`. Its one output is a window on the X server at
/// `display`, or else is shown nowhere.
pub(super) fn start(folder: &Path, settings: &str, display: Option<&str>) -> Running {
    fs::write(folder.join("sway.conf"), format!("xwayland disable\nswaybg_command -\n{settings}")).unwrap();
    let mut sway = command("sway", folder, "--config sway.conf --unsupported-gpu");
    sway.env("WLR_BACKENDS", if display.is_some() { "x11" } else { "headless" })
        .envs(display.map(|display| ("DISPLAY", display)))
        .env("WLR_RENDERER", "pixman")
        .env("SWAYSOCK", folder.join("sway.sock"))
        .stdout(Stdio::null())
        .stderr(Stdio::null());

    // sway does not run as root.
    if folder.metadata().unwrap().uid() == 0 {
        chown(folder, Some(NOBODY), Some(NOBODY)).unwrap();
        sway.uid(NOBODY).gid(NOBODY);
    }

    let mut sway = Running(sway.spawn().expect("the window suite needs sway; tests/run installs it"));
    while !folder.join(SOCKET).exists() || !folder.join("sway.sock").exists() {
        assert_eq!(sway.0.try_wait().unwrap(), None);
        thread::sleep(Duration::from_millis(10));
    }

    sway
}

/// Runs `swaymsg` on the compositor in `folder`, and returns its answer.
pub(super) fn ask(folder: &Path, request: &str) -> String {
    let output =
        Command::new("swaymsg").args(request.split(' ')).env("SWAYSOCK", folder.join("sway.sock")).output();
    String::from_utf8(output.unwrap().stdout).unwrap()
}
