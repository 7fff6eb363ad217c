//! The names that a game's types and functions have in its saves, and the migrations of older versions.

use std::{
    any::{Any, TypeId, type_name},
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use rustc_hash::FxHashMap;
use serde::de::DeserializeOwned;

use super::{decode, encode};
use crate::base::{Saveable, callback::Callback};

/// A decoded value, with its type erased.
pub(crate) type Erased = Box<dyn Any>;

type Encode = fn(&[&dyn Any]) -> Result<Vec<u8>, String>;
type Decode = fn(&[u8]) -> Result<Vec<Erased>, String>;

/// All that a game has declared about its saves.
#[derive(Clone, Default)]
pub(crate) struct Format {
    /// The game's own version.
    pub(crate) version: u32,
    /// The name that each type, or the type of each function, is saved under.
    names: FxHashMap<TypeId, &'static str>,
    /// The type that each name is read as.
    types: BTreeMap<&'static str, TypeId>,
    codecs: FxHashMap<TypeId, Codec>,
    /// The makers of each type, by the type's id and the maker's.
    makers: FxHashMap<[TypeId; 2], Arc<dyn Any + Send + Sync>>,
    /// The migrations of each name, by the version that they convert from.
    migrations: BTreeMap<&'static str, BTreeMap<u32, Migration>>,
    discarded: BTreeSet<&'static str>,
}

/// The functions that encode and decode a list of values of one type.
#[derive(Clone, Copy)]
struct Codec {
    encode: Encode,
    decode: Decode,
}

#[derive(Clone)]
struct Migration {
    decode: Decode,
    /// Returns `None` for a value of another type than `decode` gives.
    convert: Arc<dyn Fn(Erased) -> Option<Erased> + Send + Sync>,
}

/// The maker of a function's callback.
pub(super) struct MakeCallback<P>(pub(super) Arc<dyn Fn() -> Callback<P> + Send + Sync>);

impl<P> Clone for MakeCallback<P> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

fn decode_list<T: Any + DeserializeOwned>(bytes: &[u8]) -> Result<Vec<Erased>, String> {
    Ok(decode::<Vec<T>>(bytes)?.into_iter().map(|value| Box::new(value) as Erased).collect())
}

impl Format {
    /// Adds the type `T` under `name`. A type with several names is saved under its first.
    ///
    /// # Panics
    /// If another type has the name.
    #[track_caller]
    pub(crate) fn add_type<T: Any + Saveable>(&mut self, name: &'static str) {
        self.add_name(TypeId::of::<T>(), name);
        let encode = |values: &[&dyn Any]| {
            encode(&Vec::from_iter(values.iter().filter_map(|value| value.downcast_ref::<T>())))
        };
        self.codecs.insert(TypeId::of::<T>(), Codec { encode, decode: decode_list::<T> });
    }

    /// Lets a `T` take a role in a game, such as that of an object or a state. `maker` puts a decoded `T` in that role, and
    /// its type belongs to the layer that has the role.
    pub(crate) fn add_maker<T: Any, M: Any + Send + Sync>(&mut self, maker: M) {
        self.makers.insert([TypeId::of::<T>(), TypeId::of::<M>()], Arc::new(maker));
    }

    /// Adds a function under `name`. `wrap` makes the callback that the engine would hold for it.
    #[track_caller]
    pub(crate) fn add_function<F: Copy + Send + Sync + 'static, P: 'static>(
        &mut self,
        name: &'static str,
        function: F,
        wrap: fn(F) -> Callback<P>,
    ) {
        const { assert!(size_of::<F>() == 0, "a saved function must be a `fn` item, which captures nothing") };
        self.add_name(TypeId::of::<F>(), name);
        self.add_maker::<F, _>(MakeCallback(Arc::new(move || wrap(function))));
    }

    pub(crate) fn add_migration<Old: Any + DeserializeOwned, New: Any>(
        &mut self,
        name: &'static str,
        version: u32,
        convert: impl Fn(Old) -> New + Send + Sync + 'static,
    ) {
        let convert = move |old: Erased| Some(Box::new(convert(*old.downcast().ok()?)) as Erased);
        let migration = Migration { decode: decode_list::<Old>, convert: Arc::new(convert) };
        self.migrations.entry(name).or_default().insert(version, migration);
    }

    pub(crate) fn discard(&mut self, name: &'static str) {
        self.discarded.insert(name);
    }

    pub(super) fn is_discarded(&self, name: &str) -> bool {
        self.discarded.contains(name)
    }

    pub(crate) fn name_of(&self, id: TypeId) -> Option<&'static str> {
        self.names.get(&id).copied()
    }

    pub(crate) fn type_named(&self, name: &str) -> Option<TypeId> {
        self.types.get(name).copied()
    }

    /// Returns the name of every type.
    pub(crate) fn type_names(&self) -> impl Iterator<Item = &'static str> {
        self.types.iter().filter(|(_, id)| self.codecs.contains_key(id)).map(|(name, _)| *name)
    }

    pub(crate) fn maker<M: Any + Clone>(&self, id: TypeId) -> Option<M> {
        self.makers.get(&[id, TypeId::of::<M>()])?.downcast_ref().cloned()
    }

    /// Encodes values of the type with this id, which must have been added.
    pub(super) fn encode(&self, id: TypeId, values: &[&dyn Any]) -> Result<Vec<u8>, String> {
        (self.codecs[&id].encode)(values)
    }

    /// Decodes the values that the game's `version` saved under `name`, and migrates them to the type with this id.
    pub(super) fn decode(
        &self,
        name: &str,
        id: TypeId,
        version: u32,
        bytes: &[u8],
    ) -> Result<Vec<Erased>, String> {
        // A type that has been renamed has migrations under several names. The saved name is last, and so prevails.
        let names = self.types.iter().filter(|(_, other)| **other == id).map(|(name, _)| *name).chain([name]);
        let migrations =
            names.filter_map(|name| self.migrations.get(name)).flat_map(|all| all.range(version..));
        let mut by_version = BTreeMap::new();
        by_version.extend(migrations);
        let migrations = Vec::from_iter(by_version.into_values());
        let own = self.codecs.get(&id).ok_or("it is not a type")?.decode;

        let migrate = |value| {
            let migrated = migrations.iter().try_fold(value, |value, step| (step.convert)(value));
            migrated.filter(|value: &Erased| (**value).type_id() == id).ok_or_else(|| {
                "a migration returns another type than the next migration takes, or than has the name".into()
            })
        };
        migrations.first().map_or(own, |first| first.decode)(bytes)?.into_iter().map(migrate).collect()
    }

    #[track_caller]
    fn add_name(&mut self, id: TypeId, name: &'static str) {
        let owner = *self.types.entry(name).or_insert(id);
        assert!(owner == id, "two types or functions are saved as {name:?}");
        self.names.entry(id).or_insert(name);
    }
}

/// Returns a decoded value as the type that its maker was added for.
pub(crate) fn unerase<T: Any>(value: Erased) -> T {
    *value
        .downcast()
        .unwrap_or_else(|_| unreachable!("a maker of {} has been given another type", type_name::<T>()))
}
