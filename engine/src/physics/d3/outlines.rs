//! Draws debug outlines of rapier's colliders, joints and contacts.

use fanlight_render::{DrawList, glam::Vec3};
use rapier3d::prelude::{self as rapier, TypedShape};

use super::shared::{
    colors::{CONTACT, JOINT, color},
    world::World,
};

/// The width of a line, in pixels.
const WIDTH: f32 = 1.5;
/// The number of segments in the outline of a round shape.
const SIDES: u32 = 16;

pub(super) fn draw(world: &World, list: &mut DrawList) {
    let rapier::PhysicsWorld { bodies, colliders, impulse_joints, narrow_phase, .. } = &world.rapier;
    for (_, collider) in colliders.iter() {
        let (corners, edges) = outline(collider.shape());
        for [from, to] in
            edges.into_iter().map(|edge| edge.map(|end| collider.position() * corners[end as usize]))
        {
            list.line_3d(from, to, WIDTH, color(collider, bodies));
        }
    }

    for (_, joint) in impulse_joints.iter() {
        let ends = [(joint.body1(), joint.data.local_anchor1()), (joint.body2(), joint.data.local_anchor2())];
        let [from, to] = ends.map(|(body, anchor)| bodies[body].position() * anchor);
        list.line_3d(from, to, WIDTH, JOINT);
        for end in [from, to].map(|end| list.project(end)).into_iter().flatten() {
            list.circle(end, 3.5, JOINT);
        }
    }

    for pair in narrow_phase.contact_pairs().filter(|pair| pair.has_any_active_contact()) {
        if let Some((manifold, contact)) = pair.find_deepest_contact() {
            let point = colliders[pair.collider1].position() * contact.local_p1;
            list.line_3d(point, point + manifold.data.normal * 0.3 * world.meter(), WIDTH, CONTACT);
        }
    }
}

/// Returns a shape's wireframe: its vertices, and each edge as two indices into them.
fn outline(shape: &dyn rapier::Shape) -> (Vec<Vec3>, Vec<[u32; 2]>) {
    let wires = |(corners, triangles): (Vec<Vec3>, Vec<[u32; 3]>)| {
        (corners, triangles.into_iter().flat_map(|[a, b, c]| [[a, b], [b, c], [c, a]]).collect())
    };
    match shape.as_typed_shape() {
        TypedShape::Ball(ball) => ball.to_outline(SIDES),
        TypedShape::Capsule(capsule) => capsule.to_outline(SIDES),
        TypedShape::Cylinder(cylinder) => cylinder.to_outline(SIDES),
        TypedShape::Cuboid(cuboid) => cuboid.to_outline(),
        TypedShape::ConvexPolyhedron(hull) => wires(hull.to_trimesh()),
        TypedShape::TriMesh(mesh) => wires((mesh.vertices().into(), mesh.indices().into())),
        _ => Default::default(),
    }
}
