use fanlight_render::glam::Vec2;

use super::{key::Key, switches::Switches};

/// The keyboard as one tick sees it, whoever is typing. For what players do, declare [actions](crate::Action).
///
/// Each press and each release is seen by exactly one tick, however ticks fall among frames. A key that is
/// tapped between two ticks is down for the next, and released in the one after.
#[derive(Clone, Debug, Default)]
pub struct Keyboard {
    keys: Switches,
    pub(crate) text: String,
}

const _: () = assert!(Key::ALL.len() <= Switches::MOST);

impl Keyboard {
    /// Whether `key` is held during this tick.
    pub fn is_down(&self, key: Key) -> bool {
        self.keys.is_down(key as u8)
    }

    /// Whether `key` went down since the last tick. Holding it does not repeat.
    pub fn pressed(&self, key: Key) -> bool {
        self.keys.pressed(key as u8)
    }

    /// Whether `key` came up since the last tick.
    pub fn released(&self, key: Key) -> bool {
        self.keys.released(key as u8)
    }

    /// Where the keys for up, left, down and right point together: a vector of length 1, or zero.
    pub fn direction(&self, [up, left, down, right]: [Key; 4]) -> Vec2 {
        let axis = |less, more| f32::from(self.is_down(more)) - f32::from(self.is_down(less));
        Vec2::new(axis(left, right), axis(up, down)).normalize_or_zero()
    }

    /// What has been typed since the last tick, in the user's own layout and with repeats. Its only control
    /// character is the backspace, `'\u{8}'`.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Applies [`text`](Self::text) to a line that is being edited, and may hold `most` characters.
    pub fn type_into(&self, line: &mut String, most: usize) {
        for character in self.text.chars() {
            match character {
                '\u{8}' => _ = line.pop(),
                _ if line.chars().count() < most => line.push(character),
                _ => {}
            }
        }
    }

    pub(crate) fn begin_tick(&mut self) {
        self.keys.begin_tick();
        self.text.clear();
    }

    pub(crate) fn set(&mut self, key: Key, down: bool) {
        self.keys.set(key as u8, down);
    }
}
