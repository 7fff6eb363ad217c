//! Finds the object nearest to a point.
//!
//! A query searches ever larger boxes, which is quick while a match is near. When the matches are far away or hidden
//! among other objects, as when two armies look for each other, each search meets a whole crowd. The scene counts that
//! work for each set of filters, and once it has cost as much as a tree of the matching objects, it builds that tree.

use std::sync::{Arc, Mutex};

use fanlight_render::Layers;

use super::filter::QueryFilter;
use crate::spatial::{
    index::Bvh,
    space::{Bounds, Space, Vector},
};

/// The half side of the first box in 2D, where the unit is usually a pixel. Each next box is four times as wide.
const FIRST_REACH_2D: f32 = 16.0;
/// The half side of the first box in 3D, where the unit is a meter.
const FIRST_REACH_3D: f32 = 1.0;
/// A query that meets no more objects than this would gain nothing from a tree.
const CHEAP: usize = 32;
/// Building a tree costs about as much as meeting each of its objects this many times.
const MEETINGS_PER_BUILD: usize = 4;
/// The most sets of filters that are tracked at once.
const MOST_TRACKED: usize = 64;
/// The fraction of its coordinates by which a collider's distance may be less than its box's, through rounding.
const ROUNDING: f32 = 1e-4;

/// The trees that `nearest` has built since the spatial index last changed, and the work that may pay for more.
///
/// A query never waits for the lock. If another thread holds it, the query searches boxes, with the same result.
pub(in crate::scene) struct NearestTrees<B>(Mutex<Vec<Tracked<B>>>);

/// A set of filters whose queries have been costly.
struct Tracked<B> {
    store: Option<Option<usize>>,
    layers: Layers,
    needs_collider: bool,
    tag: Option<Box<str>>,
    /// The number of objects that the queries have met.
    work: usize,
    tree: Option<Arc<Bvh<B>>>,
}

impl<B> NearestTrees<B> {
    pub(in crate::scene) fn new() -> Self {
        Self(Mutex::new(Vec::new()))
    }

    /// Forgets every tree, because objects may have moved.
    pub(in crate::scene) fn clear(&mut self) {
        *self = Self::new();
    }

    /// Forgets the trees that lack a node which has just been given `tag`.
    pub(in crate::scene) fn forget_tag(&mut self, tag: &str) {
        if let Ok(all) = self.0.get_mut() {
            all.retain(|tracked| tracked.tag.as_deref() != Some(tag));
        }
    }
}

impl<B> Tracked<B> {
    fn is_for<S: Space>(&self, filter: &QueryFilter<S>) -> bool {
        self.store == filter.store
            && self.layers == filter.layers
            && self.needs_collider == filter.needs_collider
            && self.tag.as_deref() == filter.tag
    }
}

impl<S: Space> QueryFilter<'_, S> {
    /// Returns the slot nearest to `point`, and its distance. Of equally near slots, the first in hierarchy order wins.
    pub(super) fn nearest(&self, point: S::Vector, within: f32) -> Option<(u32, f32)> {
        if let Some(tree) = self.tree() {
            return self.nearest_in_tree(&tree, point, within);
        }

        let mut work = 0;
        let nearest = self.nearest_in_boxes(point, within, &mut work);
        if work > CHEAP {
            self.note_work(work);
        }
        nearest
    }

    /// Searches ever larger boxes, and adds the number of objects met to `work`.
    fn nearest_in_boxes(&self, point: S::Vector, within: f32, work: &mut usize) -> Option<(u32, f32)> {
        let square = |reach: f32| S::Bounds::between(point, point).widened(reach);
        let is_within = |reach: f32| move |bounds| square(reach).overlaps(bounds);
        let mut reach = within.min(if S::Vector::AXES == 2 { FIRST_REACH_2D } else { FIRST_REACH_3D });

        loop {
            // Something in a corner of the box may be further than something just outside its side.
            let found = self.search(square(reach), is_within(reach));
            *work += found.as_ref().map_or_else(|| self.most_matches(), Vec::len);
            let (slots, sure_within) = match found {
                Some(slots) if slots.len() == self.scene.index.len() => (slots, within),
                Some(slots) => (slots, reach),
                None => (self.scan(is_within(within)), within),
            };

            let nearest =
                slots.into_iter().fold(None, |best, slot| self.nearer(best, slot, point, sure_within));
            if nearest.is_some() || sure_within == within {
                return nearest;
            }
            reach = within.min(reach * 4.0);
        }
    }

    fn nearest_in_tree(&self, tree: &Bvh<S::Bounds>, point: S::Vector, within: f32) -> Option<(u32, f32)> {
        let magnitude = S::Bounds::between(point, point).magnitude();
        let with_slack = |distance: f32| distance + (distance + magnitude) * ROUNDING;

        let mut nearest = None;
        tree.visit_nearest(point, with_slack(within), |slot| {
            nearest = self.nearer(nearest, slot, point, within);
            with_slack(nearest.map_or(within, |(_, distance)| distance))
        });
        nearest
    }

    /// Returns `slot` with its distance if it passes the filters and beats `best`, and otherwise returns `best`.
    fn nearer(
        &self,
        best: Option<(u32, f32)>,
        slot: u32,
        point: S::Vector,
        within: f32,
    ) -> Option<(u32, f32)> {
        if !self.accepts(slot) {
            return best;
        }

        let distance = self.scene.distance(slot, point);
        let wins = best.map_or(distance <= within, |(other, least)| {
            distance < least || (distance == least && self.sort_key(slot) < self.sort_key(other))
        });
        if wins { Some((slot, distance)) } else { best }
    }

    fn tree(&self) -> Option<Arc<Bvh<S::Bounds>>> {
        let all = self.scene.nearest_trees.0.try_lock().ok()?;
        all.iter().find(|tracked| tracked.is_for(self))?.tree.clone()
    }

    /// Counts the work of a query, and builds the tree for its filters once that pays.
    fn note_work(&self, work: usize) {
        let Ok(mut all) = self.scene.nearest_trees.0.try_lock() else { return };
        if all.len() < MOST_TRACKED && !all.iter().any(|tracked| tracked.is_for(self)) {
            let Self { store, layers, needs_collider, tag, .. } = *self;
            all.push(Tracked { store, layers, needs_collider, tag: tag.map(Box::from), work: 0, tree: None });
        }
        let Some(tracked) = all.iter_mut().find(|tracked| tracked.is_for(self)) else { return };

        tracked.work += work;
        if tracked.tree.is_none() && tracked.work >= self.most_matches() * MEETINGS_PER_BUILD {
            // An object can leave play and return within a tick, so only its kind decides whether it is in the tree.
            let slots = self.scan(|_| true).into_iter().filter(|&slot| self.is_of_kind(slot));
            tracked.tree =
                Some(Arc::new(Bvh::new(slots.map(|slot| (slot, self.scene.bounds_in_slot(slot))))));
        }
    }
}
