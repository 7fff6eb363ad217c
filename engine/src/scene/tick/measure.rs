//! Measuring: asking each awake object for its bounds, and bringing the spatial index up to date.
//!
//! A store is measured in two phases. Nearly all objects have only moved a little, or not at all, so workers first
//! update those in place, among the index's movers. Any change to the structure of the index is deferred to the game's
//! thread, which takes the deferred rows in order, so that the index is the same at any thread count.

use std::{iter, mem};

use fanlight_render::internal::prefetch::{AHEAD, prefetch, prefetch_beyond, prefetch_further};
use rayon::ThreadPool;

use super::extent::LocalExtent;
use crate::{
    base::warning,
    scene::{
        SceneIn,
        nodes::pose::NodeMotion,
        objects::adapter::ObjectAdapter,
        storage::{
            arena::NONE,
            passes::MeasurePass,
            store::{Row, UNSTEADY},
        },
    },
    spatial::{
        collision::Placed,
        index::{Extent, Hint, Stretch},
        space::{Bounds, Space},
    },
};

/// The most objects that the log names for bounds that are not finite. More would say nothing new.
const MOST_NAMED_IN_LOG: usize = 16;
/// The fewest rows that are worth handing to a worker.
const SMALLEST_SHARE: usize = 2048;
/// The number of shares for each worker. With several each, a worker that starts late does fewer.
const SHARES_PER_WORKER: usize = 4;
/// The number of a store's rows that are sampled in each tick, to see whether their movers are in order.
const SAMPLES: usize = 64;
/// The number of rows that one word of the `deferred_rows` bit set covers.
const BITS: usize = u64::BITS as usize;

/// The read-only inputs for measuring the rows of one store, which all workers share.
struct Measurer<'a, S: Space> {
    motions: &'a [NodeMotion<S>],
    tick: u32,
    has_cull_bounds: bool,
}

/// The job of one worker: a range of rows, their objects, their bits in `deferred_rows`, and the movers that are
/// most likely theirs.
struct Share<'a, B, T> {
    rows: &'a mut [Row<B>],
    objects: &'a [T],
    deferred_rows: &'a mut [u64],
    movers: Stretch<'a, B>,
}

impl<S: Space> SceneIn<S> {
    /// Removes an object from the spatial index, until it is next measured.
    pub(in crate::scene) fn unindex(&mut self, slot: u32) {
        self.index.remove(slot);

        let row = self.row_mut(slot);
        row.last_extent = S::Bounds::EVERYTHING;
        row.is_simple = false;
        self.world_colliders.remove(slot);
    }

    /// Puts the index's movers in the order of their rows again, if a sample shows that additions and removals have
    /// shuffled them.
    ///
    /// A worker can update only the movers in its own range, so a shuffled store would have most of its rows deferred.
    pub(in crate::scene) fn line_up_movers(&mut self) {
        let is_shuffled = |rows: &[Row<S::Bounds>]| {
            let sample = rows.array_windows().step_by(rows.len() / SAMPLES);
            // The hint of an object at rest is stale, and says nothing about the order.
            let is_out_of_order = |[a, b]: &&[Row<_>; 2]| {
                a.hint > b.hint && [a, b].iter().all(|row| self.index.holds(row.slot, row.hint))
            };
            sample.filter(is_out_of_order).count() > SAMPLES / 5
        };

        let mut large_stores = self
            .stores
            .iter()
            .map(|store| &store.rows[..store.awake])
            .filter(|rows| rows.len() >= SMALLEST_SHARE);
        if large_stores.any(is_shuffled) {
            let spatial_stores = self.stores.iter_mut().filter(|store| store.vtable.is_spatial);
            let rows = spatial_stores.flat_map(|store| &mut store.rows[..store.awake]);
            self.index.line_up(rows.map(|row| (row.slot, &mut row.hint)));
        }
    }
}

/// Measures the awake objects of one store, and updates their index entries and world colliders.
pub(in crate::scene) fn measure_store<S: Space, K: ObjectAdapter<S>>(
    scene: &mut SceneIn<S>,
    store: u16,
    pass: MeasurePass,
) {
    let SceneIn { stores, poses, index, world_colliders, deferred_rows, non_finite_count, tick, .. } = scene;
    let store = &mut stores[usize::from(store)];
    let awake = store.awake;
    let Some(first) = store.objects::<K::Object>()[..awake].first() else { return };

    store.overrides = store.overrides.with_cull_bounds_probed(first, K::CULL_BOUNDS);
    let has_cull_bounds = store.overrides.has_cull_bounds();
    let is_tick = matches!(pass, MeasurePass::Tick(_));
    let measurer = Measurer { motions: poses.motions.as_slice(), tick: *tick, has_cull_bounds };

    // First phase: update in place. Between ticks it is given no movers, so that every object that has changed is
    // deferred, and has its old reach kept below.
    let (rows, objects) = store.rows_and_objects::<K::Object>();
    deferred_rows.resize(awake.div_ceil(BITS), 0);
    let movers = if is_tick { index.movers() } else { index.movers().split(Hint::default()).0 };
    let share = Share { rows: &mut rows[..awake], objects: &objects[..awake], deferred_rows, movers };
    match pool_and_shares(pass, awake) {
        Some((pool, shares)) => pool.install(|| measurer.measure_shares::<K>(share, shares)),
        None => measurer.measure_shares::<K>(share, 1),
    }

    // Second phase: the deferred rows, in order.
    for number in set_bits(deferred_rows) {
        let row = &mut rows[number];
        let object = &objects[number];
        let motion = measurer.motions.get(row.pose as usize);
        let local = LocalExtent::of::<S, K>(object, has_cull_bounds);

        // The extent and the steady allowance both depend on the old `last_extent`, so that is replaced last.
        let mut extent = local.and_then(|local| {
            let before = if row.last_extent.is_finite() { row.last_extent } else { local.painted };
            local.in_world(before, has_cull_bounds, motion, measurer.tick)
        });
        row.steady_allowance = local
            .filter(|_| extent.is_some() && is_tick)
            .map_or(UNSTEADY, |local| measurer.steady_allowance(row, local));
        row.last_extent = local.map_or(S::Bounds::EVERYTHING, |local| local.painted);

        row.is_simple = local.is_some() && row.culled;

        // Queries test a collider instead of the bounds, so its box replaces them. The reach must cover that box.
        if let Some(collider) = K::COLLIDER(object) {
            let collider = S::WorldCollider::new(collider, &motion.map_or(S::IDENTITY, NodeMotion::world));
            let bounds = collider.bounds();
            world_colliders.insert(row.slot, collider);
            row.is_simple = false;
            row.steady_allowance = UNSTEADY;
            extent = extent.filter(|_| bounds.is_finite()).map(|extent| Extent {
                bounds,
                reach: extent.reach.union(bounds),
                ..extent
            });
        } else {
            world_colliders.remove(row.slot);
        }

        // The index cannot hold a NaN, so an object that is not finite is left out until it recovers.
        let Some(mut extent) = extent else {
            index.remove(row.slot);
            if !mem::replace(&mut row.is_logged, true) {
                log_non_finite(K::TYPE_NAME(object), non_finite_count);
            }
            continue;
        };

        // An unbounded reach makes every view find the object.
        if !row.culled {
            extent.reach = S::Bounds::EVERYTHING;
            row.steady_allowance = UNSTEADY;
        }

        // Frames may still blend from the tick before, so between ticks the reach only grows.
        if !is_tick && let Some(old) = index.extent(row.slot) {
            extent.reach = extent.reach.union(old.reach);
        }
        index.set(row.slot, extent, &mut row.hint);
    }
}

/// Returns the pool that measures this many rows and the number of shares, or `None` if the game's thread does it all.
fn pool_and_shares(pass: MeasurePass<'_>, rows: usize) -> Option<(&ThreadPool, usize)> {
    let MeasurePass::Tick(workers) = pass else { return None };
    let shares = (rows / SMALLEST_SHARE).min(workers.count() * SHARES_PER_WORKER);
    if shares <= 1 {
        return None;
    }

    // A pool that cannot start is reported by the next frame.
    let pool = workers.pool().ok()??;
    Some((pool, shares))
}

impl<S: Space> Measurer<'_, S> {
    /// Halves `share` until there are `shares` parts, and runs the first phase on them in parallel.
    fn measure_shares<K: ObjectAdapter<S>>(&self, share: Share<S::Bounds, K::Object>, shares: usize) {
        let Share { rows, objects, deferred_rows, movers } = share;
        if shares > 1 {
            // The cut falls between two words of the bit set, so that no two workers write the same word.
            let words = deferred_rows.len() * (shares / 2) / shares;
            let rows = rows.split_at_mut(words * BITS);
            let objects = objects.split_at(words * BITS);
            let bits = deferred_rows.split_at_mut(words);
            // Movers are mostly in row order. A row whose mover lands in the other half is merely deferred.
            let movers = movers.split(rows.1[0].hint);

            let first = Share { rows: rows.0, objects: objects.0, deferred_rows: bits.0, movers: movers.0 };
            let second = Share { rows: rows.1, objects: objects.1, deferred_rows: bits.1, movers: movers.1 };
            rayon::join(
                || self.measure_shares::<K>(first, shares / 2),
                || self.measure_shares::<K>(second, shares - shares / 2),
            );
        } else if self.has_cull_bounds {
            self.measure_rows::<K, true>(rows, objects, deferred_rows, movers);
        } else {
            self.measure_rows::<K, false>(rows, objects, deferred_rows, movers);
        }
    }

    /// Updates each row in place, or else sets its bit in `deferred_rows`. `HAS_CULL_BOUNDS` is a constant to keep
    /// that branch out of the loop.
    #[inline(never)]
    fn measure_rows<K: ObjectAdapter<S>, const HAS_CULL_BOUNDS: bool>(
        &self,
        rows: &mut [Row<S::Bounds>],
        objects: &[K::Object],
        deferred_rows: &mut [u64],
        movers: Stretch<S::Bounds>,
    ) {
        // Slices that the compiler knows to be equally long need fewer bounds checks.
        let objects = &objects[..rows.len()];
        let mut movers = movers.evened();
        deferred_rows.fill(0);

        for (number, object) in objects.iter().enumerate() {
            // The rows of one type mostly all have poses, or all have none.
            if rows[number].pose != NONE
                && let Some(ahead) = rows.get(number + AHEAD)
            {
                prefetch(self.motions, ahead.pose);
            }
            prefetch_further(object);
            prefetch_beyond(&rows[number]);

            if !self.try_update_in_place::<K, HAS_CULL_BOUNDS>(&mut rows[number], object, &mut movers) {
                deferred_rows[number / BITS] |= 1 << (number % BITS);
            }
        }
    }

    /// Brings a row and its mover up to date, if nothing else has to change. Otherwise it changes nothing, and returns
    /// `false`.
    #[inline(always)]
    fn try_update_in_place<K: ObjectAdapter<S>, const HAS_CULL_BOUNDS: bool>(
        &self,
        row: &mut Row<S::Bounds>,
        object: &K::Object,
        movers: &mut Stretch<S::Bounds>,
    ) -> bool {
        if !row.is_simple || K::COLLIDER(object).is_some() {
            return false;
        }
        let Some(local) = LocalExtent::of_usual::<S, K>(object, HAS_CULL_BOUNDS) else { return false };

        // An object that was still when last measured, and still is, has the right entry in whichever tier holds it.
        let steady_allowance = self.steady_allowance(row, local);
        if steady_allowance != UNSTEADY && steady_allowance == row.steady_allowance {
            return true;
        }

        let motion = self.motions.get(row.pose as usize);
        let Some(extent) = local.in_world(row.last_extent, HAS_CULL_BOUNDS, motion, self.tick) else {
            return false;
        };
        let is_done = movers.try_change(row.slot, extent, row.hint);
        if is_done {
            row.steady_allowance = steady_allowance;
            row.last_extent = local.painted;
        }
        is_done
    }

    /// Returns the value that [`Row::steady_allowance`] takes once the index holds this extent.
    #[inline(always)]
    fn steady_allowance(
        &self,
        row: &Row<S::Bounds>,
        LocalExtent { bounds, painted, allowance }: LocalExtent<S::Bounds>,
    ) -> u8 {
        // A row remembers only the painted box, so the bounds are known to be unchanged only if they equal that box.
        let is_still = painted.same(row.last_extent)
            && self.motions.get(row.pose as usize).is_none_or(|motion| motion.previous(self.tick).is_none())
            && bounds.same(painted);
        if is_still { allowance.try_into().unwrap_or(UNSTEADY) } else { UNSTEADY }
    }
}

/// Returns the position of each bit that is set, in ascending order.
fn set_bits(words: &[u64]) -> impl Iterator<Item = usize> {
    words.iter().enumerate().flat_map(|(word, &bits)| {
        // Each step clears the lowest bit that is set.
        let remaining = iter::successors(Some(bits), |bits| Some(bits & bits.wrapping_sub(1)));
        remaining.take_while(|&bits| bits != 0).map(move |bits| word * BITS + bits.trailing_zeros() as usize)
    })
}

/// Counts one more object whose bounds are not finite, and warns about it unless there have been too many.
#[cold]
fn log_non_finite(type_name: &str, count: &mut usize) {
    *count += 1;
    if *count <= MOST_NAMED_IN_LOG {
        warning!("a {type_name} is not drawn, because its bounds or its node's transform are not finite");
    } else if *count == MOST_NAMED_IN_LOG + 1 {
        warning!("more objects have bounds that are not finite; they are skipped without being named");
    }
}
