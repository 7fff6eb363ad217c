//! The context of one save or one load. serde passes none to a type's implementation, so it is in a thread-local.

use std::{any::Any, cell::RefCell, sync::Arc};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::format::{Format, MakeCallback};
use crate::base::{callback::Callback, capture::Captures, resources::Resources};

thread_local! {
    static SESSION: RefCell<Option<Session>> = const { RefCell::new(None) };
}

/// The state of one save or one load.
pub(crate) struct Session {
    pub(crate) format: Arc<Format>,
    pub(crate) captures: Captures,
    /// The version of the game that wrote the save.
    pub(super) version: u32,
    /// What higher layers need from the game, such as its assets.
    inputs: Resources,
    /// A description of each thing that cannot be saved.
    missing: Vec<String>,
    /// The id in this process of each id in the save, by the kind of the id.
    ids: FxHashMap<(&'static str, u64), u64>,
}

impl Session {
    pub(crate) fn new(format: Arc<Format>, captures: Captures, version: u32, inputs: Resources) -> Self {
        Self { format, captures, version, inputs, missing: Vec::new(), ids: FxHashMap::default() }
    }

    /// Runs `work` in this session. Returns the result, and a sorted list of the things that could not be saved.
    pub(crate) fn run<R>(self, work: impl FnOnce() -> R) -> (R, Vec<String>) {
        let outer = SESSION.replace(Some(self));
        let result = work();

        let mut missing = SESSION.replace(outer).map_or_else(Vec::new, |session| session.missing);
        missing.sort();
        missing.dedup();
        (result, missing)
    }

    /// Returns a clone of the current session's input of type `T`.
    pub(crate) fn input<T: Any + Clone>() -> Result<T, String> {
        with_session(|session| session.inputs.expect::<T>().clone())
    }
}

/// Calls `work` with the current session. `work` must not encode or decode anything.
pub(crate) fn with_session<R>(work: impl FnOnce(&mut Session) -> R) -> Result<R, String> {
    let result = SESSION.with_borrow_mut(|session| session.as_mut().map(work));
    result.ok_or_else(|| "a handle or a function can be serialized only as a part of a saved game".into())
}

/// Notes something that cannot be saved. The save goes on, so that its error can list everything.
pub(crate) fn note_missing(description: String) {
    with_session(|session| session.missing.push(description)).ok();
}

/// Returns the id in this process for an id in the save. Scenes, views and voices are numbered by counters of the process,
/// so a saved number may be in use. `fresh` takes the next number from the counter of this `kind`.
pub(crate) fn loaded_id(kind: &'static str, saved: u64, fresh: fn() -> u64) -> Result<u64, String> {
    with_session(|session| *session.ids.entry((kind, saved)).or_insert_with(fresh))
}

impl<P: 'static> Serialize for Callback<P> {
    fn serialize<W: Serializer>(&self, writer: W) -> Result<W::Ok, W::Error> {
        let find = |Session { format, .. }: &mut Session| {
            format.maker::<MakeCallback<P>>(self.type_id).and(format.name_of(self.type_id))
        };
        let name = with_session(find).map_err(serde::ser::Error::custom)?;
        if name.is_none() {
            note_missing(format!("the function {}", self.type_name));
        }
        name.unwrap_or_default().serialize(writer)
    }
}

impl<'de, P: 'static> Deserialize<'de> for Callback<P> {
    fn deserialize<R: Deserializer<'de>>(reader: R) -> Result<Self, R::Error> {
        let name = String::deserialize(reader)?;
        let maker = with_session(|Session { format, .. }| format.maker(format.type_named(&name)?))
            .and_then(|maker| maker.ok_or_else(|| format!("the game has no function `{name}`")));
        maker.map(|MakeCallback(make)| make()).map_err(serde::de::Error::custom)
    }
}
