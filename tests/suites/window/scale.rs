//! Displays with a scale factor, and Wayland.

use std::{
    os::unix::{
        fs::{MetadataExt, chown},
        process::CommandExt,
    },
    path::Path,
    process::{Command, Stdio},
    thread,
    time::Duration,
};

use fanlight::prelude::*;

use super::{
    RIG,
    desktop::{Desktop, Running},
};
use crate::programs::command;

const NOBODY: u32 = 65_534;
/// The name that sway gives its socket in an empty folder.
const SOCKET: &str = "wayland-1";

/// A compositor with one output of scale 2, whose socket is in `folder`.
fn compositor(folder: &Path, size: UVec2) -> Running {
    let config = format!(
        "xwayland disable\nswaybg_command -\ndefault_floating_border none\nfor_window [title=.*] floating enable\noutput * mode {}x{} scale 2",
        size.x, size.y
    );
    std::fs::write(folder.join("sway.conf"), config).unwrap();
    let mut sway = command("sway", folder, "--config sway.conf --unsupported-gpu");
    sway.env("WLR_BACKENDS", "headless")
        .env("WLR_RENDERER", "pixman")
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    // sway does not run as root.
    if folder.metadata().unwrap().uid() == 0 {
        chown(folder, Some(NOBODY), Some(NOBODY)).unwrap();
        sway.uid(NOBODY).gid(NOBODY);
    }
    let mut sway = Running(sway.spawn().expect("the window suite needs sway; tests/run installs it"));
    while !folder.join(SOCKET).exists() {
        assert_eq!(sway.0.try_wait().unwrap(), None);
        thread::sleep(Duration::from_millis(10));
    }
    sway
}

fn on_wayland(folder: &Path, flags: &str) -> Command {
    let mut game = command(RIG, folder, &format!("{flags} --ticks 90 --screenshot last.png"));
    game.env("WAYLAND_DISPLAY", SOCKET).env("ALSA_CONFIG_PATH", "none");
    game
}

#[test]
fn on_wayland_the_size_flag_is_in_pixels_and_the_default_grows_as_far_as_it_fits() {
    let folder = tempfile::tempdir().unwrap();
    let _compositor = compositor(folder.path(), uvec2(2000, 1600));
    for (flags, expected) in [("--size 320x180", uvec2(320, 180)), ("", uvec2(1800, 1012))] {
        let output = on_wayland(folder.path(), flags).env("WGPU_BACKEND", "vulkan").output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let size = Image::load(folder.path().join("last.png")).unwrap().size();
        assert!(size.as_vec2().abs_diff_eq(expected.as_vec2(), 2.0), "{size}");
    }
}

#[test]
fn on_wayland_with_no_vulkan_driver_the_game_opens_through_x11() {
    let mut sway = None;
    let mut desktop = Desktop::start_with(RIG, "--size 160x90", "vulkan", |game, folder, _| {
        sway = Some(compositor(folder, uvec2(400, 300)));
        game.env("WAYLAND_DISPLAY", SOCKET)
            .env("VK_DRIVER_FILES", "none")
            .env("VK_ICD_FILENAMES", "none")
            .env_remove("WGPU_BACKEND");
    });
    desktop.wait_for_status("width 160");

    // With no X server either, some versions of Mesa work and others must give advice.
    let output =
        on_wayland(desktop.folder.path(), "--size 160x90").env("WGPU_BACKEND", "gl").output().unwrap();
    let log = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() || log.contains("turn on XWayland"), "{log}");
}
