//! The keyboard layouts on X11 and Wayland, each read over a connection of its own.

use std::{ffi::CString, fs::File, os::unix::fs::FileExt, ptr};

use wayland_client::{
    Connection, Dispatch, QueueHandle, WEnum,
    globals::{GlobalListContents, registry_queue_init},
    protocol::{wl_keyboard, wl_registry, wl_seat},
};
use winit::{event_loop::ActiveEventLoop, platform::wayland::ActiveEventLoopExtWayland};
use x11rb::{
    connection::Connection as _,
    protocol::{
        xkb::{self, ConnectionExt as _},
        xproto::ConnectionExt as _,
    },
};
use xkbcommon_dl::{xkb_context_flags, xkb_keymap_compile_flags, xkb_keymap_format, xkbcommon_option};
use xkeysym::Keysym;

use super::{KeyboardLayout, layout_by_scancode};

/// XKB's key codes are the kernel's plus this.
const KEYCODE_OFFSET: u32 = 8;
/// A real keymap has about 60 kB.
const MOST_KEYMAP_BYTES: u32 = 1 << 22;

/// The function that lists the layouts of the display that the game is on.
pub(super) fn source(event_loop: &ActiveEventLoop) -> fn() -> Vec<KeyboardLayout> {
    if event_loop.is_wayland() {
        || wayland_layouts().unwrap_or_default()
    } else {
        || x11_layouts().unwrap_or_default()
    }
}

fn character(symbol: u32) -> Option<char> {
    match Keysym::new(symbol) {
        Keysym::NoSymbol => None,
        Keysym::dead_acute => Some('´'),
        Keysym::dead_circumflex => Some('^'),
        Keysym::dead_diaeresis => Some('¨'),
        Keysym::dead_grave => Some('`'),
        Keysym::dead_tilde => Some('~'),
        other => other.key_char(),
    }
}

/// Reads the first two layouts, which the core protocol lists with a plain and a shifted symbol for each key.
fn x11_layouts() -> Option<Vec<KeyboardLayout>> {
    let (connection, _) = x11rb::connect(None).ok()?;
    let first_code = connection.setup().min_keycode;
    let count = connection.setup().max_keycode - first_code + 1;
    let mapping = connection.get_keyboard_mapping(first_code, count).ok()?.reply().ok()?;
    let layout = |column: usize| {
        layout_by_scancode(|scancode| {
            let row = (scancode + KEYCODE_OFFSET).checked_sub(first_code.into())?;
            let symbols =
                mapping.keysyms.chunks(mapping.keysyms_per_keycode.max(1).into()).nth(row as usize)?;
            character(*symbols.get(column)?)
        })
    };

    connection.xkb_use_extension(1, 0).ok()?.reply().ok()?;
    let state = connection.xkb_get_state(xkb::ID::USE_CORE_KBD.into()).ok()?.reply().ok()?;
    Some(if state.group == xkb::Group::M2 { [2, 0] } else { [0, 2] }.map(layout).into())
}

/// Reads the layouts in the keymap's order. Only a window that has the focus is told which layout is active.
fn wayland_layouts() -> Option<Vec<KeyboardLayout>> {
    let connection = Connection::connect_to_env().ok()?;
    let (globals, mut queue) = registry_queue_init(&connection).ok()?;
    globals.bind::<wl_seat::WlSeat, _, _>(&queue.handle(), 1..=1, ()).ok()?;

    // The seat's capabilities come in the first round, and the keymap in the second.
    let mut keymap = Keymap(None);
    queue.roundtrip(&mut keymap).and_then(|_| queue.roundtrip(&mut keymap)).ok()?;
    layouts_in(&keymap.0?)
}

#[expect(unsafe_code, reason = "xkbcommon is a C library, which winit loads at run time")]
fn layouts_in(keymap: &CString) -> Option<Vec<KeyboardLayout>> {
    let library = xkbcommon_option()?;
    // SAFETY: the text ends in a zero, each pointer is checked before use, and the keymap outlives the symbols read from it.
    unsafe {
        let context =
            (library.xkb_context_new)(xkb_context_flags::XKB_CONTEXT_NO_DEFAULT_INCLUDES).as_mut()?;
        let keymap = (library.xkb_keymap_new_from_string)(
            context,
            keymap.as_ptr(),
            xkb_keymap_format::XKB_KEYMAP_FORMAT_TEXT_V1,
            xkb_keymap_compile_flags::XKB_KEYMAP_COMPILE_NO_FLAGS,
        );
        (library.xkb_context_unref)(context);
        if keymap.is_null() {
            return None;
        }

        let layout = |index: u32| {
            layout_by_scancode(|scancode| {
                let mut symbols = ptr::null();
                let count = (library.xkb_keymap_key_get_syms_by_level)(
                    keymap,
                    scancode + KEYCODE_OFFSET,
                    index,
                    0,
                    &raw mut symbols,
                );
                if count > 0 { character(*symbols) } else { None }
            })
        };
        let layouts = (0..(library.xkb_keymap_num_layouts)(keymap)).map(layout).collect();
        (library.xkb_keymap_unref)(keymap);
        Some(layouts)
    }
}

/// The text of the seat's keymap, once the compositor has sent it.
struct Keymap(Option<CString>);

impl Dispatch<wl_registry::WlRegistry, GlobalListContents> for Keymap {
    fn event(
        _: &mut Self,
        _: &wl_registry::WlRegistry,
        _: wl_registry::Event,
        _: &GlobalListContents,
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
    }
}

impl Dispatch<wl_seat::WlSeat, ()> for Keymap {
    fn event(
        _: &mut Self,
        seat: &wl_seat::WlSeat,
        event: wl_seat::Event,
        (): &(),
        _: &Connection,
        queue: &QueueHandle<Self>,
    ) {
        if let wl_seat::Event::Capabilities { capabilities: WEnum::Value(capabilities) } = event
            && capabilities.contains(wl_seat::Capability::Keyboard)
        {
            seat.get_keyboard(queue, ());
        }
    }
}

impl Dispatch<wl_keyboard::WlKeyboard, ()> for Keymap {
    fn event(
        keymap: &mut Self,
        _: &wl_keyboard::WlKeyboard,
        event: wl_keyboard::Event,
        (): &(),
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        if let wl_keyboard::Event::Keymap { fd, size: size @ ..=MOST_KEYMAP_BYTES, .. } = event {
            // Other clients may share the file's position, so it is left alone.
            let mut bytes = vec![0; size as usize];
            let read = File::from(fd).read_exact_at(&mut bytes, 0);
            bytes.retain(|&byte| byte != 0);
            keymap.0 = read.ok().and_then(|()| CString::new(bytes).ok());
        }
    }
}
