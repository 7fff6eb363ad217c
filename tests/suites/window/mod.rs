//! Samples in a real window, on X11 and Wayland, with real key presses.

mod compositor;
mod desktop;
mod faults;
mod games;
mod keyboard;
mod online;
mod pads;
mod scale;
mod settings;

use std::time::{Duration, Instant};

use fanlight::{prelude::*, testing::differing_pixels};

use self::desktop::{Desktop, System, on_every_system};
use crate::{
    content::Folder,
    programs::{MINIMAL, VIEWER},
};

const RIG: &str = env!("CARGO_BIN_EXE_rig");
const VULKAN: System = System::X11("vulkan");
const GL: System = System::X11("gl");
const CORAL: Color = Color::hex(0xff5d73);
const COIN: Color = Color::hex(0xffd166);
const SKY: Color = Color::hex(0x4cc9f0);

/// Waits until the window has shown the same picture, with a player in it, for a while.
fn settled(desktop: &mut Desktop) -> Image {
    let mut last = desktop.picture();
    let mut since = Instant::now();
    desktop.wait_until("the picture holds still", |desktop| {
        let picture = desktop.picture();
        if picture != last || !picture.pixels().contains(&CORAL) {
            last = picture;
            since = Instant::now();
        }
        since.elapsed() > Duration::from_millis(700)
    });
    last
}

fn a_game_takes_keys_survives_resizing_and_closes(system: System) {
    let mut desktop = Desktop::start(MINIMAL, "--seed 0 --size 640x360 --screenshot last.png", system);
    let start = settled(&mut desktop);
    assert_eq!(start.size(), uvec2(640, 360));

    desktop.xdotool("keydown d");
    desktop.wait_until("the first player walks", |desktop| desktop.picture() != start);
    desktop.xdotool("keyup d key Return");
    desktop.wait_until("a second joins", |desktop| desktop.picture().pixels().contains(&SKY));
    let before = settled(&mut desktop);

    for size in ["1 1", "900 3", "333 555", "1 1", "640 360"] {
        desktop.xdotool(&format!("windowsize --sync WINDOW {size} sleep 0.2"));
    }
    desktop.wait_until("the picture returns", |desktop| desktop.picture() == before);
    desktop.hide_and_show();
    desktop.wait_until("the picture returns from hiding", |desktop| desktop.picture() == before);

    desktop.click_close();
    desktop.finish();
    let screenshot = Image::load(desktop.folder.path().join("last.png")).unwrap();
    assert_eq!(differing_pixels(&screenshot, &before, 1), 0, "the window shows what a screenshot does");
}

on_every_system!(a_game_takes_keys_survives_resizing_and_closes);

#[test]
fn a_game_takes_keys_survives_resizing_and_closes_on_gl() {
    a_game_takes_keys_survives_resizing_and_closes(GL);
}

fn losing_focus_releases_held_keys(system: System) {
    let mut desktop = Desktop::start(MINIMAL, "--seed 0 --size 480x270", system);
    let start = settled(&mut desktop);
    desktop.xdotool("keydown d");
    desktop.wait_until("the player walks", |desktop| desktop.picture() != start);
    desktop.blur();
    // Had they walked on, the picture would hold still only beyond the last coin.
    assert!(settled(&mut desktop).pixels().contains(&COIN));
    desktop.click_close();
    desktop.finish();
}
on_every_system!(losing_focus_releases_held_keys);

fn the_viewer_pans_zooms_and_shows_a_file_again_when_it_is_saved(system: System) {
    let folder = Folder::new();
    let paint = |color| _ = folder.image("art.png", uvec2(10, 10), |_, _| color);
    paint(Color::RED);
    let mut desktop =
        Desktop::start(VIEWER, &format!("{} --size 400x300", folder.path("art.png").display()), system);
    let area = |desktop: &mut Desktop, color: Color| {
        let picture = desktop.picture();
        let inked = (0..).zip(picture.pixels()).filter(|(_, pixel)| **pixel == color);
        Rect::around(inked.map(|(index, _)| vec2((index % 400) as f32, (index / 400) as f32)))
    };
    let is_at = |color, x: f32, side: f32| {
        move |desktop: &mut Desktop| {
            area(desktop, color)
                .is_some_and(|it| (it.center().x - x).abs() < 1.5 && (it.size().x - side).abs() < 2.0)
        }
    };
    desktop.wait_until("it shows", is_at(Color::RED, 200.0, 270.0));
    desktop.xdotool("mousemove --window WINDOW 200 150 sleep 0.2 mousedown 5");
    desktop.wait_until("it shrinks", is_at(Color::RED, 200.0, 216.0));
    desktop.xdotool("mousedown 1 sleep 0.3 mousemove --window WINDOW 240 150 sleep 0.3 mouseup 1");
    desktop.wait_until("it is dragged", is_at(Color::RED, 240.0, 216.0));
    paint(Color::GREEN);
    desktop.wait_until("it is reloaded", is_at(Color::GREEN, 240.0, 216.0));
    desktop.click_close();
    desktop.finish();
}
on_every_system!(the_viewer_pans_zooms_and_shows_a_file_again_when_it_is_saved);

#[test]
fn each_of_two_windows_shows_its_own_player() {
    for system in [VULKAN, GL] {
        let mut desktop = Desktop::start(MINIMAL, "--size 400x300 --windows 2", system);
        desktop.wait_until("both open", |desktop| desktop.windows().len() == 2);
        let windows = desktop.windows();
        desktop.xdotool(&format!("windowmove --sync {} 500 0 windowfocus --sync WINDOW", windows[1]));
        settled(&mut desktop);
        desktop.xdotool("key Return");
        for (window, color) in windows.into_iter().zip([CORAL, SKY]) {
            desktop.window = window;
            let middle = |desktop: &mut Desktop| {
                desktop.picture().cropped(PixelRect::new(150, 100, 100, 100)).unwrap()
            };
            desktop.wait_until("a player shows", |desktop| middle(desktop).pixels().contains(&color));
        }
        desktop.click_close();
        desktop.finish();
    }
}
