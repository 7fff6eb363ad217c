use std::collections::{BTreeSet, VecDeque};

use super::{Key, Keyboard};

/// Hands key events out to ticks.
#[derive(Debug, Default)]
pub(crate) struct KeyQueue {
    keyboard: Keyboard,
    /// Changes that no tick has seen yet, as whether the key went down.
    queue: VecDeque<(Key, bool)>,
    /// What will be held once the queue is empty.
    held_after_queue: BTreeSet<Key>,
}

impl KeyQueue {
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

    /// The keyboard as the next tick sees it.
    pub(crate) fn begin_tick(&mut self) -> &Keyboard {
        let Keyboard { held, pressed, released } = &mut self.keyboard;
        (*pressed, *released) = Default::default();
        while let Some(&(key, down)) = self.queue.front() {
            let edges = if down { &mut *pressed } else { &mut *released };
            if edges.contains(key) {
                // One tick cannot show the same edge twice, so the rest wait for the next.
                break;
            }
            edges.set(key, true);
            held.set(key, down);
            self.queue.pop_front();
        }
        &self.keyboard
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Rng, glam::Vec2};

    #[test]
    fn each_press_and_release_is_seen_by_exactly_one_tick() {
        let (mut rng, mut keys) = (Rng::new(3), KeyQueue::default());
        let (mut down, mut sent, mut seen) = (false, [0; 2], [0; 2]);
        for frame in 0..600 {
            for _ in 0..if frame < 500 { rng.index(5) } else { 0 } {
                down = !down;
                keys.push(Key::Space, down);
                keys.push(Key::Space, down);
                sent[usize::from(down)] += 1;
            }
            for _ in 0..[0, 1, 3][rng.index(3)] {
                keys.begin_tick();
                seen[0] += usize::from(keys.keyboard.released(Key::Space));
                seen[1] += usize::from(keys.keyboard.pressed(Key::Space));
            }
        }
        assert_eq!(seen, sent);
        assert_eq!(keys.keyboard.is_down(Key::Space), down);
    }

    #[test]
    fn a_tap_between_two_ticks_is_down_for_one() {
        let mut keys = KeyQueue::default();
        keys.push(Key::D, true);
        keys.push(Key::D, false);
        for expected in [Vec2::X, Vec2::ZERO] {
            keys.begin_tick();
            assert_eq!(keys.keyboard.direction([Key::W, Key::A, Key::S, Key::D]), expected);
        }
    }

    #[test]
    fn losing_focus_releases_held_keys() {
        let mut keys = KeyQueue::default();
        keys.push(Key::A, true);
        keys.begin_tick();
        keys.push(Key::B, true);
        keys.release_all();
        keys.begin_tick();
        assert!(keys.keyboard.released(Key::A) && keys.keyboard.released(Key::B));
        keys.begin_tick();
        assert!(!keys.keyboard.is_down(Key::A) && !keys.keyboard.is_down(Key::B));
    }
}
