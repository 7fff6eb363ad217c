//! The areas around moving colliders in which the parts of compound fixtures must be simulated.

use rustc_hash::FxHashSet;

use super::{
    dimension::{BoundingVolume, Fixture, Pose, rapier},
    mirror::groups,
    world::World,
};

/// The distance in meters around a moving collider in which parts are simulated, beyond what its speed calls for. It
/// allows for a gain of speed during the step, and gives time to find the seams before they are reached.
const MARGIN: f32 = 0.5;
/// The most meters that are added around a kinematic collider that has no dynamic body in its way. A longer move through
/// empty space is most likely a jump, which should not load a wide area.
const MOST_KNOCK: f32 = 2.0;
/// The most meters by which a claim may reach beyond what is needed before it counts as wasteful.
const MOST_WASTE: f32 = 1.0;

/// An area in which a collider may meet something.
#[derive(Clone, Copy)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Claim {
    pub(super) area: rapier::Aabb,
    pub(super) groups: rapier::InteractionGroups,
    /// Whether the collider, or what it strikes, meets solid ground. If not, it meets only sensors.
    pub(super) meets_solids: bool,
}

impl Claim {
    /// Returns the area that a collider of `body` can reach in the coming step, in which joints may drag the body by
    /// `pull` world units.
    pub(super) fn for_step(
        world: &World,
        body: &rapier::RigidBody,
        collider: &rapier::Collider,
        pull: f32,
    ) -> Self {
        let now = bounds_at(collider, body.position());
        let own_travel = travel_of(world, body, &now);
        let travel = if body.is_dynamic() { own_travel.max(pull) } else { own_travel };

        let area = if body.is_dynamic() {
            let top_speed = world.rapier.integration_parameters.max_linear_velocity();
            let gained = world.rapier.gravity * body.gravity_scale() * world.dt();
            let motion = (body.linvel() + gained).clamp_length_max(top_speed) * world.dt();

            // The body may bounce any way. What it strikes flies off within a circle around the end of its motion.
            now.merged(&now.translated(motion)).loosened(travel)
        } else {
            // A kinematic body is never swept, so only the ends of its move count, with what it strikes there.
            let next = bounds_at(collider, body.next_position());
            let knock = 2.0 * travel;
            let most = MOST_KNOCK * world.meter();
            if knock <= most {
                next.loosened(knock)
            } else if is_near_dynamic_body(world, [now, next]) {
                next.loosened(knock).merged(&now.loosened(knock))
            } else {
                next.loosened(most)
            }
        };

        // What is struck flies off at up to twice the speed. If that can take it out of its own claim, this claim must
        // hold whatever it may meet.
        let strikes_hard = !collider.is_sensor() && 2.0 * travel > MARGIN * world.meter();
        Self {
            area: area.loosened(MARGIN * world.meter()),
            groups: if strikes_hard { rapier::InteractionGroups::all() } else { collider.collision_groups() },
            meets_solids: body.is_dynamic() || collider.is_sensor() || strikes_hard,
        }
    }

    /// Returns the claim of a character whose collider `own` looks for obstacles in `area`.
    pub(super) fn for_character(own: &rapier::Collider, area: rapier::Aabb) -> Self {
        Self { area, groups: own.collision_groups(), meets_solids: true }
    }

    /// Whether everything that `other` asks for is part of this claim.
    pub(super) fn covers(&self, other: &Self) -> bool {
        self.area.contains(&other.area)
            && (self.groups == other.groups || self.groups == rapier::InteractionGroups::all())
            && (self.meets_solids || !other.meets_solids)
    }

    /// Whether this claim asks for much more than `needed` does.
    pub(super) fn is_wasteful(&self, world: &World, needed: &Self) -> bool {
        !Self { area: needed.area.loosened(MOST_WASTE * world.meter()), ..*needed }.covers(self)
    }

    /// Whether the claim's collider can meet `fixture`, wherever the two are.
    pub(super) fn can_meet(&self, fixture: &Fixture) -> bool {
        (self.meets_solids || fixture.is_sensor) && self.groups.test(groups(fixture))
    }
}

/// Returns the claims for the coming step of the colliders of `bodies`, and of the bodies that joints connect to them.
pub(super) fn claims_for_step(
    world: &World,
    bodies: &[rapier::RigidBodyHandle],
) -> Vec<(rapier::ColliderHandle, Claim)> {
    let mut claims = Vec::new();
    let mut visited = FxHashSet::default();
    let mut group = Vec::new();
    let mut pending = Vec::new();

    for &first in bodies {
        // A fixed body passes no motion on, so it does not join the bodies that hang from it into one group.
        pending.push(first);
        while let Some(handle) = pending.pop() {
            let Some(body) = world.rapier.bodies.get(handle) else { continue };
            if !body.is_fixed() && visited.insert(handle) {
                group.push(body);
                let joints = world.rapier.impulse_joints.attached_joints(handle);
                pending.extend(joints.map(|(one, other, ..)| if one == handle { other } else { one }));
            }
        }

        let pull = match group.len() {
            0 | 1 => 0.0,
            _ => group.iter().map(|body| travel_of_body(world, body)).fold(0.0, f32::max),
        };
        for body in group.drain(..) {
            for &collider in body.colliders() {
                claims
                    .push((collider, Claim::for_step(world, body, &world.rapier.colliders[collider], pull)));
            }
        }
    }
    claims
}

/// Whether a collider of a dynamic body is within the margin of one of `areas`.
///
/// This scans every body, because the broad phase lacks those added in this tick. Only very fast moves need it.
fn is_near_dynamic_body(world: &World, areas: [rapier::Aabb; 2]) -> bool {
    let areas = areas.map(|area| area.loosened(MARGIN * world.meter()));
    let is_near = |bounds: rapier::Aabb| areas.iter().any(|area| area.intersects(&bounds));
    world.rapier.bodies.iter().any(|(_, body)| body.is_dynamic() && collider_bounds(world, body).any(is_near))
}

/// Returns the world box around `collider` when its body has this `pose`.
fn bounds_at(collider: &rapier::Collider, pose: &Pose) -> rapier::Aabb {
    let offset = collider.position_wrt_parent().copied().unwrap_or_default();
    collider.shape().compute_aabb(&(pose * offset))
}

/// Iterates over the world box around each collider of `body`.
fn collider_bounds(world: &World, body: &rapier::RigidBody) -> impl Iterator<Item = rapier::Aabb> {
    body.colliders().iter().map(|&handle| bounds_at(&world.rapier.colliders[handle], body.position()))
}

/// Returns the greatest distance that `body` or any of its colliders is about to move.
fn travel_of_body(world: &World, body: &rapier::RigidBody) -> f32 {
    let origin = rapier::Aabb::new(body.translation(), body.translation());
    collider_bounds(world, body)
        .chain([origin])
        .map(|bounds| travel_of(world, body, &bounds))
        .fold(0.0, f32::max)
}

/// Returns the greatest distance that a corner of `bounds` is about to move with `body`, up to what the top speed
/// allows. The corners count because the ends of a spinning collider move faster than its body.
fn travel_of(world: &World, body: &rapier::RigidBody, bounds: &rapier::Aabb) -> f32 {
    let corners = bounds.vertices();
    let distances = if body.is_dynamic() {
        corners.map(|corner| body.velocity_at_point(corner).length() * world.dt())
    } else {
        let motion = *body.next_position() * body.position().inverse();
        corners.map(|corner| (motion * corner).distance(corner))
    };

    let most = world.rapier.integration_parameters.max_linear_velocity() * world.dt();
    distances.into_iter().fold(0.0, f32::max).min(most).max(0.0)
}
