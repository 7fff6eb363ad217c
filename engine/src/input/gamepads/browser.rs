//! A browser's gamepads. The browser maps each pad to its standard layout, and shows none until one is pressed.
//!
//! gilrs-core is not used here, because it cannot rumble in a browser.

use std::collections::BTreeMap;

use wasm_bindgen::prelude::*;

use super::family_of;
use crate::input::devices::{InputEvent, Pad, PadId, Rumble};

/// The buttons of the standard layout, by their index.
const BUTTONS: [Pad; 16] = [
    Pad::South,
    Pad::East,
    Pad::West,
    Pad::North,
    Pad::LeftBumper,
    Pad::RightBumper,
    Pad::LeftTrigger,
    Pad::RightTrigger,
    Pad::Select,
    Pad::Start,
    Pad::LeftStickPress,
    Pad::RightStickPress,
    Pad::DPadUp,
    Pad::DPadDown,
    Pad::DPadLeft,
    Pad::DPadRight,
];

/// The negative and the positive half of each axis of the standard layout.
const AXES: [[Pad; 2]; 4] = [
    [Pad::LeftStickLeft, Pad::LeftStickRight],
    [Pad::LeftStickUp, Pad::LeftStickDown],
    [Pad::RightStickLeft, Pad::RightStickRight],
    [Pad::RightStickUp, Pad::RightStickDown],
];

#[wasm_bindgen(module = "/src/input/gamepads/browser.js")]
extern "C" {
    #[wasm_bindgen(js_name = connectedPads)]
    fn connected_pads() -> Vec<web_sys::Gamepad>;

    #[wasm_bindgen(js_name = vendorOf)]
    fn vendor_of(pad: &web_sys::Gamepad) -> Option<u16>;

    fn rumble(index: u32, strength: f32, seconds: f32);
}

pub(crate) struct Gamepads {
    /// The connected pads, by the browser's index.
    pads: BTreeMap<u32, OpenPad>,
    /// The number of pads that have ever been connected.
    connections: usize,
}

struct OpenPad {
    id: PadId,
    /// The last reported level of each part that has been pressed.
    levels: BTreeMap<Pad, f32>,
}

impl Gamepads {
    pub(crate) fn open() -> Option<Self> {
        Some(Self { pads: BTreeMap::new(), connections: 0 })
    }

    pub(crate) fn poll(&mut self, mut report: impl FnMut(InputEvent)) {
        let connected = connected_pads();
        for (_, pad) in self.pads.extract_if(.., |&index, _| connected.iter().all(|it| it.index() != index)) {
            report(InputEvent::PadDisconnected(pad.id));
        }

        for device in connected {
            let pad = self.pads.entry(device.index()).or_insert_with(|| {
                let id = PadId(self.connections);
                self.connections += 1;
                report(InputEvent::PadConnected(id, family_of(vendor_of(&device))));
                OpenPad { id, levels: BTreeMap::new() }
            });

            for (part, level) in levels(&device) {
                if pad.levels.insert(part, level).unwrap_or(0.0) != level {
                    report(InputEvent::Pad(pad.id, part, level));
                }
            }
        }
    }

    pub(crate) fn rumble(&mut self, Rumble { pad, strength, seconds }: Rumble) {
        if let Some((&index, _)) = self.pads.iter().find(|(_, open)| open.id == pad) {
            rumble(index, strength, seconds);
        }
    }
}

/// Returns how far each part of a pad is pressed, from 0 to 1.
fn levels(device: &web_sys::Gamepad) -> impl Iterator<Item = (Pad, f32)> {
    let buttons =
        device.buttons().into_iter().map(|it| it.unchecked_into::<web_sys::GamepadButton>().value() as f32);
    let positions = device.axes().into_iter().map(|it| it.as_f64().unwrap_or(0.0) as f32);
    let halves = AXES
        .into_iter()
        .zip(positions)
        .flat_map(|(parts, position)| parts.into_iter().zip([-position, position]));
    BUTTONS.into_iter().zip(buttons).chain(halves).map(|(part, level)| (part, level.clamp(0.0, 1.0)))
}
