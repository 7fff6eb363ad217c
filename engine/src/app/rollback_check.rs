//! `--check-rollback`: after each tick, goes back some ticks and runs them again, and compares the results.

use std::collections::{BTreeSet, VecDeque};

use super::input_state::InputState;
use crate::{
    base::{error::Error, workers::Workers},
    game::{Fingerprint, GameIn, Snapshot},
    input::players::Players,
    scene::{NodeId, ObjectId},
    spatial::space::Space,
};

/// The last few ticks.
pub(super) struct RollbackCheck<S: Space> {
    depth: usize,
    /// The oldest tick is first.
    ticks: VecDeque<PastTick<S>>,
    /// The objects and the resources that snapshots left out at the start of this tick.
    left_out: LeftOut,
}

/// The objects and the scenes' resources that snapshots leave out. A restore cannot bring one back, and the handles that
/// are made after it then differ. So ticks in which one has gone are not compared.
type LeftOut = BTreeSet<(NodeId, Option<ObjectId>)>;

/// A tick that has been run, with all that is needed to run it again.
struct PastTick<S: Space> {
    before: Snapshot<S>,
    /// The input at the start of the tick.
    input: InputState,
    /// The players once a replay has set the bots' actions. Without a replay, the bots decide again.
    replayed: Option<Players>,
    after: Fingerprint,
    left_out: LeftOut,
}

impl<S: Space> RollbackCheck<S> {
    pub(super) fn new(depth: u8) -> Self {
        Self { depth: depth.into(), ticks: VecDeque::new(), left_out: LeftOut::new() }
    }

    /// Takes the snapshot from before a tick.
    pub(super) fn begin_tick(&mut self, game: &mut GameIn<S>) -> Result<Snapshot<S>, Error> {
        let snapshot = game.snapshot().map_err(|cause| Error::Game(cause.into()))?;
        self.left_out = game.left_out().collect();
        Ok(snapshot)
    }

    /// Forgets the ticks so far, because the game has since been changed in a way that cannot be repeated.
    pub(super) fn forget(&mut self) {
        self.ticks.clear();
    }

    /// Notes the tick that has just been run, and runs the last few again. `after_each` carries out a tick's sounds.
    pub(super) fn check(
        &mut self,
        game: &mut GameIn<S>,
        workers: &Workers,
        (before, input, replayed): (Snapshot<S>, InputState, Option<Players>),
        mut after_each: impl FnMut(&mut GameIn<S>),
    ) -> Result<(), Error> {
        game.catch_up();
        let left_out: LeftOut = game.left_out().collect();
        if !self.left_out.is_subset(&left_out) {
            self.forget();
            return Ok(());
        }

        self.ticks.push_back(PastTick { before, input, replayed, after: game.fingerprint(), left_out });
        if self.ticks.len() > self.depth {
            self.ticks.pop_front();
        }

        // Comparing is slow, so the ticks before the last are compared only to find where a difference began.
        let last = self.ticks.len() - 1;
        let outcome = self.run_again(game, workers, last, &mut after_each);
        let is_comparable =
            outcome.or_else(|late| self.run_again(game, workers, 0, &mut after_each).and(Err(late)))?;
        if !is_comparable {
            self.forget();
        }
        Ok(())
    }

    /// Runs every kept tick again, and compares the results from the tick at index `first_compared` on. Returns whether
    /// they could be compared.
    fn run_again(
        &self,
        game: &mut GameIn<S>,
        workers: &Workers,
        first_compared: usize,
        after_each: &mut impl FnMut(&mut GameIn<S>),
    ) -> Result<bool, Error> {
        game.put_back(self.ticks[0].before.copy());
        game.catch_up();
        game.was_restored = false;

        let mut is_comparable = true;
        for (index, PastTick { input, replayed, after, left_out, .. }) in self.ticks.iter().enumerate() {
            input.restore(game);
            game.open_menus.clear();
            game.has_changed_state = false;
            game.tick(workers, |game| match replayed {
                Some(players) => game.players.copy_from(players),
                None => game.players.read_pilots(),
            });
            game.catch_up();
            after_each(game);

            is_comparable &= *left_out == game.left_out().collect();
            if is_comparable
                && index >= first_compared
                && let Some(part) = game.first_difference(after)
            {
                return Err(Error::Rollback { tick: game.ticks(), part });
            }
        }
        Ok(is_comparable)
    }
}
