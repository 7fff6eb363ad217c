//! The state that a dynamic split carries from one tick to the next. It affects only what is shown.

use fanlight_render::{
    PixelRect, Rect,
    glam::{DVec2, UVec2},
};

use super::cast::Cast;
use crate::{
    spatial::space::Space,
    views::{
        layout::{
            Layout, share_of,
            split::{Arrangement, Chaser, Participant, Plane, chase, nearest_homes, owner_at, steady_rect},
        },
        view::{ViewId, ViewIn},
    },
};

/// The seconds that the cells take to turn into fixed panes, or back.
const SECONDS_TO_FIX: f64 = 0.25;
/// The speed at which the corners of a UI rectangle slide, in windows a second.
const UI_SPEED: f32 = 3.5;
/// Fixed panes merge only if one camera could show the players even this many times as far apart. Without that margin,
/// the panes would flicker.
const SPREAD_TO_MERGE: f64 = 1.4;

/// A dynamic split. It has no members while the views do not split dynamically.
#[derive(Clone, Default)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Split {
    /// The size of the window that the split was arranged for.
    window: UVec2,
    pub(super) members: Vec<Member>,
    /// How far the cells have turned into fixed panes, from 0 to 1.
    pub(super) fixedness: f64,
}

/// One view in a dynamic split.
#[derive(Clone)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Member {
    view: ViewId,
    /// The view's count of cuts, and the [scene](Participant::scene) that it showed.
    cuts: u64,
    scene: usize,
    /// The index of the view's fixed pane.
    home: usize,
    /// The rectangle that the view's UI is sliding to.
    ui_target: Rect,
    before: Placement,
    now: Placement,
}

/// The values of a member that frames interpolate.
#[derive(Clone, Copy)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Placement {
    /// The point that the camera shows at the window's center, in world units.
    pub(super) camera: DVec2,
    pub(super) plane: Plane,
    /// The rectangle of the view's UI, in fractions of the window.
    ui: Rect,
}

impl Member {
    /// Returns the member's placement `fraction` of the way between the last two ticks.
    pub(super) fn placement(&self, fraction: f32) -> Placement {
        let Self { before, now, .. } = self;
        let back = 1.0 - fraction;
        Placement {
            camera: now.camera.lerp(before.camera, back.into()),
            plane: now.plane.lerp(before.plane, back.into()),
            ui: Rect { min: now.ui.min.lerp(before.ui.min, back), max: now.ui.max.lerp(before.ui.max, back) },
        }
    }
}

impl Split {
    /// Advances the split by a tick that lasts `seconds`.
    pub(crate) fn advance<S: Space>(
        &mut self,
        views: &[ViewIn<S>],
        layout: &Layout,
        window: UVec2,
        seconds: f32,
    ) {
        self.members.iter_mut().for_each(|member| member.before = member.now);
        match Cast::new(views, layout, window, 1.0) {
            Some(cast) => self.rearrange(&cast, holds_panes(views), layout, window, seconds),
            None => self.members.clear(),
        }
    }

    /// Glides the cells of a covered state toward fixed panes for this many `seconds`.
    pub(crate) fn hold_panes<S: Space>(
        &mut self,
        views: &[ViewIn<S>],
        layout: &Layout,
        window: UVec2,
        seconds: f32,
    ) {
        if let Some(cast) = Cast::new(views, layout, window, 1.0) {
            self.rearrange(&cast, true, layout, window, seconds);
            self.members.iter_mut().for_each(|member| member.before = member.now);
        }
    }

    /// Follows any view that has come, gone or cut since the last tick, and any change of the window's size.
    pub(crate) fn catch_up<S: Space>(&mut self, views: &[ViewIn<S>], layout: &Layout, window: UVec2) {
        match Cast::new(views, layout, window, 1.0) {
            Some(cast) if self.is_for(&cast, window) => {}
            Some(cast) => self.rearrange(&cast, holds_panes(views), layout, window, 0.0),
            None => self.members.clear(),
        }
    }

    /// Returns the rectangle for a view's UI in a window of this size, or `None` if the view is not in the split.
    pub(crate) fn ui_rect(&self, view: ViewId, window: UVec2, fraction: f32) -> Option<PixelRect> {
        let member = self.members.iter().find(|member| member.view == view)?;
        Some(share_of(member.placement(fraction).ui, window))
    }

    /// Whether the split has been arranged for these views and this window.
    pub(super) fn is_for<S: Space>(&self, cast: &Cast<S>, window: UVec2) -> bool {
        let has_not_cut = self.members.iter().zip(&cast.views).all(|(it, view)| it.cuts == view.aiming.cuts);
        self.window == window && self.has_same_views(cast) && has_not_cut
    }

    /// Whether the members are the views of `cast`, divided among scenes in the same way.
    fn has_same_views<S: Space>(&self, cast: &Cast<S>) -> bool {
        let views =
            cast.views.iter().enumerate().map(|(index, it)| (it.id, cast.participant(index, 1.0).scene));
        self.members.iter().map(|member| (member.view, member.scene)).eq(views)
    }

    fn rearrange<S: Space>(
        &mut self,
        cast: &Cast<S>,
        holds_panes: bool,
        layout: &Layout,
        size: UVec2,
        seconds: f32,
    ) {
        let count = cast.views.len();
        let window = cast.window;
        let is_continuous = self.window == size && self.has_same_views(cast);

        // Players keep their homes until someone joins or leaves, so that they keep their sides of the window.
        let has_same_players = self.members.iter().map(|it| it.view).eq(cast.views.iter().map(|it| it.id));
        let keeps_homes = has_same_players && !layout.has_fixed_dividers;
        let mut homes =
            Vec::from_iter((0..count).map(|it| if keeps_homes { self.members[it].home } else { it }));
        let panes = Vec::from_iter(
            layout.equal_panes(count, size).into_iter().map(|it| fraction_of(it, window.size)),
        );
        let centers = Vec::from_iter(panes.iter().map(|pane| pane.center().as_dvec2() - 0.5));

        let housed = |index: usize| Participant {
            home: centers[homes[index]] * window.size,
            ..cast.participant(index, 1.0)
        };
        let participants = Vec::from_iter((0..count).map(housed));
        let scenes = (0..count).filter(|&index| participants[index].scene == index).count();
        let is_merged = Arrangement::has_one_camera(&participants, window, 1.0);

        // Two scenes can each have a column to turn in. More scenes, or one for each player, need fixed panes.
        let needs_panes = scenes > 2 || (scenes == count && count > 1);
        let stays_apart =
            || self.fixedness > 0.0 && !Arrangement::has_one_camera(&participants, window, SPREAD_TO_MERGE);
        let holds_panes = holds_panes || cast.has_unlike_neighbors(&participants);
        let wants_panes =
            count > 1 && (holds_panes || (layout.has_fixed_dividers && (!is_merged || stays_apart())));
        let goal = f64::from(needs_panes || wants_panes || cast.needs_own_cameras());
        let is_sudden = needs_panes || layout.has_fixed_dividers || self.members.is_empty();
        let step = if is_sudden { 1.0 } else { f64::from(seconds) / SECONDS_TO_FIX };
        self.fixedness += (goal - self.fixedness).clamp(-step, step);

        let arrangement = Arrangement::new(&participants, window, self.fixedness);
        let (cameras, has_cut) = self.move_cameras(cast, &participants, &arrangement, layout, size, seconds);
        if self.fixedness == 0.0 && !layout.has_fixed_dividers {
            let centroids =
                Vec::from_iter(arrangement.cells.iter().map(|cell| cell.centroid() / window.size));
            nearest_homes(&mut homes, &centroids, &centers);
        }

        let member = |index: usize| {
            let view = cast.views[index];
            let old = self.members.iter().find(|member| member.view == view.id);
            let cell = &arrangement.cells[index];
            let home = panes[homes[index]];

            let is_alone =
                participants.iter().filter(|it| it.scene == participants[index].scene).count() == 1;
            let ui_target = match cell.bounds().map(|corner| (corner / window.size + 0.5).as_vec2()) {
                _ if goal == 1.0 || is_merged => home,
                [min, max] if is_alone => Rect { min, max },
                _ => steady_rect(cell, window.size, old.map_or(home, |old| old.ui_target)),
            };

            let slides = old.filter(|_| self.window == size && !has_cut);
            let ui = slides.map_or(ui_target, |old| slide(old.now.ui, ui_target, UI_SPEED * seconds));
            let camera = cameras[index] / f64::from(cast.camera.zoom);
            let now = Placement { camera, plane: arrangement.planes[index], ui };
            let before = match slides.filter(|old| old.cuts == view.aiming.cuts) {
                Some(old) if is_continuous && !layout.has_fixed_dividers => old.before,
                Some(old) => Placement { plane: now.plane, ..old.before },
                None => now,
            };

            let scene = participants[index].scene;
            Member {
                view: view.id,
                cuts: view.aiming.cuts,
                scene,
                home: homes[index],
                ui_target,
                before,
                now,
            }
        };
        self.members = (0..count).map(member).collect();
        self.window = size;

        // Planes are interpolated all together or not at all, since only their differences have a meaning.
        if self.members.iter().any(|member| member.before.plane == member.now.plane) {
            self.members.iter_mut().for_each(|member| member.before.plane = member.now.plane);
        }
    }

    /// Returns where the cameras are after a tick, in pixels, and whether they have all cut there.
    fn move_cameras<S: Space>(
        &self,
        cast: &Cast<S>,
        participants: &[Participant],
        arrangement: &Arrangement,
        layout: &Layout,
        size: UVec2,
        seconds: f32,
    ) -> (Vec<DVec2>, bool) {
        let chaser = |(index, view): (usize, &&ViewIn<S>)| {
            let is_own = |member: &&Member| member.view == view.id && member.cuts == view.aiming.cuts;
            let member = self.members.iter().find(is_own).filter(|_| self.window == size);
            let step = participants[index].focus - cast.participant(index, 0.0).focus;
            Chaser {
                step: if seconds > 0.0 { step } else { DVec2::ZERO },
                camera: member.map(|member| member.now.camera * f64::from(cast.camera.zoom)),
            }
        };
        let chasers = Vec::from_iter(cast.views.iter().enumerate().map(chaser));
        let cameras = chase(&chasers, participants, arrangement, cast.window, seconds.into());

        // Fixed dividers, and those between scenes, cannot give way to a player whose camera lags. The cameras cut.
        let is_hidden = |(index, participant): (usize, &Participant)| {
            [cameras[index], arrangement.cameras[index]].into_iter().any(|camera| {
                let owner = owner_at(&arrangement.planes, participant.player - camera);
                let is_divided = cameras[owner].distance(cameras[index]) > 0.25 && layout.has_fixed_dividers;
                is_divided || participants[owner].scene != participant.scene
            })
        };
        let lags = cameras.iter().zip(&arrangement.cameras).any(|(camera, aim)| camera.distance(*aim) > 0.25);
        let cuts = lags && participants.iter().enumerate().any(is_hidden);
        (if cuts { arrangement.cameras.clone() } else { cameras }, cuts)
    }
}

/// Whether any of `views` asks for fixed panes.
fn holds_panes<S: Space>(views: &[ViewIn<S>]) -> bool {
    views.iter().any(|view| view.holds_panes && !view.is_remote)
}

fn fraction_of(pane: PixelRect, window: DVec2) -> Rect {
    let Rect { min, max } = pane.to_rect();
    Rect { min: min / window.as_vec2(), max: max / window.as_vec2() }
}

/// Moves `from` toward `to`, so that no corner travels further than `distance`.
fn slide(from: Rect, to: Rect, distance: f32) -> Rect {
    let remaining = from.min.distance(to.min).max(from.max.distance(to.max));
    if remaining <= distance {
        return to;
    }

    let share = distance / remaining;
    Rect { min: from.min.lerp(to.min, share), max: from.max.lerp(to.max, share) }
}
