//! Draws debug outlines of rapier's colliders, joints and contacts.

use fanlight_render::{Color, DrawList, Paint, Rect, glam::Vec2};
use rapier2d::prelude::{self as rapier, TypedShape};

use super::{
    placement,
    shared::colors::{CONTACT, JOINT, color},
    shared::world::World,
};

pub(super) fn draw(world: &World, list: &mut DrawList) {
    let rapier::PhysicsWorld { bodies, colliders, impulse_joints, narrow_phase, .. } = &world.rapier;
    list.scoped(|list| {
        list.world_space();
        let pixel = list.units_per_pixel();
        let visible = list.visible_rect();

        for (_, collider) in colliders.iter() {
            let rapier::Aabb { mins: min, maxs: max } = collider.compute_aabb();
            if visible.overlaps(Rect { min, max }) {
                list.scoped(|list| outline(list, collider, color(collider, bodies), 1.5 * pixel));
            }
        }

        for (_, joint) in impulse_joints.iter() {
            let ends =
                [(joint.body1(), joint.data.local_anchor1()), (joint.body2(), joint.data.local_anchor2())];
            let [from, to] = ends.map(|(body, anchor)| bodies[body].position() * anchor);
            list.line(from, to, 1.5 * pixel, JOINT);
            for end in [from, to] {
                list.circle(end, 3.5 * pixel, JOINT);
            }
        }

        for pair in narrow_phase.contact_pairs().filter(|pair| pair.has_any_active_contact()) {
            if let Some((manifold, contact)) = pair.find_deepest_contact() {
                let point = colliders[pair.collider1].position() * contact.local_p1;
                list.line(point, point + manifold.data.normal * 10.0 * pixel, 1.5 * pixel, CONTACT);
            }
        }
    });
}

fn outline(list: &mut DrawList, collider: &rapier::Collider, color: Color, width: f32) {
    let paint = Paint::outline(width, color);
    list.transform(placement::matrix(collider.position()));

    match collider.shape().as_typed_shape() {
        TypedShape::Ball(ball) => {
            list.circle(Vec2::ZERO, ball.radius, paint);
            list.line(Vec2::ZERO, Vec2::X * ball.radius, width, color);
        }
        TypedShape::Cuboid(cuboid) => {
            list.rect(Rect::from_center_size(Vec2::ZERO, 2.0 * cuboid.half_extents), paint)
        }
        TypedShape::Capsule(capsule) => {
            list.capsule(capsule.segment.a, capsule.segment.b, capsule.radius, paint)
        }
        TypedShape::Segment(segment) => list.line(segment.a, segment.b, width, color),
        TypedShape::ConvexPolygon(polygon) => {
            let corners = polygon.points();
            for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
                list.line(from, to, width, color);
            }
        }
        _ => {}
    }
}
