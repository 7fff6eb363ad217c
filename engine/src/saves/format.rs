//! The declaration of what a game's saves hold.

use std::{any::Any, fmt, sync::Arc};

use fanlight_render::internal::saving::{Known, Shared, Source};
use serde::{Serialize, de::DeserializeOwned};

use super::{
    function::{Declarations, SavedFunction},
    state::Saves,
};
use crate::{
    base::saving::Format,
    game::{GameIn, State},
    scene::Attach,
    spatial::space::{Space, Space2d},
};

/// A handle that [`SaveFormat::asset`] can name: a `Texture`, `Mesh`, `Shader`, `Font`, `Sound` or [`Asset`](crate::Asset), or
/// in 3D a `Mesh3d`, `Material3d`, `Shader3d`, `HdrImage` or `HeightMap`.
pub trait SavedAsset: Shared + Send + Sync {}

impl<T: Shared + Send + Sync> SavedAsset for T {}

/// The declaration of the types and the functions that a game's saves can hold. [`saves`](GameIn::saves) returns it.
///
/// Each gets a name, which must stay the same for as long as saves have it. A type or a function that is declared again is
/// saved under its first name, and read under all its names. Each method that takes a name panics if another type or
/// function has it.
///
/// A declared type is also [captured](GameIn::capture).
///
/// ```
/// use fanlight::prelude::*;
/// use serde::{Deserialize, Serialize};
///
/// #[derive(Clone, Debug, Serialize, Deserialize)]
/// struct Health(u32);
///
/// impl Component for Health {}
///
/// fn heal(game: &mut Game) {
///     game.scene.iter_mut::<Health>().for_each(|(_, health)| health.0 += 1);
/// }
///
/// # let mut test = fanlight::testing::Headless::default();
/// # let game = test.game_mut();
/// game.saves(1).object::<Health, _>("Health").function("heal", heal);
/// game.scene.spawn(Health(10));
/// game.add_step(Phase::Step, heal);
///
/// let bytes = game.export_game()?;
/// game.import_game(&bytes)?;
/// # GameResult::Ok(())
/// ```
pub struct SaveFormat<'a, S: Space = Space2d> {
    pub(super) game: &'a mut GameIn<S>,
}

impl<S: Space> SaveFormat<'_, S> {
    /// Declares a type of object. A `T` can then also be a resource.
    #[track_caller]
    pub fn object<T, How>(&mut self, name: &'static str) -> &mut Self
    where
        T: Attach<S, How> + Clone + fmt::Debug + Serialize + DeserializeOwned,
    {
        self.resource::<T>(name).format().allow_object::<S, T, How>();
        self
    }

    /// Declares a type of resource. An [`Asset`](crate::Asset) that was made in code needs its type declared in this way.
    #[track_caller]
    pub fn resource<T>(&mut self, name: &'static str) -> &mut Self
    where
        T: Any + Clone + fmt::Debug + Send + Sync + Serialize + DeserializeOwned,
    {
        self.add::<T>(name).allow_resource::<T>();
        self
    }

    /// Declares a type of event, which timers can also send.
    #[track_caller]
    pub fn event<T>(&mut self, name: &'static str) -> &mut Self
    where
        T: Any + Clone + fmt::Debug + Send + Sync + Serialize + DeserializeOwned,
    {
        let format = self.add::<T>(name);
        format.allow_event::<T>();
        format.allow_timed_event::<S, T>();
        self
    }

    /// Declares a type of state. A state's `enter` does not run when a game is loaded.
    #[track_caller]
    pub fn state<T: State<S> + Clone + fmt::Debug + Serialize + DeserializeOwned>(
        &mut self,
        name: &'static str,
    ) -> &mut Self {
        self.add::<T>(name).allow_state::<S, T>();
        self
    }

    /// Declares a type of [`Reply`](crate::Reply).
    #[track_caller]
    pub fn reply<T: Any + Clone + fmt::Debug + Serialize + DeserializeOwned>(
        &mut self,
        name: &'static str,
    ) -> &mut Self {
        self.add::<T>(name).allow_reply::<T>();
        self
    }

    /// Declares a function that the game gives to the engine, such as a step or a HUD. It must be a `fn` item, since a save
    /// cannot hold the variables of a closure.
    #[track_caller]
    pub fn function<Kind>(&mut self, name: &'static str, function: impl SavedFunction<S, Kind>) -> &mut Self {
        function.declare(name, Declarations(self.format()));
        self
    }

    /// Names an asset that the game makes in its setup. A save then holds the name, and not a copy of the asset.
    pub fn asset(&mut self, name: &str, asset: &impl SavedAsset) -> &mut Self {
        self.saves().named_assets.push(Known::new(Source::Named(name.into()), asset));
        self
    }

    /// Adds a migration, which converts each value that `version` of the game saved under `name` to the type of the next
    /// version. A value goes through every migration of its type's names from its own version on, in order.
    ///
    /// ```
    /// # use fanlight::prelude::*;
    /// # use serde::{Deserialize, Serialize};
    /// #[derive(Clone, Debug, Serialize, Deserialize)]
    /// struct Purse {
    ///     gold: u32,
    ///     gems: u32,
    /// }
    ///
    /// # let mut test = fanlight::testing::Headless::default();
    /// # let game = test.game_mut();
    /// // In version 1, a purse was a `struct Purse(u32)`.
    /// game.saves(2).resource::<Purse>("Purse").migrate("Purse", 1, |gold: u32| Purse { gold, gems: 0 });
    /// ```
    ///
    /// # Panics
    /// If `version` is not below the game's own version.
    #[track_caller]
    pub fn migrate<Old: Any + DeserializeOwned, New: Any>(
        &mut self,
        name: &'static str,
        version: u32,
        convert: impl Fn(Old) -> New + Send + Sync + 'static,
    ) -> &mut Self {
        let format = self.format();
        assert!(
            version < format.version,
            "a game of version {} cannot migrate from version {version}",
            format.version
        );
        format.add_migration(name, version, convert);
        self
    }

    /// Drops the objects, resources, events and replies that older saves hold under `name`, for a type that the game no
    /// longer has. A node that held nothing else is removed.
    pub fn discard(&mut self, name: &'static str) -> &mut Self {
        self.format().discard(name);
        self
    }

    /// Calls `hook` after each load, with the version of the game that wrote the save. It can add what that version lacked,
    /// such as a step.
    pub fn after_load(&mut self, hook: fn(&mut GameIn<S>, u32)) -> &mut Self {
        self.saves().after_load.push(hook);
        self
    }

    /// Calls `hook` when the game is about to end, before any state's `exit`. That is the last place where
    /// [`save_game`](GameIn::save_game) works.
    pub fn at_exit(&mut self, hook: fn(&mut GameIn<S>)) -> &mut Self {
        self.saves().at_exit.push(hook);
        self
    }

    #[track_caller]
    fn add<T: Any + Clone + fmt::Debug + Serialize + DeserializeOwned>(
        &mut self,
        name: &'static str,
    ) -> &mut Format {
        self.game.capture::<T>();
        self.format().add_type::<T>(name);
        self.format()
    }

    fn saves(&mut self) -> &mut Saves<S> {
        self.game.lasting.expect_mut()
    }

    pub(super) fn format(&mut self) -> &mut Format {
        Arc::make_mut(&mut self.saves().format)
    }
}

impl<S: Space> fmt::Debug for SaveFormat<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SaveFormat").finish_non_exhaustive()
    }
}
