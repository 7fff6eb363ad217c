//! What belongs to one state: its scenes, views and steps.

use std::{iter, mem};

use super::{GameIn, Phase, joins::JoinHandlers, states::State};
use crate::{
    scene::SceneIn,
    spatial::space::Space,
    views::{
        layout::{Glide, Layout},
        view::ViewIn,
    },
};

type Step<S> = Box<dyn FnMut(&mut GameIn<S>)>;
/// Those of each phase.
pub(super) type Steps<S> = [Vec<Step<S>>; Phase::Exit as usize + 1];

/// A state that is not on top. The top one's first three parts are the game's public fields.
pub(super) struct StateEntry<S: Space> {
    pub(super) scene: SceneIn<S>,
    pub(super) views: Vec<ViewIn<S>>,
    pub(super) layout: Layout,
    pub(super) rest: StateData<S>,
}

pub(super) struct StateData<S: Space> {
    /// `None` at the bottom of the stack unless a state has replaced that, and while the state is running.
    pub(super) state: Option<Box<dyn State<S>>>,
    /// The scenes besides the main one, in the order they were loaded.
    pub(super) named: Vec<(String, SceneIn<S>)>,
    /// What is to be loaded under each name when the tick ends; `None` unloads.
    pub(super) loads: Vec<(String, Option<SceneIn<S>>)>,
    pub(super) steps: Steps<S>,
    pub(super) joins: JoinHandlers<S>,
    pub(super) glide: Glide,
    pub(super) time_scale: f32,
    /// Whether it ran the last tick. If not, its frames show its own last tick exactly.
    pub(super) is_running: bool,
}

impl<S: Space> StateEntry<S> {
    pub(super) fn new(scene: SceneIn<S>) -> Self {
        let steps = Default::default();
        let rest = StateData {
            state: None,
            named: Vec::new(),
            loads: Vec::new(),
            steps,
            joins: JoinHandlers::default(),
            glide: Glide::default(),
            time_scale: 1.0,
            is_running: false,
        };
        Self { scene, views: Vec::new(), layout: Layout::default(), rest }
    }
}

impl<S: Space> StateData<S> {
    /// The scene called `name`, given the stage's `main` one.
    pub(super) fn scene<'a>(&'a self, main: &'a SceneIn<S>, name: &str) -> Option<&'a SceneIn<S>> {
        if name == crate::views::view::MAIN_SCENE {
            Some(main)
        } else {
            self.named.iter().find(|it| it.0 == name).map(|it| &it.1)
        }
    }
}

impl<S: Space> GameIn<S> {
    /// Puts `stage` on top, and returns the one that was.
    pub(super) fn swap_state_entry(&mut self, entry: StateEntry<S>) -> StateEntry<S> {
        (self.top.is_running, self.has_changed_state) = (false, true);
        let covered = StateEntry {
            scene: mem::replace(&mut self.scene, entry.scene),
            views: mem::replace(&mut self.views, entry.views),
            layout: mem::replace(&mut self.layout, entry.layout),
            rest: mem::replace(&mut self.top, entry.rest),
        };
        self.share_input();
        covered
    }

    /// The top state's scenes, main first.
    pub fn scenes(&self) -> impl Iterator<Item = &SceneIn<S>> {
        iter::once(&self.scene).chain(self.top.named.iter().map(|(_, scene)| scene))
    }

    /// The same, to change.
    pub fn scenes_mut(&mut self) -> impl Iterator<Item = &mut SceneIn<S>> {
        iter::once(&mut self.scene).chain(self.top.named.iter_mut().map(|(_, scene)| scene))
    }

    /// Calls `visit` with each of the top state's views that has a scene to show.
    pub(super) fn for_views(&mut self, visit: impl Fn(&mut ViewIn<S>, &SceneIn<S>)) {
        for view in &mut self.views {
            if let Some(scene) = self.top.scene(&self.scene, &view.scene) {
                visit(view, scene);
            }
        }
    }
}
