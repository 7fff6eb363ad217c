//! A pad's buttons, axes and hats, numbered as SDL's mappings number them.

use gilrs_core::{EvCode, Gamepad, native_ev_codes as native};

/// The USB vendor number of Xbox pads.
pub(super) const MICROSOFT: u16 = 0x045e;

/// Linux's `BTN_JOYSTICK`. SDL numbers the buttons from here on first, and then those below.
const FIRST_JOYSTICK_BUTTON: u16 = 0x120;
/// Linux's `ABS_HAT0X` to `ABS_HAT3Y`.
const HAT_AXES: std::ops::RangeInclusive<u16> = 0x10..=0x17;

/// A button or an axis, as gilrs-core numbers it. On Linux, the low half is the kernel's code.
pub(super) type Code = u32;

#[derive(Default)]
pub(super) struct Inputs {
    pub(super) buttons: Vec<Code>,
    pub(super) axes: Vec<Code>,
    /// The axes across and down of each hat.
    pub(super) hats: Vec<[Code; 2]>,
    pub(super) vendor: Option<u16>,
}

impl Inputs {
    pub(super) fn of(device: &Gamepad) -> Self {
        let codes = |codes: &[EvCode]| Vec::from_iter(codes.iter().copied().map(EvCode::into_u32));
        let mut inputs = Self {
            buttons: codes(device.buttons()),
            axes: codes(device.axes()),
            hats: vec![[native::AXIS_DPADX, native::AXIS_DPADY].map(EvCode::into_u32)],
            vendor: device.vendor_id(),
        };
        if !cfg!(target_os = "linux") {
            return inputs;
        }

        inputs.buttons.sort_by_key(|&code| (code as u16).wrapping_sub(FIRST_JOYSTICK_BUTTON));
        // Some pads report analog triggers on the codes of hats.
        let is_hat = |&code: &EvCode| {
            HAT_AXES.contains(&(code.into_u32() as u16))
                && device.axis_info(code).is_some_and(|info| info.max <= 1)
        };
        let (hat_axes, axes): (Vec<_>, Vec<_>) = device.axes().iter().copied().partition(is_hat);
        inputs.axes = codes(&axes);
        inputs.hats = codes(&hat_axes).into_iter().map(|code| [code & !1, code | 1]).collect();
        inputs.hats.dedup();
        inputs
    }
}
