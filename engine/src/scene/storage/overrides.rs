//! Finds out at run time whether an object type overrides `tick` and `cull_bounds`, or keeps their defaults.
//!
//! This is only a speed optimization, and a game behaves the same without it:
//!
//! - A type with the default `tick` needs no context, so its objects are updated in a plain loop over their array,
//!   instead of being lent out of their store one at a time.
//! - A type with the default `cull_bounds` is measured with one call for each object, instead of four.
//!
//! Rust cannot ask whether a trait's default method is overridden, and a flag that games had to set could be wrong.
//! So each default method reports that it ran, and the engine looks for the report after calling the method:
//!
//! - The default `tick` writes to the [`TickProbe`] in its context.
//! - The default `cull_bounds` has no context to write to. The engine calls it once with a scale that measuring never
//!   uses, and on seeing that scale it writes to a thread-local.
//!
//! A report names the type whose default ran. A wrapper that overrides a method, and passes the call on to an inner
//! object that keeps the default, is therefore not mistaken for that inner object.

use std::{
    any::{Any, TypeId},
    cell::Cell,
};

/// The scale, in units per pixel, that asks the default `cull_bounds` to report. It is twice the largest scale that
/// measuring uses.
const PROBE_SCALE: f32 = 131_072.0;

thread_local! {
    /// The type whose default `cull_bounds` was last called with [`PROBE_SCALE`].
    static DEFAULT_CULL_BOUNDS: Cell<Option<TypeId>> = const { Cell::new(None) };
}

/// Reports that `T` has the default `cull_bounds`, if this call is the probe. Only that default calls it.
#[inline]
pub(in crate::scene) fn report_default_cull_bounds<T: Any + ?Sized>(units_per_pixel: f32) {
    if units_per_pixel == PROBE_SCALE {
        DEFAULT_CULL_BOUNDS.set(Some(TypeId::of::<T>()));
    }
}

/// The type whose default `tick` ran with the context that holds this probe, if any did.
#[derive(Clone, Copy, Default)]
pub(in crate::scene) struct TickProbe(Option<TypeId>);

impl TickProbe {
    /// Reports that `T` has the default `tick`. Only that default calls it.
    #[inline]
    pub(in crate::scene) fn report_default<T: Any + ?Sized>(&mut self) {
        self.0 = Some(TypeId::of::<T>());
    }

    /// Whether the probe shows that `T` itself has the default `tick`.
    #[inline]
    pub(in crate::scene) fn found_default<T: Any>(self) -> bool {
        self.0 == Some(TypeId::of::<T>())
    }
}

/// The methods that a store's type is known to override. A method counts as overridden until a probe shows otherwise.
#[derive(Clone, Copy, Default)]
pub(in crate::scene) struct OverriddenMethods {
    has_default_tick: bool,
    /// Whether the type overrides `cull_bounds`, or `None` before the probe.
    has_cull_bounds: Option<bool>,
}

impl OverriddenMethods {
    /// Whether the type's `tick` has to be called.
    #[inline]
    pub(in crate::scene) fn has_tick(self) -> bool {
        !self.has_default_tick
    }

    /// Records what a [`TickProbe`] has found: that the type has the default `tick`.
    #[inline]
    pub(in crate::scene) fn set_default_tick(&mut self) {
        self.has_default_tick = true;
    }

    /// Whether the type's `cull_bounds` has to be called.
    #[inline]
    pub(in crate::scene) fn has_cull_bounds(self) -> bool {
        self.has_cull_bounds != Some(false)
    }

    /// Returns these findings with the type's `cull_bounds` probed. Only the first probe calls it, on `object`.
    pub(in crate::scene) fn with_cull_bounds_probed<T: Any, B>(
        self,
        object: &T,
        cull_bounds: fn(&T, f32) -> B,
    ) -> Self {
        if self.has_cull_bounds.is_some() {
            return self;
        }

        cull_bounds(object, PROBE_SCALE);
        let is_default = DEFAULT_CULL_BOUNDS.take() == Some(TypeId::of::<T>());
        Self { has_cull_bounds: Some(!is_default), ..self }
    }
}
