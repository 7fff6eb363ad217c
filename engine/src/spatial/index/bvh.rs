//! A bounding volume hierarchy that is quick to build, for boxes that may all have moved by the next tick.
//!
//! Each node sorts its boxes by their centers into a small grid over those centers, and each occupied cell becomes a
//! child. The grid is fitted again at every level, so clusters and distant outliers do not make it coarse.

use std::ops::Range;

use smallvec::SmallVec;

use crate::spatial::space::{Bounds, Vector};

/// The most children that a node has.
const MOST_CHILDREN: usize = 16;
/// A node with more items than this is divided.
const MOST_IN_LEAF: usize = 16;
/// The number of items that dividing a node aims to leave in each child.
const AIM_IN_LEAF: usize = 8;

/// A box with an id.
#[derive(Clone, Copy)]
pub(super) struct Item<B> {
    pub(super) bounds: B,
    pub(super) id: u32,
}

#[derive(Clone, Copy)]
struct Branch<B> {
    /// The box around everything under the node.
    bounds: B,
    /// The position of the node's first item if it is a leaf, and otherwise of its first child.
    first: u32,
    count: u32,
    is_leaf: bool,
}

/// An unchangeable tree of boxes with ids.
pub(crate) struct Bvh<B> {
    root: Branch<B>,
    /// The other nodes. The children of a node are consecutive.
    branches: Vec<Branch<B>>,
    /// The items. Those of a leaf are consecutive.
    items: Vec<Item<B>>,
}

impl<B: Bounds> Bvh<B> {
    /// Builds a tree from ids and their boxes, which must be finite.
    pub(crate) fn new(entries: impl Iterator<Item = (u32, B)>) -> Self {
        let items: Vec<_> = entries.map(|(id, bounds)| Item { bounds, id }).collect();
        let count = items.len();
        let mut builder =
            Builder { branches: Vec::new(), scratch: items.clone(), cells: vec![0; count], items };

        let root = builder.build(0..count);
        Self { root, branches: builder.branches, items: builder.items }
    }

    /// Appends the id of each box that passes `test`, but may stop early once `found` is longer than `limit`.
    ///
    /// If `test` passes a box, it must pass any box around that one.
    #[inline]
    pub(crate) fn search(&self, test: impl Fn(B) -> bool + Copy, limit: usize, found: &mut Vec<u32>) {
        self.search_under(&self.root, test, limit, found);
    }

    /// Calls `visit` with the ids of the boxes within `reach` of `point`, roughly nearest first. Each call returns the
    /// reach for the rest of the search.
    pub(crate) fn visit_nearest(&self, point: B::Vector, mut reach: f32, mut visit: impl FnMut(u32) -> f32) {
        self.visit_nearest_under(&self.root, point, &mut reach, &mut visit);
    }

    fn visit_nearest_under(
        &self,
        branch: &Branch<B>,
        point: B::Vector,
        reach: &mut f32,
        visit: &mut impl FnMut(u32) -> f32,
    ) {
        let range = branch.first as usize..(branch.first + branch.count) as usize;
        if branch.is_leaf {
            for item in &self.items[range] {
                if item.bounds.distance_to(point) <= *reach {
                    *reach = visit(item.id);
                }
            }
            return;
        }

        // Opening the nearest child first shrinks the reach, which then rules out most of the others.
        let with_distance = |child: usize| (self.branches[child].bounds.distance_to(point), child);
        let mut children: SmallVec<[(f32, usize); MOST_CHILDREN]> = range.map(with_distance).collect();
        children.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        for (distance, child) in children {
            if distance <= *reach {
                self.visit_nearest_under(&self.branches[child], point, reach, visit);
            }
        }
    }

    fn search_under(
        &self,
        branch: &Branch<B>,
        test: impl Fn(B) -> bool + Copy,
        limit: usize,
        found: &mut Vec<u32>,
    ) {
        let range = branch.first as usize..(branch.first + branch.count) as usize;
        if branch.is_leaf {
            // A leaf is longer than one chunk only if all its boxes have one center.
            for items in self.items[range].chunks(u32::BITS as usize) {
                for_each_passing(items, |item| test(item.bounds), |item| found.push(item.id));
            }
        } else if found.len() <= limit {
            let open = |child: &Branch<B>| self.search_under(child, test, limit, found);
            for_each_passing(&self.branches[range], |child| test(child.bounds), open);
        }
    }
}

/// Calls `visit` with each of up to 32 `values` that passes `test`.
///
/// Passes fall at random, so the tests are first gathered into a mask, which needs no branch for each.
#[inline(always)]
pub(super) fn for_each_passing<T>(values: &[T], test: impl Fn(&T) -> bool, mut visit: impl FnMut(&T)) {
    let mut passes = values.iter().rev().fold(0u32, |passes, value| passes << 1 | u32::from(test(value)));
    while passes != 0 {
        visit(&values[passes.trailing_zeros() as usize]);
        passes &= passes - 1;
    }
}

struct Builder<B> {
    branches: Vec<Branch<B>>,
    items: Vec<Item<B>>,
    /// Space for sorting, as long as `items`.
    scratch: Vec<Item<B>>,
    /// The cell of each item in the node that is being divided.
    cells: Vec<u8>,
}

impl<B: Bounds> Builder<B> {
    /// Builds the subtree of the items in `range`, reordering them, and returns its top node.
    fn build(&mut self, range: Range<usize>) -> Branch<B> {
        let Some(counts) = self.sort_into_cells(range.clone()) else {
            let bounds = around(self.items[range.clone()].iter().map(|item| item.bounds));
            return Branch { bounds, first: range.start as u32, count: range.len() as u32, is_leaf: true };
        };

        // The children's places are reserved before their own subtrees add more nodes.
        let occupied = counts.into_iter().filter(|&count| count > 0);
        let children = self.branches.len()..self.branches.len() + occupied.clone().count();
        self.branches
            .resize(children.end, Branch { bounds: B::EVERYTHING, first: 0, count: 0, is_leaf: true });

        let mut start = range.start;
        for (child, count) in children.clone().zip(occupied) {
            self.branches[child] = self.build(start..start + count);
            start += count;
        }

        let bounds = around(self.branches[children.clone()].iter().map(|child| child.bounds));
        Branch { bounds, first: children.start as u32, count: children.len() as u32, is_leaf: false }
    }

    /// Sorts the items in `range` by their cells, and returns the number in each cell. Returns `None` if the items are
    /// too few to divide, or cannot be told apart.
    fn sort_into_cells(&mut self, range: Range<usize>) -> Option<[usize; MOST_CHILDREN]> {
        if range.len() <= MOST_IN_LEAF {
            return None;
        }
        let items = &mut self.items[range.clone()];
        let cells = &mut self.cells[range.clone()];
        let sorted = &mut self.scratch[range];

        let grid = CellGrid::over(items);
        let mut counts = [0; MOST_CHILDREN];
        for (item, cell) in items.iter().zip(&mut *cells) {
            *cell = grid.cell_of(center(item.bounds));
            counts[usize::from(*cell)] += 1;
        }
        if counts.contains(&items.len()) {
            return None;
        }

        // A counting sort.
        let mut next = [0; MOST_CHILDREN];
        for cell in 1..MOST_CHILDREN {
            next[cell] = next[cell - 1] + counts[cell - 1];
        }
        for (item, &cell) in items.iter().zip(&*cells) {
            sorted[next[usize::from(cell)]] = *item;
            next[usize::from(cell)] += 1;
        }
        items.copy_from_slice(sorted);
        Some(counts)
    }
}

/// A grid of at most [`MOST_CHILDREN`] cells.
struct CellGrid<V> {
    origin: V,
    /// The number of cells along each axis.
    cells: [u8; 3],
    /// The number of cells in a unit of length, along each axis.
    scale: [f32; 3],
}

impl<V: Vector> CellGrid<V> {
    /// Fits a grid over the centers of `items`, with cells as nearly square as possible.
    fn over<B: Bounds<Vector = V>>(items: &[Item<B>]) -> Self {
        let point = |item: &Item<B>| B::between(center(item.bounds), center(item.bounds));
        let (min, max) = around(items.iter().map(point)).ends();
        let size = (max - min).to_3d().to_array();

        let mut cells = [1u8; 3];
        for _ in 0..items.len().div_ceil(AIM_IN_LEAF).next_power_of_two().min(MOST_CHILDREN).ilog2() {
            let side = |axis: usize| size[axis] / f32::from(cells[axis]);
            let longest = (0..V::AXES).max_by(|&a, &b| side(a).total_cmp(&side(b))).unwrap_or(0);
            cells[longest] *= 2;
        }
        Self { origin: min, cells, scale: [0, 1, 2].map(|axis| f32::from(cells[axis]) / size[axis]) }
    }

    #[inline]
    fn cell_of(&self, point: V) -> u8 {
        let offset = point - self.origin;
        (0..V::AXES).fold(0, |cell, axis| {
            // An axis with no size gives a NaN, which the cast turns into 0.
            let along = ((offset[axis] * self.scale[axis]) as u8).min(self.cells[axis] - 1);
            cell * self.cells[axis] + along
        })
    }
}

#[inline]
fn center<B: Bounds>(bounds: B) -> B::Vector {
    // Halving first keeps the sum finite.
    let (min, max) = bounds.ends();
    min * 0.5 + max * 0.5
}

#[inline]
fn around<B: Bounds>(boxes: impl Iterator<Item = B>) -> B {
    boxes.reduce(B::union).unwrap_or(B::EVERYTHING)
}
