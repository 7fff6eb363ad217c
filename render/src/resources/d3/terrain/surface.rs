//! The triangles of a height map at full detail, and searches among them.

use glam::{UVec2, Vec2, Vec3, Vec3Swizzles, uvec2, vec3};

use super::{
    height_map::HeightMap,
    storage::{Square, places},
};
use crate::math::{d2::PixelRect, d3::Aabb};

/// The corners of a cell's two triangles, counterclockwise when seen from above.
pub(super) const HALVES: [[UVec2; 3]; 2] =
    [[uvec2(0, 0), uvec2(0, 1), uvec2(1, 0)], [uvec2(1, 0), uvec2(0, 1), uvec2(1, 1)]];

/// A search for the triangle with the lowest score.
struct Search<'a> {
    /// Returns a lower bound on the scores within a box, or `None` if nothing there has a score.
    bound: &'a dyn Fn(Aabb) -> Option<f32>,
    score: &'a dyn Fn([Vec3; 3]) -> Option<f32>,
    best: Option<(f32, [Vec3; 3])>,
}

impl HeightMap {
    /// Returns the height of the ground at a point along x and z, or `None` outside the map and in a hole.
    pub fn height_at(&self, point: Vec2) -> Option<f32> {
        let [a, b, c] = self.triangle_at(point)?;
        let normal = (b - a).cross(c - a);
        Some(a.y - (point - a.xz()).dot(normal.xz()) / normal.y)
    }

    /// Returns the corners of the triangle at a point along x and z, or `None` outside the map and in a hole.
    pub(crate) fn triangle_at(&self, point: Vec2) -> Option<[Vec3; 3]> {
        let cells = self.size() - 1;
        let is_inside = point.cmpge(Vec2::ZERO).all() && point.cmple(cells.as_vec2()).all();
        let cell = is_inside.then(|| point.as_uvec2().min(cells - 1))?;
        self.triangles_of(cell).nth(usize::from((point - cell.as_vec2()).element_sum() > 1.0))
    }

    /// Visits every triangle that touches `area`, and perhaps some others near it.
    pub(crate) fn for_triangles_in(&self, area: Aabb, visit: &mut dyn FnMut([Vec3; 3])) {
        self.visit_square(self.0.root(), area, visit);
    }

    /// Returns the triangle with the lowest `score`, and that score. `bound` gives a lower bound on the scores in a box.
    pub(crate) fn best_triangle(
        &self,
        bound: &dyn Fn(Aabb) -> Option<f32>,
        score: &dyn Fn([Vec3; 3]) -> Option<f32>,
    ) -> Option<(f32, [Vec3; 3])> {
        let mut search = Search { bound, score, best: None };
        self.search(self.0.root(), self.0.cells(self.0.root()), &mut search);
        search.best
    }

    pub(super) fn point(&self, sample: UVec2) -> Vec3 {
        vec3(sample.x as f32, self.0.height(sample), sample.y as f32)
    }

    pub(super) fn bounds_of(&self, square: Square) -> Aabb {
        self.bounds_within(square, self.0.cells(square))
    }

    /// Returns a box around some of the `cells` of a square.
    fn bounds_within(&self, square: Square, cells: PixelRect) -> Aabb {
        let summary = self.0.summary(square);
        let at = |corner: UVec2, height| vec3(corner.x as f32, height, corner.y as f32);
        Aabb { min: at(cells.origin(), summary.lowest), max: at(cells.end(), summary.highest) }
    }

    fn triangles_of(&self, cell: UVec2) -> impl Iterator<Item = [Vec3; 3]> {
        let count = if self.0.chunk_of(cell).is_hole(cell) { 0 } else { 2 };
        HALVES.into_iter().take(count).map(move |half| half.map(|corner| self.point(cell + corner)))
    }

    fn visit_square(&self, square: Square, area: Aabb, visit: &mut dyn FnMut([Vec3; 3])) {
        let Aabb { min, max } = self.bounds_of(square);
        if min.cmpgt(area.max).any() || max.cmplt(area.min).any() {
            return;
        } else if square.level > 0 {
            return self.0.children(square).for_each(|child| self.visit_square(child, area, visit));
        }

        let near =
            PixelRect::between(area.min.max(min).xz().as_uvec2(), area.max.min(max).xz().as_uvec2() + 1);
        let triangles =
            places(near.intersection(self.0.cells(square))).flat_map(|cell| self.triangles_of(cell));
        let reaches = |corners: &[Vec3; 3]| {
            corners.iter().any(|corner| corner.y <= area.max.y)
                && corners.iter().any(|corner| corner.y >= area.min.y)
        };
        triangles.filter(reaches).for_each(visit);
    }

    /// Searches some of the `cells` of a square, taking the most promising quarter first.
    fn search(&self, square: Square, cells: PixelRect, search: &mut Search) {
        if cells.size() == UVec2::ONE {
            for corners in self.triangles_of(cells.origin()) {
                let score =
                    (search.score)(corners).filter(|&score| search.best.is_none_or(|best| score < best.0));
                search.best = score.map(|score| (score, corners)).or(search.best);
            }
            return;
        }

        let mut quarters = [(f32::INFINITY, square, cells); 4];
        let mut count = 0;
        let mut add = |square, cells: PixelRect| {
            if let Some(bound) =
                (search.bound)(self.bounds_within(square, cells)).filter(|_| !cells.is_empty())
            {
                quarters[count] = (bound, square, cells);
                count += 1;
            }
        };

        // The summaries end at level 0, so smaller quarters keep the heights of that square.
        if square.level > 0 {
            self.0.children(square).for_each(|child| add(child, self.0.cells(child)));
        } else {
            let half = cells.size().map(|side| side.div_ceil(2));
            for corner in places(PixelRect::from_size(UVec2::splat(2))).map(|it| cells.origin() + it * half) {
                add(square, PixelRect::between(corner, corner + half).intersection(cells));
            }
        }

        quarters[..count].sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        for &(bound, square, cells) in &quarters[..count] {
            if search.best.is_none_or(|best| bound < best.0) {
                self.search(square, cells, search);
            }
        }
    }
}
