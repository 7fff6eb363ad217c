//! Spatial queries, by which a game finds objects by place: overlaps, contacts, ray casts and picking.
//!
//! Of the scene's folders, it may import from all the others.

mod filter;
pub(super) mod nearest;
mod pick;
mod shapes;

use std::{any::Any, borrow::Cow, fmt};

use fanlight_render::{
    Layers,
    internal::prefetch::{AHEAD, prefetch},
};

use self::filter::QueryFilter;
use super::{
    SceneIn,
    objects::attach::{Attach, WithBounds},
    storage::handle::{Handle, ObjectId},
};
use crate::spatial::{
    collision::{Contact, Hit, Placed},
    index::Bvh,
    space::{Bounds, Space, Space2d, Vector},
};

/// The margin by which a cast is widened to allow for rounding, as a fraction of its coordinates.
const ROUNDING: f32 = 1e-4;

/// A spatial query: a set of filters, and methods that find the matching objects by place. Each result is an `R`,
/// which is a typed [`Handle`] or an [`ObjectId`].
///
/// A query tests each object's [`collider`](super::GameObject::collider), or else the axis-aligned box around its
/// bounds, as they were when the last tick ended. So results do not depend on which objects have been updated yet.
/// Results are in hierarchy order. They include sleeping and invisible objects, and leave out those that are inactive
/// or have been destroyed, even in this tick. A fixture that holds many shapes of a large tile map is reported once for
/// each shape that is found.
///
/// A query costs about as much as the objects near the place that it asks about, or as all the objects that have its
/// type, tag or layers, whichever are fewer. Every object of a large crowd can make queries in every tick.
///
/// ```
/// use fanlight::prelude::*;
///
/// fn collect_coins(scene: &mut Scene, player: Rect) {
///     for coin in scene.query::<Sprite>().tagged("coin").overlapping(player) {
///         scene.destroy(coin);
///     }
/// }
///
/// fn can_see(scene: &Scene, eye: Vec2, target: Vec2) -> bool {
///     scene.query_all().tagged("wall").cast_ray(eye, target).is_empty()
/// }
/// ```
pub struct Query<'a, R, S: Space = Space2d> {
    scene: &'a SceneIn<S>,
    filter: QueryFilter<'a, S>,
    answer: fn(ObjectId) -> R,
    /// Prefetches the objects in some slots, which the caller is likely to read next.
    prefetch: fn(&SceneIn<S>, &[u32]),
}

/// # Spatial queries
impl<S: Space> SceneIn<S> {
    /// Starts a spatial query for the objects of type `T`.
    ///
    /// A [`Component`](super::Component) has no bounds, so it cannot be queried. Query for an object that shares its
    /// node, or by [tag](Query::tagged).
    pub fn query<T: Attach<S, WithBounds>>(&self) -> Query<'_, Handle<T>, S> {
        Query {
            scene: self,
            filter: QueryFilter::new(self, Some(self.store_index::<T>())),
            answer: Handle::new,
            prefetch: Self::prefetch_objects::<T>,
        }
    }

    /// Starts a spatial query for objects of every type.
    pub fn query_all(&self) -> Query<'_, ObjectId, S> {
        Query {
            scene: self,
            filter: QueryFilter::new(self, None),
            answer: |object| object,
            prefetch: |_, _| {},
        }
    }

    /// Returns the world-space box around an object's collider or bounds, as queries see it. Returns `None` for an
    /// object that queries cannot find.
    pub fn world_bounds(&self, object: impl Into<ObjectId>) -> Option<S::Bounds> {
        self.indexed_slot(object.into()).map(|slot| self.bounds_in_slot(slot))
    }

    /// Returns the contact between two objects, as queries see them, if they overlap and their collision layers let
    /// them meet.
    pub fn contact(
        &self,
        first: impl Into<ObjectId>,
        second: impl Into<ObjectId>,
    ) -> Option<Contact<S::Vector>> {
        self.contact_with(
            &self.world_collider(self.indexed_slot(first.into())?),
            self.indexed_slot(second.into())?,
        )
    }

    /// Prefetches the objects in the first few `slots`, which must all be of type `T`.
    fn prefetch_objects<T: Any>(&self, slots: &[u32]) {
        let Some(&first) = slots.first() else { return };
        let objects = self.stores[usize::from(self.slots[first].store)].objects::<T>();
        slots.iter().take(AHEAD).for_each(|&slot| prefetch(objects, self.slots[slot].row));
    }

    /// Returns the slot of an object, if queries can find the object.
    fn indexed_slot(&self, object: ObjectId) -> Option<u32> {
        let in_play = self.slot(object)?.is_in_play();
        (in_play && self.index.extent(object.0.index).is_some()).then_some(object.0.index)
    }

    fn bounds_in_slot(&self, slot: u32) -> S::Bounds {
        self.index.extent(slot).expect("queries look only at what is indexed").bounds
    }

    /// Returns an object's collider in world space, or else a collider made from its bounds.
    fn world_collider(&self, slot: u32) -> Cow<'_, S::WorldCollider> {
        match self.world_colliders.get(slot) {
            Some(collider) => Cow::Borrowed(collider),
            None => Cow::Owned(S::WorldCollider::from_bounds(self.bounds_in_slot(slot))),
        }
    }

    fn contact_with(&self, collider: &S::WorldCollider, slot: u32) -> Option<Contact<S::Vector>> {
        let other = self.world_collider(slot);
        collider.meets(&other).then(|| collider.contact(&other)).flatten()
    }

    /// Returns the distance from `point` to an object's collider or bounds, which is zero from inside.
    fn distance(&self, slot: u32, point: S::Vector) -> f32 {
        match self.world_colliders.get(slot) {
            Some(collider) => collider.distance(point),
            None => self.bounds_in_slot(slot).distance_to(point),
        }
    }
}

impl<'a, R, S: Space> Query<'a, R, S> {
    /// Keeps only objects on a node with this tag. A map's objects are tagged with their class.
    #[must_use]
    pub fn tagged(mut self, tag: &'a str) -> Self {
        self.filter.tag = Some(tag);
        self
    }

    /// Keeps only objects on one of these collision layers. An object with no collider is on [`Layers::DEFAULT`].
    #[must_use]
    pub fn on_layers(mut self, layers: Layers) -> Self {
        self.filter.layers = layers;
        self
    }

    /// Keeps only objects that have a collider, and not those that would be tested by their bounds.
    #[must_use]
    pub fn with_colliders(mut self) -> Self {
        self.filter.needs_collider = true;
        self
    }

    /// Leaves out one object, such as the one that makes the query. A second call replaces the first.
    #[must_use]
    pub fn except(mut self, object: impl Into<ObjectId>) -> Self {
        self.filter.except = Some(object.into());
        self
    }

    /// Returns the objects that overlap or touch `area`, in world space.
    pub fn overlapping(&self, area: S::Bounds) -> Vec<R> {
        let area = area.ordered();
        self.answer_for_each_shape(&self.slots_in(area), |slot| self.scene.shapes_touching(slot, area))
    }

    /// Returns the objects that contain `point`, in world space.
    pub fn at(&self, point: S::Vector) -> Vec<R> {
        let slots = self.slots_in(S::Bounds::between(point, point));
        self.answer_for_each_shape(&slots, |slot| self.scene.shapes_at(slot, point))
    }

    /// Returns the object nearest to `point`, with the distance to its edge, which is zero from inside. Objects further
    /// than `within`, which may be infinite, are ignored.
    pub fn nearest(&self, point: S::Vector, within: f32) -> Option<(R, f32)> {
        if !point.is_finite() || within.is_nan() || within < 0.0 {
            return None;
        }

        self.filter.nearest(point, within).map(|(slot, distance)| (self.answer(slot), distance))
    }

    /// Returns the objects that `object` overlaps and that its collision layers let it meet. Each comes with the
    /// contact that tells `object` how to get out.
    pub fn contacts(&self, object: impl Into<ObjectId>) -> Vec<(R, Contact<S::Vector>)> {
        let slot = self.scene.indexed_slot(object.into());
        slot.map_or_else(Vec::new, |slot| self.contacts_of(&self.scene.world_collider(slot), Some(slot)))
    }

    /// Returns the objects that `collider` would overlap if placed `at` a world transform, and that its collision
    /// layers let it meet. Each comes with the contact that tells the collider how to get out. Use this to try a move
    /// before making it.
    pub fn touching(
        &self,
        collider: &S::Collider,
        at: impl Into<S::Transform>,
    ) -> Vec<(R, Contact<S::Vector>)> {
        let placed = S::WorldCollider::new(collider.clone(), &S::matrix(&at.into()));
        if placed.bounds().is_finite() { self.contacts_of(&placed, None) } else { Vec::new() }
    }

    /// Returns the objects that the line segment from `from` to `to` hits, nearest first.
    pub fn cast_ray(&self, from: S::Vector, to: S::Vector) -> Vec<(R, Hit<S::Vector>)> {
        let (direction, length) = (to - from).normalize_and_length();
        self.hits_along(S::Bounds::between(from, from), to - from, |collider| {
            collider.hit_by_ray(from, direction, length)
        })
    }

    /// Returns the objects that `collider`, placed `at` a world transform, would hit if it were moved by `motion`,
    /// nearest first. Only objects that its collision layers let it meet count.
    pub fn cast_shape(
        &self,
        collider: &S::Collider,
        at: impl Into<S::Transform>,
        motion: S::Vector,
    ) -> Vec<(R, Hit<S::Vector>)> {
        let mover = S::WorldCollider::new(collider.clone(), &S::matrix(&at.into()));
        let (direction, length) = motion.normalize_and_length();
        self.hits_along(mover.bounds(), motion, |collider| {
            mover.meets(collider).then(|| mover.sweep(direction, length, collider))?
        })
    }

    /// Returns each pair of objects that overlap and whose collision layers let them meet, once. Each pair comes with
    /// the contact that tells its first object how to get out.
    pub fn pairs(&self) -> Vec<(R, R, Contact<S::Vector>)> {
        let slots = self.filter.keep_and_sort(self.filter.scan(|_| true));

        // The objects get a tree of their own, which holds nothing that fails the filters. Its ids are their ranks.
        let ranked = || (0..).zip(slots.iter().map(|&slot| self.scene.bounds_in_slot(slot)));
        let tree = Bvh::new(ranked());

        let mut pairs = Vec::new();
        let mut later = Vec::new();
        for ((rank, bounds), &first) in ranked().zip(&slots) {
            tree.search(|other| bounds.overlaps(other), usize::MAX, &mut later);
            later.retain(|&other| other > rank);
            later.sort_unstable();
            for second in later.drain(..).map(|other| slots[other as usize]) {
                self.scene.for_each_contact(&self.scene.world_collider(first), second, |contact| {
                    pairs.push((self.answer(first), self.answer(second), contact));
                });
            }
        }
        pairs
    }

    /// Applies `test` to the objects near the path of a box that moves from `start`. Returns the hits, nearest first.
    fn hits_along(
        &self,
        start: S::Bounds,
        motion: S::Vector,
        test: impl Fn(&S::WorldCollider) -> Option<Hit<S::Vector>>,
    ) -> Vec<(R, Hit<S::Vector>)> {
        let (min, max) = start.ends();
        let end = S::Bounds::between(min + motion, max + motion);
        if !(start.is_finite() && end.is_finite()) {
            return Vec::new();
        }

        let path = start.union(end);
        let margin = path.magnitude() * ROUNDING;
        let mover = start.widened(margin);
        let slots = self.filter.slots(path.widened(2.0 * margin), |bounds| bounds.is_swept(mover, motion));

        let mut hits = Vec::new();
        for slot in slots {
            let add_hit = |shape: &_| hits.extend(test(shape).map(|hit| (self.answer(slot), hit)));
            self.scene.world_collider(slot).for_each_shape(|bounds| bounds.is_swept(mover, motion), add_hit);
        }
        hits.sort_by(|a, b| a.1.distance.total_cmp(&b.1.distance));
        hits
    }

    fn contacts_of(&self, collider: &S::WorldCollider, itself: Option<u32>) -> Vec<(R, Contact<S::Vector>)> {
        let others = self.slots_in(collider.bounds()).into_iter().filter(|&slot| Some(slot) != itself);
        let mut contacts = Vec::new();
        for slot in others {
            self.scene
                .for_each_contact(collider, slot, |contact| contacts.push((self.answer(slot), contact)));
        }
        contacts
    }

    pub(super) fn slots_at(&self, point: S::Vector) -> Vec<u32> {
        let mut slots = self.slots_in(S::Bounds::between(point, point));
        slots.retain(|&slot| self.scene.distance(slot, point) <= 0.0);
        slots
    }

    fn slots_in(&self, area: S::Bounds) -> Vec<u32> {
        self.filter.slots(area, move |bounds| area.overlaps(bounds))
    }

    /// Returns a result for each of `slots`, repeated for as many shapes as `count_shapes` gives.
    #[inline]
    fn answer_for_each_shape(&self, slots: &[u32], count_shapes: impl Fn(u32) -> usize) -> Vec<R> {
        (self.prefetch)(self.scene, slots);
        let mut answers = Vec::with_capacity(slots.len());
        for &slot in slots {
            for _ in 0..count_shapes(slot) {
                answers.push(self.answer(slot));
            }
        }
        answers
    }

    fn answer(&self, slot: u32) -> R {
        (self.answer)(self.scene.object_id(slot))
    }
}

impl<R, S: Space> fmt::Debug for Query<'_, R, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Query")
            .field("layers", &self.filter.layers)
            .field("except", &self.filter.except)
            .finish_non_exhaustive()
    }
}
