//! A sparse store of tiles, by their place in a lattice.

use std::{collections::BTreeMap, iter, sync::Arc};

use fanlight_render::glam::{BVec2, IVec2};

use super::tile::Tile;

/// The width and height of a chunk, in cells.
const SIDE: i32 = 32;

type Chunk = [[Option<Tile>; SIDE as usize]; SIDE as usize];

/// Tiles in square chunks, which exist only where there are tiles. Clones share each chunk until it is changed.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Cells {
    /// The chunks, keyed by row and then by column.
    chunks: BTreeMap<(i32, i32), Arc<Chunk>>,
}

impl Cells {
    #[cfg(feature = "tiled")]
    pub(super) fn bytes(&self) -> usize {
        self.chunks.len() * size_of::<Chunk>()
    }

    pub(super) fn get(&self, place: IVec2) -> Option<Tile> {
        let (key, [column, row]) = locate(place);
        self.chunks.get(&key)?[row][column]
    }

    /// Sets or clears the tile at `place`, and returns the tile that was there.
    pub(super) fn set(&mut self, place: IVec2, tile: Option<Tile>) -> Option<Tile> {
        let (key, [column, row]) = locate(place);
        let chunk = match tile {
            Some(_) => self.chunks.entry(key).or_insert_with(|| Arc::new([[None; _]; _])),
            None => self.chunks.get_mut(&key)?,
        };

        let old = std::mem::replace(&mut Arc::make_mut(chunk)[row][column], tile);
        if tile.is_none() && chunk.as_flattened().iter().all(Option::is_none) {
            self.chunks.remove(&key);
        }
        old
    }

    /// Returns each place whose tile differs from that in `other`. Chunks that the two stores share are skipped.
    #[cfg(feature = "tiled")]
    pub(super) fn differences(&self, other: &Self) -> Vec<IVec2> {
        let mut places = Vec::new();
        let only_in_other = other.chunks.keys().filter(|key| !self.chunks.contains_key(key));

        for &key @ (band, x) in self.chunks.keys().chain(only_in_other) {
            let [own, theirs] = [self, other].map(|cells| cells.chunks.get(&key));
            if own != theirs {
                let within = (0..SIDE * SIDE)
                    .map(|index| IVec2::new(x * SIDE + index % SIDE, band * SIDE + index / SIDE));
                places.extend(within.filter(|&place| self.get(place) != other.get(place)));
            }
        }
        places
    }

    /// Calls `visit` with each tile in the block from `first` to `last`, row by row. Each axis that is `backward` is
    /// walked from its far end. Only chunks that exist are examined.
    #[inline]
    pub(super) fn visit(
        &self,
        [first, last]: [IVec2; 2],
        backward: BVec2,
        mut visit: impl FnMut(IVec2, Tile),
    ) {
        let ((top, left), _) = locate(first);
        let ((bottom, right), _) = locate(last);

        // A band is a row of chunks. The block may be huge, so each turn skips to the next band that has a chunk.
        let mut bands = top..bottom + 1;
        while !bands.is_empty() && left <= right {
            let ahead = self.chunks.range((bands.start, i32::MIN)..(bands.end, i32::MIN));
            let Some((&(band, _), _)) = directed(ahead, backward.y).next() else { return };
            bands = if backward.y { bands.start..band } else { band + 1..bands.end };

            let chunks = self.chunks.range((band, left)..=(band, right));
            for row in directed(first.y.max(band * SIDE)..=last.y.min(band * SIDE + SIDE - 1), backward.y) {
                for (&(_, x), chunk) in directed(chunks.clone(), backward.x) {
                    let tiles = &chunk[(row - band * SIDE) as usize];
                    for column in
                        directed(first.x.max(x * SIDE)..last.x.min(x * SIDE + SIDE - 1) + 1, backward.x)
                    {
                        if let Some(tile) = tiles[(column - x * SIDE) as usize] {
                            visit(IVec2::new(column, row), tile);
                        }
                    }
                }
            }
        }
    }
}

/// Returns the key of the chunk that holds `place`, and the column and row within that chunk.
fn locate(place: IVec2) -> ((i32, i32), [usize; 2]) {
    let chunk = place.div_euclid(IVec2::splat(SIDE));
    let within = place.rem_euclid(IVec2::splat(SIDE));
    ((chunk.y, chunk.x), within.to_array().map(|index| index as usize))
}

/// Yields `items`, in reverse if `backward` is true.
#[inline]
fn directed<I: DoubleEndedIterator>(mut items: I, backward: bool) -> impl Iterator<Item = I::Item> {
    iter::from_fn(move || if backward { items.next_back() } else { items.next() })
}

/// The form of [`Cells`] in a saved game: the key of each chunk, and its tiles by row as little-endian numbers.
#[cfg(feature = "saves")]
type SavedCells = Vec<((i32, i32), serde_bytes::ByteBuf)>;

#[cfg(feature = "saves")]
crate::base::saving::saved_as!(
    Cells: SavedCells = |cells| {
        let bytes = |chunk: &Chunk| {
            Vec::from_iter(chunk.as_flattened().iter().flat_map(|tile| tile.map_or(0, Tile::to_bits).to_le_bytes()))
        };
        Ok(cells.chunks.iter().map(|(&key, chunk)| (key, bytes(chunk).into())).collect())
    },
    |saved| {
        let load = |(key @ (row, column), bytes): (_, serde_bytes::ByteBuf)| {
            let is_in_range = [row, column].iter().all(|it: &i32| it.checked_mul(SIDE).is_some());
            let rows: &[_; SIDE as usize] = bytes.as_chunks().0.as_chunks().0.as_array().filter(|_| is_in_range)?;
            Some((key, Arc::new(rows.map(|row| row.map(|bits| Tile::from_bits(u32::from_le_bytes(bits)))))))
        };
        let chunks = saved.into_iter().map(load).collect::<Option<_>>();
        Ok(Cells { chunks: chunks.ok_or("a chunk of tiles has the wrong size or place")? })
    },
);
