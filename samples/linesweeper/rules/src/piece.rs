/// A column from the left, and a row from the floor.
pub type Cell = (i32, i32);

/// The seven shapes, named for the letters that they look like.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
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
    /// One of each.
    pub const ALL: [Self; 7] = [Self::I, Self::J, Self::L, Self::O, Self::S, Self::T, Self::Z];

    /// Its cells as it spawns, in the square that it turns in, and the side of that square.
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

/// A shape, placed and turned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Piece {
    /// Its shape.
    pub kind: Kind,
    /// The bottom left of the square that it turns in.
    pub corner: Cell,
    /// Clockwise quarter turns from how it spawns: 0 to 3.
    pub turns: usize,
}

impl Piece {
    /// In the middle of the first two hidden rows, flat side down.
    pub fn spawned(kind: Kind) -> Self {
        let corner = match kind {
            Kind::I => (3, 18),
            Kind::O => (4, 20),
            _ => (3, 19),
        };
        Self { kind, corner, turns: 0 }
    }

    /// The cells that it fills.
    pub fn cells(self) -> [Cell; 4] {
        self.kind.shape().0.map(|cell| self.place(cell))
    }

    /// Moved right and up.
    #[must_use]
    pub fn moved(self, (right, up): Cell) -> Self {
        Self { corner: (self.corner.0 + right, self.corner.1 + up), ..self }
    }

    /// Where a cell of its square, as it spawns, is now.
    pub(crate) fn place(self, cell: Cell) -> Cell {
        let last = self.kind.shape().1 - 1;
        let (x, y) = (0..self.turns).fold(cell, |(x, y), _| (y, last - x));
        (self.corner.0 + x, self.corner.1 + y)
    }

    pub(crate) fn lowest_row(self) -> i32 {
        self.cells().into_iter().fold(i32::MAX, |lowest, (_, row)| lowest.min(row))
    }
}
