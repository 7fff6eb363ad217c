use fanlight_render::glam::Vec2;

use super::{key::Key, switches::Switches};

/// The state of the whole keyboard in one tick. To read one player's input, declare [actions](crate::Action).
///
/// Exactly one tick sees each press and each release, at any frame rate. A key that is tapped between two ticks is down
/// in the next tick, and released in the tick after that.
#[derive(Clone, Debug, Default)]
pub struct Keyboard {
    keys: Switches,
    pub(crate) text: String,
    /// The text that an input method is composing. It is only shown, so a replay does not hold it.
    pub(crate) composition: String,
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

    /// Returns the direction of the held keys among `[up, left, down, right]`: a vector of length 1 with y downward, or
    /// zero.
    pub fn direction(&self, [up, left, down, right]: [Key; 4]) -> Vec2 {
        let axis = |less, more| f32::from(self.is_down(more)) - f32::from(self.is_down(less));
        Vec2::new(axis(left, right), axis(up, down)).normalize_or_zero()
    }

    /// Returns the text typed since the last tick, in the user's own layout and with key repeats.
    ///
    /// The only control character in the text is the backspace, `'\u{8}'`.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Edits `line` with the [`text`](Self::text) typed since the last tick, up to a length of `most` characters.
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
