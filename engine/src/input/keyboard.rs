use fanlight_render::glam::Vec2;

use super::Key;

/// The keyboard as one tick sees it.
///
/// Each press and each release is seen by exactly one tick, however ticks fall among frames. A key that is
/// tapped between two ticks is pressed, down and released in the second.
#[derive(Clone, Copy, Debug, Default)]
pub struct Keyboard {
    pub(super) held: KeySet,
    pub(super) pressed: KeySet,
    pub(super) released: KeySet,
}

/// A bit for each key.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct KeySet(u128);

const _: () = assert!(Key::COUNT <= u128::BITS as usize);

impl KeySet {
    pub(super) fn contains(self, key: Key) -> bool {
        self.0 >> key as u32 & 1 == 1
    }

    pub(super) fn set(&mut self, key: Key, on: bool) {
        self.0 = self.0 & !(1 << key as u32) | u128::from(on) << key as u32;
    }
}

impl Keyboard {
    /// Whether `key` is held during this tick.
    pub fn is_down(&self, key: Key) -> bool {
        self.held.contains(key) || self.pressed(key)
    }

    /// Whether `key` went down since the last tick. Holding it does not repeat.
    pub fn pressed(&self, key: Key) -> bool {
        self.pressed.contains(key)
    }

    /// Whether `key` came up since the last tick.
    pub fn released(&self, key: Key) -> bool {
        self.released.contains(key)
    }

    /// Where the keys for up, left, down and right point together: a vector of length 1, or zero.
    pub fn direction(&self, [up, left, down, right]: [Key; 4]) -> Vec2 {
        let axis = |less, more| f32::from(self.is_down(more)) - f32::from(self.is_down(less));
        Vec2::new(axis(left, right), axis(up, down)).normalize_or_zero()
    }
}
