use std::{f32::consts::TAU, ops::Range};

use fanlight_render::glam::Vec2;
use rand_pcg::{Pcg32, rand_core::Rng as _};

/// A seeded random generator whose numbers are the same on every machine and in every release.
///
/// A game's own is [`Scene::rng`](crate::generic::SceneIn::rng). Give bots and cosmetic effects streams of
/// their own, so that using them more or less cannot change the rest of the game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rng(Pcg32);

impl Rng {
    /// The first stream of `seed`.
    pub fn new(seed: u64) -> Self {
        Self::stream(seed, 0)
    }

    /// One of the many separate sequences that a seed has.
    pub fn stream(seed: u64, stream: u64) -> Self {
        Self(Pcg32::new(seed, stream))
    }

    /// The generator's state and increment.
    pub(crate) fn to_state(&self) -> [u64; 2] {
        // rand_pcg gives them out only through serde.
        let fields = serde_json::to_value(&self.0).expect("two numbers are JSON");
        ["state", "increment"].map(|name| fields[name].as_u64().expect("the generator has this field"))
    }

    pub(crate) fn from_state([state, increment]: [u64; 2]) -> Self {
        let fields = serde_json::json!({ "state": state, "increment": increment | 1 });
        Self(serde_json::from_value(fields).expect("those are the generator's fields"))
    }

    /// 64 random bits.
    pub fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// A number from 0 up to, but not including, 1.
    pub fn fraction(&mut self) -> f32 {
        (self.0.next_u32() >> 8) as f32 / (1 << 24) as f32
    }

    /// A number between the ends of `range`.
    pub fn range(&mut self, range: Range<f32>) -> f32 {
        range.start + (range.end - range.start) * self.fraction()
    }

    /// A whole number from 0 up to, but not including, `count`.
    ///
    /// # Panics
    /// If `count` is zero.
    pub fn index(&mut self, count: usize) -> usize {
        assert!(count > 0, "there is nothing to choose from");
        ((u128::from(self.bits()) * count as u128) >> 64) as usize
    }

    /// True with this probability.
    pub fn chance(&mut self, probability: f32) -> bool {
        self.fraction() < probability
    }

    /// A vector of length 1.
    pub fn direction(&mut self) -> Vec2 {
        Vec2::from_angle(self.range(0.0..TAU))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_follows_the_published_pcg32_sequence() {
        assert_eq!(Rng::stream(42, 54).bits(), 0x7b47_f409_a15c_02b7);
    }

    #[test]
    fn choices_are_even_and_in_range() {
        let (mut rng, mut counts) = (Rng::new(7), [0; 5]);
        for _ in 0..5000 {
            counts[rng.index(5)] += 1;
            assert!((-2.0..3.0).contains(&rng.range(-2.0..3.0)));
        }
        assert!(counts.iter().all(|count| (900..1100).contains(count)), "{counts:?}");
    }
}
