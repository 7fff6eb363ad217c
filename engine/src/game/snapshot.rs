//! Taking a snapshot of a whole game, and restoring it.

use std::{any::Any, collections::VecDeque, fmt, mem, rc::Rc};

use fanlight_render::Effect;

use super::{
    GameIn,
    open_menus::OpenMenu,
    scenes::SceneInitializer,
    state_data::{StateData, StateEntry, Steps},
    states::{Fade, StateChange},
};
use crate::{
    base::{
        capture::{Captures, Copier},
        resources::Resources,
        services::Services,
    },
    input::players::Players,
    scene::SceneIn,
    spatial::space::{Space, Space2d},
    views::{layout::Layout, view::ViewIn},
};

/// The whole state of a game between two ticks, in memory. Restoring it makes the game play on exactly as it did.
///
/// ```
/// use fanlight::prelude::*;
///
/// #[derive(Clone, Debug)]
/// struct Health(u32);
///
/// impl Component for Health {}
///
/// # let mut test = fanlight::testing::Headless::default();
/// # let game = test.game_mut();
/// game.capture::<Health>();
/// let hero = game.scene.spawn(Health(10));
/// let checkpoint = game.snapshot()?;
///
/// game.scene.destroy(hero);
/// game.restore(&checkpoint)?;
/// assert_eq!(game.scene.get(hero).unwrap().0, 10);
/// # Ok::<(), fanlight::SnapshotError>(())
/// ```
pub struct Snapshot<S: Space = Space2d> {
    pub(super) game: Rc<()>,
    pub(super) captures: Captures,
    /// The stack of states, lowest first.
    pub(super) states: Vec<StateEntry<S>>,
    pub(super) changes: VecDeque<StateChange<S>>,
    pub(super) resources: Resources,
    pub(super) services: Services,
    pub(super) plain: PlainParts<S>,
}

/// The parts of a game that hold no type of the game's own, and so can simply be cloned.
#[derive(Clone)]
pub(super) struct PlainParts<S: Space> {
    pub(super) effects: Vec<Effect>,
    pub(super) players: Players,
    pub(super) open_menus: Vec<OpenMenu>,
    pub(super) has_changed_state: bool,
    pub(super) global_steps: Steps<S>,
    pub(super) scene_initializers: Vec<SceneInitializer<S>>,
    pub(super) fade: Option<Fade>,
    pub(super) seed: u64,
    pub(super) scenes_made: u64,
    pub(super) tick_rate: u32,
    pub(super) ticks: u64,
}

/// The reason that a [`Snapshot`] could not be taken or restored. The game is then unchanged.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SnapshotError {
    /// The game holds things that cannot be copied. Each string describes one, by its type and its nodes.
    #[error(
        "cannot take a snapshot. Pass each of these types to `game.capture` or `game.leave_out`, and have each timer send an event:\n- {}",
        .0.join("\n- ")
    )]
    NotCaptured(Vec<String>),
    /// A tick or a change of state is under way.
    #[error(
        "a snapshot cannot be taken or restored during a tick or a change of state. Use `game.between_ticks`"
    )]
    DuringTick,
    /// The snapshot was taken from another game.
    #[error("cannot restore a snapshot of another game")]
    OtherGame,
}

/// # Snapshots
impl<S: Space> GameIn<S> {
    /// Lets snapshots hold values of type `T`: objects, resources, events, states or replies. They are copied with `clone`,
    /// and a [checksum](Self::checksum) reads their `Debug` text. The engine's own types are captured already.
    pub fn capture<T: Any + Clone + fmt::Debug>(&mut self) {
        self.captures.add::<T>();
    }

    /// Has snapshots leave out the values of type `T`, which the game's rules must not depend on.
    ///
    /// A restore leaves such a resource or object as it then is, if its scene and the object still exist. Such events are
    /// dropped. A state cannot be left out.
    pub fn leave_out<T: Any>(&mut self) {
        self.captures.leave_out::<T>();
    }

    /// Runs `step` after every tick, in every state. That is where a game takes and restores snapshots. The step is not
    /// part of any snapshot, so it can keep them in its own variables.
    pub fn between_ticks(&mut self, step: impl FnMut(&mut Self) + 'static) {
        self.steps_between_ticks.push(Box::new(step));
    }

    /// Whether the game may change between ticks, by variables that no snapshot holds.
    pub(crate) fn has_steps_between_ticks(&self) -> bool {
        !self.steps_between_ticks.is_empty()
    }

    pub(crate) fn run_steps_between_ticks(&mut self) {
        if self.has_steps_between_ticks() {
            self.call_each(|game| &mut game.steps_between_ticks, |step, game| step(game));
            self.catch_up();
        }
    }

    /// Returns a copy of the game's whole state, after making any changes that wait for the end of a tick. Assets are
    /// shared, and so are closures such as steps and HUDs, with whatever variables they hold.
    ///
    /// # Errors
    /// During a tick, or if the game holds anything that is neither [captured](Self::capture) nor
    /// [left out](Self::leave_out). The error lists all such things.
    pub fn snapshot(&mut self) -> Result<Snapshot<S>, SnapshotError> {
        self.settle()?;

        let copier = &mut self.copier();
        let mut states = Vec::from_iter(self.covered.iter().map(|entry| entry.copy(copier)));
        states.push(copy_state(&self.scene, &self.views, &self.layout, &self.top, copier));
        let snapshot = Snapshot {
            game: Rc::clone(&self.identity),
            captures: self.captures.clone(),
            states,
            changes: self.changes.iter().filter_map(|change| change.copy(copier)).collect(),
            resources: self.resources.copy(copier),
            services: self.services.copy(copier),
            plain: PlainParts {
                effects: self.effects.clone(),
                players: self.players.clone(),
                open_menus: self.open_menus.clone(),
                has_changed_state: self.has_changed_state,
                global_steps: self.global_steps.clone(),
                scene_initializers: self.scene_initializers.clone(),
                fade: self.fade,
                seed: self.seed,
                scenes_made: self.scenes_made,
                tick_rate: self.tick_rate,
                ticks: self.ticks,
            },
        };

        let mut missing = mem::take(&mut copier.missing);
        missing.sort();
        missing.dedup();
        if missing.is_empty() { Ok(snapshot) } else { Err(SnapshotError::NotCaptured(missing)) }
    }

    /// Makes any changes that wait for the end of a tick, unless a tick is under way.
    pub(crate) fn settle(&mut self) -> Result<(), SnapshotError> {
        if !self.is_between_ticks {
            return Err(SnapshotError::DuringTick);
        }
        self.catch_up();
        self.share_requests();
        Ok(())
    }

    /// Passes on what the scenes have asked of the views and of the services.
    pub(crate) fn share_requests(&mut self) {
        self.apply_view_changes();
        (self.update_services)(self);
    }

    pub(super) fn copier(&self) -> Copier {
        Copier::new(&self.captures)
    }

    /// Puts the game back as it was when `snapshot` was taken. No hook of an object or a state runs. Handles from then work
    /// again, and those that were made later must be dropped.
    ///
    /// The user's bindings, volumes, language, window and held buttons are not restored.
    ///
    /// # Errors
    /// During a tick, or if the snapshot is of another game.
    pub fn restore(&mut self, snapshot: &Snapshot<S>) -> Result<(), SnapshotError> {
        if !self.is_between_ticks {
            return Err(SnapshotError::DuringTick);
        } else if !Rc::ptr_eq(&self.identity, &snapshot.game) {
            return Err(SnapshotError::OtherGame);
        }
        self.put_back_keeping_saves(snapshot);
        Ok(())
    }

    /// Does the work of [`restore`](Self::restore). The saves that are waiting now stay, and none is made again.
    pub(super) fn put_back_keeping_saves(&mut self, snapshot: &Snapshot<S>) {
        let mut saves = mem::take(&mut self.changes);
        saves.retain(|change| !change.changes_state());
        self.put_back(snapshot.copy());
        self.changes.retain(StateChange::changes_state);
        self.changes.append(&mut saves);
        self.catch_up();
    }

    /// Replaces the game's state with `snapshot`, exactly.
    pub(crate) fn put_back(&mut self, snapshot: Snapshot<S>) {
        (self.update_services)(self);

        let Snapshot { captures, mut states, changes, mut resources, services, plain, .. } = snapshot;
        for scene in states.iter_mut().flat_map(|entry| entry.data.scenes_mut(&mut entry.scene)) {
            if self.present_of(scene).is_none() && captures.leaves_any_out() {
                // The scene's own resources have gone with it, so it takes those that a new scene would be given.
                let mut fresh = self.new_scene();
                scene.resources.adopt_left_out(&mut fresh.resources, &captures);
            }
            scene.adopt_left_out(self.present_of(scene), &captures);
        }
        resources.adopt_left_out(&mut self.resources, &captures);

        StateEntry { scene: self.scene, views: self.views, layout: self.layout, data: self.top } =
            states.pop().expect("a game has a top state");
        self.covered = states;
        self.changes = changes;
        self.resources = resources;
        self.services = services;

        let players;
        PlainParts {
            effects: self.effects,
            players,
            open_menus: self.open_menus,
            has_changed_state: self.has_changed_state,
            global_steps: self.global_steps,
            scene_initializers: self.scene_initializers,
            fade: self.fade,
            seed: self.seed,
            scenes_made: self.scenes_made,
            tick_rate: self.tick_rate,
            ticks: self.ticks,
        } = plain;
        self.players.restore(players);
        self.was_restored = true;
        self.share_language_below();
    }

    /// Returns the scene, in any state, that `earlier` is a copy of.
    fn present_of(&mut self, earlier: &SceneIn<S>) -> Option<&mut SceneIn<S>> {
        let covered = self.covered.iter_mut().flat_map(|entry| entry.data.scenes_mut(&mut entry.scene));
        covered.chain(self.top.scenes_mut(&mut self.scene)).find(|scene| scene.is_same_as(earlier))
    }
}

impl<S: Space> StateEntry<S> {
    fn copy(&self, copier: &mut Copier) -> Self {
        copy_state(&self.scene, &self.views, &self.layout, &self.data, copier)
    }
}

/// Copies a state that has caught up, and so has no scene waiting to be loaded.
fn copy_state<S: Space>(
    scene: &SceneIn<S>,
    views: &[ViewIn<S>],
    layout: &Layout,
    data: &StateData<S>,
    copier: &mut Copier,
) -> StateEntry<S> {
    let data = StateData {
        state: data.state.as_ref().and_then(|state| state.copy(copier)),
        named: data.named.iter().map(|(name, scene)| (name.clone(), scene.copy(copier))).collect(),
        loads: Vec::new(),
        steps: data.steps.clone(),
        joins: data.joins.clone(),
        glide: data.glide.clone(),
        split: data.split.clone(),
        ..*data
    };
    StateEntry {
        scene: scene.copy(copier),
        views: views.iter().map(ViewIn::copy).collect(),
        layout: layout.clone(),
        data,
    }
}

impl<S: Space> Snapshot<S> {
    /// Returns the number of ticks that had finished when the snapshot was taken.
    pub fn ticks(&self) -> u64 {
        self.plain.ticks
    }

    pub(crate) fn copy(&self) -> Self {
        let copier = &mut Copier::new(&self.captures);
        Self {
            game: Rc::clone(&self.game),
            captures: self.captures.clone(),
            states: self.states.iter().map(|entry| entry.copy(copier)).collect(),
            changes: self.changes.iter().filter_map(|change| change.copy(copier)).collect(),
            resources: self.resources.copy(copier),
            services: self.services.copy(copier),
            plain: self.plain.clone(),
        }
    }
}

impl<S: Space> fmt::Debug for Snapshot<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Snapshot").field("ticks", &self.ticks()).finish_non_exhaustive()
    }
}
