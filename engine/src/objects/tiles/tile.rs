use std::{fmt, num::NonZeroU32};

const FLIP_X: u32 = 1 << 31;
const FLIP_Y: u32 = 1 << 30;
const FLIP_DIAGONAL: u32 = 1 << 29;
const TURN: u32 = 1 << 28;
const FLAGS: u32 = FLIP_X | FLIP_Y | FLIP_DIAGONAL | TURN;

/// The content of a tile map's cell: the id of a [`TileKind`](super::TileKind) in a tileset, and how that kind is
/// flipped.
///
/// ```
/// # use fanlight::prelude::*;
/// let slope = Tile::new(7).with_flip_x(true);
/// assert!(slope.id() == 7 && slope.flip_x());
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct Tile(NonZeroU32);

impl Tile {
    /// The number of possible tile ids. Every id is less than this.
    pub const IDS: u32 = 1 << 20;

    /// Creates an unflipped tile of the kind with this id.
    ///
    /// # Panics
    /// Panics unless `id` is less than [`IDS`](Self::IDS).
    pub const fn new(id: u32) -> Self {
        assert!(id < Self::IDS, "a tile's id must be less than 1,048,576");
        Self(NonZeroU32::MIN.saturating_add(id))
    }

    /// Returns the id of the tile's kind in its tileset.
    #[inline]
    pub const fn id(self) -> u32 {
        (self.0.get() & !FLAGS) - 1
    }

    /// Whether the tile is mirrored left to right.
    #[inline]
    pub const fn flip_x(self) -> bool {
        self.0.get() & FLIP_X != 0
    }

    /// Whether the tile is mirrored top to bottom.
    #[inline]
    pub const fn flip_y(self) -> bool {
        self.0.get() & FLIP_Y != 0
    }

    /// Whether the tile is mirrored across the line from its top left to its bottom right, before the other flips. On a
    /// hexagonal grid, the tile is instead turned clockwise by 60 degrees, after the other flips.
    #[inline]
    pub const fn flip_diagonal(self) -> bool {
        self.0.get() & FLIP_DIAGONAL != 0
    }

    /// Whether the tile is turned clockwise by 120 degrees. This has an effect only on a hexagonal grid.
    #[inline]
    pub const fn turn_120(self) -> bool {
        self.0.get() & TURN != 0
    }

    /// Returns the tile with [`flip_x`](Self::flip_x) on or off.
    #[must_use]
    pub fn with_flip_x(self, on: bool) -> Self {
        self.with(FLIP_X, on)
    }

    /// Returns the tile with [`flip_y`](Self::flip_y) on or off.
    #[must_use]
    pub fn with_flip_y(self, on: bool) -> Self {
        self.with(FLIP_Y, on)
    }

    /// Returns the tile with [`flip_diagonal`](Self::flip_diagonal) on or off.
    #[must_use]
    pub fn with_flip_diagonal(self, on: bool) -> Self {
        self.with(FLIP_DIAGONAL, on)
    }

    /// Returns the tile with [`turn_120`](Self::turn_120) on or off.
    #[must_use]
    pub fn with_turn_120(self, on: bool) -> Self {
        self.with(TURN, on)
    }

    fn with(self, flag: u32, on: bool) -> Self {
        Self(Self::new(self.id()).0 | self.0.get() & FLAGS & !flag | if on { flag } else { 0 })
    }
}

impl fmt::Debug for Tile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Tile({}", self.id())?;
        let flags = [(FLIP_X, "x"), (FLIP_Y, "y"), (FLIP_DIAGONAL, "diagonal"), (TURN, "120")];
        flags
            .iter()
            .filter(|(flag, _)| self.0.get() & flag != 0)
            .try_for_each(|(_, name)| write!(f, ", {name}"))?;
        f.write_str(")")
    }
}

#[cfg(feature = "saves")]
impl Tile {
    pub(super) fn to_bits(self) -> u32 {
        self.0.get()
    }

    pub(super) fn from_bits(bits: u32) -> Option<Self> {
        NonZeroU32::new(bits).map(Self)
    }
}
