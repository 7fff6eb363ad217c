//! The views that take part in a dynamic split, and the scale that they share.
//!
//! The split's geometry is flat. In 3D, it is given each player's place on the ground as the first view sees it.

use fanlight_render::{
    Camera,
    glam::{DVec2, UVec2, Vec2, Vec3},
};

use crate::{
    spatial::{
        camera::Scaling,
        space::{Aim, Outlook, Space},
    },
    views::{
        layout::{
            Layout,
            split::{Arrangement, Participant, Window, leash},
        },
        view::pane::ViewIn,
    },
};

/// Two 3D players cannot share a picture if their depths differ by more than this share of the camera's distance.
const MOST_DEPTH: f32 = 0.8;

/// The views of a dynamic split in one window.
pub(super) struct Cast<'a, S: Space> {
    /// The views, sorted by player.
    pub(super) views: Vec<&'a ViewIn<S>>,
    /// The settings that all the views' cameras have, apart from their centers. In 3D, only the zoom has a meaning.
    pub(super) camera: Camera,
    pub(super) window: Window,
}

impl<'a, S: Space> Cast<'a, S> {
    /// Returns the cast `fraction` of the way between two ticks, or `None` if the views do not split dynamically.
    pub(super) fn new(views: &'a [ViewIn<S>], layout: &Layout, size: UVec2, fraction: f32) -> Option<Self> {
        let panes = views.iter().filter(|view| view.takes_pane());
        let span = layout.dynamic_span(panes.clone().count())?;
        let mut views = Vec::from_iter(panes);
        views.sort_by_key(|view| view.player.unwrap_or(usize::MAX));

        let first = views.first()?;
        let (camera, span) = match first.outlook(fraction) {
            Some(outlook) => (deep_camera(first, outlook, span, size, fraction), span),
            None => flat_camera(first, span, size, fraction)?,
        };

        let axis = if layout.stacks_two(size) { DVec2::Y } else { DVec2::X };
        let window =
            Window { size: size.max(UVec2::ONE).as_dvec2(), span: (span * camera.zoom).as_dvec2(), axis };
        let this = Self { views, camera, window };

        let is_finite = |index: usize| this.participant(index, fraction).focus.is_finite();
        (window.span.cmpgt(DVec2::ZERO).all() && (0..this.views.len()).all(is_finite)).then_some(this)
    }

    /// Returns view number `index` as the split's geometry takes it, with its home at the window's center.
    pub(super) fn participant(&self, index: usize, fraction: f32) -> Participant {
        let view = self.views[index];
        let subject =
            view.subject(fraction).map(|(player, _)| player).or_else(|| self.on_ground(index, fraction));
        let player = self.to_pixels(subject.unwrap_or(Vec2::NAN));

        // The split follows the camera that the rig chose, so that the rig's dead zone and smoothing still apply.
        let leash = self.window.span * f64::from(leash(self.views.len()));
        let chosen =
            S::flat(&mut view.blended_camera(fraction)).map_or(player, |it| self.to_pixels(it.center));

        Participant {
            focus: player + (chosen - player).max(-leash).min(leash),
            player,
            limits: view
                .rig
                .flat_limits()
                .map(|limits| [limits.min, limits.max].map(|it| self.to_pixels(it))),
            scene: self.views.iter().position(|other| other.scene == view.scene).unwrap_or(index),
            home: DVec2::ZERO,
        }
    }

    /// Returns a 3D player's offset from the first player, in meters to the right and toward the camera. Height counts as
    /// far as it shows.
    fn on_ground(&self, index: usize, fraction: f32) -> Option<Vec2> {
        let Outlook { pivot, forward, right, .. } = self.views[0].outlook(fraction)?;
        let offset = self.views[index].outlook(fraction)?.pivot - pivot;
        let level = forward.with_y(0.0);
        let ahead = level.try_normalize().unwrap_or_else(|| Vec3::Y.cross(right) * -forward.y);
        Some(Vec2::new(offset.dot(right), -offset.dot(ahead) - offset.y * level.length()))
    }

    /// Whether the views are 3D ones that each need their own camera, because of their rigs or because they face different
    /// ways.
    pub(super) fn needs_own_cameras(&self) -> bool {
        let shares = |view: &&ViewIn<S>| {
            view.outlook(1.0).is_none_or(|it| it.can_share)
                && S::are_parallel(&view.camera, &self.views[0].camera)
        };
        !self.views.iter().all(shares)
    }

    /// Whether two views of one scene show it alike, so that they can share a picture.
    pub(super) fn look_alike(&self, first: usize, second: usize, fraction: f32) -> bool {
        let [one, other] = [first, second].map(|index| self.views[index]);
        let look = |view: &'a ViewIn<S>| {
            (&view.scene, view.layers, &view.effects, view.fade.color(fraction), &view.see_through.hidden)
        };
        let are_level = one.outlook(fraction).zip(other.outlook(fraction)).is_none_or(|(near, far)| {
            // A meter covers as many pixels at one meter as the camera is meters away, when it has the split's zoom.
            let distance =
                S::pixels_per_meter(&one.camera, 1.0, self.window.size.as_uvec2()) / self.camera.zoom;
            (far.pivot - near.pivot).dot(near.forward).abs() <= MOST_DEPTH * distance.max(near.distance)
        });
        look(one) == look(other) && are_level
    }

    /// Whether two players are near enough to share a picture, but their views do not look alike.
    pub(super) fn has_unlike_neighbors(&self, participants: &[Participant]) -> bool {
        let pairs = (0..participants.len()).flat_map(|second| (0..second).map(move |first| [first, second]));
        pairs
            .filter(|&[a, b]| participants[a].scene == participants[b].scene && !self.look_alike(a, b, 1.0))
            .any(|pair| {
                Arrangement::has_one_camera(
                    &pair.map(|it| Participant { scene: 0, ..participants[it] }),
                    self.window,
                    1.0,
                )
            })
    }

    /// Converts a point or an offset from world units to pixels.
    pub(super) fn to_pixels(&self, world: Vec2) -> DVec2 {
        world.as_dvec2() * f64::from(self.camera.zoom)
    }
}

/// Returns the camera of a 2D split whose first view is `first`, and the span in world units.
fn flat_camera<S: Space>(
    first: &ViewIn<S>,
    span: Vec2,
    size: UVec2,
    fraction: f32,
) -> Option<(Camera, Vec2)> {
    let mut camera = S::flat(&mut first.blended_camera(fraction))?.with_rotation(0.0);
    let span = span / camera.zoom;
    let fitting = Scaling::AtLeast(span).zoom(size);
    let whole = match first.rig.flat_scaling()? {
        Scaling::Whole(least) => Scaling::Whole(span.max(least / camera.zoom)).zoom(size),
        _ if camera.pixel_snap => Scaling::Whole(span).zoom(size),
        _ => fitting,
    };

    // Whole-number scaling would cut the span short in a small window, and leave players outside it.
    camera.zoom = whole.min(fitting);
    Some((camera, span))
}

/// Returns a flat camera with the zoom of a 3D split, which shows at least the span and is no closer than the first rig.
fn deep_camera<S: Space>(
    first: &ViewIn<S>,
    outlook: Outlook,
    span: Vec2,
    size: UVec2,
    fraction: f32,
) -> Camera {
    let own_zoom = S::pixels_per_meter(&first.blended_camera(fraction), outlook.distance, size);
    Camera::default().with_zoom(Scaling::AtLeast(span).zoom(size).min(own_zoom))
}
