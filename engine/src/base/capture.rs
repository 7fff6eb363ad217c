//! The types that a snapshot can copy, and the list of what it cannot.
//!
//! Scenes, resources and states hold values whose types are erased. Each holder keeps a function that knows its type, and
//! that function asks a [`Copier`] for the type's rule.

use std::{
    any::{Any, TypeId, type_name},
    rc::Rc,
};

use rustc_hash::FxHashMap;

/// A function that copies a value. It is given the copier for any values of other types that the value holds.
pub(crate) type CopyFn<T> = fn(&T, &mut Copier) -> T;

/// The rule of each type that a game has named: a [`CopyFn`], or `None` for a type that is left out.
#[derive(Clone, Default)]
pub(crate) struct Captures(Rc<FxHashMap<TypeId, Option<Rc<dyn Any>>>>);

impl Captures {
    pub(crate) fn add<T: Any + Clone>(&mut self) {
        self.add_with::<T>(|value, _| value.clone());
    }

    pub(crate) fn add_with<T: Any>(&mut self, copy: CopyFn<T>) {
        Rc::make_mut(&mut self.0).insert(TypeId::of::<T>(), Some(Rc::new(copy)));
    }

    pub(crate) fn leave_out<T: Any>(&mut self) {
        Rc::make_mut(&mut self.0).insert(TypeId::of::<T>(), None);
    }

    pub(crate) fn is_left_out(&self, id: TypeId) -> bool {
        matches!(self.0.get(&id), Some(None))
    }
}

/// The state of one copy of a game.
pub(crate) struct Copier {
    pub(crate) captures: Captures,
    /// A description of each thing that could not be copied.
    pub(crate) missing: Vec<String>,
}

impl Copier {
    pub(crate) fn new(captures: &Captures) -> Self {
        Self { captures: captures.clone(), missing: Vec::new() }
    }

    /// Returns the function that copies a `T`, if the type is captured.
    pub(crate) fn rule<T: Any>(&self) -> Option<CopyFn<T>> {
        self.captures.0.get(&TypeId::of::<T>())?.as_ref()?.downcast_ref().copied()
    }

    /// Returns the function that copies a `T`. A type that is neither captured nor left out is noted as missing, with a
    /// noun for its `role`.
    pub(crate) fn require<T: Any>(&mut self, role: &str) -> Option<CopyFn<T>> {
        if !self.captures.0.contains_key(&TypeId::of::<T>()) {
            self.missing.push(format!("the {role} {}", type_name::<T>()));
        }
        self.rule()
    }

    /// Copies a value, or returns `None` as [`require`](Self::require) does.
    pub(crate) fn copy<T: Any>(&mut self, value: &T, role: &str) -> Option<T> {
        self.require(role).map(|copy| copy(value, self))
    }
}
