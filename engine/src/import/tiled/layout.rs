//! Works out where Tiled puts a map's cells and objects.

use fanlight_render::{
    Rect,
    glam::{Affine2, BVec2, IVec2, Vec2},
};

use super::element::Element;
use crate::{
    assets::AssetError,
    objects::tiles::{Grid, Stagger, TileMap},
};

const LARGEST_CELL: u16 = 16_384;

#[derive(Clone, Copy, PartialEq)]
enum Orientation {
    Orthogonal,
    Isometric,
    Staggered,
    Hexagonal,
}

/// The geometry of a map, from the attributes of its root element.
pub(super) struct MapLayout {
    pub(super) grid: Grid,
    /// The map's size, in cells.
    pub(super) size: IVec2,
    pub(super) is_infinite: bool,
    pub(super) backward: BVec2,
    /// The matrix from an object's position in the file to the map's space.
    pub(super) projection: Affine2,
    orientation: Orientation,
    /// The pixels that Tiled leaves off the far side of a hexagonal map whose side length is odd.
    trim: Vec2,
}

impl MapLayout {
    pub(super) fn new(map: Element) -> Result<Self, AssetError> {
        use Orientation::{Hexagonal, Isometric, Orthogonal, Staggered};
        let orientations = [
            ("orthogonal", Orthogonal),
            ("isometric", Isometric),
            ("staggered", Staggered),
            ("hexagonal", Hexagonal),
        ];
        let orientation = map.choice("orientation", &orientations)?.unwrap_or(Orthogonal);
        let size = cells(map)?;
        let cell: [u16; 2] = [map.required("tilewidth")?, map.required("tileheight")?];
        if !cell.iter().all(|side| (1..=LARGEST_CELL).contains(side)) {
            return Err(map.error("the sides of a cell must be from 1 to 16,384"));
        }

        let stagger = match (
            map.choice("staggeraxis", &[("x", true), ("y", false)])?,
            map.choice("staggerindex", &[("even", true), ("odd", false)])?,
        ) {
            (Some(true), Some(true)) => Stagger::EvenColumns,
            (Some(true), _) => Stagger::OddColumns,
            (_, Some(true)) => Stagger::EvenRows,
            _ => Stagger::OddRows,
        };

        // On staggered and hexagonal maps, Tiled rounds a cell's sides down to even numbers.
        let even = Vec2::from(cell.map(|side| f32::from(side.max(2) & !1)));
        let cell = Vec2::from(cell.map(f32::from));
        let left = (size.y - 1) as f32 * cell.x * 0.5;
        // Tiled also rounds down the distance between lines of hexagons, as a side that is one shorter would.
        let side = if orientation == Hexagonal { map.whole::<u16>("hexsidelength")?.unwrap_or(0) } else { 0 };
        let across = if stagger.is_of_rows() { Vec2::Y } else { Vec2::X };
        let grid = match orientation {
            Orthogonal => Grid::orthogonal(cell),
            Isometric => Grid::isometric(cell).with_origin(Vec2::new(left, 0.0)),
            Staggered => Grid::staggered(even, stagger),
            Hexagonal => Grid::hexagonal(even, (side & !1).into(), stagger),
        };

        let projection = if orientation == Isometric {
            let along = Vec2::new(cell.x / cell.y, 1.0) * 0.5;
            Affine2::from_cols(along, along.with_x(-along.x), Vec2::new(left + cell.x * 0.5, 0.0))
        } else {
            Affine2::IDENTITY
        };

        let orders = [
            ("right-down", [false, false]),
            ("right-up", [false, true]),
            ("left-down", [true, false]),
            ("left-up", [true, true]),
        ];
        let backward = map
            .choice("renderorder", &orders)?
            .filter(|_| orientation == Orthogonal)
            .unwrap_or_default()
            .into();

        Ok(Self {
            grid,
            size,
            is_infinite: map.flag("infinite")?.unwrap_or(false),
            backward,
            projection,
            orientation,
            trim: across * f32::from(side & 1),
        })
    }

    /// Returns the default anchor of a tile object, as fractions of its size. A tileset can override the anchor.
    pub(super) fn alignment(&self) -> Vec2 {
        Vec2::new(if self.orientation == Orientation::Isometric { 0.5 } else { 0.0 }, 1.0)
    }

    /// Returns the box around the block of cells from `first` to `last`.
    pub(super) fn around(&self, first: IVec2, last: IVec2) -> Rect {
        // A staggered line can stick out beyond the one at the edge.
        let edges = |axis: usize| {
            [first[axis], last[axis].min(first[axis] + 1), first[axis].max(last[axis] - 1), last[axis]]
        };
        let cells =
            edges(0).into_iter().flat_map(|x| edges(1).map(|y| self.grid.cell_rect(IVec2::new(x, y))));
        cells.reduce(Rect::union).map_or(Rect::default(), |all| Rect { max: all.max - self.trim, ..all })
    }
}

/// Returns the width and the height of a map, a layer or a chunk, in cells.
pub(super) fn cells(element: Element) -> Result<IVec2, AssetError> {
    let size = IVec2::new(element.required("width")?, element.required("height")?);
    if size.min_element() < 0 || size.max_element() > TileMap::MAX_CELL {
        return Err(element
            .error(format!("it is {}x{} cells, and each side must be from 0 to 1,048,576", size.x, size.y)));
    }
    Ok(size)
}
