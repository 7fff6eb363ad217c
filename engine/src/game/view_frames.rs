//! Which views a frame shows and where, and what is under a pixel of the frame.

use fanlight_render::{
    Camera, Layers, PixelRect,
    glam::{UVec2, Vec2},
};

use super::{Game, GameIn, Quality, state_data::StateData};
use crate::{
    input::devices::Pointer,
    platform::target::RenderTarget,
    scene::{ObjectId, SceneIn},
    spatial::space::Space,
    views::{
        layout::{Layout, PerView},
        view::{Place, ViewFrame, ViewIn, ViewSet, roster},
    },
};

/// The view, the world position and the objects under a pixel. [`Game::pick`] returns it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pick {
    /// The topmost view at the pixel, as an index into `game.views`.
    pub view: usize,
    /// The pixel's position in that view's world.
    pub position: Vec2,
    /// The objects at the position that the view draws, topmost first.
    pub objects: Vec<ObjectId>,
}

impl<S: Space> GameIn<S> {
    /// Returns the pixel rectangle of each view, in the order of `game.views`, for a single window that is `window`
    /// pixels in size.
    ///
    /// Under [`Layout::dynamic`], a player's picture is not a rectangle. The result is then the rectangle within the
    /// player's cell in which the view's HUD is drawn.
    pub fn panes(&self, window: UVec2) -> Vec<PixelRect> {
        self.panes_in(window.into())
    }

    pub(crate) fn panes_in(&self, target: RenderTarget) -> Vec<PixelRect> {
        self.top_view_set().panes(target)
    }

    /// Returns every view that shows, in paint order: the views of the states that can be seen, and then any fade and
    /// any notice.
    pub(crate) fn view_frames(&self, target: RenderTarget, fraction: f32) -> PerView<ViewFrame<'_, S>> {
        // The topmost opaque state is the lowest that can be seen.
        let is_see_through =
            |data: &StateData<S>| data.state.as_ref().is_some_and(|state| state.is_see_through());
        let above = self.covered.iter().skip(1).map(|entry| &entry.data).chain([&self.top]);
        let lowest =
            (1..).zip(above).filter(|(_, data)| !is_see_through(data)).last().map_or(0, |(depth, _)| depth);

        let covered = self.covered.iter().enumerate().skip(lowest).map(|(depth, entry)| {
            (self.view_set(&entry.views, &entry.layout, &entry.data, depth), &entry.scene, &entry.data)
        });
        let fade = ViewSet { views: self.fade_view.as_slice(), ..self.top_view_set() };
        let notice = ViewSet { views: self.notice.as_slice(), ..self.top_view_set() };
        let top = [self.top_view_set(), fade, notice].map(|set| (set, &self.scene, &self.top));

        // Views are numbered across all the states, from the bottom up.
        let mut all = PerView::new();
        let mut views_below = 0;
        for (set, main, data) in covered.chain(top).filter(|(set, ..)| !set.views.is_empty()) {
            let view_frames = frames_of(&set, main, data, target, fraction);
            all.extend(
                view_frames
                    .into_iter()
                    .map(|view_frame| ViewFrame { number: views_below + view_frame.number, ..view_frame }),
            );
            views_below += set.views.len();
        }

        if self.window.quality != Quality::High {
            let panes = all.iter().filter(|it| it.view.takes_pane() && it.layers != Layers::NONE).count();
            let savings = self.window.quality.savings(panes);
            all.iter_mut().for_each(|view_frame| S::save_detail(&mut view_frame.info.camera, savings));
        }
        all
    }

    /// Returns the mouse pointer at `pixel`, with what it points at. The player who has the mouse aims through their own
    /// pane if they have one, and otherwise through the view under the pixel.
    pub(crate) fn pointer_at(&self, pixel: Vec2, target: RenderTarget) -> Pointer {
        let view_frames = self.top_view_frames(target);
        let shown = view_frames.iter().rfind(|view_frame| view_frame.shows(pixel));
        let under = shown.map(|view_frame| (view_frame.info.index, to_world(view_frame, pixel)));

        let seat = self.players.mouse_seat();
        let is_own = |view_frame: &&ViewFrame<_>| {
            view_frame.view.place == Place::Pane
                && view_frame.view.player == seat
                && view_frame.info.size != UVec2::ZERO
        };
        let own = seat.and(view_frames.iter().find(is_own));
        let aim = own.or(shown).map(|view_frame| to_world(view_frame, pixel));

        // The cameras of a 3D dynamic split depend on the window, so a replay must hold the ray itself.
        let in_split = shown.filter(|_| self.splits_dynamically());
        let ray = in_split.and_then(|it| S::ray_through(&it.info.camera, to_world(it, pixel)));
        Pointer { pixel, target, under, aim, ray }
    }

    /// Returns the frame of the topmost view that shows its scene at `pixel`.
    pub(super) fn view_frame_at(&self, pixel: Vec2, target: RenderTarget) -> Option<ViewFrame<'_, S>> {
        self.top_view_frames(target).into_iter().rfind(|view_frame| view_frame.shows(pixel))
    }

    /// Returns the frames of the top state's views, as of the last tick.
    pub(super) fn top_view_frames(&self, target: RenderTarget) -> PerView<ViewFrame<'_, S>> {
        frames_of(&self.top_view_set(), &self.scene, &self.top, target, 1.0)
    }

    fn top_view_set(&self) -> ViewSet<'_, S> {
        self.view_set(&self.views, &self.layout, &self.top, self.covered.len())
    }

    /// The views of the state that has `depth` others below it.
    fn view_set<'a>(
        &'a self,
        views: &'a [ViewIn<S>],
        layout: &'a Layout,
        data: &'a StateData<S>,
        depth: usize,
    ) -> ViewSet<'a, S> {
        let below = self.covered[..depth].iter().rev();
        let mut rosters = below.map(|entry| (roster(&entry.views, &entry.layout), &entry.data.split));
        let beneath = rosters.find(|(roster, _)| !roster.owners.is_empty());
        ViewSet { views, layout, glide: &data.glide, split: &data.split, beneath }
    }
}

/// Lays out the views of one state, and gives each the scene that it shows.
fn frames_of<'a, S: Space>(
    set: &ViewSet<'a, S>,
    main: &'a SceneIn<S>,
    data: &'a StateData<S>,
    target: RenderTarget,
    fraction: f32,
) -> PerView<ViewFrame<'a, S>> {
    let mut view_frames = set.view_frames(target, if data.is_running { fraction } else { 1.0 });
    view_frames.iter_mut().for_each(|view_frame| view_frame.scene = data.scene(main, &view_frame.view.scene));
    view_frames
}

/// # From pixels to the world and back
///
/// These methods answer as of the last tick, for a single window. The answers depend on the window's size, so a game
/// that should play the same in any window reads [`Scene::mouse`](SceneIn::mouse) instead.
impl Game {
    /// Returns what is under `pixel` in a window of size `window`, or `None` if no view shows its scene there.
    ///
    /// Picking tests the same shapes as scene queries, and leaves out the objects that the view does not draw.
    pub fn pick(&self, pixel: Vec2, window: UVec2) -> Option<Pick> {
        self.pick_in(pixel, window.into())
    }

    pub(crate) fn pick_in(&self, pixel: Vec2, target: RenderTarget) -> Option<Pick> {
        let view_frame = self.view_frame_at(pixel, target)?;
        let position = to_world(&view_frame, pixel);
        let objects =
            view_frame.scene.map_or_else(Vec::new, |scene| scene.pick(position, &view_frame.viewer()));

        Some(Pick { view: view_frame.info.index, position, objects })
    }

    /// Returns the camera that view number `view` is drawn with, after its rig and the layout are applied. The camera
    /// is shifted to convert pixels of the whole window, not of the pane.
    pub fn window_camera(&self, view: usize, window: UVec2) -> Option<Camera> {
        let view_frame = self
            .top_view_frames(window.into())
            .into_iter()
            .find(|view_frame| view_frame.info.index == view)?;

        let mut camera = view_frame.info.camera;
        camera.center = to_world(&view_frame, window.as_vec2() * 0.5);
        Some(camera)
    }
}

/// Converts a pixel of the window to the point that it shows in the view.
pub(super) fn to_world<S: Space>(view_frame: &ViewFrame<S>, pixel: Vec2) -> Vec2 {
    S::pointed_at(&view_frame.info.camera, pixel - view_frame.pane.origin().as_vec2(), view_frame.info.size)
}
