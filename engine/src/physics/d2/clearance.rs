//! Measures the gap between two convex shapes, by trying every corner against every edge.
//!
//! A character keeps a fraction of a unit from floors that are thousands long. Parry's iterative queries are then off
//! by degrees, and now and then miss the floor.

use fanlight_render::glam::Vec2;
use rapier2d::prelude::{Pose, Shape, TypedShape};
use smallvec::{SmallVec, smallvec};

use super::shared::gap::Clearance;

/// All points within a radius of a convex polygon, a segment or a point. Every 2D collider has this form.
#[derive(Clone)]
struct Hull {
    corners: SmallVec<[Vec2; 4]>,
    radius: f32,
}

/// Measures the gap between a character's shape and another shape. Both must be convex.
pub(super) fn between(
    (own, pose): (&dyn Shape, &Pose),
    (other, other_pose): (&dyn Shape, &Pose),
) -> Clearance {
    Hull::new(own, pose).clearance(&Hull::new(other, other_pose))
}

impl Hull {
    fn new(shape: &dyn Shape, pose: &Pose) -> Self {
        let (corners, radius): (SmallVec<[Vec2; 4]>, _) = match shape.as_typed_shape() {
            TypedShape::Ball(ball) => (smallvec![Vec2::ZERO], ball.radius),
            TypedShape::Capsule(capsule) => (smallvec![capsule.segment.a, capsule.segment.b], capsule.radius),
            TypedShape::Segment(segment) => (smallvec![segment.a, segment.b], 0.0),
            TypedShape::Cuboid(cuboid) => (cuboid.to_polyline().into(), 0.0),
            TypedShape::ConvexPolygon(polygon) => (polygon.points().into(), 0.0),
            _ => unreachable!("a collider has no other shape"),
        };
        Self { corners: corners.into_iter().map(|corner| pose * corner).collect(), radius }
    }

    /// Measures between the two cores, which are the shapes without their radii, and then takes the radii off.
    fn clearance(&self, other: &Self) -> Clearance {
        // The separating axis test tells whether the cores overlap, and if so the shortest way out. The directions
        // along the edges are tried too, since a segment has no edges at its ends.
        let separation_along = |normal: Vec2| {
            let reach = |hull: &Self, direction: Vec2| {
                hull.corners.iter().map(|it| it.dot(direction)).fold(f32::MIN, f32::max)
            };
            (-reach(self, -normal) - reach(other, normal), normal)
        };
        let edge_directions =
            self.edges().chain(other.edges()).map(|(from, to)| (to - from).normalize_or(Vec2::X));
        let axes = edge_directions.flat_map(|along| [along.perp(), -along.perp(), along, -along]);
        let (widest, axis) =
            axes.map(separation_along).max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();

        // Between cores that are apart, the shortest line runs from a corner of one to an edge of the other.
        let onto_other = self.corners.iter().flat_map(|&corner| {
            other.edges().map(move |edge| offset(corner, edge)).map(move |it| (it, corner - it))
        });
        let onto_self = other
            .corners
            .iter()
            .flat_map(|&corner| self.edges().map(move |edge| (-offset(corner, edge), corner)));
        let nearest =
            onto_other.chain(onto_self).min_by(|a, b| a.0.length_squared().total_cmp(&b.0.length_squared()));
        let (gap, point) = nearest.unwrap_or_default();

        let (distance, normal) =
            if widest > 0.0 { (gap.length(), gap.normalize_or(axis)) } else { (widest, axis) };
        Clearance {
            distance: distance - self.radius - other.radius,
            normal,
            point: point + normal * other.radius,
        }
    }

    /// Returns the edges of the core. A single point gives one edge of no length.
    fn edges(&self) -> impl Iterator<Item = (Vec2, Vec2)> {
        self.corners.iter().copied().zip(self.corners.iter().copied().cycle().skip(1))
    }
}

/// Returns the vector from the nearest point of an edge to `point`.
fn offset(point: Vec2, (from, to): (Vec2, Vec2)) -> Vec2 {
    let along = (to - from).normalize_or_zero();
    match ((point - from).dot(along) > 0.0, (point - to).dot(along) < 0.0) {
        // Built from the edge's normal, so that its direction is exact however long the edge and small the gap.
        (true, true) => along.perp() * along.perp_dot(point - from),
        (true, false) => point - to,
        (false, _) => point - from,
    }
}
