//! What the ticks of an online match do outside the game. It waits until its tick can no longer be undone.

#![cfg_attr(not(feature = "online"), expect(dead_code, reason = "only a match starts a journal"))]

use std::{
    collections::VecDeque,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

/// A queue of effects, which its clones share.
#[derive(Clone, Default)]
pub(crate) struct Journal(Arc<Mutex<Entries>>);

#[derive(Default)]
struct Entries {
    /// The number of the tick that is being run, from 1. Between ticks nothing can be undone, so nothing waits.
    tick: Option<u64>,
    waiting: VecDeque<(u64, Effect)>,
}

pub(crate) enum Effect {
    /// Replaces a settings file with this text.
    Write(PathBuf, String),
    Call(Box<dyn FnOnce() + Send>),
    /// Takes this machine out of the match.
    Leave,
}

impl Journal {
    pub(crate) fn set_tick(&self, tick: Option<u64>) {
        self.lock().tick = tick;
    }

    /// Queues an effect of the tick that is being run. With no journal or between ticks, returns the effect for the caller to
    /// carry out.
    pub(crate) fn defer(journal: Option<&Self>, effect: Effect) -> Option<Effect> {
        let Some(mut entries) = journal.map(Self::lock) else { return Some(effect) };
        let Some(tick) = entries.tick else { return Some(effect) };
        entries.waiting.push_back((tick, effect));
        None
    }

    /// Returns the text that the file at `path` is waiting to be replaced with, if any.
    pub(crate) fn text_of(&self, path: &Path) -> Option<String> {
        self.lock().waiting.iter().rev().find_map(|(_, effect)| match effect {
            Effect::Write(other, text) if other == path => Some(text.clone()),
            _ => None,
        })
    }

    /// Drops the effects of every tick after the first `ticks`.
    pub(crate) fn undo_after(&self, ticks: u64) {
        self.lock().waiting.retain(|(tick, _)| *tick <= ticks);
    }

    /// Takes the oldest effect of the first `ticks` ticks.
    pub(crate) fn take_until(&self, ticks: u64) -> Option<Effect> {
        Some(self.lock().waiting.pop_front_if(|(tick, _)| *tick <= ticks)?.1)
    }

    fn lock(&self) -> MutexGuard<'_, Entries> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
