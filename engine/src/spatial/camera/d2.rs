use fanlight_render::{
    Camera, Rect,
    glam::{UVec2, Vec2},
};

use super::{scaling::Scaling, shake::Shake};

/// Look-ahead swings round over at least this many seconds, or every turn would jolt the picture.
const QUICKEST_LEAD: f32 = 0.35;
/// A shared camera closes in over at least this many seconds.
const QUICKEST_CLOSING: f32 = 0.5;

/// How a view's camera follows, and how it suits its pane. The default sits exactly on what it follows.
///
/// What depends on the pane's size is applied to each frame and never to `view.camera`, so a game that
/// reads that still plays the same in any window. Lengths are in world units.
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
pub struct Rig {
    /// The size of a box in which the subject can move without the camera doing so.
    pub dead_zone: Vec2,
    /// The camera leads a moving subject by as far as that goes in this many seconds.
    pub look_ahead: f32,
    /// The seconds it takes to make up about two thirds of the way to where it should be.
    pub smoothing: f32,
    /// The pane shows nothing outside this, or is centered on it where it is too large for that.
    pub limits: Option<Rect>,
    /// How much of the world the pane shows.
    pub scaling: Scaling,
    /// A camera that follows several nodes zooms out until there is this much room around each.
    pub margin: f32,

    /// Whether it has followed anything yet.
    pub(crate) has_begun: bool,
    /// The middle of the dead zone.
    focus: Vec2,
    lead: Vec2,
    center: Vec2,
    shake: Shake,
    now: Framing,
    before: Framing,
}

/// What frames blend between ticks, besides the camera.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Framing {
    subject: Vec2,
    /// How far the pane must reach from its middle, or zero.
    reach: Vec2,
    shake: Vec2,
}

impl Rig {
    /// With this [`dead_zone`](Self::dead_zone).
    #[must_use]
    pub fn with_dead_zone(self, dead_zone: Vec2) -> Self {
        Self { dead_zone, ..self }
    }

    /// With this [`look_ahead`](Self::look_ahead).
    #[must_use]
    pub fn with_look_ahead(self, look_ahead: f32) -> Self {
        Self { look_ahead, ..self }
    }

    /// With this [`smoothing`](Self::smoothing).
    #[must_use]
    pub fn with_smoothing(self, smoothing: f32) -> Self {
        Self { smoothing, ..self }
    }

    /// With these [`limits`](Self::limits).
    #[must_use]
    pub fn with_limits(self, limits: Rect) -> Self {
        Self { limits: Some(limits), ..self }
    }

    /// With this [`scaling`](Self::scaling).
    #[must_use]
    pub fn with_scaling(self, scaling: Scaling) -> Self {
        Self { scaling, ..self }
    }

    /// With this [`margin`](Self::margin).
    #[must_use]
    pub fn with_margin(self, margin: f32) -> Self {
        Self { margin, ..self }
    }

    /// Shakes the picture by up to `distance`, dying away over `seconds` of real time. A weaker shake
    /// during a stronger one is lost. The picture stays within the [`limits`](Self::limits).
    pub fn shake(&mut self, distance: f32, seconds: f32) {
        self.shake.start(distance, seconds);
    }

    /// Starts a tick of this many seconds of real time.
    pub(crate) fn advance(&mut self, seconds: f32) {
        self.before = self.now;
        self.now.shake = self.shake.advance(seconds);
    }

    /// Puts the camera straight on `subjects`, the box around what it follows.
    pub(crate) fn jump_to(&mut self, camera: &mut Camera, subjects: Rect, several: bool) {
        let subject = subjects.center();
        self.has_begun = true;
        (self.focus, self.lead, self.center, camera.center) = (subject, Vec2::ZERO, subject, subject);
        (self.now.subject, self.now.reach) = (subject, self.reach_for(subjects, several));
    }

    /// Moves the camera on by `dt` seconds after `subjects`, whose middle has moved by `step`.
    pub(crate) fn pursue(&mut self, camera: &mut Camera, subjects: Rect, several: bool, step: Vec2, dt: f32) {
        if !(self.center + self.lead).is_finite() {
            return self.jump_to(camera, subjects, several);
        }
        // What is left of a gap after this tick.
        let lag = |seconds: f32| if seconds > 0.0 { (-dt / seconds).exp() } else { 0.0 };
        let ease = |from: Vec2, to: Vec2, seconds: f32| to + (from - to) * lag(seconds);
        let (subject, slack) = (subjects.center(), self.dead_zone.abs() * 0.5);
        self.focus = self.focus.max(subject - slack).min(subject + slack);
        if dt > 0.0 {
            self.lead = ease(self.lead, step / dt * self.look_ahead, self.smoothing.max(QUICKEST_LEAD));
        }
        self.center = ease(self.center, self.focus + self.lead, self.smoothing);
        camera.center = self.center;
        // It opens out at once, so that no one is ever out of the picture.
        let needed = self.reach_for(subjects, several);
        self.now.reach = ease(self.now.reach, needed, self.smoothing.max(QUICKEST_CLOSING)).max(needed);
        self.now.subject = subject;
    }

    /// Makes where it now is the start of the blend.
    pub(crate) fn hold(&mut self) {
        self.before = self.now;
    }

    /// `camera`, which is already blended, as a pane of this size shows it.
    pub(crate) fn fit(&self, mut camera: Camera, pane: UVec2, fraction: f32) -> Camera {
        let Framing { reach, shake, .. } = self.blended(fraction);
        camera.zoom *= self.scaling.zoom(pane);
        if reach != Vec2::ZERO {
            let turned = Camera::default().with_rotation(camera.rotation).matrix(UVec2::ZERO).matrix2.abs();
            let widest = (pane.max(UVec2::ONE).as_vec2() * 0.5 / (turned * reach)).min_element();
            camera.zoom = camera.zoom.min(widest);
        }
        camera = self.confine(camera, pane);
        // Confining it before the shake too lets a camera at the limits shake inward.
        camera.center += shake;
        self.confine(camera, pane)
    }

    /// `camera`, moved so that a pane of this size keeps to the limits.
    pub(crate) fn confine(&self, mut camera: Camera, pane: UVec2) -> Camera {
        if let Some(limits) = self.limits {
            let room = ((limits.size() - camera.visible_rect(pane).size()) * 0.5).max(Vec2::ZERO);
            camera.center = camera.center.max(limits.center() - room).min(limits.center() + room);
        }
        camera
    }

    /// The middle of what it follows, and how far it is shaken.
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

    fn reach_for(&self, subjects: Rect, several: bool) -> Vec2 {
        let furthest = (subjects.max - self.center).max(self.center - subjects.min);
        if several { furthest + self.margin } else { Vec2::ZERO }
    }
}
