//! Voronoi cells: the part of a window that is nearest to each of some points.

use fanlight_render::glam::{DVec2, UVec2, Vec2};

/// A corner of a cell, and the side that starts there.
#[derive(Clone, Copy)]
pub(crate) struct Edge {
    pub(crate) start: DVec2,
    /// The site whose cell is across it, or `None` along the window's border.
    pub(crate) neighbor: Option<usize>,
}

/// The cell of site number `site`, clockwise. Of sites that coincide, the first has the cell.
pub(crate) fn cell(sites: &[Vec2], site: usize, window: UVec2) -> Vec<Edge> {
    let corners = [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y];
    let mut edges =
        Vec::from(corners.map(|corner| Edge { start: corner * window.as_dvec2(), neighbor: None }));
    for other in (0..sites.len()).filter(|&other| other != site) {
        let (here, there) = (sites[site].as_dvec2(), sites[other].as_dvec2());
        if here == there && other < site {
            return Vec::new();
        }
        let past = |point: DVec2| (point - here.midpoint(there)).dot(there - here);
        let ends = edges.iter().cycle().skip(1).map(|next| next.start);
        let clip = |(edge, end): (&Edge, DVec2)| {
            let (from, to) = (past(edge.start), past(end));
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
