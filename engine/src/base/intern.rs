//! Turns the names that are read from files into the `&'static str`s that buses, actions and lobby choices hold.

#[cfg(any(feature = "audio", feature = "saves"))]
use std::{
    collections::BTreeSet,
    sync::{Mutex, PoisonError},
};

/// A name that lasts as long as the program. A field has this alias because serde's derive would borrow a `&str` from its
/// input.
pub(crate) type StaticName = &'static str;

/// Returns a lasting copy of `name`. Each new name is leaked, once.
#[cfg(any(feature = "audio", feature = "saves"))]
pub(crate) fn intern(name: String) -> StaticName {
    static NAMES: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
    let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    let name = names.get(&*name).copied().unwrap_or_else(|| name.leak());
    names.insert(name);
    name
}

#[cfg(feature = "saves")]
pub(crate) fn deserialize<'de, R: serde::Deserializer<'de>>(reader: R) -> Result<StaticName, R::Error> {
    serde::Deserialize::deserialize(reader).map(intern)
}
