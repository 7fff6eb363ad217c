//! The order in which pieces are dealt.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::{piece::Kind, random::Random};

/// The number of upcoming pieces that a player is shown.
pub const PREVIEWS: usize = 5;

/// The dealer of pieces. It deals all seven kinds in a random order, and then shuffles them again.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Bag {
    random: Random,
    /// The upcoming pieces, the next first. There are always at least [`PREVIEWS`].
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

    /// Appends one of each kind, in the order of a Fisher-Yates shuffle.
    fn refill(&mut self) {
        let mut kinds = Kind::ALL;
        for last in (1..kinds.len()).rev() {
            kinds.swap(last, self.random.below(last + 1));
        }

        self.coming.extend(kinds);
    }
}
