use std::sync::Arc;

use glam::{DVec2, Vec2};

use super::rect::Rect;

/// Corners are rounded to this many steps per pixel, which every rasterizer can represent exactly.
const STEPS: f64 = 16.0;
/// The fraction of a step that is added before rounding down. It is not a half, because symmetrical shapes put corners
/// there that must all round the same way.
const ROUNDING_BIAS: f64 = 0.4937;

/// The part of a pane that a view paints: one or more convex polygons, in pixels from the pane's top left.
///
/// A pixel is in the mask if its center is. Where two polygons share an edge from corner to corner, each pixel along
/// that edge is in exactly one of them. Clones are cheap.
#[derive(Clone, Debug, PartialEq)]
pub struct Mask {
    pieces: Arc<[Vec<Vec2>]>,
    bounds: Rect,
}

impl Mask {
    /// Creates a mask from convex polygons that do not overlap, wound either way. A polygon that is not finite, or has
    /// no area, is left out.
    pub(crate) fn new<P: IntoIterator<Item = DVec2>>(polygons: impl IntoIterator<Item = P>) -> Self {
        let pieces: Arc<[_]> = polygons.into_iter().filter_map(piece).collect();
        let bounds = Rect::around(pieces.iter().flatten().copied()).unwrap_or_default();
        Self { pieces, bounds }
    }

    /// Returns the mask's axis-aligned bounding rectangle, in pane pixels.
    pub fn bounds(&self) -> Rect {
        self.bounds
    }

    /// Returns the corners of each polygon, clockwise. Rounding can turn a very short edge in any direction, so a
    /// polygon may not be quite convex.
    pub(crate) fn pieces(&self) -> impl Iterator<Item = &[Vec2]> {
        self.pieces.iter().map(Vec::as_slice)
    }

    /// Returns the start and the end of each edge of each polygon, clockwise.
    pub fn edges(&self) -> impl Iterator<Item = (Vec2, Vec2)> {
        self.pieces().flat_map(edges)
    }

    /// Returns whether `point` is inside the mask. A polygon includes its top and left edges, but not the others.
    pub fn contains(&self, point: Vec2) -> bool {
        // Counting the edges that a leftward ray crosses also works for a polygon that is not quite convex.
        let is_to_the_left = |&(from, to): &(Vec2, Vec2)| {
            let [top, bottom] = if from.y < to.y { [from, to] } else { [to, from] }.map(|end| end.as_dvec2());
            (top.y..bottom.y).contains(&point.y.into())
                && (bottom - top).perp_dot(point.as_dvec2() - top) <= 0.0
        };

        self.pieces().any(|piece| edges(piece).filter(is_to_the_left).count() % 2 == 1)
    }

    /// Returns triangles that cover each polygon exactly once.
    pub(crate) fn triangles(&self) -> impl Iterator<Item = [Vec2; 3]> {
        self.pieces().flat_map(|piece| {
            let mut corners = piece.to_vec();
            std::iter::from_fn(move || clip_ear(&mut corners))
        })
    }
}

/// Rounds a polygon's corners, drops repeated ones and winds it clockwise. Returns `None` if it has no area or is not
/// finite.
fn piece(polygon: impl IntoIterator<Item = DVec2>) -> Option<Vec<Vec2>> {
    let round = |corner: DVec2| ((corner * STEPS + ROUNDING_BIAS).floor() / STEPS).as_vec2();
    let mut corners: Vec<_> = polygon.into_iter().map(round).collect();

    // Rounding can merge neighboring corners.
    corners.dedup();
    let first = *corners.first()?;
    corners.pop_if(|last| *last == first);

    // The shoelace formula gives twice the area, which is negative for a counterclockwise polygon.
    let area: f64 = edges(&corners).map(|(from, to)| from.as_dvec2().perp_dot(to.as_dvec2())).sum();
    if area < 0.0 {
        corners.reverse();
    }
    area.is_normal().then_some(corners)
}

/// Cuts a triangle off a clockwise polygon, and returns it. A fan would overlap itself wherever rounding has dented the
/// polygon.
fn clip_ear(corners: &mut Vec<Vec2>) -> Option<[Vec2; 3]> {
    let turn = |a: Vec2, b: Vec2, c: Vec2| (b - a).as_dvec2().perp_dot((c - a).as_dvec2());
    let ear_at = |first: usize| [0, 1, 2].map(|step| corners[(first + step) % corners.len()]);
    let is_ear = |&first: &usize| {
        let ear @ [a, b, c] = ear_at(first);
        let is_inside = |&corner: &Vec2| edges(&ear).all(|(from, to)| turn(from, to, corner) >= 0.0);
        turn(a, b, c) > 0.0 && !corners.iter().filter(|corner| !ear.contains(corner)).any(is_inside)
    };

    let first = (0..corners.len()).find(is_ear)?;
    let ear = ear_at(first);
    corners.remove((first + 1) % corners.len());
    Some(ear)
}

/// Returns each corner with the next, and the last with the first.
fn edges(corners: &[Vec2]) -> impl Iterator<Item = (Vec2, Vec2)> {
    corners.iter().copied().zip(corners.iter().skip(1).chain(corners.first()).copied())
}

#[cfg(test)]
mod tests {
    use glam::{dvec2, vec2};

    use super::*;

    #[test]
    fn a_point_on_a_shared_edge_is_in_exactly_one_polygon_whichever_way_they_are_wound() {
        let corners = [dvec2(0.0, 0.0), dvec2(4.0, 0.0), dvec2(4.0, 4.0), dvec2(0.0, 4.0)];
        let [a, b, c, d] = corners;
        let middle = dvec2(2.0, 2.0);
        let quarters =
            [[a, b, middle], [c, b, middle], [middle, c, d], [middle, a, d]].map(|it| Mask::new([it]));
        for (x, y) in (0..8).flat_map(|x| (0..8).map(move |y| (x, y))) {
            let point = vec2(x as f32, y as f32) / 2.0;
            assert_eq!(quarters.iter().filter(|quarter| quarter.contains(point)).count(), 1, "{point}");
        }
    }

    #[test]
    fn a_short_edge_that_rounding_has_turned_cuts_nothing_off() {
        let corners = [(0.0, 50.0), (50.0, 20.0), (50.0, 19.94), (100.0, 0.0), (100.0, 100.0)];
        let mask = Mask::new([corners.map(DVec2::from)]);
        assert!(mask.contains(vec2(20.0, 50.0)));
    }

    #[test]
    fn the_triangles_of_a_dented_polygon_do_not_overlap() {
        let corners = [(0.0, 0.0), (64.0, 0.0), (64.0, 64.0), (32.0, 64.0), (0.0, 64.0), (0.5, 32.0)];
        let mask = Mask::new([corners.map(DVec2::from)]);
        let area: f32 = mask.triangles().map(|[a, b, c]| (b - a).perp_dot(c - a).abs() / 2.0).sum();
        assert_eq!(area, 64.0 * 64.0 - 16.0);
    }

    #[test]
    fn what_has_no_area_is_left_out() {
        let polygons = [
            vec![],
            vec![DVec2::ONE],
            vec![DVec2::ZERO, DVec2::X, DVec2::X * 2.0],
            vec![DVec2::ZERO, DVec2::X, DVec2::NAN],
        ];
        assert_eq!(Mask::new(polygons).pieces().count(), 0);
    }
}
