//! The table of the shared values in a saved game.
//!
//! A texture or a mesh may have thousands of handles. A save holds each such value once, in a table, and a handle is the
//! number of its entry. serde passes no context to a type's implementation, so the table is in a thread-local while a
//! game is encoded or decoded.

use std::{
    any::{Any, TypeId, type_name},
    cell::RefCell,
    sync::Arc,
};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::DeserializeOwned};

pub use super::cbor::{decode, encode};

/// The most entries that may be nested, each in the contents of another.
const MOST_DEPTH: usize = 32;

thread_local! {
    static TABLE: RefCell<Option<Table>> = const { RefCell::new(None) };
}

/// A handle whose value a save holds only once.
pub trait Shared: Any + Clone {
    /// Returns the address that the value's handles share.
    fn address(&self) -> usize;

    /// Whether the value has been changed since it was loaded or made, so that its name no longer describes it.
    fn is_edited(&self) -> bool {
        false
    }

    /// Encodes the whole value, for a value that has no name.
    ///
    /// # Errors
    /// If the value cannot be saved.
    fn encode_contents(&self) -> Result<Vec<u8>, String>;

    /// Decodes what [`encode_contents`](Self::encode_contents) has returned.
    ///
    /// # Errors
    /// If the bytes do not hold a valid value.
    fn decode_contents(bytes: &[u8]) -> Result<Self, String>;

    /// Loads the asset called `name`.
    ///
    /// # Errors
    /// If the asset is missing or damaged.
    fn load_file(name: &str) -> Result<Self, String> {
        let library = with_table(|table| Arc::clone(&table.library))?;
        library.load(TypeId::of::<Self>(), name)?.downcast().map(|it| *it).map_err(|_| wrong_type::<Self>())
    }

    /// Returns the value that stands in for a part which its model no longer has.
    fn placeholder() -> Option<Self> {
        None
    }
}

/// An entry of the table: where a shared value comes from.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Source {
    /// An asset, by its name.
    File(String),
    /// A value that the game makes in its setup, by the name that the game has given it.
    Named(String),
    /// A mesh or a texture of a model or a prefab.
    Part {
        /// The name of the asset.
        file: String,
        /// The place of the part in the asset.
        label: String,
    },
    /// The whole value.
    Contents(#[serde(with = "serde_bytes")] Vec<u8>),
}

/// A shared value that a save can refer to, and need not hold.
#[derive(Clone, Debug)]
pub struct Known {
    source: Source,
    address: usize,
    value: Arc<dyn Any + Send + Sync>,
}

impl Known {
    /// Returns the value, if it is a `T`.
    pub fn value<T: Shared>(&self) -> Option<T> {
        self.value.downcast_ref().cloned()
    }

    /// Creates the record of a value that comes from `source`.
    pub fn new<T: Shared + Send + Sync>(source: Source, value: &T) -> Self {
        Self { source, address: value.address(), value: Arc::new(value.clone()) }
    }
}

/// A game's assets, as the table needs them.
pub trait Library: Send + Sync {
    /// Returns the name of the asset whose handles have this address.
    fn name_of(&self, address: usize) -> Option<String>;

    /// Loads an asset of one of the renderer's types.
    ///
    /// # Errors
    /// If the asset is missing or damaged.
    fn load(&self, id: TypeId, name: &str) -> Result<Box<dyn Any>, String>;

    /// Loads a model or a prefab, and returns its parts.
    ///
    /// # Errors
    /// If the asset is missing or damaged.
    fn parts(&self, file: &str) -> Result<Vec<Known>, String>;
}

/// The shared values of the save that is being encoded or decoded.
struct Table {
    library: Arc<dyn Library>,
    known: Vec<Known>,
    known_by_address: FxHashMap<(TypeId, usize), usize>,
    known_by_source: FxHashMap<Source, usize>,
    /// The files whose parts are among the known values.
    opened_files: Vec<String>,
    sources: Vec<Source>,
    numbers: FxHashMap<(TypeId, usize), usize>,
    /// The value of each entry. In a save, holding a value keeps another from taking its address.
    values: FxHashMap<usize, Box<dyn Any>>,
    depth: usize,
}

impl Table {
    fn learn(&mut self, values: Vec<Known>) {
        for known in values {
            let number = self.known.len();
            self.known_by_address.entry((Any::type_id(&*known.value), known.address)).or_insert(number);
            self.known_by_source.insert(known.source.clone(), number);
            self.known.push(known);
        }
    }

    fn find<T: Shared>(&self, source: &Source) -> Option<T> {
        self.known[*self.known_by_source.get(source)?].value()
    }

    fn source_of<T: Shared>(&self, value: &T) -> Option<Source> {
        let known = self.known_by_address.get(&(TypeId::of::<T>(), value.address()));
        let file = self.library.name_of(value.address()).map(Source::File);
        file.or_else(|| Some(self.known[*known?].source.clone())).filter(|_| !value.is_edited())
    }
}

/// Runs `work` with a table that starts with these `sources`. Returns the result, and the table's entries.
pub fn with_new_table<R>(
    library: Arc<dyn Library>,
    known: Vec<Known>,
    sources: Vec<Source>,
    work: impl FnOnce() -> R,
) -> (R, Vec<Source>) {
    let mut table = Table {
        library,
        known: Vec::new(),
        known_by_address: FxHashMap::default(),
        known_by_source: FxHashMap::default(),
        opened_files: Vec::new(),
        sources,
        numbers: FxHashMap::default(),
        values: FxHashMap::default(),
        depth: 0,
    };
    table.learn(known);

    let outer = TABLE.replace(Some(table));
    let result = work();
    (result, TABLE.replace(outer).map_or_else(Vec::new, |table| table.sources))
}

fn with_table<R>(work: impl FnOnce(&mut Table) -> R) -> Result<R, String> {
    let result = TABLE.with_borrow_mut(|table| table.as_mut().map(work));
    result.ok_or_else(|| "an asset can be serialized only as a part of a saved game".into())
}

/// Returns every value of type `T` that a save can refer to by a name.
#[cfg(feature = "3d")]
pub(crate) fn known_values<T: Shared>() -> Result<Vec<T>, String> {
    with_table(|table| table.known.iter().filter_map(Known::value).collect())
}

/// Serializes a handle as the number of its entry. With [`deserialize`], this makes the module one for `serde(with)`.
///
/// # Errors
/// Outside a save, or if the value cannot be saved.
pub fn serialize<T: Shared, W: Serializer>(value: &T, writer: W) -> Result<W::Ok, W::Error> {
    number_of(value).map_err(serde::ser::Error::custom)?.serialize(writer)
}

/// Deserializes what [`serialize`] has written.
///
/// # Errors
/// Outside a save, or if the value cannot be found or decoded.
pub fn deserialize<'de, T: Shared, R: Deserializer<'de>>(reader: R) -> Result<T, R::Error> {
    value_of(usize::deserialize(reader)?).map_err(serde::de::Error::custom)
}

fn number_of<T: Shared>(value: &T) -> Result<usize, String> {
    let key = (TypeId::of::<T>(), value.address());
    if let Some(number) = with_table(|table| table.numbers.get(&key).copied())? {
        return Ok(number);
    }

    // The contents may hold other shared values, so the table is not borrowed while they are encoded.
    let source = match with_table(|table| table.source_of(value))? {
        Some(source) => source,
        None => Source::Contents(nested(|| value.encode_contents())?),
    };
    with_table(|table| {
        let number = table.sources.len();
        table.sources.push(source);
        table.numbers.insert(key, number);
        table.values.insert(number, Box::new(value.clone()));
        number
    })
}

fn value_of<T: Shared>(number: usize) -> Result<T, String> {
    if let Some(value) = with_table(|table| table.values.get(&number).map(|it| it.downcast_ref().cloned()))? {
        return value.ok_or_else(wrong_type::<T>);
    }

    let source = with_table(|table| table.sources.get(number).cloned())?;
    let source = source.ok_or("it refers to an asset that it does not hold")?;
    let value = nested(|| resolve::<T>(&source))?;
    with_table(|table| table.values.insert(number, Box::new(value.clone())))?;
    Ok(value)
}

/// Runs `work` on the contents of an entry, unless too many entries are nested.
fn nested<R>(work: impl FnOnce() -> Result<R, String>) -> Result<R, String> {
    let depth = with_table(|table| table.depth)?;
    if depth == MOST_DEPTH {
        return Err(format!("its assets are nested more than {MOST_DEPTH} deep"));
    }
    with_table(|table| table.depth = depth + 1)?;
    let result = work();
    with_table(|table| table.depth = depth)?;
    result
}

fn resolve<T: Shared>(source: &Source) -> Result<T, String> {
    match source {
        Source::Contents(bytes) => T::decode_contents(bytes),
        Source::File(name) => T::load_file(name),
        Source::Named(name) => {
            with_table(|table| table.find(source))?.ok_or_else(|| format!("the game has no asset `{name}`"))
        }
        Source::Part { file, label } => {
            if !with_table(|table| table.opened_files.contains(file))? {
                let parts = with_table(|table| Arc::clone(&table.library))?.parts(file)?;
                with_table(|table| {
                    table.learn(parts);
                    table.opened_files.push(file.clone());
                })?;
            }
            with_table(|table| table.find(source))?.map(Ok).unwrap_or_else(|| {
                crate::__warning!("a saved game shows {label} of {file}, which no longer has it");
                T::placeholder().ok_or_else(wrong_type::<T>)
            })
        }
    }
}

fn wrong_type<T>() -> String {
    format!("an asset is not a {}", type_name::<T>())
}

/// Shares any value that is behind an `Arc`, for a field with `serde(with)`.
impl<T: Any + Serialize + DeserializeOwned> Shared for Arc<T> {
    fn address(&self) -> usize {
        Arc::as_ptr(self).addr()
    }

    fn encode_contents(&self) -> Result<Vec<u8>, String> {
        encode::<T>(self)
    }

    fn decode_contents(bytes: &[u8]) -> Result<Self, String> {
        decode(bytes).map(Arc::new)
    }
}

/// Implements serde's traits for types that implement [`Shared`].
#[doc(hidden)]
#[macro_export]
macro_rules! __saved_once {
    ($($type:ty),*) => {$(
        impl serde::Serialize for $type {
            fn serialize<W: serde::Serializer>(&self, writer: W) -> Result<W::Ok, W::Error> {
                $crate::internal::saving::serialize(self, writer)
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<R: serde::Deserializer<'de>>(reader: R) -> Result<Self, R::Error> {
                $crate::internal::saving::deserialize(reader)
            }
        }
    )*};
}

/// Implements serde's traits for a type through another form. Each conversion returns a `Result<_, String>`.
#[doc(hidden)]
#[macro_export]
macro_rules! __saved_as {
    ($type:ty: $form:ty = $to:expr, $from:expr $(,)?) => {
        impl serde::Serialize for $type {
            fn serialize<W: serde::Serializer>(&self, writer: W) -> Result<W::Ok, W::Error> {
                let convert: fn(&Self) -> Result<$form, String> = $to;
                serde::Serialize::serialize(&convert(self).map_err(serde::ser::Error::custom)?, writer)
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<R: serde::Deserializer<'de>>(reader: R) -> Result<Self, R::Error> {
                let convert: fn($form) -> Result<Self, String> = $from;
                convert(serde::Deserialize::deserialize(reader)?).map_err(serde::de::Error::custom)
            }
        }
    };
}

pub use __saved_as as saved_as;
pub use __saved_once as saved_once;
