//! Divides a window into rectangular panes.
//!
//! A slot is the number of the cell that a view asks for. Slots are given in rising order.

use fanlight_render::{
    PixelRect, Rect,
    glam::{UVec2, Vec2},
};

use super::PerView;

/// The panes of one window.
#[derive(Default)]
pub(crate) struct Panes {
    /// The pane of each slot.
    pub(crate) taken: PerView<PixelRect>,
    /// The first cell that no slot took.
    pub(crate) spare: Option<PixelRect>,
}

/// Returns the columns and rows of the grid whose cells hold the largest 4:3 picture. A tie goes to fewer cells.
pub(super) fn roomiest(count: usize, window: UVec2) -> UVec2 {
    let count = count.max(1) as u32;
    let room = |shape: &UVec2| {
        (window.x as u64 * 3000 / u64::from(shape.x)).min(window.y as u64 * 4000 / u64::from(shape.y))
    };
    let shapes = (1..=count).map(|columns| UVec2::new(columns, count.div_ceil(columns)));
    shapes.max_by_key(|shape| (room(shape), u32::MAX - shape.element_product())).unwrap_or(UVec2::ONE)
}

/// Arranges panes as a grid of equal cells. Some cells may be left over.
pub(super) fn equal(shape: UVec2, slots: &[usize], window: UVec2) -> Panes {
    let columns = shape.x as usize;
    let cells = columns.saturating_mul(shape.y as usize);
    assign(cells, slots, |index| cell(index % columns, columns, index / columns, shape.y as usize, window))
}

/// Arranges panes in rows. The panes of a row share its whole width equally.
pub(super) fn spread(shape: UVec2, slots: &[usize], window: UVec2) -> Panes {
    let columns = shape.x as usize;
    let rows = shape.y as usize;

    // Each view keeps the row of its slot, unless that would leave a row empty.
    let mut row_of: PerView<_> = slots.iter().map(|slot| slot / columns).collect();
    if !row_of.chunk_by(usize::eq).map(|row| row[0]).eq(0..rows) {
        row_of = (0..slots.len()).map(|index| index / columns).collect();
    }
    let share = |members: &[usize]| {
        let count = members.len();
        let row = members[0];
        (0..count).map(move |column| cell(column, count, row, rows, window))
    };
    Panes { taken: row_of.chunk_by(usize::eq).flat_map(share).collect(), spare: None }
}

/// Gives each slot the cell with its number if all those cells exist, and otherwise gives out the cells in order.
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

/// Converts `share` from fractions of the window to pixels. Rectangles with a common edge meet exactly.
pub(crate) fn share_of(share: Rect, window: UVec2) -> PixelRect {
    if !share.is_finite() {
        return PixelRect::default();
    }
    // An edge computed by adding a width has a rounding error, which must not move it to another pixel. So edges are
    // first snapped to 65,520ths, a denominator that most small integers divide.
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
