//! Keeps a fast body that is made of triangles from passing through anything.
//!
//! Rapier's continuous collision detection leaves such bodies out. So each is cast along the path that a step has moved
//! it, and is put back where it first meets something. Its contacts stop it there in the next step.

use rapier3d::{
    parry::query::{ShapeCastOptions, cast_shapes},
    prelude::{
        Collider, ColliderHandle, EventHandler, PhysicsWorld, Pose, Ray, RigidBody, Shape, TriMesh, Vector,
    },
};

use super::{
    dimension::{BoundingVolume, pieces},
    shared::surfaces::{GAP, Surfaces},
};

/// Takes one of rapier's steps, and then moves back each mesh that has passed through something.
pub(super) fn step(world: &mut PhysicsWorld, surfaces: &Surfaces, events: &dyn EventHandler) {
    // Note where each moving mesh starts. A body that this step wakes has not had the time to get far.
    let awake = world.islands.active_bodies().filter(|&body| world.bodies[body].is_dynamic());
    let colliders =
        awake.flat_map(|body| world.bodies[body].colliders().iter().map(move |&collider| (collider, body)));
    let is_mesh = |collider: &Collider| collider.shape().as_trimesh().is_some() && !collider.is_sensor();
    let meshes = colliders.filter(|&(collider, _)| is_mesh(&world.colliders[collider]));
    let meshes = Vec::from_iter(meshes.map(|(mesh, body)| (mesh, body, *world.bodies[body].position())));

    world.step_with_events(surfaces, events);

    for (mesh, body, start) in meshes {
        let end = *world.bodies[body].position();
        let motion = end.translation - start.translation;
        // Contacts are found this far ahead, and hold back whatever moves less.
        if motion.length() <= world.integration_parameters.prediction_distance() {
            continue;
        }

        let Some(hit) = first_hit(world, surfaces, mesh, &world.bodies[body], [start, end]) else { continue };
        let body = &mut world.bodies[body];
        let rotation = start.rotation.slerp(end.rotation, hit.fraction);
        body.set_position(Pose::from_parts(start.translation + motion * hit.fraction, rotation), true);

        // The contact has failed once and would fail again, so take away the velocity into the surface here.
        if let Some(normal) = hit.failed_contact {
            body.set_linvel(body.linvel() - normal * body.linvel().dot(normal).min(0.0), true);
        }
    }
}

/// The first meeting of a swept mesh with an obstacle.
struct MeshHit {
    /// The fraction of the step that had passed, from 0 to 1.
    fraction: f32,
    /// The normal of a surface that the mesh was touching already, and that has not held it back.
    failed_contact: Option<Vector>,
}

/// Returns where `mesh` first meets something, as its body goes from `start` to `end`.
fn first_hit(
    world: &PhysicsWorld,
    surfaces: &Surfaces,
    mesh: ColliderHandle,
    body: &RigidBody,
    [start, end]: [Pose; 2],
) -> Option<MeshHit> {
    let own = &world.colliders[mesh];
    let offset = *own.position_wrt_parent()?;
    let sweep = MeshSweep {
        mesh: own.shape().as_trimesh()?,
        start: start * offset,
        end: end * offset,
        motion: end.translation - start.translation,
        margin: world.integration_parameters.prediction_distance(),
    };
    let area = sweep.mesh.aabb(&sweep.start).merged(&sweep.mesh.aabb(&sweep.end));

    // The same rules as for other shapes: fixed things stop every body, moving ones stop only bullets, and seams and
    // the backs of one-way platforms stop nothing.
    let can_stop = |&(handle, other): &(ColliderHandle, &Collider)| {
        let other_body = other.parent().map(|it| &world.bodies[it]);
        let is_target =
            other_body.is_none_or(|it| it.is_fixed() || (body.is_ccd_enabled() && !it.is_ccd_enabled()));
        let surface = surfaces.get(handle);
        let is_from_below =
            surface.up.is_some_and(|up| sweep.motion.dot(other.position().rotation * up) >= 0.0);
        is_target
            && !other.is_sensor()
            && other.collision_groups().test(own.collision_groups())
            && !is_from_below
            && !surface.is_skimmed(sweep.motion, GAP * surfaces.meter)
    };

    let mut hits = Vec::new();
    for (_, other) in world.query_pipeline().intersect_aabb_conservative(area).filter(can_stop) {
        for piece in pieces(other.shape(), area.transform_by(&other.position().inverse())) {
            let piece = piece.as_deref().unwrap_or(other.shape());
            hits.extend(sweep.cast_whole(piece, other.position()));
            hits.extend(sweep.cast_corners(piece, other.position()));
        }
    }
    hits.into_iter().min_by(|a, b| a.fraction.total_cmp(&b.fraction))
}

/// The path that a mesh has taken in one step.
struct MeshSweep<'a> {
    mesh: &'a TriMesh,
    start: Pose,
    end: Pose,
    motion: Vector,
    /// The distance ahead at which rapier finds contacts.
    margin: f32,
}

impl MeshSweep<'_> {
    /// Casts a ray along the path of each of the mesh's corners. Rays are exact, whereas a shape cast is off by
    /// centimeters against something large, and ignores rotation.
    fn cast_corners(&self, piece: &dyn Shape, pose: &Pose) -> Option<MeshHit> {
        let center = self.start * self.mesh.local_aabb().center();
        let cast = |&corner: &Vector| {
            let from = self.start * corner;
            let (direction, length) = (self.end * corner - from).normalize_and_length();

            // Start a little way back, since a corner that rests on the surface has sunk into it.
            let ray = Ray::new(from - direction * self.margin, direction);
            let hit = piece.cast_ray_and_get_normal(pose, &ray, length + self.margin, true)?;

            // A hit counts only if the mesh comes from outside the surface, and ends deeper than contacts would mend.
            let distance = hit.time_of_impact - self.margin;
            let depth = (length - distance) * -direction.dot(hit.normal);
            let is_entering = (center - ray.point_at(hit.time_of_impact)).dot(hit.normal) > 0.0;
            (hit.time_of_impact > 0.0 && is_entering && depth > self.margin).then(|| MeshHit {
                fraction: distance.max(0.0) / length,
                failed_contact: (distance < self.margin / 4.0).then_some(hit.normal),
            })
        };
        self.mesh.vertices().iter().filter_map(cast).min_by(|a, b| a.fraction.total_cmp(&b.fraction))
    }

    /// Casts the whole mesh, to find obstacles that pass between its corners.
    fn cast_whole(&self, piece: &dyn Shape, pose: &Pose) -> Option<MeshHit> {
        let Self { mesh, start, motion, margin, .. } = *self;

        // Skip a triangle that the mesh only slides over, or it would catch on the edge of each one.
        let facing = piece.as_triangle().and_then(|triangle| triangle.normal());
        if facing.is_some_and(|normal| (pose.rotation * normal).dot(motion).abs() < margin) {
            return None;
        }

        let options = ShapeCastOptions {
            target_distance: margin / 2.0,
            stop_at_penetration: false,
            ..ShapeCastOptions::with_max_time_of_impact(1.0)
        };
        let fraction =
            cast_shapes(&start, motion, mesh, pose, Vector::ZERO, piece, options).ok()??.time_of_impact;

        // A hit at the very start is an existing contact, and stopping there would freeze the body.
        (fraction * motion.length() > margin / 2.0).then_some(MeshHit { fraction, failed_contact: None })
    }
}
