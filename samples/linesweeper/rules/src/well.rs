//! The grid of blocks that pieces fall into.

use serde::{Deserialize, Serialize};

use crate::piece::{Cell, Kind, Piece};

/// The number of columns in a well.
pub const WIDTH: usize = 10;
/// The number of visible rows in a well. As many again are hidden above them.
pub const HEIGHT: usize = 20;
const ROWS: usize = 2 * HEIGHT;

/// The content of a filled cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Block {
    /// Part of a piece that has locked.
    Of(Kind),
    /// Part of a line of garbage that an opponent sent.
    Garbage,
}

/// The cells of one row, from left to right. An empty cell is `None`.
pub type Row = [Option<Block>; WIDTH];

/// The grid of blocks that have locked.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Vec<Row>", into = "Vec<Row>")]
pub struct Well(pub(crate) [Row; ROWS]);

impl Well {
    /// Returns the rows from the floor up, including the hidden ones.
    pub fn rows(&self) -> &[Row] {
        &self.0
    }

    /// Returns the number of rows from the floor to the highest block.
    pub fn height(&self) -> usize {
        self.0.iter().rposition(|row| row.iter().any(Option::is_some)).map_or(0, |top| top + 1)
    }

    /// Whether a cell holds a block, or is outside the well.
    pub(crate) fn is_blocked(&self, (x, y): Cell) -> bool {
        let cell = self.0.get(y as usize).and_then(|row| row.get(x as usize));
        cell.is_none_or(Option::is_some)
    }

    pub(crate) fn fits(&self, piece: Piece) -> bool {
        piece.cells().into_iter().all(|cell| !self.is_blocked(cell))
    }

    /// Returns the piece where it would land if dropped.
    pub(crate) fn dropped(&self, mut piece: Piece) -> Piece {
        while self.fits(piece.moved((0, -1))) {
            piece = piece.moved((0, -1));
        }
        piece
    }

    /// Adds a piece that fits, and removes the rows that it completes. Returns those rows, each with the index it had.
    pub(crate) fn lock(&mut self, piece: Piece) -> Vec<(usize, Row)> {
        for (x, y) in piece.cells() {
            self.0[y as usize][x as usize] = Some(Block::Of(piece.kind));
        }

        let full: Vec<_> =
            self.0.into_iter().enumerate().filter(|(_, row)| row.iter().all(Option::is_some)).collect();
        for &(y, _) in full.iter().rev() {
            self.0[y] = Row::default();
            self.0[y..].rotate_left(1);
        }
        full
    }

    /// Pushes in a row of garbage from below, with a gap in column `hole`. Returns `false` if that pushed a block out
    /// of the top.
    pub(crate) fn raise(&mut self, hole: usize) -> bool {
        let has_room = self.height() < ROWS;
        self.0.rotate_right(1);
        self.0[0] = [Some(Block::Garbage); WIDTH];
        self.0[0][hole] = None;
        has_room
    }
}

impl Default for Well {
    fn default() -> Self {
        Self([Row::default(); ROWS])
    }
}

/// serde has no form for so long an array, so a well is saved as a list.
impl From<Well> for Vec<Row> {
    fn from(well: Well) -> Self {
        well.0.into()
    }
}

impl TryFrom<Vec<Row>> for Well {
    type Error = &'static str;

    fn try_from(rows: Vec<Row>) -> Result<Self, Self::Error> {
        rows.try_into().map(Self).map_err(|_| "a well has the wrong number of rows")
    }
}
