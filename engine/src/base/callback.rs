//! A function that a game has given the engine, with the identity of its type.

use std::{
    any::{TypeId, type_name},
    ops::Deref,
};

/// A pointer to a function. A saved game holds the name that the game has given the function's type.
#[derive(Clone)]
pub(crate) struct Callback<P> {
    pointer: P,
    #[cfg_attr(not(feature = "saves"), expect(dead_code))]
    pub(crate) type_id: TypeId,
    pub(crate) type_name: &'static str,
}

impl<P> Callback<P> {
    /// Creates a callback for `function`, which `erase` puts behind a pointer.
    pub(crate) fn new<F: 'static>(function: F, erase: impl FnOnce(F) -> P) -> Self {
        Self { pointer: erase(function), type_id: TypeId::of::<F>(), type_name: type_name::<F>() }
    }

    /// Returns the callback, to be saved as if it were `other`.
    pub(crate) fn saved_as<F: 'static>(self, _other: F) -> Self {
        Self { type_id: TypeId::of::<F>(), ..self }
    }
}

impl<P> Deref for Callback<P> {
    type Target = P;

    #[inline]
    fn deref(&self) -> &P {
        &self.pointer
    }
}
