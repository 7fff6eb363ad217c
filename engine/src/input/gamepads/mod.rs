//! Real gamepads: their input and their rumble. This folder may use `devices`.

#[cfg(target_family = "wasm")]
mod browser;
#[cfg(not(target_family = "wasm"))]
mod desktop;

#[cfg(target_family = "wasm")]
pub(crate) use self::browser::Gamepads;
#[cfg(not(target_family = "wasm"))]
pub(crate) use self::desktop::Gamepads;
use super::devices::PadFamily;

/// USB vendor numbers.
const SONY: u16 = 0x054c;
const NINTENDO: u16 = 0x057e;

fn family_of(vendor: Option<u16>) -> PadFamily {
    match vendor {
        Some(SONY) => PadFamily::PlayStation,
        Some(NINTENDO) => PadFamily::Nintendo,
        _ => PadFamily::Xbox,
    }
}
