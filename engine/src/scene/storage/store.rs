//! All the objects of one type, in one array.

use std::{
    any::{Any, TypeId},
    mem,
    ops::Range,
};

use super::{
    adapter::{ObjectAdapter, StoreVtable},
    arena::Arena,
    handle::ObjectId,
    registration::TypeTraits,
    slot::Slot,
};
use crate::spatial::{
    index::Hint,
    space::{Bounds, Space},
};

pub(in crate::scene) const UNSTEADY: u8 = u8::MAX;

/// What a store keeps beside each object.
#[derive(Clone, Copy)]
pub(in crate::scene) struct Row<B> {
    pub(in crate::scene) slot: u32,
    /// Its slot's node and pose, copied here so that updating and measuring need not read slots.
    pub(in crate::scene) node: u32,
    pub(in crate::scene) pose: u32,
    pub(in crate::scene) hint: Hint,
    /// Its node's setting.
    pub(in crate::scene) culled: bool,
    /// Whether the log has named it for bounds that are not finite.
    pub(in crate::scene) named: bool,
    /// Whether it had a collider when last measured.
    pub(in crate::scene) solid: bool,
    /// Its allowance, if the index has that and just its `last_extent`, placed by its node. Otherwise [`UNSTEADY`].
    pub(in crate::scene) steady: u8,
    /// Its `cull_bounds(0)` when last measured, or a box that is not finite if there is none.
    pub(in crate::scene) last_extent: B,
}

impl<B: Bounds> Row<B> {
    pub(in crate::scene) fn new(slot: u32, node: u32, pose: u32, culled: bool) -> Self {
        Self {
            slot,
            node,
            pose,
            hint: Hint::default(),
            culled,
            named: false,
            solid: false,
            steady: UNSTEADY,
            last_extent: B::EVERYTHING,
        }
    }
}

/// Rows are packed, with the awake objects first, so that updating is a walk over a prefix. They move only
/// when a tick ends; what is spawned meanwhile waits at the back.
pub(in crate::scene) struct Store<S: Space> {
    /// A `Vec<T>`.
    objects: Box<dyn Any + Send + Sync>,
    /// That of `T`.
    pub(in crate::scene) type_id: TypeId,
    pub(in crate::scene) rows: Vec<Row<S::Bounds>>,
    pub(in crate::scene) awake: usize,
    /// Whether any object has been destroyed, activated or deactivated during this tick.
    pub(in crate::scene) disturbed: bool,
    /// Cleared once the type is known to leave its `tick` hook out.
    pub(in crate::scene) may_tick: bool,
    /// Whether the type has a `cull_bounds` of its own, once that is known.
    pub(in crate::scene) has_cull_bounds: Option<bool>,
    pub(in crate::scene) vtable: StoreVtable<S>,
    pub(in crate::scene) traits: TypeTraits,
    /// The objects that may have changed, if a service is watching the type.
    pub(in crate::scene) journal: Option<Vec<ObjectId>>,
    loan: Option<Loan>,
}

/// An object has been taken out to run a hook, and the last one has filled the gap.
///
/// Taking it out is what lets the hook have `&mut self` and the whole scene at once, with no `unsafe`.
#[derive(Clone, Copy)]
struct Loan {
    row: usize,
    last: usize,
}

impl<S: Space> Store<S> {
    pub(in crate::scene) fn new<K: ObjectAdapter<S>>() -> Self {
        Self {
            objects: Box::new(Vec::<K::Object>::new()),
            type_id: TypeId::of::<K::Object>(),
            rows: Vec::new(),
            awake: 0,
            disturbed: false,
            traits: TypeTraits::of(K::REGISTER),
            may_tick: true,
            has_cull_bounds: None,
            vtable: StoreVtable::of::<K>(),
            journal: None,
            loan: None,
        }
    }

    /// In row order, unless one is on loan.
    #[inline]
    pub(in crate::scene) fn objects<T: Any>(&self) -> &Vec<T> {
        self.objects.downcast_ref().expect("a store is asked only for its own type")
    }

    #[inline]
    pub(in crate::scene) fn objects_mut<T: Any>(&mut self) -> &mut Vec<T> {
        self.rows_and_objects().1
    }

    #[inline]
    pub(in crate::scene) fn rows_and_objects<T: Any>(&mut self) -> (&mut [Row<S::Bounds>], &mut Vec<T>) {
        (&mut self.rows, self.objects.downcast_mut().expect("a store is asked only for its own type"))
    }

    pub(in crate::scene) fn holds<T: Any>(&self) -> bool {
        self.objects.is::<Vec<T>>()
    }

    #[inline]
    pub(in crate::scene) fn get<T: Any>(&self, row: usize) -> Option<&T> {
        Some(&self.objects()[self.position(row)?])
    }

    #[inline]
    pub(in crate::scene) fn get_mut<T: Any>(&mut self, row: usize) -> Option<&mut T> {
        let position = self.position(row)?;
        Some(&mut self.objects_mut()[position])
    }

    pub(in crate::scene) fn get_as<U: ?Sized + Any>(&self, row: usize) -> Option<&U> {
        self.traits.offer::<U>()?.get(&*self.objects, self.position(row)?)
    }

    pub(in crate::scene) fn get_as_mut<U: ?Sized + Any>(&mut self, row: usize) -> Option<&mut U> {
        let position = self.position(row)?;
        self.traits.offer::<U>()?.get_mut(&mut *self.objects, position)
    }

    /// Each object that is not on loan with its slot, in row order.
    pub(in crate::scene) fn iter<T: Any>(&self) -> impl Iterator<Item = (u32, &T)> {
        let objects = self.objects::<T>();
        let stretches = self.stretches().map(|(row, positions)| (&self.rows[row..], &objects[positions]));
        stretches.into_iter().flat_map(|(rows, objects)| rows.iter().map(|row| row.slot).zip(objects))
    }

    /// As [`iter`](Self::iter).
    pub(in crate::scene) fn iter_mut<T: Any>(&mut self) -> impl Iterator<Item = (u32, &mut T)> {
        let stretches = self.stretches();
        let (first_rows, positions) =
            (stretches.clone().map(|(row, _)| row), stretches.map(|(_, positions)| positions));
        let (rows, objects) = self.rows_and_objects::<T>();
        let (rows, objects) = (&*rows, objects.get_disjoint_mut(positions).expect("the stretches are apart"));
        first_rows
            .into_iter()
            .zip(objects)
            .flat_map(move |(row, objects)| rows[row..].iter().map(|row| row.slot).zip(objects))
    }

    /// Takes an object out until [`take_back`](Self::take_back).
    #[inline]
    pub(in crate::scene) fn lend<T: Any>(&mut self, row: usize) -> T {
        self.loan = Some(Loan { row, last: self.rows.len() - 1 });
        self.objects_mut().swap_remove(row)
    }

    #[inline(always)]
    pub(in crate::scene) fn take_back<T: Any>(&mut self, object: T) {
        let Loan { row, last } = self.loan.take().expect("an object is on loan");
        let objects = self.objects_mut();
        let filler = if row == last { object } else { mem::replace(&mut objects[row], object) };
        if objects.len() == last { objects.push(filler) } else { objects.insert(last, filler) }
    }

    pub(in crate::scene) fn move_to_awake(&mut self, row: usize, slots: &mut Arena<Slot>) {
        if row >= self.awake {
            self.swap(row, self.awake, slots);
            self.awake += 1;
        }
    }

    /// Returns the object's new row.
    pub(in crate::scene) fn move_to_idle(&mut self, row: usize, slots: &mut Arena<Slot>) -> usize {
        if row >= self.awake {
            return row;
        }
        self.awake -= 1;
        self.swap(row, self.awake, slots);
        self.awake
    }

    pub(in crate::scene) fn remove(&mut self, row: usize, slots: &mut Arena<Slot>) {
        let row = self.move_to_idle(row, slots);
        self.swap(row, self.rows.len() - 1, slots);
        self.rows.pop();
        (self.vtable.pop)(self);
    }

    /// Puts the awake rows in hierarchy order, if the type has asked for that.
    pub(in crate::scene) fn end_tick(&mut self, slots: &mut Arena<Slot>) {
        self.disturbed = false;
        let key = |slot: u32| (slots[slot].order, slots[slot].rank);
        if !self.traits.hierarchy_order || self.rows[..self.awake].is_sorted_by_key(|row| key(row.slot)) {
            return;
        }
        let mut sorted: Vec<u32> = self.rows[..self.awake].iter().map(|row| row.slot).collect();
        sorted.sort_by_key(|&slot| key(slot));
        for (row, slot) in sorted.into_iter().enumerate() {
            self.swap(row, slots[slot].row as usize, slots);
        }
    }

    /// The array in row order, as stretches: the first row of each, and its positions in the array.
    fn stretches(&self) -> [(usize, Range<usize>); 4] {
        let count = self.rows.len();
        match self.loan {
            None => [(0, 0..count), (0, 0..0), (0, 0..0), (0, 0..0)],
            Some(Loan { row, last }) => {
                let after = last.min(row + 1);
                [(0, 0..row), (after, after..last), (last, row..after), (last + 1, last..count - 1)]
            }
        }
    }

    fn swap(&mut self, a: usize, b: usize, slots: &mut Arena<Slot>) {
        if a != b {
            self.rows.swap(a, b);
            (self.vtable.swap)(self, a, b);
            slots[self.rows[a].slot].row = a as u32;
            slots[self.rows[b].slot].row = b as u32;
        }
    }

    /// Where a row's object is in the array just now.
    #[inline]
    fn position(&self, row: usize) -> Option<usize> {
        match self.loan {
            Some(loan) if row == loan.row => None,
            Some(loan) if row == loan.last => Some(loan.row),
            Some(loan) if row > loan.last => Some(row - 1),
            _ => Some(row),
        }
    }
}
