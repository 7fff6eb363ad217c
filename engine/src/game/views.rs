//! Reaching views by their handles, from the game and from the objects of a scene.

use std::{fmt, mem};

use super::GameIn;
use crate::{
    base::services::Service,
    scene::SceneIn,
    spatial::space::{Space, Space2d},
    views::{
        layout::PerView,
        view::{Place, ViewId, ViewIn},
    },
};

/// A change that a scene has asked for.
type ViewChange<S> = Box<dyn FnOnce(&mut ViewIn<S>) + Send + Sync>;

/// A copy of a view's camera and rig as of the last tick, which [`Scene::view`](SceneIn::view) gives to objects.
#[derive(Clone)]
#[non_exhaustive]
pub struct ViewSnapshot<S: Space = Space2d> {
    /// The view's handle.
    pub id: ViewId,
    /// The seat of the player who owns the view, if any.
    pub player: Option<usize>,
    /// The view's camera, without any adjustment for the size of its pane.
    pub camera: S::Camera,
    /// The view's camera rig.
    pub rig: S::Rig,
    is_pane: bool,
}

/// A scene's copy of its state's views, and the changes that the scene has asked for.
pub(super) struct SceneViews<S: Space> {
    snapshots: Vec<ViewSnapshot<S>>,
    changes: Vec<(ViewId, ViewChange<S>)>,
}

impl<S: Space> Service for SceneViews<S> {}

/// A snapshot is taken only once the changes have been made.
impl<S: Space> Clone for SceneViews<S> {
    fn clone(&self) -> Self {
        Self { snapshots: self.snapshots.clone(), changes: Vec::new() }
    }
}

impl<S: Space> SceneViews<S> {
    pub(super) fn new() -> Self {
        Self { snapshots: Vec::new(), changes: Vec::new() }
    }
}

/// # Views
impl<S: Space> GameIn<S> {
    /// Appends `view` to [`views`](Self::views), and returns its handle.
    pub fn add_view(&mut self, view: ViewIn<S>) -> ViewId {
        self.views.push_mut(view).id
    }

    /// Removes a view of the current state, and returns it. Returns `None` if the state has no such view.
    pub fn remove_view(&mut self, view: ViewId) -> Option<ViewIn<S>> {
        let index = self.views.iter().position(|other| other.id == view)?;
        Some(self.views.remove(index))
    }

    /// Returns a view of the current state, or `None` if the state has no such view.
    pub fn view(&self, view: ViewId) -> Option<&ViewIn<S>> {
        self.views.iter().find(|other| other.id == view)
    }

    /// Returns a view of the current state mutably, or `None` if the state has no such view.
    pub fn view_mut(&mut self, view: ViewId) -> Option<&mut ViewIn<S>> {
        self.views.iter_mut().find(|other| other.id == view)
    }

    /// Returns the handle of the pane that belongs to the player in `seat`, or `None` if that player has no pane.
    pub fn view_of(&self, seat: usize) -> Option<ViewId> {
        self.views.iter().find(|view| view.player == Some(seat) && view.place == Place::Pane).map(ViewIn::id)
    }

    /// Brings the copies of the views in the top state's scenes up to date.
    pub(super) fn share_views(&mut self) {
        let snapshot = |view: &ViewIn<S>| ViewSnapshot {
            id: view.id,
            player: view.player,
            camera: view.camera,
            rig: view.rig.clone(),
            is_pane: view.place == Place::Pane,
        };

        for scene in self.top.scenes_mut(&mut self.scene) {
            let SceneViews { snapshots, .. } = scene.services.expect_mut::<SceneViews<S>>();
            snapshots.clear();
            snapshots.extend(self.views.iter().map(snapshot));
        }
    }

    /// Whether the top state's layout is a dynamic split, for the number of panes that it has.
    pub(super) fn splits_dynamically(&self) -> bool {
        self.layout.dynamic_span(self.views.iter().filter(|view| view.takes_pane()).count()).is_some()
    }

    /// Advances the dynamic split. A state with no panes can also hold the panes of the split that it is drawn over.
    pub(super) fn advance_splits(&mut self, seconds: f32) {
        // The split is only a picture, so a rollback leaves it to glide to the corrected places.
        let is_new_tick = !self.origins.is_rerun;
        if is_new_tick {
            self.hide_remote_views();
            self.top.split.advance(&self.views, &self.layout, self.window_size, seconds);
        }
        if self.views.iter().any(ViewIn::fades_blockers) && self.splits_dynamically() {
            let cells = self.top_view_frames(self.window_size.into());
            let cameras =
                PerView::from_iter(cells.into_iter().map(|cell| (cell.info.index, cell.info.camera)));
            for (view, camera) in cameras {
                self.views[view].set_cell_camera(camera);
            }
        }

        let has_panes = |views: &[ViewIn<S>]| views.iter().any(ViewIn::takes_pane);
        if is_new_tick
            && !has_panes(&self.views)
            && self.views.iter().any(|view| view.holds_panes && !view.is_remote)
            && let Some(below) = self.covered.iter_mut().rfind(|entry| has_panes(&entry.views))
        {
            below.data.split.hold_panes(&below.views, &below.layout, self.window_size, seconds);
        }
    }

    /// Makes the changes to views that the top state's scenes have asked for.
    pub(super) fn apply_view_changes(&mut self) {
        for scene in self.top.scenes_mut(&mut self.scene) {
            for (id, change) in mem::take(&mut scene.services.expect_mut::<SceneViews<S>>().changes) {
                if let Some(view) = self.views.iter_mut().find(|view| view.id == id) {
                    change(view);
                }
            }
        }
    }
}

/// # Views
///
/// A scene sees the views of its state as they were when the last tick ended, whichever scene they show. `on_add` also
/// sees the views that were added along with its object.
impl<S: Space> SceneIn<S> {
    /// Returns the handle of the pane that belongs to the player in `seat`, or `None` if that player has no pane.
    pub fn view_of(&self, seat: usize) -> Option<ViewId> {
        let mut views = self.services.expect::<SceneViews<S>>().snapshots.iter();
        views.find(|view| view.player == Some(seat) && view.is_pane).map(|view| view.id)
    }

    /// Returns a view's camera and rig, or `None` if the state has no such view.
    pub fn view(&self, view: ViewId) -> Option<&ViewSnapshot<S>> {
        self.services.expect::<SceneViews<S>>().snapshots.iter().find(|other| other.id == view)
    }

    /// Calls `change` with a view, once the objects have been updated and before the cameras move. Nothing is called if
    /// the view has gone by then.
    ///
    /// ```
    /// use fanlight::prelude::*;
    ///
    /// fn jolt(context: &mut Context, seat: usize) {
    ///     if let Some(view) = context.view_of(seat) {
    ///         context.change_view(view, |view| view.rig.shake(8.0, 0.3));
    ///     }
    /// }
    /// ```
    pub fn change_view(&mut self, view: ViewId, change: impl FnOnce(&mut ViewIn<S>) + Send + Sync + 'static) {
        self.services.expect_mut::<SceneViews<S>>().changes.push((view, Box::new(change)));
    }
}

impl<S: Space> fmt::Debug for ViewSnapshot<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ViewSnapshot")
            .field("camera", &self.camera)
            .field("player", &self.player)
            .finish_non_exhaustive()
    }
}
