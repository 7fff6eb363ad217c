//! A map from types to values.

use std::{
    any::{Any, TypeId, type_name},
    fmt,
};

use rustc_hash::FxHashMap;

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
pub struct Resources(FxHashMap<TypeId, Box<dyn Any + Send + Sync>>);

impl Resources {
    /// Adds a resource, and returns the previous resource of that type, if there was one.
    pub fn insert<T: Any + Send + Sync>(&mut self, resource: T) -> Option<T> {
        self.0.insert(TypeId::of::<T>(), Box::new(resource)).and_then(unbox)
    }

    /// Removes and returns the resource of type `T`, if there is one.
    pub fn remove<T: Any>(&mut self) -> Option<T> {
        self.0.remove(&TypeId::of::<T>()).and_then(unbox)
    }

    /// Returns the resource of type `T`, if there is one.
    pub fn get<T: Any>(&self) -> Option<&T> {
        self.0.get(&TypeId::of::<T>())?.downcast_ref()
    }

    /// Returns a mutable reference to the resource of type `T`, if there is one.
    pub fn get_mut<T: Any>(&mut self) -> Option<&mut T> {
        self.0.get_mut(&TypeId::of::<T>())?.downcast_mut()
    }

    /// Returns a mutable reference to the resource of type `T`, first adding the default value if there is none.
    pub fn get_or_default<T: Any + Default + Send + Sync>(&mut self) -> &mut T {
        let resource = self.0.entry(TypeId::of::<T>()).or_insert_with(|| Box::new(T::default()));
        resource.downcast_mut().expect("a resource is filed under its type")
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

fn unbox<T: Any>(resource: Box<dyn Any + Send + Sync>) -> Option<T> {
    resource.downcast().ok().map(|resource| *resource)
}

#[track_caller]
fn missing<T>() -> ! {
    panic!("there is no resource of type {}: add one with `resources.insert`", type_name::<T>())
}
