//! Asks awake objects where they are, and tells the index.
//!
//! Nearly all have only moved a little, or not at all, and workers see to those in place. The rest are left over for the
//! game's thread, which takes them in order, so that the index is the same at any thread count.

use std::mem;

use fanlight_render::prefetch::AHEAD;
use fanlight_render::prefetch::prefetch;
use fanlight_render::prefetch::prefetch_beyond;
use fanlight_render::prefetch::prefetch_further;

use crate::{
    base::workers::Workers,
    scene::{
        SceneIn,
        nodes::pose::NodeMotion,
        storage::{
            adapter::ObjectAdapter,
            arena::NONE,
            extent::{self, Answers},
            store::{Row, UNSTEADY},
        },
    },
    spatial::{
        collision::Placed,
        index::{Extent, Hint, Stretch},
        space::{Bounds, Space},
    },
};

/// After this many objects, the log would say nothing new.
const MOST_NAMED_IN_LOG: usize = 16;
/// Fewer rows than this are not worth a worker's while.
const SMALLEST_SHARE: usize = 2048;
/// More shares than workers, so that one who starts late does less.
const SHARES_PER_WORKER: usize = 4;
/// How many rows of a store are looked at in each tick to see whether their movers are in order.
const SAMPLES: usize = 64;
const BITS: usize = u64::BITS as usize;

#[derive(Clone, Copy)]
pub(in crate::scene) enum MeasurePass<'a> {
    Tick(&'a Workers),
    /// No time has passed, so whatever the last tick's frames may show must stay covered.
    BetweenTicks,
}

/// What all the rows of a store are measured by.
struct Survey<'a, S: Space> {
    motions: &'a [NodeMotion<S>],
    tick: u32,
    has_cull_bounds: bool,
}

/// Some rows, with their objects, their bits in `left_over`, and the movers that are most likely theirs.
struct Share<'a, B, T> {
    rows: &'a mut [Row<B>],
    objects: &'a [T],
    left_over: &'a mut [u64],
    movers: Stretch<'a, B>,
}

impl<S: Space> SceneIn<S> {
    /// Forgets where an object is, until it is next measured.
    pub(in crate::scene) fn unindex(&mut self, slot: u32) {
        self.index.remove(slot);
        let row = self.row_mut(slot);
        row.last_extent = S::Bounds::EVERYTHING;
        if mem::take(&mut row.solid) {
            self.solids.remove(&slot);
        }
    }

    /// Puts the movers in the order of their rows again, once a sample shows that comings and goings have shuffled them.
    pub(in crate::scene) fn line_up_movers(&mut self) {
        let is_shuffled = |rows: &[Row<S::Bounds>]| {
            let sample = rows.array_windows().step_by(rows.len() / SAMPLES);
            let falls = |[a, b]: &&[Row<_>; 2]| {
                a.hint > b.hint && [a, b].iter().all(|it| self.index.holds(it.slot, it.hint))
            };
            sample.filter(falls).count() > SAMPLES / 5
        };
        let mut large = self
            .stores
            .iter()
            .map(|store| &store.rows[..store.awake])
            .filter(|rows| rows.len() >= SMALLEST_SHARE);
        if large.any(is_shuffled) {
            let drawn = self.stores.iter_mut().filter(|store| store.has_cull_bounds.is_some());
            self.index.line_up(
                drawn.flat_map(|store| &mut store.rows[..store.awake]).map(|row| (row.slot, &mut row.hint)),
            );
        }
    }
}

pub(in crate::scene) fn measure_store<S: Space, K: ObjectAdapter<S>>(
    scene: &mut SceneIn<S>,
    store: u16,
    pass: MeasurePass,
) {
    let SceneIn { stores, poses, index, solids, left_over, named_in_log, tick, .. } = scene;
    let store = &mut stores[usize::from(store)];
    let (awake, known) = (store.awake, store.has_cull_bounds);
    let Some(first) = store.objects::<K::Object>()[..awake].first() else { return };
    let has_cull_bounds = known.unwrap_or_else(|| extent::has_cull_bounds::<S, K>(first));
    store.has_cull_bounds = Some(has_cull_bounds);
    let is_tick = matches!(pass, MeasurePass::Tick(_));
    let survey = Survey { motions: poses.motions.as_slice(), tick: *tick, has_cull_bounds };

    let (rows, objects) = store.rows_and_objects::<K::Object>();
    left_over.resize(awake.div_ceil(BITS), 0);
    // Between ticks, all that has changed is left over.
    let movers = if is_tick { index.movers() } else { index.movers().split(Hint::default()).0 };
    let share = Share { rows: &mut rows[..awake], objects: &objects[..awake], left_over, movers };
    match pass.shares(awake) {
        Some((pool, shares)) => pool.install(|| survey.follow_all::<K>(share, shares)),
        None => survey.follow_all::<K>(share, 1),
    }

    for number in set_bits(left_over) {
        let (row, object) = (&mut rows[number], &objects[number]);
        let (motion, answers) =
            (survey.motions.get(row.pose as usize), Answers::of::<S, K>(object, has_cull_bounds));
        let mut extent = answers.and_then(|it| it.placed(row.last_extent, motion, survey.tick));
        row.steady =
            answers.filter(|_| extent.is_some() && is_tick).map_or(UNSTEADY, |it| survey.steadiness(row, it));
        row.last_extent = answers.map_or(S::Bounds::EVERYTHING, |it| it.painted);
        if let Some(collider) = K::COLLIDER(object) {
            let solid = S::WorldCollider::new(collider, &motion.map_or(S::IDENTITY, NodeMotion::world));
            let bounds = solid.bounds();
            solids.insert(row.slot, solid);
            (row.solid, row.steady) = (true, UNSTEADY);
            extent = extent.filter(|_| bounds.is_finite()).map(|it| Extent {
                bounds,
                reach: it.reach.union(bounds),
                ..it
            });
        } else if mem::take(&mut row.solid) {
            solids.remove(&row.slot);
        }
        let Some(mut extent) = extent else {
            index.remove(row.slot);
            if !mem::replace(&mut row.named, true) {
                name_in_log(K::TYPE_NAME(object), named_in_log);
            }
            continue;
        };
        if !row.culled {
            (extent.reach, row.steady) = (S::Bounds::EVERYTHING, UNSTEADY);
        }
        if let Some(old) = (!is_tick).then(|| index.extent(row.slot)).flatten() {
            extent.reach = extent.reach.union(old.reach);
        }
        index.set(row.slot, extent, &mut row.hint);
    }
}

impl<'a> MeasurePass<'a> {
    /// Who is to share this many rows, and into how many shares. A pool that cannot start is reported by the next frame.
    fn shares(self, rows: usize) -> Option<(&'a rayon::ThreadPool, usize)> {
        let Self::Tick(workers) = self else { return None };
        let shares = (rows / SMALLEST_SHARE).min(workers.count() * SHARES_PER_WORKER);
        Some(((shares > 1).then(|| workers.pool().ok())???, shares))
    }
}

impl<S: Space> Survey<'_, S> {
    fn follow_all<K: ObjectAdapter<S>>(&self, share: Share<S::Bounds, K::Object>, shares: usize) {
        let Share { rows, objects, left_over, movers } = share;
        if shares > 1 {
            let words = left_over.len() * (shares / 2) / shares;
            let (rows, objects) = (rows.split_at_mut(words * BITS), objects.split_at(words * BITS));
            let (left_over, movers) = (left_over.split_at_mut(words), movers.split(rows.1[0].hint));
            let first = Share { rows: rows.0, objects: objects.0, left_over: left_over.0, movers: movers.0 };
            let second = Share { rows: rows.1, objects: objects.1, left_over: left_over.1, movers: movers.1 };
            rayon::join(
                || self.follow_all::<K>(first, shares / 2),
                || self.follow_all::<K>(second, shares - shares / 2),
            );
        } else if self.has_cull_bounds {
            self.follow_share::<K, true>(rows, objects, left_over, movers);
        } else {
            self.follow_share::<K, false>(rows, objects, left_over, movers);
        }
    }

    #[inline(never)]
    fn follow_share<K: ObjectAdapter<S>, const HAS_CULL_BOUNDS: bool>(
        &self,
        rows: &mut [Row<S::Bounds>],
        objects: &[K::Object],
        left_over: &mut [u64],
        movers: Stretch<S::Bounds>,
    ) {
        let (objects, mut movers) = (&objects[..rows.len()], movers.evened());
        left_over.fill(0);
        for (number, object) in objects.iter().enumerate() {
            if let Some(ahead) = rows.get(number + AHEAD).filter(|ahead| ahead.pose != NONE) {
                prefetch(self.motions, ahead.pose);
            }
            prefetch_further(object);
            prefetch_beyond(&rows[number]);
            if !self.follow::<K, HAS_CULL_BOUNDS>(&mut rows[number], object, &mut movers) {
                left_over[number / BITS] |= 1 << (number % BITS);
            }
        }
    }

    /// Brings a row and its mover up to date if that is all it takes. Otherwise it changes nothing, and says so.
    #[inline(always)]
    fn follow<K: ObjectAdapter<S>, const HAS_CULL_BOUNDS: bool>(
        &self,
        row: &mut Row<S::Bounds>,
        object: &K::Object,
        movers: &mut Stretch<S::Bounds>,
    ) -> bool {
        if row.solid || !row.culled || K::COLLIDER(object).is_some() {
            return false;
        }
        let Some(answers) = Answers::of::<S, K>(object, HAS_CULL_BOUNDS) else { return false };
        let steady = self.steadiness(row, answers);
        if steady != UNSTEADY && steady == row.steady {
            return true;
        }
        let Some(extent) = answers.placed(row.last_extent, self.motions.get(row.pose as usize), self.tick)
        else {
            return false;
        };
        let is_done = movers.try_change(row.slot, extent, row.hint);
        if is_done {
            (row.steady, row.last_extent) = (steady, answers.painted);
        }
        is_done
    }

    /// What the row's [`steady`](Row::steady) is once the index has these answers.
    #[inline(always)]
    fn steadiness(
        &self,
        row: &Row<S::Bounds>,
        Answers { bounds, painted, allowance }: Answers<S::Bounds>,
    ) -> u8 {
        let is_still = painted.same(row.last_extent)
            && self.motions.get(row.pose as usize).is_none_or(|motion| motion.previous(self.tick).is_none())
            && bounds.same(painted);
        if is_still { allowance.try_into().unwrap_or(UNSTEADY) } else { UNSTEADY }
    }
}

/// The number of each bit that is set, in order.
fn set_bits(words: &[u64]) -> impl Iterator<Item = usize> {
    words.iter().enumerate().flat_map(|(word, &bits)| {
        let rests = std::iter::successors(Some(bits), |bits| Some(bits & bits.wrapping_sub(1)));
        rests.take_while(|&bits| bits != 0).map(move |bits| word * BITS + bits.trailing_zeros() as usize)
    })
}

#[cold]
fn name_in_log(type_name: &str, count: &mut usize) {
    *count += 1;
    if *count <= MOST_NAMED_IN_LOG {
        crate::base::warning!(
            "a {type_name} is not drawn, because its bounds or its node's transform are not finite"
        );
    } else if *count == MOST_NAMED_IN_LOG + 1 {
        crate::base::warning!(
            "more objects have bounds that are not finite; they are skipped without being named"
        );
    }
}
