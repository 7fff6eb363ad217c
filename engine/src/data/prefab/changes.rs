//! The differences between an instance and its prefab.

use std::sync::Arc;

use super::part::{NodeKey, Part};
use crate::data::reflect::{Address, TypeInfo, Value};

/// The differences between an instance and its prefab. The nodes that are changed are named by the prefab's keys. The
/// nodes that values refer to are named by the keys of the file that holds the instance.
#[derive(Clone, Default)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct InstanceChanges {
    pub(super) overrides: Vec<Override>,
    pub(super) removed: Vec<Address>,
    pub(super) added: Vec<(NodeKey, Part)>,
    /// The full order of children, for each node whose prefab children do not come first and in the prefab's order.
    pub(super) order: Vec<(NodeKey, Vec<NodeKey>)>,
}

/// A property whose value in an instance replaces the prefab's.
#[derive(Clone)]
pub(super) struct Override {
    pub(super) address: Address,
    pub(super) info: Arc<TypeInfo>,
    pub(super) leaf: usize,
    pub(super) value: Value,
}

impl Override {
    pub(super) fn path(&self) -> String {
        self.address.path_to(&self.info.leaves[self.leaf].path)
    }
}

impl InstanceChanges {
    pub(super) fn values_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        let added = self.added.iter_mut().flat_map(|(_, part)| &mut part.properties).map(|(_, value)| value);
        self.overrides.iter_mut().map(|it| &mut it.value).chain(added)
    }

    /// Appends the overrides, removals and additions of `others`, but not their orders.
    pub(super) fn extend(&mut self, others: Self) {
        self.overrides.extend(others.overrides);
        self.removed.extend(others.removed);
        self.added.extend(others.added);
    }

    /// Returns a short description of each override, removal and addition.
    pub(super) fn describe(&self) -> Vec<String> {
        let removed = self.removed.iter().map(|address| format!("the removal of {address}"));
        let added =
            self.added.iter().map(|(node, part)| format!("the {} that is added to {node}", part.info.name));
        self.overrides.iter().map(Override::path).chain(removed).chain(added).collect()
    }
}
