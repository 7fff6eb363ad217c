//! The table of a game's registered types.

use std::{any::TypeId, collections::BTreeMap, sync::Arc};

use rustc_hash::FxHashMap;

use super::{node, suggest::unknown, type_info::TypeInfo};

/// A snapshot of the contents of a `TypeRegistry`.
#[derive(Clone)]
pub(crate) struct Types {
    /// The settings of a node.
    pub(crate) node: Arc<TypeInfo>,
    /// The settings of a scene's simulation, if the game has physics. Reading and writing them ignores the target.
    pub(crate) physics: Option<Arc<TypeInfo>>,
    pub(super) by_name: BTreeMap<&'static str, Arc<TypeInfo>>,
    pub(super) by_id: FxHashMap<TypeId, Arc<TypeInfo>>,
}

impl Default for Types {
    fn default() -> Self {
        Self {
            node: node::info_2d().into(),
            physics: None,
            by_name: BTreeMap::new(),
            by_id: FxHashMap::default(),
        }
    }
}

impl Types {
    pub(crate) fn of(&self, id: TypeId) -> Option<&Arc<TypeInfo>> {
        self.by_id.get(&id)
    }

    pub(crate) fn named(&self, name: &str) -> Result<&Arc<TypeInfo>, String> {
        self.by_name.get(name).ok_or_else(|| unknown("registered type", name, self.by_name.keys()))
    }
}
