//! What a game in a window must live through.

use std::{
    fs::{self, File},
    io::Read,
    process::Command,
    thread,
    time::{Duration, Instant},
};

use fanlight::{prelude::*, testing::differing_pixels};

use super::{
    GL, VULKAN,
    desktop::{Desktop, System, on_every_system},
    settled,
};
use crate::programs::send_signal;

fn start(system: System) -> Desktop {
    let mut desktop = Desktop::start(super::RIG, "--size 320x200 --screenshot last.png", system);
    desktop.wait_until("it paints", |desktop| count(desktop, "frames") > 0);
    desktop
}

/// One of the numbers that the game keeps writing.
fn count(desktop: &Desktop, name: &str) -> u64 {
    desktop.status().lines().find_map(|line| line.strip_prefix(name)?.trim().parse().ok()).unwrap_or(0)
}

#[track_caller]
fn wait_for(desktop: &mut Desktop, name: &str, more: u64) {
    let wanted = count(desktop, name) + more;
    desktop.wait_until(&format!("there are {wanted} {name}"), |desktop| count(desktop, name) >= wanted);
}

fn close(mut desktop: Desktop) -> Image {
    desktop.click_close();
    assert_eq!(desktop.finish(), "saved\n");
    assert!(!desktop.log().contains("panicked"), "{}", desktop.log());
    Image::load(desktop.folder.path().join("last.png")).unwrap()
}

fn change_at_random(system: System) {
    let mut desktop = start(system);
    let mut rng = Rng::new(1);
    let mut seated = [true, false, false, false];
    let mut layouts = 0;
    for _ in 0..1000 {
        match rng.index(3) {
            0 => {
                let size = UVec2::from(
                    [(); 2].map(|()| if rng.chance(0.1) { 1 } else { 1 + rng.index(500) as u32 }),
                );
                desktop.resize(size);
                desktop.wait_until("it is resized", |it| {
                    [count(it, "width"), count(it, "height")] == size.to_array().map(u64::from)
                });
            }
            1 => {
                let share = rng.index(4);
                let keys = [["space", "q"], ["Return", "BackSpace"], ["u", "o"], ["KP_Insert", "KP_Delete"]];
                desktop.xdotool(&format!("key {}", keys[share][usize::from(seated[share])]));
                seated[share] ^= true;
                let people = seated.iter().filter(|&&it| it).count() as u64;
                desktop.wait_until("someone comes or goes", |it| count(it, "people") == people);
            }
            _ => {
                layouts += 1;
                desktop.xdotool("key Tab");
                desktop.wait_until("the layout changes", |it| count(it, "layouts") == layouts);
            }
        }
    }
    desktop.resize(uvec2(400, 300));
    desktop.xdotool("key space sleep 0.2 key Return sleep 0.2 key u sleep 0.2 key KP_Insert");
    desktop.wait_until("all have joined", |it| count(it, "people") == 4);
    let shown = settled(&mut desktop);
    assert_eq!(count(&desktop, "devices"), 1);
    // A screenshot is transparent where a window is black.
    let last = close(desktop);
    let last = Image::from_fn(last.size(), |x, y| Color { a: u8::MAX, ..last.pixel(x, y) }).unwrap();
    assert_eq!(differing_pixels(&last, &shown, 1), 0);
}

#[test]
fn a_thousand_resizes_joins_leaves_and_layouts_on_vulkan() {
    change_at_random(VULKAN);
}

#[test]
fn a_thousand_resizes_joins_leaves_and_layouts_on_gl() {
    change_at_random(GL);
}

#[test]
fn a_window_whose_device_is_destroyed_shows_the_same_picture_on_the_next() {
    for system in [VULKAN, GL, System::Wayland(1), System::Wayland(2)] {
        let mut desktop = start(system);
        desktop.xdotool("key Return");
        desktop.wait_until("a second joins", |it| count(it, "people") == 2);
        let before = settled(&mut desktop);
        for devices in 2..=4 {
            desktop.xdotool("key F9");
            desktop.wait_until("it has another device", |it| count(it, "devices") == devices);
            // The window is emptied, so that what it shows next must have been painted anew.
            desktop.hide_and_show();
            desktop.wait_until("the picture returns", |it| it.picture() == before);
        }
        assert_eq!(desktop.log().matches("the graphics device was lost").count(), 3);
        assert_eq!(differing_pixels(&close(desktop), &before, 1), 0);
    }
}

fn a_window_beyond_the_device_s_limit_is_an_error_after_which_the_game_still_saves(system: System) {
    let mut desktop = start(system);
    desktop.resize(uvec2(2050, 10));
    assert_eq!(desktop.finish_with(1), "saved\n");
    assert!(
        desktop
            .log()
            .contains("error: cannot draw 2050x10 pixels: on this device each side must be from 1 to 2048")
    );
}
on_every_system!(a_window_beyond_the_device_s_limit_is_an_error_after_which_the_game_still_saves);

#[test]
fn a_stall_of_ten_seconds_brings_no_avalanche_of_ticks() {
    let mut desktop = start(VULKAN);
    desktop.xdotool("key F8");
    desktop.wait_until("it has stalled", |it| count(it, "stalls") == 1);
    wait_for(&mut desktop, "ticks", 120);
    // A second's worth, and what is made up for after a stall.
    assert!(count(&desktop, "most_ticks_in_a_second") <= 60 + 2 * 8);
    close(desktop);
}

#[test]
fn a_minimized_game_ticks_on_paints_nothing_and_sleeps() {
    for system in [VULKAN, GL] {
        let mut desktop = start(system);
        let before = settled(&mut desktop);
        desktop.set_minimized(true);
        wait_for(&mut desktop, "ticks", 30);
        // A thread that spins is always running or ready to, however busy the machine is.
        let awake = |desktop: &Desktop| {
            let times = fs::read_to_string(format!("/proc/{}/stat", desktop.process())).unwrap();
            times.rsplit(") ").next().unwrap().starts_with('R')
        };
        let frames = count(&desktop, "frames");
        let end = Instant::now() + Duration::from_secs(2);
        let mut looks = Vec::new();
        while Instant::now() < end || looks.len() < 200 {
            looks.push(awake(&desktop));
            thread::sleep(Duration::from_millis(3));
        }
        assert!(looks.iter().filter(|&&it| !it).count() > looks.len() / 4, "it hardly sleeps");
        wait_for(&mut desktop, "ticks", 1);
        assert_eq!(count(&desktop, "frames"), frames);
        desktop.set_minimized(false);
        desktop.wait_until("the picture returns", |it| it.picture() == before);
        close(desktop);
    }
}

/// The device is a pipe, by way of ALSA's own plug-in for files. It fails when nothing reads it.
#[test]
fn a_sound_device_that_comes_goes_and_returns_is_played_on_whenever_it_is_there() {
    let mut desktop = start(VULKAN);
    let excuses = |desktop: &Desktop| desktop.log().matches("there is no sound device").count();
    desktop.wait_until("it says that it is silent", |it| excuses(it) == 1);
    let pipe = desktop.folder.path().join("speakers");
    assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let device =
        format!("pcm.default {{ type file, slave.pcm {{ type null }}, file \"{}\" }}", pipe.display());
    fs::write(desktop.folder.path().join("alsa.conf"), device).unwrap();

    for absences in 2..=3 {
        let pipe = pipe.clone();
        let (hang_up, hung_up) = std::sync::mpsc::channel::<()>();
        let listener = thread::spawn(move || {
            let mut samples = [0; 4096];
            let mut has_heard = false;
            while !has_heard {
                let mut speakers = File::open(&pipe).unwrap();
                while speakers.read_exact(&mut samples).is_ok() {
                    has_heard |= samples != [0; 4096];
                    if has_heard && hung_up.try_recv().is_ok() {
                        break;
                    }
                    thread::sleep(Duration::from_millis(5));
                }
            }
        });
        wait_for(&mut desktop, "ticks", 90);
        hang_up.send(()).unwrap();
        desktop.wait_until("the music is heard", |_| listener.is_finished());
        desktop.wait_until("it says that the device has gone", |it| excuses(it) == absences);
        wait_for(&mut desktop, "ticks", 30);
    }
    close(desktop);
}

#[test]
fn a_game_saves_when_its_display_goes_or_it_is_told_to_end() {
    for system in [VULKAN, GL, System::Wayland(1), System::Wayland(2)] {
        let mut desktop = start(system);
        desktop.kill_server();
        assert_eq!(desktop.finish_with(1), "saved\n");
        assert!(desktop.log().contains("error: the connection to the display was lost"), "{}", desktop.log());
        assert!(desktop.folder.path().join("last.png").exists());

        let mut desktop = start(system);
        send_signal(desktop.process(), "TERM");
        assert_eq!(desktop.finish(), "saved\n");
    }
}

#[test]
fn a_sound_device_that_takes_only_integers_is_played_on() {
    let mut desktop = start(VULKAN);
    let pipe = desktop.folder.path().join("speakers");
    assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let file = format!("type file, slave.pcm {{ type null }}, file \"{}\"", pipe.display());
    let device = format!("pcm.default {{ type linear, slave {{ pcm {{ {file} }}, format S16_LE }} }}");
    fs::write(desktop.folder.path().join("alsa.conf"), device).unwrap();

    // ALSA's converter aborts if the pipe breaks, so the pipe is kept open for as long as the game runs.
    let speakers = File::options().read(true).write(true).open(&pipe).unwrap();
    let mut reader = speakers.try_clone().unwrap();
    let listener = thread::spawn(move || {
        let mut samples = [0; 4096];
        while samples == [0; 4096] {
            reader.read_exact(&mut samples).unwrap();
        }
    });
    desktop.wait_until("the music is heard", |_| listener.is_finished());
    listener.join().unwrap();
    drop(desktop);
}
