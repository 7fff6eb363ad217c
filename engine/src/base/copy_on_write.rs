//! A value that its copies share until one is changed.

use std::{
    ops::{Deref, DerefMut},
    sync::Arc,
};

/// A value that is cheap to clone, for the parts of an object that rarely change and that every snapshot would copy.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub(crate) struct CopyOnWrite<T>(Arc<T>);

impl<T> From<T> for CopyOnWrite<T> {
    fn from(value: T) -> Self {
        Self(Arc::new(value))
    }
}

impl<T> Deref for CopyOnWrite<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: Clone> DerefMut for CopyOnWrite<T> {
    fn deref_mut(&mut self) -> &mut T {
        Arc::make_mut(&mut self.0)
    }
}
