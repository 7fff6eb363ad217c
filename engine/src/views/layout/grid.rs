//! Rectangular panes.

use fanlight_render::{
    PixelRect, Rect,
    glam::{UVec2, Vec2},
};

use super::PerView;

/// The rectangles of one window.
#[derive(Default)]
pub(crate) struct Panes {
    /// One for each slot.
    pub(crate) taken: PerView<PixelRect>,
    /// The first that is left over.
    pub(crate) spare: Option<PixelRect>,
}

/// The columns and rows whose cells hold the largest 4:3 picture, and of those the fewest.
pub(super) fn roomiest(count: usize, window: UVec2) -> UVec2 {
    let count = count.max(1) as u32;
    let room = |shape: &UVec2| {
        (window.x as u64 * 3000 / u64::from(shape.x)).min(window.y as u64 * 4000 / u64::from(shape.y))
    };
    let shapes = (1..=count).map(|columns| UVec2::new(columns, count.div_ceil(columns)));
    shapes.max_by_key(|shape| (room(shape), u32::MAX - shape.element_product())).unwrap_or(UVec2::ONE)
}

/// Cells of one size, some of which may be left over.
pub(super) fn equal(shape: UVec2, slots: &[usize], window: UVec2) -> Panes {
    let columns = shape.x as usize;
    let cells = columns.saturating_mul(shape.y as usize);
    assign(cells, slots, |index| cell(index % columns, columns, index / columns, shape.y as usize, window))
}

/// Rows that are each shared equally by the panes in them.
pub(super) fn spread(shape: UVec2, slots: &[usize], window: UVec2) -> Panes {
    let (columns, rows) = (shape.x as usize, shape.y as usize);
    let mut row_of: PerView<_> = slots.iter().map(|slot| slot / columns).collect();
    if !row_of.chunk_by(usize::eq).map(|row| row[0]).eq(0..rows) {
        row_of = (0..slots.len()).map(|index| index / columns).collect();
    }
    let share = |row: &[usize]| {
        let (count, row) = (row.len(), row[0]);
        (0..count).map(move |column| cell(column, count, row, rows, window))
    };
    Panes { taken: row_of.chunk_by(usize::eq).flat_map(share).collect(), spare: None }
}

/// Gives each slot its own cell if all have one, and otherwise the cells in turn.
pub(super) fn assign(cells: usize, slots: &[usize], pixels: impl Fn(usize) -> PixelRect) -> Panes {
    let fits = slots.last().is_none_or(|&last| last < cells);
    let chosen: PerView<_> = if fits { slots.into() } else { (0..slots.len()).collect() };
    Panes {
        spare: (0..cells).find(|cell| !chosen.contains(cell)).map(&pixels),
        taken: chosen
            .into_iter()
            .map(|cell| if cell < cells { pixels(cell) } else { PixelRect::default() })
            .collect(),
    }
}

/// The pixels of `share`, which is in fractions of the window. Shares with a common edge meet exactly.
pub(crate) fn share_of(share: Rect, window: UVec2) -> PixelRect {
    if !share.is_finite() {
        return PixelRect::default();
    }
    // An edge that was reached by adding a width may be a hair off, which must not round the other way.
    let edge = |corner: Vec2| {
        ((corner * 65_520.0).round().as_dvec2() / 65_520.0 * window.as_dvec2()).round().as_uvec2()
    };
    PixelRect::between(edge(share.min).min(window), edge(share.max).min(window))
}

fn cell(column: usize, columns: usize, row: usize, rows: usize, window: UVec2) -> PixelRect {
    let edge = |side: u32, index: usize, count: usize| (u64::from(side) * index as u64 / count as u64) as u32;
    let corner = |column, row| UVec2::new(edge(window.x, column, columns), edge(window.y, row, rows));
    PixelRect::between(corner(column, row), corner(column + 1, row + 1))
}
