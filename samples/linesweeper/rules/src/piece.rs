//! The seven shapes, and the cells that a piece fills.

use serde::{Deserialize, Serialize};

/// A position in the well: the column from the left and the row from the floor, both counted from 0.
pub type Cell = (i32, i32);

/// The seven shapes, named for the letters that they look like.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[expect(missing_docs, reason = "each is its own picture")]
pub enum Kind {
    I,
    J,
    L,
    O,
    S,
    T,
    Z,
}

impl Kind {
    /// All seven kinds.
    pub const ALL: [Self; 7] = [Self::I, Self::J, Self::L, Self::O, Self::S, Self::T, Self::Z];

    /// Returns the shape's unturned cells within the square that it turns in, and the side of that square.
    fn shape(self) -> ([Cell; 4], i32) {
        match self {
            Self::I => ([(0, 2), (1, 2), (2, 2), (3, 2)], 4),
            Self::J => ([(0, 2), (0, 1), (1, 1), (2, 1)], 3),
            Self::L => ([(2, 2), (0, 1), (1, 1), (2, 1)], 3),
            Self::O => ([(0, 0), (1, 0), (0, 1), (1, 1)], 2),
            Self::S => ([(1, 2), (2, 2), (0, 1), (1, 1)], 3),
            Self::T => ([(1, 2), (0, 1), (1, 1), (2, 1)], 3),
            Self::Z => ([(0, 2), (1, 2), (1, 1), (2, 1)], 3),
        }
    }
}

/// A shape with a position and a rotation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Piece {
    /// The shape of the piece.
    pub kind: Kind,
    /// The bottom-left cell of the square that the piece turns in.
    pub corner: Cell,
    /// The number of clockwise quarter turns since the piece spawned, from 0 to 3.
    pub turns: usize,
}

impl Piece {
    /// Returns a piece as it spawns: in the middle of the first two hidden rows, flat side down.
    pub fn spawned(kind: Kind) -> Self {
        let corner = match kind {
            Kind::I => (3, 18),
            Kind::O => (4, 20),
            _ => (3, 19),
        };
        Self { kind, corner, turns: 0 }
    }

    /// Returns the four cells that the piece fills.
    pub fn cells(self) -> [Cell; 4] {
        self.kind.shape().0.map(|cell| self.place(cell))
    }

    /// Returns the piece moved `right` columns and `up` rows.
    #[must_use]
    pub fn moved(self, (right, up): Cell) -> Self {
        Self { corner: (self.corner.0 + right, self.corner.1 + up), ..self }
    }

    /// Converts a cell of the piece's unturned square to a cell of the well.
    pub(crate) fn place(self, cell: Cell) -> Cell {
        let last = self.kind.shape().1 - 1;
        let (x, y) = (0..self.turns).fold(cell, |(x, y), _| (y, last - x));
        (self.corner.0 + x, self.corner.1 + y)
    }

    pub(crate) fn lowest_row(self) -> i32 {
        self.cells().into_iter().fold(i32::MAX, |lowest, (_, row)| lowest.min(row))
    }
}
