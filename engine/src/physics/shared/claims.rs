//! The areas around moving colliders in which the parts of compound fixtures must be simulated.

use super::{
    dimension::{BoundingVolume, Fixture, rapier},
    mirror::groups,
    world::World,
};

/// The distance in meters around a moving collider in which parts are simulated, beyond what its speed calls for. It
/// allows for a gain of speed during the step, and gives time to find the seams before they are reached.
const MARGIN: f32 = 0.5;
/// The most meters that are added around a kinematic collider for what it strikes. A longer move is most likely a jump.
const MOST_KNOCK: f32 = 2.0;

/// An area in which a collider may meet something.
#[derive(Clone, Copy)]
pub(super) struct Claim {
    pub(super) area: rapier::Aabb,
    pub(super) groups: rapier::InteractionGroups,
    /// Whether the collider meets solid ground. If not, it meets only sensors.
    pub(super) meets_solids: bool,
}

impl Claim {
    /// Returns the area that a collider of `body` can reach in the coming step.
    pub(super) fn for_step(world: &World, body: &rapier::RigidBody, collider: &rapier::Collider) -> Self {
        let offset = collider.position_wrt_parent().copied().unwrap_or_default();
        let now = collider.shape().compute_aabb(&(body.position() * offset));

        let area = if body.is_dynamic() {
            let top_speed = world.rapier.integration_parameters.max_linear_velocity();
            let gained = world.rapier.gravity * body.gravity_scale() * world.dt();
            let motion = (body.linvel() + gained).clamp_length_max(top_speed) * world.dt();

            // The ends of a spinning collider move faster than its body.
            let speeds = [now.mins, now.maxs].map(|corner| body.velocity_at_point(corner).length());
            let travel = (speeds[0].max(speeds[1]) * world.dt()).min(top_speed * world.dt()).max(0.0);

            // The body may bounce any way. What it strikes flies off within a circle around the end of its motion.
            now.merged(&now.translated(motion)).loosened(travel)
        } else {
            // A kinematic body is never swept, so only the end of its move counts, with what it strikes there.
            let next = collider.shape().compute_aabb(&(body.next_position() * offset));
            let travel = next.center().distance(now.center());
            next.loosened((2.0 * travel).min(MOST_KNOCK * world.meter()))
        };

        Self {
            area: area.loosened(MARGIN * world.meter()),
            groups: collider.collision_groups(),
            meets_solids: body.is_dynamic() || collider.is_sensor(),
        }
    }

    /// Returns the claim of a character whose collider `own` looks for obstacles in `area`.
    pub(super) fn for_character(own: &rapier::Collider, area: rapier::Aabb) -> Self {
        Self { area, groups: own.collision_groups(), meets_solids: true }
    }

    /// Whether everything that `other` asks for is part of this claim.
    pub(super) fn covers(&self, other: &Self) -> bool {
        self.area.contains(&other.area)
            && self.groups == other.groups
            && (self.meets_solids || !other.meets_solids)
    }

    /// Whether the claim's collider can meet `fixture`, wherever the two are.
    pub(super) fn can_meet(&self, fixture: &Fixture) -> bool {
        (self.meets_solids || fixture.is_sensor) && self.groups.test(groups(fixture))
    }
}
