//! Games' own questions about where things are.

use std::{any::Any, fmt};

use fanlight_render::{Rect, Transform, glam::Vec2};
use rstar::{
    AABB, RTree,
    primitives::{GeomWithData, Rectangle},
};

use super::{Handle, ObjectId, Scene, Selection, Viewer, parallax, store::Row};
use crate::{
    Collider, Contact, Hit, Layers,
    collision::Solid,
    space::{Bounds, Space2d},
};

/// The half side of the first box that `nearest` looks in. Each next one is four times as wide.
const FIRST_REACH: f32 = 16.0;
/// A type with no more objects than this is never worth a search of the index.
const FEW: usize = 16;
/// Movers lie in one array, so this many are tested in the time of one object that is reached by its row.
const MOVERS_PER_ROW: usize = 4;

/// A question about which objects are where. It answers with `R`: a typed [`Handle`], or an [`ObjectId`].
///
/// It tests each object's [`collider`](super::GameObject::collider), or else the upright box around its
/// bounds, as they were when the last tick ended. So an answer does not depend on which objects have been
/// updated yet. Answers are in hierarchy order. They include what is asleep or invisible, and leave out what
/// is inactive or has been destroyed.
///
/// A question costs a search among what rests, and a test of everything that moves. One about a type with
/// few objects tests only those.
pub struct Query<'a, R> {
    scene: &'a Scene,
    /// The store of the type asked for, if a type is. It has none until the scene has met the type.
    store: Option<Option<usize>>,
    layers: Layers,
    except: Option<ObjectId>,
    answer: fn(ObjectId) -> R,
}

/// # Spatial queries
impl Scene {
    /// Starts a question about the objects of type `T`.
    pub fn query<T: Any>(&self) -> Query<'_, Handle<T>> {
        Query {
            scene: self,
            store: Some(self.store_index::<T>()),
            layers: Layers::ALL,
            except: None,
            answer: Handle::new,
        }
    }

    /// Starts a question about objects of every type.
    pub fn query_all(&self) -> Query<'_, ObjectId> {
        Query { scene: self, store: None, layers: Layers::ALL, except: None, answer: |object| object }
    }

    /// The box around an object's collider or bounds in the world, as queries see it.
    pub fn world_bounds(&self, object: impl Into<ObjectId>) -> Option<Rect> {
        self.indexed_slot(object.into()).map(|slot| self.bounds_in_slot(slot))
    }

    /// How two objects overlap, as queries see them, if they do and their layers let them meet.
    pub fn contact(&self, first: impl Into<ObjectId>, second: impl Into<ObjectId>) -> Option<Contact> {
        self.contact_with(&self.solid(self.indexed_slot(first.into())?), self.indexed_slot(second.into())?)
    }

    /// What `viewer` sees at a world point, topmost first.
    pub(crate) fn pick(&self, point: Vec2, viewer: &Viewer<Space2d>) -> Vec<ObjectId> {
        let mut selection = Selection::default();
        for factor in self.parallax_factors() {
            let shift =
                viewer.view.map_or(Vec2::ZERO, |view| parallax::shift::<Space2d>(&view.camera, factor));
            let found = self.query_all().slots_at(point - shift);
            selection.slots.extend(found.into_iter().filter(|&slot| self.parallax_of(slot) == factor));
        }
        self.select(viewer, &mut selection);
        selection.objects.iter().rev().map(|object| self.object_id(object.slot)).collect()
    }

    fn indexed_slot(&self, object: ObjectId) -> Option<u32> {
        let in_play = self.slot(object)?.is_in_play();
        (in_play && self.index.extent(object.0.index).is_some()).then_some(object.0.index)
    }

    fn bounds_in_slot(&self, slot: u32) -> Rect {
        self.index.extent(slot).expect("queries look only at what is indexed").bounds
    }

    fn solid(&self, slot: u32) -> Solid {
        self.solids.get(&slot).cloned().unwrap_or_else(|| Solid::from_rect(self.bounds_in_slot(slot)))
    }

    fn contact_with(&self, solid: &Solid, slot: u32) -> Option<Contact> {
        let other = self.solid(slot);
        solid.meets(&other).then(|| solid.contact(&other)).flatten()
    }

    fn distance(&self, slot: u32, point: Vec2) -> f32 {
        let Rect { min, max } = self.bounds_in_slot(slot);
        self.solids
            .get(&slot)
            .map_or_else(|| point.distance(point.clamp(min, max)), |solid| solid.distance(point))
    }
}

impl<R> Query<'_, R> {
    /// Only what is on one of these collision layers. What has no collider is on [`Layers::DEFAULT`].
    #[must_use]
    pub fn on_layers(self, layers: Layers) -> Self {
        Self { layers, ..self }
    }

    /// Without one object, such as the one asking.
    #[must_use]
    pub fn except(self, object: impl Into<ObjectId>) -> Self {
        Self { except: Some(object.into()), ..self }
    }

    /// What shares a point with `area`.
    pub fn overlapping(&self, area: Rect) -> Vec<R> {
        let area = area.ordered();
        let touches = |slot: &u32| {
            self.scene.solids.get(slot).is_none_or(|solid| {
                // Cut down, since the area may be unbounded.
                let near = area.intersection(solid.bounds().inflated(1.0)).unwrap_or(area);
                solid.contact(&Solid::from_rect(near)).is_some()
            })
        };
        self.slots_in(area).into_iter().filter(touches).map(|slot| self.answer(slot)).collect()
    }

    /// What contains `point`.
    pub fn at(&self, point: Vec2) -> Vec<R> {
        self.slots_at(point).into_iter().map(|slot| self.answer(slot)).collect()
    }

    /// What is nearest to `point` and no further than `within`, which may be infinite, with the distance
    /// to its edge. That is zero from inside.
    pub fn nearest(&self, point: Vec2, within: f32) -> Option<(R, f32)> {
        if !point.is_finite() || within.is_nan() || within < 0.0 {
            return None;
        }
        let mut reach = if self.few().is_some() { within } else { FIRST_REACH.min(within) };
        loop {
            let slots = self.candidates(Rect { min: point - reach, max: point + reach });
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
    pub fn contacts(&self, object: impl Into<ObjectId>) -> Vec<(R, Contact)> {
        let slot = self.scene.indexed_slot(object.into());
        slot.map_or_else(Vec::new, |slot| self.contacts_of(&self.scene.solid(slot), Some(slot)))
    }

    /// As [`contacts`](Self::contacts), for a collider placed anywhere in the world: to try a move before
    /// making it.
    pub fn touching(&self, collider: &Collider, at: impl Into<Transform>) -> Vec<(R, Contact)> {
        let solid = Solid::new(collider.clone(), &at.into().matrix());
        if solid.bounds().is_finite() { self.contacts_of(&solid, None) } else { Vec::new() }
    }

    /// What the line from `from` to `to` meets, nearest first.
    pub fn cast_ray(&self, from: Vec2, to: Vec2) -> Vec<(R, Hit)> {
        let (way, length) = (to - from).normalize_and_length();
        self.hits_along(Rect { min: from, max: from }, to - from, |solid| solid.hit_by_ray(from, way, length))
    }

    /// What a collider that is placed `at` would meet if it were moved by `motion`, nearest first. Only what
    /// its layers let it meet counts.
    pub fn cast_shape(&self, collider: &Collider, at: impl Into<Transform>, motion: Vec2) -> Vec<(R, Hit)> {
        let (mover, (way, length)) =
            (Solid::new(collider.clone(), &at.into().matrix()), motion.normalize_and_length());
        self.hits_along(mover.bounds(), motion, |solid| {
            mover.meets(solid).then(|| mover.sweep(way, length, solid))?
        })
    }

    /// Every two that overlap and whose layers let them meet, once, with the way for the first to get out.
    pub fn pairs(&self) -> Vec<(R, R, Contact)> {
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
    fn hits_along(&self, start: Rect, motion: Vec2, test: impl Fn(&Solid) -> Option<Hit>) -> Vec<(R, Hit)> {
        let (area, across) = (start.union(start.translated(motion)), motion.perp().normalize_or_zero());
        if !(start.is_finite() && motion.is_finite() && area.is_finite()) {
            return Vec::new();
        }
        let mut slots = self.candidates(area);
        // Most of what is in the box around a diagonal is far from the line. The unit allows for rounding.
        slots.retain(|&slot| {
            let other = self.scene.bounds_in_slot(slot);
            (other.center() - start.center()).dot(across).abs()
                <= (other.size() + start.size()).dot(across.abs()) * 0.5 + 1.0
        });
        let hit = |slot| Some((self.answer(slot), test(&self.scene.solid(slot))?));
        let mut hits: Vec<_> = self.sift(slots).into_iter().filter_map(hit).collect();
        hits.sort_by(|a, b| a.1.distance.total_cmp(&b.1.distance));
        hits
    }

    fn contacts_of(&self, solid: &Solid, itself: Option<u32>) -> Vec<(R, Contact)> {
        let others = self.slots_in(solid.bounds()).into_iter().filter(|&slot| Some(slot) != itself);
        others.filter_map(|slot| Some((self.answer(slot), self.scene.contact_with(solid, slot)?))).collect()
    }

    fn slots_at(&self, point: Vec2) -> Vec<u32> {
        let mut slots = self.slots_in(Rect { min: point, max: point });
        slots.retain(|&slot| self.scene.distance(slot, point) <= 0.0);
        slots
    }

    fn slots_in(&self, area: Rect) -> Vec<u32> {
        self.sift(self.candidates(area))
    }

    /// The slots whose bounds touch `area`, with those of other types perhaps left out.
    fn candidates(&self, area: Rect) -> Vec<u32> {
        let (index, mut slots) = (&self.scene.index, Vec::new());
        let touches = |slot: &u32| index.extent(*slot).is_some_and(|extent| area.overlaps(extent.bounds));
        match self.few() {
            Some(rows) => slots.extend(rows.iter().map(|row| row.slot).filter(touches)),
            None => index.overlapping(area, &mut slots),
        }
        slots
    }

    /// The rows of the type asked for, if a type is.
    fn rows(&self) -> Option<&[Row<Rect>]> {
        Some(self.store?.map_or(&[], |store| &self.scene.stores[store].rows))
    }

    /// The same, if testing them all is quicker than a search of the index, which tests every mover.
    fn few(&self) -> Option<&[Row<Rect>]> {
        self.rows().filter(|rows| rows.len() <= FEW.max(self.scene.moving() / MOVERS_PER_ROW))
    }

    /// Keeps the slots that the query asks about, in hierarchy order.
    fn sift(&self, mut slots: Vec<u32>) -> Vec<u32> {
        let scene = self.scene;
        slots.retain(|&index| {
            let slot = &scene.slots[index];
            slot.is_in_play()
                && self.store.is_none_or(|store| store == Some(slot.store.into()))
                && self.except != Some(scene.object_id(index))
                && (self.layers == Layers::ALL
                    || self
                        .layers
                        .intersects(scene.solids.get(&index).map_or(Layers::DEFAULT, Solid::layers)))
        });
        slots.sort_unstable_by_key(|&slot| (scene.slots[slot].order, scene.slots[slot].rank));
        slots
    }

    fn answer(&self, slot: u32) -> R {
        (self.answer)(self.scene.object_id(slot))
    }
}

impl<R> fmt::Debug for Query<'_, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Query")
            .field("layers", &self.layers)
            .field("except", &self.except)
            .finish_non_exhaustive()
    }
}
