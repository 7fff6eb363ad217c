//! The small pieces that every layer uses: errors, warnings, random numbers, values stored by type, the rules of
//! snapshots, and the worker threads. This is the lowest layer, and uses no other part of the engine.

pub(crate) mod callback;
pub(crate) mod capture;
pub(crate) mod copy_on_write;
pub(crate) mod error;
pub(crate) mod intern;
pub(crate) mod random;
pub(crate) mod recent_effects;
pub(crate) mod resources;
#[cfg(feature = "saves")]
pub(crate) mod saving;
pub(crate) mod services;
pub(crate) mod workers;

pub(crate) use fanlight_render::internal::warning;

cfg_select! {
    feature = "saves" => {
        /// A type that a saved game can hold. Without the `saves` feature, every type has this trait.
        pub trait Saveable: serde::Serialize + serde::de::DeserializeOwned {}

        impl<T: serde::Serialize + serde::de::DeserializeOwned> Saveable for T {}
    }
    _ => {
        /// A type that a saved game can hold. Without the `saves` feature, every type has this trait.
        pub trait Saveable {}

        impl<T> Saveable for T {}
    }
}
