//! Which views a frame shows and where, and what is under a pixel of it.

use fanlight_render::{
    PixelRect, ViewInfo,
    glam::{UVec2, Vec2},
};

use super::{Game, GameIn, stage::Backstage};
use crate::{
    ObjectId,
    scene::{SceneIn, Viewer},
    space::Space,
    view::{Layout, ViewIn, panes},
};

/// One view's part in one frame.
pub(crate) struct Shot<'a, S: Space> {
    pub(crate) view: &'a ViewIn<S>,
    /// `None` if no scene is loaded under the name that the view asks for.
    pub(crate) scene: Option<&'a SceneIn<S>>,
    pub(crate) pane: PixelRect,
    pub(crate) info: ViewInfo<S::Camera>,
}

impl<S: Space> Shot<'_, S> {
    pub(crate) fn viewer(&self) -> Viewer<'_, S> {
        Viewer { layers: self.view.layers, view: Some(&self.info) }
    }
}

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
    /// The pixels of each view, on a target of this size.
    pub fn panes(&self, target: UVec2) -> impl Iterator<Item = PixelRect> {
        panes(&self.views, self.layout, target)
    }

    /// Every view that shows, in paint order: those of the states that can be seen, and then any fade.
    pub(crate) fn shots(&self, target: UVec2, fraction: f32) -> impl Iterator<Item = Shot<'_, S>> {
        let is_see_through =
            |rest: &Backstage<S>| rest.state.as_ref().is_some_and(|state| state.is_see_through());
        let above = self.covered.iter().skip(1).map(|stage| &stage.rest).chain([&self.top]);
        let lowest =
            (1..).zip(above).filter(|(_, rest)| !is_see_through(rest)).last().map_or(0, |(depth, _)| depth);
        let covered =
            self.covered.iter().skip(lowest).map(|it| (&it.views[..], it.layout, &it.scene, &it.rest));
        let top = [&self.views[..], self.curtain.as_slice()]
            .map(|views| (views, self.layout, &self.scene, &self.top));
        covered.chain(top).flat_map(move |(views, layout, main, rest)| {
            shots_of(views, layout, main, rest, target, fraction)
        })
    }
}

fn shots_of<'a, S: Space>(
    views: &'a [ViewIn<S>],
    layout: Layout,
    main: &'a SceneIn<S>,
    rest: &'a Backstage<S>,
    target: UVec2,
    fraction: f32,
) -> impl Iterator<Item = Shot<'a, S>> {
    let fraction = if rest.is_running { fraction } else { 1.0 };
    views.iter().zip(panes(views, layout, target)).enumerate().map(move |(index, (view, pane))| {
        let mut info = ViewInfo::new(pane.size(), view.blended_camera(fraction));
        (info.index, info.player, info.fraction) = (index, view.player, fraction);
        Shot { view, scene: rest.scene(main, &view.scene), pane, info }
    })
}

impl Game {
    /// What is under a point of a target of size `target`, as of the last tick, if a view is there.
    ///
    /// It tests what queries do, and leaves out what that view does not draw.
    pub fn pick(&self, pixel: Vec2, target: UVec2) -> Option<Pick> {
        let is_under = |shot: &Shot<_>| {
            let area = shot.pane.to_rect();
            (area.min.cmple(pixel) & pixel.cmplt(area.max)).all()
        };
        let shot = shots_of(&self.views, self.layout, &self.scene, &self.top, target, 1.0)
            .filter(is_under)
            .last()?;
        let position =
            shot.info.camera.screen_to_world(pixel - shot.pane.origin().as_vec2(), shot.pane.size());
        let objects = shot.scene.map_or_else(Vec::new, |scene| scene.pick(position, &shot.viewer()));
        Some(Pick { view: shot.info.index, position, objects })
    }
}
