//! The types that a snapshot can copy, and the list of what it cannot.
//!
//! Scenes, resources and states hold values whose types are erased. Each holder keeps a function that knows its type, and
//! that function asks a [`Copier`] for the type's rule.

use std::{
    any::{Any, TypeId, type_name},
    fmt::Debug,
    rc::Rc,
};

use rustc_hash::FxHashMap;

/// A function that copies a value. It is given the copier for any values of other types that the value holds.
pub(crate) type CopyFn<T> = fn(&T, &mut Copier) -> T;

/// The rule of each type that a game has named, or `None` for a type that is left out.
#[derive(Clone, Default)]
pub(crate) struct Captures(Rc<FxHashMap<TypeId, Option<Rule>>>);

#[derive(Clone)]
struct Rule {
    /// The type's [`CopyFn`].
    copy: Rc<dyn Any>,
    as_debug: fn(&dyn Any) -> Option<&dyn Debug>,
}

impl Captures {
    pub(crate) fn add<T: Any + Clone + Debug>(&mut self) {
        self.add_with::<T>(|value, _| value.clone());
    }

    pub(crate) fn add_with<T: Any + Debug>(&mut self, copy: CopyFn<T>) {
        let rule = Rule { copy: Rc::new(copy), as_debug: |value| Some(value.downcast_ref::<T>()?) };
        Rc::make_mut(&mut self.0).insert(TypeId::of::<T>(), Some(rule));
    }

    /// Returns a value in the form that a checksum reads, if its type is captured.
    pub(crate) fn as_debug<'a>(&self, value: &'a dyn Any) -> Option<&'a dyn Debug> {
        (self.0.get(&value.type_id())?.as_ref()?.as_debug)(value)
    }

    pub(crate) fn leave_out<T: Any>(&mut self) {
        Rc::make_mut(&mut self.0).insert(TypeId::of::<T>(), None);
    }

    pub(crate) fn leaves_any_out(&self) -> bool {
        self.0.values().any(Option::is_none)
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
        self.captures.0.get(&TypeId::of::<T>())?.as_ref()?.copy.downcast_ref().copied()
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
