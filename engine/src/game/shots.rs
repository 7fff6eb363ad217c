//! Which views a frame shows and where, and what is under a pixel of it.

use fanlight_render::{
    Camera, PixelRect,
    glam::{UVec2, Vec2},
};

use super::{Game, GameIn, stage::Backstage};
use crate::{
    Layout, ObjectId, Place,
    layout::{PerView, Target},
    scene::SceneIn,
    space::Space,
    view::{Set, Shot, ViewIn, roster},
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

    pub(crate) fn panes_in(&self, target: Target) -> Vec<PixelRect> {
        self.own_set().panes(target)
    }

    /// Every view that shows, in paint order: those of the states that can be seen, and then any fade.
    pub(crate) fn shots(&self, target: Target, fraction: f32) -> PerView<Shot<'_, S>> {
        let is_see_through =
            |rest: &Backstage<S>| rest.state.as_ref().is_some_and(|state| state.is_see_through());
        let above = self.covered.iter().skip(1).map(|stage| &stage.rest).chain([&self.top]);
        let lowest =
            (1..).zip(above).filter(|(_, rest)| !is_see_through(rest)).last().map_or(0, |(depth, _)| depth);
        let covered = self
            .covered
            .iter()
            .enumerate()
            .skip(lowest)
            .map(|(depth, it)| (self.set(&it.views, &it.layout, &it.rest, depth), &it.scene, &it.rest));
        let curtain = Set { views: self.curtain.as_slice(), ..self.own_set() };
        let top = [self.own_set(), curtain].map(|set| (set, &self.scene, &self.top));

        let (mut all, mut below) = (PerView::new(), 0);
        for (set, main, rest) in covered.chain(top).filter(|(set, ..)| !set.views.is_empty()) {
            let shots = shots_of(&set, main, rest, target, fraction);
            all.extend(shots.into_iter().map(|shot| Shot { number: below + shot.number, ..shot }));
            below += set.views.len();
        }
        all
    }

    /// The view under `pixel` with the world point there, and the point as the pane of `seat` would have it.
    pub(crate) fn resolve(
        &self,
        pixel: Vec2,
        target: Target,
        seat: Option<usize>,
    ) -> (Option<(usize, Vec2)>, Option<Vec2>) {
        let shots = self.own_shots(target);
        let under =
            shots.iter().rfind(|shot| shot.shows(pixel)).map(|shot| (shot.info.index, to_world(shot, pixel)));
        let is_own = |shot: &&Shot<_>| {
            shot.view.place == Place::Pane && shot.view.player == seat && shot.info.size != UVec2::ZERO
        };
        let own = seat.and(shots.iter().find(is_own)).map(|shot| to_world(shot, pixel));
        (under, own.or(under.map(|(_, point)| point)))
    }

    /// The topmost shot that shows its scene at `pixel`.
    pub(super) fn shot_at(&self, pixel: Vec2, target: Target) -> Option<Shot<'_, S>> {
        self.own_shots(target).into_iter().rfind(|shot| shot.shows(pixel))
    }

    /// The top state's shots, as of the last tick.
    pub(super) fn own_shots(&self, target: Target) -> PerView<Shot<'_, S>> {
        shots_of(&self.own_set(), &self.scene, &self.top, target, 1.0)
    }

    fn own_set(&self) -> Set<'_, S> {
        self.set(&self.views, &self.layout, &self.top, self.covered.len())
    }

    /// The views of the state that has `depth` others below it.
    fn set<'a>(
        &self,
        views: &'a [ViewIn<S>],
        layout: &'a Layout,
        rest: &'a Backstage<S>,
        depth: usize,
    ) -> Set<'a, S> {
        let mut below = self.covered[..depth].iter().rev().map(|stage| roster(&stage.views, &stage.layout));
        Set { views, layout, glide: &rest.glide, beneath: below.find(|roster| !roster.tenants.is_empty()) }
    }
}

fn shots_of<'a, S: Space>(
    set: &Set<'a, S>,
    main: &'a SceneIn<S>,
    rest: &'a Backstage<S>,
    target: Target,
    fraction: f32,
) -> PerView<Shot<'a, S>> {
    let mut shots = set.shots(target, if rest.is_running { fraction } else { 1.0 });
    shots.iter_mut().for_each(|shot| shot.scene = rest.scene(main, &shot.view.scene));
    shots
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

    pub(crate) fn pick_in(&self, pixel: Vec2, target: Target) -> Option<Pick> {
        let shot = self.shot_at(pixel, target)?;
        let position = to_world(&shot, pixel);
        let objects = shot.scene.map_or_else(Vec::new, |scene| scene.pick(position, &shot.viewer()));
        Some(Pick { view: shot.info.index, position, objects })
    }

    /// The camera that view number `view` is drawn with once its rig and the layout have had their say,
    /// made to convert points of the whole window.
    pub fn window_camera(&self, view: usize, window: UVec2) -> Option<Camera> {
        let shot = self.own_shots(window.into()).into_iter().find(|shot| shot.info.index == view)?;
        let mut camera = shot.info.camera;
        camera.center = to_world(&shot, window.as_vec2() * 0.5);
        Some(camera)
    }
}

pub(super) fn to_world<S: Space>(shot: &Shot<S>, pixel: Vec2) -> Vec2 {
    S::pointed_at(&shot.info.camera, pixel - shot.pane.origin().as_vec2(), shot.info.size)
}
