//! The types that a game has registered.

use std::sync::{Arc, Mutex, PoisonError};

use super::types::Types;
use crate::{assets::AssetFile, base::services::Service};

/// A game's registered types. The game owns the registry. Its scenes and its asset loaders each have a handle to it.
#[derive(Clone, Default)]
pub(crate) struct TypeRegistry(Arc<Mutex<Arc<Types>>>);

impl Service for TypeRegistry {}

impl TypeRegistry {
    /// The types that the game which is loading `file` has. A loader with no game has only the settings of nodes.
    pub(crate) fn types_for(file: &AssetFile) -> Arc<Types> {
        file.assets().loader_input::<Self>().unwrap_or_default().types()
    }

    /// The types as they are now. Later registrations do not change the result.
    pub(crate) fn types(&self) -> Arc<Types> {
        Arc::clone(&self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }

    pub(super) fn edit(&self, change: impl FnOnce(&mut Types)) {
        change(Arc::make_mut(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner)));
    }
}
