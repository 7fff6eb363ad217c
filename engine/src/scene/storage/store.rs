//! Stores: each holds all the objects of one type, in one array.
//!
//! # Lending
//!
//! A hook needs `&mut self` and `&mut` of the whole scene at once, but the scene owns the object. So the store lends
//! the object out: it is moved out of the array while the hook runs, and moved back afterward. That needs no `unsafe`.
//!
//! An array cannot have a hole, and shifting it would be slow, so the last object, the *filler*, takes the gap. The
//! rows stay as they are. During a loan, an object's position in the array can therefore differ from its row, and
//! `Store::position` translates. Here `b` is lent, and its hook has spawned `e`:
//!
//! ```text
//! rows     a b c d e
//! objects  a d c e
//! ```

use std::{
    any::{Any, TypeId},
    mem,
    ops::Range,
    sync::Arc,
};

use super::{
    arena::Arena,
    handle::{NodeId, ObjectId},
    moved::Moved,
    overrides::OverriddenMethods,
    passes::{MeasurePass, Progress, Visible},
    registration::{Registration, TypeOptions},
    slot::Slot,
};
use crate::{
    base::{
        capture::{Copier, CopyFn},
        workers::Workers,
    },
    scene::SceneIn,
    spatial::{
        index::Hint,
        space::{Bounds, Drawing, Space},
    },
};

/// The value of [`Row::steady_allowance`] for an object whose index entry has to be computed again.
pub(in crate::scene) const UNSTEADY: u8 = u8::MAX;

/// The group in the spatial index that the stores share once the other groups have run out.
pub(in crate::scene) const SHARED_GROUP: u8 = u8::MAX;

/// Returns the group that the objects of a store have in the spatial index.
#[inline]
pub(in crate::scene) fn index_group(store: usize) -> u8 {
    store.try_into().unwrap_or(SHARED_GROUP)
}

/// The bookkeeping that a store keeps beside each object.
#[derive(Clone, Copy)]
pub(in crate::scene) struct Row<B> {
    pub(in crate::scene) slot: u32,
    /// The slot's node and pose, copied here so that updating and measuring need not read slots.
    pub(in crate::scene) node: u32,
    pub(in crate::scene) pose: u32,
    /// The object's last known position among the index's movers.
    pub(in crate::scene) hint: Hint,
    /// Whether views may cull the object, copied from its node.
    pub(in crate::scene) culled: bool,
    /// Whether a worker may measure the object: it is culled, it had no collider, and `last_extent` is finite. Workers
    /// cannot write world colliders.
    pub(in crate::scene) is_simple: bool,
    /// Whether the object has been reported for bounds that are not finite.
    pub(in crate::scene) is_logged: bool,
    /// The object's allowance in pixels, if its index entry is just that and `last_extent` placed by its node.
    /// Otherwise [`UNSTEADY`]. It lets measuring skip a still object without reading the index.
    pub(in crate::scene) steady_allowance: u8,
    /// The object's `cull_bounds(0)` when last measured, or a box that is not finite if it has not been.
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
            is_logged: false,
            is_simple: false,
            steady_allowance: UNSTEADY,
            last_extent: B::EVERYTHING,
        }
    }
}

/// All the objects of one type `T`, with a row of bookkeeping for each.
///
/// Rows are packed, with the awake objects first, so that updating is a walk over a prefix. Rows move only
/// when a tick ends, and objects spawned meanwhile wait at the back.
pub(in crate::scene) struct Store<S: Space> {
    /// A `Vec<T>`.
    objects: Box<dyn Any + Send + Sync>,
    /// The id of `T`.
    pub(in crate::scene) type_id: TypeId,
    pub(in crate::scene) rows: Vec<Row<S::Bounds>>,
    /// The number of rows, from the first, that are updated and measured.
    pub(in crate::scene) awake: usize,
    /// Whether any object has been destroyed, activated or deactivated during this tick. If none has, loops over the
    /// rows need not check each slot.
    pub(in crate::scene) has_stale_rows: bool,
    pub(in crate::scene) overrides: OverriddenMethods,
    pub(in crate::scene) vtable: StoreVtable<S>,
    pub(in crate::scene) options: Arc<TypeOptions>,
    /// The objects that may have changed, if a service is watching the type.
    pub(in crate::scene) journal: Option<Vec<ObjectId>>,
    loan: Option<Loan>,
}

type DrawRun<S> = fn(&SceneIn<S>, &[Visible], f32, &mut <S as Drawing>::List, &mut Progress) -> usize;

/// The monomorphized loops of a store's type. The engine pays one indirect call for each run of objects of a type.
///
/// This is a table and not a trait object because most entries need the whole scene, which owns the store. In the
/// arguments, a `u32` is a slot, a `u16` is a store and a `usize` is a row.
#[derive(Clone)]
pub(in crate::scene) struct StoreVtable<S: Space> {
    /// Whether the type has bounds, and so is measured and drawn.
    pub(in crate::scene) is_spatial: bool,
    pub(in crate::scene) on_add: fn(&mut SceneIn<S>, u32),
    pub(in crate::scene) on_destroy: fn(&mut SceneIn<S>, u32),
    pub(in crate::scene) update: fn(&mut SceneIn<S>, u16, &Workers),
    pub(in crate::scene) measure: fn(&mut SceneIn<S>, u16, MeasurePass<'_>),
    pub(in crate::scene) draw: DrawRun<S>,
    pub(in crate::scene) cull_bounds: fn(&Store<S>, usize, f32) -> S::Bounds,
    pub(in crate::scene) sort_y: fn(&Store<S>, usize) -> Option<f32>,
    pub(in crate::scene) type_name: fn(&Store<S>, usize) -> &'static str,
    pub(in crate::scene) swap: fn(&mut Store<S>, usize, usize),
    pub(in crate::scene) pop: fn(&mut Store<S>),
    /// Takes the last object out of the array, and attaches it to a node of another scene.
    pub(in crate::scene) hand_over: fn(&mut Store<S>, &mut SceneIn<S>, NodeId) -> ObjectId,
    /// Calls the type's [`Registration::on_move`], if it has one.
    pub(in crate::scene) relink: fn(&mut Store<S>, usize, &Moved),
    pub(in crate::scene) as_any: fn(&Store<S>, usize) -> Option<&dyn Any>,
    /// [`Store::copy`].
    pub(in crate::scene) copy: fn(&Store<S>, &mut Copier) -> (Store<S>, bool),
    /// [`Store::adopt`].
    pub(in crate::scene) adopt: fn(&mut Store<S>, &mut Store<S>, &[usize]),
}

/// The record of an object that is lent out to run a hook.
#[derive(Clone, Copy)]
struct Loan {
    /// The row of the lent object, which is also the filler's position in the array.
    row: usize,
    /// The row of the filler: the last row when the loan began.
    last: usize,
}

impl<S: Space> Store<S> {
    pub(in crate::scene) fn new<T: Any + Send + Sync>(
        register: fn(&mut Registration<T>),
        vtable: StoreVtable<S>,
    ) -> Self {
        Self {
            objects: Box::new(Vec::<T>::new()),
            type_id: TypeId::of::<T>(),
            rows: Vec::new(),
            awake: 0,
            has_stale_rows: false,
            options: TypeOptions::of(register).into(),
            overrides: OverriddenMethods::default(),
            vtable,
            journal: None,
            loan: None,
        }
    }

    /// Returns a copy for a snapshot, and whether the copy has an object for each row. It has none if `T` is not captured.
    pub(in crate::scene) fn copy<T: Any + Send + Sync>(&self, copier: &mut Copier) -> (Self, bool) {
        let rule = copier.rule();
        let copy_all =
            |copy: CopyFn<T>| Vec::from_iter(self.objects().iter().map(|object| copy(object, copier)));
        let objects = rule.map(copy_all).unwrap_or_default();
        let is_whole = objects.len() == self.rows.len();
        (self.with_objects(Box::new(objects)), is_whole)
    }

    fn with_objects(&self, objects: Box<dyn Any + Send + Sync>) -> Self {
        Self {
            objects,
            rows: self.rows.clone(),
            vtable: self.vtable.clone(),
            options: Arc::clone(&self.options),
            journal: self.journal.clone(),
            ..*self
        }
    }

    /// Fills a copy that has no objects with those in these `rows` of `source`. The other objects of `source` are dropped.
    pub(in crate::scene) fn adopt<T: Any>(&mut self, source: &mut Self, rows: &[usize]) {
        let mut objects = Vec::from_iter(mem::take(source.objects_mut::<T>()).into_iter().map(Some));
        self.objects_mut().extend(rows.iter().filter_map(|&row| objects[row].take()));
    }

    /// Returns the array of objects, which is in row order unless one is on loan.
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

    /// Returns the object in `row`, or `None` while it is on loan.
    #[inline]
    pub(in crate::scene) fn get<T: Any>(&self, row: usize) -> Option<&T> {
        Some(&self.objects()[self.position(row)?])
    }

    #[inline]
    pub(in crate::scene) fn get_mut<T: Any>(&mut self, row: usize) -> Option<&mut T> {
        let position = self.position(row)?;
        Some(&mut self.objects_mut()[position])
    }

    /// Returns the `U` that the object in `row` offers, if it offers one and is not on loan.
    pub(in crate::scene) fn get_as<U: ?Sized + Any>(&self, row: usize) -> Option<&U> {
        self.options.offer::<U>()?.get(&*self.objects, self.position(row)?)
    }

    pub(in crate::scene) fn get_as_mut<U: ?Sized + Any>(&mut self, row: usize) -> Option<&mut U> {
        let position = self.position(row)?;
        self.options.offer::<U>()?.get_mut(&mut *self.objects, position)
    }

    /// Iterates over the objects that are not on loan, each with its slot, in row order.
    pub(in crate::scene) fn iter<T: Any>(&self) -> impl Iterator<Item = (u32, &T)> {
        let objects = self.objects::<T>();
        let stretches = self.stretches().map(|(row, positions)| (&self.rows[row..], &objects[positions]));
        stretches.into_iter().flat_map(|(rows, objects)| rows.iter().map(|row| row.slot).zip(objects))
    }

    /// Iterates mutably over the objects that are not on loan, each with its slot, in row order.
    pub(in crate::scene) fn iter_mut<T: Any>(&mut self) -> impl Iterator<Item = (u32, &mut T)> {
        let stretches = self.stretches();
        let first_rows = stretches.clone().map(|(row, _)| row);
        let positions = stretches.map(|(_, positions)| positions);

        let (rows, objects) = self.rows_and_objects::<T>();
        let rows = &*rows;
        let objects = objects.get_disjoint_mut(positions).expect("the stretches are apart");
        first_rows
            .into_iter()
            .zip(objects)
            .flat_map(move |(row, objects)| rows[row..].iter().map(|row| row.slot).zip(objects))
    }

    /// Moves an object out of the array until [`take_back`](Self::take_back). Only one can be on loan at a time.
    #[inline]
    pub(in crate::scene) fn lend<T: Any>(&mut self, row: usize) -> T {
        self.loan = Some(Loan { row, last: self.rows.len() - 1 });
        self.objects_mut().swap_remove(row)
    }

    /// Ends the loan of `object`, and replaces it with a loan of the object in the next row. That row must have existed
    /// when the first loan began.
    #[inline(always)]
    pub(in crate::scene) fn lend_next<T: Any>(&mut self, object: &mut T) {
        let Loan { row, last } = self.loan.as_mut().expect("an object is on loan");
        let objects = self.objects.downcast_mut::<Vec<T>>().expect("a store is asked only for its own type");

        // The filler moves along into the new gap, unless it is the next object itself.
        mem::swap(object, &mut objects[*row]);
        *row += 1;
        if row < last {
            mem::swap(object, &mut objects[*row]);
        }
    }

    /// Ends the loan, and puts the array in row order again.
    #[inline(always)]
    pub(in crate::scene) fn take_back<T: Any>(&mut self, object: T) {
        let Loan { row, last } = self.loan.take().expect("an object is on loan");
        let objects = self.objects_mut();

        // The filler goes back to its own row, which is before any objects that the hook has spawned.
        let filler = if row == last { object } else { mem::replace(&mut objects[row], object) };
        if objects.len() == last { objects.push(filler) } else { objects.insert(last, filler) }
    }

    /// Moves a row into the awake prefix, unless it is there already.
    pub(in crate::scene) fn move_to_awake(&mut self, row: usize, slots: &mut Arena<Slot>) {
        if row >= self.awake {
            self.swap(row, self.awake, slots);
            self.awake += 1;
        }
    }

    /// Moves a row out of the awake prefix, unless it is outside already. Returns the object's new row.
    pub(in crate::scene) fn move_to_idle(&mut self, row: usize, slots: &mut Arena<Slot>) -> usize {
        if row >= self.awake {
            return row;
        }

        self.awake -= 1;
        self.swap(row, self.awake, slots);
        self.awake
    }

    /// Drops the object in `row`.
    pub(in crate::scene) fn remove(&mut self, row: usize, slots: &mut Arena<Slot>) {
        self.remove_row(row, slots);
        (self.vtable.pop)(self);
    }

    /// Removes a row, and leaves its object at the end of the array for the caller to take.
    pub(in crate::scene) fn remove_row(&mut self, row: usize, slots: &mut Arena<Slot>) {
        // Leaving the awake prefix first keeps the swap from bringing an idle row into it.
        let row = self.move_to_idle(row, slots);
        self.swap(row, self.rows.len() - 1, slots);
        self.rows.pop();
    }

    /// Ends the tick, and sorts the awake rows into hierarchy order if the type has asked for that.
    pub(in crate::scene) fn end_tick(&mut self, slots: &mut Arena<Slot>) {
        self.has_stale_rows = false;

        let key = |slot: u32| (slots[slot].order, slots[slot].rank);
        if !self.options.hierarchy_order || self.rows[..self.awake].is_sorted_by_key(|row| key(row.slot)) {
            return;
        }

        let mut sorted: Vec<u32> = self.rows[..self.awake].iter().map(|row| row.slot).collect();
        sorted.sort_by_key(|&slot| key(slot));
        for (row, slot) in sorted.into_iter().enumerate() {
            self.swap(row, slots[slot].row as usize, slots);
        }
    }

    /// Returns the array in row order, as stretches: the first row of each, and its positions in the array.
    fn stretches(&self) -> [(usize, Range<usize>); 4] {
        let count = self.rows.len();
        match self.loan {
            None => [(0, 0..count), (0, 0..0), (0, 0..0), (0, 0..0)],
            Some(Loan { row, last }) => {
                let after = last.min(row + 1);
                [
                    // The rows before the lent one.
                    (0, 0..row),
                    // The rows between the lent one and the filler.
                    (after, after..last),
                    // The filler, which is in the gap. There is none if the lent row was the last.
                    (last, row..after),
                    // The rows spawned during the loan, each one position early.
                    (last + 1, last..count - 1),
                ]
            }
        }
    }

    /// Swaps two rows and their objects, and tells their slots.
    pub(in crate::scene) fn swap(&mut self, a: usize, b: usize, slots: &mut Arena<Slot>) {
        if a != b {
            self.rows.swap(a, b);
            (self.vtable.swap)(self, a, b);
            slots[self.rows[a].slot].row = a as u32;
            slots[self.rows[b].slot].row = b as u32;
        }
    }

    /// Returns the position in the array of a row's object, or `None` for the object on loan.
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
