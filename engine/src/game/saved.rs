//! The form that a whole game has in a saved game. A load turns it into a [`Snapshot`], which is then restored.

use std::{mem, rc::Rc};

use fanlight_render::Effect;
use serde::{Deserialize, Serialize};

use super::{
    GameIn, Reply, Snapshot, State,
    joins::JoinHandlers,
    snapshot::PlainParts,
    state_data::{StateData, StateEntry, Steps},
    states::{BoxedState, Fade, StateAction, StateChange},
};
use crate::{
    base::{
        resources::Resources,
        saving::{Erased, Format, Values, note_missing, saved_as, unerase, with_session},
        services::Services,
    },
    input::players::{Players, SavedPlayers},
    scene::{SavedScene, SceneId, SceneIn},
    spatial::space::Space,
    views::{
        layout::{Glide, Layout},
        view::{Split, ViewIn},
    },
};

#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub(crate) struct SavedState<S: Space> {
    /// The ids of the scenes, in ascending order. They are read first, so the new ids are in the same order.
    scene_ids: Vec<SceneId>,
    /// The stack of states, lowest first.
    entries: Vec<SavedEntry<S>>,
    changes: Vec<(SavedAction, Option<Fade>)>,
    fade: Option<Fade>,
    resources: Vec<Values>,
    services: Vec<Values>,
    effects: Vec<Effect>,
    players: SavedPlayers,
    seed: u64,
    scenes_made: u64,
    tick_rate: u32,
    ticks: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
struct SavedEntry<S: Space> {
    state: Option<Values>,
    scene: SavedScene<S>,
    named: Vec<(String, SavedScene<S>)>,
    views: Vec<ViewIn<S>>,
    layout: Layout,
    steps: Steps<S>,
    joins: JoinHandlers<S>,
    glide: Glide,
    split: Split,
    time_scale: f32,
    is_running: bool,
}

#[derive(Serialize, Deserialize)]
enum SavedAction {
    Push(Values),
    Replace(Values),
    Pop(Reply),
}

/// The maker for the role of a state.
#[derive(Clone)]
struct MakeState<S: Space>(fn(Erased) -> BoxedState<S>);

/// The maker for the role of a reply.
#[derive(Clone)]
struct MakeReply(fn(Erased) -> Reply);

impl Format {
    /// Lets a `T` be a state.
    pub(crate) fn allow_state<S: Space, T: State<S>>(&mut self) {
        self.add_maker::<T, _>(MakeState::<S>(|state| Box::new(unerase::<T>(state))));
    }

    /// Lets a `T` be a reply.
    pub(crate) fn allow_reply<T: 'static>(&mut self) {
        self.add_maker::<T, _>(MakeReply(|value| Reply::new(unerase::<T>(value))));
    }
}

// A value that is left out or discarded becomes `()`.
saved_as!(
    Reply: Option<Values> = |reply| {
        let describe = || format!("the reply {}", reply.type_name);
        Ok(Values::encode::<MakeReply>((*reply.value).type_id(), &[&*reply.value], describe))
    },
    |saved| {
        let decoded = saved.map(|saved| saved.decode_one()).transpose()?.flatten();
        Ok(decoded.map_or_else(|| Reply::new(()), |(value, MakeReply(make))| make(value)))
    },
);

fn save_state<S: Space>(state: &BoxedState<S>) -> Option<Values> {
    let (name, state) = state.as_any();
    let describe = || format!("the state {name}");
    // A state cannot be left out.
    if with_session(|session| session.format.name_of(state.type_id())).ok().flatten().is_none() {
        note_missing(describe());
    }
    Values::encode::<MakeState<S>>(state.type_id(), &[state], describe)
}

fn load_state<S: Space>(saved: &Values) -> Result<BoxedState<S>, String> {
    saved.decode_required().map(|(state, MakeState(make))| make(state))
}

fn save_entry<S: Space>(
    scene: &SceneIn<S>,
    views: &[ViewIn<S>],
    layout: &Layout,
    data: &StateData<S>,
) -> SavedEntry<S> {
    SavedEntry {
        state: data.state.as_ref().and_then(save_state),
        scene: scene.to_saved(),
        named: data.named.iter().map(|(name, scene)| (name.clone(), scene.to_saved())).collect(),
        views: views.iter().map(ViewIn::copy).collect(),
        layout: layout.clone(),
        steps: data.steps.clone(),
        joins: data.joins.clone(),
        glide: data.glide.clone(),
        split: data.split.clone(),
        time_scale: data.time_scale,
        is_running: data.is_running,
    }
}

impl<S: Space> GameIn<S> {
    /// Returns the saved form of a game that has caught up, with or without the changes of state that it is waiting to make.
    pub(crate) fn to_saved(&self, has_changes: bool) -> SavedState<S> {
        self.unsaved_callbacks.iter().cloned().for_each(note_missing);

        let mut scene_ids = Vec::from_iter(self.scenes().chain(self.scenes_below()).map(SceneIn::saved_id));
        scene_ids.sort_unstable();
        let covered = self.covered.iter().map(|it| save_entry(&it.scene, &it.views, &it.layout, &it.data));
        let save_change = |StateChange { action, fade }: &StateChange<S>| {
            let action = match action {
                StateAction::Push(state) => SavedAction::Push(save_state(state)?),
                StateAction::Replace(state) => SavedAction::Replace(save_state(state)?),
                StateAction::Pop(reply) => SavedAction::Pop(reply.copy(&mut self.copier())),
                StateAction::Call { .. } => return None,
            };
            Some((action, *fade))
        };

        SavedState {
            scene_ids,
            entries: covered.chain([save_entry(&self.scene, &self.views, &self.layout, &self.top)]).collect(),
            changes: self.changes.iter().filter(|_| has_changes).filter_map(save_change).collect(),
            fade: self.fade,
            resources: self.resources.to_saved(),
            services: self.services.to_saved(),
            effects: self.effects.clone(),
            players: self.players.to_saved(),
            seed: self.seed,
            scenes_made: self.scenes_made,
            tick_rate: self.tick_rate,
            ticks: self.ticks,
        }
    }

    /// Turns a saved form into a snapshot of this game. The game itself is left as it was. A resource whose type is newer
    /// than the save is copied from `defaults`, or else from the game.
    pub(crate) fn snapshot_of(
        &mut self,
        saved: SavedState<S>,
        defaults: Option<&Resources>,
    ) -> Result<Snapshot<S>, String> {
        let has_sound_clock =
            saved.entries.iter().all(|entry| entry.time_scale.is_finite() && entry.time_scale >= 0.0);
        if saved.entries.is_empty() || !has_sound_clock || !(1..=1000).contains(&saved.tick_rate) {
            return Err("its states or its clock make no sense".into());
        }

        let players = self.players.clone().with_saved(saved.players)?;
        let states = saved.entries.into_iter().map(|entry| self.load_entry(entry, &players));
        let states = states.collect::<Result<_, _>>()?;
        let load_change = |(action, fade)| {
            let action = match action {
                SavedAction::Push(state) => StateAction::Push(load_state(&state)?),
                SavedAction::Replace(state) => StateAction::Replace(load_state(&state)?),
                SavedAction::Pop(reply) => StateAction::Pop(reply),
            };
            Ok(StateChange { action, fade })
        };
        let mut resources = Resources::default();
        resources.load(&saved.resources, defaults.unwrap_or(&self.resources))?;
        let mut services = Services::default();
        services.load(&saved.services)?;

        Ok(Snapshot {
            game: Rc::clone(&self.identity),
            captures: self.captures.clone(),
            states,
            changes: saved.changes.into_iter().map(load_change).collect::<Result<_, String>>()?,
            resources,
            services,
            plain: PlainParts {
                effects: saved.effects,
                players,
                open_menus: Vec::new(),
                has_changed_state: true,
                global_steps: self.global_steps.clone(),
                scene_initializers: self.scene_initializers.clone(),
                fade: saved.fade,
                seed: saved.seed,
                scenes_made: saved.scenes_made,
                tick_rate: saved.tick_rate,
                ticks: saved.ticks,
            },
        })
    }

    fn load_entry(&mut self, saved: SavedEntry<S>, players: &Players) -> Result<StateEntry<S>, String> {
        let mut load_scene = |saved| {
            let scenes_made = self.scenes_made;
            let mut furnished = self.new_scene();
            self.scenes_made = scenes_made;
            furnished.set_players(players);
            SceneIn::from_saved(saved, furnished)
        };

        let scene = load_scene(saved.scene)?;
        let named = saved.named.into_iter().map(|(name, scene)| Ok((name, load_scene(scene)?)));
        let data = StateData {
            state: saved.state.as_ref().map(load_state).transpose()?,
            named: named.collect::<Result<_, String>>()?,
            loads: Vec::new(),
            steps: saved.steps,
            joins: saved.joins,
            glide: saved.glide,
            split: saved.split,
            time_scale: saved.time_scale,
            is_running: saved.is_running,
        };
        Ok(StateEntry { scene, views: saved.views, layout: saved.layout, data })
    }

    /// Restores a snapshot that came from a save. A fade that is covering the load goes on.
    pub(crate) fn restore_loaded(&mut self, snapshot: &Snapshot<S>) {
        let fade = mem::take(&mut self.fade);
        self.put_back_keeping_saves(snapshot);
        self.fade = self.fade.or(fade);
        self.loads += 1;
    }
}
