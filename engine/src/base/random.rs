//! Deterministic random numbers.

use std::{f32::consts::TAU, fmt, ops::Range};

use fanlight_render::glam::Vec2;
use rand_pcg::{Pcg32, rand_core::Rng as _};

/// A seeded random number generator (PCG32) whose numbers are the same on every machine and in every release.
///
/// The game's own generator is [`Scene::rng`](crate::generic::SceneIn::rng). Give bots and cosmetic effects separate
/// [streams](Self::stream), so that using them more or less cannot change the rest of the game.
///
/// ```
/// use fanlight::Rng;
///
/// let mut rng = Rng::new(7);
/// let die = rng.index(6) + 1;
/// let velocity = rng.direction() * rng.range(50.0..80.0);
/// assert_eq!(Rng::new(7).index(6) + 1, die);
/// ```
#[derive(Clone, PartialEq, Eq)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct Rng(Pcg32);

/// Shows the next number, since `Pcg32` hides its state and a checksum must tell two generators apart.
impl fmt::Debug for Rng {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Rng").field("next", &self.clone().bits()).finish()
    }
}

impl Rng {
    /// Creates a generator for stream 0 of `seed`.
    pub fn new(seed: u64) -> Self {
        Self::stream(seed, 0)
    }

    /// Creates a generator for one of the many separate sequences, or streams, that a seed has.
    pub fn stream(seed: u64, stream: u64) -> Self {
        Self(Pcg32::new(seed, stream))
    }

    /// Returns the generator's state and increment.
    pub(crate) fn to_state(&self) -> [u64; 2] {
        // rand_pcg gives them out only through serde.
        let fields = serde_json::to_value(&self.0).expect("two numbers are JSON");
        ["state", "increment"].map(|name| fields[name].as_u64().expect("the generator has this field"))
    }

    /// Restores a generator from the result of [`to_state`](Self::to_state).
    pub(crate) fn from_state([state, increment]: [u64; 2]) -> Self {
        // PCG needs an odd increment.
        let fields = serde_json::json!({ "state": state, "increment": increment | 1 });
        Self(serde_json::from_value(fields).expect("those are the generator's fields"))
    }

    /// Returns 64 random bits.
    pub fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// Returns a uniformly random number from 0 up to, but not including, 1.
    pub fn fraction(&mut self) -> f32 {
        // An `f32` holds 24 bits exactly. With more, the result could round up to 1.
        (self.0.next_u32() >> 8) as f32 / (1 << 24) as f32
    }

    /// Returns a uniformly random number between the ends of `range`.
    pub fn range(&mut self, range: Range<f32>) -> f32 {
        range.start + (range.end - range.start) * self.fraction()
    }

    /// Returns a random integer from 0 up to, but not including, `count`.
    ///
    /// # Panics
    /// If `count` is zero.
    pub fn index(&mut self, count: usize) -> usize {
        assert!(count > 0, "there is nothing to choose from");
        ((u128::from(self.bits()) * count as u128) >> 64) as usize
    }

    /// Returns true with the given probability, from 0 to 1.
    pub fn chance(&mut self, probability: f32) -> bool {
        self.fraction() < probability
    }

    /// Returns a 2D unit vector in a random direction.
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
        let mut rng = Rng::new(7);
        let mut counts = [0; 5];
        for _ in 0..5000 {
            counts[rng.index(5)] += 1;
            assert!((-2.0..3.0).contains(&rng.range(-2.0..3.0)));
        }
        assert!(counts.iter().all(|count| (900..1100).contains(count)), "{counts:?}");
    }
}
