//! Gamepads, through the real gilrs-core, on mock device files. Their layouts are inferred from SDL's database.

use std::{
    fs::{self, File},
    io::Write,
    process::Command,
    thread,
    time::Duration,
};

use x11rb::protocol::{
    screensaver::{ConnectionExt as _, State},
    xproto::{Blanking, ConnectionExt as _, Exposures},
};

use super::{RIG, VULKAN, desktop::Desktop};
use crate::programs::send_signal;

const KEY: u16 = 1;
const AXIS: u16 = 3;
const BUTTON_A: u16 = 304;
const BUTTON_X: u16 = 307;

/// The buttons and axes of a kind of pad, as `mock_evdev.c` reads them.
const XBOX_USB: &str = "11 304 305 307 308 310 311 314 315 316 317 318 \
    0 -32768 32767  1 -32768 32767  2 0 1023  3 -32768 32767  4 -32768 32767  5 0 1023  16 -1 1  17 -1 1";
const XBOX_BLUETOOTH: &str = "17 158 172 304 305 306 307 308 309 310 311 312 313 314 315 316 317 318 \
    0 0 65535  1 0 65535  2 0 65535  5 0 65535  9 0 1023  10 0 1023  16 -1 1  17 -1 1";
const BYTE_AXES: &str = "14 304 305 306 307 308 309 310 311 312 313 314 315 316 317 \
    0 0 255  1 0 255  2 0 255  3 0 255  5 0 255  16 -1 1  17 -1 1";

fn start(mappings: &str) -> Desktop {
    let mut desktop = Desktop::start_with(RIG, "--size 160x90", VULKAN, |game, folder, _| {
        let source = concat!(env!("CARGO_MANIFEST_DIR"), "/suites/window/mock_evdev.c");
        let library = folder.join("mock_evdev.so");
        assert!(
            Command::new("cc")
                .args(["-shared", "-fPIC", source, "-ldl", "-o"])
                .arg(&library)
                .status()
                .unwrap()
                .success()
        );
        fs::create_dir(folder.join("input")).unwrap();
        game.env("LD_PRELOAD", library)
            .env("GILRS_DISABLE_UDEV", "1")
            .env("SDL_GAMECONTROLLERCONFIG", mappings);
    });
    desktop.wait_for_status("people 1");
    desktop
}

struct MockPad(File);

impl MockPad {
    /// `model` is the bus, the vendor, the product and the version.
    fn plug(desktop: &Desktop, number: usize, model: &str, inputs: &str) -> Self {
        let folder = desktop.folder.path();
        fs::write(folder.join(format!("event{number}.txt")), format!("{model} {inputs}")).unwrap();
        let pipe = folder.join(format!("input/event{number}"));
        assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
        Self(File::options().read(true).write(true).open(pipe).unwrap())
    }

    fn send(&mut self, kind: u16, code: u16, value: i32) {
        let time = [0; 2 * size_of::<usize>()];
        self.0
            .write_all(&[&time[..], &kind.to_ne_bytes(), &code.to_ne_bytes(), &value.to_ne_bytes()].concat())
            .unwrap();
    }

    fn tap(&mut self, button: u16) {
        self.send(KEY, button, 1);
        self.send(KEY, button, 0);
    }
}

fn unplug(desktop: &Desktop, number: usize) {
    fs::remove_file(desktop.folder.path().join(format!("input/event{number}"))).unwrap();
}

#[test]
fn pads_that_arrive_or_leave_together_are_all_noticed() {
    let mut desktop = start("");
    send_signal(desktop.process(), "STOP");
    let mut pads = [0, 1, 2, 3].map(|number| MockPad::plug(&desktop, number, "3 45e b12 515", XBOX_USB));
    send_signal(desktop.process(), "CONT");
    pads.iter_mut().for_each(|pad| pad.tap(BUTTON_A));
    desktop.wait_for_status("people 5");

    send_signal(desktop.process(), "STOP");
    (0..3).for_each(|number| unplug(&desktop, number));
    send_signal(desktop.process(), "CONT");
    desktop.wait_until("three are unplugged", |desktop| desktop.status().matches("Unplugged").count() == 3);
    pads[3].send(AXIS, 0, 32_767);
    desktop.wait_for_status("Left stick: [1, 0] [0, 0] 0 false");
}

#[test]
fn each_pad_is_read_as_its_mapping_or_its_models_says() {
    // Steam's identifiers have a checksum of the name after the bus.
    let mut desktop =
        start("0300abcd5e0400008e02000010010000,Swapped,a:b0,x:b3,leftx:a1~,righty:a0,platform:Linux,");
    let usb = [(KEY, BUTTON_X, 1), (AXIS, 3, 32_767), (AXIS, 5, 1023)];
    let bluetooth = [(KEY, BUTTON_X, 1), (AXIS, 2, 65_535), (AXIS, 9, 1023)];
    let as_meant = "[0, 0] [1, 0] 1 true";
    let cases = [
        ("3 45e b12 518", XBOX_USB, BUTTON_A, usb, as_meant),
        ("5 45e b13 523", XBOX_BLUETOOTH, BUTTON_A, bluetooth, as_meant),
        ("5 45e 2fd 1131", XBOX_BLUETOOTH, BUTTON_A, bluetooth, as_meant),
        ("3 1234 1 1", XBOX_USB, BUTTON_A, usb, as_meant),
        ("5 1234 2 1", XBOX_BLUETOOTH, BUTTON_A, bluetooth, as_meant),
        // A Switch 2 Pro, a right Joy-Con, and a Cyborg V3 with each trigger.
        (
            "3 57e 2069 111",
            BYTE_AXES,
            BUTTON_A,
            [(AXIS, 1, 255), (AXIS, 3, 0), (KEY, 306, 1)],
            "[0, -1] [0, 1] 0 true",
        ),
        (
            "5 57e 2007 8001",
            BYTE_AXES,
            305,
            [(AXIS, 0, 128), (AXIS, 1, 255), (KEY, 304, 1)],
            "[-1, 0] [0, 0] 0 true",
        ),
        (
            "3 6a3 f622 111",
            BYTE_AXES,
            305,
            [(AXIS, 3, 255), (AXIS, 3, 0), (KEY, 304, 1)],
            "[0, 0] [0, 0] 1 true",
        ),
        (
            "3 6a3 f622 111",
            BYTE_AXES,
            305,
            [(AXIS, 3, 0), (AXIS, 3, 255), (KEY, 304, 1)],
            "[0, 0] [0, 0] -1 true",
        ),
        (
            "3 45e 28e 110",
            XBOX_USB,
            BUTTON_A,
            [(AXIS, 1, 32_767), (AXIS, 0, 32_767), (KEY, 308, 1)],
            "[-1, 0] [0, 1] 0 true",
        ),
    ];
    for (number, (model, inputs, south, events, expected)) in cases.into_iter().enumerate() {
        let mut pad = MockPad::plug(&desktop, number, model, inputs);
        pad.tap(south);
        desktop.wait_for_status("Left stick: [0, 0] [0, 0] 0 false");
        events.into_iter().for_each(|(kind, code, value)| pad.send(kind, code, value));
        desktop.wait_for_status(&format!("Left stick: {expected}"));
        unplug(&desktop, number);
        desktop.wait_for_status("Unplugged");
    }
}

#[test]
fn the_screen_saver_stays_away_while_a_pad_is_in_use() {
    let mut desktop = start("");
    let is_saving = |desktop: &mut Desktop| {
        desktop.connection.screensaver_query_info(desktop.window).unwrap().reply().unwrap().state
            == u8::from(State::ON)
    };
    desktop
        .connection
        .set_screen_saver(3, 0, Blanking::PREFERRED, Exposures::ALLOWED)
        .unwrap()
        .check()
        .unwrap();
    desktop.wait_until("the screen saver starts with no pad", is_saving);

    MockPad::plug(&desktop, 0, "3 45e b12 515", XBOX_USB).tap(BUTTON_A);
    desktop.wait_until("the pad ends it", |desktop| !is_saving(desktop));
    for _ in 0..40 {
        thread::sleep(Duration::from_millis(100));
        assert!(!is_saving(&mut desktop));
    }
}
