//! The data that belongs to one state: its scenes, views and steps.

use std::{cell::RefCell, iter, mem, rc::Rc};

use super::{GameIn, Phase, joins::JoinHandlers, states::BoxedState};
use crate::{
    base::callback::Callback,
    scene::SceneIn,
    spatial::space::Space,
    views::{
        layout::{Glide, Layout},
        view::{MAIN_SCENE, Split, ViewIn},
    },
};

/// A step. Snapshots share it with the game.
pub(crate) type Step<S> = Callback<Rc<RefCell<dyn FnMut(&mut GameIn<S>)>>>;

pub(crate) fn step<S: Space>(step: impl FnMut(&mut GameIn<S>) + 'static) -> Step<S> {
    Callback::new(step, |step| Rc::new(RefCell::new(step)) as _)
}
/// A list of steps for each [`Phase`].
pub(super) type Steps<S> = [Vec<Step<S>>; Phase::Exit as usize + 1];

/// Everything that belongs to a state that is not on top. The top state's `scene`, `views` and `layout` are instead the
/// game's public fields.
pub(super) struct StateEntry<S: Space> {
    pub(super) scene: SceneIn<S>,
    pub(super) views: Vec<ViewIn<S>>,
    pub(super) layout: Layout,
    pub(super) data: StateData<S>,
}

/// The parts of a state that the game has no public field for.
pub(super) struct StateData<S: Space> {
    /// The game's own state object. `None` at the bottom of the stack, unless a state has replaced that, and while one
    /// of the object's methods is running.
    pub(super) state: Option<BoxedState<S>>,
    /// The scenes besides the main one, in the order they were loaded.
    pub(super) named: Vec<(String, SceneIn<S>)>,
    /// The scene to load under each name when the tick ends; `None` unloads.
    pub(super) loads: Vec<(String, Option<SceneIn<S>>)>,
    pub(super) steps: Steps<S>,
    pub(super) joins: JoinHandlers<S>,
    /// The animation of panes that are moving to new places.
    pub(super) glide: Glide,
    pub(super) split: Split,
    pub(super) time_scale: f32,
    /// Whether the state ran the last tick. If not, its frames show its own last tick, with no interpolation.
    pub(super) is_running: bool,
}

impl<S: Space> StateEntry<S> {
    pub(super) fn new(scene: SceneIn<S>) -> Self {
        let data = StateData {
            state: None,
            named: Vec::new(),
            loads: Vec::new(),
            steps: Steps::default(),
            joins: JoinHandlers::default(),
            glide: Glide::default(),
            split: Split::default(),
            time_scale: 1.0,
            is_running: false,
        };
        Self { scene, views: Vec::new(), layout: Layout::default(), data }
    }
}

impl<S: Space> StateData<S> {
    /// Returns the scene called `name`, given the state's `main` scene.
    pub(super) fn scene<'a>(&'a self, main: &'a SceneIn<S>, name: &str) -> Option<&'a SceneIn<S>> {
        if name == MAIN_SCENE {
            Some(main)
        } else {
            self.named.iter().find(|(other, _)| other == name).map(|(_, scene)| scene)
        }
    }

    /// Iterates over the state's `main` scene, and then over its named scenes.
    pub(super) fn scenes<'a>(&'a self, main: &'a SceneIn<S>) -> impl Iterator<Item = &'a SceneIn<S>> {
        iter::once(main).chain(self.named.iter().map(|(_, scene)| scene))
    }

    /// Iterates mutably over the state's `main` scene, and then over its named scenes.
    pub(super) fn scenes_mut<'a>(
        &'a mut self,
        main: &'a mut SceneIn<S>,
    ) -> impl Iterator<Item = &'a mut SceneIn<S>> {
        iter::once(main).chain(self.named.iter_mut().map(|(_, scene)| scene))
    }
}

impl<S: Space> GameIn<S> {
    /// Puts `entry` on top, and returns the entry that was on top.
    pub(super) fn swap_state_entry(&mut self, entry: StateEntry<S>) -> StateEntry<S> {
        self.top.is_running = false;
        self.has_changed_state = true;

        let covered = StateEntry {
            scene: mem::replace(&mut self.scene, entry.scene),
            views: mem::replace(&mut self.views, entry.views),
            layout: mem::replace(&mut self.layout, entry.layout),
            data: mem::replace(&mut self.top, entry.data),
        };

        self.share_input();
        covered
    }

    /// Iterates over the top state's scenes, starting with the main scene.
    pub fn scenes(&self) -> impl Iterator<Item = &SceneIn<S>> {
        self.top.scenes(&self.scene)
    }

    /// Iterates mutably over the top state's scenes, starting with the main scene.
    pub fn scenes_mut(&mut self) -> impl Iterator<Item = &mut SceneIn<S>> {
        self.top.scenes_mut(&mut self.scene)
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
