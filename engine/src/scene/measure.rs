//! Asks awake objects where they are, and tells the index.

use std::mem;

use super::{SceneIn, arena::NONE, kind::Kind, pose::Motion};
use crate::{
    collision::Placed,
    index::Extent,
    space::{Bounds, Space},
};

/// The scales, in units per pixel, at which `cull_bounds` is asked how it grows. The first catches growth
/// that levels off. The second catches a label that outgrows its object only when the view is far out.
const NEAR: f32 = 1.0 / 64.0;
const FAR: f32 = 65_536.0;
/// After this many objects, the log would say nothing new.
const MOST_NAMED_IN_LOG: usize = 16;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Pass {
    Tick,
    /// No time has passed, so whatever the last tick's frames may show must stay covered.
    BetweenTicks,
}

impl<S: Space> SceneIn<S> {
    /// Forgets where an object is, until it is next measured.
    pub(super) fn unindex(&mut self, slot: u32) {
        self.index.remove(slot);
        let row = self.row_mut(slot);
        row.last_extent = S::Bounds::EVERYTHING;
        if mem::take(&mut row.solid) {
            self.solids.remove(&slot);
        }
    }
}

pub(super) fn measure_store<S: Space, K: Kind<S>>(scene: &mut SceneIn<S>, store: u16, pass: Pass) {
    let SceneIn { stores, poses, index, solids, named_in_log, tick, .. } = scene;
    let (store, motions, tick) = (&mut stores[usize::from(store)], poses.motions.as_slice(), *tick);
    let awake = store.awake;
    let (rows, objects) = store.rows_and_objects::<K::Object>();
    for (row, object) in rows[..awake].iter_mut().zip(objects.iter()) {
        let motion = (row.pose != NONE).then(|| &motions[row.pose as usize]);
        let mut extent = extent::<S, K>(object, motion, tick, &mut row.last_extent);
        if let Some(collider) = K::COLLIDER(object) {
            let solid = S::Solid::new(collider, &motion.map_or(S::IDENTITY, Motion::world));
            let bounds = solid.bounds();
            solids.insert(row.slot, solid);
            row.solid = true;
            extent = extent.filter(|_| bounds.is_finite()).map(|it| Extent {
                bounds,
                reach: it.reach.union(bounds),
                ..it
            });
        } else if row.solid {
            solids.remove(&row.slot);
            row.solid = false;
        }
        let Some(mut extent) = extent else {
            index.remove(row.slot);
            if !mem::replace(&mut row.named, true) {
                name_in_log(K::TYPE_NAME(object), named_in_log);
            }
            continue;
        };
        if !row.culled {
            extent.reach = S::Bounds::EVERYTHING;
        }
        if let Some(old) = (pass == Pass::BetweenTicks).then(|| index.extent(row.slot)).flatten() {
            extent.reach = extent.reach.union(old.reach);
        }
        index.set(row.slot, extent, &mut row.hint);
    }
}

/// `None` if anything is not finite.
#[inline(always)]
fn extent<S: Space, K: Kind<S>>(
    object: &K::Object,
    motion: Option<&Motion<S>>,
    tick: u32,
    last: &mut S::Bounds,
) -> Option<Extent<S::Bounds>> {
    let (bounds, now) = (K::BOUNDS(object).ordered(), K::CULL_BOUNDS(object, 0.0).ordered());
    let before = mem::replace(last, now);
    if !bounds.is_finite() || !now.is_finite() {
        return None;
    }
    let allowance = allowance::<S, K>(object, now)?;
    let swept = if before.is_finite() { now.union(before) } else { now }.union(bounds);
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

/// How many pixels `cull_bounds` reaches beyond what it is at zero, rounded up.
#[inline(always)]
fn allowance<S: Space, K: Kind<S>>(object: &K::Object, at_zero: S::Bounds) -> Option<u32> {
    let (near, far) = (K::CULL_BOUNDS(object, NEAR).ordered(), K::CULL_BOUNDS(object, FAR).ordered());
    if near.same(at_zero) && far.same(at_zero) {
        return Some(0);
    }
    let pixels = (near.overhang(at_zero) / NEAR).max(far.overhang(at_zero) / FAR);
    (near.is_finite() && far.is_finite()).then(|| pixels.ceil() as u32)
}

#[cold]
fn name_in_log(type_name: &str, count: &mut usize) {
    *count += 1;
    if *count <= MOST_NAMED_IN_LOG {
        log::warn!("a {type_name} is not drawn, because its bounds or its node's transform are not finite");
    } else if *count == MOST_NAMED_IN_LOG + 1 {
        log::warn!("more objects have bounds that are not finite; they are skipped without being named");
    }
}
