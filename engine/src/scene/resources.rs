use std::any::{Any, TypeId, type_name};

use rustc_hash::FxHashMap;

use super::SceneIn;
use crate::space::Space;

pub(super) type Resources = FxHashMap<TypeId, Box<dyn Any + Send + Sync>>;

/// # Resources
///
/// One value of each type, for what belongs to no node: the keyboard, the score, a random generator.
impl<S: Space> SceneIn<S> {
    /// Adds a resource, and returns the one it replaces.
    pub fn insert_resource<T: Any + Send + Sync>(&mut self, resource: T) -> Option<T> {
        let old = self.resources.insert(TypeId::of::<T>(), Box::new(resource))?;
        old.downcast().ok().map(|old| *old)
    }

    /// The resource of type `T`, if there is one.
    pub fn get_resource<T: Any>(&self) -> Option<&T> {
        self.resources.get(&TypeId::of::<T>())?.downcast_ref()
    }

    /// The resource of type `T`.
    ///
    /// # Panics
    /// If there is none.
    #[track_caller]
    pub fn resource<T: Any>(&self) -> &T {
        let Some(resource) = self.get_resource() else { missing::<T>() };
        resource
    }

    /// The resource of type `T`, to change.
    ///
    /// # Panics
    /// If there is none.
    #[track_caller]
    pub fn resource_mut<T: Any>(&mut self) -> &mut T {
        let resource = self.resources.get_mut(&TypeId::of::<T>()).and_then(|any| any.downcast_mut());
        let Some(resource) = resource else { missing::<T>() };
        resource
    }
}

#[track_caller]
fn missing<T>() -> ! {
    panic!("there is no resource of type {}: add one with `insert_resource`", type_name::<T>())
}
