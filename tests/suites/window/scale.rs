//! The size that a window opens at on Wayland, and the fallback to X11.

use std::{path::Path, process::Command};

use fanlight::prelude::*;

use super::{
    RIG, VULKAN,
    compositor::{self, SOCKET},
    desktop::{Desktop, Running},
};
use crate::programs::command;

/// A compositor with one output of scale 2, on which windows choose their own size.
fn compositor(folder: &Path, size: UVec2) -> Running {
    let settings = format!(
        "default_floating_border none\nfor_window [title=.*] floating enable\noutput * mode {}x{} scale 2",
        size.x, size.y
    );
    compositor::start(folder, &settings, None)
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
    let mut desktop = Desktop::start_with(RIG, "--size 160x90", VULKAN, |game, folder, _| {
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
