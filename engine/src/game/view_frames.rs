//! Which views a frame shows and where, and what is under a pixel of it.

use fanlight_render::{
    Camera, PixelRect,
    glam::{UVec2, Vec2},
};

use super::{Game, GameIn, state_data::StateData};
use crate::{
    platform::target::RenderTarget,
    scene::{ObjectId, SceneIn},
    spatial::space::Space,
    views::{
        layout::{Layout, PerView},
        view::{Place, ViewFrame, ViewIn, ViewSet, roster},
    },
};

/// What is under a pixel.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pick {
    /// The topmost view there, as an index into `game.views`.
    pub view: usize,
    /// The point of that view's world.
    pub position: Vec2,
    /// The objects there that the view draws, topmost first.
    pub objects: Vec<ObjectId>,
}

impl<S: Space> GameIn<S> {
    /// The pixels of each view in a single window of this size. In a dynamic split, those of its HUD.
    pub fn panes(&self, window: UVec2) -> Vec<PixelRect> {
        self.panes_in(window.into())
    }

    pub(crate) fn panes_in(&self, target: RenderTarget) -> Vec<PixelRect> {
        self.own_set().panes(target)
    }

    /// Every view that shows, in paint order: those of the states that can be seen, and then any fade.
    pub(crate) fn view_frames(&self, target: RenderTarget, fraction: f32) -> PerView<ViewFrame<'_, S>> {
        let is_see_through =
            |rest: &StateData<S>| rest.state.as_ref().is_some_and(|state| state.is_see_through());
        let above = self.covered.iter().skip(1).map(|entry| &entry.rest).chain([&self.top]);
        let lowest =
            (1..).zip(above).filter(|(_, rest)| !is_see_through(rest)).last().map_or(0, |(depth, _)| depth);
        let covered = self
            .covered
            .iter()
            .enumerate()
            .skip(lowest)
            .map(|(depth, it)| (self.set(&it.views, &it.layout, &it.rest, depth), &it.scene, &it.rest));
        let fade = ViewSet { views: self.fade_view.as_slice(), ..self.own_set() };
        let top = [self.own_set(), fade].map(|set| (set, &self.scene, &self.top));

        let (mut all, mut below) = (PerView::new(), 0);
        for (set, main, rest) in covered.chain(top).filter(|(set, ..)| !set.views.is_empty()) {
            let view_frames = shots_of(&set, main, rest, target, fraction);
            all.extend(
                view_frames
                    .into_iter()
                    .map(|view_frame| ViewFrame { number: below + view_frame.number, ..view_frame }),
            );
            below += set.views.len();
        }
        all
    }

    /// The view under `pixel` with the world point there, and the point as the pane of `seat` would have it.
    pub(crate) fn resolve(
        &self,
        pixel: Vec2,
        target: RenderTarget,
        seat: Option<usize>,
    ) -> (Option<(usize, Vec2)>, Option<Vec2>) {
        let view_frames = self.own_shots(target);
        let under = view_frames
            .iter()
            .rfind(|view_frame| view_frame.shows(pixel))
            .map(|view_frame| (view_frame.info.index, to_world(view_frame, pixel)));
        let is_own = |view_frame: &&ViewFrame<_>| {
            view_frame.view.place == Place::Pane
                && view_frame.view.player == seat
                && view_frame.info.size != UVec2::ZERO
        };
        let own = seat.and(view_frames.iter().find(is_own)).map(|view_frame| to_world(view_frame, pixel));
        (under, own.or(under.map(|(_, point)| point)))
    }

    /// The topmost shot that shows its scene at `pixel`.
    pub(super) fn shot_at(&self, pixel: Vec2, target: RenderTarget) -> Option<ViewFrame<'_, S>> {
        self.own_shots(target).into_iter().rfind(|view_frame| view_frame.shows(pixel))
    }

    /// The top state's shots, as of the last tick.
    pub(super) fn own_shots(&self, target: RenderTarget) -> PerView<ViewFrame<'_, S>> {
        shots_of(&self.own_set(), &self.scene, &self.top, target, 1.0)
    }

    fn own_set(&self) -> ViewSet<'_, S> {
        self.set(&self.views, &self.layout, &self.top, self.covered.len())
    }

    /// The views of the state that has `depth` others below it.
    fn set<'a>(
        &self,
        views: &'a [ViewIn<S>],
        layout: &'a Layout,
        rest: &'a StateData<S>,
        depth: usize,
    ) -> ViewSet<'a, S> {
        let mut below = self.covered[..depth].iter().rev().map(|entry| roster(&entry.views, &entry.layout));
        ViewSet {
            views,
            layout,
            glide: &rest.glide,
            beneath: below.find(|roster| !roster.tenants.is_empty()),
        }
    }
}

fn shots_of<'a, S: Space>(
    set: &ViewSet<'a, S>,
    main: &'a SceneIn<S>,
    rest: &'a StateData<S>,
    target: RenderTarget,
    fraction: f32,
) -> PerView<ViewFrame<'a, S>> {
    let mut view_frames = set.view_frames(target, if rest.is_running { fraction } else { 1.0 });
    view_frames.iter_mut().for_each(|view_frame| view_frame.scene = rest.scene(main, &view_frame.view.scene));
    view_frames
}

/// # From pixels to the world and back
///
/// These are as of the last tick, in a single window. They depend on its size, so a game that should play
/// the same in any window reads [`Scene::mouse`](SceneIn::mouse) instead.
impl Game {
    /// What is under a point of a window of this size, if a view shows its scene there.
    ///
    /// It tests what queries do, and leaves out what that view does not draw.
    pub fn pick(&self, pixel: Vec2, window: UVec2) -> Option<Pick> {
        self.pick_in(pixel, window.into())
    }

    pub(crate) fn pick_in(&self, pixel: Vec2, target: RenderTarget) -> Option<Pick> {
        let view_frame = self.shot_at(pixel, target)?;
        let position = to_world(&view_frame, pixel);
        let objects =
            view_frame.scene.map_or_else(Vec::new, |scene| scene.pick(position, &view_frame.viewer()));
        Some(Pick { view: view_frame.info.index, position, objects })
    }

    /// The camera that view number `view` is drawn with once its rig and the layout have had their say,
    /// made to convert points of the whole window.
    pub fn window_camera(&self, view: usize, window: UVec2) -> Option<Camera> {
        let view_frame =
            self.own_shots(window.into()).into_iter().find(|view_frame| view_frame.info.index == view)?;
        let mut camera = view_frame.info.camera;
        camera.center = to_world(&view_frame, window.as_vec2() * 0.5);
        Some(camera)
    }
}

pub(super) fn to_world<S: Space>(view_frame: &ViewFrame<S>, pixel: Vec2) -> Vec2 {
    S::pointed_at(&view_frame.info.camera, pixel - view_frame.pane.origin().as_vec2(), view_frame.info.size)
}
