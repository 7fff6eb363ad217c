//! Turns the bounds that an object reports into the extent that the spatial index holds.
//!
//! The index serves every view, whatever its zoom, but `cull_bounds` depends on the zoom. It may grow at most linearly,
//! so it is covered by a fixed box plus a fixed number of pixels, the *allowance*.

use crate::{
    scene::{nodes::pose::NodeMotion, objects::adapter::ObjectAdapter},
    spatial::{
        index::Extent,
        space::{Bounds, Space},
    },
};

/// A small scale, in units per pixel, at which `cull_bounds` is sampled. It catches growth that levels off.
const NEAR: f32 = 1.0 / 64.0;
/// A large scale, in units per pixel, at which `cull_bounds` is sampled. It catches a label that outgrows its object
/// only when the view is far out.
const FAR: f32 = 65_536.0;

/// The extent of an object in its node's space.
#[derive(Clone, Copy)]
pub(in crate::scene) struct LocalExtent<B> {
    pub(in crate::scene) bounds: B,
    /// The object's `cull_bounds(0)`: all that it paints at an infinite zoom.
    pub(in crate::scene) painted: B,
    /// The number of pixels that `cull_bounds` reaches beyond `painted`, rounded up.
    pub(in crate::scene) allowance: u32,
}

impl<B: Bounds> LocalExtent<B> {
    /// Asks an object for its extent. Returns `None` if any box that it gives is not finite.
    #[inline(always)]
    pub(in crate::scene) fn of<S: Space<Bounds = B>, K: ObjectAdapter<S>>(
        object: &K::Object,
        has_cull_bounds: bool,
    ) -> Option<Self> {
        let bounds = K::BOUNDS(object).ordered();
        if !has_cull_bounds {
            return Some(Self::with_margin::<S, K>(object, bounds)).filter(|it| it.painted.is_finite());
        }

        let cull_bounds = |scale| K::CULL_BOUNDS(object, scale).ordered();
        let painted = cull_bounds(0.0);
        let near = cull_bounds(NEAR);
        let far = cull_bounds(FAR);

        // An overhang in units, divided by its scale, is in pixels. The larger of the two covers the scales between.
        let pixels = (near.overhang(painted) / NEAR).max(far.overhang(painted) / FAR);
        let whole = pixels as u32;

        // `&` does not branch, as `&&` would. Adding one for any fraction rounds the allowance up.
        (bounds.is_finite() & painted.is_finite() & near.is_finite() & far.is_finite()).then(|| Self {
            bounds,
            painted,
            allowance: whole.saturating_add(((whole as f32) < pixels).into()),
        })
    }

    /// Does what [`of`](Self::of) does, but more quickly, and may also return `None` for a box with a negative size.
    #[inline(always)]
    pub(in crate::scene) fn of_usual<S: Space<Bounds = B>, K: ObjectAdapter<S>>(
        object: &K::Object,
        has_cull_bounds: bool,
    ) -> Option<Self> {
        if has_cull_bounds {
            return Self::of::<S, K>(object, true);
        }

        let bounds = K::BOUNDS(object);
        let extent = Self::with_margin::<S, K>(object, bounds);
        (bounds.is_proper() && (K::CULL_MARGIN.is_none() || extent.painted.is_finite())).then_some(extent)
    }

    /// Returns the extent of an object that has the default `cull_bounds`.
    #[inline(always)]
    fn with_margin<S: Space<Bounds = B>, K: ObjectAdapter<S>>(object: &K::Object, bounds: B) -> Self {
        let painted = K::CULL_MARGIN.map_or(bounds, |margin| bounds.widened(margin(object).max(0.0)));
        Self { bounds, painted, allowance: 0 }
    }

    /// Returns the extent in world space, given the finite box that the object painted a tick `before`. Returns
    /// `None` if its node's matrix is not finite.
    #[inline(always)]
    pub(in crate::scene) fn in_world<S: Space<Bounds = B>>(
        self,
        before: B,
        has_cull_bounds: bool,
        motion: Option<&NodeMotion<S>>,
        tick: u32,
    ) -> Option<Extent<B>> {
        let Self { bounds, painted, allowance } = self;

        // A frame between two ticks may show the object anywhere from its old box to its new one.
        let swept = painted.union(before);
        let swept = if has_cull_bounds { swept.union(bounds) } else { swept };
        // A node with no pose is at the identity.
        let Some(motion) = motion else {
            return Some(Extent { bounds, reach: swept, allowance });
        };

        let mut reach = S::place(swept, &motion.world());
        if !reach.is_finite() {
            return None;
        }

        // Usually the two boxes are the same, which saves a transform.
        let bounds = if bounds.same(swept) { reach } else { S::place(bounds, &motion.world()) };

        // Frames blend the node's matrix too, so the reach covers the node's old place as well.
        if let Some(previous) = motion.previous(tick) {
            reach = S::place(swept, &previous).union(reach);
        }
        Some(Extent { bounds, reach, allowance })
    }
}
