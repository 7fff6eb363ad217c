use std::f32::consts::{PI, TAU};

use fanlight_render::{
    Layers,
    d3::{Aabb, Camera3d, Projection, looking},
    glam::{Affine3A, EulerRot, Quat, UVec2, Vec2, Vec3},
};

use super::shake::Shake;

/// A shared camera closes in, and one that a wall has pushed in backs out, over about this many seconds.
const RECOVERY: f32 = 0.5;
/// A camera stays this many times its near plane's distance from a wall.
const CLEARANCE: f32 = 3.0;

/// How a [`Rig3d`] turns with the node that it follows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mount {
    /// Exactly as the node does: a cockpit, a mirror, or a camera that an animation moves.
    #[default]
    Rigid,
    /// It swings round behind the way that the node is heading, its negative z, and stays upright.
    Chase,
    /// Not at all.
    Orbit,
}

/// How a 3D view's camera follows nodes. The default sits exactly on one, and looks along its negative z axis.
///
/// The camera looks at a pivot from a distance. With several nodes, the pivot is among them and each frame backs off until
/// they all show. A single node that holds a [`Lens`](fanlight_render::d3::Lens) gives the camera that.
///
/// ```
/// use fanlight::{d3::*, prelude::*};
///
/// let rig = Rig3d::chase(7.0, 0.3).with_offset(vec3(0.0, 1.5, 0.0)).with_walls(Layers::DEFAULT);
/// let view = View3d::default().with_rig(rig);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rig3d {
    /// How it turns with the node.
    pub mount: Mount,
    /// From the node to the pivot, in meters. It turns as the mount does.
    pub offset: Vec3,
    /// How far behind the pivot the camera is.
    pub distance: f32,
    /// How far it is turned to the left from there, in radians.
    pub yaw: f32,
    /// How far it looks down.
    pub pitch: f32,
    /// The seconds it takes to make up about two thirds of the way to where the pivot should be.
    pub smoothing: f32,
    /// The same for a chase's turning.
    pub swing: f32,
    /// It comes in front of any collider on these layers that would hide the pivot, other than sensors and those of what
    /// it follows.
    pub walls: Layers,
    /// A camera that follows several nodes leaves this much room around each.
    pub margin: f32,
    /// Whether it has followed anything yet.
    pub(crate) has_begun: bool,
    /// The middle of what it follows, and the way that heads, both smoothed.
    subject: Vec3,
    heading: f32,
    /// How much of its distance walls have taken.
    crowding: f32,
    shake: Shake,
    now: Framing3d,
    before: Framing3d,
}

/// What frames blend between ticks, besides the camera.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Framing3d {
    /// How far around the pivot the pane must show, or zero.
    reach: f32,
    shake: Vec2,
}

impl Default for Rig3d {
    fn default() -> Self {
        let (mount, offset, subject, shake, now, before) = Default::default();
        let [distance, yaw, pitch, smoothing, swing, margin, heading, crowding] = [0.0; 8];
        Self {
            mount,
            offset,
            distance,
            yaw,
            pitch,
            smoothing,
            swing,
            walls: Layers::NONE,
            margin,
            has_begun: false,
            subject,
            heading,
            crowding,
            shake,
            now,
            before,
        }
    }
}

impl Rig3d {
    /// One that trails this far behind a node and looks down by `pitch` radians, as in a racing game.
    pub fn chase(distance: f32, pitch: f32) -> Self {
        Self { mount: Mount::Chase, distance, pitch, smoothing: 0.06, swing: 0.2, ..Self::default() }
    }

    /// One that keeps its own bearing, which the game can [`turn`](Self::turn).
    pub fn orbit(distance: f32, pitch: f32) -> Self {
        Self { mount: Mount::Orbit, distance, pitch, ..Self::default() }
    }

    /// With this [`offset`](Self::offset).
    #[must_use]
    pub fn with_offset(self, offset: Vec3) -> Self {
        Self { offset, ..self }
    }

    /// With this [`yaw`](Self::yaw).
    #[must_use]
    pub fn with_yaw(self, yaw: f32) -> Self {
        Self { yaw, ..self }
    }

    /// With this [`smoothing`](Self::smoothing) and [`swing`](Self::swing).
    #[must_use]
    pub fn with_smoothing(self, smoothing: f32, swing: f32) -> Self {
        Self { smoothing, swing, ..self }
    }

    /// With these [`walls`](Self::walls).
    #[must_use]
    pub fn with_walls(self, walls: Layers) -> Self {
        Self { walls, ..self }
    }

    /// With this [`margin`](Self::margin).
    #[must_use]
    pub fn with_margin(self, margin: f32) -> Self {
        Self { margin, ..self }
    }

    /// Looks right by `x` radians and down by `y`, as a stick or a mouse would have it, but never past straight down or up.
    pub fn turn(&mut self, by: Vec2) {
        if by.is_finite() {
            (self.yaw, self.pitch) =
                ((self.yaw - by.x) % TAU, (self.pitch + by.y).clamp(-PI / 2.0, PI / 2.0));
        }
    }

    /// Shakes the camera by up to `distance`, dying away over `seconds` of real time. A weaker shake during a stronger one
    /// is lost.
    pub fn shake(&mut self, distance: f32, seconds: f32) {
        self.shake.start(distance, seconds);
    }

    /// Starts a tick of this many seconds of real time.
    pub(crate) fn advance(&mut self, seconds: f32) {
        self.before = self.now;
        self.now.shake = self.shake.advance(seconds);
    }

    /// Makes where it now is the start of the blend.
    pub(crate) fn hold(&mut self) {
        self.before = self.now;
    }

    pub(crate) fn jump_to(&mut self, camera: &mut Camera3d, nodes: &[Affine3A]) {
        (self.has_begun, self.subject, self.heading) = (true, middle(nodes), heading(nodes).unwrap_or(0.0));
        (self.crowding, self.now.reach) = (0.0, 0.0);
        self.place(camera, nodes);
    }

    /// Moves the camera on by `dt` seconds.
    pub(crate) fn pursue(&mut self, camera: &mut Camera3d, nodes: &[Affine3A], dt: f32) {
        if !(self.subject + self.heading + self.crowding + self.now.reach).is_finite() {
            return self.jump_to(camera, nodes);
        }
        // What is left of a gap after this tick.
        let lag = |seconds: f32| if seconds > 0.0 { (-dt / seconds).exp() } else { 0.0 };
        let (subject, heading) = (middle(nodes), heading(nodes).unwrap_or(self.heading));
        self.subject = subject + (self.subject - subject) * lag(self.smoothing);
        self.heading = heading + ((self.heading - heading + PI).rem_euclid(TAU) - PI) * lag(self.swing);
        self.crowding *= lag(RECOVERY);
        self.now.reach *= lag(RECOVERY);
        self.place(camera, nodes);
    }

    pub(crate) fn avoid_walls(
        &mut self,
        camera: &mut Camera3d,
        cast: impl Fn(Vec3, Vec3, Layers) -> Option<f32>,
    ) {
        if self.walls != Layers::NONE && self.distance > 0.0 {
            let (back, clearance) = (-camera.forward(), CLEARANCE * camera.lens.near);
            let pivot = camera.position - back * self.distance;
            let free = cast(pivot, camera.position + back * clearance, self.walls);
            self.crowding = self
                .crowding
                .max(free.map_or(0.0, |free| self.distance + clearance - free))
                .min(self.distance);
            camera.position -= back * self.crowding;
        }
    }

    /// `camera`, which is already blended, as a pane of this size shows it.
    pub(crate) fn fit(&self, mut camera: Camera3d, pane: UVec2, fraction: f32) -> Camera3d {
        let reach = self.now.reach - (self.now.reach - self.before.reach) * (1.0 - fraction);
        let (shake, half) =
            (self.before.shake.lerp(self.now.shake, fraction), camera.lens.half_size(pane).min_element());
        match &mut camera.lens.projection {
            _ if reach == 0.0 => {}
            Projection::Orthographic(height) => *height *= (reach / half).max(1.0),
            _ => {
                camera.position -= camera.forward() * (reach / half.atan().sin() - self.distance).max(0.0);
            }
        }
        camera.position += camera.rotation * shake.extend(0.0);
        camera
    }

    fn place(&mut self, camera: &mut Camera3d, nodes: &[Affine3A]) {
        let base = match (self.mount, nodes) {
            (Mount::Rigid, [node]) => looking((-node.z_axis).into(), node.y_axis.into()),
            (Mount::Chase, _) => Quat::from_rotation_y(self.heading),
            _ => Quat::IDENTITY,
        };
        let pivot = self.subject + base * self.offset;
        camera.rotation = (base * Quat::from_euler(EulerRot::YXZ, self.yaw, -self.pitch, 0.0)).normalize();
        camera.position = pivot - camera.forward() * self.distance;
        // It opens out at once, so that no one is ever out of the picture.
        let reaches = nodes
            .iter()
            .filter(|_| nodes.len() > 1)
            .map(|node| pivot.distance(node.translation.into()) + self.margin);
        self.now.reach = reaches.fold(self.now.reach, f32::max);
    }
}

fn middle(nodes: &[Affine3A]) -> Vec3 {
    Aabb::around(nodes.iter().map(|node| node.translation.into())).unwrap_or_default().center()
}

/// The turn about y that they head along, unless they point up, down or apart.
fn heading(nodes: &[Affine3A]) -> Option<f32> {
    let back: Vec3 = nodes.iter().map(|node| Vec3::from(node.z_axis.normalize_or_zero())).sum();
    (back.with_y(0.0).length() > 0.1).then(|| back.x.atan2(back.z))
}
