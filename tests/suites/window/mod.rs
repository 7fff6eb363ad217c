//! Arena in a real window, under Xvfb, with real key presses.

mod desktop;

use std::time::{Duration, Instant};

use fanlight::{prelude::*, testing::differing_pixels};

use self::desktop::Desktop;
use crate::programs::ARENA;

const CORAL: Color = Color::hex(0xff5d73);

/// The floor above the first player, which changes only when that player moves.
fn scenery(picture: &Image) -> Image {
    picture.cropped(PixelRect::new(0, 60, 320, 70)).unwrap()
}

/// Waits until the window has shown the same picture, with a fighter in it, for a while.
fn settled(desktop: &mut Desktop) -> Image {
    let (mut last, mut since) = (desktop.picture(), Instant::now());
    desktop.wait_until("the picture holds still", |desktop| {
        let picture = desktop.picture();
        if picture != last || !picture.pixels().contains(&CORAL) {
            (last, since) = (picture, Instant::now());
        }
        since.elapsed() > Duration::from_millis(700)
    });
    last
}

fn play_resize_and_close(backend: &str) {
    let mut desktop =
        Desktop::start(ARENA, "--players 2 --bots 0 --seed 0 --size 640x360 --screenshot last.png", backend);
    let start = settled(&mut desktop);
    assert_eq!(start.size(), uvec2(640, 360));

    desktop.xdotool("keydown d");
    desktop.wait_until("the first player walks", |desktop| scenery(&desktop.picture()) != scenery(&start));
    desktop.xdotool("keyup d key Return");
    let before = settled(&mut desktop);

    for size in ["1 1", "900 3", "333 555", "1 1", "640 360"] {
        desktop.xdotool(&format!("windowsize --sync WINDOW {size} sleep 0.2"));
    }
    desktop.wait_until("the picture returns", |desktop| desktop.picture() == before);
    desktop.xdotool("windowunmap --sync WINDOW sleep 0.3 windowmap --sync WINDOW");
    desktop.wait_until("the picture returns from hiding", |desktop| desktop.picture() == before);

    desktop.click_close();
    let scores = desktop.finish();
    let [coral, sky] = scores.lines().collect::<Vec<_>>()[..] else { panic!("{scores}") };
    assert!(coral.contains(" 0 shots") && !coral.contains(" 0 units"), "{scores}");
    assert!(!sky.contains(" 0 shots") && sky.contains(" 0 units"), "{scores}");
    let screenshot = Image::load_png(desktop.folder.path().join("last.png")).unwrap();
    assert_eq!(differing_pixels(&screenshot, &before, 1), 0, "the window shows what a screenshot does");
}

#[test]
fn arena_takes_keys_survives_resizing_and_closes_on_vulkan() {
    play_resize_and_close("vulkan");
}

#[test]
fn arena_takes_keys_survives_resizing_and_closes_on_gl() {
    play_resize_and_close("gl");
}

#[test]
fn losing_focus_releases_held_keys_and_escape_quits() {
    let mut desktop = Desktop::start(ARENA, "--players 1 --bots 0 --seed 0 --size 480x270", "vulkan");
    let start = settled(&mut desktop);
    // Firing never lets the picture hold still.
    desktop.xdotool("keydown space");
    desktop.wait_until("the player fires", |desktop| desktop.picture() != start);
    desktop.blur();
    settled(&mut desktop);

    desktop.xdotool("keyup space windowfocus --sync WINDOW sleep 0.2 key Escape");
    assert!(!desktop.finish().contains(" 0 shots"));
}
