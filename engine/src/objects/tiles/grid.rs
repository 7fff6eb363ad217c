//! The geometry of a tile map's cells.
//!
//! Every grid is also a lattice of rows, whose odd ones may be shifted sideways, and which are painted in order.
//! Tiles are stored and drawn by their place in that lattice, so one loop serves every kind of map.

use fanlight_render::{
    Rect,
    glam::{IVec2, Vec2, Vec2Swizzles},
};

use smallvec::SmallVec;

use crate::data::reflect;

/// The rows or columns of a staggered or hexagonal grid that are shifted by half a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub enum Stagger {
    /// Rows 1, 3, 5 and so on lie further right.
    OddRows,
    /// Rows 0, 2, 4 and so on lie further right.
    EvenRows,
    /// Columns 1, 3, 5 and so on lie lower.
    OddColumns,
    /// Columns 0, 2, 4 and so on lie lower.
    EvenColumns,
}

impl Stagger {
    pub(crate) fn is_of_rows(self) -> bool {
        matches!(self, Self::OddRows | Self::EvenRows)
    }

    /// Returns 1 if the row or column numbered `index` is shifted, or else 0.
    fn shifts(self, index: i32) -> i32 {
        (index & 1) ^ i32::from(matches!(self, Self::EvenRows | Self::EvenColumns))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
enum GridShape {
    Orthogonal,
    Isometric,
    /// Staggered lines, with the length of a hexagon's two axis-aligned sides, or `None` for diamonds.
    Staggered(Stagger, Option<f32>),
}

/// The shape and the arrangement of a tile map's cells.
///
/// The bounding box of cell `(0, 0)` starts at the origin, unless that cell's row or column is staggered. Lengths are
/// in the units of the map's node.
///
/// ```
/// # use fanlight::prelude::*;
/// let grid = Grid::orthogonal(vec2(16.0, 16.0));
/// assert_eq!(grid.cell_at(vec2(40.0, -1.0)), ivec2(2, -1));
/// assert_eq!(grid.cell_rect(ivec2(2, -1)).min, vec2(32.0, -16.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct Grid {
    form: GridShape,
    size: Vec2,
    origin: Vec2,
}

reflect!(
    enum GridShape {
        Orthogonal,
        Isometric,
        Staggered(stagger, side),
    }
);
reflect!(Grid {
    form,
    size(|this| this.size, |this, size: Vec2| {
        let is_sound = size.is_finite() && size.min_element() > 0.0;
        is_sound.then(|| this.size = size).ok_or_else(|| format!("a cell cannot have a size of {size}"))
    }),
    origin,
}, blank: Self::orthogonal(Vec2::splat(16.0)));

impl Grid {
    /// Creates a grid of rectangles of this `size`, in rows and columns.
    ///
    /// # Panics
    /// Panics unless both sides of `size` are finite and above zero.
    pub fn orthogonal(size: Vec2) -> Self {
        Self::new(GridShape::Orthogonal, size)
    }

    /// Creates a grid of diamonds, with x running down to the right and y down to the left. `size` is that of a cell's
    /// bounding box.
    ///
    /// # Panics
    /// Panics unless both sides of `size` are finite and above zero.
    pub fn isometric(size: Vec2) -> Self {
        Self::new(GridShape::Isometric, size)
    }

    /// Creates a grid of diamonds in staggered rows or columns. `size` is that of a cell's bounding box.
    ///
    /// # Panics
    /// Panics unless both sides of `size` are finite and above zero.
    pub fn staggered(size: Vec2, stagger: Stagger) -> Self {
        Self::new(GridShape::Staggered(stagger, None), size)
    }

    /// Creates a grid of hexagons. `size` is that of a cell's bounding box.
    ///
    /// `side` is the length of a hexagon's two vertical sides if rows are staggered, or of its two horizontal sides if
    /// columns are.
    ///
    /// # Panics
    /// Panics unless both sides of `size` are finite and above zero.
    pub fn hexagonal(size: Vec2, side: f32, stagger: Stagger) -> Self {
        Self::new(GridShape::Staggered(stagger, Some(side.max(0.0))), size)
    }

    fn new(form: GridShape, size: Vec2) -> Self {
        assert!(size.is_finite() && size.min_element() > 0.0, "a cell cannot have a size of {size}");
        Self { form, size, origin: Vec2::ZERO }
    }

    /// Returns the grid with cells measured from `origin`, which moves every cell by that much.
    #[must_use]
    pub fn with_origin(self, origin: Vec2) -> Self {
        Self { origin, ..self }
    }

    /// Returns the size of a cell's bounding box.
    pub fn cell_size(&self) -> Vec2 {
        self.size
    }

    /// Returns the bounding box of `cell`.
    pub fn cell_rect(&self, cell: IVec2) -> Rect {
        Rect::from_min_size(self.lattice().corner(self.place_of(cell)), self.size)
    }

    /// Returns the cell that contains `point`.
    pub fn cell_at(&self, point: Vec2) -> IVec2 {
        let side = match self.form {
            GridShape::Orthogonal => return ((point - self.origin) / self.size).floor().as_ivec2(),
            GridShape::Staggered(stagger, Some(side)) => {
                Vec2::from(if stagger.is_of_rows() { [0.0, side] } else { [side, 0.0] })
            }
            _ => Vec2::ZERO,
        };

        // A measure of the point's distance from a cell's center, which is 1 on the cell's outline and less inside it.
        let outward = |place: &IVec2| {
            let away = (point - self.lattice().corner(*place) - self.size * 0.5).abs() * 2.0 / self.size;
            away.dot(1.0 - (side / self.size).yx()).max(away.max_element())
        };

        // The bounding boxes of diamonds and hexagons overlap, so several cells are candidates.
        let [first, last] = self.lattice().places_near(Rect { min: point - self.size, max: point });
        let near =
            (first.y..=last.y).flat_map(|row| (first.x..=last.x).map(move |column| IVec2::new(column, row)));
        self.cell_of(near.min_by(|a, b| outward(a).total_cmp(&outward(b))).unwrap_or(first))
    }

    /// Returns the cells that share an edge with `cell`, in order around it. There are six on a hexagonal grid, and four
    /// on any other.
    pub(super) fn around(&self, cell: IVec2) -> SmallVec<[IVec2; 6]> {
        let GridShape::Staggered(stagger, side) = self.form else {
            return [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y]
                .into_iter()
                .map(|step| cell + step)
                .collect();
        };

        // The steps are written for staggered rows. A shifted row meets the cells at its own column and the next.
        let transposed = |vector: IVec2| if stagger.is_of_rows() { vector } else { vector.yx() };
        let right = stagger.shifts(transposed(cell).y);
        let steps =
            [(1, 0), (right, 1), (right - 1, 1), (-1, 0), (right - 1, -1), (right, -1)].map(IVec2::from);
        let has_edge = |step: &IVec2| side.is_some() || step.y != 0;
        steps.into_iter().filter(has_edge).map(|step| cell + transposed(step)).collect()
    }

    pub(super) fn is_hexagonal(&self) -> bool {
        matches!(self.form, GridShape::Staggered(_, Some(_)))
    }

    /// Returns the place of `cell`: its column and row in the lattice.
    pub(super) fn place_of(&self, cell @ IVec2 { x, y }: IVec2) -> IVec2 {
        match self.form {
            GridShape::Isometric => IVec2::new(x.wrapping_sub(y) >> 1, x.wrapping_add(y)),
            GridShape::Staggered(stagger, _) if !stagger.is_of_rows() => {
                IVec2::new(x >> 1, (y << 1) + stagger.shifts(x))
            }
            _ => cell,
        }
    }

    /// Returns the cell at a place in the lattice. This is the inverse of [`place_of`](Self::place_of).
    pub(super) fn cell_of(&self, place @ IVec2 { x: column, y: row }: IVec2) -> IVec2 {
        match self.form {
            GridShape::Isometric => IVec2::new(column + ((row + 1) >> 1), (row >> 1) - column),
            GridShape::Staggered(stagger, _) if !stagger.is_of_rows() => {
                IVec2::new(2 * column + stagger.shifts(row), row >> 1)
            }
            _ => place,
        }
    }

    pub(super) fn lattice(&self) -> Lattice {
        let Self { size, origin, .. } = *self;
        let (step, shifted) = match self.form {
            GridShape::Orthogonal => (size, [0, 0]),
            GridShape::Isometric => (size.with_y(size.y * 0.5), [0, 1]),
            GridShape::Staggered(stagger, side) => {
                let side = side.unwrap_or(0.0);
                let step = if stagger.is_of_rows() {
                    [size.x, (size.y + side) * 0.5]
                } else {
                    [size.x + side, size.y * 0.5]
                };
                (step.into(), [0, 1].map(|row| stagger.shifts(row)))
            }
        };

        Lattice { origin, step, shifts: shifted.map(|shift| shift as f32 * step.x * 0.5) }
    }
}

/// A grid seen as evenly spaced rows of cells, of which every other row may be shifted sideways.
#[derive(Clone, Copy)]
pub(super) struct Lattice {
    origin: Vec2,
    /// The distance between columns, and between rows.
    step: Vec2,
    /// The sideways shift of even rows, and of odd rows.
    shifts: [f32; 2],
}

impl Lattice {
    /// Returns the top left of the bounding box of the cell at `place`.
    #[inline]
    pub(super) fn corner(&self, place: IVec2) -> Vec2 {
        self.origin + place.as_vec2() * self.step + Vec2::new(self.shifts[(place.y & 1) as usize], 0.0)
    }

    /// Returns the first and last places of a block that includes every cell whose top left corner is in `area`.
    pub(super) fn places_near(&self, area: Rect) -> [IVec2; 2] {
        let shift = Vec2::new(self.shifts[0].max(self.shifts[1]), 0.0);
        let [first, last] = [area.min - shift, area.max].map(|point| (point - self.origin) / self.step);

        // The area may be infinite. The clamp keeps later arithmetic on the places from overflowing.
        [first.ceil(), last.floor()]
            .map(|place| place.as_ivec2().clamp(IVec2::splat(-1 << 28), IVec2::splat(1 << 28)))
    }
}

#[cfg(test)]
mod tests {
    use fanlight_render::glam::{ivec2, vec2};

    use super::*;

    #[test]
    fn every_point_is_in_the_cell_whose_outline_holds_it() {
        let size = vec2(32.0, 20.0);
        let diamond = vec![vec2(15.9, 0.0), vec2(0.0, 9.9), vec2(7.9, 4.9)];
        let mut grids =
            vec![(Grid::orthogonal(size), vec![vec2(15.9, 9.9)]), (Grid::isometric(size), diamond.clone())];

        for stagger in [Stagger::OddRows, Stagger::EvenRows, Stagger::OddColumns, Stagger::EvenColumns] {
            let corners =
                if stagger.is_of_rows() { [(15.9, 3.9), (0.0, 9.9)] } else { [(3.9, 9.9), (15.9, 0.0)] };
            grids.push((Grid::hexagonal(size, 8.0, stagger), corners.map(Vec2::from).into()));
            grids.push((Grid::staggered(size, stagger), diamond.clone()));
        }

        for (grid, corners) in grids {
            let grid = grid.with_origin(vec2(100.0, -3.0));
            for cell in (-3..3).flat_map(|x| (-3..3).map(move |y| ivec2(x, y))) {
                for (corner, signs) in
                    corners.iter().flat_map(|it| Rect::new(-1.0, -1.0, 2.0, 2.0).corners().map(|s| (it, s)))
                {
                    assert_eq!(
                        grid.cell_at(grid.cell_rect(cell).center() + *corner * signs),
                        cell,
                        "{grid:?}"
                    );
                }
            }
        }
    }
}
