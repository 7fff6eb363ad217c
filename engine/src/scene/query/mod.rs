//! Games' own questions about where things are.

mod pick;

use std::fmt;

use rstar::{
    AABB, RTree,
    primitives::{GeomWithData, Rectangle},
};

use fanlight_render::Layers;

use super::{
    SceneIn,
    storage::{
        adapter::{Attach, WithBounds},
        handle::{Handle, ObjectId},
        store::Row,
    },
};
use crate::spatial::{
    collision::{Contact, Hit, Placed},
    space::{Bounds, Space, Space2d, Vector},
};

/// The half side of the first box that `nearest` looks in. Each next one is four times as wide.
const FIRST_REACH: f32 = 16.0;
/// A type with no more objects than this is never worth a search of the index.
const FEW: usize = 16;
/// Movers lie in one array, so this many are tested in the time of one object that is reached by its row.
const MOVERS_PER_ROW: usize = 4;
/// A cast also tests what is within this share of its coordinates, to allow for rounding.
const ROUNDING: f32 = 1e-4;

/// A question about which objects are where. It answers with `R`: a typed [`Handle`], or an [`ObjectId`].
///
/// It tests each object's [`collider`](super::GameObject::collider), or else the axis-aligned box around its
/// bounds, as they were when the last tick ended. So where things are does not depend on which objects have been
/// updated yet. Answers are in hierarchy order. They include what is asleep or invisible, and leave out what
/// is inactive or has been destroyed, even in this tick.
///
/// A question costs a search among what rests, and a test of everything that moves. One about a type with
/// few objects tests only those.
pub struct Query<'a, R, S: Space = Space2d> {
    scene: &'a SceneIn<S>,
    /// The store of the type asked for, if a type is. It has none until the scene has met the type.
    store: Option<Option<usize>>,
    layers: Layers,
    needs_collider: bool,
    except: Option<ObjectId>,
    tag: Option<&'a str>,
    answer: fn(ObjectId) -> R,
}

/// # Spatial queries
impl<S: Space> SceneIn<S> {
    /// Starts a question about the objects of type `T`. A [`Component`](super::Component) has no bounds, so it cannot be asked
    /// about: ask for what shares its node, or by [tag](Query::tagged).
    pub fn query<T: Attach<S, WithBounds>>(&self) -> Query<'_, Handle<T>, S> {
        Query {
            scene: self,
            store: Some(self.store_index::<T>()),
            layers: Layers::ALL,
            needs_collider: false,
            except: None,
            tag: None,
            answer: Handle::new,
        }
    }

    /// Starts a question about objects of every type.
    pub fn query_all(&self) -> Query<'_, ObjectId, S> {
        Query {
            scene: self,
            store: None,
            layers: Layers::ALL,
            needs_collider: false,
            except: None,
            tag: None,
            answer: |object| object,
        }
    }

    /// The box around an object's collider or bounds in the world, as queries see it.
    pub fn world_bounds(&self, object: impl Into<ObjectId>) -> Option<S::Bounds> {
        self.indexed_slot(object.into()).map(|slot| self.bounds_in_slot(slot))
    }

    /// How two objects overlap, as queries see them, if they do and their layers let them meet.
    pub fn contact(
        &self,
        first: impl Into<ObjectId>,
        second: impl Into<ObjectId>,
    ) -> Option<Contact<S::Vector>> {
        self.contact_with(&self.solid(self.indexed_slot(first.into())?), self.indexed_slot(second.into())?)
    }

    fn indexed_slot(&self, object: ObjectId) -> Option<u32> {
        let in_play = self.slot(object)?.is_in_play();
        (in_play && self.index.extent(object.0.index).is_some()).then_some(object.0.index)
    }

    fn bounds_in_slot(&self, slot: u32) -> S::Bounds {
        self.index.extent(slot).expect("queries look only at what is indexed").bounds
    }

    fn solid(&self, slot: u32) -> S::WorldCollider {
        self.solids
            .get(&slot)
            .cloned()
            .unwrap_or_else(|| S::WorldCollider::from_bounds(self.bounds_in_slot(slot)))
    }

    fn contact_with(&self, solid: &S::WorldCollider, slot: u32) -> Option<Contact<S::Vector>> {
        let other = self.solid(slot);
        solid.meets(&other).then(|| solid.contact(&other)).flatten()
    }

    fn distance(&self, slot: u32, point: S::Vector) -> f32 {
        let (min, max) = self.bounds_in_slot(slot).ends();
        self.solids.get(&slot).map_or_else(
            || (point - point.max(min).min(max)).normalize_and_length().1,
            |solid| solid.distance(point),
        )
    }
}

impl<'a, R, S: Space> Query<'a, R, S> {
    /// Only what is on a node with this tag, as a map's objects are tagged with their class.
    #[must_use]
    pub fn tagged(self, tag: &'a str) -> Self {
        Self { tag: Some(tag), ..self }
    }

    /// Only what is on one of these collision layers. What has no collider is on [`Layers::DEFAULT`].
    #[must_use]
    pub fn on_layers(self, layers: Layers) -> Self {
        Self { layers, ..self }
    }

    /// Only what has a collider, and not what would be tested by its bounds.
    #[must_use]
    pub fn with_colliders(self) -> Self {
        Self { needs_collider: true, ..self }
    }

    /// Without one object, such as the one asking.
    #[must_use]
    pub fn except(self, object: impl Into<ObjectId>) -> Self {
        Self { except: Some(object.into()), ..self }
    }

    /// What shares a point with `area`.
    pub fn overlapping(&self, area: S::Bounds) -> Vec<R> {
        let area = area.ordered();
        let touches = |slot: &u32| {
            self.scene.solids.get(slot).is_none_or(|solid| {
                // Cut down, since the area may be unbounded.
                let ((min, max), (least, most)) = (area.ends(), solid.bounds().widened(1.0).ends());
                let near = S::Bounds::between(min.max(least), max.min(most));
                solid.contact(&S::WorldCollider::from_bounds(near)).is_some()
            })
        };
        self.slots_in(area).into_iter().filter(touches).map(|slot| self.answer(slot)).collect()
    }

    /// What contains `point`.
    pub fn at(&self, point: S::Vector) -> Vec<R> {
        self.slots_at(point).into_iter().map(|slot| self.answer(slot)).collect()
    }

    /// What is nearest to `point` and no further than `within`, which may be infinite, with the distance
    /// to its edge. That is zero from inside.
    pub fn nearest(&self, point: S::Vector, within: f32) -> Option<(R, f32)> {
        if !point.is_finite() || within.is_nan() || within < 0.0 {
            return None;
        }
        let mut reach = if self.few().is_some() { within } else { FIRST_REACH.min(within) };
        loop {
            let slots = self.candidates(|it| S::Bounds::between(point, point).widened(reach).overlaps(it));
            // Something in a corner of the box may be further than something just outside its side.
            let sure_within = if slots.len() == self.scene.index.len() { within } else { reach };
            let distances = self.sift(slots).into_iter().map(|slot| (slot, self.scene.distance(slot, point)));
            let nearest =
                distances.min_by(|a, b| a.1.total_cmp(&b.1)).filter(|(_, distance)| *distance <= sure_within);
            if nearest.is_some() || sure_within == within {
                return nearest.map(|(slot, distance)| (self.answer(slot), distance));
            }
            reach = within.min(reach * 4.0);
        }
    }

    /// What `object` overlaps and its layers let it meet, each with the way for `object` to get out.
    pub fn contacts(&self, object: impl Into<ObjectId>) -> Vec<(R, Contact<S::Vector>)> {
        let slot = self.scene.indexed_slot(object.into());
        slot.map_or_else(Vec::new, |slot| self.contacts_of(&self.scene.solid(slot), Some(slot)))
    }

    /// As [`contacts`](Self::contacts), for a collider placed anywhere in the world: to try a move before
    /// making it.
    pub fn touching(
        &self,
        collider: &S::Collider,
        at: impl Into<S::Transform>,
    ) -> Vec<(R, Contact<S::Vector>)> {
        let solid = S::WorldCollider::new(collider.clone(), &S::matrix(&at.into()));
        if solid.bounds().is_finite() { self.contacts_of(&solid, None) } else { Vec::new() }
    }

    /// What the line from `from` to `to` meets, nearest first.
    pub fn cast_ray(&self, from: S::Vector, to: S::Vector) -> Vec<(R, Hit<S::Vector>)> {
        let (way, length) = (to - from).normalize_and_length();
        self.hits_along(S::Bounds::between(from, from), to - from, |solid| {
            solid.hit_by_ray(from, way, length)
        })
    }

    /// What a collider that is placed `at` would meet if it were moved by `motion`, nearest first. Only what
    /// its layers let it meet counts.
    pub fn cast_shape(
        &self,
        collider: &S::Collider,
        at: impl Into<S::Transform>,
        motion: S::Vector,
    ) -> Vec<(R, Hit<S::Vector>)> {
        let (mover, (way, length)) =
            (S::WorldCollider::new(collider.clone(), &S::matrix(&at.into())), motion.normalize_and_length());
        self.hits_along(mover.bounds(), motion, |solid| {
            mover.meets(solid).then(|| mover.sweep(way, length, solid))?
        })
    }

    /// Every two that overlap and whose layers let them meet, once, with the way for the first to get out.
    pub fn pairs(&self) -> Vec<(R, R, Contact<S::Vector>)> {
        let mut slots = Vec::new();
        match self.rows() {
            None => self.scene.index.all(&mut slots),
            Some(rows) => {
                slots.extend(
                    rows.iter().map(|row| row.slot).filter(|&it| self.scene.index.extent(it).is_some()),
                );
            }
        }
        let slots = self.sift(slots);
        // The index would scan every mover for each of them, so they get a tree of their own.
        let envelope = |slot: u32| {
            let (min, max) = self.scene.bounds_in_slot(slot).extremes();
            AABB::from_corners(min, max)
        };
        let leaf =
            |(rank, &slot): (usize, &u32)| GeomWithData::new(Rectangle::from_aabb(envelope(slot)), rank);
        let tree = RTree::bulk_load(slots.iter().enumerate().map(leaf).collect());

        let (mut pairs, mut later) = (Vec::new(), Vec::new());
        for (rank, &first) in slots.iter().enumerate() {
            later.extend(
                tree.locate_in_envelope_intersecting(envelope(first))
                    .map(|leaf| leaf.data)
                    .filter(|&other| other > rank),
            );
            later.sort_unstable();
            pairs.extend(later.drain(..).filter_map(|other| {
                let contact = self.scene.contact_with(&self.scene.solid(first), slots[other])?;
                Some((self.answer(first), self.answer(slots[other]), contact))
            }));
        }
        pairs
    }

    /// Tests what is near the way of a box that moves from `start`.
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
        let mover = start.widened(start.union(end).magnitude() * ROUNDING);
        let slots = self.candidates(|bounds| bounds.is_swept(mover, motion));
        let hit = |slot| Some((self.answer(slot), test(&self.scene.solid(slot))?));
        let mut hits: Vec<_> = self.sift(slots).into_iter().filter_map(hit).collect();
        hits.sort_by(|a, b| a.1.distance.total_cmp(&b.1.distance));
        hits
    }

    fn contacts_of(&self, solid: &S::WorldCollider, itself: Option<u32>) -> Vec<(R, Contact<S::Vector>)> {
        let others = self.slots_in(solid.bounds()).into_iter().filter(|&slot| Some(slot) != itself);
        others.filter_map(|slot| Some((self.answer(slot), self.scene.contact_with(solid, slot)?))).collect()
    }

    pub(super) fn slots_at(&self, point: S::Vector) -> Vec<u32> {
        let mut slots = self.slots_in(S::Bounds::between(point, point));
        slots.retain(|&slot| self.scene.distance(slot, point) <= 0.0);
        slots
    }

    fn slots_in(&self, area: S::Bounds) -> Vec<u32> {
        self.sift(self.candidates(|bounds| area.overlaps(bounds)))
    }

    /// The slots whose bounds pass `test`, with those of other types perhaps left out.
    fn candidates(&self, test: impl Fn(S::Bounds) -> bool + Copy) -> Vec<u32> {
        let (index, mut slots) = (&self.scene.index, Vec::new());
        let touches = |slot: &u32| index.extent(*slot).is_some_and(|extent| test(extent.bounds));
        match self.few() {
            Some(rows) => slots.extend(rows.iter().map(|row| row.slot).filter(touches)),
            None => index.matching(test, &mut slots),
        }
        slots
    }

    /// The rows of the type asked for, if a type is.
    fn rows(&self) -> Option<&[Row<S::Bounds>]> {
        Some(self.store?.map_or(&[], |store| &self.scene.stores[store].rows))
    }

    /// The same, if testing them all is quicker than a search of the index, which tests every mover.
    fn few(&self) -> Option<&[Row<S::Bounds>]> {
        self.rows().filter(|rows| rows.len() <= FEW.max(self.scene.moving() / MOVERS_PER_ROW))
    }

    /// Keeps the slots that the query asks about, in hierarchy order.
    fn sift(&self, mut slots: Vec<u32>) -> Vec<u32> {
        let scene = self.scene;
        slots.retain(|&index| {
            let slot = &scene.slots[index];
            slot.is_in_play()
                && self.store.is_none_or(|store| store == Some(slot.store.into()))
                && (!self.needs_collider || scene.solids.contains_key(&index))
                && self.tag.is_none_or(|tag| scene.tags.get(slot.node) == tag)
                && self.except != Some(scene.object_id(index))
                && (self.layers == Layers::ALL
                    || self.layers.intersects(
                        scene.solids.get(&index).map_or(Layers::DEFAULT, S::WorldCollider::layers),
                    ))
        });
        slots.sort_unstable_by_key(|&slot| (scene.slots[slot].order, scene.slots[slot].rank));
        slots
    }

    fn answer(&self, slot: u32) -> R {
        (self.answer)(self.scene.object_id(slot))
    }
}

impl<R, S: Space> fmt::Debug for Query<'_, R, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Query")
            .field("layers", &self.layers)
            .field("except", &self.except)
            .finish_non_exhaustive()
    }
}
