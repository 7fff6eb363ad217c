//! The keyboard layout on Windows.

use windows_sys::Win32::UI::Input::KeyboardAndMouse::{MAPVK_VK_TO_CHAR, MAPVK_VSC_TO_VK_EX, MapVirtualKeyW};

use super::{KeyboardLayout, layout_by_scancode};

/// Returns only the active layout.
#[expect(unsafe_code, reason = "winit has no way to ask for the layout")]
pub(super) fn layouts() -> Vec<KeyboardLayout> {
    vec![layout_by_scancode(|scancode| {
        // SAFETY: the function takes only numbers, and gives 0 for those that it does not know.
        let character =
            unsafe { MapVirtualKeyW(MapVirtualKeyW(scancode, MAPVK_VSC_TO_VK_EX), MAPVK_VK_TO_CHAR) };
        // The high word marks a dead key.
        char::from_u32(character & 0xffff).filter(|&character| character != '\0')
    })]
}
