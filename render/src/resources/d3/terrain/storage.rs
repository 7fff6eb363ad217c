//! The samples of a height map, in chunks that clones share until one of them is edited.

use std::{
    hash::{DefaultHasher, Hash, Hasher},
    sync::Arc,
};

use glam::{UVec2, uvec2};

use crate::math::d2::PixelRect;

/// The number of samples along a side of a chunk, and of cells along a side of a patch.
pub(super) const SIDE: u32 = 32;
pub(super) const CHUNK_SAMPLES: usize = (SIDE * SIDE) as usize;

/// The weights of a sample that has not been painted.
pub(super) const UNPAINTED: [u8; 4] = [u8::MAX, 0, 0, 0];

/// A table whose clones share each row until it is changed, so that an edit copies little of a large table.
#[derive(Clone)]
pub(super) struct Table<T> {
    pub(super) size: UVec2,
    rows: Vec<Arc<Vec<T>>>,
}

/// The samples of a square of the map, row by row.
#[derive(Clone)]
pub(super) struct Chunk {
    pub(super) heights: Arc<[f32; CHUNK_SAMPLES]>,
    /// `None` until a sample is painted.
    pub(super) weights: Option<Arc<[[u8; 4]; CHUNK_SAMPLES]>>,
    /// A bit for each cell that is a hole, with a word for each row. `None` until there has been a hole.
    pub(super) holes: Option<Arc<[u32; SIDE as usize]>>,
}

/// The facts about a node of the quadtree that are needed without reading its samples.
#[derive(Clone, Copy, Default)]
pub(super) struct Summary {
    pub(super) lowest: f32,
    pub(super) highest: f32,
    /// A hash of every sample that the node's vertices depend on.
    pub(super) hash: u64,
    /// A bit for each layer that has any weight.
    pub(super) layers: u8,
    pub(super) has_holes: bool,
}

/// A node of the quadtree. A node at level 0 covers [`SIDE`] cells each way, and each level covers twice as many.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Square {
    pub(super) level: u32,
    /// The node's column and row within its level.
    pub(super) place: UVec2,
}

#[derive(Clone)]
pub(super) struct Storage {
    /// The number of samples along x and z.
    pub(super) size: UVec2,
    pub(super) chunks: Table<Chunk>,
    /// The summaries of each level of the quadtree. The last level has one node.
    levels: Vec<Table<Summary>>,
}

/// Iterates over the places in `area`, row by row.
pub(super) fn places(area: PixelRect) -> impl Iterator<Item = UVec2> {
    (area.y..area.end().y).flat_map(move |y| (area.x..area.end().x).map(move |x| uvec2(x, y)))
}

/// Returns the index of a sample within its chunk.
pub(super) fn index(sample: UVec2) -> usize {
    (sample.y % SIDE * SIDE + sample.x % SIDE) as usize
}

impl<T: Clone> Table<T> {
    fn filled(size: UVec2, item: T) -> Self {
        // The rows share one copy until they are written to.
        let row = Arc::new(vec![item; size.x as usize]);
        Self { size, rows: vec![row; size.y as usize] }
    }

    pub(super) fn get(&self, place: UVec2) -> &T {
        &self.rows[place.y as usize][place.x as usize]
    }

    pub(super) fn get_mut(&mut self, place: UVec2) -> &mut T {
        &mut Arc::make_mut(&mut self.rows[place.y as usize])[place.x as usize]
    }
}

impl Chunk {
    pub(super) fn flat() -> Self {
        Self { heights: Arc::new([0.0; CHUNK_SAMPLES]), weights: None, holes: None }
    }

    pub(super) fn weights_of(&self, sample: UVec2) -> [u8; 4] {
        self.weights.as_ref().map_or(UNPAINTED, |weights| weights[index(sample)])
    }

    pub(super) fn is_hole(&self, cell: UVec2) -> bool {
        self.holes.as_ref().is_some_and(|rows| rows[(cell.y % SIDE) as usize] >> (cell.x % SIDE) & 1 == 1)
    }
}

impl Square {
    /// Returns the number of cells along a side.
    pub(super) fn side(self) -> u32 {
        SIDE << self.level
    }

    pub(super) fn corner(self) -> UVec2 {
        self.place * self.side()
    }

    pub(super) fn parent(self) -> Self {
        Self { level: self.level + 1, place: self.place / 2 }
    }
}

impl Storage {
    /// Creates flat ground. Call [`summarize`](Self::summarize) on the whole of it before use.
    pub(super) fn flat(size: UVec2) -> Self {
        let mut nodes = (size - 1).map(|cells| cells.div_ceil(SIDE));
        let mut levels = vec![Table::filled(nodes, Summary::default())];
        while nodes != UVec2::ONE {
            nodes = nodes.map(|count| count.div_ceil(2));
            levels.push(Table::filled(nodes, Summary::default()));
        }
        Self {
            size,
            chunks: Table::filled(size.map(|samples| samples.div_ceil(SIDE)), Chunk::flat()),
            levels,
        }
    }

    pub(super) fn chunk_of(&self, sample: UVec2) -> &Chunk {
        self.chunks.get(sample / SIDE)
    }

    pub(super) fn height(&self, sample: UVec2) -> f32 {
        self.chunk_of(sample).heights[index(sample)]
    }

    pub(super) fn root(&self) -> Square {
        Square { level: self.levels.len() as u32 - 1, place: UVec2::ZERO }
    }

    /// Whether any of the map is in `square`.
    pub(super) fn has(&self, square: Square) -> bool {
        square.place.cmplt(self.levels[square.level as usize].size).all()
    }

    pub(super) fn summary(&self, square: Square) -> &Summary {
        self.levels[square.level as usize].get(square.place)
    }

    /// Returns the cells of the map that are in `square`.
    pub(super) fn cells(&self, square: Square) -> PixelRect {
        PixelRect::between(square.corner(), (square.corner() + square.side()).min(self.size - 1))
    }

    /// Iterates over the children of a square that is above level 0.
    pub(super) fn children(&self, Square { level, place }: Square) -> impl Iterator<Item = Square> {
        let children = places(PixelRect::between(place * 2, place * 2 + 2));
        children.map(move |place| Square { level: level - 1, place }).filter(|&child| self.has(child))
    }

    /// Brings up to date the summaries that depend on the samples in `changed`, which is not empty.
    pub(super) fn summarize(&mut self, changed: PixelRect) {
        // A patch shares its last samples with the next one, and its normals depend on one more sample each way.
        let mut first = changed.origin().saturating_sub(UVec2::splat(2)) / SIDE;
        let mut last = (changed.end() / SIDE).min(self.levels[0].size - 1);

        for level in 0..self.levels.len() as u32 {
            for place in places(PixelRect::between(first, last + 1)) {
                let square = Square { level, place };
                let summary =
                    if level == 0 { self.summarize_samples(square) } else { self.summarize_children(square) };
                *self.levels[level as usize].get_mut(place) = summary;
            }
            first /= 2;
            last /= 2;
        }
    }

    fn summarize_samples(&self, square: Square) -> Summary {
        let cells = self.cells(square);
        let mut summary = Summary { lowest: f32::INFINITY, highest: f32::NEG_INFINITY, ..Summary::default() };
        let mut words = Vec::with_capacity(3 * CHUNK_SAMPLES);

        let around =
            PixelRect::between(cells.origin().saturating_sub(UVec2::ONE), (cells.end() + 2).min(self.size));
        for sample in places(around) {
            let chunk = self.chunk_of(sample);
            let height = chunk.heights[index(sample)];
            words.push(height.to_bits());

            if sample.cmpge(cells.origin()).all() && sample.cmple(cells.end()).all() {
                let weights = chunk.weights_of(sample);
                words.push(u32::from_le_bytes(weights));
                summary.lowest = summary.lowest.min(height);
                summary.highest = summary.highest.max(height);
                summary.layers |= (0..4).map(|layer| u8::from(weights[layer] > 0) << layer).sum::<u8>();
            }
        }

        let holes =
            self.chunk_of(cells.origin()).holes.as_ref().filter(|rows| rows.iter().any(|&row| row != 0));
        summary.has_holes = holes.is_some();

        let mut hasher = DefaultHasher::new();
        (words, holes).hash(&mut hasher);
        Summary { hash: hasher.finish(), ..summary }
    }

    fn summarize_children(&self, square: Square) -> Summary {
        let mut whole = Summary { lowest: f32::INFINITY, highest: f32::NEG_INFINITY, ..Summary::default() };
        let mut hasher = DefaultHasher::new();

        for part in self.children(square).map(|child| self.summary(child)) {
            whole.lowest = whole.lowest.min(part.lowest);
            whole.highest = whole.highest.max(part.highest);
            whole.layers |= part.layers;
            whole.has_holes |= part.has_holes;
            part.hash.hash(&mut hasher);
        }
        Summary { hash: hasher.finish(), ..whole }
    }
}
