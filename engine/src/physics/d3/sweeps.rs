//! Bounds the work of keeping a fast body from passing through a cylinder, or a fast cylinder through anything.
//!
//! Where two such shapes already touch, parry tests them again for each of their thicknesses that they travel in a step.
//! For hair-thin ones that is millions of tests, or no end at all.

use rapier3d::{
    parry::query::{
        ClosestPoints, Contact, ContactManifold, ContactManifoldsWorkspace, DefaultQueryDispatcher,
        NonlinearRigidMotion, PersistentQueryDispatcher, QueryDispatcher, ShapeCastHit, ShapeCastOptions,
        ShapeDistance, ShapeIntersection, Unsupported, details::NormalConstraints,
    },
    prelude::{ContactData, ContactManifoldData, NarrowPhase, Pose, Shape, Vector},
};

/// Beyond this many, what already touches is left to its contacts, as every other shape is.
const MOST_TESTS: f32 = 100.0;

pub(super) fn narrow_phase() -> NarrowPhase {
    NarrowPhase::with_query_dispatcher(Bounded)
}

/// Parry's own queries, but for the one.
struct Bounded;

macro_rules! unchanged {
    ($($query:ident($($name:ident: $type:ty),*) -> $answer:ty;)*) => {$(
        fn $query(&self, pose: &Pose, $($name: $type),*) -> Result<$answer, Unsupported> {
            DefaultQueryDispatcher.$query(pose, $($name),*)
        }
    )*};
}

impl QueryDispatcher for Bounded {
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
        let travel = first_motion.linvel.distance(second_motion.linvel) * (end - start);
        let is_brief = travel <= MOST_TESTS * (first.ccd_thickness() + second.ccd_thickness());
        let stops = stops_at_overlap || !is_brief;
        DefaultQueryDispatcher.cast_shapes_nonlinear(
            first_motion,
            first,
            second_motion,
            second,
            start,
            end,
            stops,
        )
    }
}

type Manifold = ContactManifold<ContactManifoldData, ContactData>;

impl PersistentQueryDispatcher<ContactManifoldData, ContactData> for Bounded {
    unchanged! {
        contact_manifolds(
            first: &dyn Shape,
            second: &dyn Shape,
            within: f32,
            manifolds: &mut Vec<Manifold>,
            workspace: &mut Option<ContactManifoldsWorkspace>
        ) -> ();
        contact_manifold_convex_convex(
            first: &dyn Shape,
            second: &dyn Shape,
            first_normals: Option<&dyn NormalConstraints>,
            second_normals: Option<&dyn NormalConstraints>,
            within: f32,
            manifold: &mut Manifold
        ) -> ();
    }
}
