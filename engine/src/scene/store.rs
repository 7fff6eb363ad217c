//! All the objects of one type, in one array.

use std::any::Any;

use super::{
    arena::Arena,
    kind::{Kind, Methods},
    slot::Slot,
};
use crate::{index::Hint, space::Space};

/// What a store keeps beside each object.
#[derive(Clone, Copy)]
pub(super) struct Row<B> {
    pub(super) slot: u32,
    /// Its slot's pose, copied here so that measuring reads nothing but rows and objects.
    pub(super) pose: u32,
    pub(super) hint: Hint,
    /// Its node's setting.
    pub(super) culled: bool,
    /// Whether the log has named it for bounds that are not finite.
    pub(super) named: bool,
    /// Its `cull_bounds(0)` when last measured, or a box that is not finite if there is none.
    pub(super) last_extent: B,
}

/// Rows are packed, with the awake objects first, so that updating is a walk over a prefix. They move only
/// when a tick ends; what is spawned meanwhile waits at the back.
pub(super) struct Store<S: Space> {
    /// A `Vec<T>`.
    objects: Box<dyn Any + Send + Sync>,
    pub(super) rows: Vec<Row<S::Bounds>>,
    pub(super) awake: usize,
    /// How many rows have been destroyed during this tick.
    pub(super) doomed: usize,
    /// Cleared once the type is known to leave its `tick` hook out.
    pub(super) may_tick: bool,
    pub(super) methods: Methods<S>,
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
    pub(super) fn new<K: Kind<S>>() -> Self {
        Self {
            objects: Box::new(Vec::<K::Object>::new()),
            rows: Vec::new(),
            awake: 0,
            doomed: 0,
            may_tick: true,
            methods: Methods::of::<K>(),
            loan: None,
        }
    }

    /// In row order, unless one is on loan.
    #[inline]
    pub(super) fn objects<T: Any>(&self) -> &Vec<T> {
        self.objects.downcast_ref().expect("a store is asked only for its own type")
    }

    #[inline]
    pub(super) fn objects_mut<T: Any>(&mut self) -> &mut Vec<T> {
        self.rows_and_objects().1
    }

    #[inline]
    pub(super) fn rows_and_objects<T: Any>(&mut self) -> (&mut [Row<S::Bounds>], &mut Vec<T>) {
        (&mut self.rows, self.objects.downcast_mut().expect("a store is asked only for its own type"))
    }

    pub(super) fn holds<T: Any>(&self) -> bool {
        self.objects.is::<Vec<T>>()
    }

    #[inline]
    pub(super) fn get<T: Any>(&self, row: usize) -> Option<&T> {
        Some(&self.objects()[self.position(row)?])
    }

    #[inline]
    pub(super) fn get_mut<T: Any>(&mut self, row: usize) -> Option<&mut T> {
        let position = self.position(row)?;
        Some(&mut self.objects_mut()[position])
    }

    /// Each object that is not on loan with its slot, in row order.
    pub(super) fn iter<T: Any>(&self) -> impl Iterator<Item = (u32, &T)> {
        let objects = self.objects::<T>();
        self.rows
            .iter()
            .enumerate()
            .filter_map(move |(row, at)| Some((at.slot, &objects[self.position(row)?])))
    }

    /// As [`iter`](Self::iter).
    pub(super) fn iter_mut<T: Any>(&mut self) -> impl Iterator<Item = (u32, &mut T)> {
        let Loan { row, last } = self.loan.unwrap_or(Loan { row: self.rows.len(), last: self.rows.len() });
        let (rows, objects) = self.rows_and_objects();
        let (before, rest) = objects.split_at_mut(row);
        let (filler, rest) = rest.split_at_mut(usize::from(row < last));
        let (between, spawned) = rest.split_at_mut((last - row).saturating_sub(1));
        let slots = rows.iter().enumerate().filter(move |(at, _)| *at != row).map(|(_, at)| at.slot);
        slots.zip(before.iter_mut().chain(between).chain(filler).chain(spawned))
    }

    /// Takes an object out until [`take_back`](Self::take_back).
    #[inline]
    pub(super) fn lend<T: Any>(&mut self, row: usize) -> T {
        self.loan = Some(Loan { row, last: self.rows.len() - 1 });
        self.objects_mut().swap_remove(row)
    }

    #[inline]
    pub(super) fn take_back<T: Any>(&mut self, object: T) {
        let Loan { row, last } = self.loan.take().expect("an object is on loan");
        let objects = self.objects_mut();
        objects.insert(last, object);
        objects.swap(row, last);
    }

    pub(super) fn move_to_awake(&mut self, row: usize, slots: &mut Arena<Slot>) {
        if row >= self.awake {
            self.swap(row, self.awake, slots);
            self.awake += 1;
        }
    }

    /// Returns the object's new row.
    pub(super) fn move_to_asleep(&mut self, row: usize, slots: &mut Arena<Slot>) -> usize {
        if row >= self.awake {
            return row;
        }
        self.awake -= 1;
        self.swap(row, self.awake, slots);
        self.awake
    }

    pub(super) fn remove(&mut self, row: usize, slots: &mut Arena<Slot>) {
        let row = self.move_to_asleep(row, slots);
        self.swap(row, self.rows.len() - 1, slots);
        self.rows.pop();
        (self.methods.pop)(self);
    }

    fn swap(&mut self, a: usize, b: usize, slots: &mut Arena<Slot>) {
        if a != b {
            self.rows.swap(a, b);
            (self.methods.swap)(self, a, b);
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
