//! The gap between a character and a convex shape.
//!
//! A character keeps millimeters from floors that are hundreds of meters long, where parry's iterative queries are off by degrees.
//! It projects a point on a box or a triangle exactly, so a ball or a capsule is measured by that.

use fanlight_render::glam::Vec3;
use rapier3d::{
    parry::query,
    prelude::{Pose, Shape, TypedShape},
};

use super::gap::Clearance;

/// Each leaves half of a capsule's length to search.
const HALVINGS: usize = 14;

/// Both are convex.
pub(super) fn between(
    (own, pose): (&dyn Shape, &Pose),
    (other, other_pose): (&dyn Shape, &Pose),
) -> Clearance {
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
    exact.unwrap_or_else(|| {
        let found = query::contact(pose, own, other_pose, other, f32::MAX).ok().flatten();
        let apart = Clearance { distance: f32::INFINITY, normal: Vec3::Y, point: other_pose.translation };
        found.map_or(apart, |it| Clearance { distance: it.dist, normal: it.normal2, point: it.point2 })
    })
}

/// The shortest way from `shape` to a line of its own space, and where that starts, unless the line reaches into it.
fn nearest([from, to]: [Vec3; 2], shape: &dyn Shape) -> Option<(Vec3, Vec3)> {
    let gap_at = |share: f32| {
        let point = from.lerp(to, share);
        let found = shape.project_local_point(point, true).point;
        (point.distance(found) > 1e-4).then_some((point - found, found))
    };
    // The distance along a line to a convex shape falls and then rises.
    let is_rising = |(gap, _): (Vec3, Vec3)| gap.dot(to - from) >= 0.0;
    let (first, last) = (gap_at(0.0)?, gap_at(1.0)?);
    if is_rising(first) || !is_rising(last) {
        return Some(if is_rising(first) { first } else { last });
    }
    let (mut low, mut high) = (0.0, 1.0);
    for _ in 0..HALVINGS {
        let middle = f32::midpoint(low, high);
        *(if is_rising(gap_at(middle)?) { &mut high } else { &mut low }) = middle;
    }
    gap_at(f32::midpoint(low, high))
}
