//! The 2D camera rig.

use fanlight_render::{
    Camera, Rect,
    glam::{UVec2, Vec2},
};

use super::{scaling::Scaling, shake::Shake};

/// The shortest time over which look-ahead changes direction, in seconds. Without it, every turn would jolt the
/// picture.
const QUICKEST_LEAD: f32 = 0.35;
/// The shortest time over which a camera that follows several nodes zooms back in, in seconds.
const QUICKEST_CLOSING: f32 = 0.5;

/// The settings for how a 2D view's camera follows nodes and fits its pane. The default rig centers the camera exactly
/// on the followed nodes.
///
/// Effects that depend on the pane's size are applied to each frame and never to `view.camera`, so a game that reads
/// the camera still plays the same in any window. Lengths are in world units.
///
/// ```
/// use fanlight::prelude::*;
///
/// let rig = Rig::default()
///     .with_dead_zone(vec2(80.0, 40.0))
///     .with_smoothing(0.15)
///     .with_limits(Rect::new(0.0, 0.0, 4000.0, 3000.0))
///     .with_scaling(Scaling::AtMost(vec2(960.0, 540.0)));
/// let view = View::default().with_rig(rig);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct Rig {
    /// The size of a box in which the subject can move without moving the camera, in world units. The default is zero.
    pub dead_zone: Vec2,
    /// The camera leads a moving subject by the distance that the subject travels in this many seconds. The default is
    /// 0.
    pub look_ahead: f32,
    /// The seconds that the camera takes to cover about two thirds of the way to its target. The default is 0, for no
    /// lag.
    pub smoothing: f32,
    /// A world rectangle that the pane shows nothing outside. A pane that is too large for the rectangle is centered on
    /// it. The default is `None`.
    pub limits: Option<Rect>,
    /// The rule for how much of the world the pane shows. The default is [`Scaling::Pixels`].
    pub scaling: Scaling,
    /// The room, in world units, that a camera following several nodes zooms out to leave around each. The default is
    /// 0.
    pub margin: f32,

    /// Whether the rig has followed any node yet.
    pub(crate) has_begun: bool,
    /// The center of the dead zone.
    focus: Vec2,
    /// The smoothed look-ahead offset.
    lead: Vec2,
    /// The smoothed camera position, before limits and shake.
    center: Vec2,
    shake: Shake,
    /// The framing after the latest tick.
    now: Framing,
    /// The framing after the tick before that.
    before: Framing,
}

/// The values, besides the camera, that frames interpolate between ticks.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
struct Framing {
    /// The center of the followed nodes.
    subject: Vec2,
    /// The distance from the camera's center that the pane must show along each axis, or zero for a single node.
    reach: Vec2,
    shake: Vec2,
}

impl Rig {
    /// Returns the rig with a [`dead_zone`](Self::dead_zone) of this size, in world units.
    #[must_use]
    pub fn with_dead_zone(self, dead_zone: Vec2) -> Self {
        Self { dead_zone, ..self }
    }

    /// Returns the rig with this [`look_ahead`](Self::look_ahead), in seconds.
    #[must_use]
    pub fn with_look_ahead(self, look_ahead: f32) -> Self {
        Self { look_ahead, ..self }
    }

    /// Returns the rig with this [`smoothing`](Self::smoothing), in seconds.
    #[must_use]
    pub fn with_smoothing(self, smoothing: f32) -> Self {
        Self { smoothing, ..self }
    }

    /// Returns the rig with these [`limits`](Self::limits), a world rectangle that the picture stays inside.
    #[must_use]
    pub fn with_limits(self, limits: Rect) -> Self {
        Self { limits: Some(limits), ..self }
    }

    /// Returns the rig with this [`scaling`](Self::scaling) rule.
    #[must_use]
    pub fn with_scaling(self, scaling: Scaling) -> Self {
        Self { scaling, ..self }
    }

    /// Returns the rig with this [`margin`](Self::margin) around each followed node, in world units.
    #[must_use]
    pub fn with_margin(self, margin: f32) -> Self {
        Self { margin, ..self }
    }

    /// Shakes the picture by up to `distance` world units, dying away over `seconds` of real time.
    ///
    /// A weaker shake during a stronger one is ignored. The picture stays within the [`limits`](Self::limits).
    pub fn shake(&mut self, distance: f32, seconds: f32) {
        self.shake.start(distance, seconds);
    }

    /// Starts a tick that lasts `seconds` of real time.
    pub(crate) fn advance(&mut self, seconds: f32) {
        self.before = self.now;
        self.now.shake = self.shake.advance(seconds);
    }

    /// Centers the camera on `subjects`, the box around the followed nodes, with no smoothing.
    pub(crate) fn jump_to(&mut self, camera: &mut Camera, subjects: Rect, several: bool) {
        let subject = subjects.center();
        self.has_begun = true;
        self.focus = subject;
        self.lead = Vec2::ZERO;
        self.center = subject;
        camera.center = subject;

        self.now.subject = subject;
        self.now.reach = self.reach_for(subjects, several);
    }

    /// Advances the camera by `dt` seconds toward `subjects`, whose center has moved by `step`.
    pub(crate) fn pursue(&mut self, camera: &mut Camera, subjects: Rect, several: bool, step: Vec2, dt: f32) {
        // Smoothing would never recover from a NaN.
        if !(self.center + self.lead).is_finite() {
            return self.jump_to(camera, subjects, several);
        }

        // The share of a gap that is left after this tick. Exponential decay gives the same motion at any tick rate.
        let lag = |seconds: f32| if seconds > 0.0 { (-dt / seconds).exp() } else { 0.0 };
        let ease = |from: Vec2, to: Vec2, seconds: f32| to + (from - to) * lag(seconds);

        // The subject drags the dead zone along when it reaches the zone's edge.
        let subject = subjects.center();
        let slack = self.dead_zone.abs() * 0.5;
        self.focus = self.focus.max(subject - slack).min(subject + slack);

        if dt > 0.0 {
            self.lead = ease(self.lead, step / dt * self.look_ahead, self.smoothing.max(QUICKEST_LEAD));
        }
        self.center = ease(self.center, self.focus + self.lead, self.smoothing);
        camera.center = self.center;

        // The camera zooms out at once, so that no subject is ever out of the picture. Only zooming in is smoothed.
        let needed = self.reach_for(subjects, several);
        self.now.reach = ease(self.now.reach, needed, self.smoothing.max(QUICKEST_CLOSING)).max(needed);
        self.now.subject = subject;
    }

    /// Makes the current framing the start of the interpolation between ticks.
    pub(crate) fn hold(&mut self) {
        self.before = self.now;
    }

    /// Applies scaling, zooming out, limits and shake to `camera`, which is already interpolated, for a pane of this
    /// size.
    pub(crate) fn fit(&self, mut camera: Camera, pane: UVec2, fraction: f32) -> Camera {
        let Framing { reach, shake, .. } = self.blended(fraction);
        camera.zoom *= self.scaling.zoom(pane);

        if reach != Vec2::ZERO {
            let turned = Camera::default().with_rotation(camera.rotation).matrix(UVec2::ZERO).matrix2.abs();
            let widest = (pane.max(UVec2::ONE).as_vec2() * 0.5 / (turned * reach)).min_element();
            camera.zoom = camera.zoom.min(widest);
        }

        // Confining the camera before the shake as well as after lets a camera at the limits shake inward.
        camera = self.confine(camera, pane);
        camera.center += shake;
        self.confine(camera, pane)
    }

    /// Returns `camera`, moved so that a pane of this size stays within the limits.
    fn confine(&self, mut camera: Camera, pane: UVec2) -> Camera {
        if let Some(limits) = self.limits {
            let room = ((limits.size() - camera.visible_rect(pane).size()) * 0.5).max(Vec2::ZERO);
            camera.center = camera.center.max(limits.center() - room).min(limits.center() + room);
        }
        camera
    }

    /// Returns the center of the followed nodes and the shake's offset, `fraction` of the way between two ticks.
    pub(crate) fn subject_and_shake(&self, fraction: f32) -> (Vec2, Vec2) {
        let Framing { subject, shake, .. } = self.blended(fraction);
        (subject, shake)
    }

    fn blended(&self, fraction: f32) -> Framing {
        let mix = |part: fn(&Framing) -> Vec2| {
            part(&self.now) - (part(&self.now) - part(&self.before)) * (1.0 - fraction)
        };
        Framing { subject: mix(|it| it.subject), reach: mix(|it| it.reach), shake: mix(|it| it.shake) }
    }

    /// Returns the [`Framing::reach`] that shows all of `subjects` with the margin.
    fn reach_for(&self, subjects: Rect, several: bool) -> Vec2 {
        let furthest = (subjects.max - self.center).max(self.center - subjects.min);
        if several { furthest + self.margin } else { Vec2::ZERO }
    }
}
