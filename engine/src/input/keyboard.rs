use fanlight_render::glam::Vec2;

use super::Key;

/// The keyboard as one tick sees it, whoever is typing. For what players do, declare [actions](crate::Action).
///
/// Each press and each release is seen by exactly one tick, however ticks fall among frames. A key that is
/// tapped between two ticks is down for the next, and released in the one after.
#[derive(Clone, Debug, Default)]
pub struct Keyboard {
    /// A bit for each key.
    now: u128,
    before: u128,
    pub(crate) text: String,
}

const _: () = assert!(Key::ALL.len() <= u128::BITS as usize);

impl Keyboard {
    /// Whether `key` is held during this tick.
    pub fn is_down(&self, key: Key) -> bool {
        self.now & bit(key) != 0
    }

    /// Whether `key` went down since the last tick. Holding it does not repeat.
    pub fn pressed(&self, key: Key) -> bool {
        self.now & !self.before & bit(key) != 0
    }

    /// Whether `key` came up since the last tick.
    pub fn released(&self, key: Key) -> bool {
        self.before & !self.now & bit(key) != 0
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
        self.before = self.now;
        self.text.clear();
    }

    pub(crate) fn set(&mut self, key: Key, down: bool) {
        self.now = if down { self.now | bit(key) } else { self.now & !bit(key) };
    }
}

fn bit(key: Key) -> u128 {
    1 << key as u32
}
