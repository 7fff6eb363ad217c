//! Keyboard layouts and modifiers. xdotool takes a plain number for a key code.

use std::process::Command;

use super::{
    RIG, VULKAN,
    desktop::{Desktop, System, on_every_system},
};

fn set_layout(display: &str, layout: &str) {
    assert!(Command::new("setxkbmap").args(["-display", display, layout]).status().unwrap().success());
}

#[test]
fn prompts_follow_the_layout_from_the_start_and_when_it_changes() {
    let mut desktop =
        Desktop::start_with(RIG, "--size 160x90", VULKAN, |_, _, display| set_layout(display, "fr"));
    desktop.wait_for_status("ZQSD:");

    set_layout(&desktop.display, "us(dvorak)");
    desktop.wait_until("a press shows the new layout", |desktop| {
        desktop.xdotool("key 39");
        desktop.status().contains(",AOE:")
    });
}

fn a_shortcut_types_nothing(system: System) {
    let mut desktop = Desktop::start(RIG, "--size 160x90", system);
    desktop.wait_for_status("WASD:");
    desktop.xdotool("key a alt+x ctrl+v ctrl+1 super+z shift+b");
    desktop.wait_for_status("typed aB\n");
}
on_every_system!(a_shortcut_types_nothing);
