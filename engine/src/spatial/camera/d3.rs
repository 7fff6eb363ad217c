//! The 3D camera rig.

use std::f32::consts::{PI, TAU};

use fanlight_render::{
    Layers,
    d3::{Aabb, Camera3d, Projection},
    glam::{Affine3A, EulerRot, Quat, UVec2, Vec2, Vec3},
    internal::{LensInternal as _, looking},
};

use super::{
    shake::Shake,
    walls::{Arm, Clearing},
};

/// The seconds over which a camera closes back in on several nodes.
const RECOVERY: f32 = 0.5;
/// Walls are looked for up to this many times as far as the rig's distance, or as the spread of several nodes.
const LONGEST_ARM: f32 = 8.0;
/// The sine of the widest half angle that a lens opens to, when a wall keeps the camera from backing off.
const WIDEST_SINE: f32 = 0.82;

/// The way that a [`Rig3d`] turns its camera with the followed node. The default is [`Rigid`](Self::Rigid).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub enum Mount {
    /// The camera turns exactly as the node does: for a cockpit, a mirror, or a camera that an animation moves.
    #[default]
    Rigid,
    /// The camera swings around behind the node's heading, which is the node's negative z axis, and stays upright.
    Chase,
    /// The camera ignores the node's rotation, and turns only by the rig's own yaw and pitch.
    Orbit,
}

/// The settings for how a 3D view's camera follows nodes. The default rig puts the camera exactly on the node, looking
/// along the node's negative z axis.
///
/// The camera looks at a pivot from a distance. With several nodes, the pivot is among them, and in each frame the
/// camera backs off until they all show. If a single followed node holds a [`Lens`](fanlight_render::d3::Lens), the
/// camera uses that lens.
///
/// ```
/// use fanlight::{d3::*, prelude::*};
///
/// let rig = Rig3d::chase(7.0, 0.3).with_offset(vec3(0.0, 1.5, 0.0)).with_walls(Layers::DEFAULT);
/// let view = View3d::default().with_rig(rig);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct Rig3d {
    /// The way that the camera turns with the node. The default is [`Mount::Rigid`].
    pub mount: Mount,
    /// The offset from the node to the pivot, in meters, which turns as the mount does. The default is zero.
    pub offset: Vec3,
    /// The camera's distance behind the pivot, in meters. The default is 0.
    pub distance: f32,
    /// The angle by which the camera is turned left of the mount's direction, in radians. The default is 0.
    pub yaw: f32,
    /// The angle by which the camera looks down, in radians. The default is 0.
    pub pitch: f32,
    /// The seconds that the pivot takes to cover about two thirds of the way to its target. The default is 0, for no
    /// lag.
    pub smoothing: f32,
    /// The seconds that a [`Mount::Chase`] camera takes to turn about two thirds of the way to the node's heading. The
    /// default is 0, for no lag.
    pub swing: f32,
    /// The collision layers that block the camera. The default is [`Layers::NONE`].
    ///
    /// The camera moves in front of any collider on these layers that would hide the pivot, except sensors and the
    /// colliders of the followed nodes. With no space left behind its subject, the camera rises over it, and the subject
    /// fades while the camera is close. A camera that follows several nodes widens its lens when it cannot back off.
    pub walls: Layers,
    /// The collision layers whose objects fade while they hide a followed node, in this view alone. The default is
    /// [`Layers::NONE`].
    ///
    /// An object with no collider is tested by its bounds, and is on [`Layers::DEFAULT`]. The object's node fades with all of
    /// its descendants. A faded model shows no insides, and keeps its shadow.
    pub fading: Layers,
    /// Whether the view leaves out the followed nodes and their descendants. Their shadows and lights stay. Off by default,
    /// and on for a [`first_person`](Self::first_person) rig.
    pub hides_subject: bool,
    /// The room, in meters, that a camera following several nodes leaves around each. The default is 0.
    pub margin: f32,

    /// Whether the rig has followed any node yet.
    pub(crate) has_begun: bool,
    /// The smoothed center of the followed nodes.
    subject: Vec3,
    /// The smoothed heading of the followed nodes, in radians about y.
    heading: f32,
    pub(crate) clearing: Clearing,
    shake: Shake,
    /// The framing after the latest tick.
    now: Framing3d,
    /// The framing after the tick before that.
    before: Framing3d,
}

/// The values, besides the camera, that frames interpolate between ticks.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Framing3d {
    /// The radius around the pivot that the pane must show, or zero for a single node.
    pub(crate) reach: f32,
    /// The camera's distance from the pivot, and how much further than the rig's own distance it could be.
    pub(crate) distance: f32,
    pub(crate) room: f32,
    pub(crate) shake: Vec2,
}

impl Default for Rig3d {
    fn default() -> Self {
        Self {
            mount: Mount::default(),
            offset: Vec3::ZERO,
            distance: 0.0,
            yaw: 0.0,
            pitch: 0.0,
            smoothing: 0.0,
            swing: 0.0,
            walls: Layers::NONE,
            fading: Layers::NONE,
            hides_subject: false,
            margin: 0.0,
            has_begun: false,
            subject: Vec3::ZERO,
            heading: 0.0,
            clearing: Clearing::NONE,
            shake: Shake::default(),
            now: Framing3d::default(),
            before: Framing3d::default(),
        }
    }
}

impl Rig3d {
    /// Creates a chase camera, as in a racing game, that trails `distance` meters behind a node and looks down by
    /// `pitch` radians. Its [`smoothing`](Self::smoothing) is 0.06 seconds and its [`swing`](Self::swing) 0.2.
    pub fn chase(distance: f32, pitch: f32) -> Self {
        Self { mount: Mount::Chase, distance, pitch, smoothing: 0.06, swing: 0.2, ..Self::default() }
    }

    /// Creates an orbit camera that is `distance` meters from a node and looks down by `pitch` radians. The camera
    /// keeps its own direction, which the game can [`turn`](Self::turn).
    pub fn orbit(distance: f32, pitch: f32) -> Self {
        Self { mount: Mount::Orbit, distance, pitch, ..Self::default() }
    }

    /// Creates a first-person camera, `eye_height` meters above a node, whose view [hides](Self::hides_subject) that
    /// node. The camera keeps its own direction, which the game can [`turn`](Self::turn).
    pub fn first_person(eye_height: f32) -> Self {
        Self { hides_subject: true, ..Self::orbit(0.0, 0.0).with_offset(Vec3::Y * eye_height) }
    }

    /// Returns the rig with this [`offset`](Self::offset) from the node to the pivot, in meters.
    #[must_use]
    pub fn with_offset(self, offset: Vec3) -> Self {
        Self { offset, ..self }
    }

    /// Returns the rig with this [`yaw`](Self::yaw), in radians to the left.
    #[must_use]
    pub fn with_yaw(self, yaw: f32) -> Self {
        Self { yaw, ..self }
    }

    /// Returns the rig with this [`smoothing`](Self::smoothing) and [`swing`](Self::swing), both in seconds.
    #[must_use]
    pub fn with_smoothing(self, smoothing: f32, swing: f32) -> Self {
        Self { smoothing, swing, ..self }
    }

    /// Returns the rig with these collision layers as the [`walls`](Self::walls) that block the camera.
    #[must_use]
    pub fn with_walls(self, walls: Layers) -> Self {
        Self { walls, ..self }
    }

    /// Returns the rig with these collision layers as those whose objects are [faded](Self::fading) while they hide the
    /// subject.
    #[must_use]
    pub fn with_fading(self, fading: Layers) -> Self {
        Self { fading, ..self }
    }

    /// Returns the rig with this [`margin`](Self::margin) around each followed node, in meters.
    #[must_use]
    pub fn with_margin(self, margin: f32) -> Self {
        Self { margin, ..self }
    }

    /// Turns the camera right by `by.x` radians and down by `by.y`, which are the directions of a stick or a mouse.
    ///
    /// The pitch stops at straight down and straight up. A turn that is not finite is ignored.
    pub fn turn(&mut self, by: Vec2) {
        if by.is_finite() {
            self.yaw = (self.yaw - by.x) % TAU;
            self.pitch = (self.pitch + by.y).clamp(-PI / 2.0, PI / 2.0);
        }
    }

    /// Returns the level direction in the world that a `stick` stands for: up on the stick is the way that the camera
    /// faces. It is for orbit and first-person rigs, and is as long as the stick is pushed.
    pub fn walking_direction(&self, stick: Vec2) -> Vec3 {
        Quat::from_rotation_y(self.yaw) * Vec3::new(stick.x, 0.0, stick.y)
    }

    /// Shakes the camera by up to `distance` meters, dying away over `seconds` of real time.
    ///
    /// A weaker shake during a stronger one is ignored.
    pub fn shake(&mut self, distance: f32, seconds: f32) {
        self.shake.start(distance, seconds);
    }

    /// Starts a tick that lasts `seconds` of real time.
    pub(crate) fn advance(&mut self, seconds: f32) {
        self.before = self.now;
        self.now.shake = self.shake.advance(seconds);
    }

    /// Makes the current framing the start of the interpolation between ticks.
    pub(crate) fn hold(&mut self) {
        self.before = self.now;
    }

    /// Moves the camera straight to its place behind `nodes`, with no smoothing.
    pub(crate) fn jump_to(&mut self, camera: &mut Camera3d, nodes: &[Affine3A]) {
        self.has_begun = true;
        self.subject = middle(nodes);
        self.heading = heading(nodes).unwrap_or(0.0);
        self.clearing = Clearing::NONE;
        self.now.reach = 0.0;

        self.place(camera, nodes);
    }

    /// Advances the camera by `dt` seconds toward its place behind `nodes`.
    pub(crate) fn pursue(&mut self, camera: &mut Camera3d, nodes: &[Affine3A], dt: f32) {
        // Smoothing would never recover from a NaN.
        if !(self.subject + self.heading + self.now.reach).is_finite() || !self.clearing.is_finite() {
            return self.jump_to(camera, nodes);
        }

        // The share of a gap that is left after this tick. Exponential decay gives the same motion at any tick rate.
        let lag = |seconds: f32| if seconds > 0.0 { (-dt / seconds).exp() } else { 0.0 };
        let subject = middle(nodes);
        let heading = heading(nodes).unwrap_or(self.heading);
        self.subject = subject + (self.subject - subject) * lag(self.smoothing);

        // Wrapping the difference to half a turn either way makes the camera swing the short way around.
        self.heading = heading + ((self.heading - heading + PI).rem_euclid(TAU) - PI) * lag(self.swing);

        self.clearing.elapsed = dt;
        self.now.reach *= lag(RECOVERY);
        self.place(camera, nodes);
    }

    /// Moves the camera in front of any wall between it and the pivot. `subject` gives the box around the followed nodes'
    /// objects, and `cast` returns the distance to the first wall between two points.
    pub(crate) fn avoid_walls(
        &mut self,
        camera: &mut Camera3d,
        subject: impl Fn() -> Option<Aabb>,
        cast: impl Fn(Vec3, Vec3, Layers) -> Option<f32>,
    ) {
        let longest = self.distance.max(self.now.reach) * LONGEST_ARM;
        let is_cut = self.clearing.elapsed.is_infinite();
        if self.walls != Layers::NONE && longest > 0.0 {
            let subject = (self.now.reach == 0.0).then(subject).flatten();
            let arm = Arm { length: self.distance, longest, subject, can_rise: self.mount != Mount::Rigid };
            self.clearing.apply(camera, arm, |from, to| cast(from, to, self.walls));
        } else {
            self.clearing = Clearing::NONE;
        }

        self.now.distance = self.distance - self.clearing.pull_in;
        self.now.room = self.clearing.room;
        if is_cut {
            self.before.room = self.now.room;
        }
    }

    /// Returns the framing `fraction` of the way between the last two ticks.
    pub(crate) fn framing(&self, fraction: f32) -> Framing3d {
        let Self { before, now, .. } = self;
        let between = |before: f32, now: f32| now - (now - before) * (1.0 - fraction);
        Framing3d {
            reach: between(before.reach, now.reach),
            distance: between(before.distance, now.distance),
            room: between(before.room, now.room),
            shake: before.shake.lerp(now.shake, fraction),
        }
    }

    /// Moves the interpolated `camera` back until a pane of this size shows every followed node, and applies the shake.
    pub(crate) fn fit(&self, mut camera: Camera3d, pane: UVec2, fraction: f32) -> Camera3d {
        let Framing3d { reach, distance, room, shake } = self.framing(fraction);
        let half = camera.lens.half_size(pane);

        match &mut camera.lens.projection {
            _ if reach == 0.0 => {}
            Projection::Orthographic(height) => *height *= (reach / half.min_element()).max(1.0),
            _ => {
                let wanted = reach / half.min_element().atan().sin();
                let backing = (wanted - self.distance).clamp(0.0, room.max(0.0));
                camera.position -= camera.forward() * backing;

                let widening =
                    (reach / (distance + backing)).min(WIDEST_SINE).asin().tan() / half.min_element();
                if widening > 1.001 {
                    camera.lens = camera.lens.with_half_height(half.y * widening);
                }
            }
        }

        camera.position += camera.rotation * shake.extend(0.0);
        camera
    }

    /// Sets the camera's position and rotation from the smoothed state.
    fn place(&mut self, camera: &mut Camera3d, nodes: &[Affine3A]) {
        let base = match (self.mount, nodes) {
            (Mount::Rigid, [node]) => looking((-node.z_axis).into(), node.y_axis.into()),
            (Mount::Chase, _) => Quat::from_rotation_y(self.heading),
            _ => Quat::IDENTITY,
        };

        let pivot = self.subject + base * self.offset;
        camera.rotation = (base * Quat::from_euler(EulerRot::YXZ, self.yaw, -self.pitch, 0.0)).normalize();
        camera.position = pivot - camera.forward() * self.distance;
        self.now.distance = self.distance;
        self.now.room = self.clearing.room;

        // The reach grows at once, so that no subject is ever out of the picture.
        let reaches = nodes
            .iter()
            .filter(|_| nodes.len() > 1)
            .map(|node| pivot.distance(node.translation.into()) + self.margin);
        self.now.reach = reaches.fold(self.now.reach, f32::max);
    }
}

/// Returns the center of the box around the origins of `nodes`.
fn middle(nodes: &[Affine3A]) -> Vec3 {
    Aabb::around(nodes.iter().map(|node| node.translation.into())).unwrap_or_default().center()
}

/// Returns the average heading of `nodes` in radians about y, or `None` if they point up, down or in opposite
/// directions.
fn heading(nodes: &[Affine3A]) -> Option<f32> {
    let back: Vec3 = nodes.iter().map(|node| Vec3::from(node.z_axis.normalize_or_zero())).sum();
    (back.with_y(0.0).length() > 0.1).then(|| back.x.atan2(back.z))
}
