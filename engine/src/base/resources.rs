//! A map from types to values.

use std::{
    any::{Any, TypeId, type_name},
    fmt,
};

use rustc_hash::FxHashMap;

use super::capture::{Captures, Copier};

/// A collection that holds one value of each type, for state that belongs to no node: a score, the settings, a random
/// generator.
///
/// ```
/// use fanlight::Resources;
///
/// #[derive(Default)]
/// struct Score(u32);
///
/// let mut resources = Resources::default();
/// resources.get_or_default::<Score>().0 += 10;
/// assert_eq!(resources.get::<Score>().map(|score| score.0), Some(10));
/// ```
#[derive(Default)]
pub struct Resources(FxHashMap<TypeId, Entry>);

/// A resource, and the function that copies it for a snapshot.
struct Entry {
    value: Box<dyn Any + Send + Sync>,
    type_name: &'static str,
    copy: fn(&dyn Any, &mut Copier) -> Option<Self>,
}

impl Entry {
    /// Creates an entry that is copied by the rule which the game has given its type.
    fn new<T: Any + Send + Sync>(value: T) -> Self {
        let copy = |value: &dyn Any, copier: &mut Copier| {
            copier.copy::<T>(value.downcast_ref()?, "resource").map(Self::new)
        };
        Self { value: Box::new(value), type_name: type_name::<T>(), copy }
    }

    /// Creates an entry that is always cloned.
    fn cloned<T: Any + Clone + Send + Sync>(value: T) -> Self {
        Self { copy: |value, _| value.downcast_ref::<T>().cloned().map(Self::cloned), ..Self::new(value) }
    }
}

impl Resources {
    /// Adds a resource, and returns the previous resource of that type, if there was one.
    pub fn insert<T: Any + Send + Sync>(&mut self, resource: T) -> Option<T> {
        self.0.insert(TypeId::of::<T>(), Entry::new(resource)).and_then(unbox)
    }

    /// Removes and returns the resource of type `T`, if there is one.
    pub fn remove<T: Any>(&mut self) -> Option<T> {
        self.0.remove(&TypeId::of::<T>()).and_then(unbox)
    }

    /// Returns the resource of type `T`, if there is one.
    pub fn get<T: Any>(&self) -> Option<&T> {
        self.0.get(&TypeId::of::<T>())?.value.downcast_ref()
    }

    /// Returns a mutable reference to the resource of type `T`, if there is one.
    pub fn get_mut<T: Any>(&mut self) -> Option<&mut T> {
        self.0.get_mut(&TypeId::of::<T>())?.value.downcast_mut()
    }

    /// Returns a mutable reference to the resource of type `T`, first adding the default value if there is none.
    pub fn get_or_default<T: Any + Default + Send + Sync>(&mut self) -> &mut T {
        let resource = self.0.entry(TypeId::of::<T>()).or_insert_with(|| Entry::new(T::default()));
        resource.value.downcast_mut().expect("a resource is filed under its type")
    }

    /// Adds a resource that every snapshot clones, with no need of a rule.
    pub(super) fn insert_cloned<T: Any + Clone + Send + Sync>(&mut self, resource: T) {
        self.0.insert(TypeId::of::<T>(), Entry::cloned(resource));
    }

    /// Returns a copy of the resources that are captured.
    pub(crate) fn copy(&self, copier: &mut Copier) -> Self {
        Self(
            self.0
                .iter()
                .filter_map(|(&id, entry)| Some((id, (entry.copy)(&*entry.value, copier)?)))
                .collect(),
        )
    }

    /// Returns every resource with the name of its type, in the order of the names.
    pub(crate) fn by_name(&self) -> Vec<(&'static str, &dyn Any)> {
        let mut all =
            Vec::from_iter(self.0.values().map(|entry| (entry.type_name, &*entry.value as &dyn Any)));
        all.sort_unstable_by_key(|(name, _)| *name);
        all
    }

    pub(crate) fn has_left_out(&self, captures: &Captures) -> bool {
        self.0.keys().any(|&id| captures.is_left_out(id))
    }

    /// Takes over the resources of `present` that snapshots leave out.
    pub(crate) fn adopt_left_out(&mut self, present: &mut Self, captures: &Captures) {
        self.0.extend(present.0.extract_if(|&id, _| captures.is_left_out(id)));
    }

    /// Returns the resource of type `T`, and panics if there is none.
    #[track_caller]
    pub(crate) fn expect<T: Any>(&self) -> &T {
        let Some(resource) = self.get() else { missing::<T>() };
        resource
    }

    /// Returns a mutable reference to the resource of type `T`, and panics if there is none.
    #[track_caller]
    pub(crate) fn expect_mut<T: Any>(&mut self) -> &mut T {
        let Some(resource) = self.get_mut() else { missing::<T>() };
        resource
    }
}

impl fmt::Debug for Resources {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Resources").field("count", &self.0.len()).finish()
    }
}

fn unbox<T: Any>(resource: Entry) -> Option<T> {
    resource.value.downcast().ok().map(|resource| *resource)
}

#[track_caller]
fn missing<T>() -> ! {
    panic!("there is no resource of type {}: add one with `resources.insert`", type_name::<T>())
}

#[cfg(feature = "saves")]
mod saved {
    use std::{any::Any, collections::BTreeSet, sync::Arc};

    use super::Resources;
    use crate::base::{
        capture::Copier,
        saving::{Erased, Format, Session, Values, unerase, with_session},
    };

    /// The maker for the role of a resource.
    #[derive(Clone)]
    pub(crate) struct MakeResource(fn(&mut Resources, Erased));

    /// The names of the types that the game had when it wrote a save. It is an input of a load's session.
    #[derive(Clone)]
    pub(crate) struct KnownTypes(pub(crate) Arc<BTreeSet<String>>);

    impl Format {
        /// Lets a `T` be a resource.
        pub(crate) fn allow_resource<T: Any + Send + Sync>(&mut self) {
            self.add_maker::<T, _>(MakeResource(|resources, value| {
                _ = resources.insert(unerase::<T>(value))
            }));
        }
    }

    impl Resources {
        pub(crate) fn to_saved(&self) -> Vec<Values> {
            let save = |(name, value): (&str, &dyn Any)| {
                Values::encode::<MakeResource>(value.type_id(), &[value], || format!("the resource {name}"))
            };
            self.by_name().into_iter().filter_map(save).collect()
        }

        /// Adds the saved resources. Also adds a copy of each resource of `present` whose type is newer than the save.
        pub(crate) fn load(&mut self, saved: &[Values], present: &Self) -> Result<(), String> {
            let KnownTypes(known) = Session::input()?;
            let (format, captures) =
                with_session(|session| (Arc::clone(&session.format), session.captures.clone()))?;
            let is_new = |id| format.name_of(id).is_some_and(|name| !known.contains(name));
            for (&id, entry) in present.0.iter().filter(|(id, _)| is_new(**id)) {
                self.0
                    .extend((entry.copy)(&*entry.value, &mut Copier::new(&captures)).map(|copy| (id, copy)));
            }

            for saved in saved {
                saved.decode_one()?.into_iter().for_each(|(value, MakeResource(make))| make(self, value));
            }
            Ok(())
        }
    }
}

#[cfg(feature = "saves")]
pub(crate) use self::saved::{KnownTypes, MakeResource};
