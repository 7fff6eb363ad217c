//! Voronoi cells: for each of a set of points, called sites, the part of the window that is nearest to the site.

use fanlight_render::glam::{DVec2, UVec2, Vec2};

/// A corner of a cell, and the side that starts there.
#[derive(Clone, Copy)]
pub(crate) struct Edge {
    pub(crate) start: DVec2,
    /// The site whose cell is on the other side of this edge, or `None` along the window's border.
    pub(crate) neighbor: Option<usize>,
}

/// Returns the edges of the cell of `sites[site]`, clockwise.
///
/// If several sites coincide, the first has the cell and the others have no edges.
pub(crate) fn cell(sites: &[Vec2], site: usize, window: UVec2) -> Vec<Edge> {
    let corners = [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y];
    let mut edges =
        Vec::from(corners.map(|corner| Edge { start: corner * window.as_dvec2(), neighbor: None }));
    // Clip the window by the perpendicular bisector between this site and each other site.
    for other in (0..sites.len()).filter(|&other| other != site) {
        let here = sites[site].as_dvec2();
        let there = sites[other].as_dvec2();
        if here == there && other < site {
            return Vec::new();
        }
        let past = |point: DVec2| (point - here.midpoint(there)).dot(there - here);
        let ends = edges.iter().cycle().skip(1).map(|next| next.start);
        let clip = |(edge, end): (&Edge, DVec2)| {
            let from = past(edge.start);
            let to = past(end);
            let crossing = ((from > 0.0) != (to > 0.0)).then(|| Edge {
                start: edge.start.lerp(end, from / (from - to)),
                neighbor: if to > 0.0 { Some(other) } else { edge.neighbor },
            });
            (from <= 0.0).then_some(*edge).into_iter().chain(crossing)
        };
        edges = edges.iter().zip(ends).flat_map(clip).collect();
    }
    edges
}
