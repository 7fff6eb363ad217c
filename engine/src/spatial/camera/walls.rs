//! Keeps a 3D camera in front of walls, and out of its subject.

use fanlight_render::{
    d3::{Aabb, Camera3d},
    glam::{Quat, Vec3},
};

/// The seconds over which a camera backs out after a wall has pushed it in.
const RECOVERY: f32 = 0.5;
/// The seconds over which a camera rises over its subject, or comes down again.
const RISING: f32 = 0.12;
/// The gap that a camera keeps from a wall and from its subject, as a multiple of the distance to its near plane.
const CLEARANCE: f32 = 3.0;
/// The steepest that a camera looks down when it has risen, and the step between the angles that are tried, in radians.
const STEEPEST: f32 = 1.45;
const RISE_STEP: f32 = 0.05;
/// A subject has faded out entirely at the camera's near plane, and not at all this many meters further away.
const FADING_DISTANCE: f32 = 0.9;

/// The changes that walls have made to a rig's camera.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Clearing {
    /// The distance by which the camera has moved toward the pivot.
    pub(super) pull_in: f32,
    /// The distance by which the camera could back off beyond the rig's own distance.
    pub(super) room: f32,
    /// The angle by which the camera has swung up over the pivot, in radians.
    rise: f32,
    pub(crate) subject_opacity: f32,
    /// The seconds that the last tick lasted, which are infinite after a cut.
    pub(super) elapsed: f32,
}

/// The place where a rig would have its camera if there were no walls.
pub(super) struct Arm {
    /// The camera's distance behind the pivot.
    pub(super) length: f32,
    /// The furthest that the camera might want to back off to.
    pub(super) longest: f32,
    /// The box that the camera must stay out of.
    pub(super) subject: Option<Aabb>,
    pub(super) can_rise: bool,
}

impl Clearing {
    /// The state of a camera that has just cut to its place, or that no wall can block.
    pub(super) const NONE: Self =
        Self { pull_in: 0.0, room: f32::MAX, rise: 0.0, subject_opacity: 1.0, elapsed: f32::INFINITY };

    /// Moves `camera` from the end of its `arm` to a clear place. `cast` returns the distance to the first wall between two
    /// points.
    pub(super) fn apply(
        &mut self,
        camera: &mut Camera3d,
        arm: Arm,
        cast: impl Fn(Vec3, Vec3) -> Option<f32>,
    ) {
        let clearance = CLEARANCE * camera.lens.near;
        let pivot = camera.position + camera.forward() * arm.length;
        let level = camera.rotation;
        let risen = |angle: f32| level * Quat::from_rotation_x(-angle);
        let free_along = |back: Vec3, most: f32| {
            cast(pivot, pivot + back * (most + clearance)).map_or(most, |distance| distance - clearance)
        };

        // Where there is no space between the subject and the wall, the camera swings up until there is.
        let has_space = |&angle: &f32| {
            let back = risen(angle) * Vec3::Z;
            let needed = arm.subject.map_or(0.0, |subject| exit_distance(subject, clearance, pivot, back));
            needed == 0.0 || free_along(back, arm.length) >= needed.min(arm.length)
        };
        let highest = if arm.can_rise { STEEPEST - (-camera.forward().y).asin() } else { 0.0 };
        let mut angles =
            (0_u8..).map(|step| f32::from(step) * RISE_STEP).take_while(|&angle| angle <= highest);
        let rise = angles.find(has_space).unwrap_or(0.0);
        self.rise = rise + (self.rise - rise) * (-self.elapsed / RISING).exp();
        if self.rise > 1e-4 {
            camera.rotation = risen(self.rise).normalize();
        }

        // The camera moves in at once, and backs out slowly.
        let lag = (-self.elapsed / RECOVERY).exp();
        let free = free_along(-camera.forward(), arm.longest) - arm.length;
        let room = free.max(0.0);
        self.pull_in = (self.pull_in * lag).max(-free).min(arm.length);
        self.room = room - (room - self.room).max(0.0) * lag;
        camera.position = pivot - camera.forward() * (arm.length - self.pull_in);

        // A subject that the rig itself keeps this close is not faded.
        let gap = |subject: Aabb| camera.position.distance(camera.position.clamp(subject.min, subject.max));
        let opacity = arm.subject.map_or(1.0, |subject| (gap(subject) - camera.lens.near) / FADING_DISTANCE);
        let pushed = (self.pull_in / FADING_DISTANCE.min(arm.length) * 2.0).min(1.0);
        self.subject_opacity = 1.0 - (1.0 - opacity.clamp(0.0, 1.0)) * pushed;
    }

    pub(super) fn is_finite(&self) -> bool {
        (self.pull_in + self.rise).is_finite() && self.room.is_finite()
    }
}

/// Returns how far a ray from `start` goes before it is `margin` outside `bounds`, or zero if it starts outside.
fn exit_distance(bounds: Aabb, margin: f32, start: Vec3, direction: Vec3) -> f32 {
    let behind = bounds.min - margin - start;
    let ahead = bounds.max + margin - start;
    let is_inside = behind.max_element() < 0.0 && ahead.min_element() > 0.0;
    if is_inside { (behind / direction).max(ahead / direction).min_element() } else { 0.0 }
}
