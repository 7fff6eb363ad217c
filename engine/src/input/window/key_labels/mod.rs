//! Finds out which character the user's keyboard layout has on each key.
//!
//! winit tells that only for a key that is pressed, so the system is asked for the rest. macOS is not asked.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(windows)]
mod windows;

use std::collections::BTreeMap;

use winit::event_loop::ActiveEventLoop;

use crate::input::devices::{InputEvent, Key};

/// The character that each key types with no modifier.
type KeyboardLayout = BTreeMap<Key, char>;

pub(crate) struct KeyLabels {
    current: KeyboardLayout,
    /// Gives the user's layouts, with the likeliest first.
    ask_system: fn() -> Vec<KeyboardLayout>,
}

impl KeyLabels {
    #[cfg_attr(
        not(target_os = "linux"),
        expect(unused_variables, reason = "only Linux has two kinds of display")
    )]
    pub(crate) fn new(event_loop: &ActiveEventLoop) -> Self {
        let ask_system: fn() -> _ = cfg_select! {
            target_os = "linux" => { linux::source(event_loop) }
            windows => { windows::layouts }
            _ => { Vec::new }
        };
        Self { current: ask_system().into_iter().next().unwrap_or_default(), ask_system }
    }

    pub(crate) fn to_event(&self) -> InputEvent {
        InputEvent::KeyLabels(self.current.iter().map(|(&key, &character)| (key, character)).collect())
    }

    /// Notes what a key that was pressed types. Gives an event if the user has changed layouts.
    pub(crate) fn observe(&mut self, key: Key, character: char) -> Option<InputEvent> {
        let agrees = |layout: &KeyboardLayout| {
            layout.get(&key).is_some_and(|own| own.to_lowercase().eq(character.to_lowercase()))
        };
        if !key.is_named_by_layout() || agrees(&self.current) {
            return None;
        }
        if let Some(layout) = (self.ask_system)().into_iter().find(agrees) {
            self.current = layout;
        }
        self.current.insert(key, character);
        Some(self.to_event())
    }
}

/// The layout in which `character_of` gives the character for each of the system's scan codes.
#[cfg(any(target_os = "linux", windows))]
fn layout_by_scancode(character_of: impl Fn(u32) -> Option<char>) -> KeyboardLayout {
    use winit::platform::scancode::PhysicalKeyExtScancode;

    let keys = Key::ALL.iter().filter(|key| key.is_named_by_layout());
    keys.filter_map(|&key| Some((key, character_of(key.code().to_scancode()?)?))).collect()
}
