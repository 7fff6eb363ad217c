//! Samples in a real window, under Xvfb, with real key presses.

mod desktop;

use std::time::{Duration, Instant};

use fanlight::{prelude::*, testing::differing_pixels, ui::Theme};

use self::desktop::Desktop;
use crate::{
    content::Folder,
    programs::{ARENA, VIEWER, succeed},
};

const CORAL: Color = Color::hex(0xff5d73);
const SKY: Color = Color::hex(0x4cc9f0);
const DIVIDER: Color = Color::hex(0xd5daf0);
const AMBER: Color = Color::hex(0xffc145);

/// The floor above the first player, which changes only when that player moves.
fn scenery(picture: &Image) -> Image {
    picture.cropped(PixelRect::new(0, 90, 300, 50)).unwrap()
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
    let screenshot = Image::load(desktop.folder.path().join("last.png")).unwrap();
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
fn losing_focus_releases_held_keys_and_the_pause_menu_quits() {
    let mut desktop = Desktop::start(ARENA, "--players 1 --bots 0 --seed 0 --size 480x270", "vulkan");
    let start = settled(&mut desktop);
    // Firing never lets the picture hold still.
    desktop.xdotool("keydown space");
    desktop.wait_until("the player fires", |desktop| desktop.picture() != start);
    desktop.blur();
    settled(&mut desktop);

    desktop.xdotool("keyup space windowfocus --sync WINDOW sleep 0.2 key --delay 200 Escape w space");
    assert!(!desktop.finish().contains(" 0 shots"));
}

#[test]
fn people_join_in_the_lobby_and_drop_in_by_real_keys_and_it_all_replays() {
    let flags = "--seed 0 --size 640x360 --record run.replay --screenshot last.png";
    let mut desktop = Desktop::start(ARENA, flags, "vulkan");
    let shows = |desktop: &mut Desktop, color: Color| desktop.picture().pixels().contains(&color);
    desktop.wait_until("the lobby shows", |desktop| shows(desktop, Theme::default().text));
    for (key, color) in [("Return", CORAL), ("space", SKY)] {
        assert!(!shows(&mut desktop, color));
        desktop.xdotool(&format!("key {key}"));
        desktop.wait_until("a card takes its player's color", |desktop| shows(desktop, color));
    }
    desktop.xdotool("key Return space");
    desktop.wait_until("the match starts, with bots", |desktop| shows(desktop, AMBER));
    let is_split_in_four =
        |desktop: &mut Desktop| [5, 635].map(|x| desktop.picture().pixel(x, 180)) == [DIVIDER; 2];
    assert!(!is_split_in_four(&mut desktop));
    desktop.xdotool("key u");
    desktop.wait_until("a third has a pane", is_split_in_four);

    desktop.click_close();
    let (scores, folder) = (desktop.finish(), desktop.folder.path());
    let log = desktop.log();
    assert_eq!(log.matches("there is no sound device").count(), 1, "{log}");
    assert!(!log.contains("ALSA lib"), "{log}");
    assert_eq!(
        succeed(ARENA, folder, "--headless --replay run.replay --size 640x360 --screenshot again.png"),
        scores
    );
    let [last, again] = ["last.png", "again.png"].map(|name| Image::load(folder.join(name)).unwrap());
    assert_eq!(differing_pixels(&last, &again, 1), 0);
}

#[test]
fn the_viewer_pans_zooms_and_shows_a_file_again_when_it_is_saved() {
    let folder = Folder::new();
    let paint = |color| _ = folder.image("art.png", uvec2(10, 10), |_, _| color);
    paint(Color::RED);
    let mut desktop =
        Desktop::start(VIEWER, &format!("{} --size 400x300", folder.path("art.png").display()), "vulkan");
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

#[test]
fn each_of_two_windows_shows_its_own_player() {
    for backend in ["vulkan", "gl"] {
        let mut desktop = Desktop::start(ARENA, "--players 2 --bots 0 --size 400x300 --windows 2", backend);
        desktop.wait_until("both open", |desktop| desktop.windows().len() == 2);
        let windows = desktop.windows();
        desktop.xdotool(&format!("windowmove --sync {} 500 0", windows[1]));
        for (window, color) in windows.into_iter().zip([CORAL, SKY]) {
            desktop.window = window;
            let middle = |desktop: &mut Desktop| {
                desktop.picture().cropped(PixelRect::new(150, 100, 100, 100)).unwrap()
            };
            desktop.wait_until("a fighter shows", |desktop| middle(desktop).pixels().contains(&color));
        }
        desktop.click_close();
        desktop.finish();
    }
}
