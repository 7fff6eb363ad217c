//! Keeps a game in step with input that is corrected afterward.

use std::{
    collections::VecDeque,
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
};

use super::input_log::InputLog;
use crate::{
    base::error::Error,
    game::{GameIn, Snapshot},
    input::players::InputChanges,
    online::net::Checksum,
    spatial::space::Space,
};

/// The number of new ticks from one snapshot to the next. A snapshot costs more than running a tick again.
const SNAPSHOT_INTERVAL: u64 = 4;

/// The number of ticks between the snapshots that are kept while there is a rollback in every frame.
const KEPT_INTERVAL: u64 = 8;

const CHECKSUM_INTERVAL: u64 = 60;

/// The number of checksums that are kept, which cover far more than the ticks that can be open.
const KEPT_CHECKSUMS: usize = 16;

pub(super) struct Timeline<S: Space> {
    pub(super) inputs: InputLog,
    /// The number of ticks whose input is real.
    pub(super) confirmed: u64,
    /// The checksums of confirmed ticks, oldest first.
    pub(super) checksums: VecDeque<Checksum>,
    /// The first is of the last final tick, so no final tick is ever run again.
    snapshots: VecDeque<Snapshot<S>>,
    /// The most ticks that the game has run since the machines last regrouped.
    furthest: u64,
    /// The value of `furthest` when the last snapshot was taken.
    furthest_at_snapshot: u64,
    last_tick: Option<u64>,
    pub(super) rollbacks: u64,
    pub(super) rerun_ticks: u64,
}

impl<S: Space> Timeline<S> {
    /// Fails if the game holds anything that a snapshot cannot.
    pub(super) fn new(game: &mut GameIn<S>, last_tick: Option<u64>) -> Result<Self, Error> {
        Ok(Self {
            inputs: InputLog::default(),
            confirmed: 0,
            checksums: VecDeque::new(),
            snapshots: [snapshot(game)?].into(),
            furthest: 0,
            furthest_at_snapshot: 0,
            last_tick,
            rollbacks: 0,
            rerun_ticks: 0,
        })
    }

    pub(super) fn final_ticks(&self) -> u64 {
        self.snapshots[0].ticks()
    }

    /// Forgets every tick from `tick` on, even a confirmed one.
    pub(super) fn go_back_to(&mut self, tick: u64) {
        self.inputs.replace(tick, Vec::new());
        self.checksums.retain(|checksum| checksum.ticks <= tick);
        self.confirmed = tick;
        self.furthest = tick;
        self.furthest_at_snapshot = 0;
    }

    /// Goes back to before any input that has changed, and runs the game up to its newest input.
    pub(super) fn catch_up(
        &mut self,
        game: &mut GameIn<S>,
        run_tick: &mut dyn FnMut(&mut GameIn<S>),
    ) -> Result<(), Error> {
        let mistaken = self.inputs.take_first_change().filter(|&tick| tick < game.ticks());
        self.rollbacks += u64::from(mistaken.is_some());
        // A checksum is slow, so it waits until its tick is confirmed. By then the game has usually passed that tick.
        let unchecked =
            Some(self.next_checksum()).filter(|&ticks| ticks <= self.confirmed && ticks < game.ticks());
        // The couch must hear of a change of state only once, or it would mute the buttons that have been pressed since.
        let has_changed_state = game.has_changed_state;
        if let Some(tick) = mistaken.into_iter().chain(unchecked).min() {
            self.rewind(game, tick);
            game.has_changed_state = has_changed_state;
        }

        loop {
            let tick = game.ticks();
            let is_over = self.is_over(game);
            if tick <= self.confirmed && (is_over || tick == self.next_checksum()) {
                self.add_checksum(game);
            }
            if is_over || tick == self.inputs.end() {
                return Ok(());
            }

            // No later correction reaches further back than the first tick that is still predicted.
            let is_rerun = tick < self.furthest;
            let wants_snapshot = if is_rerun {
                tick == self.confirmed
            } else {
                tick >= self.furthest_at_snapshot + SNAPSHOT_INTERVAL
            };
            if wants_snapshot {
                self.add_snapshot(game)?;
            }

            game.begin_online_tick(self.inputs.get(tick), is_rerun);
            run_tick(game);
            game.end_online_tick();
            if is_rerun {
                game.has_changed_state = has_changed_state;
                self.rerun_ticks += 1;
            }
            self.furthest = self.furthest.max(tick + 1);
        }
    }

    /// Makes ticks final, up to the first `agreed` ticks. Returns for each the number of ticks that it completes, and its
    /// input.
    pub(super) fn finalize(
        &mut self,
        game: &mut GameIn<S>,
        agreed: u64,
    ) -> Result<Vec<(u64, InputChanges)>, Error> {
        if self.is_over(game) && game.ticks() <= agreed {
            self.add_snapshot(game)?;
        }

        let before = self.final_ticks();
        while self.snapshots.get(1).is_some_and(|next| next.ticks() <= agreed) {
            self.snapshots.pop_front();
        }
        let after = self.final_ticks();
        Ok((before + 1..).zip(self.inputs.take_until(after)).collect())
    }

    /// Whether the game has stopped in a final tick.
    pub(super) fn has_ended(&self, game: &GameIn<S>) -> bool {
        self.is_over(game) && game.ticks() == self.final_ticks()
    }

    pub(super) fn undo_open_ticks(&mut self, game: &mut GameIn<S>) {
        if game.ticks() > self.final_ticks() {
            self.rewind(game, self.final_ticks());
        }
    }

    fn is_over(&self, game: &GameIn<S>) -> bool {
        game.is_quitting() || self.last_tick.is_some_and(|last| game.ticks() >= last)
    }

    /// Restores the newest snapshot that is not after `tick`.
    fn rewind(&mut self, game: &mut GameIn<S>, tick: u64) {
        self.snapshots.retain(|snapshot| snapshot.ticks() <= tick);

        // The rerun takes a newer snapshot, so this one need not be copied if there is another not long before it.
        let mut newest_first = self.snapshots.iter().rev().map(Snapshot::ticks);
        let is_spare = newest_first
            .next()
            .zip(newest_first.next())
            .is_some_and(|(newest, next)| newest < next + KEPT_INTERVAL);
        let snapshot =
            if is_spare { self.snapshots.pop_back() } else { self.snapshots.back().map(Snapshot::copy) };
        game.rewind(snapshot.expect("a final tick is never corrected"));
        #[cfg(feature = "saves")]
        game.undo_saves();
    }

    fn add_snapshot(&mut self, game: &mut GameIn<S>) -> Result<(), Error> {
        if self.snapshots.back().is_none_or(|last| last.ticks() < game.ticks()) {
            self.snapshots.push_back(snapshot(game)?);
            self.furthest_at_snapshot = self.furthest;
        }
        Ok(())
    }

    fn next_checksum(&self) -> u64 {
        self.checksums.back().map_or(0, |last| (last.ticks + 1).next_multiple_of(CHECKSUM_INTERVAL))
    }

    /// Each checksum includes the one before, so a difference is noticed even if the report of it is lost.
    fn add_checksum(&mut self, game: &GameIn<S>) {
        let last = self.checksums.back();
        if last.is_none_or(|last| last.ticks < game.ticks()) {
            let hash = BuildHasherDefault::<DefaultHasher>::new()
                .hash_one((last.map(|last| last.hash), game.checksum()));
            self.checksums.push_back(Checksum { ticks: game.ticks(), hash });
            self.checksums.drain(..self.checksums.len().saturating_sub(KEPT_CHECKSUMS));
        }
    }
}

fn snapshot<S: Space>(game: &mut GameIn<S>) -> Result<Snapshot<S>, Error> {
    if game.has_steps_between_ticks() {
        let cause =
            "a game cannot be played online with `between_ticks`, whose variables no rollback restores";
        return Err(Error::Game(cause.into()));
    }
    // No rollback could bring such an object back, and the machines' handles would then differ.
    if let Some(name) = game.left_out_type() {
        return Err(Error::Game(
            format!("a game cannot be played online with the object {name} left out. Capture it").into(),
        ));
    }
    game.snapshot().map_err(|cause| Error::Game(cause.into()))
}
