//! A game's whole state, [`GameIn`], with its stack of states, its scenes and its views. `tick.rs` has the order of a
//! tick.
//!
//! This layer may use `base`, `platform`, `assets`, `spatial`, `scene`, `data`, `objects`, `import`, `input` and
//! `views`. Physics, sound and the UI come after it, and attach themselves through steps and services.

#[cfg(feature = "3d")]
mod d3;
mod fingerprint;
mod joins;
mod languages;
mod machines;
mod open_menus;
mod origins;
#[cfg(feature = "saves")]
mod saved;
mod scene_input;
mod scenes;
mod snapshot;
mod state_data;
mod states;
mod tick;
mod travel;
mod view_frames;
mod views;
pub(crate) mod warm_up;
mod window;

use std::{
    any::{Any, type_name_of_val},
    collections::VecDeque,
    fmt,
    rc::Rc,
};

use fanlight_render::{Effect, glam::UVec2, raw::RawFrame};

#[cfg(feature = "3d")]
pub use self::d3::{Game3d, Pick3d};
#[cfg(feature = "online")]
pub(crate) use self::machines::CAN_GO_ONLINE;
pub(crate) use self::state_data::{Step, step};
#[cfg(feature = "audio")]
pub(crate) use self::travel::RecentMoves;
pub(crate) use self::{fingerprint::Fingerprint, open_menus::OpenMenu, tick::TickTimes};
#[cfg(feature = "saves")]
pub(crate) use self::{joins::seat_handler, saved::SavedState};
use self::{
    languages::Languages,
    origins::Origins,
    scenes::SceneInitializer,
    state_data::{StateData, StateEntry, Steps},
    states::{Fade, StateChange},
    warm_up::WarmUp,
};
pub use self::{
    snapshot::{Snapshot, SnapshotError},
    states::{Reply, State},
    tick::Phase,
    view_frames::Pick,
    views::ViewSnapshot,
    window::{Cursor, Quality, WindowSettings},
};
use crate::{
    assets::Assets,
    base::{
        capture::Captures,
        error::{Error, Failure},
        resources::Resources,
        services::Services,
    },
    data::reflect::{Reflect, TypeRegistry},
    input::{
        devices::{Keyboard, Mouse},
        players::Players,
    },
    scene::{Attach, LoggedProblems, SceneIn},
    spatial::space::{Space, Space2d},
    views::{layout::Layout, view::ViewIn},
};

/// A 2D game: a scene, the views of it, and the steps that run in each tick.
///
/// An [`App`](crate::App) creates the game and passes it to a setup function:
///
/// ```
/// use fanlight::prelude::*;
///
/// fn setup(game: &mut Game) -> GameResult {
///     game.views.push(View::default());
///     game.add_step(Phase::Step, |game| {
///         if game.scene.keyboard().pressed(Key::Escape) {
///             game.quit();
///         }
///     });
///     Ok(())
/// }
/// ```
pub type Game = GameIn<Space2d>;

/// A game in 2D or 3D: a scene, the views of it, and the steps that run in each tick. See [`Game`].
///
/// With several [`State`]s, the scenes, views, layout and steps are those of the top state.
pub struct GameIn<S: Space> {
    /// The main scene.
    pub scene: SceneIn<S>,
    /// The views that are shown. With none, nothing is drawn.
    pub views: Vec<ViewIn<S>>,
    /// How the views share the window.
    pub layout: Layout,
    /// Post-processing effects, applied in order to each whole window, HUDs and menus included, in every state.
    pub effects: Vec<Effect>,
    /// Values that outlast scenes and states, such as the settings.
    pub resources: Resources,
    /// The loader and cache of asset files.
    pub assets: Assets,
    /// The seats, and the actions that their players can take.
    pub players: Players,
    /// The title, size and other settings of the game's windows.
    pub window: WindowSettings,
    /// The state that sound keeps for the whole game.
    pub(crate) services: Services,
    /// The engine's state that belongs to the user or to a device, which a restore leaves alone.
    #[cfg(any(feature = "audio", feature = "online", feature = "saves"))]
    pub(crate) lasting: Resources,
    pub(crate) captures: Captures,
    /// Brings the services up to date with what the scenes have asked of them, for a snapshot.
    pub(crate) update_services: fn(&mut Self),
    pub(crate) type_registry: TypeRegistry,
    pub(crate) keyboard: Keyboard,
    pub(crate) mouse: Mouse,
    /// The seat, the strength and the seconds of each rumble that has yet to be passed to a gamepad.
    pub(crate) rumbles: Vec<(usize, f32, f32)>,
    pub(crate) passes: Vec<RawPass>,
    /// The scenes that the next frames paint out of sight.
    pub(crate) warm_ups: VecDeque<WarmUp<S>>,
    pub(crate) origins: Origins,
    languages: Languages,
    pub(crate) open_menus: Vec<OpenMenu>,
    /// The size of the first window in pixels. Only the dynamic split reads it, which changes nothing but the picture.
    pub(crate) window_size: UVec2,
    /// Whether another state has come to the top since input was last read.
    pub(crate) has_changed_state: bool,
    /// The top state's data, apart from the public fields `scene`, `views` and `layout`.
    top: StateData<S>,
    /// The states below the top one, lowest first.
    covered: Vec<StateEntry<S>>,
    global_steps: Steps<S>,
    steps_between_ticks: Vec<StepBetweenTicks<S>>,
    /// Whether the game is whole, with no state or step moved out of it to run.
    is_between_ticks: bool,
    /// Tells this game's snapshots from another's.
    identity: Rc<()>,
    /// Whether a snapshot has been restored since the devices were last read.
    pub(crate) was_restored: bool,
    /// The number of saved games that have been loaded.
    #[cfg(any(feature = "audio", feature = "saves"))]
    pub(crate) loads: u64,
    /// A description of each global step and each initializer of scenes that a load could not bring back.
    unsaved_callbacks: Vec<String>,
    /// Whether the changes of state are waiting for the picture of a saved game.
    pub(crate) holds_changes: bool,
    scene_initializers: Vec<SceneInitializer<S>>,
    /// The pushes, pops and replacements that have been requested, oldest first.
    changes: VecDeque<StateChange<S>>,
    /// The fade that is in progress.
    fade: Option<Fade>,
    /// The fade for the next change of state that is requested.
    next_fade: Option<Fade>,
    /// The view that paints the fade.
    fade_view: Option<ViewIn<S>>,
    /// A view that is shown over everything on this machine, and is no part of the game's state.
    pub(crate) notice: Option<ViewIn<S>>,
    seed: u64,
    /// How many scenes have been created. Each gets its own stream of random numbers.
    scenes_made: u64,
    tick_rate: u32,
    ticks: u64,
    quitting: bool,
    failure: Option<Failure>,
}

type StepBetweenTicks<S> = Box<dyn FnMut(&mut GameIn<S>)>;

/// A game's own wgpu pass over a finished frame.
type RawPass = Box<dyn FnMut(&mut RawFrame)>;

impl<S: Space> GameIn<S> {
    pub(crate) fn new(seed: u64) -> Self {
        let assets = Assets::default();
        let type_registry = TypeRegistry::default();
        assets.provide_to_loaders(type_registry.clone());

        let bare_scene = SceneIn::new(assets.clone(), LoggedProblems::default());
        let StateEntry { scene, views, layout, data } = StateEntry::new(bare_scene);

        let mut game = Self {
            services: Services::default(),
            #[cfg(any(feature = "audio", feature = "online", feature = "saves"))]
            lasting: Resources::default(),
            captures: Captures::default(),
            update_services: |_| {},
            type_registry,
            scene,
            views,
            layout,
            effects: Vec::new(),
            resources: Resources::default(),
            assets,
            players: Players::new(),
            keyboard: Keyboard::default(),
            mouse: Mouse::default(),
            rumbles: Vec::new(),
            passes: Vec::new(),
            warm_ups: VecDeque::new(),
            origins: Origins::default(),
            languages: Languages::default(),
            window: WindowSettings::new(),
            open_menus: Vec::new(),
            window_size: UVec2::ONE,
            has_changed_state: false,
            top: data,
            covered: Vec::new(),
            global_steps: Steps::default(),
            steps_between_ticks: Vec::new(),
            is_between_ticks: true,
            identity: Rc::default(),
            was_restored: false,
            #[cfg(any(feature = "audio", feature = "saves"))]
            loads: 0,
            unsaved_callbacks: Vec::new(),
            holds_changes: false,
            scene_initializers: Vec::new(),
            changes: VecDeque::new(),
            fade: None,
            next_fade: None,
            fade_view: None,
            notice: None,
            seed,
            scenes_made: 0,
            tick_rate: 60,
            ticks: 0,
            quitting: false,
            failure: None,
        };

        // Only a whole game can give a scene its input and its random generator.
        game.scene = game.new_scene();
        game
    }

    /// Runs `step` in every tick of the current state, after the steps that `phase` already has.
    pub fn add_step(&mut self, phase: Phase, step: impl FnMut(&mut Self) + 'static) {
        self.top.steps[phase as usize].push(state_data::step(step));
    }

    /// Runs `step` in every tick of every state, after that state's own steps for `phase`.
    ///
    /// With [`furnish_scenes`](Self::furnish_scenes), this is how a service such as sound joins a game.
    pub fn add_global_step(&mut self, phase: Phase, step: impl FnMut(&mut Self) + 'static) {
        self.note_addition(&step);
        // A load could neither restore the variables nor renumber the handles among them.
        if size_of_val(&step) > 0 {
            let name = type_name_of_val(&step);
            self.unsaved_callbacks
                .push(format!("the variables of the step {name}, which must be in a resource"));
        }
        self.global_steps[phase as usize].push(state_data::step(step));
    }

    /// Notes a callback that is for every state, if setup is over.
    fn note_addition<F>(&mut self, callback: &F) {
        if self.origins.are_fixed {
            self.unsaved_callbacks
                .push(format!("the callback {}, which must be added in setup", type_name_of_val(callback)));
        }
    }

    /// Adds a callback that can use wgpu on each frame of each window, once all else is painted, in every state. See
    /// [`raw`](fanlight_render::raw).
    pub fn add_pass(&mut self, pass: impl FnMut(&mut RawFrame) + 'static) {
        self.passes.push(Box::new(pass));
    }

    /// The seed from which every [`Scene::rng`](SceneIn::rng) is derived.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Returns the value of type `T` in [`resources`](Self::resources).
    ///
    /// # Panics
    /// If the game has no resource of that type.
    #[track_caller]
    pub fn resource<T: Any>(&self) -> &T {
        self.resources.expect()
    }

    /// Returns the value of type `T` in [`resources`](Self::resources), mutably.
    ///
    /// # Panics
    /// If the game has no resource of that type.
    #[track_caller]
    pub fn resource_mut<T: Any>(&mut self) -> &mut T {
        self.resources.expect_mut()
    }

    /// Gives an object type a name for property paths and scene files, as in `game.register::<Turret, _>("Turret")`.
    ///
    /// Register a type before loading a file that contains it. The name must not change for as long as such files
    /// exist: a type that is registered again is saved under its first name, and read under all its names.
    ///
    /// # Panics
    /// If the name is not one word that starts with a capital, or another type has it.
    #[track_caller]
    pub fn register<T: Attach<S, How> + Reflect, How>(&mut self, name: &'static str) {
        self.type_registry.register::<S, T, How>(name);
    }

    /// The number of ticks that have finished.
    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    /// The number of ticks in a second of real time. The default is 60.
    pub fn tick_rate(&self) -> u32 {
        self.tick_rate
    }

    /// Sets the number of ticks in a second of real time.
    ///
    /// # Panics
    /// Unless `ticks_per_second` is from 1 to 1,000.
    pub fn set_tick_rate(&mut self, ticks_per_second: u32) {
        assert!(
            (1..=1000).contains(&ticks_per_second),
            "{ticks_per_second} ticks a second is not from 1 to 1,000"
        );
        self.tick_rate = ticks_per_second;
    }

    /// The seconds of game time that pass in a second of real time. Each state has its own, which starts at 1.
    pub fn time_scale(&self) -> f32 {
        self.top.time_scale
    }

    /// Multiplies `dt` by `scale` from the next tick on, for slow motion. A scale of 0 pauses the game.
    ///
    /// Ticks keep their real pace, so input stays as responsive. While the game is paused its objects are not updated,
    /// but [`Phase::Step`] still runs, so that a step can resume it.
    ///
    /// # Panics
    /// If `scale` is negative or not finite.
    pub fn set_time_scale(&mut self, scale: f32) {
        assert!(scale.is_finite() && scale >= 0.0, "a time scale of {scale} is negative or not finite");
        self.top.time_scale = scale;
    }

    /// Ends the game after this tick. Online, that ends it on every machine, unlike [`quit_for`](Self::quit_for).
    pub fn quit(&mut self) {
        self.quitting = true;
    }

    /// Ends the game after this tick, with an error that [`App::run`](crate::generic::AppIn::run) prints.
    ///
    /// Only the first error is kept. After a failure, no state's [`exit`](State::exit) is called.
    pub fn fail(&mut self, error: impl Into<Box<dyn std::error::Error + Send + Sync>>) {
        self.failure.get_or_insert(error.into());
        self.quit();
    }

    /// Takes the error that was given to [`fail`](Self::fail), if there is one, and returns it. In an online match, the
    /// error may yet be undone, and so waits until the match has ended.
    pub(crate) fn check(&mut self) -> Result<(), Error> {
        self.failure
            .take_if(|_| self.origins.journal.is_none())
            .map_or(Ok(()), |failure| Err(Error::Game(failure)))
    }

    /// Whether [`quit`](Self::quit) has been called.
    pub fn is_quitting(&self) -> bool {
        self.quitting
    }
}

impl<S: Space> fmt::Debug for GameIn<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Game").field("scene", &self.scene).field("views", &self.views).finish_non_exhaustive()
    }
}
