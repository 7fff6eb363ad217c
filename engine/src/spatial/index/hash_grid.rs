//! A spatial hash: a uniform grid of unlimited extent, for a crowd in which each member asks about its own neighbors.
//!
//! The cells are about as large as the queries, so a query reads a few cells and descends no tree. A box is filed
//! under the cell of its minimum corner. Cells share a table of buckets, in which the cells of one row are consecutive.

use std::ops::Range;

use fanlight_render::internal::prefetch::prefetch;

use super::bvh::{Bvh, Item, for_each_passing};
use crate::spatial::space::{Bounds, Vector};

/// The most cells that a search reads along one axis. A search needs more only where coordinates are so large that
/// rounding exceeds a cell.
const MOST_CELLS_ACROSS: i32 = 4;
/// The number of boxes that are sampled to find their usual size.
const SAMPLES: usize = 32;
/// Odd numbers with well-mixed bits, which scatter the rows over the table.
const ROW_FACTORS: [u32; 2] = [0x9e37_79b1, 0x85eb_ca6b];

/// The longest side of a query's box, rounded to a power of two.
#[derive(Clone, Copy)]
pub(super) struct SizeClass(u8);

impl SizeClass {
    pub(super) const COUNT: usize = 14;
    /// The side of the smallest class, which smaller queries share.
    const SMALLEST: f32 = 0.25;
    /// A class takes sides up to this multiple of its own. Games use round sizes, which rounding would otherwise divide
    /// between two classes.
    const TOLERANCE: f32 = 1.1;

    /// Returns the class of `area`, or `None` if it is too large for a grid or is not finite.
    #[inline]
    pub(super) fn of(area: impl Bounds) -> Option<Self> {
        let steps = (longest_side(area) * (Self::SMALLEST * Self::TOLERANCE).recip()) as u32;
        let class = u32::BITS - steps.leading_zeros();
        (area.is_finite() && (class as usize) < Self::COUNT).then_some(Self(class as u8))
    }

    pub(super) fn index(self) -> usize {
        self.0.into()
    }

    fn side(self) -> f32 {
        Self::SMALLEST * (1 << self.0) as f32
    }
}

/// An unchangeable grid of boxes with ids.
pub(super) struct HashGrid<B> {
    cells: Cells,
    /// A length that no side of a box in `items` exceeds.
    longest_side: f32,
    /// The position in `items` at which each bucket starts, and then the number of items. The first few buckets are
    /// repeated after the last, so that a row which wraps around is still one range.
    starts: Vec<u32>,
    items: Vec<Item<B>>,
    /// The boxes that are larger than a cell, if there are any.
    oversized: Option<Bvh<B>>,
}

/// The cells of a grid that hold every box which overlaps some area.
pub(super) struct GridWindow<'a, B> {
    grid: &'a HashGrid<B>,
    first: [i32; 3],
    /// The number of cells along each axis.
    spans: [i32; 3],
}

/// The mapping from points to cells, and from cells to buckets.
#[derive(Clone, Copy)]
struct Cells {
    per_unit: f32,
    /// The number of buckets is two to this power.
    bucket_bits: u32,
}

impl<B: Bounds> HashGrid<B> {
    /// Builds a grid for queries of this `size`, from ids and their boxes, which must be finite.
    pub(super) fn new(size: SizeClass, entries: impl ExactSizeIterator<Item = (u32, B)> + Clone) -> Self {
        let cell_side = size.side().max(usual_side(entries.clone()) * SizeClass::TOLERANCE);
        let buckets = entries.len().next_power_of_two().max(2 * MOST_CELLS_ACROSS as usize);
        let cells = Cells { per_unit: cell_side.recip(), bucket_bits: buckets.ilog2() };

        // A counting sort. The first pass finds each box's bucket, and counts the boxes in each.
        let mut starts = vec![0u32; buckets + 1];
        let mut filed = Vec::with_capacity(entries.len());
        let mut oversized = Vec::new();
        let mut longest = 0.0_f32;
        for (id, bounds) in entries {
            let side = longest_side(bounds);
            if side > cell_side {
                oversized.push((id, bounds));
                continue;
            }

            let bucket = cells.bucket(cells.at(bounds.ends().0));
            starts[bucket] += 1;
            filed.push((bucket as u32, Item { bounds, id }));
            longest = longest.max(side);
        }

        // Each count becomes the end of its bucket, and then moves back to the start as the bucket is filled.
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        let mut items = vec![Item { bounds: B::EVERYTHING, id: 0 }; filed.len()];
        for (bucket, item) in filed {
            let start = &mut starts[bucket as usize];
            *start -= 1;
            items[*start as usize] = item;
        }

        let wrapped = MOST_CELLS_ACROSS as usize;
        items.extend_from_within(..starts[wrapped] as usize);
        for bucket in 1..=wrapped {
            starts.push(total + starts[bucket]);
        }

        Self {
            cells,
            // The subtraction that measured the side may have rounded down.
            longest_side: longest.next_up(),
            starts,
            items,
            oversized: (!oversized.is_empty()).then(|| Bvh::new(oversized.into_iter())),
        }
    }

    /// Returns the cells to search for the boxes that overlap `area`, or `None` if the cells are too many.
    #[inline(always)]
    pub(super) fn window(&self, area: B) -> Option<GridWindow<'_, B>> {
        let (min, max) = area.ends();
        let first = self.cells.at(min - B::Vector::splat(self.longest_side));
        let last = self.cells.at(max);
        let spans = [0, 1, 2].map(|axis| last[axis].saturating_sub(first[axis]).saturating_add(1));
        let is_small = spans.iter().all(|&span| span <= MOST_CELLS_ACROSS);
        is_small.then_some(GridWindow { grid: self, first, spans })
    }

    /// Returns the items of a range of buckets.
    #[inline(always)]
    fn items_in(&self, buckets: Range<usize>) -> &[Item<B>] {
        &self.items[self.starts[buckets.start] as usize..self.starts[buckets.end] as usize]
    }
}

impl<B: Bounds> GridWindow<'_, B> {
    /// Appends the id of each box that passes `test`. Every box that passes must overlap the window's area.
    #[inline]
    pub(super) fn search(self, test: impl Fn(B) -> bool + Copy, found: &mut Vec<u32>) {
        let Self { grid, first, spans } = self;
        let mut rows = [(&[][..], [0; 2]); MOST_CELLS_ACROSS.pow(2) as usize];
        let mut count = 0;

        // Every row is located before any is read, so that their cache misses overlap.
        for z in (0..spans[2]).map(|step| first[2] + step) {
            for y in (0..spans[1]).map(|step| first[1] + step) {
                let start = grid.cells.bucket([first[0], y, z]);
                let items = grid.items_in(start..start + spans[0].max(0) as usize);
                prefetch(items, 0);
                prefetch(items, items.len().saturating_sub(1) as u32);
                rows[count] = (items, [y, z]);
                count += 1;
            }
        }

        for &(items, row) in &rows[..count] {
            // Two rows of one search can share a bucket. Without the check of the row, both would find its boxes.
            let mut add = |item: &Item<B>| {
                let [_, y, z] = grid.cells.at(item.bounds.ends().0);
                if [y, z] == row {
                    found.push(item.id);
                }
            };
            for items in items.chunks(u32::BITS as usize) {
                for_each_passing(items, |item| test(item.bounds), &mut add);
            }
        }

        if let Some(tree) = &grid.oversized {
            tree.search(test, usize::MAX, found);
        }
    }
}

impl Cells {
    /// Returns the cell of `point`. In 2D, the last coordinate is zero.
    #[inline(always)]
    fn at<V: Vector>(self, point: V) -> [i32; 3] {
        // The cast rounds toward zero and saturates. Some cells are wider for that, but all stay in order.
        [0, 1, 2].map(|axis| if axis < V::AXES { (point[axis] * self.per_unit) as i32 } else { 0 })
    }

    #[inline(always)]
    fn bucket(self, cell: [i32; 3]) -> usize {
        let [x, y, z] = cell.map(i32::cast_unsigned);
        let row = y.wrapping_mul(ROW_FACTORS[0]).wrapping_add(z.wrapping_mul(ROW_FACTORS[1]));
        let row_start = row >> (u32::BITS - self.bucket_bits);
        (row_start.wrapping_add(x) & ((1 << self.bucket_bits) - 1)) as usize
    }
}

#[inline(always)]
fn longest_side<B: Bounds>(bounds: B) -> f32 {
    let (min, max) = bounds.ends();
    let size = max - min;
    (1..B::Vector::AXES)
        .fold(size[0], |longest, axis| if size[axis] > longest { size[axis] } else { longest })
}

/// Returns a length that about three quarters of the boxes' longest sides do not exceed.
fn usual_side<B: Bounds>(entries: impl ExactSizeIterator<Item = (u32, B)>) -> f32 {
    let step = entries.len().div_ceil(SAMPLES).max(1);
    let mut sides = Vec::from_iter(entries.step_by(step).map(|(_, bounds)| longest_side(bounds)));
    sides.sort_unstable_by(f32::total_cmp);
    sides.get(sides.len() * 3 / 4).copied().unwrap_or(0.0)
}
