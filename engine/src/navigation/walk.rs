//! Moving over the mesh in straight lines.

use fanlight_render::glam::{Vec2, Vec3, Vec3Swizzles};

use super::{
    graph::{Graph, Place},
    polygon::{TOLERANCE, beyond, nearest_on},
};

/// The most cells that one walk crosses. Rounding could otherwise keep a walk going round a corner that cells share.
const MOST_CELLS: usize = 1 << 16;
/// The most walls that one move slides along.
const MOST_WALLS: usize = 3;

impl Graph {
    /// Walks from `from` toward `to`, as seen from above. Returns where the walk ends, and the direction of the wall that
    /// stopped it if one did.
    pub(super) fn walk(&self, from: Place, to: Vec2) -> (Place, Option<Vec2>) {
        let start = from.point.xz();
        let mut id = from.cell;

        for _ in 0..MOST_CELLS {
            // The line leaves the cell through the first edge that it crosses outward.
            let cell = self.cell(id);
            let crossings = cell.outline.edges().filter_map(|edge| {
                let [before, after] = [start, to].map(|point| beyond(edge, point));
                (after > TOLERANCE / 2.0 && after > before)
                    .then(|| ((-before / (after - before)).max(0.0), edge))
            });
            let Some((share, edge)) = crossings.min_by(|a, b| a.0.total_cmp(&b.0)) else {
                return (self.place_in(id, to), None);
            };

            let exit = cell.outline.clamp(start.lerp(to, share));
            let gaps = cell.portals.iter().filter_map(|portal| {
                let ends = portal.ends.map(Vec3::xz);
                let gap = nearest_on(ends, exit).distance(exit);
                (gap <= TOLERANCE && beyond(ends, to) > beyond(ends, start)).then_some((gap, portal.to))
            });
            match gaps.min_by(|a, b| a.0.total_cmp(&b.0)) {
                Some((_, next)) => id = next,
                None => return (self.place_in(id, exit), Some((edge[1] - edge[0]).normalize())),
            }
        }
        (from, Some(Vec2::ZERO))
    }

    /// Whether a straight walk leads from one place to another, and not to a floor above or below it.
    pub(super) fn is_clear(&self, from: Place, to: Place) -> bool {
        let (end, wall) = self.walk(from, to.point.xz());
        wall.is_none() && (end.cell == to.cell || self.is_level(end.point, to.point))
    }

    /// Whether a straight walk leads from a place to a point of the mesh.
    pub(super) fn reaches(&self, from: Place, to: Vec3) -> bool {
        let (end, wall) = self.walk(from, to.xz());
        wall.is_none() && self.is_level(end.point, to)
    }

    /// Moves by `offset`, sliding along walls. Returns where the move ends, and whether it met a wall.
    pub(super) fn slide(&self, mut place: Place, offset: Vec2) -> (Place, bool) {
        let mut goal = place.point.xz() + offset;
        for walls in 0..MOST_WALLS {
            let (end, wall) = self.walk(place, goal);
            let Some(wall) = wall else { return (end, walls > 0) };
            goal = end.point.xz() + wall * wall.dot(goal - end.point.xz());
            place = end;
        }
        (place, true)
    }
}
