use std::collections::VecDeque;

use crate::{Kind, random::Random};

/// How many coming pieces a player is shown.
pub const PREVIEWS: usize = 5;

/// Deals the seven kinds in a random order, again and again.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Bag {
    random: Random,
    /// There are always enough for the previews.
    pub(crate) coming: VecDeque<Kind>,
}

impl Bag {
    pub(crate) fn new(seed: u64) -> Self {
        let mut bag = Self { random: Random(seed), coming: VecDeque::new() };
        bag.refill();
        bag
    }

    pub(crate) fn take(&mut self) -> Kind {
        if self.coming.len() <= PREVIEWS {
            self.refill();
        }
        self.coming.pop_front().expect("it has been filled")
    }

    fn refill(&mut self) {
        let mut kinds = Kind::ALL;
        (1..kinds.len()).rev().for_each(|last| kinds.swap(last, self.random.below(last + 1)));
        self.coming.extend(kinds);
    }
}
