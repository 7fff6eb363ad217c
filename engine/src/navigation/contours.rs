//! Turning a tile's regions into convex polygons, in the cases that rerecast alone fails on.

use fanlight_render::glam::Vec3Swizzles;
use rerecast::{BuildContoursFlags, CompactHeightfield, Contour, ContourSet, PolygonNavmesh};

use super::settings::NavError;

/// The furthest that an outline strays from the columns, in columns. An outline that is simplified can cross itself, and
/// then the next value is tried. The last keeps every corner.
const OUTLINE_ERRORS: [f32; 3] = [1.1, 0.8, 0.0];
const MOST_CORNERS: u16 = 6;
/// The most times that a tile's regions are divided.
const MOST_DIVISIONS: usize = 256;

/// Returns the polygons of a field whose regions have been built.
pub(super) fn polygons(field: &mut CompactHeightfield) -> Result<PolygonNavmesh, NavError> {
    let trace =
        |field: &CompactHeightfield, error| field.build_contours(error, 0, BuildContoursFlags::empty());
    let mut contours = trace(field, OUTLINE_ERRORS[0]);
    for _ in 0..MOST_DIVISIONS {
        if !divide_at_holes(field, &contours) {
            break;
        }
        contours = trace(field, OUTLINE_ERRORS[0]);
    }

    let mut mesh = contours.into_polygon_mesh(MOST_CORNERS);
    for &error in &OUTLINE_ERRORS[1..] {
        mesh = mesh.or_else(|_| trace(field, error).into_polygon_mesh(MOST_CORNERS));
    }
    mesh.map_err(|cause| NavError::Geometry(cause.to_string()))
}

/// Divides each region that has a hole, such as one around a tree, along a row that touches the hole. rerecast cannot
/// triangulate a hole. Returns whether there was any.
fn divide_at_holes(field: &mut CompactHeightfield, contours: &ContourSet) -> bool {
    let mut holes = Vec::from_iter(contours.contours.iter().filter(|contour| is_hole(contour)));
    holes.sort_by_key(|hole| hole.region);
    holes.dedup_by_key(|hole| hole.region);

    for hole in &holes {
        let row = hole.raw_vertices.iter().map(|(vertex, _)| vertex.z).min().unwrap_or(0) + field.border_size;
        field.max_region += 1;
        for cell in &field.cells[..usize::from(row) * usize::from(field.width)] {
            for span in field.spans[cell.index_range()].iter_mut().filter(|span| span.region == hole.region) {
                span.region = field.max_region;
            }
        }
    }
    !holes.is_empty()
}

/// Whether a contour winds the opposite way to the outside of a region.
fn is_hole(contour: &Contour) -> bool {
    let corners = contour.raw_vertices.iter().map(|(vertex, _)| vertex.xz().as_ivec2());
    corners.clone().zip(corners.cycle().skip(1)).map(|(from, to)| from.perp_dot(to)).sum::<i32>() > 0
}
