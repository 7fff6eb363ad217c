//! The engine's own state in a scene or a game, which is kept apart from the game's [`Resources`].
//!
//! A scene cannot name the layers above it, so their state is stored by type. Each such type is marked as a [`Service`]
//! in the file that owns it. These are the main ones:
//!
//! | Service | Held by | Owner |
//! |---|---|---|
//! | The copy of the players, the keyboard and the mouse | Each scene | `game/scene_input.rs` |
//! | The type registry | Each scene, as a handle to the game's | `data/reflect/registry.rs` |
//! | Running tweens | Each scene | `data/animation/tween.rs` |
//! | The physics world | Each scene | `physics` |
//! | The channel to the mixer | Each scene | `audio/requests.rs` |
//! | Buses, and the loops that are playing | The game | `audio/bus.rs`, `audio/soundtrack.rs` |

use std::any::Any;

use super::{capture::Copier, resources::Resources};

/// Marks a type as the state of one of the engine's features. A snapshot clones every service.
///
/// A saved game holds only the services that `saves/stock.rs` declares. Any other must be a cache, or be given to every new
/// scene.
pub(crate) trait Service: Any + Clone + Send + Sync {}

/// A collection that holds at most one value of each [`Service`] type.
#[derive(Default)]
pub(crate) struct Services(Resources);

impl Services {
    pub(crate) fn insert<T: Service>(&mut self, service: T) {
        self.0.insert_cloned(service);
    }

    pub(crate) fn copy(&self, copier: &mut Copier) -> Self {
        Self(self.0.copy(copier))
    }

    pub(crate) fn remove<T: Service>(&mut self) -> Option<T> {
        self.0.remove()
    }

    pub(crate) fn get<T: Service>(&self) -> Option<&T> {
        self.0.get()
    }

    pub(crate) fn get_mut<T: Service>(&mut self) -> Option<&mut T> {
        self.0.get_mut()
    }

    pub(crate) fn get_or_default<T: Service + Default>(&mut self) -> &mut T {
        if self.get::<T>().is_none() {
            self.insert(T::default());
        }
        self.expect_mut()
    }

    /// Returns a service that the game gives to every scene, and panics if it is missing.
    #[track_caller]
    pub(crate) fn expect<T: Service>(&self) -> &T {
        self.0.expect()
    }

    /// Returns a mutable reference to a service that the game gives to every scene, and panics if it is missing.
    #[track_caller]
    pub(crate) fn expect_mut<T: Service>(&mut self) -> &mut T {
        self.0.expect_mut()
    }
}

#[cfg(feature = "saves")]
mod saved {
    use std::any::Any;

    use super::{Service, Services};
    use crate::base::{
        Saveable,
        saving::{Erased, Format, Values, unerase, with_session},
    };

    /// The maker for the role of a service.
    #[derive(Clone)]
    pub(crate) struct MakeService(pub(crate) fn(&mut Services, Erased));

    impl Format {
        pub(crate) fn add_service<T: Service + Saveable>(&mut self, name: &'static str) {
            self.add_type::<T>(name);
            self.add_maker::<T, _>(MakeService(|services, value| services.insert(unerase::<T>(value))));
        }
    }

    impl Services {
        pub(crate) fn to_saved(&self) -> Vec<Values> {
            let save = |(name, value): (&str, &dyn Any)| {
                with_session(|session| session.format.name_of(value.type_id())).ok()??;
                Values::encode::<MakeService>(value.type_id(), &[value], || format!("the engine's {name}"))
            };
            self.0.by_name().into_iter().filter_map(save).collect()
        }

        pub(crate) fn load(&mut self, saved: &[Values]) -> Result<(), String> {
            for saved in saved {
                saved.decode_one()?.into_iter().for_each(|(value, MakeService(make))| make(self, value));
            }
            Ok(())
        }
    }
}

#[cfg(all(feature = "saves", feature = "audio"))]
pub(crate) use self::saved::MakeService;
