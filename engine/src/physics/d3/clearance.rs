//! Measures the gap between a character and a convex shape.
//!
//! A character keeps millimeters from floors that are hundreds of meters long, where parry's iterative queries are off
//! by degrees. Parry does project a point onto a box or a triangle exactly, so a ball or a capsule is measured by
//! projecting points of its axis.

use fanlight_render::glam::Vec3;
use rapier3d::{
    parry::query,
    prelude::{Pose, Shape, TypedShape},
};

use super::shared::gap::Clearance;

/// The number of bisection steps along a capsule's axis. Each leaves half of the length to search.
const HALVINGS: usize = 14;

/// Measures the gap between a character's shape and another shape. Both must be convex.
pub(super) fn between(
    (own, pose): (&dyn Shape, &Pose),
    (other, other_pose): (&dyn Shape, &Pose),
) -> Clearance {
    // A ball or a capsule is everything within a radius of a segment.
    let core = match own.as_typed_shape() {
        TypedShape::Ball(ball) => Some(([Vec3::ZERO; 2], ball.radius)),
        TypedShape::Capsule(capsule) => Some(([capsule.segment.a, capsule.segment.b], capsule.radius)),
        _ => None,
    };
    let exact = core.and_then(|(ends, radius)| {
        let (gap, point) = nearest(ends.map(|end| other_pose.inverse_transform_point(pose * end)), other)?;
        Some(Clearance {
            distance: gap.length() - radius,
            normal: other_pose.rotation * gap.normalize(),
            point: other_pose * point,
        })
    });

    // Other shapes, and an overlap that reaches the segment itself, are left to parry's iterative query.
    exact.unwrap_or_else(|| {
        let found = query::contact(pose, own, other_pose, other, f32::MAX).ok().flatten();
        let apart = Clearance { distance: f32::INFINITY, normal: Vec3::Y, point: other_pose.translation };
        found.map_or(apart, |it| Clearance { distance: it.dist, normal: it.normal2, point: it.point2 })
    })
}

/// Returns the shortest vector from `shape` to a segment in the shape's own space, and the point where that vector
/// starts. Returns `None` if the segment reaches into the shape, where the vector would have no direction.
fn nearest([from, to]: [Vec3; 2], shape: &dyn Shape) -> Option<(Vec3, Vec3)> {
    let gap_at = |share: f32| {
        let point = from.lerp(to, share);
        let found = shape.project_local_point(point, true).point;
        (point.distance(found) > 1e-4).then_some((point - found, found))
    };

    // Along a line, the distance to a convex shape falls and then rises. So the least is either at an end of the
    // segment, or can be found by bisecting on the sign of the slope.
    let is_rising = |(gap, _): (Vec3, Vec3)| gap.dot(to - from) >= 0.0;
    let first = gap_at(0.0)?;
    let last = gap_at(1.0)?;
    if is_rising(first) || !is_rising(last) {
        return Some(if is_rising(first) { first } else { last });
    }

    let mut low = 0.0;
    let mut high = 1.0;
    for _ in 0..HALVINGS {
        let middle = f32::midpoint(low, high);
        if is_rising(gap_at(middle)?) {
            high = middle;
        } else {
            low = middle;
        }
    }
    gap_at(f32::midpoint(low, high))
}
