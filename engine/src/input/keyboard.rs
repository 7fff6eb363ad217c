use std::collections::{BTreeSet, VecDeque};

use fanlight_render::glam::Vec2;

use super::Key;

/// The keyboard as one tick sees it.
///
/// Each press and each release is seen by exactly one tick, however ticks fall among frames. A key that is
/// tapped between two ticks is pressed, down and released in the second.
#[derive(Debug, Default)]
pub struct Keyboard {
    held: BTreeSet<Key>,
    pressed: Vec<Key>,
    released: Vec<Key>,
    /// Changes that no tick has seen yet, as whether the key went down.
    queue: VecDeque<(Key, bool)>,
    /// What `held` will be once the queue is empty.
    held_after_queue: BTreeSet<Key>,
}

impl Keyboard {
    /// Whether `key` is held during this tick.
    pub fn is_down(&self, key: Key) -> bool {
        self.held.contains(&key) || self.pressed(key)
    }

    /// Whether `key` went down since the last tick. Holding it does not repeat.
    pub fn pressed(&self, key: Key) -> bool {
        self.pressed.contains(&key)
    }

    /// Whether `key` came up since the last tick.
    pub fn released(&self, key: Key) -> bool {
        self.released.contains(&key)
    }

    /// Where the keys for up, left, down and right point together: a vector of length 1, or zero.
    pub fn direction(&self, [up, left, down, right]: [Key; 4]) -> Vec2 {
        let axis = |less, more| f32::from(self.is_down(more)) - f32::from(self.is_down(less));
        Vec2::new(axis(left, right), axis(up, down)).normalize_or_zero()
    }

    /// Notes that `key` went down or came up, for a later tick to see.
    pub(crate) fn push(&mut self, key: Key, down: bool) {
        let changed =
            if down { self.held_after_queue.insert(key) } else { self.held_after_queue.remove(&key) };
        if changed {
            self.queue.push_back((key, down));
        }
    }

    /// For when the window loses focus, and so will not hear of the releases.
    pub(crate) fn release_all(&mut self) {
        while let Some(&key) = self.held_after_queue.first() {
            self.push(key, false);
        }
    }

    pub(crate) fn begin_tick(&mut self) {
        self.pressed.clear();
        self.released.clear();
        while let Some(&(key, down)) = self.queue.front() {
            let edges = if down { &mut self.pressed } else { &mut self.released };
            if edges.contains(&key) {
                // One tick cannot show the same edge twice, so the rest wait for the next.
                return;
            }
            edges.push(key);
            if down {
                self.held.insert(key);
            } else {
                self.held.remove(&key);
            }
            self.queue.pop_front();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rng;

    #[test]
    fn each_press_and_release_is_seen_by_exactly_one_tick() {
        let (mut rng, mut keyboard) = (Rng::new(3), Keyboard::default());
        let (mut down, mut sent, mut seen) = (false, [0; 2], [0; 2]);
        for frame in 0..600 {
            for _ in 0..if frame < 500 { rng.index(5) } else { 0 } {
                down = !down;
                keyboard.push(Key::Space, down);
                keyboard.push(Key::Space, down);
                sent[usize::from(down)] += 1;
            }
            for _ in 0..[0, 1, 3][rng.index(3)] {
                keyboard.begin_tick();
                seen[0] += usize::from(keyboard.released(Key::Space));
                seen[1] += usize::from(keyboard.pressed(Key::Space));
            }
        }
        assert_eq!(seen, sent);
        assert_eq!(keyboard.is_down(Key::Space), down);
    }

    #[test]
    fn a_tap_between_two_ticks_is_down_for_one() {
        let mut keyboard = Keyboard::default();
        keyboard.push(Key::D, true);
        keyboard.push(Key::D, false);
        for expected in [Vec2::X, Vec2::ZERO] {
            keyboard.begin_tick();
            assert_eq!(keyboard.direction([Key::W, Key::A, Key::S, Key::D]), expected);
        }
    }

    #[test]
    fn losing_focus_releases_held_keys() {
        let mut keyboard = Keyboard::default();
        keyboard.push(Key::A, true);
        keyboard.begin_tick();
        keyboard.push(Key::B, true);
        keyboard.release_all();
        keyboard.begin_tick();
        assert!(keyboard.released(Key::A) && keyboard.released(Key::B));
        keyboard.begin_tick();
        assert!(!keyboard.is_down(Key::A) && !keyboard.is_down(Key::B));
    }
}
