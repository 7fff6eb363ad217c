//! Tracks which keys are held, since Windows misreports the Shift keys.
//!
//! A window there sees the second Shift's press as a repeat, never sees the first Shift's release, and sees a false
//! release and press of Shift around a keypad key. Raw input has none of those faults, so the Shift keys are read from
//! raw input.

use std::collections::BTreeSet;

use crate::input::devices::{InputEvent, Key};

pub(crate) struct HeldKeys {
    held: BTreeSet<Key>,
    has_raw_shift: bool,
}

impl HeldKeys {
    /// Creates a tracker with no keys held. If `has_raw_shift` is set, the Shift keys are read from raw input.
    pub(crate) fn new(has_raw_shift: bool) -> Self {
        Self { held: BTreeSet::new(), has_raw_shift }
    }

    /// Handles a key event that was sent to a window.
    pub(crate) fn in_window(&mut self, key: Key, is_down: bool, is_repeat: bool) -> Option<InputEvent> {
        // Windows also calls a press a repeat while a twin of the key is held, such as an arrow and its key on the keypad.
        let is_trusted = if self.has_raw_shift { !is_shift(key) } else { !is_repeat };
        is_trusted.then(|| self.set(key, is_down)).flatten()
    }

    /// Notes a key that was pressed for another window, so that its repeats are not taken for a press.
    pub(crate) fn note_already_down(&mut self, key: Key) {
        if self.has_raw_shift {
            self.held.insert(key);
        }
    }

    /// Handles a key event from raw input, which does not mark repeats.
    pub(crate) fn in_raw_input(&mut self, key: Key, is_down: bool) -> Option<InputEvent> {
        (self.has_raw_shift && is_shift(key)).then(|| self.set(key, is_down)).flatten()
    }

    /// Forgets all held keys. The game learns of the releases through [`InputEvent::FocusLost`].
    pub(crate) fn release_all(&mut self) {
        self.held.clear();
    }

    fn set(&mut self, key: Key, is_down: bool) -> Option<InputEvent> {
        let has_changed = if is_down { self.held.insert(key) } else { self.held.remove(&key) };
        has_changed.then_some(InputEvent::Key(key, is_down))
    }
}

fn is_shift(key: Key) -> bool {
    matches!(key, Key::ShiftLeft | Key::ShiftRight)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The window's events are those that winit's issues 3610 and 3611 describe.
    #[test]
    fn both_shift_keys_and_the_keypad_work_together_on_windows() {
        use Key::{Numpad8, ShiftLeft, ShiftRight};

        let mut keys = HeldKeys::new(true);
        let seen = [
            keys.in_raw_input(ShiftLeft, true),
            keys.in_window(ShiftLeft, true, false),
            keys.in_raw_input(ShiftLeft, true),
            keys.in_raw_input(ShiftRight, true),
            keys.in_window(ShiftRight, true, true),
            keys.in_window(ShiftLeft, false, false),
            keys.in_raw_input(Numpad8, true),
            keys.in_window(Numpad8, true, false),
            keys.in_window(Numpad8, true, true),
            keys.in_window(Numpad8, false, false),
            keys.in_window(ShiftLeft, true, false),
            keys.in_raw_input(ShiftLeft, false),
            keys.in_raw_input(ShiftRight, false),
            keys.in_window(ShiftRight, false, false),
        ];
        let expected = [
            (ShiftLeft, true),
            (ShiftRight, true),
            (Numpad8, true),
            (Numpad8, false),
            (ShiftLeft, false),
            (ShiftRight, false),
        ];
        assert_eq!(
            Vec::from_iter(seen.into_iter().flatten()),
            expected.map(|(key, is_down)| InputEvent::Key(key, is_down))
        );
    }
}
