//! From what an object says about itself to what the index holds.

use std::{
    any::{Any, TypeId},
    cell::Cell,
};

use super::adapter::ObjectAdapter;
use crate::{
    scene::nodes::pose::NodeMotion,
    spatial::{
        index::Extent,
        space::{Bounds, Space},
    },
};

/// The scales, in units per pixel, at which `cull_bounds` is asked how it grows. The first catches growth
/// that levels off. The second catches a label that outgrows its object only when the view is far out.
const NEAR: f32 = 1.0 / 64.0;
const FAR: f32 = 65_536.0;
/// The scale at which it is asked once, to see whether it is the default.
const PROBE: f32 = 2.0 * FAR;

thread_local! {
    /// The type whose default `cull_bounds` was last probed.
    static DEFAULTED: Cell<Option<TypeId>> = const { Cell::new(None) };
}

/// Called by the default `cull_bounds`. Naming the type keeps a wrapper from being mistaken for the object inside it.
#[inline]
pub(in crate::scene) fn note_default<T: Any + ?Sized>(units_per_pixel: f32) {
    if units_per_pixel == PROBE {
        DEFAULTED.set(Some(TypeId::of::<T>()));
    }
}

/// Whether the object's type has a `cull_bounds` of its own. One that has not is asked a quarter as many questions.
pub(in crate::scene) fn has_cull_bounds<S: Space, K: ObjectAdapter<S>>(object: &K::Object) -> bool {
    K::CULL_BOUNDS(object, PROBE);
    DEFAULTED.take() != Some(TypeId::of::<K::Object>())
}

/// Where an object is in its node's space.
#[derive(Clone, Copy)]
pub(in crate::scene) struct Answers<B> {
    pub(in crate::scene) bounds: B,
    /// Its `cull_bounds(0)`.
    pub(in crate::scene) painted: B,
    /// How many pixels `cull_bounds` reaches beyond that, rounded up.
    pub(in crate::scene) allowance: u32,
}

impl<B: Bounds> Answers<B> {
    /// `None` if any is not finite.
    #[inline(always)]
    pub(in crate::scene) fn of<S: Space<Bounds = B>, K: ObjectAdapter<S>>(
        object: &K::Object,
        has_cull_bounds: bool,
    ) -> Option<Self> {
        let bounds = K::BOUNDS(object).ordered();
        if !has_cull_bounds {
            return bounds.is_finite().then_some(Self { bounds, painted: bounds, allowance: 0 });
        }
        let ask = |scale| K::CULL_BOUNDS(object, scale).ordered();
        let (painted, near, far) = (ask(0.0), ask(NEAR), ask(FAR));
        let pixels = (near.overhang(painted) / NEAR).max(far.overhang(painted) / FAR);
        let whole = pixels as u32;
        (bounds.is_finite() & painted.is_finite() & near.is_finite() & far.is_finite()).then(|| Self {
            bounds,
            painted,
            allowance: whole.saturating_add(((whole as f32) < pixels).into()),
        })
    }

    /// In the world, given what it painted a tick `before`. `None` if its node's matrix is not finite.
    #[inline(always)]
    pub(in crate::scene) fn placed<S: Space<Bounds = B>>(
        self,
        before: B,
        motion: Option<&NodeMotion<S>>,
        tick: u32,
    ) -> Option<Extent<B>> {
        let Self { bounds, painted, allowance } = self;
        let swept = if before.is_finite() { painted.union(before) } else { painted }.union(bounds);
        let Some(motion) = motion else {
            return Some(Extent { bounds, reach: swept, allowance });
        };
        let mut reach = S::place(swept, &motion.world());
        if !reach.is_finite() {
            return None;
        }
        let bounds = if bounds.same(swept) { reach } else { S::place(bounds, &motion.world()) };
        if let Some(previous) = motion.previous(tick) {
            reach = S::place(swept, &previous).union(reach);
        }
        Some(Extent { bounds, reach, allowance })
    }
}
