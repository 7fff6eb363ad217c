//! Changes to the window at run time, and what a player with no terminal is told.

use std::{fs, os::unix::fs::PermissionsExt, path::Path};

use x11rb::protocol::xproto::{AtomEnum, ConnectionExt, EventMask, GrabMode, GrabStatus};

use super::{
    RIG, VULKAN,
    desktop::{Desktop, System, on_every_system},
};
use crate::{
    couch::fixture,
    programs::{MINIMAL, command},
};

fn is_pointer_free(desktop: &Desktop) -> bool {
    let connection = &desktop.connection;
    let (none, now) = (x11rb::NONE, x11rb::CURRENT_TIME);
    let grab = connection.grab_pointer(
        false,
        desktop.window,
        EventMask::NO_EVENT,
        GrabMode::ASYNC,
        GrabMode::ASYNC,
        none,
        none,
        now,
    );
    let status = grab.unwrap().reply().unwrap().status;
    connection.ungrab_pointer(now).unwrap().check().unwrap();
    status == GrabStatus::SUCCESS
}

#[test]
fn a_game_changes_its_title_icon_size_and_vsync_and_captures_the_mouse_while_it_has_the_focus() {
    let mut desktop = Desktop::start(RIG, "--size 160x90", VULKAN);
    desktop.wait_for_status("width 160");
    desktop.xdotool("mousemove --window WINDOW 50 50 key F7");
    desktop.wait_for_status("width 200");
    assert_eq!(desktop.xdotool("getwindowname WINDOW").trim(), "Rig, changed");

    let name = desktop.connection.intern_atom(false, b"_NET_WM_ICON").unwrap().reply().unwrap().atom;
    let icon = desktop
        .connection
        .get_property(false, desktop.window, name, AtomEnum::ANY, 0, 9)
        .unwrap()
        .reply()
        .unwrap();
    assert_eq!(Vec::from_iter(icon.value32().unwrap()), [1, 1, 0xff10_2030]);

    // The motion goes on after the pointer has reached the window's edge.
    desktop.wait_until("the pointer is held", |desktop| !is_pointer_free(desktop));
    desktop.xdotool("mousemove_relative 300 0 mousemove_relative 300 0");
    desktop.wait_for_status("motion 600\n");

    desktop.blur();
    desktop.wait_until("the pointer is free", |desktop| is_pointer_free(desktop));
}

fn f11_and_alt_enter_switch_full_screen_and_the_choice_is_saved(system: System) {
    let mut desktop = Desktop::start(RIG, "--size 160x90", system);
    desktop.wait_for_status("fullscreen 0");
    for (keys, is_on) in [("key F11", true), ("key alt+Return", false)] {
        desktop.xdotool(keys);
        desktop.wait_for_status(&format!("fullscreen {}", u8::from(is_on)));
        if system != VULKAN {
            let mode = format!("\"fullscreen_mode\": {}", u8::from(is_on));
            desktop.wait_until("the compositor agrees", |it| {
                it.ask_compositor("-t get_tree")
                    .rsplit_once("\"Rig\"")
                    .is_some_and(|(_, window)| window.contains(&mode))
            });
        }

        let saved = fs::read_to_string(desktop.folder.path().join("rig/display.ron")).unwrap();
        assert!(saved.contains(&is_on.to_string()), "{saved}");
    }
    assert!(desktop.status().contains("people 1"), "Enter has joined");
}
on_every_system!(f11_and_alt_enter_switch_full_screen_and_the_choice_is_saved);

#[test]
fn a_saved_size_of_version_1_opens_the_window_unless_a_flag_gives_another() {
    for (flags, width) in [("", "width 300"), ("--size 160x90", "width 160")] {
        let mut desktop = Desktop::start_with(RIG, flags, VULKAN, |_, folder, _| {
            fs::create_dir(folder.join("rig")).unwrap();
            fs::copy(fixture("display-1.ron"), folder.join("rig/display.ron")).unwrap();
        });
        desktop.wait_for_status(width);
    }
}

/// Runs a game that cannot open its display. A stand-in for zenity writes what it is asked to show to the file `shown`.
fn fail_without_a_terminal(folder: &Path, flags: &str) {
    let zenity = folder.join("zenity");
    fs::write(&zenity, "#!/bin/sh\n[ \"$1\" = --version ] && echo 3.44.0 || echo \"$@\" > shown\n").unwrap();
    fs::set_permissions(zenity, fs::Permissions::from_mode(0o755)).unwrap();

    let mut game = command(MINIMAL, folder, flags);
    game.env("PATH", folder).env("WAYLAND_DISPLAY", folder.join("no such display"));
    assert_eq!(game.output().unwrap().status.code(), Some(1));
}

#[test]
fn a_player_with_no_terminal_gets_a_message_box_and_a_log_and_a_script_gets_neither() {
    let folder = tempfile::tempdir().unwrap();
    fail_without_a_terminal(folder.path(), "--ticks 5");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);

    (0..2).for_each(|_| fail_without_a_terminal(folder.path(), ""));
    let shown = fs::read_to_string(folder.path().join("shown")).unwrap();
    let log = Path::new(shown.split_whitespace().find(|word| word.ends_with("log.txt")).unwrap());
    for text in [
        shown.clone(),
        fs::read_to_string(log).unwrap(),
        fs::read_to_string(log.with_file_name("previous-log.txt")).unwrap(),
    ] {
        assert!(text.contains("cannot open a window"), "{text}");
    }
}
