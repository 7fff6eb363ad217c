//! Keeps a fast body from passing through a cylinder, or a fast cylinder through anything.
//!
//! Rapier leaves these pairs to parry, whose sweep has two faults. It stops a cylinder at each seam of a mesh that the
//! cylinder rolls over. And where two shapes already touch, it tests them again for each of their thicknesses that they
//! travel in a step, which for hair-thin shapes never ends. So a slightly smaller cylinder is swept, and whatever that
//! already overlaps is left to its contacts, as with every other shape.

use rapier3d::{
    parry::query::{
        ClosestPoints, Contact, ContactManifold, ContactManifoldsWorkspace, DefaultQueryDispatcher,
        NonlinearRigidMotion, PersistentQueryDispatcher, QueryDispatcher, ShapeCastHit, ShapeCastOptions,
        ShapeDistance, ShapeIntersection, Unsupported,
        details::{
            NormalConstraints, cast_shapes_nonlinear_composite_shape_shape,
            cast_shapes_nonlinear_shape_composite_shape, contact_manifolds_composite_shape_composite_shape,
        },
    },
    prelude::{ContactData, ContactManifoldData, Cylinder, NarrowPhase, Pose, Shape, Vector},
};

/// The thickness in meters that is taken off a cylinder for a sweep. It is more than a body sinks into what it rests
/// on, and too little to see for a tick.
const SKIN: f32 = 0.02;

/// Has a narrow phase use the queries of this file.
pub(super) fn install_dispatcher(narrow_phase: &mut NarrowPhase) {
    narrow_phase.set_query_dispatcher(SweepDispatcher { bends_normals: [true; 2] });
}

/// Passes every query on to parry, except for sweeps and for the contacts between two meshes.
struct SweepDispatcher {
    /// Whether the first and the second shape may bend a contact's normal away from a seam.
    bends_normals: [bool; 2],
}

/// Implements queries by passing them on to parry.
macro_rules! unchanged {
    ($($query:ident($($name:ident: $type:ty),*) -> $answer:ty;)*) => {$(
        fn $query(&self, pose: &Pose, $($name: $type),*) -> Result<$answer, Unsupported> {
            DefaultQueryDispatcher.$query(pose, $($name),*)
        }
    )*};
}

impl QueryDispatcher for SweepDispatcher {
    unchanged! {
        intersection_test(first: &dyn Shape, second: &dyn Shape) -> ShapeIntersection;
        distance(first: &dyn Shape, second: &dyn Shape) -> ShapeDistance;
        contact(first: &dyn Shape, second: &dyn Shape, within: f32) -> Option<Contact>;
        closest_points(first: &dyn Shape, second: &dyn Shape, within: f32) -> ClosestPoints;
        cast_shapes(velocity: Vector, first: &dyn Shape, second: &dyn Shape, options: ShapeCastOptions)
            -> Option<ShapeCastHit>;
    }

    fn cast_shapes_nonlinear(
        &self,
        first_motion: &NonlinearRigidMotion,
        first: &dyn Shape,
        second_motion: &NonlinearRigidMotion,
        second: &dyn Shape,
        start: f32,
        end: f32,
        stops_at_overlap: bool,
    ) -> Result<Option<ShapeCastHit>, Unsupported> {
        // Parry is always told to stop at an overlap, which avoids its endless retesting.
        let parry = |first: &dyn Shape, second: &dyn Shape| {
            DefaultQueryDispatcher.cast_shapes_nonlinear(
                first_motion,
                first,
                second_motion,
                second,
                start,
                end,
                true,
            )
        };
        if stops_at_overlap {
            return parry(first, second);
        }

        // Sweep a mesh piece by piece, so that touching its floor does not hide its wall.
        if let Some(pieces) = second.as_composite_shape() {
            return Ok(cast_shapes_nonlinear_shape_composite_shape(
                self,
                first_motion,
                first,
                second_motion,
                pieces,
                start,
                end,
                false,
            ));
        }
        if let Some(pieces) = first.as_composite_shape() {
            return Ok(cast_shapes_nonlinear_composite_shape_shape(
                self,
                first_motion,
                pieces,
                second_motion,
                second,
                start,
                end,
                false,
            ));
        }

        let hit = match (first.as_cylinder(), second.as_cylinder()) {
            (Some(first), _) => parry(&without_skin(first), second),
            (_, Some(second)) => parry(first, &without_skin(second)),
            _ => parry(first, second),
        };

        // A hit at the very start is an overlap that was already there, which contacts deal with.
        Ok(hit?.filter(|hit| hit.time_of_impact > start))
    }
}

/// Returns the cylinder shrunk by [`SKIN`], but to no less than half of its size.
fn without_skin(cylinder: &Cylinder) -> Cylinder {
    let skin = SKIN.min(cylinder.radius.min(cylinder.half_height) / 2.0);
    Cylinder::new(cylinder.half_height - skin, cylinder.radius - skin)
}

type Manifold = ContactManifold<ContactManifoldData, ContactData>;

impl PersistentQueryDispatcher<ContactManifoldData, ContactData> for SweepDispatcher {
    /// Finds contacts, letting only the larger of two meshes bend their normals.
    ///
    /// Between two meshes, parry bends each normal to suit one mesh and then the other, which undoes the first. A body
    /// of triangles would then catch on each seam of the ground.
    fn contact_manifolds(
        &self,
        pose: &Pose,
        first: &dyn Shape,
        second: &dyn Shape,
        within: f32,
        manifolds: &mut Vec<Manifold>,
        workspace: &mut Option<ContactManifoldsWorkspace>,
    ) -> Result<(), Unsupported> {
        let (Some(first), Some(second)) = (first.as_trimesh(), second.as_trimesh()) else {
            return DefaultQueryDispatcher
                .contact_manifolds(pose, first, second, within, manifolds, workspace);
        };

        let [one, other] = [first, second].map(|mesh| mesh.local_aabb().extents().length_squared());
        let pieces = SweepDispatcher { bends_normals: [one >= other, one < other] };
        contact_manifolds_composite_shape_composite_shape(
            &pieces, pose, first, second, within, manifolds, workspace,
        );
        Ok(())
    }

    fn contact_manifold_convex_convex(
        &self,
        pose: &Pose,
        first: &dyn Shape,
        second: &dyn Shape,
        first_normals: Option<&dyn NormalConstraints>,
        second_normals: Option<&dyn NormalConstraints>,
        within: f32,
        manifold: &mut Manifold,
    ) -> Result<(), Unsupported> {
        let first_normals = first_normals.filter(|_| self.bends_normals[0]);
        let second_normals = second_normals.filter(|_| self.bends_normals[1]);
        DefaultQueryDispatcher.contact_manifold_convex_convex(
            pose,
            first,
            second,
            first_normals,
            second_normals,
            within,
            manifold,
        )
    }
}
