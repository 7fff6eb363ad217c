//! Reads the pads on a thread of its own, so that opening a device never stalls a frame.
//!
//! On Linux, gilrs-core takes only one change from its queue each time that it is woken, so of several pads that arrive
//! together it misses all but one. After any change, the reader therefore opens gilrs-core anew, which lists every device.

use std::{
    mem,
    path::PathBuf,
    time::{Duration, Instant},
};

use crossbeam_channel::{Receiver, Sender, TryRecvError};
use gilrs_core::{EvCode, Event, EventType, FfDevice, Gamepad, Gilrs};

use super::{database::Database, inputs::Inputs, mapping::Mapping};
use crate::input::{
    devices::{InputEvent, PadId},
    gamepads::family_of,
};

/// The longest wait for an event, and so how soon the thread ends and how late a scan may be.
const LONGEST_WAIT: Duration = Duration::from_millis(50);
/// The delays after a change at which the devices are listed again, longest first. A pad that arrives during one scan
/// is found by the next scan.
const SCAN_DELAYS: [Duration; 2] = [Duration::from_secs(1), Duration::from_millis(50)];

pub(super) enum Message {
    Input(InputEvent),
    /// A pad that has just been connected can rumble.
    Motors(PadId, FfDevice),
}

pub(super) struct PadReader {
    gilrs: Gilrs,
    database: Database,
    pads: Vec<OpenPad>,
    /// The number of pads that have ever been connected.
    connections: usize,
    /// The times at which to list the devices again, latest first.
    scans: Vec<Instant>,
    sender: Sender<Message>,
}

struct OpenPad {
    id: PadId,
    /// The pad's number in gilrs-core.
    slot: usize,
    identity: PadIdentity,
    mapping: Mapping,
}

/// The device file and the model, which tell a pad from the others after a scan.
type PadIdentity = (PathBuf, [u8; 16]);

impl PadReader {
    pub(super) fn new(sender: Sender<Message>) -> Result<Self, String> {
        let gilrs = Gilrs::new().map_err(|cause| cause.to_string())?;
        let database = Database::with_users_mappings();
        let mut reader =
            Self { gilrs, database, pads: Vec::new(), connections: 0, scans: Vec::new(), sender };
        (0..reader.gilrs.last_gamepad_hint()).for_each(|slot| reader.connect(slot));
        Ok(reader)
    }

    /// Reads until the sender of `stopped` is dropped.
    pub(super) fn run(mut self, stopped: &Receiver<()>) {
        while stopped.try_recv() == Err(TryRecvError::Empty) {
            match self.gilrs.next_event_blocking(Some(LONGEST_WAIT)) {
                Some(Event { id, event: EventType::Connected, .. }) => self.connect(id),
                Some(Event { id, event: EventType::Disconnected, .. }) => {
                    self.disconnect(|pad| pad.slot == id)
                }
                Some(event) => self.report_input(event),
                None => {}
            }
            if self.scans.pop_if(|due| *due <= Instant::now()).is_some() {
                self.scan();
            }
        }
    }

    /// Reopens gilrs-core, and reports the pads that have arrived or gone.
    fn scan(&mut self) {
        let Ok(fresh) = Gilrs::new() else { return };
        // The old files have the input from before the new ones were opened.
        // gilrs-core first finishes with the files that it knew to be ready, and only in the second round looks at the rest.
        for _ in 0..2 {
            while let Some(event) = self.gilrs.next_event() {
                match event.event {
                    EventType::Connected | EventType::Disconnected => self.plan_scans(),
                    _ => self.report_input(event),
                }
            }
        }
        self.gilrs = fresh;

        let slots = 0..self.gilrs.last_gamepad_hint();
        let present = Vec::from_iter(slots.clone().map(|slot| self.gilrs.gamepad(slot).map(identity)));
        let slot_of = |pad: &OpenPad| present.iter().position(|it| it.as_ref() == Some(&pad.identity));
        self.disconnect(|pad| slot_of(pad).is_none());
        for pad in &mut self.pads {
            pad.slot = slot_of(pad).unwrap_or(pad.slot);
        }
        slots.for_each(|slot| self.connect(slot));
    }

    /// Opens the pad in `slot`, unless it is already open.
    fn connect(&mut self, slot: usize) {
        let is_known = self.pads.iter().any(|pad| pad.slot == slot);
        let Some(device) = self.gilrs.gamepad(slot).filter(|device| device.is_connected() && !is_known)
        else {
            return;
        };
        let id = PadId(self.connections);
        self.connections += 1;

        let inputs = Inputs::of(device);
        let mapping =
            self.database.mapping(device.uuid(), &inputs).unwrap_or_else(|| Mapping::usual(&inputs));
        self.pads.push(OpenPad { id, slot, identity: identity(device), mapping });

        let family = family_of(device.vendor_id());
        // Sending fails only once the game has ended.
        _ = self.sender.send(Message::Input(InputEvent::PadConnected(id, family)));
        if let Some(motors) = device.is_ff_supported().then(|| device.ff_device()).flatten() {
            _ = self.sender.send(Message::Motors(id, motors));
        }
        self.plan_scans();
    }

    fn disconnect(&mut self, is_gone: impl Fn(&OpenPad) -> bool) {
        for pad in mem::take(&mut self.pads) {
            if is_gone(&pad) {
                _ = self.sender.send(Message::Input(InputEvent::PadDisconnected(pad.id)));
                self.plan_scans();
            } else {
                self.pads.push(pad);
            }
        }
    }

    fn plan_scans(&mut self) {
        if cfg!(target_os = "linux") {
            self.scans = SCAN_DELAYS.map(|delay| Instant::now() + delay).into();
        }
    }

    fn report_input(&mut self, Event { id: slot, event, .. }: Event) {
        let Some((code, value)) = self.gilrs.gamepad(slot).and_then(|device| reading(device, event)) else {
            return;
        };
        let Some(pad) = self.pads.iter_mut().find(|pad| pad.slot == slot) else { return };
        for (part, level) in pad.mapping.apply(code.into_u32(), value) {
            _ = self.sender.send(Message::Input(InputEvent::Pad(pad.id, part, level)));
        }
    }
}

/// The button that has changed, with 0 or 1, or the axis, with its position from -1 to 1.
fn reading(device: &Gamepad, event: EventType) -> Option<(EvCode, f32)> {
    match event {
        EventType::ButtonPressed(code) => Some((code, 1.0)),
        EventType::ButtonReleased(code) => Some((code, 0.0)),
        EventType::AxisValueChanged(value, code) => {
            let info = device.axis_info(code)?;
            let range = f64::from(info.max) - f64::from(info.min);
            let doubled_offset = 2.0 * f64::from(value) - f64::from(info.min) - f64::from(info.max);
            // A range such as 0 to 255 has two values at its middle.
            let is_centered = doubled_offset.abs() <= 1.0 && range > 2.0;
            (range > 0.0).then(|| (code, if is_centered { 0.0 } else { (doubled_offset / range) as f32 }))
        }
        _ => None,
    }
}

fn identity(device: &Gamepad) -> PadIdentity {
    #[cfg(target_os = "linux")]
    let file = gilrs_core::LinuxGamepadExt::devpath(device).into();
    #[cfg(not(target_os = "linux"))]
    let file = PathBuf::new();
    (file, device.uuid())
}
